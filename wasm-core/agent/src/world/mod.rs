//! The few traits through which the agent meets the outside world.

#![expect(async_fn_in_trait, reason = "the futures run on one thread, and need not be Send")]

mod action;
mod inspection;
mod reaction;
mod tabs;

use gannet_llm::{Blob, Transport};
use gannet_protocol::{
    host::HostState,
    journal::{ChatSummary, Entry},
    link::{Draft, Event},
    problem::StoreError,
    settings::Settings,
    web::{WebError, WebProgress, WebReply, WebRequest, WebSettings},
};

pub use self::{action::*, inspection::*, reaction::*, tabs::*};

pub trait World: 'static {
    type Transport: Transport;
    type Tabs: Tabs;
    type Web: Web;
    type Store: Store;

    fn transport(&self) -> &Self::Transport;
    fn tabs(&self) -> &Self::Tabs;
    fn web(&self) -> &Self::Web;
    fn store(&self) -> &Self::Store;

    /// Tells every client.
    fn emit(&self, event: Event);
    fn spawn(&self, task: impl Future<Output = ()> + 'static);
    /// Milliseconds since 1970.
    fn now(&self) -> u64;
    /// The user's date and language, such as `2026-12-25` and `ru`.
    fn locale(&self) -> Locale;
    /// The minutes by which the user's clock is ahead of UTC at that moment.
    fn utc_offset(&self, at: u64) -> i32;
    /// A number that no page can guess.
    fn random(&self) -> u64;
    /// What has been traced of late.
    fn log(&self) -> String;
}

#[derive(Debug, Clone)]
pub struct Locale {
    pub date: String,
    pub language: String,
}

/// The native host.
pub trait Web {
    /// Requests run side by side. Dropping the future cancels one.
    async fn request(
        &self,
        request: WebRequest,
        settings: &WebSettings,
        progress: impl Fn(WebProgress),
    ) -> Result<WebReply, WebError>;

    /// Connects if need be.
    async fn state(&self) -> HostState;
}

pub trait Store {
    async fn summaries(&self) -> Result<Vec<ChatSummary>, StoreError>;
    /// A record that cannot be read comes back as `Record::Damaged`.
    async fn load(&self, chat: &str) -> Result<Option<(ChatSummary, Vec<Entry>)>, StoreError>;
    /// Stores the summary, and these entries from the index `from` on: all of it or none.
    async fn write(&self, summary: &ChatSummary, from: usize, entries: &[Entry]) -> Result<(), StoreError>;
    /// The chats in whose messages or answers this lower-case word occurs.
    async fn search(&self, word: &str) -> Result<Vec<String>, StoreError>;
    /// Deletes a chat's blobs too.
    async fn delete(&self, chat: &str) -> Result<(), StoreError>;

    async fn put_blob(&self, chat: &str, id: &str, blob: &Blob) -> Result<(), StoreError>;
    async fn blob(&self, chat: &str, id: &str) -> Result<Blob, StoreError>;

    async fn draft(&self) -> Result<Draft, StoreError>;
    async fn save_draft(&self, draft: &Draft) -> Result<(), StoreError>;

    /// The library's entries, each with its id.
    async fn routines(&self) -> Result<Vec<(String, String)>, StoreError>;
    /// No text removes it.
    async fn put_routine(&self, id: &str, text: Option<&str>) -> Result<(), StoreError>;

    async fn settings(&self) -> Result<Settings, StoreError>;
    async fn save_settings(&self, settings: &Settings) -> Result<(), StoreError>;
    /// Puts these in force for every client until the browser restarts. Saving then stores only
    /// what the user changed.
    async fn lend_settings(&self, settings: &Settings) -> Result<(), StoreError>;

    /// Keeps a text in memory only. It outlasts the engine, but not the browser.
    async fn remember(&self, name: &str, text: &str);
    async fn recall(&self, name: &str) -> Option<String>;
}
