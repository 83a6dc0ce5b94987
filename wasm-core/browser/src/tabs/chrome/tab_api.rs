//! The browser's tabs, seen from outside: what they show, and which is in front.

use gannet_protocol::tab::{Tab, TabError, TabId, WindowId};
use gannet_webext as api;

use serde::{Deserialize, de::IgnoredAny};
use serde_json::json;
use url::Url;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct TabState {
    pub id: TabId,
    pub window_id: WindowId,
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
pub struct UserFocus {
    tab: Option<TabState>,
    window: Option<i32>,
}

#[derive(Deserialize)]
struct Window {
    id: i32,
    focused: bool,
    #[serde(default)]
    tabs: Vec<TabState>,
}

pub async fn get(tab: TabId) -> Result<TabState, TabError> {
    api::call("tabs.get", [tab]).await.map_err(|_| TabError::Closed)
}

pub async fn all() -> Vec<TabState> {
    query(json!({})).await
}

/// `None` while another program has the focus.
pub async fn focused_window() -> Option<WindowId> {
    last_focused().await.filter(|window| window.focused).map(|window| window.id)
}

pub async fn list(window: Option<WindowId>) -> Vec<Tab> {
    let (mut tabs, last) = futures::join!(all(), last_focused());
    arrange(&mut tabs, window.or(last.map(|last| last.id)), &api::own_address(""));
    tabs.into_iter().map(Tab::from).collect()
}

pub async fn is_blank_in_front() -> bool {
    query(json!({ "active": true, "lastFocusedWindow": true })).await.first().is_some_and(TabState::is_blank)
}

/// Opens a blank tab in the window of the one that it is `beside`, or else in the last that had the focus.
pub async fn create(in_front: bool, beside: Option<TabId>) -> Result<TabId, TabError> {
    let url = "about:blank";
    let mut tab = json!({ "url": url, "active": in_front });
    if let Some(beside) = beside
        && let Ok(beside) = get(beside).await
    {
        tab["windowId"] = beside.window_id.into();
    }
    let created = match api::call::<TabState>("tabs.create", [tab]).await {
        // On macOS, a browser runs on with no window.
        Err(_) if last_focused().await.is_none() => {
            let window = api::call::<Window>("windows.create", [json!({ "url": url })]).await;
            window.ok().and_then(|mut window| window.tabs.pop())
        }
        created => created.ok(),
    };
    created.map(|tab| tab.id).ok_or_else(|| TabError::refused("the browser did not open a tab. Try again"))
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
}

impl From<TabState> for Tab {
    fn from(state: TabState) -> Self {
        let url = if state.url.is_empty() { state.pending_url.unwrap_or_default() } else { state.url };
        Self { id: state.id, url, title: state.title }
    }
}

impl UserFocus {
    pub fn beside(tab: &TabState, open: &[TabState], window: Option<WindowId>) -> Self {
        Self { tab: open.iter().find(|it| it.active && it.window_id == tab.window_id).cloned(), window }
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

/// Leaves out Gannet's own pages, and puts the window's tabs first, starting with its active one.
fn arrange(tabs: &mut Vec<TabState>, window: Option<WindowId>, home: &str) {
    tabs.retain(|tab| !tab.url.starts_with(home));
    tabs.sort_by_key(|tab| (Some(tab.window_id) != window, !tab.active));
}

async fn last_focused() -> Option<Window> {
    api::call("windows.getLastFocused", [json!({})]).await.ok()
}

async fn query(filter: serde_json::Value) -> Vec<TabState> {
    api::call("tabs.query", [filter]).await.unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_sees_its_own_active_tab_first_and_none_of_gannets_pages() {
        let tab = |id, window_id, active, url: &str| TabState {
            id,
            window_id,
            active,
            url: url.into(),
            ..TabState::default()
        };
        let mut tabs =
            vec![tab(1, 7, true, "a:"), tab(2, 8, false, "b:"), tab(3, 8, true, "c:"), tab(4, 8, false, "ours:x")];
        arrange(&mut tabs, Some(8), "ours:");
        assert_eq!(tabs.iter().map(|tab| tab.id).collect::<Vec<_>>(), [3, 2, 1]);
    }
}
