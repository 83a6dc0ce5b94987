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

use std::cell::RefCell;

use gannet_page::Handle;
use gannet_protocol::tab::TabError;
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
        let tab = tab_api::get(session.tab).await?;
        let (user_focus, ()) = futures::join!(UserFocus::note(&tab), session.debugger.attach());
        Ok(Self { frames, session, user_focus, page: tab.url.parse().ok(), expected: RefCell::default() })
    }

    pub fn frame_of(&self, element: Handle) -> Result<Frame, TabError> {
        Ok(self.frames.place(self.session.tab, element.document)?.frame)
    }

    /// Lets the action go on with the element's successor, if the page redraws it meanwhile.
    pub async fn remember(&self, element: Handle) -> Result<(), TabError> {
        self.frame_of(element)?.remember(element.element).await
    }
}
