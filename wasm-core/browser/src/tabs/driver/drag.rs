//! Dragging: both HTML drag and drop, and what a page makes of a held pointer.

use gannet_agent::world::Spot;
use gannet_protocol::tab::TabError;
use serde_json::{Value, json};

use super::{
    Driver,
    mouse::{FRAME_MS, HitPoint, Mouse},
};
use crate::tabs::{chrome::debugger::Debugger, page::messages::Intent};

const DRAG_STEPS: u32 = 8;
/// Some lists start a drag only after the button has been held for a quarter of a second.
const HOLD_MS: u32 = 270;

impl Driver<'_> {
    pub async fn drag(&self, from: Spot, to: Spot) -> Result<(), TabError> {
        let (mouse, start) = self.approach(from, Intent::Press).await?;
        if matches!(mouse, Mouse::Synthetic(_)) && from.element.document != to.element.document {
            return Err(TabError::refused("this browser cannot drag from one frame to another. Look for another way"));
        }
        // A point is fixed beforehand, since what it is measured from may be what moves.
        let point = if to.offset.is_some() { self.glance(to, Intent::Drop).await? } else { None };
        mouse.intercept_drags(true).await?;
        mouse.button(true, start).await?;
        self.pause(HOLD_MS).await;
        let carried = self.carry(mouse, start, to, point).await;
        let end = *carried.as_ref().unwrap_or(&start);
        let data = self.session.events.borrow_mut().drag.take();
        if let (Mouse::Trusted(debugger), Some(data)) = (mouse, data) {
            drag_event(debugger, if carried.is_ok() { "drop" } else { "dragCancel" }, end, &data).await?;
        } else if carried.is_err() {
            mouse.move_to(start, true).await?;
        }
        mouse.button(false, end).await?;
        mouse.intercept_drags(false).await?;
        carried.map(drop)
    }

    /// Carries what is held to its place.
    async fn carry(
        &self,
        mouse: Mouse<'_>,
        start: HitPoint,
        to: Spot,
        point: Option<HitPoint>,
    ) -> Result<HitPoint, TabError> {
        let (from, end) = match point {
            Some(end) => (start, end),
            None => self.set_out(mouse, start, to).await?,
        };
        for step in 1..=DRAG_STEPS {
            self.drag_over(mouse, from.towards(end, f64::from(step) / f64::from(DRAG_STEPS))).await?;
        }
        self.pause(FRAME_MS * 4).await;
        self.drag_over(mouse, end).await?;
        Ok(end)
    }

    /// Begins the drag and only then finds its end, since many places to drop at appear or move at that time.
    async fn set_out(&self, mouse: Mouse<'_>, start: HitPoint, to: Spot) -> Result<(HitPoint, HitPoint), TabError> {
        let nudged = start.shifted(6.0, 6.0);
        for aim in [start.shifted(3.0, 3.0), nudged] {
            self.drag_over(mouse, aim).await?;
        }
        let end = self.aim(to, Intent::Drop).await?;
        // Lists decide between before and after by the middle of an item, so go a little past that.
        let is_exact = to.offset.is_some();
        let past = |from: f64, to: f64| if is_exact || (to - from).abs() < 8.0 { 0.0 } else { (to - from).signum() };
        Ok((nudged, end.shifted(past(start.outer.x, end.outer.x), past(start.outer.y, end.outer.y))))
    }

    async fn drag_over(&self, mouse: Mouse<'_>, aim: HitPoint) -> Result<(), TabError> {
        let data = self.session.events.borrow().drag.clone();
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

async fn drag_event(debugger: &Debugger, kind: &str, aim: HitPoint, data: &Value) -> Result<(), TabError> {
    let event = json!({ "type": kind, "x": aim.outer.x, "y": aim.outer.y, "data": data });
    debugger.run("Input.dispatchDragEvent", event).await
}
