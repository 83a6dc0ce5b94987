//! Clicking and hovering.

use gannet_agent::world::Spot;
use gannet_input::mouse::Click;
use gannet_page::Handle;
use gannet_protocol::{address::is_web, tab::TabError};
use serde::Deserialize;
use url::Url;

use super::{
    aim::{Aim, Intent},
    clock::Stopwatch,
    hands::Hands,
    mouse::{FRAME_MS, Mouse, trusted_click},
    refused,
    script::{Frame, NO_ARGUMENTS},
    strip,
};

/// What the page's guard saw of a click.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Press {
    landing: Landing,
    /// A link that the browser would have opened in a new tab.
    link: Option<String>,
    /// The browser's own context menu would have opened.
    lacks_menu: bool,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Landing {
    #[default]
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

/// After this long, an element that will not stay still is pressed on the move.
const STEADY_PATIENCE_MS: u32 = 3000;
const CLICK_ATTEMPTS: usize = 3;

impl Hands<'_> {
    /// The `click` tool.
    pub async fn activate(&self, spot: Spot, click: &Click) -> Result<(), TabError> {
        let element = spot.element;
        match self.native_part(element).await? {
            None => self.click_at(spot, click).await,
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
        self.click_at(element.into(), &Click::default()).await
    }

    async fn click_at(&self, spot: Spot, click: &Click) -> Result<(), TabError> {
        let frame = self.frame_of(spot.element)?;
        let arguments = (spot.element.element, spot.offset, click);
        for _ in 0..CLICK_ATTEMPTS {
            let press: Press = match self.approach(spot, Intent::Press).await? {
                (Mouse::Synthetic(_), _) => frame.call("Mouse.click", arguments).await?,
                (Mouse::Trusted(debugger), aim) => {
                    frame.run("Guard.begin", arguments).await?;
                    let sent = trusted_click(debugger, aim, click).await;
                    let press = frame.call("Guard.end", NO_ARGUMENTS).await;
                    // A document that has gone was taken away by the click.
                    press.map_or(Ok(Press::default()), |press| sent.and(Ok(press)))?
                }
            };
            match press.landing {
                Landing::Hit => return self.follow_up(press).await,
                Landing::Missed => {}
                Landing::Unseen => return Err(refused("the click did not reach the element. Observe the page")),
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
            let tab = strip::create(&link, false).await?;
            self.session.news.borrow_mut().opened.push(tab);
        }
        Ok(())
    }

    pub async fn hover(&self, spot: Spot) -> Result<(), TabError> {
        self.approach(spot, Intent::Hover).await.map(drop)
    }

    pub fn mouse(&self, frame: Frame) -> Mouse<'_> {
        self.session.trusted().map_or(Mouse::Synthetic(frame), Mouse::Trusted)
    }

    /// Moves the pointer onto the element until that stays still under it.
    pub async fn approach(&self, spot: Spot, intent: Intent) -> Result<(Mouse<'_>, Aim), TabError> {
        let frame = self.frame_of(spot.element)?;
        let mouse = self.mouse(frame);
        let mut aim = self.aim(spot, intent).await?;
        frame.run("Target.highlight", [spot.element.element]).await?;
        let waited = Stopwatch::start();
        while waited.elapsed() < STEADY_PATIENCE_MS {
            futures::join!(mouse.move_to(aim, false), self.pause(FRAME_MS)).0?;
            let (next, has_arrived) = futures::join!(self.aim(spot, intent), mouse.is_at(frame, aim));
            if std::mem::replace(&mut aim, next?) == aim && !aim.is_moving && has_arrived {
                return Ok((mouse, aim));
            }
        }
        Mouse::Synthetic(frame).move_to(aim, false).await?;
        Ok((Mouse::Synthetic(frame), aim))
    }
}
