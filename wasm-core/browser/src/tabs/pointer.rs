//! Clicking, hovering and dragging, with the debugger's mouse or the synthetic one.

use gannet_page::Handle;
use gannet_protocol::tab::TabError;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    aim::{Aim, Intent, Point},
    clock::Stopwatch,
    debugger::Debugger,
    hands::Hands,
    refused,
    script::{Frame, NO_ARGUMENTS},
};

/// A mouse that is known to reach an element.
#[derive(Clone, Copy)]
enum Mouse<'a> {
    Trusted(&'a Debugger),
    Synthetic(Frame),
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Landing {
    Hit,
    /// Something else came under the pointer, and the press was swallowed.
    Missed,
    Unseen,
}

/// What a click would open that is no part of the page.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum NativePart {
    Frame,
    List,
    Option,
    Picker,
}

const FRAME_MS: u32 = 17;
/// After this long, an element that will not stay still is pressed on the move.
const STEADY_PATIENCE_MS: u32 = 3000;
const CLICK_ATTEMPTS: usize = 3;
const DRAG_STEPS: u32 = 8;
/// Some lists start a drag only after the button has been held for a quarter of a second.
const HOLD_MS: u32 = 270;

impl Hands<'_> {
    /// The `click` tool.
    pub async fn activate(&self, element: Handle) -> Result<(), TabError> {
        match self.native_part(element).await? {
            None => self.click(element).await,
            Some(NativePart::Option) => self.select_option(element).await,
            Some(NativePart::List) => self.show_options(element).await,
            Some(NativePart::Frame) => Err(refused("that is a frame. Observe the page, and click something in it")),
            Some(NativePart::Picker) => Err(refused("that opens the system's picker. `type` a value such as #ff8800")),
        }
    }

    pub async fn native_part(&self, element: Handle) -> Result<Option<NativePart>, TabError> {
        self.frame_of(element)?.call("Inspect.nativePart", [element.element]).await
    }

    pub async fn click(&self, element: Handle) -> Result<(), TabError> {
        let frame = self.frame_of(element)?;
        for _ in 0..CLICK_ATTEMPTS {
            let landing = match self.approach(element, Intent::Press).await? {
                (Mouse::Synthetic(_), _) => frame.call("Mouse.click", [element.element]).await?,
                (mouse, aim) => {
                    frame.run("Target.guard", [element.element]).await?;
                    let (down, up) = futures::join!(mouse.button(true, aim), mouse.button(false, aim));
                    let landing = frame.call("Target.landing", NO_ARGUMENTS).await;
                    // A document that has gone was taken away by the click.
                    landing.map_or(Ok(Landing::Hit), |landing| down.and(up).and(Ok(landing)))?
                }
            };
            match landing {
                Landing::Hit => return Ok(()),
                Landing::Missed => {}
                Landing::Unseen => return Err(refused("the click did not reach the element. Observe the page")),
            }
        }
        Err(TabError::Covered { cover: "something that keeps coming under the pointer".to_owned() })
    }

    pub async fn hover(&self, element: Handle) -> Result<(), TabError> {
        self.approach(element, Intent::Hover).await.map(drop)
    }

    pub async fn drag(&self, element: Handle, to: Handle) -> Result<(), TabError> {
        self.frame_of(to)?.run("Target.highlight", [to.element]).await?;
        let (mouse, start) = self.approach(element, Intent::Press).await?;
        if matches!(mouse, Mouse::Synthetic(_)) && element.document != to.document {
            return Err(refused("this browser cannot drag from one frame to another. Look for another way"));
        }
        mouse.intercept_drags(true).await?;
        mouse.button(true, start).await?;
        self.pause(HOLD_MS).await;
        let carried = self.carry(mouse, start, to).await;
        let end = *carried.as_ref().unwrap_or(&start);
        let data = self.session.news.borrow_mut().drag.take();
        if let (Mouse::Trusted(debugger), Some(data)) = (mouse, data) {
            drag_event(debugger, if carried.is_ok() { "drop" } else { "dragCancel" }, end, &data).await?;
        } else if carried.is_err() {
            mouse.move_to(start, true).await?;
        }
        mouse.button(false, end).await?;
        mouse.intercept_drags(false).await?;
        carried.map(drop)
    }

    /// Moves the pointer onto the element until that stays still under it.
    async fn approach(&self, element: Handle, intent: Intent) -> Result<(Mouse<'_>, Aim), TabError> {
        let frame = self.frame_of(element)?;
        let mouse = self.session.trusted().map_or(Mouse::Synthetic(frame), Mouse::Trusted);
        let mut aim = self.aim(element, intent).await?;
        frame.run("Target.highlight", [element.element]).await?;
        let waited = Stopwatch::start();
        while waited.elapsed() < STEADY_PATIENCE_MS {
            futures::join!(mouse.move_to(aim, false), self.pause(FRAME_MS)).0?;
            let (next, has_arrived) = futures::join!(self.aim(element, intent), mouse.is_at(frame, aim));
            if std::mem::replace(&mut aim, next?) == aim && !aim.is_moving && has_arrived {
                return Ok((mouse, aim));
            }
        }
        Mouse::Synthetic(frame).move_to(aim, false).await?;
        Ok((Mouse::Synthetic(frame), aim))
    }

    /// Carries what is held to an element. Many places to drop at appear or move once a drag has begun.
    async fn carry(&self, mouse: Mouse<'_>, start: Aim, to: Handle) -> Result<Aim, TabError> {
        let nudged = start.shifted(6.0, 6.0);
        for aim in [start.shifted(3.0, 3.0), nudged] {
            self.drag_over(mouse, aim).await?;
        }
        let end = self.aim(to, Intent::Drop).await?;
        // Lists decide between before and after by the middle of an item, so go a little past that.
        let past = |from: f64, to: f64| if (to - from).abs() < 8.0 { 0.0 } else { (to - from).signum() };
        let end = end.shifted(past(start.outer.x, end.outer.x), past(start.outer.y, end.outer.y));
        for step in 1..=DRAG_STEPS {
            self.drag_over(mouse, nudged.towards(end, f64::from(step) / f64::from(DRAG_STEPS))).await?;
        }
        self.pause(FRAME_MS * 4).await;
        self.drag_over(mouse, end).await?;
        Ok(end)
    }

    async fn drag_over(&self, mouse: Mouse<'_>, aim: Aim) -> Result<(), TabError> {
        let data = self.session.news.borrow().drag.clone();
        match (mouse, data) {
            (Mouse::Trusted(debugger), Some(data)) => {
                // This tells the page only where the pointer has entered something new.
                drag_event(debugger, "dragEnter", aim, &data).await?;
                drag_event(debugger, "dragOver", aim, &data).await?;
            }
            _ => mouse.move_to(aim, true).await?,
        }
        self.pause(FRAME_MS).await;
        Ok(())
    }
}

