//! The host's services: the web without the user's logins.

use gannet_llm::{Blob, Hit, Secret};
use gannet_page::Reading;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::address::LocalServers;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct WebSettings {
    pub search: Option<SearchService>,
    pub reading_mode: ReadingMode,
    pub jina_key: Secret,
    /// Empty means Jina's own.
    pub jina_base_url: String,
    pub background_browser: bool,
    pub local_servers: LocalServers,
}

impl Default for WebSettings {
    fn default() -> Self {
        Self {
            search: None,
            reading_mode: ReadingMode::default(),
            jina_key: Secret::default(),
            jina_base_url: String::new(),
            background_browser: true,
            local_servers: LocalServers::default(),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SearchService {
    pub provider: SearchProvider,
    pub key: Secret,
    /// Empty means the provider's own.
    pub base_url: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SearchProvider {
    Brave,
    Tavily,
    Serper,
    Exa,
    Searxng,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ReadingMode {
    #[default]
    Local,
    Automatic,
    Jina,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WebRequest {
    Read(Url),
    /// One screen of a page, from the background browser.
    Shot(Url),
    Image(Url),
    Search(String),
    /// Would the guard open this? Resolves the name, and connects to nothing.
    Check(Url),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WebReply {
    Reading(Box<Reading>),
    /// `original` is for the user; `for_model` is a smaller copy, where the original is too large.
    Picture {
        original: Blob,
        for_model: Option<Blob>,
    },
    Hits(Vec<Hit>),
    Cleared,
}

/// What a slow request is waiting for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WebProgress {
    Queued,
    OpeningBrowser,
    WaitingForPage,
    AskingJina,
}

/// Each message names the cause and the fix.
#[derive(Debug, Clone, PartialEq, thiserror::Error, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum WebError {
    #[error("Gannet's native host is not installed. Run `gannet install`, then try again")]
    HostMissing,
    #[error(
        "{address} is on this computer or a private network. To open it, add it to \"Local servers the assistant may open\", or pass --local {address}"
    )]
    Private { address: String },
}
