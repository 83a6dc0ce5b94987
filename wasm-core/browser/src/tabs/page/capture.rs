//! Captures the documents of a tab, and joins them.

use std::collections::HashMap;

use futures::future::join_all;
use gannet_page::{
    Document, Reading,
    capture::{Child, Frame, Purpose, Taking, stitch},
    reader::captions::{self, MOST_VIDEOS},
};
use gannet_protocol::tab::TabError;

use super::frame_index::{FRAME_LIMIT_MS, FrameDocument, FrameTree};
use crate::clock::within;

pub async fn capture(tree: &FrameTree, purpose: Purpose) -> Result<Document, TabError> {
    let capture_child = async |place: &FrameDocument| {
        let frame = if place.is_entered { within(FRAME_LIMIT_MS, capture_one(place, purpose)).await } else { None };
        let child =
            frame.and_then(Result::ok).map_or_else(|| Child::Closed(place.url.clone()), |(it, _)| Child::Entered(it));
        Some((place.owner?, child))
    };
    let children = join_all(tree.places().into_iter().skip(1).map(capture_child));
    let (top, children) = futures::join!(capture_one(&tree.place, purpose), children);
    let (top, tools) = top?;
    let mut document = stitch(&top, &children.into_iter().flatten().collect::<HashMap<_, _>>());
    document.live.get_or_insert_default().tools = tools;
    Ok(document)
}

/// With the transcripts of its videos.
pub async fn read(tree: &FrameTree) -> Result<Reading, TabError> {
    let document = capture(tree, Purpose::Read).await?;
    let mut reading = Reading::of(&document);
    if captions::players(&document).next().is_some() {
        let entered = tree.places().into_iter().filter(|place| place.is_entered);
        let found = join_all(entered.map(|place| place.frame.captions(MOST_VIDEOS))).await;
        found.iter().flatten().flatten().take(MOST_VIDEOS).for_each(|captions| reading.add_transcript(captions));
    }
    Ok(reading)
}

/// With its WebMCP tools. The call is tied to the document whose address was checked, so no other can have taken its place.
async fn capture_one(place: &FrameDocument, purpose: Purpose) -> Result<(Frame, String), TabError> {
    let (mut text, mut tools, mut taking) = (String::new(), String::new(), Taking::default());
    while let Some((rulings, may_ask)) = taking.next_call(&text) {
        (text, tools) = place.frame.capture(purpose.as_str(), rulings, may_ask).await?;
    }
    Ok((Frame::decode(&text).map_err(|error| TabError::Unreadable { reason: error.to_string() })?, tools))
}
