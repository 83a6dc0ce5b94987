//! What an action leads to outside its page: tabs that open and close, dialogs, sign-ins and downloads.

use gannet_agent::world::{Action, Reaction};
use gannet_protocol::tab::{TabError, TabId};

use super::{
    chrome::{download_copier::DownloadCopier, tab_api},
    driver::Driver,
    open_tabs::OpenTabs,
    session::sign_in,
};

impl OpenTabs {
    pub(super) async fn react_to(&self, tab: TabId, action: &Action) -> Result<Reaction, TabError> {
        let session = self.begin_session(tab);
        if session.is_stuck_for(action).await {
            return self.replace(tab, action).await;
        }
        sign_in::pass_over(tab).await;
        let was_trusted = session.trusted().is_some() && session.copies_downloads.get();
        let driver = Driver::take(&self.frames, &session).await?;
        if let Some(debugger) = session.trusted().filter(|_| !was_trusted) {
            DownloadCopier::start(debugger).await;
            session.copies_downloads.set(true);
        }
        Box::pin(driver.act(action)).await?;

        let mut reaction = Reaction::default();
        if self.adopt_opened(&driver, &mut reaction).await {
            driver.expected.take();
            session.remark("A pop-up opened and closed again.");
            session.minding_dialogs(Box::pin(driver.await_return())).await.ok();
            self.adopt_opened(&driver, &mut reaction).await;
        }
        if !reaction.opened.is_empty() {
            session.await_popup().await;
        }
        if let Some(remark) = sign_in::remark(tab).await {
            session.remark(remark);
        }
        reaction.downloads.extend(driver.take_downloads().await);
        reaction.remarks = std::mem::take(&mut session.events.borrow_mut().remarks);
        reaction.dialog = session.dialogs.waiting();
        Ok(reaction)
    }

    /// Adds the tabs that the action opened, or their files. Returns whether a page in one has closed itself.
    async fn adopt_opened(&self, driver: &Driver<'_>, reaction: &mut Reaction) -> bool {
        let opened = std::mem::take(&mut driver.session.events.borrow_mut().opened);
        let mut has_one_closed = false;
        for tab in opened {
            driver.user_focus.take_back_from(tab).await;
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
}

impl Driver<'_> {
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
            Err(_) if tab_api::get(session.tab).await.is_err() => Ok(()),
            Err(error) => Err(error),
        }
    }
}
