//! What was said in each chat, kept in memory from the first search on, since each keystroke is another.

use std::collections::HashMap;

use futures::{future::try_join_all, lock::Mutex};
use gannet_protocol::{journal::ChatId, problem::StoreError};
use wasm_bindgen::JsValue;

use super::database::{CHATS, Database, WORDS};

#[derive(Default)]
pub struct Words(Mutex<HashMap<ChatId, Known>>);

struct Known {
    /// Changes with every write.
    summary: String,
    said: String,
}

impl Words {
    pub async fn search(&self, database: &Database, word: &str) -> Result<Vec<ChatId>, StoreError> {
        let mut known = self.0.lock().await;
        let summaries = by_chat(database.read()?.rows(CHATS, None).await?);
        known.retain(|chat, known| summaries.get(chat) == Some(&known.summary));

        let changed: Vec<_> = summaries.into_iter().filter(|(chat, _)| !known.contains_key(chat)).collect();
        let keys = if known.is_empty() {
            vec![None]
        } else {
            changed.iter().map(|(chat, _)| Some(JsValue::from(chat).into())).collect()
        };
        let transaction = database.read()?;
        let mut said = by_chat(try_join_all(keys.into_iter().map(|key| transaction.rows(WORDS, key))).await?.concat());
        for (chat, summary) in changed {
            let said = said.remove(&chat).unwrap_or_default();
            known.insert(chat, Known { summary, said });
        }

        let found = known.iter().filter(|(_, known)| known.said.contains(word));
        Ok(found.map(|(chat, _)| chat.clone()).collect())
    }
}

fn by_chat(rows: Vec<(JsValue, String)>) -> HashMap<ChatId, String> {
    rows.into_iter().filter_map(|(chat, text)| Some((chat.as_string()?, text))).collect()
}
