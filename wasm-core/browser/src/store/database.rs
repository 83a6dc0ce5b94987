//! IndexedDB, as far as the store needs it: text values, and futures in place of callbacks.

use gannet_protocol::problem::StoreError;
use js_sys::{Array, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{IdbDatabase, IdbKeyRange, IdbObjectStore, IdbRequest, IdbTransaction, IdbTransactionMode};

use crate::api::{self, ApiError};

const NAME: &str = "gannet";
/// Of the tables below. The records in them have the journal's own version.
const VERSION: u32 = 1;

/// Chat id → `ChatSummary`.
pub const CHATS: &str = "chats";
/// `[chat id, index]` → `Entry`.
pub const ENTRIES: &str = "entries";
/// Chat id → all that was said there, in lower case, so that a search reads one row a chat and parses none.
pub const WORDS: &str = "words";
/// `[chat id, blob id]` → `Blob`.
pub const BLOBS: &str = "blobs";
/// `"settings"` → `Settings`. Content scripts can read `storage.local`, but not this.
pub const SETTINGS: &str = "settings";

const TABLES: [&str; 5] = [CHATS, ENTRIES, WORDS, BLOBS, SETTINGS];

#[derive(Clone)]
pub struct Database(IdbDatabase);

pub struct Transaction(IdbTransaction);

impl Database {
    pub async fn open() -> Result<Self, StoreError> {
        let factory = gloo::utils::window().indexed_db().map_err(failure)?;
        let factory = factory.ok_or_else(|| StoreError::Failed("IndexedDB is switched off".to_owned()))?;
        let request = factory.open_with_u32(NAME, VERSION).map_err(failure)?;
        let upgrading = request.clone();
        let create_tables = Closure::once(move || -> Result<(), JsValue> {
            let database: IdbDatabase = upgrading.result()?.unchecked_into();
            TABLES.into_iter().try_for_each(|table| database.create_object_store(table).map(drop))
        });
        request.set_onupgradeneeded(Some(create_tables.as_ref().unchecked_ref()));
        Ok(Self(result(&request).await?.unchecked_into()))
    }

    /// The browser closes a connection when the user clears its data, or the disk fails.
    pub fn is_open(&self) -> bool {
        // A closed connection objects before the table is looked for. A real transaction would hold up the next.
        let refusal = self.0.transaction_with_str("").err().unwrap_or_default();
        api::field(&refusal, "name") != "InvalidStateError"
    }

    pub fn read(&self) -> Result<Transaction, StoreError> {
        self.begin(IdbTransactionMode::Readonly)
    }

    /// Makes all of these changes or none, and returns once they are stored.
    pub async fn change(&self, changes: impl FnOnce(&Transaction) -> Result<(), JsValue>) -> Result<(), StoreError> {
        let transaction = self.begin(IdbTransactionMode::Readwrite)?;
        if let Err(thrown) = changes(&transaction) {
            transaction.0.abort().ok();
            return Err(failure(thrown));
        }
        let transaction = transaction.0;
        // Otherwise the commit waits for every request's answer to come back.
        api::invoke(&transaction, "commit", &Array::new()).ok();
        let ended = Promise::new(&mut |resolve, reject| {
            transaction.set_oncomplete(Some(&resolve));
            transaction.set_onabort(Some(&reject));
        });
        JsFuture::from(ended).await.map(drop).map_err(|_| failure(transaction.error().into()))
    }

    fn begin(&self, mode: IdbTransactionMode) -> Result<Transaction, StoreError> {
        let tables: Array = TABLES.into_iter().map(JsValue::from).collect();
        self.0.transaction_with_str_sequence_and_mode(&tables, mode).map(Transaction).map_err(failure)
    }
}

impl Transaction {
    pub fn put(&self, table: &str, key: &JsValue, text: &str) -> Result<(), JsValue> {
        self.table(table)?.put_with_key(&text.into(), key).map(drop)
    }

    pub fn delete(&self, table: &str, keys: &JsValue) -> Result<(), JsValue> {
        self.table(table)?.delete(keys).map(drop)
    }

    /// The rows with these keys, or all rows for `undefined`. A value that is not text is empty.
    ///
    /// The requests are made at once, since a transaction ends as soon as it has none.
    pub fn rows(
        &self,
        table: &str,
        keys: &JsValue,
    ) -> impl Future<Output = Result<Vec<(JsValue, String)>, StoreError>> + use<> {
        let requests = self.table(table).and_then(|table| {
            Ok((result(&table.get_all_keys_with_key(keys)?), result(&table.get_all_with_key(keys)?)))
        });
        async move {
            let (keys, values) = requests.map_err(failure)?;
            let (keys, values) = (Array::from(&keys.await?), Array::from(&values.await?));
            Ok(keys.into_iter().zip(values.into_iter().map(|value| value.as_string().unwrap_or_default())).collect())
        }
    }

    pub fn get(&self, table: &str, key: &JsValue) -> impl Future<Output = Result<Option<String>, StoreError>> + use<> {
        let rows = self.rows(table, key);
        async move { Ok(rows.await?.pop().map(|(_, text)| text)) }
    }

    fn table(&self, name: &str) -> Result<IdbObjectStore, JsValue> {
        self.0.object_store(name)
    }
}

pub fn key(chat: &str, within: impl Into<JsValue>) -> JsValue {
    Array::of2(&chat.into(), &within.into()).into()
}

/// Every key of a chat: arrays sort after both numbers and strings.
pub fn keys_of(chat: &str) -> JsValue {
    let range = IdbKeyRange::bound(&Array::of1(&chat.into()), &key(chat, Array::new()));
    range.expect("the lower key is less than the upper").into()
}

fn result(request: &IdbRequest) -> impl Future<Output = Result<JsValue, StoreError>> + use<> {
    let request = request.clone();
    let ended = JsFuture::from(Promise::new(&mut |resolve, reject| {
        request.set_onsuccess(Some(&resolve));
        request.set_onerror(Some(&reject));
    }));
    async move {
        ended.await.map_err(|_| failure(request.error().ok().flatten().into()))?;
        request.result().map_err(failure)
    }
}

fn failure(thrown: JsValue) -> StoreError {
    match api::field(&thrown, "name").as_string().as_deref() {
        Some("QuotaExceededError") => StoreError::Full,
        Some("VersionError") => StoreError::Newer(VERSION + 1),
        _ => StoreError::Failed(ApiError::from(thrown).0),
    }
}
