//! Going to another page.

use gannet_protocol::tab::TabError;
use gannet_webext as api;
use serde::de::IgnoredAny;
use url::Url;

use super::{
    Driver,
    arrival::{ARRIVAL_PATIENCE_MS, EVENT_LAG_MS, POLL_MS},
};
use crate::{
    clock::{Stopwatch, sleep},
    tabs::chrome::{tab_api, traffic},
};

#[derive(Clone, Copy)]
pub enum Move<'a> {
    To(&'a Url),
    Back,
    Forward,
    Reload,
}

/// A new tab that has been answered with no web page, and is blank still, shows nothing.
const FILE_PATIENCE_MS: u32 = 1000;
/// How long a navigation may take to show that it has begun.
const START_PATIENCE_MS: u32 = 2000;

impl Driver<'_> {
    pub async fn go(&self, destination: Move<'_>) -> Result<(), TabError> {
        let tab = self.session.tab;
        let top = self.session.watched.borrow().iter().copied().find(|frame| frame.is_top());
        if let (Some(top), None) = (top, self.session.trusted())
            && top.may_leave().await == Ok(false)
        {
            return Ok(());
        }
        let nowhere = || match destination {
            Move::To(url) => TabError::NotLoaded { url: url.to_string() },
            _ => TabError::refused("this tab's history has no page there. Navigate to an address"),
        };
        let asked = match (destination, top) {
            (Move::To(url), _) => tab_api::send(tab, url).await,
            (Move::Reload, _) => tab_api::reload(tab).await,
            // The browser's own buttons skip the pages that had no real input.
            (Move::Back, Some(top)) => top.travel(-1).await.is_ok(),
            (Move::Forward, Some(top)) => top.travel(1).await.is_ok(),
            (Move::Back, None) => api::call::<IgnoredAny>("tabs.goBack", [tab]).await.is_ok(),
            (Move::Forward, None) => api::call::<IgnoredAny>("tabs.goForward", [tab]).await.is_ok(),
        };
        let waited = Stopwatch::start();
        while asked && waited.elapsed() < START_PATIENCE_MS {
            // A failure may be that of an earlier load, which this one has broken off.
            if self.session.events.borrow().has_moved() || (self.has_set_out() && waited.elapsed() > EVENT_LAG_MS) {
                return Ok(());
            }
            sleep(POLL_MS).await;
        }
        Err(nowhere())
    }

    /// Waits for the first page of a tab that has just been made.
    pub async fn await_first_page(&self) -> Result<(), TabError> {
        let waited = Stopwatch::start();
        loop {
            let tab = tab_api::get(self.session.tab).await?;
            let has_file = traffic::has_answer(tab.id, |it| it.is_file() && it.came.elapsed() > FILE_PATIENCE_MS);
            if tab.is_blank() && has_file {
                // Chromium closes such a tab by itself.
                tab_api::close(tab.id).await.ok();
                return Err(TabError::Closed);
            }
            if !tab.is_blank()
                || (!tab.is_loading() && waited.elapsed() > START_PATIENCE_MS && !self.session.downloads.any(tab.id))
            {
                break;
            }
            if waited.elapsed() > ARRIVAL_PATIENCE_MS {
                return Err(self.not_loaded().await);
            }
            sleep(POLL_MS).await;
        }
        self.session.events.borrow_mut().has_arrived = true;
        self.settle().await
    }
}
