//! Captures the documents of a tab, and joins them.

use std::{cell::Cell, collections::HashMap, num::NonZeroU32};

use futures::future::join_all;
use gannet_page::{
    Document, Reading,
    capture::{Child, Draft, Frame, Purpose, Taking, stitch},
    reader::captions::{self, MOST_VIDEOS},
};
use gannet_protocol::tab::TabError;

use super::{
    frame_index::{FRAME_LIMIT_MS, FrameDocument, FrameIndex, FrameTree, MayEnter},
    messages::Captured,
};
use crate::clock::within;

impl FrameIndex {
    pub async fn capture(
        &self,
        top: FrameDocument,
        may_enter: MayEnter<'_>,
        purpose: Purpose,
    ) -> Result<(Document, FrameTree), TabError> {
        let own = capture_one(&top, purpose, &|_| ()).await?;
        Ok(self.add_frames(own, top, may_enter, purpose).await)
    }

    async fn add_frames(
        &self,
        (page, Captured { tools, stamp, .. }): (Frame, Captured),
        top: FrameDocument,
        may_enter: MayEnter<'_>,
        purpose: Purpose,
    ) -> (Document, FrameTree) {
        let top = FrameDocument { url: page.url().cloned().unwrap_or(top.url), ..top };
        let has_frames = !page.frames().is_empty();
        let tree = if has_frames { self.tree(top, may_enter, true).await } else { self.leaf(top) };
        let capture_child = async |place: &FrameDocument| {
            let frame = if place.is_entered {
                within(FRAME_LIMIT_MS, capture_one(place, purpose, &|_| ())).await
            } else {
                None
            };
            let child = frame
                .and_then(Result::ok)
                .map_or_else(|| Child::Closed(place.url.clone()), |(it, _)| Child::Entered(it));
            Some((place.owner?, child))
        };
        let children = join_all(tree.places().into_iter().skip(1).map(capture_child)).await;
        let mut document = stitch(page, &children.into_iter().flatten().collect::<HashMap<_, _>>());
        let live = document.live.get_or_insert_default();
        (live.tools, live.stamp) = (tools, NonZeroU32::new(stamp).filter(|_| !has_frames));
        (document, tree)
    }

    /// With the transcripts of its videos.
    pub async fn read(&self, top: FrameDocument, may_enter: MayEnter<'_>) -> Result<Reading, TabError> {
        // The tree is read while the page still measures it, which often changes nothing.
        let early = Cell::new(None);
        let own = capture_one(&top, Purpose::Read, &|draft| early.set(draft.likely_page().map(Reading::of))).await?;
        let early = early.take().filter(|_| !own.0.is_amended());
        let (document, tree) = self.add_frames(own, top, may_enter, Purpose::Read).await;
        let mut reading = early.unwrap_or_else(|| Reading::of(&document));
        if captions::players(&document).next().is_some() {
            let entered = tree.places().into_iter().filter(|place| place.is_entered);
            let found = join_all(entered.map(|place| place.frame.captions(MOST_VIDEOS))).await;
            found.iter().flatten().flatten().take(MOST_VIDEOS).for_each(|captions| reading.add_transcript(captions));
        }
        Ok(reading)
    }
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
