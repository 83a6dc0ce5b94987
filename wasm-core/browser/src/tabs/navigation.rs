//! Going to another page, and waiting for it to arrive.

use gannet_protocol::tab::TabError;
use serde::de::IgnoredAny;
use url::Url;

use super::{
    barrier::Barrier,
    clock::{Stopwatch, sleep},
    hands::Hands,
    reaction::{sign_in, traffic},
    refused,
    script::{Frame, NO_ARGUMENTS},
    strip,
};
use crate::api;

#[derive(Clone, Copy)]
pub enum Move<'a> {
    To(&'a Url),
    Back,
    Forward,
    Reload,
}

const POLL_MS: u32 = 15;
const ARRIVAL_PATIENCE_MS: u32 = 30_000;
/// The browser's events and a tab's status do not come in step.
const EVENT_LAG_MS: u32 = 300;
/// A new tab that has been answered with no web page, and is blank still, shows nothing.
const FILE_PATIENCE_MS: u32 = 1000;
/// How long a navigation may take to show that it has begun.
const START_PATIENCE_MS: u32 = 2000;

impl Hands<'_> {
    pub async fn go(&self, destination: Move<'_>) -> Result<(), TabError> {
        let tab = self.session.tab;
        let top = self.session.watched.borrow().iter().copied().find(|frame| frame.is_top());
        if let (Some(top), None) = (top, self.session.trusted())
            && top.call("StandIns.mayLeave", NO_ARGUMENTS).await == Ok(false)
        {
            return Ok(());
        }
        let nowhere = || match destination {
            Move::To(url) => TabError::NotLoaded { url: url.to_string() },
            _ => refused("this tab's history has no page there. Navigate to an address"),
        };
        let asked = match (destination, top) {
            (Move::To(url), _) => strip::send(tab, url).await,
            (Move::Reload, _) => strip::reload(tab).await,
            // The browser's own buttons skip the pages that had no real input.
            (Move::Back, Some(top)) => top.run("Page.travel", [-1]).await.is_ok(),
            (Move::Forward, Some(top)) => top.run("Page.travel", [1]).await.is_ok(),
            (Move::Back, None) => api::call::<IgnoredAny>("tabs.goBack", [tab]).await.is_ok(),
            (Move::Forward, None) => api::call::<IgnoredAny>("tabs.goForward", [tab]).await.is_ok(),
        };
        let waited = Stopwatch::start();
        while asked && waited.elapsed() < START_PATIENCE_MS {
            // A failure may be that of an earlier load, which this one has broken off.
            if self.session.news.borrow().has_moved() || (self.has_set_out() && waited.elapsed() > EVENT_LAG_MS) {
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
            let tab = strip::get(self.session.tab).await?;
            let has_file = traffic::has_answer(tab.id, |it| it.is_file() && it.came.elapsed() > FILE_PATIENCE_MS);
            if tab.is_blank() && has_file {
                // Chromium closes such a tab by itself.
                strip::close(tab.id).await.ok();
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
        self.session.news.borrow_mut().has_arrived = true;
        self.settle().await
    }

    /// Waits out a navigation that is under way, and says whether there is a new document.
    pub async fn await_arrival(&self) -> Result<bool, TabError> {
        let news = &self.session.news;
        loop {
            let Some(under_way) = news.borrow().under_way else { break };
            if under_way.elapsed() > ARRIVAL_PATIENCE_MS {
                news.borrow_mut().under_way = None;
                return Err(self.not_loaded().await);
            }
            if under_way.elapsed() > EVENT_LAG_MS && !strip::get(self.session.tab).await?.is_loading() {
                sleep(POLL_MS * 4).await;
                if news.borrow_mut().under_way.take().is_some() {
                    self.explain_no_arrival().await?;
                }
                break;
            }
            sleep(POLL_MS).await;
        }
        Ok(std::mem::take(&mut news.borrow_mut().has_arrived))
    }

    /// Fails if what arrived is the browser's error page.
    pub async fn check_arrival(&self) -> Result<(), TabError> {
        let tab = self.session.tab;
        if sign_in::is_wanted(tab).await {
            return Ok(());
        }
        match Frame::top(tab).call::<u16>("Watch.httpStatus", NO_ARGUMENTS).await {
            Ok(status @ 400..) => self.session.remark(format!("The server answered with HTTP status {status}.")),
            Err(TabError::Restricted) if matches!(Barrier::of(tab).await, Barrier::Failure(_)) => {
                return Err(self.not_loaded().await);
            }
            _ => {}
        }
        Ok(())
    }

    pub fn has_set_out(&self) -> bool {
        let news = self.session.news.borrow();
        news.has_moved() || news.has_failed
    }

    async fn explain_no_arrival(&self) -> Result<(), TabError> {
        self.check_arrival().await?;
        let session = self.session;
        let is_explained = session.downloads.any(session.tab) || traffic::has_challenge(session.tab);
        if !is_explained && !session.news.borrow().moved_within_page {
            session.remark("No new page came: the address gave a file to download, or an empty answer.");
        }
        Ok(())
    }

    async fn not_loaded(&self) -> TabError {
        match strip::get(self.session.tab).await {
            Ok(tab) => TabError::NotLoaded { url: tab.pending_url.unwrap_or(tab.url) },
            Err(closed) => closed,
        }
    }
}
