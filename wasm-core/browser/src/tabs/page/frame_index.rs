//! The documents of a tab: which frame shows each, inside which element, and whose it is.

use std::{
    cell::RefCell,
    collections::{HashMap, HashSet},
};

use futures::future::{FutureExt, LocalBoxFuture, join_all};
use gannet_page::Handle;
use gannet_protocol::tab::{TabError, TabId};
use gannet_webext as api;
use serde::Deserialize;
use serde_json::json;
use url::Url;

use super::{
    frame::{Frame, Scripts},
    messages::{Child, Identity},
};
use crate::{
    clock::{sleep, within},
    tabs::chrome::FrameId,
};

/// Every document that was found when each tab was last looked at.
#[derive(Default)]
pub struct FrameIndex {
    places: RefCell<HashMap<u32, FrameDocument>>,
    /// The top document of each tab.
    tops: RefCell<HashMap<TabId, u32>>,
    /// Frames that have introduced themselves, with the document that they did it to.
    introduced: RefCell<HashSet<(FrameId, Frame)>>,
    /// The browser's own pages that stand in frames which were blocked, by `Listed::document_id`.
    error_pages: RefCell<HashSet<String>>,
}

#[derive(Debug, Clone)]
pub struct FrameDocument {
    pub frame: Frame,
    pub document: u32,
    /// For a document with no address of its own, that of the one that made it.
    pub url: Url,
    /// The element that shows it.
    pub owner: Option<Handle>,
    pub is_entered: bool,
    pub is_pdf: bool,
}

/// A document with the frames that can be seen in it.
#[derive(Debug)]
pub struct FrameTree {
    pub place: FrameDocument,
    pub children: Vec<FrameTree>,
}

pub type MayEnter<'a> = &'a dyn Fn(&Url) -> bool;

/// One slow frame must not hold up the page.
pub const FRAME_LIMIT_MS: u32 = 3000;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Listed {
    frame_id: FrameId,
    parent_frame_id: FrameId,
    document_id: Option<String>,
    /// Also for a document that shows, and only stopped loading.
    #[serde(default)]
    error_occurred: bool,
}

impl FrameIndex {
    /// The tab's own document. It is taken to be the one that it was, if `may_assume`, and calls to it say if it is not.
    pub async fn top(&self, tab: TabId, may_assume: bool) -> Result<FrameDocument, TabError> {
        let (frame, last) = (Frame::top(tab), self.last_top(tab).filter(|last| !last.is_pdf));
        match (frame.connected(), last) {
            _ if !may_assume => identify(frame, None).await,
            (Some(connected), Some(last)) if last.frame == connected => Ok(last),
            (Some(connected), _) => identify(connected, None).await,
            (None, _) if api::has_debugger() => meet(frame, Scripts::Reading).await,
            (None, Some(last)) => Ok(last),
            (None, None) => identify(frame, None).await,
        }
    }

    /// Finds the frames within a tab's own document, sooner if that `is_captured` this moment.
    pub async fn tree(&self, top: FrameDocument, may_enter: MayEnter<'_>, is_captured: bool) -> FrameTree {
        let listed: Vec<Listed> =
            api::call("webNavigation.getAllFrames", [json!({ "tabId": top.frame.tab })]).await.unwrap_or_default();
        self.enter(self.descend(top, &listed, may_enter, is_captured).await)
    }

    /// For a document that is known to show no frames.
    pub fn leaf(&self, top: FrameDocument) -> FrameTree {
        self.enter(FrameTree { place: top, children: Vec::new() })
    }

    fn enter(&self, tree: FrameTree) -> FrameTree {
        let tab = tree.place.frame.tab;
        self.tops.borrow_mut().insert(tab, tree.place.document);
        let mut places = self.places.borrow_mut();
        // What a narrower look of the same page leaves out still has refs that point into it.
        if !places.contains_key(&tree.place.document) {
            places.retain(|_, place| place.frame.tab != tab);
        }
        places.extend(tree.places().into_iter().map(|place| (place.document, place.clone())));
        tree
    }

    /// The tab's own document, when it was last looked at.
    pub fn last_top(&self, tab: TabId) -> Option<FrameDocument> {
        self.place(tab, *self.tops.borrow().get(&tab)?).ok()
    }

    pub fn place(&self, tab: TabId, document: u32) -> Result<FrameDocument, TabError> {
        self.places.borrow().get(&document).filter(|place| place.frame.tab == tab).cloned().ok_or(TabError::Stale)
    }

    /// The document that a frame element shows now.
    pub async fn shown_by(&self, tab: TabId, owner: Handle) -> Option<FrameDocument> {
        let parent = self.place(tab, owner.document).ok()?;
        let frame = self.places.borrow().values().find(|place| place.owner == Some(owner))?.frame;
        let identity = identify(Frame { document: None, ..frame }, Some((&parent, owner.element)));
        let mut place = within(FRAME_LIMIT_MS, identity).await?.ok()?;
        place.is_entered = self.place(tab, place.document).is_ok_and(|known| known.is_entered);
        self.places.borrow_mut().insert(place.document, place.clone());
        Some(place)
    }

    /// The element that has the focus, in whichever frame that is.
    pub async fn focused(&self, tab: TabId) -> Result<Handle, TabError> {
        let mut place = identify(Frame::top(tab), None).await?;
        self.places.borrow_mut().entry(place.document).or_insert_with(|| place.clone());
        loop {
            let element = place.frame.focused().await?;
            let handle = Handle { document: place.document, element };
            match self.shown_by(tab, handle).await {
                Some(inner) => place = inner,
                None => return Ok(handle),
            }
        }
    }

