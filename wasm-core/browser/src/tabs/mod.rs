//! The user's tabs: reading them, and acting in them as a person would.
//!
//! The sequences and decisions are here. `extension/content/act` does the single steps that must
//! happen inside a page, and Chromium's debugger those that must be trusted. Each folder uses only
//! those before it: [`chrome`], [`page`], [`session`], [`driver`].

pub mod chrome;
mod driver;
mod open_tabs;
mod page;
mod reaction;
mod session;
mod stuck;

use std::{cell::Cell, num::NonZeroU32};

use base64::{Engine, prelude::BASE64_STANDARD};
use gannet_agent::world::{Action, Dialog, Inspection, ListEntry, Origin, Reaction, Screenshot, Spot, Tabs};
use gannet_input::mouse::Point;
use gannet_llm::Blob;
use gannet_page::{Document, Handle, Reading, capture::Purpose};
use gannet_protocol::{
    download::Missing,
    link::File,
    tab::{Tab, TabError, TabId, WindowId},
};
use url::Url;

use self::{
    chrome::{authorization, barrier::Barrier, debugger, departures, tab_api},
    driver::choice,
    open_tabs::OpenTabs,
    page::{
        frame::Frame,
        frame_index::{FrameDocument, MayEnter, identify},
        inaccessible::Inaccessible,
        points, screenshot,
    },
    session::{Session, downloads, sign_in},
};
use crate::{
    canvas,
    clock::{Stopwatch, sleep},
    file_reader,
};

#[derive(Default)]
pub struct BrowserTabs {
    open: OpenTabs,
    /// A command has started this browser with no window, so nobody has a focus to lose.
    pub is_headless: Cell<bool>,
}

/// For a page that is between two documents.
const RETRY_PATIENCE_MS: u32 = 5000;

impl Tabs for BrowserTabs {
    async fn list(&self, window: Option<WindowId>) -> Vec<Tab> {
        tab_api::list(window).await
    }

    async fn get(&self, tab: TabId) -> Result<Tab, TabError> {
        self.open.get(tab).await
    }

    fn last_address(&self, tab: TabId) -> Option<Url> {
        self.open.frames.last_top(tab).filter(|top| top.frame.connected() == Some(top.frame)).map(|top| top.url)
    }

    async fn close(&self, tab: TabId) -> Result<(), TabError> {
        self.open.close(tab).await
    }

    async fn release(&self, tab: TabId) {
        self.open.release(tab).await;
    }

    async fn open(&self, url: &Url, beside: Option<TabId>, is_hurried: bool) -> Result<Tab, TabError> {
        // Behind a blank tab, nobody would see the task, and there is no focus worth keeping.
        let in_front = self.is_headless.get() || (beside.is_none() && tab_api::is_blank_in_front().await);
        let session = self.open.create(in_front, beside).await?;
        let tab = session.tab;
        departures::bind(tab, url);
        session.is_hurried.set(is_hurried);
        session.debugger.is_in_view.set(self.is_headless.get());
        let loaded = self.open.load(tab, url).await;
        self.hurry(tab, false);
        loaded
    }

    async fn show(&self, url: &Url) -> Result<Tab, TabError> {
        let session = self.open.create(true, None).await?;
        let tab = session.tab;
        session.debugger.forbid();
        drop(session);
        let shown = self.open.load(tab, url).await;
        self.release(tab).await;
        shown
    }

    async fn authorize(&self, page: &Url, callback: &str) -> Option<Url> {
        authorization::authorize(page, callback).await
    }

    async fn capture(&self, tab: TabId, may_enter: MayEnter<'_>) -> Result<Document, TabError> {
        self.capture_for(Purpose::Act, tab, may_enter).await
    }

    async fn is_as_captured(&self, tab: TabId, stamp: NonZeroU32) -> bool {
        let Some(top) = self.open.frames.last_top(tab) else { return false };
        self.open.minding_dialogs(tab, top.frame.is_as_captured(stamp.get())).await == Ok(true)
    }

    async fn read(&self, tab: TabId, may_enter: MayEnter<'_>, password: Option<&str>) -> Result<Reading, TabError> {
        match self.view(tab, async |top| self.open.frames.read(top, may_enter).await).await {
            Ok(reading) => Ok(reading),
            Err(cause) => cause.read(password).await,
        }
    }

    async fn document(&self, tab: TabId, may_enter: MayEnter<'_>) -> Result<Document, TabError> {
        self.capture_for(Purpose::Read, tab, may_enter).await
    }

    async fn screenshot(&self, tab: TabId, may_enter: MayEnter<'_>) -> Result<Screenshot, TabError> {
        let session = self.open.session_of(tab);
        let debugger = session.as_deref().and_then(Session::trusted);
        let take = async |top: FrameDocument| {
            // Its address may have changed, and no picture would say so.
            let top = identify(top.frame, None).await?;
            screenshot::take(&self.open.frames.tree(top, may_enter, false).await, debugger).await
        };
        Ok(self.view(tab, take).await?)
    }

