//! Finds the element at a point, through the frames that the task has been let into.

use gannet_agent::world::{Origin, Spot};
use gannet_input::mouse::Point;
use gannet_page::Handle;
use gannet_protocol::tab::{TabError, TabId};

use super::{
    frame::Frame,
    frame_index::{FrameIndex, identify},
};

pub async fn locate(frames: &FrameIndex, tab: TabId, origin: Origin, point: Point) -> Result<Spot, TabError> {
    let (mut document, mut found) = match origin {
        Origin::Picture => {
            let top = identify(Frame::top(tab), None).await?;
            (top.document, top.frame.point_in_picture(point).await?)
        }
        Origin::Within(from) | Origin::Around(from) => (
            from.document,
            frames
                .place(tab, from.document)?
                .frame
                .point_from(from.element, point, origin == Origin::Around(from))
                .await?,
        ),
    };
    loop {
        let element = Handle { document, element: found.element };
        let shown = if found.inner.is_some() { frames.shown_by(tab, element).await } else { None };
        let Some((place, inner)) = shown.filter(|place| place.is_entered).zip(found.inner) else {
            return Ok(Spot { element, offset: Some(found.offset) });
        };
        document = place.document;
        found = place.frame.point_at(inner, origin == Origin::Picture).await?;
    }
}
