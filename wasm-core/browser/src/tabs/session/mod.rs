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
    chrome::{
        barrier::Barrier,
        debugger::Debugger,
        departures,
        requests::{Paused, RequestListener, can_hold_responses},
        traffic,
    },
    page::frame::Frame,
};
use crate::clock::within;

pub struct Session {
    pub tab: TabId,
    pub debugger: Debugger,
    pub events: Rc<RefCell<TabEvents>>,
    pub dialogs: Rc<Dialogs>,
    pub downloads: Rc<Downloads>,
    /// The last action opened a tab, which may answer this one and close.
    pub has_popup: Cell<bool>,
    /// Its actions wait only for the work that they set going.
    pub is_hurried: Cell<bool>,
    /// The documents that have our hooks in them.
    pub watched: RefCell<Vec<Frame>>,
    _listeners: Vec<Listener>,
    _pauses: Option<RequestListener>,
}

const MOST_REMARKS: usize = 8;
const RELEASE_LIMIT_MS: u32 = 1000;

impl Session {
    pub fn new(tab: TabId) -> Self {
        let events = Rc::<RefCell<TabEvents>>::default();
        let dialogs = Rc::<Dialogs>::default();
        let downloads = Rc::<Downloads>::default();
        let debugger = Debugger::new(tab);
        traffic::follow(tab, None);
        departures::adopt(tab);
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
            let top_frame = debugger.top_frame.clone();
            move |source, method, details| {
                if let Some(method) = method.as_string().filter(|_| api::field(&source, "tabId") == tab) {
                    events.borrow_mut().hear_debugger(&method, &details);
                    downloads.hear_debugger(&method, &details);
                    if method == "Fetch.requestPaused"
                        && let Ok(paused) = api::from_js::<Paused>(details.clone())
                        && !(paused.frame_id == *top_frame.borrow() && departures::hear_paused(tab, &paused))
                    {
                        downloads.copier.hear_paused(tab, paused);
                    }
                    dialogs.hear_debugger(&method, details);
                }
            }
        });
        let on_stand_in = Listener::replying(api::lookup("runtime.onMessage"), {
            let dialogs = dialogs.clone();
            move |message, sender, reply| {
                api::field(&api::field(&sender, "tab"), "id") == tab && dialogs.hear_stand_in(&message, reply)
            }
        });
        let _listeners = NAVIGATION_EVENTS.into_iter().map(on_navigation).chain([on_debugger, on_stand_in]).collect();
        let _pauses = can_hold_responses().then(dialogs::hold_pauses);
        let (has_popup, is_hurried, watched) = Default::default();
        Self { tab, debugger, events, dialogs, downloads, has_popup, is_hurried, watched, _listeners, _pauses }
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
        self.dialogs.answer_stand_in(None);
        Barrier::lower_lingering();
        departures::unbind(self.tab).await;
        let unhook = self.watched.take().into_iter().map(Frame::end);
        within(RELEASE_LIMIT_MS, join_all(unhook)).await;
        self.debugger.detach().await;
        sign_in::leave_to_user(self.tab).await;
    }
}
