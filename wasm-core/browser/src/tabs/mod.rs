//! The user's tabs: reading them, and acting in them as a person would.
//!
//! The sequences and decisions are here. `extension/content/act` does the single steps that must
//! happen inside a page, and Chromium's debugger those that must be trusted.

mod aim;
mod atlas;
mod barrier;
mod capture;
mod choice;
pub mod clock;
mod debugger;
mod dialog;
mod drag;
mod hands;
mod keyboard;
mod mouse;
mod navigation;
mod pointer;
mod points;
mod reaction;
mod screenshot;
mod script;
mod session;
mod settle;
mod slider;
mod strip;
mod typing;

use std::{cell::RefCell, collections::HashMap, rc::Rc};

use base64::{Engine, prelude::BASE64_STANDARD};
use gannet_agent::world::{Action, ListEntry, Origin, Reaction, Screenshot, Spot, Tabs, Target, TargetKind};
use gannet_input::mouse::Point;
use gannet_llm::Blob;
use gannet_page::{Document, Handle, Reading, capture::Purpose};
use gannet_protocol::{
    download::Missing,
    link::File,
    tab::{Tab, TabError, TabId},
};
use url::Url;

use self::{
    atlas::{Atlas, MayEnter, Survey},
    barrier::Barrier,
    clock::{Stopwatch, sleep},
    session::Session,
};
use crate::pdf;

#[derive(Default)]
pub struct BrowserTabs {
    atlas: Atlas,
    sessions: RefCell<HashMap<TabId, Rc<Session>>>,
    /// The address at which each tab last let us in.
    last_entered: RefCell<HashMap<TabId, Url>>,
}

/// For a page that is between two documents.
const RETRY_PATIENCE_MS: u32 = 5000;

impl Tabs for BrowserTabs {
    async fn list(&self) -> Vec<Tab> {
        strip::list().await
    }

    async fn get(&self, tab: TabId) -> Result<Tab, TabError> {
        let tab = Tab::from(strip::get(tab).await?);
        let refused = reaction::traffic::challenge(tab.id, &tab.url);
        Ok(Tab { url: refused.map_or(tab.url, |challenge| challenge.url.into()), ..tab })
    }

    async fn open(&self, url: &Url) -> Result<Tab, TabError> {
        self.load(strip::create(url, false).await?, url).await
    }

    async fn show(&self, url: &Url) -> Result<Tab, TabError> {
        let tab = strip::create(url, true).await?;
        self.begin_session(tab).debugger.forbid();
        let shown = self.load(tab, url).await;
        self.release(tab).await;
        shown
    }

    async fn close(&self, tab: TabId) -> Result<(), TabError> {
        let closed = strip::close(tab).await;
        self.release(tab).await;
        closed
    }

    async fn capture(&self, tab: TabId, may_enter: MayEnter<'_>) -> Result<Document, TabError> {
        Ok(self.view(tab, may_enter, async |survey| capture::capture(survey, Purpose::Act).await).await?)
    }

    async fn read(&self, tab: TabId, may_enter: MayEnter<'_>) -> Result<Reading, TabError> {
        match self.view(tab, may_enter, async |survey| capture::capture(survey, Purpose::Read).await).await {
            Ok(document) => Ok(Reading::of(&document)),
            Err(barrier) => barrier.read().await,
        }
    }

    async fn screenshot(&self, tab: TabId, may_enter: MayEnter<'_>) -> Result<Screenshot, TabError> {
        let session = self.session_of(tab);
        let debugger = session.as_deref().and_then(Session::trusted);
        Ok(self.view(tab, may_enter, async |survey| screenshot::take(survey, debugger).await).await?)
    }

    async fn read_file(&self, file: &File) -> Result<Reading, TabError> {
        let bytes = BASE64_STANDARD.decode(&file.content.base64);
        let bytes =
            bytes.map_err(|_| TabError::Unreadable { reason: "the file is damaged. Attach it again".into() })?;
        pdf::read(bytes, Some(&file.content.media_type), None).await
    }

    async fn fetch_file(&self, url: &Url) -> Result<Blob, Missing> {
        reaction::download::fetch(url).await
    }

