//! The debugger's mouse and the synthetic one, behind the same few moves.

use futures::future::join_all;
use gannet_input::mouse::{Click, Point};
use gannet_protocol::tab::TabError;
use serde_json::{Value, json};

use super::Driver;
use crate::tabs::{
    chrome::debugger::{Debugger, key_event, modifier_bits},
    page::frame::Frame,
};

/// A mouse that is known to reach an element.
#[derive(Clone, Copy)]
pub enum Mouse<'a> {
    Trusted(&'a Debugger),
    Synthetic(Frame),
}

/// A point at which nothing is in the way of an element.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct HitPoint {
    /// In the viewport of the element's own frame.
    pub inner: Point,
    /// In the tab's viewport.
    pub outer: Point,
    pub is_moving: bool,
    /// The browser picks the frame for trusted input from its last picture of the page, which may be old.
    pub has_pointer: bool,
    /// The page has changed or set something going since the action began, as it may for a hover. Or a script
    /// has placed the element, and may be moving it.
    pub is_stirred: bool,
}

pub const FRAME_MS: u32 = 17;
const MOUSE: &str = "Input.dispatchMouseEvent";

impl Driver<'_> {
    pub fn mouse(&self, frame: Frame) -> Mouse<'_> {
        self.session.trusted().map_or(Mouse::Synthetic(frame), Mouse::Trusted)
    }
}

impl HitPoint {
    pub fn shifted(self, x: f64, y: f64) -> Self {
        let shift = |point: Point| Point { x: point.x + x, y: point.y + y };
        Self { inner: shift(self.inner), outer: shift(self.outer), ..self }
    }

    pub fn towards(self, end: Self, share: f64) -> Self {
        let between = |a: Point, b: Point| Point { x: a.x + (b.x - a.x) * share, y: a.y + (b.y - a.y) * share };
        Self { inner: between(self.inner, end.inner), outer: between(self.outer, end.outer), ..self }
    }
}

impl Mouse<'_> {
    pub async fn move_to(self, aim: HitPoint, held: bool) -> Result<(), TabError> {
        match self {
            Self::Trusted(debugger) => debugger.run(MOUSE, mouse_event("mouseMoved", aim, held)).await,
            Self::Synthetic(frame) => frame.move_mouse(aim.inner).await,
        }
    }

    pub async fn button(self, down: bool, aim: HitPoint) -> Result<(), TabError> {
        match (self, down) {
            (Self::Trusted(debugger), true) => debugger.run(MOUSE, mouse_event("mousePressed", aim, true)).await,
            (Self::Trusted(debugger), false) => debugger.run(MOUSE, mouse_event("mouseReleased", aim, false)).await,
            (Self::Synthetic(frame), true) => frame.mouse_down().await,
            (Self::Synthetic(frame), false) => frame.mouse_up().await,
        }
    }

    /// A drag that reached the system would follow the user's own mouse.
    pub async fn intercept_drags(self, enabled: bool) -> Result<(), TabError> {
        match self {
            Self::Trusted(debugger) => debugger.run("Input.setInterceptDrags", json!({ "enabled": enabled })).await,
            Self::Synthetic(_) => Ok(()),
        }
    }
}

/// All of it is sent at once, so that a dialog in its middle leaves no key or button down.
pub async fn trusted_click(debugger: &Debugger, aim: HitPoint, click: &Click) -> Result<(), TabError> {
    let key = |key, down| ("Input.dispatchKeyEvent", key_event(key, down));
    let button = |count: u8, down: bool| {
        let mut event = mouse_event(if down { "mousePressed" } else { "mouseReleased" }, aim, down);
        event["button"] = json!(click.button);
        event["buttons"] = json!(if down { click.button.bit() } else { 0 });
        event["clickCount"] = json!(count);
        event["modifiers"] = json!(click.held.last().map_or(0, modifier_bits));
        (MOUSE, event)
    };
    let presses = (1..=click.count).flat_map(|count| [button(count, true), button(count, false)]);
    let (downs, ups) = (click.held.iter().map(|it| key(it, true)), click.held.iter().rev().map(|it| key(it, false)));
    let events = downs.chain(presses).chain(ups).map(|(method, event)| debugger.run(method, event));
    join_all(events).await.into_iter().collect()
}

fn mouse_event(kind: &str, aim: HitPoint, held: bool) -> Value {
    let is_move = kind == "mouseMoved";
    json!({
        "type": kind,
        "x": aim.outer.x,
        "y": aim.outer.y,
        "button": if is_move && !held { "none" } else { "left" },
        "buttons": u8::from(held),
        "clickCount": u8::from(!is_move),
        "force": if held { 0.5 } else { 0.0 },
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(inner: f64, outer: f64) -> HitPoint {
        let (inner, outer) = (Point { x: inner, y: 0.0 }, Point { x: outer, y: 0.0 });
        HitPoint { inner, outer, is_moving: false, has_pointer: false, is_stirred: false }
    }

    #[test]
    fn a_drag_keeps_its_frames_point_and_the_tabs_in_step() {
        assert_eq!(at(0.0, 100.0).towards(at(40.0, 120.0), 0.25).shifted(1.0, 0.0), at(11.0, 106.0));
    }

    #[test]
    fn a_move_has_a_button_only_while_one_is_held() {
        let buttons = |held| mouse_event("mouseMoved", at(5.0, 105.0), held)["button"].clone();
        assert_eq!([buttons(false), buttons(true)], ["none", "left"]);
        assert_eq!(mouse_event("mousePressed", at(5.0, 105.0), true)["x"], 105.0);
    }
}
