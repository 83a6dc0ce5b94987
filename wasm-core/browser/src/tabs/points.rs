//! Finds the element at a point, through the frames that the task has been let into.

use gannet_agent::world::{Origin, Spot};
use gannet_input::mouse::Point;
use gannet_page::Handle;
use gannet_protocol::tab::{TabError, TabId};
use serde::Deserialize;

use super::{
    atlas::{Atlas, identify},
    script::Frame,
};

#[derive(Deserialize)]
struct Found {
    element: u32,
    offset: Point,
    /// The same point in the viewport of the frame that the element is.
    inner: Option<Point>,
}

pub async fn locate(atlas: &Atlas, tab: TabId, origin: Origin, point: Point) -> Result<Spot, TabError> {
    let (mut document, mut found): (u32, Found) = match origin {
        Origin::Picture => {
            let top = identify(Frame::top(tab), None).await?;
            (top.document, top.frame.call("Points.inPicture", [point]).await?)
        }
        Origin::Within(from) | Origin::Around(from) => {
            let arguments = (from.element, point, origin == Origin::Around(from));
            (from.document, atlas.place(tab, from.document)?.frame.call("Points.from", arguments).await?)
        }
    };
    loop {
        let element = Handle { document, element: found.element };
        let shown = if found.inner.is_some() { atlas.shown_by(tab, element).await } else { None };
        let Some(place) = shown.filter(|place| place.is_entered) else {
            return Ok(Spot { element, offset: Some(found.offset) });
        };
        document = place.document;
        found = place.frame.call("Points.at", (found.inner, origin == Origin::Picture)).await?;
    }
}
