//! Keeps the tabs that Chromium's debugger is not attached to from loading another site during an action.
//!
//! A tab that a page opens makes its first requests before anything can attach to it, so rules must be ready.

use std::cell::{Cell, RefCell};

use gannet_protocol::tab::TabId;
use gannet_webext as api;
use gloo::timers::callback::Timeout;
use serde_json::{Value, json};

/// Stands until it is dropped.
pub struct Barrier {
    ids: Vec<u32>,
    site: String,
    /// The rules' conditions on tabs.
    confined: Vec<Value>,
}

/// The ids below are those of other rules.
const FIRST_ID: u32 = 100;
/// How long after an input the browser lets a page open a window.
const ACTIVATION_MS: u32 = 5000;

thread_local! {
    static NEXT_ID: Cell<u32> = const { Cell::new(FIRST_ID) };
    static LINGERING: RefCell<Option<(Barrier, Timeout)>> = const { RefCell::new(None) };
}

impl Barrier {
    /// Confines to `site` the tabs that pages of these hosts open beside the `known` ones, and `own_tab`.
    pub async fn raise(site: &str, openers: &[String], known: &[TabId], own_tab: Option<TabId>) -> Self {
        let new_tabs = (!openers.is_empty()).then(|| json!({ "excludedTabIds": known, "initiatorDomains": openers }));
        let confined = Vec::from_iter(new_tabs.into_iter().chain(own_tab.map(|tab| json!({ "tabIds": [tab] }))));
        if let Some((last, _)) = LINGERING.take().filter(|(last, _)| last.site == site && last.confined == confined) {
            return last;
        }
        let rules_for = |tabs: &Value| rules(site, tabs.clone(), NEXT_ID.replace(NEXT_ID.get() + 2));
        let added: Vec<Value> = confined.iter().flat_map(rules_for).collect();
        let barrier = Self { ids: added.iter().filter_map(id_of).collect(), site: site.to_owned(), confined };
        if api::call::<()>("declarativeNetRequest.updateSessionRules", [json!({ "addRules": added })]).await.is_err() {
            tracing::warn!("the browser refused the rules for new tabs");
        }
        barrier
    }

    /// Keeps it up for the windows that the page may still open, or until the next action.
    pub fn linger(self) {
        LINGERING.replace(Some((self, Timeout::new(ACTIVATION_MS, Self::lower_lingering))));
    }

    pub fn lower_lingering() {
        LINGERING.take();
    }

    /// Those of an engine that was stopped in mid-action outlive it.
    pub async fn lower_all() {
        let rules: Vec<Value> = api::call("declarativeNetRequest.getSessionRules", [(); 0]).await.unwrap_or_default();
        remove(&Vec::from_iter(rules.iter().filter_map(id_of).filter(|&id| id >= FIRST_ID)));
    }
}

impl Drop for Barrier {
    fn drop(&mut self) {
        remove(&self.ids);
    }
}

fn remove(ids: &[u32]) {
    api::start("declarativeNetRequest.updateSessionRules", [json!({ "removeRuleIds": ids })]).ok();
}

fn rules(site: &str, mut tabs: Value, id: u32) -> [Value; 2] {
    tabs["resourceTypes"] = json!(["main_frame"]);
    let rule = |id: u32, priority: u32, action: &str, addresses: String| {
        let mut condition = tabs.clone();
        condition["urlFilter"] = addresses.into();
        json!({ "id": id, "priority": priority, "action": { "type": action }, "condition": condition })
    };
    // An address leaves out its usual port.
    let site = site.strip_suffix(":80").or(site.strip_suffix(":443")).unwrap_or(site);
    [rule(id, 1, "block", "|http".to_owned()), rule(id + 1, 2, "allow", format!("||{site}^"))]
}

fn id_of(rule: &Value) -> Option<u32> {
    rule["id"].as_u64()?.try_into().ok()
}
