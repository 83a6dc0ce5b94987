//! A task's hold on one tab, from its first action until it lets go: the debugger, and what the
//! browser has reported meanwhile.

use std::{
    cell::{Cell, RefCell},
    collections::HashSet,
    rc::Rc,
};

use futures::future::join_all;
use gannet_protocol::tab::TabId;
use serde::Deserialize;
use serde_json::Value;
use wasm_bindgen::JsValue;

use super::{
    clock::{Stopwatch, within},
    debugger::Debugger,
    dialog::Dialogs,
    reaction::{download::Downloads, sign_in, traffic},
    script::{Frame, FrameId, NO_ARGUMENTS},
};
use crate::api::{self, Listener};

pub struct Session {
    pub tab: TabId,
    pub debugger: Debugger,
    pub news: Rc<RefCell<News>>,
    pub dialogs: Rc<Dialogs>,
    pub downloads: Rc<Downloads>,
    /// The debugger pauses at each document, for `Tee`.
    pub is_teed: Cell<bool>,
    /// The last action opened a tab, which may answer this one and close.
    pub has_popup: Cell<bool>,
    /// The documents that have our hooks in them.
    pub watched: RefCell<Vec<Frame>>,
    _listeners: Vec<Listener>,
}

/// What has happened in the tab since the action began.
#[derive(Debug, Default)]
pub struct News {
    /// The top frame has set out for another page, which has not arrived.
    pub under_way: Option<Stopwatch>,
    pub has_arrived: bool,
    pub has_failed: bool,
    pub moved_within_page: bool,
    pub loading_frames: HashSet<FrameId>,
    pub opened: Vec<TabId>,
    /// The data of a drag that the debugger has taken over from the system.
    pub drag: Option<Value>,
    /// What the model will be told.
    pub remarks: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Navigation {
    tab_id: TabId,
    #[serde(default)]
    frame_id: FrameId,
    source_tab_id: Option<TabId>,
}

const NAVIGATION_EVENTS: [&str; 7] = [
    "onBeforeNavigate",
    "onCommitted",
    "onCompleted",
    "onErrorOccurred",
    "onReferenceFragmentUpdated",
    "onHistoryStateUpdated",
    "onCreatedNavigationTarget",
];
const MOST_REMARKS: usize = 8;
const RELEASE_LIMIT_MS: u32 = 1000;

impl Session {
    pub fn new(tab: TabId) -> Self {
        let news = Rc::<RefCell<News>>::default();
        let dialogs = Rc::<Dialogs>::default();
        let downloads = Rc::<Downloads>::default();
        traffic::follow(tab, None);
        let on_navigation = |event: &'static str| {
            let news = news.clone();
            Listener::new(api::lookup(&format!("webNavigation.{event}")), move |details, _, _| {
                if let Ok(navigation) = api::from_js(details) {
                    news.borrow_mut().hear_navigation(tab, event, &navigation);
                }
            })
        };
        let on_debugger = Listener::new(api::lookup("debugger.onEvent"), {
            let (news, dialogs, downloads) = (news.clone(), dialogs.clone(), downloads.clone());
            move |source, method, details| {
                if let Some(method) = method.as_string().filter(|_| api::field(&source, "tabId") == tab) {
                    news.borrow_mut().hear_debugger(&method, &details);
                    downloads.hear_debugger(tab, &method, &details);
                    dialogs.hear_debugger(&method, details);
                }
            }
        });
        let listeners = NAVIGATION_EVENTS.into_iter().map(on_navigation).chain([on_debugger]).collect();
        let (is_teed, has_popup, watched) = Default::default();
        let debugger = Debugger::new(tab);
        Self { tab, debugger, news, dialogs, downloads, is_teed, has_popup, watched, _listeners: listeners }
    }

    /// The debugger, where input can be trusted.
    pub fn trusted(&self) -> Option<&Debugger> {
        self.debugger.is_attached().then_some(&self.debugger)
    }

    pub fn remark(&self, remark: impl Into<String>) {
        let (remarks, remark) = (&mut self.news.borrow_mut().remarks, remark.into());
        if remarks.len() < MOST_REMARKS && !remarks.contains(&remark) {
            remarks.push(remark);
        }
    }

    pub async fn end(&self) {
        let unhook = self.watched.take().into_iter().map(|frame| frame.run("Watch.end", NO_ARGUMENTS));
        within(RELEASE_LIMIT_MS, join_all(unhook)).await;
        self.debugger.detach().await;
        sign_in::leave_to_user(self.tab).await;
    }
}

impl News {
    pub fn has_moved(&self) -> bool {
        self.under_way.is_some() || self.has_arrived || self.moved_within_page
    }

    fn hear_navigation(&mut self, tab: TabId, event: &str, navigation: &Navigation) {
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

    fn hear_debugger(&mut self, method: &str, details: &JsValue) {
        if method == "Input.dragIntercepted" {
            self.drag = api::from_js(api::field(details, "data")).ok();
        }
    }
}
