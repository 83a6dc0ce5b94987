//! The tabs that tasks are working in, and the taking and letting go of each.

use std::{cell::RefCell, collections::HashMap, rc::Rc};

use futures::future::join_all;
use gannet_protocol::tab::{Tab, TabError, TabId};
use url::Url;

use super::{
    chrome::{tab_api, traffic},
    driver::Driver,
    page::frame_index::FrameIndex,
    session::Session,
};

#[derive(Default)]
pub struct OpenTabs {
    pub frames: FrameIndex,
    sessions: RefCell<HashMap<TabId, Rc<Session>>>,
}

impl OpenTabs {
    pub fn session_of(&self, tab: TabId) -> Option<Rc<Session>> {
        self.sessions.borrow().get(&tab).cloned()
    }

    pub fn begin_session(&self, tab: TabId) -> Rc<Session> {
        self.sessions.borrow_mut().entry(tab).or_insert_with(|| Rc::new(Session::new(tab))).clone()
    }

    /// Opens a blank tab. One that comes `in_front` takes the view from the others.
    pub async fn create(&self, in_front: bool, beside: Option<TabId>) -> Result<Rc<Session>, TabError> {
        let loses_view = |session: &&Rc<Session>| in_front && session.debugger.is_in_view.take();
        let behind: Vec<_> = self.sessions.borrow().values().filter(loses_view).cloned().collect();
        let filming = join_all(behind.iter().map(|session| session.debugger.keep_drawn()));
        Ok(self.begin_session(futures::join!(tab_api::create(in_front, beside), filming).0?))
    }

    pub async fn minding_dialogs<T>(
        &self,
        tab: TabId,
        work: impl Future<Output = Result<T, TabError>>,
    ) -> Result<T, TabError> {
        let Some(session) = self.session_of(tab) else { return work.await };
        session.minding_dialogs(work).await
    }

    pub async fn get(&self, tab: TabId) -> Result<Tab, TabError> {
        let tab = Tab::from(tab_api::get(tab).await?);
        let refused = traffic::challenge(tab.id, &tab.url);
        Ok(Tab { url: refused.map_or(tab.url, |challenge| challenge.url.into()), ..tab })
    }

    pub async fn close(&self, tab: TabId) -> Result<(), TabError> {
        let closed = tab_api::close(tab).await;
        self.release(tab).await;
        closed
    }

    pub async fn release(&self, tab: TabId) {
        let session = self.sessions.borrow_mut().remove(&tab);
        if let Some(session) = session {
            session.end().await;
        }
    }

    /// A tab in which the page does not load is closed again.
    pub async fn load(&self, tab: TabId, url: &Url) -> Result<Tab, TabError> {
        let error = match self.adopt(tab, Some(url)).await {
            Ok(tab) => return Ok(tab),
            Err(TabError::Closed) => TabError::refused(
                "the address gave a file to download, and no page. To read it, `navigate` there from one of its site's pages",
            ),
            Err(_) => TabError::NotLoaded { url: url.to_string() },
        };
        self.close(tab).await.ok();
        Err(error)
    }

    /// Takes hold of a new tab, sends it to any `address`, and waits for its page. One that gets only a file is closed.
    pub async fn adopt(&self, tab: TabId, address: Option<&Url>) -> Result<Tab, TabError> {
        let session = self.begin_session(tab);
        let driver = Driver::take(&self.frames, &session).await?;
        if let Some(url) = address
            && !tab_api::send(tab, url).await
        {
            return Err(TabError::NotLoaded { url: url.to_string() });
        }
        // Boxed, as every command's state would otherwise hold it, and the stack in WASM is small.
        match session.minding_dialogs(Box::pin(driver.await_first_page())).await {
            Ok(()) | Err(TabError::DialogOpen | TabError::Unresponsive) => self.get(tab).await,
            Err(error) => Err(error),
        }
    }
}
