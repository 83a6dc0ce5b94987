//! The few traits through which the agent meets the outside world.

#![expect(async_fn_in_trait, reason = "the futures run on one thread, and need not be Send")]

mod action;
mod reaction;
mod tabs;
mod target;

use gannet_llm::{Blob, Transport};
use gannet_protocol::{
    host::HostState,
    journal::{ChatSummary, Entry},
    link::Event,
    problem::StoreError,
    settings::Settings,
    web::{WebError, WebProgress, WebReply, WebRequest, WebSettings},
};

pub use self::{action::*, reaction::*, tabs::*, target::*};

pub trait World: 'static {
    type Transport: Transport;
    type Tabs: Tabs;
    type Web: Web;
    type Store: Store;

    fn transport(&self) -> &Self::Transport;
    fn tabs(&self) -> &Self::Tabs;
    fn web(&self) -> &Self::Web;
    fn store(&self) -> &Self::Store;

    /// Tells the interface.
    fn emit(&self, event: Event);
    fn spawn(&self, task: impl Future<Output = ()> + 'static);
    /// Milliseconds since 1970.
    fn now(&self) -> u64;
    /// The user's date and language, such as `2026-12-25` and `ru`.
    fn locale(&self) -> Locale;
    /// A number that no page can guess.
    fn random(&self) -> u64;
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
    /// Held by the one page that may write to a chat.
    type Lock: 'static;

    async fn lock(&self, chat: &str) -> Option<Self::Lock>;

    async fn summaries(&self) -> Result<Vec<ChatSummary>, StoreError>;
    /// A record that cannot be read comes back as `Record::Damaged`.
    async fn load(&self, chat: &str) -> Result<Option<(ChatSummary, Vec<Entry>)>, StoreError>;
    /// Stores the summary, and these entries from the index `from` on: all of it or none.
    async fn write(&self, summary: &ChatSummary, from: usize, entries: &[Entry]) -> Result<(), StoreError>;
    /// The chats in whose messages or answers each of these lower-case words occurs.
    async fn search(&self, words: &[String]) -> Result<Vec<String>, StoreError>;
    /// Deletes a chat's blobs too.
    async fn delete(&self, chat: &str) -> Result<(), StoreError>;

    async fn put_blob(&self, chat: &str, id: &str, blob: &Blob) -> Result<(), StoreError>;
    async fn blob(&self, chat: &str, id: &str) -> Result<Blob, StoreError>;

    async fn settings(&self) -> Result<Settings, StoreError>;
    async fn save_settings(&self, settings: &Settings) -> Result<(), StoreError>;
    /// Puts these in force for every page until the browser restarts. Saving then stores only
    /// what the user changed.
    async fn lend_settings(&self, settings: &Settings) -> Result<(), StoreError>;

    /// Sets a flag that all pages share, in memory only, until the browser restarts.
    async fn set_flag(&self, name: &str, is_set: bool);
    async fn flag(&self, name: &str) -> bool;
}