    async fn read_file(&self, file: &File, password: Option<&str>) -> Result<Reading, TabError> {
        let bytes = BASE64_STANDARD.decode(&file.content.base64);
        let bytes =
            bytes.map_err(|_| TabError::Unreadable { reason: "the file is damaged. Attach it again".into() })?;
        file_reader::read(bytes, Some(&file.content.media_type), None, password).await
    }

    async fn fit_picture(&self, picture: Blob) -> Result<Blob, TabError> {
        let reason = "the picture is damaged. Save it again as PNG or JPEG".to_owned();
        canvas::fitted(picture).await.or(Err(TabError::Unreadable { reason }))
    }

    async fn fetch_file(&self, url: &Url) -> Result<Blob, Missing> {
        downloads::fetch(url).await
    }

    async fn inspect(&self, tab: TabId, element: Option<Handle>) -> Result<Inspection, TabError> {
        let inspection = async {
            let element = match element {
                Some(element) => element,
                None => self.open.frames.focused(tab).await?,
            };
            let place = self.open.frames.place(tab, element.document)?;
            let mut inspection = place.frame.describe(element.element).await?;
            let is_frame = |tag: &str| matches!(tag, "iframe" | "frame" | "object" | "embed");
            if let Some(frame) = inspection.control.as_mut().filter(|control| is_frame(&control.tag)) {
                frame.leads_to = self.open.frames.shown_by(tab, element).await.map(|inner| inner.url);
            }
            Ok(Inspection { document: place.document, frame_url: Some(place.url), ..inspection })
        };
        match self.open.minding_dialogs(tab, inspection).await {
            Err(error) => tab_api::get(tab).await.and(Err(error)),
            inspection => inspection,
        }
    }

    async fn locate(&self, tab: TabId, origin: Origin, point: Point) -> Result<Spot, TabError> {
        self.open.minding_dialogs(tab, points::locate(&self.open.frames, tab, origin, point)).await
    }

    async fn entry_found(&self, tab: TabId, list: Handle) -> Option<ListEntry> {
        self.open.minding_dialogs(tab, choice::entry_found(&self.open.frames, tab, list)).await.ok().flatten()
    }

    async fn http_status(&self, tab: TabId) -> Option<u16> {
        self.open.minding_dialogs(tab, Frame::top(tab).http_status()).await.ok()
    }

    async fn dialog(&self, tab: TabId) -> Option<Dialog> {
        self.open.dialog(tab).await
    }

    fn departure(&self, tab: TabId) -> Option<Url> {
        departures::held(tab)
    }

    fn hurry(&self, tab: TabId, is_hurried: bool) {
        self.open.session_of(tab).inspect(|session| session.is_hurried.set(is_hurried));
    }

    async fn act(&self, tab: TabId, action: &Action) -> Result<Reaction, TabError> {
        Box::pin(self.open.react_to(tab, action)).await
    }
}

impl BrowserTabs {
    /// Lets go of what an engine that was stopped had hold of.
    pub async fn take_over() {
        futures::join!(debugger::detach_everywhere(), Barrier::lower_all());
    }

    async fn capture_for(&self, purpose: Purpose, tab: TabId, may_enter: MayEnter<'_>) -> Result<Document, TabError> {
        Ok(self.view(tab, async |top| self.open.frames.capture(top, may_enter, purpose).await).await?.0)
    }

    /// Looks at the documents of a tab, again if one is replaced meanwhile.
    async fn view<T>(
        &self,
        tab: TabId,
        look: impl AsyncFn(FrameDocument) -> Result<T, TabError>,
    ) -> Result<T, Inaccessible> {
        sign_in::check(tab).await.map_err(Inaccessible::Other)?;
        let (waited, mut may_assume) = (Stopwatch::start(), true);
        loop {
            let attempt = async {
                let top = self.open.frames.top(tab, may_assume).await?;
                if top.is_pdf { Ok(Err(self.open.frames.leaf(top).place.url)) } else { look(top).await.map(Ok) }
            };
            let error = match self.open.minding_dialogs(tab, attempt).await {
                Ok(seen) => return seen.map_err(Inaccessible::Pdf),
                Err(TabError::Stale) if may_assume => {
                    may_assume = false;
                    continue;
                }
                Err(error @ (TabError::Stale | TabError::Restricted)) => error,
                Err(error) => return Err(Inaccessible::Other(error)),
            };
            let state = tab_api::get(tab).await.map_err(Inaccessible::Other)?;
            if state.discarded {
                tab_api::reload(tab).await;
            }
            let may_pass = error == TabError::Stale || state.is_loading() || state.discarded;
            if !may_pass || waited.elapsed() > RETRY_PATIENCE_MS {
                let was_open = self.open.frames.last_top(tab).is_some_and(|top| top.url.as_str() == state.url);
                return Err(match Inaccessible::of(tab).await {
                    // Firefox shows a page of its own in a tab that has crashed, and keeps the address.
                    Inaccessible::Other(TabError::Restricted) if was_open => Inaccessible::Other(TabError::Crashed),
                    cause => cause,
                });
            }
            sleep(100).await;
        }
    }
}
