//! What an action leads to outside its page: tabs that open and close, dialogs and downloads.

use gannet_agent::world::{Action, Reaction, Tabs};
use gannet_protocol::tab::{Tab, TabError, TabId};
use url::Url;

use super::{BrowserTabs, hands::Hands, refused, strip};

impl BrowserTabs {
    pub(super) async fn react_to(&self, tab: TabId, action: &Action) -> Result<Reaction, TabError> {
        let session = self.begin_session(tab);
        let hands = Hands::take(&self.atlas, &session).await?;
        let mut reaction = hands.act(action).await?;
        let opened = std::mem::take(&mut session.news.borrow_mut().opened);
        for tab in opened {
            hands.attention.take_back_from(tab).await;
            match self.adopt(tab).await {
                Err(TabError::Closed) => {
                    self.release(tab).await;
                    reaction.remarks.push("A tab opened and closed again, as it does for a download.".to_owned());
                }
                _ => reaction.opened.extend(self.get(tab).await),
            }
        }
        Ok(reaction)
    }

    /// A tab in which the page does not load is closed again.
    pub(super) async fn load(&self, tab: TabId, url: &Url) -> Result<Tab, TabError> {
        let error = match self.adopt(tab).await {
            Ok(tab) => return Ok(tab),
            Err(TabError::Closed) => refused("the address gave a file to download, and no page. Open another"),
            Err(_) => TabError::NotLoaded { url: url.to_string() },
        };
        self.close(tab).await.ok();
        Err(error)
    }

    /// Takes hold of a new tab, and waits for its page.
    async fn adopt(&self, tab: TabId) -> Result<Tab, TabError> {
        let session = self.begin_session(tab);
        let hands = Hands::take(&self.atlas, &session).await?;
        match session.minding_dialogs(hands.await_first_page()).await {
            Ok(()) | Err(TabError::DialogOpen { .. }) => self.get(tab).await,
            Err(error) => Err(error),
        }
    }
}

impl Hands<'_> {
    /// The tabs that it opened are left in the session's news.
    async fn act(&self, action: &Action) -> Result<Reaction, TabError> {
        let session = self.session;
        let outcome = if let Action::Dialog { accept, text } = action {
            self.answer_dialog(*accept, text.as_deref()).await
        } else {
            session.hear_late_dialogs().await;
            session.minding_dialogs(async { Ok(()) }).await?;
            session.minding_dialogs(self.perform(action, &[])).await
        };
        match outcome {
            Ok(()) | Err(TabError::DialogOpen { .. }) => {}
            Err(_) if strip::get(session.tab).await.is_err() => session.remark("The tab closed."),
            Err(error) => return Err(error),
        }
        let downloads = std::mem::take(&mut session.news.borrow_mut().downloads);
        match downloads.iter().rfind(|name| !name.is_empty()) {
            Some(name) => session.remark(format!("A download began: \"{name:.100}\".")),
            None if downloads.is_empty() => {}
            None => session.remark("A download began."),
        }
        let remarks = std::mem::take(&mut session.news.borrow_mut().remarks);
        Ok(Reaction { opened: Vec::new(), dialog: session.dialogs.waiting(), remarks })
    }
}
