//! IndexedDB's tables, each of which maps keys to text.

use std::{cell::Cell, rc::Rc};

use gannet_protocol::problem::StoreError;
use idb::{Error, KeyRange, Query, TransactionMode, builder::ObjectStoreBuilder};
use js_sys::Array;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{DomException, IdbTransaction};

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
/// `"settings"` → `Settings`, `"draft"` → `Draft`, and `["library", id]` → `Saved`.
/// Content scripts can read `storage.local`, but not this.
pub const SETTINGS: &str = "settings";

const TABLES: [&str; 5] = [CHATS, ENTRIES, WORDS, BLOBS, SETTINGS];

pub struct Database {
    connection: idb::Database,
    is_closed: Rc<Cell<bool>>,
}

pub struct Transaction(idb::Transaction);

impl Database {
    /// A later version makes only the tables that are missing.
    pub async fn open() -> Result<Self, StoreError> {
        let tables = TABLES.into_iter().map(ObjectStoreBuilder::new);
        let builder =
            tables.fold(idb::Database::builder(NAME).version(VERSION), |it, table| it.add_object_store(table));
        let (mut connection, is_closed) = (builder.build().await.map_err(failure)?, Rc::<Cell<bool>>::default());
        let closed = is_closed.clone();
        connection.on_close(move |_| closed.set(true));
        let closed = is_closed.clone();
        connection.on_version_change(move |event| {
            event.target().and_then(|target| idb::Database::try_from(target).ok()).inspect(idb::Database::close);
            closed.set(true);
        });
        Ok(Self { connection, is_closed })
    }

    /// The browser closes a connection when the user clears its data, or the disk fails.
    pub fn is_open(&self) -> bool {
        !self.is_closed.get()
    }

    pub fn read(&self) -> Result<Transaction, StoreError> {
        self.connection.transaction(&TABLES, TransactionMode::ReadOnly).map(Transaction).map_err(failure)
    }

    /// Makes all of these changes or none, and returns once they are stored.
    pub async fn change(&self, changes: impl FnOnce(&Transaction) -> Result<(), Error>) -> Result<(), StoreError> {
        // Kept for the cause of an abort, which the library's future drops.
        let raw =
            IdbTransaction::from(self.connection.transaction(&TABLES, TransactionMode::ReadWrite).map_err(failure)?);
        let transaction = Transaction(raw.clone().into());
        if let Err(error) = changes(&transaction) {
            transaction.0.abort().ok();
            return Err(failure(error));
        }
        match transaction.0.commit().map_err(failure)?.await.map_err(failure)? {
            ended if ended.is_committed() => Ok(()),
            _ => Err(failure(raw.error().map_or(Error::DomExceptionNotFound, Error::DomException))),
        }
    }
}

impl Transaction {
    pub fn put(&self, table: &str, key: &JsValue, text: &str) -> Result<(), Error> {
        self.0.object_store(table)?.put(&text.into(), Some(key)).map(drop)
    }

    pub fn delete(&self, table: &str, keys: impl Into<Query>) -> Result<(), Error> {
        self.0.object_store(table)?.delete(keys).map(drop)
    }

    /// The rows with these keys, or all rows. A value that is not text is empty.
    ///
    /// The requests are made at once, since a transaction ends as soon as it has none.
    pub fn rows(
        &self,
        table: &str,
        keys: Option<Query>,
    ) -> impl Future<Output = Result<Vec<(JsValue, String)>, StoreError>> + use<> {
        let requests = self.0.object_store(table).and_then(|table| {
            Ok((table.get_all_keys(keys.clone(), None)?.into_future(), table.get_all(keys, None)?.into_future()))
        });
        async move {
            let (keys, values) = requests.map_err(failure)?;
            let (keys, values) = futures::future::try_join(keys, values).await.map_err(failure)?;
            Ok(keys.into_iter().zip(values.into_iter().map(|value| value.as_string().unwrap_or_default())).collect())
        }
    }

    pub fn get(&self, table: &str, key: &JsValue) -> impl Future<Output = Result<Option<String>, StoreError>> + use<> {
        let rows = self.rows(table, Some(key.clone().into()));
        async move { Ok(rows.await?.pop().map(|(_, text)| text)) }
    }
}

pub fn key(chat: &str, within: impl Into<JsValue>) -> JsValue {
    Array::of2(&chat.into(), &within.into()).into()
}

/// Every key of a chat: arrays sort after both numbers and strings.
pub fn keys_of(chat: &str) -> Query {
    let range = KeyRange::bound(&Array::of1(&chat.into()), &key(chat, Array::new()), None, None);
    range.expect("the lower key is less than the upper").into()
}

fn failure(error: Error) -> StoreError {
    let name = match &error {
        Error::DomException(thrown) => thrown.name(),
        Error::UpdateFailed(thrown) => thrown.dyn_ref().map(DomException::name).unwrap_or_default(),
        _ => String::new(),
    };
    match name.as_str() {
        "QuotaExceededError" => StoreError::Full,
        "VersionError" => StoreError::Newer(VERSION + 1),
        _ => StoreError::Failed(error.to_string()),
    }
}
