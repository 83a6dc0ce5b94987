//! Chats, pictures and settings, on this device only.
//!
//! Each record is its own row of JSON text, so one that is damaged costs nothing else.

mod database;
mod words;

use std::{cell::RefCell, collections::BTreeMap, rc::Rc};

use database::{BLOBS, CHATS, Database, ENTRIES, SETTINGS, WORDS, key, keys_of};
use gannet_agent::world::Store;
use gannet_llm::Blob;
use gannet_protocol::{
    journal::{ChatSummary, Entry, FORMAT_VERSION, Record},
    link::Draft,
    problem::StoreError,
    settings::Settings,
};
use gannet_webext as api;
use js_sys::Array;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::json;
use wasm_bindgen::JsValue;

const DRAFT: &str = "draft";
const LIBRARY: &str = "library";
const LENT_SETTINGS: &str = "lent_settings";
/// A longer run of missing rows is a damaged key, not a gap.
const LONGEST_GAP: usize = 10_000;

#[derive(Default)]
pub struct BrowserStore {
    database: RefCell<Option<Rc<Database>>>,
    words: words::Words,
}

impl Store for BrowserStore {
    async fn summaries(&self) -> Result<Vec<ChatSummary>, StoreError> {
        let rows = self.database().await?.read()?.rows(CHATS, None).await?;
        Ok(rows.into_iter().filter_map(|(id, text)| Some(summary(&id.as_string()?, &text))).collect())
    }

    async fn load(&self, chat: &str) -> Result<Option<(ChatSummary, Vec<Entry>)>, StoreError> {
        let transaction = self.database().await?.read()?;
        let (text, rows) = (transaction.get(CHATS, &chat.into()), transaction.rows(ENTRIES, Some(keys_of(chat))));
        // A request that is dropped unanswered ends as an error on the browser's page of extensions.
        let (Some(text), rows) = futures::try_join!(text, rows)? else { return Ok(None) };
        let damaged = || Entry { at: 0, record: Record::Damaged };
        let mut entries = Vec::new();
        for (key, text) in rows {
            let index = Array::from(&key).get(1).as_f64().unwrap_or_default() as usize;
            entries.resize_with(index.clamp(entries.len(), entries.len() + LONGEST_GAP), damaged);
            entries.push(parse(&text).unwrap_or_else(|_| damaged()));
        }
        Ok(Some((summary(chat, &text), entries)))
    }

    async fn write(&self, summary: &ChatSummary, from: usize, entries: &[Entry]) -> Result<(), StoreError> {
        let (database, id) = (self.database().await?, JsValue::from(&summary.id));
        let words = entries.iter().filter_map(|entry| entry.record.words()).filter(|words| !words.is_empty());
        let mut said: String = words.map(|words| words.to_lowercase() + "\n").collect();
        if !said.is_empty() && from > 0 {
            said += &database.read()?.get(WORDS, &id).await?.unwrap_or_default();
        }
        let changes = |transaction: &database::Transaction| {
            for (index, entry) in (from..).zip(entries) {
                transaction.put(ENTRIES, &key(&summary.id, index as f64), &print(entry))?;
            }
            if !said.is_empty() {
                transaction.put(WORDS, &id, &said)?;
            }
            transaction.put(CHATS, &id, &print(summary))
        };
        database.change(changes).await
    }

    async fn search(&self, word: &str) -> Result<Vec<String>, StoreError> {
        self.words.search(&*self.database().await?, word).await
    }

    async fn delete(&self, chat: &str) -> Result<(), StoreError> {
        let changes = |transaction: &database::Transaction| {
            [ENTRIES, BLOBS].into_iter().try_for_each(|table| transaction.delete(table, keys_of(chat)))?;
            [CHATS, WORDS].into_iter().try_for_each(|table| transaction.delete(table, JsValue::from(chat)))
        };
        self.database().await?.change(changes).await
    }

    async fn put_blob(&self, chat: &str, id: &str, blob: &Blob) -> Result<(), StoreError> {
        self.database().await?.change(|transaction| transaction.put(BLOBS, &key(chat, id), &print(blob))).await
    }

    async fn blob(&self, chat: &str, id: &str) -> Result<Blob, StoreError> {
        let text = self.database().await?.read()?.get(BLOBS, &key(chat, id)).await?;
        text.and_then(|text| parse(&text).ok()).ok_or(StoreError::Missing)
    }