impl Mouse<'_> {
    async fn move_to(self, aim: Aim, held: bool) -> Result<(), TabError> {
        match self {
            Self::Trusted(debugger) => mouse_event(debugger, "mouseMoved", aim, held).await,
            Self::Synthetic(frame) => frame.run("Mouse.move", [aim.inner]).await,
        }
    }

    async fn button(self, down: bool, aim: Aim) -> Result<(), TabError> {
        match (self, down) {
            (Self::Trusted(debugger), true) => mouse_event(debugger, "mousePressed", aim, true).await,
            (Self::Trusted(debugger), false) => mouse_event(debugger, "mouseReleased", aim, false).await,
            (Self::Synthetic(frame), true) => frame.run("Mouse.down", NO_ARGUMENTS).await,
            (Self::Synthetic(frame), false) => frame.run("Mouse.up", NO_ARGUMENTS).await,
        }
    }

    /// The browser picks the frame for trusted input from its last picture of the page, which may be old.
    async fn is_at(self, frame: Frame, aim: Aim) -> bool {
        matches!(self, Self::Synthetic(_)) || frame.call("Target.isPointerAt", [aim.inner]).await == Ok(true)
    }

    /// A drag that reached the system would follow the user's own mouse.
    async fn intercept_drags(self, enabled: bool) -> Result<(), TabError> {
        match self {
            Self::Trusted(debugger) => debugger.run("Input.setInterceptDrags", json!({ "enabled": enabled })).await,
            Self::Synthetic(_) => Ok(()),
        }
    }
}

impl Aim {
    fn shifted(self, x: f64, y: f64) -> Self {
        let shift = |point: Point| Point { x: point.x + x, y: point.y + y };
        Self { inner: shift(self.inner), outer: shift(self.outer), ..self }
    }

    fn towards(self, end: Self, share: f64) -> Self {
        let between = |a: Point, b: Point| Point { x: a.x + (b.x - a.x) * share, y: a.y + (b.y - a.y) * share };
        Self { inner: between(self.inner, end.inner), outer: between(self.outer, end.outer), ..self }
    }
}

async fn mouse_event(debugger: &Debugger, kind: &str, aim: Aim, held: bool) -> Result<(), TabError> {
    let is_move = kind == "mouseMoved";
    let event = json!({
        "type": kind,
        "x": aim.outer.x,
        "y": aim.outer.y,
        "button": if is_move && !held { "none" } else { "left" },
        "buttons": u8::from(held),
        "clickCount": u8::from(!is_move),
        "force": if held { 0.5 } else { 0.0 },
    });
    debugger.run("Input.dispatchMouseEvent", event).await
}

async fn drag_event(debugger: &Debugger, kind: &str, aim: Aim, data: &Value) -> Result<(), TabError> {
    let event = json!({ "type": kind, "x": aim.outer.x, "y": aim.outer.y, "data": data });
    debugger.run("Input.dispatchDragEvent", event).await
}
