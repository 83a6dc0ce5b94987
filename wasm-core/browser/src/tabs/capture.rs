//! Captures the documents of a survey, and joins them.

use std::collections::HashMap;

use futures::future::join_all;
use gannet_page::{
    Document,
    capture::{Child, Frame, Purpose, stitch},
};
use gannet_protocol::tab::TabError;

use super::{
    atlas::{FRAME_LIMIT_MS, Place, Survey},
    clock::within,
};

pub async fn capture(survey: &Survey, purpose: Purpose) -> Result<Document, TabError> {
    let capture_child = async |place: &Place| {
        let frame = if place.is_entered { within(FRAME_LIMIT_MS, capture_one(place, purpose)).await } else { None };
        let child = frame.and_then(Result::ok).map_or_else(|| Child::Closed(place.url.clone()), Child::Entered);
        Some((place.owner?, child))
    };
    let children = join_all(survey.places().into_iter().skip(1).map(capture_child));
    let (top, children) = futures::join!(capture_one(&survey.place, purpose), children);
    Ok(stitch(&top?, &children.into_iter().flatten().collect::<HashMap<_, _>>()))
}

/// The call is tied to the document whose address was checked, so no other can have taken its place.
async fn capture_one(place: &Place, purpose: Purpose) -> Result<Frame, TabError> {
    let text: String = place.frame.call("Page.capture", [purpose.as_str()]).await?;
    Frame::decode(&text).map_err(|error| TabError::Unreadable { reason: error.to_string() })
}