    /// The frames below the top that the task has been let into.
    pub fn entered_frames(&self, tab: TabId) -> Vec<Frame> {
        let places = self.places.borrow();
        let frames = places.values().filter(|place| place.is_entered).map(|place| place.frame);
        frames.filter(|frame| frame.tab == tab && !frame.is_top()).collect()
    }

    pub fn forget(&self, frame: Frame) {
        self.places.borrow_mut().retain(|_, place| place.frame != frame);
    }

    fn descend<'a>(
        &'a self,
        place: FrameDocument,
        listed: &'a [Listed],
        may_enter: MayEnter<'a>,
        is_captured: bool,
    ) -> LocalBoxFuture<'a, FrameTree> {
        async move {
            let inner = listed.iter().filter(|frame| frame.parent_frame_id == place.frame.id);
            let inner: Vec<_> = inner.filter(|frame| !self.is_error_page(frame)).collect();
            let children =
                if place.is_entered { self.children(place.frame, &inner, is_captured).await } else { Vec::new() };
            let enter = async |(element, id)| {
                let (frame, owner) = (Frame { id, document: None, ..place.frame }, Some((&place, element)));
                let identity = async {
                    match identify(frame.connected().unwrap_or(frame), owner).await {
                        Err(TabError::Stale) => identify(frame, owner).await,
                        identity => identity,
                    }
                };
                let mut child = within(FRAME_LIMIT_MS, identity).await?.ok()?;
                child.is_entered = may_enter(&child.url);
                Some(self.descend(child, listed, may_enter, false).await)
            };
            let children = join_all(children.into_iter().map(enter)).await.into_iter().flatten().collect();
            FrameTree { place, children }
        }
        .boxed_local()
    }

    /// Pairs the frame elements that can be seen with the frames that the browser lists as inside `parent`.
    async fn children(&self, parent: Frame, inner: &[&Listed], is_captured: bool) -> Vec<(u32, FrameId)> {
        if inner.is_empty() {
            return Vec::new();
        }
        let ask = async || parent.child_frames(is_captured).await.unwrap_or_default();
        let has_strangers = |children: &[Child]| children.iter().any(|child| child.frame.is_none());
        let mut children = ask().await;
        if has_strangers(&children) && self.introduce(parent, inner).await {
            for pause in [0, 10, 40, 150] {
                sleep(pause).await;
                children = ask().await;
                if !has_strangers(&children) {
                    break;
                }
            }
        }
        let mut unclaimed: HashSet<_> = inner.iter().map(|frame| frame.frame_id).collect();
        let claim = |child: Child| Some((child.element, unclaimed.take(&child.frame?)?));
        children.into_iter().filter_map(claim).collect()
    }

    /// Returns whether any frame had yet to do so.
    async fn introduce(&self, parent: Frame, inner: &[&Listed]) -> bool {
        let introduce = async |listed: &Listed| {
            let id = listed.frame_id;
            if self.introduced.borrow().contains(&(id, parent)) {
                return false;
            }
            let greeting = async {
                match (Frame { id, document: None, ..parent }).introduce(id).await? {
                    Some(index) => parent.pair(index, id).await,
                    None => Ok(()),
                }
            };
            let greeted = within(FRAME_LIMIT_MS, greeting).await;
            if listed.error_occurred && greeted == Some(Err(TabError::Restricted)) {
                self.error_pages.borrow_mut().extend(listed.document_id.clone());
            }
            greeted == Some(Ok(())) && self.introduced.borrow_mut().insert((id, parent))
        };
        join_all(inner.iter().copied().map(introduce)).await.contains(&true)
    }

    fn is_error_page(&self, frame: &Listed) -> bool {
        frame.document_id.as_ref().is_some_and(|id| self.error_pages.borrow().contains(id))
    }
}

impl FrameTree {
    /// Its own place, then all those within it.
    pub fn places(&self) -> Vec<&FrameDocument> {
        [&self.place].into_iter().chain(self.children.iter().flat_map(Self::places)).collect()
    }
}

/// Asks a document what it is. No page can change what a content script sees of its address.
pub async fn identify(frame: Frame, within: Option<(&FrameDocument, u32)>) -> Result<FrameDocument, TabError> {
    Ok(placed(frame.identify().await?, frame, within))
}

/// The same for a tab's own document, when that is unlikely to have the scripts yet.
pub async fn meet(top: Frame, scripts: Scripts) -> Result<FrameDocument, TabError> {
    Ok(placed(top.inject_scripts(scripts).await?, top, None))
}

fn placed(identity: Identity, frame: Frame, within: Option<(&FrameDocument, u32)>) -> FrameDocument {
    let Identity { document, url, origin, content_type } = identity;
    let url = match within {
        Some((parent, _)) if matches!(url.scheme(), "about" | "blob" | "data" | "javascript") => {
            let maker = Url::parse(&origin).ok().filter(|maker| maker.origin() != parent.url.origin());
            maker.unwrap_or_else(|| parent.url.clone())
        }
        _ => url,
    };
    FrameDocument {
        frame: Frame { document: Some(document), ..frame },
        document,
        url,
        owner: within.map(|(parent, element)| Handle { document: parent.document, element }),
        is_entered: within.is_none(),
        is_pdf: content_type == "application/pdf",
    }
}
