//! Waits for a page that the tab has set out for.

use gannet_input::settling::pause_after;
use gannet_protocol::tab::TabError;

use super::Driver;
use crate::{
    clock::sleep,
    tabs::{
        chrome::{departures, tab_api, traffic},
        page::{frame::Frame, inaccessible::Inaccessible},
        session::sign_in,
    },
};

pub const ARRIVAL_PATIENCE_MS: u32 = 30_000;
/// The browser's events and a tab's status do not come in step.
pub const EVENT_LAG_MS: u32 = 300;
const LATE_EVENT_MS: u32 = 60;

impl Driver<'_> {
    /// Waits out a navigation that is under way, and says whether there is a new document.
    pub async fn await_arrival(&self) -> Result<bool, TabError> {
        let events = &self.session.events;
        loop {
            let Some(under_way) = events.borrow().under_way.filter(|_| !self.is_held()) else { break };
            if under_way.elapsed() > ARRIVAL_PATIENCE_MS {
                events.borrow_mut().under_way = None;
                return Err(self.not_loaded().await);
            }
            if under_way.elapsed() > EVENT_LAG_MS && !tab_api::get(self.session.tab).await?.is_loading() {
                sleep(LATE_EVENT_MS).await;
                if events.borrow_mut().under_way.take().is_some() {
                    self.explain_no_arrival().await?;
                }
                break;
            }
            sleep(pause_after(under_way.elapsed())).await;
        }
        Ok(std::mem::take(&mut events.borrow_mut().has_arrived))
    }

    /// Fails if what arrived is the browser's error page.
    pub async fn check_arrival(&self) -> Result<(), TabError> {
        let tab = self.session.tab;
        if sign_in::is_wanted(tab).await {
            return Ok(());
        }
        match Frame::top(tab).http_status().await {
            Ok(status @ 400..) => self.session.remark(format!("The server answered with HTTP status {status}.")),
            Err(TabError::Restricted) if matches!(Inaccessible::of(tab).await, Inaccessible::Failure(_)) => {
                return Err(self.not_loaded().await);
            }
            _ => {}
        }
        Ok(())
    }

    /// Whether the tab waits for leave to go to another site.
    pub fn is_held(&self) -> bool {
        departures::held(self.session.tab).is_some()
    }

    pub fn has_set_out(&self) -> bool {
        let events = self.session.events.borrow();
        events.has_moved() || events.has_failed
    }

    async fn explain_no_arrival(&self) -> Result<(), TabError> {
        self.check_arrival().await?;
        let session = self.session;
        let is_explained = session.downloads.any(session.tab) || traffic::has_challenge(session.tab);
        if !is_explained && !session.events.borrow().moved_within_page {
            session.remark("No new page came: the address gave a file to download, or an empty answer.");
        }
        Ok(())
    }

    pub async fn not_loaded(&self) -> TabError {
        match tab_api::get(self.session.tab).await {
            Ok(tab) => TabError::NotLoaded { url: tab.pending_url.unwrap_or(tab.url) },
            Err(closed) => closed,
        }
    }
}
