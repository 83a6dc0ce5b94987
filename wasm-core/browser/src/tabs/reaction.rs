//! What an action leads to outside its page: tabs that open and close, dialogs, sign-ins and downloads.

use futures::future::join_all;
use gannet_agent::world::{Action, Dialog, Reaction};
use gannet_protocol::{
    address::is_web,
    tab::{TabError, TabId},
};

use super::{
    chrome::{barrier::Barrier, departures, requests::can_hold_responses, tab_api},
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
        let driver = Driver::take(&self.frames, &session).await?;
        let barrier = driver.confine(action).await;
        let _acting = departures::Acting::begin(tab);
        let acted = Box::pin(driver.act(action)).await;
        if std::mem::take(&mut session.events.borrow_mut().was_put_off) {
            return Ok(Reaction { was_put_off: true, ..Reaction::default() });
        }
        acted?;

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
        let closed = session.dialogs.closed.take().into_iter().map(|dialog| dialog.told(tab));
        reaction.closed_dialogs = join_all(closed).await;
        reaction.has_stirred = !matches!(action, Action::AwaitChange(_)) && session.events.borrow().has_stirred;
        reaction.has_result = matches!(action, Action::PageTool { .. });
        reaction.dialog = self.dialog(tab).await;
        barrier.into_iter().for_each(Barrier::linger);
        Ok(reaction)
    }

    pub(super) async fn dialog(&self, tab: TabId) -> Option<Dialog> {
        let waiting = self.session_of(tab)?.dialogs.waiting.borrow().clone()?;
        Some(waiting.told(tab).await)
    }

    /// Adds the tabs that the action opened, or their files. Returns whether a page in one has closed itself.
    async fn adopt_opened(&self, driver: &Driver<'_>, reaction: &mut Reaction) -> bool {
        let opened = std::mem::take(&mut driver.session.events.borrow_mut().opened);
        let mut has_one_closed = false;
        for tab in opened {
            driver.user_focus.take_back_from(tab).await;
            let address = driver.session.events.borrow_mut().unsent.remove(&tab);
            let adopted = self.adopt(tab, address.as_ref()).await;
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
    /// Binds the tab to the one site that the policy has cleared for this action.
    async fn confine(&self, action: &Action) -> Option<Barrier> {
        let tab = self.session.tab;
        let cleared = match action {
            Action::Go(url) | Action::Depart { to: url, is_allowed: true } => Some(url),
            // The last action may still be on its way.
            Action::Dialog { .. } | Action::AwaitChange(_) if departures::site(tab).is_some() => None,
            _ => self.page.as_ref(),
        };
        cleared.inspect(|page| departures::bind(tab, page));
        let site = departures::site(tab).filter(|_| !can_hold_responses())?;
        let frames = self.frames.entered_frames(tab).into_iter().filter_map(|frame| frame.document);
        let pages = frames.filter_map(|document| Some(self.frames.place(tab, document).ok()?.url));
        let hosts = pages.chain(self.page.clone()).filter(is_web).filter_map(|page| Some(page.host_str()?.to_owned()));
        let unheld = self.session.trusted().is_none().then_some(tab);
        Some(Barrier::raise(&site, &Vec::from_iter(hosts), &self.earlier_tabs, unheld).await)
    }

    /// What came of it is left in the session.
    async fn act(&self, action: &Action) -> Result<(), TabError> {
        let session = self.session;
        let has_returned = session.has_popup.take() && matches!(action, Action::AwaitChange(_));
        let outcome = if let Action::Dialog { accept, text } = action {
            self.answer_dialog(*accept, text.as_deref()).await
        } else if let Action::Depart { to, is_allowed } = action {
            session.minding_dialogs(self.depart(to, *is_allowed)).await
        } else if has_returned {
            session.minding_dialogs(self.await_return()).await
        } else {
            session.minding_dialogs(async { Ok(()) }).await?;
            session.minding_dialogs(self.perform(action)).await
        };
        match outcome {
            Ok(()) | Err(TabError::DialogOpen) => Ok(()),
            // The agent finds that out for itself.
            Err(_) if tab_api::get(session.tab).await.is_err() => Ok(()),
            Err(error) => Err(error),
        }
    }
}
