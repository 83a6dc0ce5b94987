//! Going to another page.

use gannet_agent::world::Action;
use gannet_input::settling::pause_after;
use gannet_protocol::tab::TabError;
use gannet_webext as api;
use serde::de::IgnoredAny;
use url::Url;

use super::{
    Driver,
    arrival::{ARRIVAL_PATIENCE_MS, EVENT_LAG_MS},
};
use crate::{
    clock::{Stopwatch, sleep},
    tabs::{
        chrome::{departures, tab_api, traffic},
        session::events::TabEvents,
    },
};

/// A new tab that has been answered with no web page, and is blank still, shows nothing.
const FILE_PATIENCE_MS: u32 = 1000;
/// How long a navigation may take to show that it has begun.
const START_PATIENCE_MS: u32 = 2000;

impl Driver<'_> {
    /// Takes `Go`, `Back`, `Forward` and `Reload`.
    pub async fn go(&self, movement: &Action) -> Result<(), TabError> {
        let tab = self.session.tab;
        let top = self.session.watched.borrow().iter().copied().find(|frame| frame.is_top());
        if let (Some(top), None) = (top, self.session.trusted()) {
            // A dialog cuts this call short.
            self.session.dialogs.postponed.replace(Some(movement.clone()));
            let may_leave = top.may_leave().await;
            self.session.dialogs.postponed.take();
            if may_leave == Ok(false) {
                return Ok(());
            }
        }
        let nowhere = || match movement {
            Action::Go(url) => TabError::NotLoaded { url: url.to_string() },
            _ => TabError::refused("this tab's history has no page there. Navigate to an address"),
        };
        let asked = match (movement, top) {
            (Action::Go(url), _) => tab_api::send(tab, url).await,
            // The browser's own buttons skip the pages that had no real input.
            (Action::Back, Some(top)) => top.travel(-1).await.is_ok(),
            (Action::Forward, Some(top)) => top.travel(1).await.is_ok(),
            (Action::Back, None) => api::call::<IgnoredAny>("tabs.goBack", [tab]).await.is_ok(),
            (Action::Forward, None) => api::call::<IgnoredAny>("tabs.goForward", [tab]).await.is_ok(),
            _ => tab_api::reload(tab).await,
        };
        let waited = Stopwatch::start();
        while asked && waited.elapsed() < START_PATIENCE_MS {
            // A failure may be that of an earlier load, which this one has broken off.
            if self.session.events.borrow().has_moved() || (self.has_set_out() && waited.elapsed() > EVENT_LAG_MS) {
                return Ok(());
            }
            sleep(pause_after(waited.elapsed())).await;
        }
        Err(nowhere())
    }

    /// Lets the request that is held go on and waits for its page, or cancels it.
    pub async fn depart(&self, url: &Url, is_allowed: bool) -> Result<(), TabError> {
        let tab = self.session.tab;
        let is_new = tab_api::get(tab).await?.is_blank();
        self.session.events.replace(TabEvents { under_way: is_allowed.then(Stopwatch::start), ..TabEvents::default() });
        departures::release(tab, url, is_allowed).await;
        match (is_allowed, is_new) {
            (true, true) => self.await_first_page().await,
            (true, false) => self.settle().await,
            (false, true) => tab_api::close(tab).await,
            (false, false) => Ok(()),
        }
    }

    /// Waits for the first page of a tab that has just been made.
    pub async fn await_first_page(&self) -> Result<(), TabError> {
        let waited = Stopwatch::start();
        loop {
            let tab = tab_api::get(self.session.tab).await?;
            if self.is_held() {
                return Ok(());
            }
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
            sleep(pause_after(waited.elapsed())).await;
        }
        self.session.events.borrow_mut().has_arrived = true;
        self.settle().await
    }
}
