//! What an action leads to outside its page: tabs that open and close, dialogs, sign-ins and downloads.

pub mod download;
pub mod popup;
mod requests;
pub mod sign_in;
mod stuck;
mod tee;
pub mod traffic;

use gannet_agent::world::{Action, Reaction, Tabs};
use gannet_protocol::tab::{Tab, TabError, TabId};
use url::Url;

use self::tee::Tee;
use super::{BrowserTabs, hands::Hands, refused, strip};

impl BrowserTabs {
    pub(super) async fn react_to(&self, tab: TabId, action: &Action) -> Result<Reaction, TabError> {
        let session = self.begin_session(tab);
        if session.is_stuck_for(action).await {
            return self.replace(tab, action).await;
        }
        session.pass_over_sign_in().await;
        let was_trusted = session.trusted().is_some() && session.is_teed.get();
        let hands = Hands::take(&self.atlas, &session).await?;
        if let Some(debugger) = session.trusted().filter(|_| !was_trusted) {
            Tee::start(debugger).await;
            session.is_teed.set(true);
        }
        Box::pin(hands.act(action)).await?;

        let mut reaction = Reaction::default();
        if self.adopt_opened(&hands, &mut reaction).await {
            hands.expected.take();
            session.remark("A pop-up opened and closed again.");
            session.minding_dialogs(Box::pin(hands.await_return())).await.ok();
            self.adopt_opened(&hands, &mut reaction).await;
        }
        if !reaction.opened.is_empty() {
            session.await_popup().await;
        }
        session.remark_on_sign_in().await;
        reaction.downloads.extend(hands.take_downloads().await);
        reaction.remarks = std::mem::take(&mut session.news.borrow_mut().remarks);
        reaction.dialog = session.dialogs.waiting();
        Ok(reaction)
    }

    /// A tab in which the page does not load is closed again.
    pub(super) async fn load(&self, tab: TabId, url: &Url) -> Result<Tab, TabError> {
        let error = match self.adopt(tab).await {
            Ok(tab) => return Ok(tab),
            Err(TabError::Closed) => refused(
                "the address gave a file to download, and no page. To read it, `navigate` there from one of its site's pages",
            ),
            Err(_) => TabError::NotLoaded { url: url.to_string() },
        };
        self.close(tab).await.ok();
        Err(error)
    }

    /// Adds the tabs that the action opened, or their files. Returns whether a page in one has closed itself.
    async fn adopt_opened(&self, hands: &Hands<'_>, reaction: &mut Reaction) -> bool {
        let opened = std::mem::take(&mut hands.session.news.borrow_mut().opened);
        let mut has_one_closed = false;
        for tab in opened {
            hands.attention.take_back_from(tab).await;
            let adopted = self.adopt(tab).await;
            let downloads = self.begin_session(tab).downloads.take_served(tab);
            match self.get(tab).await {
                Ok(tab) if adopted != Err(TabError::Closed) => reaction.opened.push(tab),
                _ => {
                    has_one_closed |= downloads.is_empty();
                    self.release(tab).await;
                }
            }
            reaction.downloads.extend(downloads);
        }
        has_one_closed
    }

    /// Takes hold of a new tab, and waits for its page. One that gets only a file is closed.
    async fn adopt(&self, tab: TabId) -> Result<Tab, TabError> {
        let session = self.begin_session(tab);
        let hands = Hands::take(&self.atlas, &session).await?;
        // Boxed, as every command's state would otherwise hold it, and the stack in WASM is small.
        match session.minding_dialogs(Box::pin(hands.await_first_page())).await {
            Ok(()) | Err(TabError::DialogOpen { .. } | TabError::Unresponsive) => self.get(tab).await,
            Err(error) => Err(error),
        }
    }
}

impl Hands<'_> {
    /// What came of it is left in the session.
    async fn act(&self, action: &Action) -> Result<(), TabError> {
        let session = self.session;
        let has_returned = session.has_popup.take() && matches!(action, Action::AwaitChange(_));
        let outcome = if let Action::Dialog { accept, text } = action {
            self.answer_dialog(*accept, text.as_deref()).await
        } else if has_returned {
            session.minding_dialogs(self.await_return()).await
        } else {
            session.hear_late_dialogs().await;
            session.minding_dialogs(async { Ok(()) }).await?;
            session.minding_dialogs(self.perform(action, &[])).await
        };
        match outcome {
            Ok(()) | Err(TabError::DialogOpen { .. }) => Ok(()),
            // The agent finds that out for itself.
            Err(_) if strip::get(session.tab).await.is_err() => Ok(()),
            Err(error) => Err(error),
        }
    }
}