    async fn inspect(&self, tab: TabId, element: Option<Handle>) -> Result<Target, TabError> {
        let inspection = async {
            let element = match element {
                Some(element) => element,
                None => self.atlas.focused(tab).await?,
            };
            let place = self.atlas.place(tab, element.document)?;
            let mut target: Target = place.frame.call("Inspect.describe", [element.element]).await?;
            if target.kind == TargetKind::Frame {
                target.leads_to = self.atlas.shown_by(tab, element).await.map(|inner| inner.url);
            }
            Ok(Target { frame_url: Some(place.url), ..target })
        };
        match self.minding_dialogs(tab, inspection).await {
            Err(error) => strip::get(tab).await.and(Err(error)),
            target => target,
        }
    }

    async fn locate(&self, tab: TabId, origin: Origin, point: Point) -> Result<Spot, TabError> {
        self.minding_dialogs(tab, points::locate(&self.atlas, tab, origin, point)).await
    }

    async fn entry_found(&self, tab: TabId, list: Handle) -> Option<ListEntry> {
        self.minding_dialogs(tab, choice::entry_found(&self.atlas, tab, list)).await.ok().flatten()
    }

    async fn act(&self, tab: TabId, action: &Action) -> Result<Reaction, TabError> {
        Box::pin(self.react_to(tab, action)).await
    }

    async fn release(&self, tab: TabId) {
        let session = self.sessions.borrow_mut().remove(&tab);
        if let Some(session) = session {
            session.end().await;
        }
    }
}

impl BrowserTabs {
    fn session_of(&self, tab: TabId) -> Option<Rc<Session>> {
        self.sessions.borrow().get(&tab).cloned()
    }

    fn begin_session(&self, tab: TabId) -> Rc<Session> {
        self.sessions.borrow_mut().entry(tab).or_insert_with(|| Rc::new(Session::new(tab))).clone()
    }

    async fn minding_dialogs<T>(
        &self,
        tab: TabId,
        work: impl Future<Output = Result<T, TabError>>,
    ) -> Result<T, TabError> {
        let Some(session) = self.session_of(tab) else { return work.await };
        session.hear_late_dialogs().await;
        session.minding_dialogs(work).await
    }

    /// Looks at the documents of a tab, again if one is replaced meanwhile.
    async fn view<T>(
        &self,
        tab: TabId,
        may_enter: MayEnter<'_>,
        look: impl AsyncFn(&Survey) -> Result<T, TabError>,
    ) -> Result<T, Barrier> {
        reaction::sign_in::check(tab).await.map_err(Barrier::Other)?;
        let waited = Stopwatch::start();
        loop {
            let attempt = async {
                let survey = self.atlas.survey(tab, may_enter).await?;
                self.last_entered.borrow_mut().insert(tab, survey.place.url.clone());
                if survey.place.is_pdf { Ok(Err(survey.place.url)) } else { look(&survey).await.map(Ok) }
            };
            let error = match self.minding_dialogs(tab, attempt).await {
                Ok(seen) => return seen.map_err(Barrier::Pdf),
                Err(error @ (TabError::Stale | TabError::Restricted)) => error,
                Err(error) => return Err(Barrier::Other(error)),
            };
            let state = strip::get(tab).await.map_err(Barrier::Other)?;
            if state.discarded {
                strip::reload(tab).await;
            }
            let may_pass = error == TabError::Stale || state.is_loading() || state.discarded;
            if !may_pass || waited.elapsed() > RETRY_PATIENCE_MS {
                let was_open = self.last_entered.borrow().get(&tab).is_some_and(|url| url.as_str() == state.url);
                return Err(match Barrier::of(tab).await {
                    // Firefox shows a page of its own in a tab that has crashed, and keeps the address.
                    Barrier::Other(TabError::Restricted) if was_open => Barrier::Other(TabError::Crashed),
                    barrier => barrier,
                });
            }
            sleep(100).await;
        }
    }
}

fn refused(reason: impl ToString) -> TabError {
    TabError::Refused { reason: reason.to_string() }
}
