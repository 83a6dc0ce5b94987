//! Captures the documents of a tab, and joins them.

use std::{cell::Cell, collections::HashMap, num::NonZeroU32};

use futures::{
    StreamExt,
    channel::mpsc,
    future::{join_all, try_join},
};
use gannet_page::{
    Document, Handle, Reading,
    capture::{Child, Draft, Frame, Purpose, Taking, stitch},
    reader::captions::{self, MOST_VIDEOS},
};
use gannet_protocol::tab::TabError;
use url::Url;

use super::{
    frame_index::{FRAME_LIMIT_MS, FrameDocument, FrameIndex, FrameTree, MayEnter},
    messages::Captured,
};
use crate::clock::within;

/// A tab's documents, not joined yet.
struct Captures {
    page: Frame,
    reply: Captured,
    children: HashMap<Handle, Child>,
    tree: FrameTree,
}

impl FrameIndex {
    pub async fn capture(
        &self,
        top: FrameDocument,
        may_enter: MayEnter<'_>,
        purpose: Purpose,
    ) -> Result<(Document, FrameTree), TabError> {
        Ok(self.capture_all(top, may_enter, purpose, &|_| ()).await?.joined())
    }

    /// With the transcripts of its videos.
    pub async fn read(&self, top: FrameDocument, may_enter: MayEnter<'_>) -> Result<Reading, TabError> {
        // The tree is read while the page still measures it, which seldom changes anything.
        let early = Cell::new(None);
        let read_early = |draft: &Draft| early.set((!draft.has_frames()).then(|| Reading::of(draft.content())));
        let captures = self.capture_all(top, may_enter, Purpose::Read, &read_early).await?;
        let early = early.take().filter(|_| !captures.page.is_amended());
        let (document, tree) = captures.joined();
        let mut reading = early.unwrap_or_else(|| Reading::of(&document));
        if captions::players(&document).next().is_some() {
            let entered = tree.places().into_iter().filter(|place| place.is_entered);
            let found = join_all(entered.map(|place| place.frame.captions(MOST_VIDEOS))).await;
            found.iter().flatten().flatten().take(MOST_VIDEOS).for_each(|captions| reading.add_transcript(captions));
        }
        Ok(reading)
    }

    /// The search for frames begins as soon as the page's tree shows that there are any.
    async fn capture_all(
        &self,
        top: FrameDocument,
        may_enter: MayEnter<'_>,
        purpose: Purpose,
        meanwhile: &dyn Fn(&Draft),
    ) -> Result<Captures, TabError> {
        let (sender, mut news) = mpsc::unbounded();
        let announce = |url: Option<&Url>, has_frames| drop(sender.unbounded_send((url.cloned(), has_frames)));
        let own = async {
            let hear_tree = |draft: &Draft| {
                announce(draft.content().url.as_ref(), draft.has_frames());
                meanwhile(draft);
            };
            let own = capture_one(&top, purpose, &hear_tree).await;
            // Firefox sends nothing ahead.
            own.inspect(|(page, _)| announce(page.url(), !page.frames().is_empty()))
        };
        let inner = async {
            let (url, has_frames) = news.next().await.ok_or(TabError::Stale)?;
            let top = FrameDocument { url: url.unwrap_or_else(|| top.url.clone()), ..top.clone() };
            let tree = if has_frames { self.tree(top, may_enter, true).await } else { self.leaf(top) };
            let children = join_all(tree.places().into_iter().skip(1).map(|place| capture_child(place, purpose)));
            Ok((children.await.into_iter().flatten().collect(), tree))
        };
        let ((page, reply), (children, tree)) = try_join(own, Box::pin(inner)).await?;
        Ok(Captures { page, reply, children, tree })
    }
}

impl Captures {
    fn joined(self) -> (Document, FrameTree) {
        let stamp = NonZeroU32::new(self.reply.stamp).filter(|_| self.page.frames().is_empty());
        let mut document = stitch(self.page, &self.children);
        let live = document.live.get_or_insert_default();
        (live.tools, live.stamp) = (self.reply.tools, stamp);
        (document, self.tree)
    }
}

async fn capture_child(place: &FrameDocument, purpose: Purpose) -> Option<(Handle, Child)> {
    let captured =
        if place.is_entered { within(FRAME_LIMIT_MS, capture_one(place, purpose, &|_| ())).await } else { None };
    let child = match captured {
        Some(Ok((frame, _))) => Child::Entered(frame),
        _ => Child::Closed(place.url.clone()),
    };
    Some((place.owner?, child))
}

/// The call is tied to the document whose address was checked, so no other can have taken its place.
async fn capture_one(
    place: &FrameDocument,
    purpose: Purpose,
    meanwhile: &dyn Fn(&Draft),
) -> Result<(Frame, Captured), TabError> {
    let (mut captured, mut taking) = (Captured::default(), Taking::default());
    let draft = Cell::new(None);
    let hear_tree = |tree: &str| draft.set(Some(Draft::decode(tree).inspect(meanwhile)));
    while let Some((rulings, may_ask)) = taking.next_call(&captured.text) {
        captured = match purpose {
            Purpose::Act => place.frame.capture_to_act(rulings, may_ask, &hear_tree).await?,
            Purpose::Read => place.frame.capture_to_read(rulings, may_ask, &hear_tree).await?,
        };
    }
    let frame = match draft.take() {
        Some(draft) => draft.and_then(|draft| draft.finish(&captured.text)),
        None => Frame::decode(&captured.text),
    };
    Ok((frame.map_err(|error| TabError::Unreadable { reason: error.to_string() })?, captured))
}
