//! The debugger's mouse and the synthetic one, behind the same few moves.

use futures::future::join_all;
use gannet_input::mouse::Click;
use gannet_protocol::tab::TabError;
use serde_json::{Value, json};

use super::{
    aim::Aim,
    debugger::{Debugger, key_event, modifier_bits},
    script::{Frame, NO_ARGUMENTS},
};

/// A mouse that is known to reach an element.
#[derive(Clone, Copy)]
pub enum Mouse<'a> {
    Trusted(&'a Debugger),
    Synthetic(Frame),
}

pub const FRAME_MS: u32 = 17;
const MOUSE: &str = "Input.dispatchMouseEvent";

impl Mouse<'_> {
    pub async fn move_to(self, aim: Aim, held: bool) -> Result<(), TabError> {
        match self {
            Self::Trusted(debugger) => debugger.run(MOUSE, mouse_event("mouseMoved", aim, held)).await,
            Self::Synthetic(frame) => frame.run("Mouse.move", [aim.inner]).await,
        }
    }

    pub async fn button(self, down: bool, aim: Aim) -> Result<(), TabError> {
        match (self, down) {
            (Self::Trusted(debugger), true) => debugger.run(MOUSE, mouse_event("mousePressed", aim, true)).await,
            (Self::Trusted(debugger), false) => debugger.run(MOUSE, mouse_event("mouseReleased", aim, false)).await,
            (Self::Synthetic(frame), true) => frame.run("Mouse.down", NO_ARGUMENTS).await,
            (Self::Synthetic(frame), false) => frame.run("Mouse.up", NO_ARGUMENTS).await,
        }
    }

    /// The browser picks the frame for trusted input from its last picture of the page, which may be old.
    pub async fn is_at(self, frame: Frame, aim: Aim) -> bool {
        matches!(self, Self::Synthetic(_)) || frame.call("Target.isPointerAt", [aim.inner]).await == Ok(true)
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
pub async fn trusted_click(debugger: &Debugger, aim: Aim, click: &Click) -> Result<(), TabError> {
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

fn mouse_event(kind: &str, aim: Aim, held: bool) -> Value {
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
