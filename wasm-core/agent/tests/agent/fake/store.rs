//! The store, in memory. Entries pass through JSON, as they do in a browser.

use std::{
    cell::{Cell, RefCell},
    collections::HashMap,
};

use gannet_agent::world::Store;
use gannet_llm::Blob;
use gannet_protocol::{
    journal::{ChatSummary, Entry},
    link::Draft,
    problem::StoreError,
    settings::Settings,
};

#[derive(Default)]
pub struct Memory {
    pub settings: RefCell<Settings>,
    pub chats: RefCell<HashMap<String, (ChatSummary, Vec<Entry>)>>,
    pub blobs: RefCell<HashMap<(String, String), Blob>>,
    /// Goes when the browser closes.
    pub session: RefCell<HashMap<String, String>>,
    pub is_full: Cell<bool>,
    pub library: RefCell<HashMap<String, String>>,
    draft: RefCell<Draft>,
}

impl Store for Memory {
    async fn summaries(&self) -> Result<Vec<ChatSummary>, StoreError> {
        Ok(self.chats.borrow().values().map(|(summary, _)| summary.clone()).collect())
    }

    async fn load(&self, chat: &str) -> Result<Option<(ChatSummary, Vec<Entry>)>, StoreError> {
        Ok(self.chats.borrow().get(chat).cloned())
    }

    async fn write(&self, summary: &ChatSummary, from: usize, entries: &[Entry]) -> Result<(), StoreError> {
        if self.is_full.get() {
            return Err(StoreError::Full);
        }
        let mut chats = self.chats.borrow_mut();
        let mut stored = chats.remove(&summary.id).map(|(_, stored)| stored).unwrap_or_default();
        assert_eq!(from, stored.len(), "a journal only grows");
        stored.extend(serde_json::from_str::<Vec<Entry>>(&serde_json::to_string(entries).unwrap()).unwrap());
        chats.insert(summary.id.clone(), (summary.clone(), stored));
        Ok(())
    }

    async fn search(&self, word: &str) -> Result<Vec<String>, StoreError> {
        let says = |entries: &[Entry]| {
            entries.iter().filter_map(|entry| entry.record.words()).any(|said| said.to_lowercase().contains(word))
        };
        let chats = self.chats.borrow();
        let found = chats.iter().filter(|(_, (_, entries))| says(entries));
        Ok(found.map(|(id, _)| id.clone()).collect())
    }

    async fn delete(&self, chat: &str) -> Result<(), StoreError> {
        self.chats.borrow_mut().remove(chat);
        self.blobs.borrow_mut().retain(|(owner, _), _| owner != chat);
        Ok(())
    }

    async fn put_blob(&self, chat: &str, id: &str, blob: &Blob) -> Result<(), StoreError> {
        self.blobs.borrow_mut().insert((chat.into(), id.into()), blob.clone());
        Ok(())
    }

    async fn blob(&self, chat: &str, id: &str) -> Result<Blob, StoreError> {
        self.blobs.borrow().get(&(chat.into(), id.into())).cloned().ok_or(StoreError::Missing)
    }

    async fn settings(&self) -> Result<Settings, StoreError> {
        Ok(self.settings.borrow().clone())
    }

    async fn save_settings(&self, settings: &Settings) -> Result<(), StoreError> {
        self.settings.replace(settings.clone());
        Ok(())
    }

    async fn lend_settings(&self, settings: &Settings) -> Result<(), StoreError> {
        self.save_settings(settings).await
    }

    async fn draft(&self) -> Result<Draft, StoreError> {
        Ok(self.draft.borrow().clone())
    }

    async fn save_draft(&self, draft: &Draft) -> Result<(), StoreError> {
        self.draft.replace(draft.clone());
        Ok(())
    }

    async fn routines(&self) -> Result<Vec<(String, String)>, StoreError> {
        Ok(self.library.borrow().clone().into_iter().collect())
    }

    async fn put_routine(&self, id: &str, text: Option<&str>) -> Result<(), StoreError> {
        let mut library = self.library.borrow_mut();
        library.remove(id);
        library.extend(text.map(|text| (id.into(), text.into())));
        Ok(())
    }

    async fn remember(&self, name: &str, text: &str) {
        self.session.borrow_mut().insert(name.into(), text.into());
    }

    async fn recall(&self, name: &str) -> Option<String> {
        self.session.borrow().get(name).cloned()
    }
}
