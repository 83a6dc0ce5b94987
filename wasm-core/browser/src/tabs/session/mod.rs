//! A task's hold on one tab, from its first action until it lets go: the debugger, and what the
//! browser has reported meanwhile.

pub mod dialogs;
pub mod downloads;
pub mod events;
mod interruptions;
pub mod popup;
pub mod sign_in;

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use futures::future::join_all;
use gannet_protocol::tab::TabId;
use gannet_webext::{self as api, Listener};

use self::{
    dialogs::Dialogs,
    downloads::Downloads,
    events::{NAVIGATION_EVENTS, TabEvents},
};
use super::{
    chrome::{debugger::Debugger, traffic},
    page::frame::Frame,
};
use crate::clock::within;

pub struct Session {
    pub tab: TabId,
    pub debugger: Debugger,
    pub events: Rc<RefCell<TabEvents>>,
    pub dialogs: Rc<Dialogs>,
    pub downloads: Rc<Downloads>,
    /// The debugger pauses at each document, for `DownloadCopier`.
    pub copies_downloads: Cell<bool>,
    /// The last action opened a tab, which may answer this one and close.
    pub has_popup: Cell<bool>,
    /// The documents that have our hooks in them.
    pub watched: RefCell<Vec<Frame>>,
    _listeners: Vec<Listener>,
}

const MOST_REMARKS: usize = 8;
const RELEASE_LIMIT_MS: u32 = 1000;

impl Session {
    pub fn new(tab: TabId) -> Self {
        let events = Rc::<RefCell<TabEvents>>::default();
        let dialogs = Rc::<Dialogs>::default();
        let downloads = Rc::<Downloads>::default();
        traffic::follow(tab, None);
        let on_navigation = |event: &'static str| {
            let events = events.clone();
            Listener::new(api::lookup(&format!("webNavigation.{event}")), move |details, _, _| {
                if let Ok(navigation) = api::from_js(details) {
                    events.borrow_mut().hear_navigation(tab, event, &navigation);
                }
            })
        };
        let on_debugger = Listener::new(api::lookup("debugger.onEvent"), {
            let (events, dialogs, downloads) = (events.clone(), dialogs.clone(), downloads.clone());
            move |source, method, details| {
                if let Some(method) = method.as_string().filter(|_| api::field(&source, "tabId") == tab) {
                    events.borrow_mut().hear_debugger(&method, &details);
                    downloads.hear_debugger(tab, &method, &details);
                    dialogs.hear_debugger(&method, details);
                }
            }
        });
        let listeners = NAVIGATION_EVENTS.into_iter().map(on_navigation).chain([on_debugger]).collect();
        let (copies_downloads, has_popup, watched) = Default::default();
        let debugger = Debugger::new(tab);
        Self { tab, debugger, events, dialogs, downloads, copies_downloads, has_popup, watched, _listeners: listeners }
    }

    /// The debugger, where input can be trusted.
    pub fn trusted(&self) -> Option<&Debugger> {
        self.debugger.is_attached().then_some(&self.debugger)
    }

    pub fn remark(&self, remark: impl Into<String>) {
        let (remarks, remark) = (&mut self.events.borrow_mut().remarks, remark.into());
        if remarks.len() < MOST_REMARKS && !remarks.contains(&remark) {
            remarks.push(remark);
        }
    }

    pub async fn end(&self) {
        let unhook = self.watched.take().into_iter().map(Frame::end);
        within(RELEASE_LIMIT_MS, join_all(unhook)).await;
        self.debugger.detach().await;
        sign_in::leave_to_user(self.tab).await;
    }
}
