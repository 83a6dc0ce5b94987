//! One screen of a tab, with secret fields and unvisited frames painted over.

use futures::future::{FutureExt, LocalBoxFuture, join_all};
use gannet_agent::world::Screenshot;
use gannet_protocol::tab::TabError;
use gannet_webext::{self as api, ApiError};
use serde::Deserialize;
use serde_json::json;

use super::{
    frame_index::{FRAME_LIMIT_MS, FrameTree},
    messages::{Area, FrameArea, Masks},
};
use crate::{
    canvas::Canvas,
    clock::{sleep, within},
    tabs::chrome::{
        debugger::Debugger,
        tab_api::{self, TabState},
    },
};

/// Models scale down anything wider.
const MOST_WIDTH: f64 = 1280.0;
const TIME_LIMIT_MS: u32 = 10_000;
/// Chromium allows two pictures a second.
const QUOTA_PAUSE_MS: u32 = 600;
const ATTEMPTS: usize = 3;

#[derive(PartialEq)]
struct Hidden {
    /// Of the viewport.
    width: f64,
    areas: Vec<Area>,
}

#[derive(Deserialize)]
struct Shot {
    data: String,
}

pub async fn take(tree: &FrameTree, debugger: Option<&Debugger>) -> Result<Screenshot, TabError> {
    for _ in 0..ATTEMPTS {
        let before = masks(tree).await?;
        let picture = within(TIME_LIMIT_MS, shoot(tree, debugger)).await.ok_or(TabError::Unresponsive)??;
        // What has moved meanwhile could be anywhere in the picture.
        if masks(tree).await? == before {
            let painted = paint(&picture, &before).await;
            let shot = painted.map_err(|error| unreadable(&format!("the picture could not be made ({error})")))?;
            let entered = tree.places().into_iter().filter(|place| place.is_entered);
            let notes = entered.map(|place| place.frame.note_picture(shot.width));
            within(FRAME_LIMIT_MS, join_all(notes)).await;
            return Ok(shot);
        }
        sleep(QUOTA_PAUSE_MS).await;
    }
    Err(unreadable("parts of the page that must be masked keep moving"))
}

/// All that must be painted over in a document.
fn masks(tree: &FrameTree) -> LocalBoxFuture<'_, Result<Hidden, TabError>> {
    async move {
        let Masks { width, fields, frames } = tree.place.frame.masks().await?;
        let mut areas: Vec<Area> = fields.iter().filter(|it| it.clues.secret().is_some()).map(|it| it.area).collect();
        for frame in frames {
            let is_shown_here = |child: &&FrameTree| child.place.owner.is_some_and(|it| it.element == frame.element);
            let inner = match tree.children.iter().find(is_shown_here) {
                Some(child) if child.place.is_entered => masks(child).await.ok(),
                _ => None,
            };
            match inner {
                Some(inner) => areas.extend(inner.areas.iter().map(|area| frame.outward(area))),
                None => areas.push(frame.area),
            }
        }
        Ok(Hidden { width, areas })
    }
    .boxed_local()
}

impl FrameArea {
    fn outward(&self, inner: &Area) -> Area {
        let Self { origin, unit, area, .. } = self;
        let x = |x: f64| (origin.x + x * (unit.x - origin.x)).max(area.left).min(area.right);
        let y = |y: f64| (origin.y + y * (unit.y - origin.y)).max(area.top).min(area.bottom);
        Area { left: x(inner.left), top: y(inner.top), right: x(inner.right), bottom: y(inner.bottom) }
    }
}

/// A PNG, in base 64.
async fn shoot(tree: &FrameTree, debugger: Option<&Debugger>) -> Result<String, TabError> {
    if let Some(debugger) = debugger {
        return Ok(debugger.call::<Shot>("Page.captureScreenshot", json!({})).await?.data);
    }
    let (tab, format) = (tree.place.frame.tab, json!({ "format": "png" }));
    let address = if api::lookup("tabs.captureTab").is_undefined() {
        let in_front = async || {
            let state = tab_api::get(tab).await.ok().filter(|state| state.active);
            state.ok_or_else(|| unreadable("the browser takes pictures only of the tab in front"))
        };
        let capture = async |tab: TabState| api::call("tabs.captureVisibleTab", (tab.window_id, &format)).await;
        let mut address: Result<String, _> = capture(in_front().await?).await;
        if address.is_err() {
            sleep(QUOTA_PAUSE_MS).await;
            address = capture(in_front().await?).await;
        }
        // Had the user switched tabs meanwhile, this would be a picture of another.
        in_front().await.map(|_| address)?
    } else {
        api::call("tabs.captureTab", (tab, &format)).await
    };
    let address = address.map_err(|error| unreadable(&format!("the browser took no picture ({error})")))?;
    Ok(address.split_once(',').unwrap_or_default().1.to_owned())
}

async fn paint(png: &str, masks: &Hidden) -> Result<Screenshot, ApiError> {
    let canvas = Canvas::showing(png, MOST_WIDTH, f64::INFINITY).await?;
    let scale = canvas.width / masks.width;
    for Area { left, top, right, bottom } in &masks.areas {
        canvas.fill(
            "black",
            [(left * scale).floor(), (top * scale).floor(), (right * scale).ceil(), (bottom * scale).ceil()],
        );
    }
    Ok(Screenshot { picture: canvas.jpeg().await?, width: canvas.width as u32, height: canvas.height as u32 })
}

fn unreadable(cause: &str) -> TabError {
    TabError::Unreadable { reason: format!("{cause}. Read the page instead") }
}

#[cfg(test)]
mod tests {
    use gannet_input::mouse::Point;

    use super::*;

    #[test]
    fn a_secret_in_a_scaled_frame_is_masked_where_it_shows_and_no_further() {
        let area = Area { left: 100.0, top: 50.0, right: 200.0, bottom: 150.0 };
        let frame =
            FrameArea { element: 1, area, origin: Point { x: 100.0, y: 50.0 }, unit: Point { x: 100.5, y: 50.5 } };
        let field = Area { left: 20.0, top: -10.0, right: 900.0, bottom: 40.0 };
        assert_eq!(frame.outward(&field), Area { left: 110.0, top: 50.0, right: 200.0, bottom: 70.0 });
    }
}