    async fn settings(&self) -> Result<Settings, StoreError> {
        match recall(LENT_SETTINGS).await {
            Some(lent) => parse(&lent),
            None => self.own_settings().await,
        }
    }

    async fn save_settings(&self, settings: &Settings) -> Result<(), StoreError> {
        let own = match recall(LENT_SETTINGS).await {
            Some(lent) => {
                self.lend_settings(settings).await?;
                self.own_settings().await?.with_changes(&parse(&lent)?, settings)
            }
            None => settings.clone(),
        };
        let database = self.database().await?;
        database.change(|transaction| transaction.put(SETTINGS, &SETTINGS.into(), &print(&own))).await?;
        // A change to this one wakes the engine, which then tells the host.
        let mirrored = api::call("storage.local.set", [json!({"mcp_access": own.mcp_access})]).await;
        mirrored.map_err(|error| StoreError::Failed(error.0))
    }

    async fn lend_settings(&self, settings: &Settings) -> Result<(), StoreError> {
        remember(LENT_SETTINGS, &print(settings)).await
    }

    async fn draft(&self) -> Result<Draft, StoreError> {
        let text = self.database().await?.read()?.get(SETTINGS, &DRAFT.into()).await?;
        text.map_or(Ok(Draft::default()), |text| parse(&text))
    }

    async fn save_draft(&self, draft: &Draft) -> Result<(), StoreError> {
        self.database().await?.change(|transaction| transaction.put(SETTINGS, &DRAFT.into(), &print(draft))).await
    }

    async fn routines(&self) -> Result<Vec<(String, String)>, StoreError> {
        let rows = self.database().await?.read()?.rows(SETTINGS, Some(keys_of(LIBRARY))).await?;
        Ok(rows.into_iter().filter_map(|(key, text)| Some((Array::from(&key).get(1).as_string()?, text))).collect())
    }

    async fn put_routine(&self, id: &str, text: Option<&str>) -> Result<(), StoreError> {
        let change = |transaction: &database::Transaction| match text {
            Some(text) => transaction.put(SETTINGS, &key(LIBRARY, id), text),
            None => transaction.delete(SETTINGS, key(LIBRARY, id)),
        };
        self.database().await?.change(change).await
    }

    async fn remember(&self, name: &str, text: &str) {
        // Without it, the user is asked again, or has to press "Continue".
        if remember(name, text).await.is_err() {
            tracing::warn!("the browser's session storage refused a value");
        }
    }

    async fn recall(&self, name: &str) -> Option<String> {
        recall(name).await
    }
}

impl BrowserStore {
    pub async fn has_lent_settings(&self) -> bool {
        recall(LENT_SETTINGS).await.is_some()
    }

    async fn database(&self) -> Result<Rc<Database>, StoreError> {
        if let Some(database) = self.database.borrow().clone().filter(|database| database.is_open()) {
            return Ok(database);
        }
        let database = Rc::new(Database::open().await?);
        self.database.replace(Some(database.clone()));
        Ok(database)
    }

    async fn own_settings(&self) -> Result<Settings, StoreError> {
        let text = self.database().await?.read()?.get(SETTINGS, &SETTINGS.into()).await?;
        Ok(text.as_deref().map(Settings::salvage).unwrap_or_default())
    }
}

/// A chat whose summary is damaged stays in the history, untitled, with its journal whole.
fn summary(id: &str, text: &str) -> ChatSummary {
    let untitled = |_| ChatSummary { id: id.to_owned(), version: FORMAT_VERSION, title: String::new(), updated: 0 };
    parse(text).unwrap_or_else(untitled)
}

fn parse<T: DeserializeOwned>(text: &str) -> Result<T, StoreError> {
    // serde's own message may quote the text, and so a key.
    serde_json::from_str(text).map_err(|_| StoreError::Failed("a record is damaged".to_owned()))
}

fn print(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("records are plain data, with text for keys")
}

/// `storage.session` is in memory only, and closed to content scripts.
async fn remember(name: &str, text: &str) -> Result<(), StoreError> {
    api::call("storage.session.set", [json!({name: text})]).await.map_err(|error| StoreError::Failed(error.0))
}

async fn recall(name: &str) -> Option<String> {
    api::call::<BTreeMap<String, String>>("storage.session.get", [name]).await.ok()?.remove(name)
}
