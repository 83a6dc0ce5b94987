//! Works one tab through one action, as a person would.
//!
//! Each file adds the methods for one job, and uses only those of the files before it in `tests/layers.rs`.

mod aim;
mod arrival;
pub mod choice;
mod downloads;
mod drag;
mod fields;
mod keyboard;
mod mouse;
mod navigation;
mod perform;
mod pointer;
mod settle;
mod slider;
mod typing;

use std::cell::{Cell, RefCell};

use gannet_page::Handle;
use gannet_protocol::tab::{TabError, TabId};
use url::Url;

use super::{
    chrome::tab_api::{self, UserFocus},
    page::{frame::Frame, frame_index::FrameIndex},
    session::Session,
};
use crate::clock::Stopwatch;

pub struct Driver<'a> {
    pub frames: &'a FrameIndex,
    pub session: &'a Session,
    pub user_focus: UserFocus,
    /// What the tab showed when the action began.
    pub page: Option<Url>,
    /// Those that were open then.
    pub earlier_tabs: Vec<TabId>,
    /// The next element that is aimed at may pay or send, and so must be as the policy has just seen it.
    rests_on_verdict: Cell<bool>,
    pub expected: RefCell<Expected>,
}

/// What the page has announced, and the browser is yet to report.
#[derive(Debug, Default)]
pub struct Expected {
    navigation: Option<Stopwatch>,
    window: Option<Stopwatch>,
    /// How many of the opened tabs have been sent to the back.
    tabs_seen: usize,
}

impl<'a> Driver<'a> {
    pub async fn take(frames: &'a FrameIndex, session: &'a Session) -> Result<Self, TabError> {
        let (open, window, ()) = futures::join!(tab_api::all(), tab_api::focused_window(), session.debugger.attach());
        let tab = open.iter().find(|tab| tab.id == session.tab).ok_or(TabError::Closed)?;
        let (user_focus, page) = (UserFocus::beside(tab, &open, window), tab.url.parse().ok());
        let earlier_tabs = open.iter().map(|tab| tab.id).collect();
        let (rests_on_verdict, expected) = Default::default();
        Ok(Self { frames, session, user_focus, page, earlier_tabs, rests_on_verdict, expected })
    }

    pub fn frame_of(&self, element: Handle) -> Result<Frame, TabError> {
        Ok(self.frames.place(self.session.tab, element.document)?.frame)
    }

    /// Lets the action go on with the element's successor, if the page redraws it meanwhile.
    pub async fn remember(&self, element: Handle) -> Result<(), TabError> {
        self.frame_of(element)?.remember(element.element).await
    }
}
