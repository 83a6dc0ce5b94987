//! What the browser reports of a tab while an action is under way.

use std::collections::{HashMap, HashSet};

use gannet_protocol::tab::TabId;
use gannet_webext as api;
use serde::Deserialize;
use serde_json::Value;
use url::Url;
use wasm_bindgen::JsValue;

use crate::{
    clock::Stopwatch,
    tabs::chrome::{FrameId, traffic},
};

/// What has happened in the tab since the action began.
#[derive(Debug, Default)]
pub struct TabEvents {
    /// The top frame has set out for another page, which has not arrived.
    pub under_way: Option<Stopwatch>,
    pub has_arrived: bool,
    pub has_failed: bool,
    pub moved_within_page: bool,
    /// A document has changed, or has made a request.
    pub has_stirred: bool,
    /// The element was disabled, hidden or covered at first.
    pub has_waited: bool,
    /// For that reason it was not pressed.
    pub was_put_off: bool,
    pub loading_frames: HashSet<FrameId>,
    pub opened: Vec<TabId>,
    /// The addresses for those of them that were opened blank, so that their requests can be held.
    pub unsent: HashMap<TabId, Url>,
    /// The data of a drag that the debugger has taken over from the system.
    pub drag: Option<Value>,
    /// What the model will be told.
    pub remarks: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Navigation {
    tab_id: TabId,
    #[serde(default)]
    frame_id: FrameId,
    source_tab_id: Option<TabId>,
}

pub const NAVIGATION_EVENTS: [&str; 7] = [
    "onBeforeNavigate",
    "onCommitted",
    "onCompleted",
    "onErrorOccurred",
    "onReferenceFragmentUpdated",
    "onHistoryStateUpdated",
    "onCreatedNavigationTarget",
];

impl TabEvents {
    pub fn has_moved(&self) -> bool {
        self.under_way.is_some() || self.has_arrived || self.moved_within_page
    }

    pub fn hear_navigation(&mut self, tab: TabId, event: &str, navigation: &Navigation) {
        if navigation.source_tab_id == Some(tab) && event == "onCreatedNavigationTarget" {
            traffic::follow(navigation.tab_id, Some(tab));
            return self.opened.push(navigation.tab_id);
        }
        match (event, navigation.frame_id) {
            _ if navigation.tab_id != tab => {}
            ("onBeforeNavigate", 0) => (self.under_way, self.has_failed) = (Some(Stopwatch::start()), false),
            ("onCommitted", 0) => (self.under_way, self.has_arrived) = (None, true),
            ("onErrorOccurred", 0) => self.has_failed = true,
            ("onReferenceFragmentUpdated" | "onHistoryStateUpdated", 0) => self.moved_within_page = true,
            ("onBeforeNavigate", frame) => drop(self.loading_frames.insert(frame)),
            ("onCommitted", _) => {}
            (_, frame) => drop(self.loading_frames.remove(&frame)),
        }
    }

    pub fn hear_debugger(&mut self, method: &str, details: &JsValue) {
        if method == "Input.dragIntercepted" {
            self.drag = api::from_js(api::field(details, "data")).ok();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(heard: &[(&str, TabId, FrameId)]) -> TabEvents {
        let mut events = TabEvents::default();
        for &(event, tab_id, frame_id) in heard {
            events.hear_navigation(1, event, &Navigation { tab_id, frame_id, source_tab_id: None });
        }
        events
    }

    #[test]
    fn a_navigation_is_under_way_until_it_commits() {
        assert!(after(&[("onBeforeNavigate", 1, 0)]).under_way.is_some());
        let arrived = after(&[("onBeforeNavigate", 1, 0), ("onCommitted", 1, 0)]);
        assert!(arrived.under_way.is_none() && arrived.has_arrived);
    }

    #[test]
    fn another_tab_a_frame_and_a_failure_do_not_move_the_page() {
        assert!(!after(&[("onCommitted", 2, 0), ("onBeforeNavigate", 1, 5), ("onErrorOccurred", 1, 0)]).has_moved());
    }

    #[test]
    fn a_frame_loads_until_it_is_complete() {
        let loading = [("onBeforeNavigate", 1, 5), ("onCommitted", 1, 5), ("onCompleted", 1, 5)];
        assert_eq!([2, 3].map(|heard| after(&loading[..heard]).loading_frames.len()), [1, 0]);
    }
}
