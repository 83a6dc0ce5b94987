//! Clicking and hovering.

use gannet_agent::world::Spot;
use gannet_input::mouse::Click;
use gannet_page::Handle;
use gannet_protocol::{address::is_web, tab::TabError};
use url::Url;

use super::{
    Driver,
    mouse::{FRAME_MS, HitPoint, Mouse, trusted_click},
};
use crate::{
    clock::Stopwatch,
    tabs::page::messages::{Intent, Landing, Press},
};

/// After this long, an element that will not stay still is pressed on the move.
const STEADY_PATIENCE_MS: u32 = 3000;
const CLICK_ATTEMPTS: usize = 3;

impl Driver<'_> {
    pub async fn click(&self, element: Handle) -> Result<(), TabError> {
        self.click_at(element.into(), &Click::default()).await
    }

    pub async fn click_at(&self, spot: Spot, click: &Click) -> Result<(), TabError> {
        let frame = self.frame_of(spot.element)?;
        for _ in 0..CLICK_ATTEMPTS {
            let press: Press = match self.approach(spot, Intent::Press).await? {
                (Mouse::Synthetic(_), _) => frame.click(spot.element.element, spot.offset, click).await?,
                (Mouse::Trusted(debugger), aim) => {
                    frame.guard_click(spot.element.element, spot.offset, click).await?;
                    let sent = trusted_click(debugger, aim, click).await;
                    let press = frame.end_guard().await;
                    // A document that has gone was taken away by the click.
                    press.map_or(Ok(Press::default()), |press| sent.and(Ok(press)))?
                }
            };
            match press.landing {
                Landing::Hit => return self.follow_up(press).await,
                Landing::Missed => {}
                Landing::Unseen => {
                    return Err(TabError::refused("the click did not reach the element. Observe the page"));
                }
            }
        }
        Err(TabError::Covered { cover: "something that keeps coming under the pointer".to_owned() })
    }

    /// Does the browser's part, which the guard has held back.
    async fn follow_up(&self, press: Press) -> Result<(), TabError> {
        if press.lacks_menu {
            self.session
                .remark("The page did not take the right click for a menu, and the browser's own cannot be used.");
        }
        if let Some(link) = press.link.and_then(|link| Url::parse(&link).ok()).filter(is_web) {
            self.open_beside(link).await?;
        }
        Ok(())
    }

    pub async fn hover(&self, spot: Spot) -> Result<(), TabError> {
        self.approach(spot, Intent::Hover).await.map(drop)
    }

    /// Moves the pointer onto the element until that stays still under it.
    pub async fn approach(&self, spot: Spot, intent: Intent) -> Result<(Mouse<'_>, HitPoint), TabError> {
        let frame = self.frame_of(spot.element)?;
        let mouse = self.mouse(frame);
        let is_trusted = matches!(mouse, Mouse::Trusted(_));
        let mut aim = self.aim(spot, intent).await?;
        let waited = Stopwatch::start();
        while waited.elapsed() < STEADY_PATIENCE_MS {
            let (before, moved) = (aim, Stopwatch::start());
            mouse.move_to(aim, false).await?;
            let is_steady = |now: HitPoint| {
                (before.inner, before.outer) == (now.inner, now.outer)
                    && !now.is_moving
                    && (now.has_pointer || !is_trusted)
            };
            // A page that ignores a trusted move needs no time for it, and the guard sees to one that shifts later.
            if is_trusted {
                aim = self.aim(spot, intent).await?;
                if is_steady(aim) && !aim.is_stirred {
                    return Ok((mouse, aim));
                }
            }
            self.pause(FRAME_MS.saturating_sub(moved.elapsed())).await;
            aim = self.aim(spot, intent).await?;
            if is_steady(aim) {
                return Ok((mouse, aim));
            }
        }
        Mouse::Synthetic(frame).move_to(aim, false).await?;
        Ok((Mouse::Synthetic(frame), aim))
    }
}
