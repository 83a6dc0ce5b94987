//! The host's services: the web without the user's logins.

use std::fmt;

use gannet_llm::{Blob, Secret};
use gannet_page::{
    Reading,
    records::{Gathering, Table},
};
use serde::{Deserialize, Serialize};
use url::Url;

use crate::address::LocalServers;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct WebSettings {
    pub search: Option<SearchService>,
    /// Whether, with no such service, those that need no key are asked.
    pub keyless_search: bool,
    /// Empty means their own addresses.
    pub keyless_base_url: String,
    pub reading_mode: ReadingMode,
    pub jina_key: Secret,
    /// Empty means Jina's own.
    pub jina_base_url: String,
    pub background_browser: bool,
    pub local_servers: LocalServers,
    /// For one request: the site that its page may not leave.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confined_to: Option<String>,
    /// For one request: what opens its PDF.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub password: Option<String>,
}

impl Default for WebSettings {
    fn default() -> Self {
        Self {
            search: None,
            keyless_search: true,
            keyless_base_url: String::new(),
            reading_mode: ReadingMode::default(),
            jina_key: Secret::default(),
            jina_base_url: String::new(),
            background_browser: true,
            local_servers: LocalServers::default(),
            confined_to: None,
            password: None,
        }
    }
}

/// In the order in which they are asked.
pub const KEYLESS_SERVICES: &str = "Tavily, Parallel, Exa";

impl WebSettings {
    /// Who is sent a query that the model's provider does not search for.
    pub fn search_service(&self) -> Option<&'static str> {
        self.search.as_ref().map(|service| service.provider.name()).or(self.keyless_search.then_some(KEYLESS_SERVICES))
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

impl SearchProvider {
    pub const ALL: [Self; 5] = [Self::Brave, Self::Tavily, Self::Serper, Self::Exa, Self::Searxng];

    pub fn name(self) -> &'static str {
        match self {
            Self::Brave => "Brave",
            Self::Tavily => "Tavily",
            Self::Serper => "Serper",
            Self::Exa => "Exa",
            Self::Searxng => "SearXNG",
        }
    }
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
    List {
        url: Url,
        pages: usize,
    },
    /// One screen of a page, from the background browser.
    Shot(Url),
    Image(Url),
    /// Would the guard open this? Resolves the name, and connects to nothing.
    Check(Url),
    /// Of the ChatGPT plan at this API. Its terms keep the tokens out of the browser's storage.
    Plan {
        api: Url,
        step: PlanStep,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PlanStep {
    /// Gives the page at which the user signs in.
    Begin,
    /// Takes the address to which that page has led.
    Finish(Url),
    /// Gives a token that is good for some minutes.
    Token,
    SignOut,
}

/// Nothing listens here: the browser catches the request.
pub const PLAN_CALLBACK: &str = "http://127.0.0.1:1455/auth/callback";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WebReply {
    Reading(Box<Reading>),
    List(List),
    /// `original` is for the user; `for_model` is a smaller copy, where the original is too large.
    Picture {
        original: Blob,
        for_model: Option<Blob>,
    },
    Text(Secret),
    Cleared,
}

/// A page's main list, as far as it was gathered.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct List {
    pub table: Table,
    /// It goes on past the pages that were asked for.
    pub has_more: bool,
    /// Why it ends before them.
    pub failure: Option<String>,
}

impl List {
    /// A failure is an error only if no row came before it.
    pub fn of<E: From<WebError> + ToString>(gathering: &Gathering, failure: Option<E>) -> Result<Self, E> {
        match gathering.table() {
            Some(table) => {
                Ok(Self { table, has_more: gathering.has_more(), failure: failure.map(|it| it.to_string()) })
            }
            None => Err(failure.unwrap_or(WebError::NoList.into())),
        }
    }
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

impl fmt::Display for WebProgress {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Queued => "Waiting for other pages to finish…",
            Self::OpeningBrowser => "Opening the page in the background browser…",
            Self::WaitingForPage => "Waiting for the page to finish loading…",
            Self::AskingJina => "Asking Jina Reader…",
        })
    }
}

