//! The browser's tabs, seen from outside: what they show, and which is in front.

use gannet_protocol::tab::{Tab, TabError, TabId};
use serde::{Deserialize, de::IgnoredAny};
use serde_json::json;
use url::Url;

use super::reaction::traffic;
use crate::api;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct TabState {
    pub id: TabId,
    pub window_id: i32,
    pub index: i32,
    pub url: String,
    pub pending_url: Option<String>,
    pub title: String,
    pub fav_icon_url: Option<String>,
    pub status: String,
    pub active: bool,
    pub pinned: bool,
    pub discarded: bool,
}

/// What the user was looking at when an action began.
#[derive(Debug)]
pub struct Attention {
    tab: Option<TabState>,
    window: Option<i32>,
}

#[derive(Deserialize)]
struct Window {
    id: i32,
    focused: bool,
}

pub async fn get(tab: TabId) -> Result<TabState, TabError> {
    api::call("tabs.get", [tab]).await.map_err(|_| TabError::Closed)
}

pub async fn list() -> Vec<Tab> {
    let (mut tabs, here) = futures::join!(query(json!({})), in_front());
    let window = here.map(|tab| tab.window_id);
    tabs.retain(|tab| !tab.is_ours());
    tabs.sort_by_key(|tab| (Some(tab.window_id) != window, !tab.active));
    tabs.into_iter().map(Tab::from).collect()
}

pub async fn create(url: &Url, in_front: bool) -> Result<TabId, TabError> {
    traffic::listen();
    let created = api::call::<TabState>("tabs.create", [json!({ "url": url, "active": in_front })]).await;
    created.map(|tab| tab.id).map_err(|_| TabError::NotLoaded { url: url.to_string() })
}

/// Sends a tab to an address, and says whether the browser agreed to.
pub async fn send(tab: TabId, url: &Url) -> bool {
    api::call::<IgnoredAny>("tabs.update", (tab, json!({ "url": url }))).await.is_ok()
}

async fn activate(tab: TabId) -> Result<(), TabError> {
    api::call::<IgnoredAny>("tabs.update", (tab, json!({ "active": true }))).await.map(drop).or(Err(TabError::Closed))
}

/// Says whether the browser agreed to.
pub async fn reload(tab: TabId) -> bool {
    api::call::<IgnoredAny>("tabs.reload", [tab]).await.is_ok()
}

/// Has Firefox draw a tab that is not in front for a moment, so that its page sees what has come into view.
pub fn warm_up(tab: TabId) {
    api::start("tabs.warmup", [tab]).ok();
}

pub async fn close(tab: TabId) -> Result<(), TabError> {
    api::call::<IgnoredAny>("tabs.remove", [tab]).await.map(drop).map_err(|_| TabError::Closed)
}

impl TabState {
    pub fn is_loading(&self) -> bool {
        self.status == "loading"
    }

    /// Only Chromium says.
    pub fn has_crashed(&self) -> bool {
        self.status == "unloaded" && !self.discarded
    }

    /// A new tab is blank until its first page arrives.
    pub fn is_blank(&self) -> bool {
        self.url.is_empty() || self.url == "about:blank"
    }

    fn is_ours(&self) -> bool {
        let home = api::start("runtime.getURL", [""]).ok().and_then(|url| url.as_string());
        home.is_some_and(|home| self.url.starts_with(&home))
    }
}

impl From<TabState> for Tab {
    fn from(state: TabState) -> Self {
        let url = if state.url.is_empty() { state.pending_url.unwrap_or_default() } else { state.url };
        Self { id: state.id, url, title: state.title }
    }
}

impl Attention {
    pub async fn note(beside: &TabState) -> Self {
        let (tabs, window) = futures::join!(
            query(json!({ "active": true, "windowId": beside.window_id })),
            api::call::<Window>("windows.getLastFocused", [json!({})]),
        );
        Self { tab: tabs.into_iter().next(), window: window.ok().filter(|it| it.focused).map(|it| it.id) }
    }

    /// Browsers bring to the front what a page opens. This puts back what was there.
    pub async fn take_back_from(&self, opened: TabId) {
        let (Ok(opened), Some(before)) = (get(opened).await, &self.tab) else { return };
        if opened.window_id == before.window_id && opened.active {
            activate(before.id).await.ok();
        } else if let Some(window) = self.window.filter(|_| opened.active) {
            api::call::<IgnoredAny>("windows.update", (window, json!({ "focused": true }))).await.ok();
        }
    }
}

async fn in_front() -> Option<TabState> {
    query(json!({ "active": true, "currentWindow": true })).await.into_iter().next()
}

async fn query(filter: serde_json::Value) -> Vec<TabState> {
    api::call("tabs.query", [filter]).await.unwrap_or_default()
}
