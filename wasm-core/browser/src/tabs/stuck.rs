//! A page in an endless script holds its tab, and often every other page of its site. Closing the tab ends it.

use gannet_agent::world::{Action, Reaction};
use gannet_protocol::tab::{TabError, TabId};
use gannet_webext as api;
use serde_json::json;
use url::Url;

use super::{
    chrome::{
        departures,
        tab_api::{self, TabState},
    },
    open_tabs::OpenTabs,
    page::{frame::Frame, frame_index::identify},
    session::{Session, sign_in},
};
use crate::clock::within;

/// A page that is only busy loses no more than it would by being left: its tab's history.
const ANSWER_LIMIT_MS: u32 = 3000;
const CLOSE_LIMIT_MS: u32 = 5000;
const ATTEMPTS: usize = 3;

impl Session {
    /// Whether the action leaves a page that does not answer.
    pub(super) async fn is_stuck_for(&self, action: &Action) -> bool {
        let leaves = matches!(action, Action::Go(_) | Action::Reload | Action::Back | Action::Forward);
        if !leaves || self.dialogs.is_open() || sign_in::is_wanted(self.tab).await {
            return false;
        }
        let answer = within(ANSWER_LIMIT_MS, identify(Frame::top(self.tab), None)).await;
        answer.is_none() && !self.dialogs.is_open()
    }
}

impl OpenTabs {
    /// Does the action in a new tab that takes the stuck one's place.
    pub(super) async fn replace(&self, stuck: TabId, action: &Action) -> Result<Reaction, TabError> {
        let old = tab_api::get(stuck).await?;
        let url = match action {
            Action::Go(url) => url.clone(),
            Action::Reload => Url::parse(&old.url).map_err(|_| TabError::Restricted)?,
            _ => return Err(TabError::Unresponsive),
        };
        // Blank at first, or it could be given the stuck page's process. A window closes with its last tab.
        let tab = blank_beside(&old).await.ok_or(TabError::Unresponsive)?;
        if let Some(session) = self.session_of(stuck) {
            // The browser waits for ever on a page that is being debugged.
            session.debugger.detach().await;
            session.watched.take();
        }
        within(CLOSE_LIMIT_MS, self.close(stuck)).await;
        let session = self.begin_session(tab);
        departures::bind(tab, &url);
        // Chromium now and then drops a navigation that starts while the stuck page's process is ending.
        for _ in 0..ATTEMPTS {
            if let Err(error) = self.adopt(tab, Some(&url)).await {
                session.remark(error.to_string());
                break;
            }
            if !tab_api::get(tab).await?.is_blank() || departures::held(tab).is_some() {
                break;
            }
        }
        let remarks = std::mem::take(&mut session.events.borrow_mut().remarks);
        Ok(Reaction { replacement: Some(self.get(tab).await?), remarks, ..Reaction::default() })
    }
}

async fn blank_beside(old: &TabState) -> Option<TabId> {
    let TabState { window_id, index, active, pinned, .. } = old;
    let mut tab = json!({ "url": "about:blank", "windowId": window_id, "index": index, "active": active });
    tab["pinned"] = (*pinned).into();
    api::call::<TabState>("tabs.create", [tab]).await.ok().map(|tab| tab.id)
}