/// Each message names the cause and the fix.
#[derive(Debug, Clone, PartialEq, thiserror::Error, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum WebError {
    #[error("Gannet's native host is not installed. Run `gannet install`, then try again")]
    HostMissing,
    #[error(
        "the native host, version {version}, does not match this extension. Update both, then run `gannet install`"
    )]
    HostMismatched { version: String },
    #[error("the native host stopped before it answered. Try again; if it keeps stopping, run `gannet doctor`")]
    HostStopped,

    #[error("{url} is not a web address. Use one that starts with http:// or https://")]
    NotWeb { url: String },
    #[error(
        "{address} is on this computer or a private network. To open it, add it to \"Local servers the assistant may open\", or pass --local {address}"
    )]
    Private { address: String },
    #[error("the page led to the local server {address}, which a public page may not do. Use another source")]
    LedToLocal { address: String },
    #[error("the page leads on to another site, which was not loaded. Use another source")]
    LedAway { url: Url },
    #[error("no server named {host} was found. Check the address and the internet connection")]
    UnknownHost { host: String },
    #[error("the connection to {address} failed ({reason}). Check the address, or try again later")]
    Unreachable { address: String, reason: String },
    #[error("the proxy did not connect to {address}. It may block that site, or the site may be down")]
    ProxyRefused { address: String },
    #[error("the proxy did not connect to {address}. Many refuse plain http, so try its https address")]
    ProxyRefusedHttp { address: String },
    #[error("the proxy wants a name and a password, or other ones. Set HTTPS_PROXY to http://NAME:PASSWORD@HOST:PORT")]
    ProxyLogin,
    #[error("the proxy cannot be reached. Check that HTTPS_PROXY has its address, starting with http:// or socks5://")]
    ProxyUnreachable,
    #[error("a proxy or VPN hides where {host} leads, so only its https address can be opened. Use that")]
    OnlyHttps { host: String },
    #[error("the certificate of {host} cannot be trusted, so nothing was loaded. Use another source")]
    Certificate { host: String },
    #[error("the server did not finish answering within {seconds} seconds. Try again later, or use another source")]
    TimedOut { seconds: u64 },
    #[error("this is larger than the limit of {megabytes} MB. Use a smaller page or file")]
    TooLarge { megabytes: usize },
    #[error("the address redirects more than {limit} times. It may need a login: open it in a tab and attach that")]
    RedirectLoop { limit: usize },
    #[error("the site answered with HTTP status {status}. {}", advice_on(*.status))]
    Status { status: u16 },
    #[error("this cannot be read as a page: {reason}")]
    Unreadable { reason: String },
    #[error("the PDF needs its password, and the right one was not given")]
    Locked,
    #[error("the page has no list of records that are made alike. Read it as text")]
    NoList,
    #[error("this is not a whole JPEG, PNG, WebP or GIF image. Use the address of the image itself")]
    NotAnImage,

    #[error(
        "this page needs the background browser, which is switched off. Switch on \"Use a background browser for pages built by scripts\", or open the page in a tab and attach that"
    )]
    BrowserOff,
    #[error(
        "this page needs the background browser, and no Chromium, Chrome, Edge or Brave was found. Install one, or open the page in a tab and attach that"
    )]
    BrowserMissing,
    #[error("the background browser failed ({reason}). Try again; if it keeps failing, run `gannet doctor`")]
    BrowserFailed { reason: String },

    #[error("no search service is set up. Choose one under Models → Web search, or set SEARCH_PROVIDER")]
    NoSearchService,
    #[error(
        "the search services that need no key have reached their limits, or cannot be reached. Check the connection and any proxy, try again later, or choose a service under Models → Web search, or set SEARCH_PROVIDER"
    )]
    KeylessSpent,
    #[error("the sign-in was not finished. Start it again")]
    SignInLeft,
    #[error("you are signed out of ChatGPT. Sign in again under Models")]
    SignedOut,
    #[error("the search found nothing. Try fewer or different words")]
    NoResults,
    #[error("{service} needs the address of its server. Enter one that starts with http:// or https://")]
    ServiceAddress { service: String },
    #[error("{service} did not accept the key. Copy it again from your {service} account")]
    BadKey { service: String },
    #[error("the quota at {service} is spent. Add credit, wait for it to renew, or choose another service")]
    QuotaSpent { service: String },
    #[error("{service} is blocking these requests for now. Wait a few minutes, or choose another service")]
    Blocked { service: String },
    #[error("this SearXNG server blocks JSON results. Add `json` to `search.formats` in its settings.yml")]
    SearxngJsonOff,
    #[error("{service} failed ({reason}). Try again later")]
    ServiceFailed { service: String, reason: String },
    #[error("no MCP server answers at the address of {service}. Check its path, which often ends in /mcp")]
    NotMcp { service: String },
    #[error("{service} says: {reason}")]
    ToolFailed { service: String, reason: String },
    /// The page could be read neither on this device nor by Jina Reader.
    #[error("{here}. Jina Reader could not help: {jina}")]
    JinaToo { here: Box<WebError>, jina: Box<WebError> },
}

fn advice_on(status: u16) -> &'static str {
    match status {
        401 | 402 | 403 | 407 | 451 => "It wants a login or refuses programs: open it in a tab and attach that",
        404 | 410 => "There is no such page: check the address",
        _ => "Try again later, or use another source",
    }
}
