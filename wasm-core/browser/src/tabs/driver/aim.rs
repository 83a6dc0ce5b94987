//! Before input: brings an element into view, and waits until it can be reached.

use gannet_agent::world::Spot;
use gannet_input::mouse::Point;
use gannet_page::Handle;
use gannet_protocol::tab::TabError;

use super::{Driver, mouse::HitPoint};
use crate::{
    clock::Stopwatch,
    tabs::page::messages::{Intent, Visibility},
};

/// Where on the screen to try the element, in turn: a bar may be stuck to either edge. Each scroll is
/// followed by a plain look, since a parent frame scrolls a moment later.
const SCROLLS: [Option<&str>; 8] = [None, Some("center"), None, Some("end"), None, Some("start"), None, Some("center")];
/// Enough for a menu within a menu, and for a scroll that takes the element from under the pointer.
const MOST_HOVERS: usize = 5;
const HOVER_MS: u32 = 40;
const RETRY_MS: u32 = 25;
const PATIENCE_MS: u32 = 2500;
const DISABLED_PATIENCE_MS: u32 = 5000;

impl Driver<'_> {
    pub async fn aim(&self, spot: Spot, intent: Intent) -> Result<HitPoint, TabError> {
        let aim = self.await_sight(spot, intent, if intent == Intent::Drop { 0 } else { MOST_HOVERS }).await?;
        let mut events = self.session.events.borrow_mut();
        events.was_put_off |= self.rests_on_verdict.take() && events.has_waited;
        if events.was_put_off { Err(TabError::Stale) } else { Ok(aim) }
    }

    /// Makes sure that a person could use the element, without clicking it.
    pub async fn reach(&self, element: Handle) -> Result<(), TabError> {
        self.aim(element.into(), Intent::Press).await.map(drop)
    }

    /// Where the spot is, if it can be reached just as the page stands.
    pub async fn glance(&self, spot: Spot, intent: Intent) -> Result<Option<HitPoint>, TabError> {
        Ok(self.look(spot, None, intent).await?.ok())
    }

    async fn await_sight(&self, spot: Spot, intent: Intent, mut hovers: usize) -> Result<HitPoint, TabError> {
        let waited = Stopwatch::start();
        let mut scrolls = SCROLLS.into_iter();
        let mut scroll = scrolls.next().flatten();
        loop {
            let obstacle = match self.look(spot, scroll, intent).await? {
                Ok(aim) => return Ok(aim),
                Err(obstacle) => obstacle,
            };
            if hovers > 0 && self.hover_around(spot.element).await? {
                (hovers, scroll) = (hovers - 1, None);
                continue;
            }
            let (patience, next) = match obstacle {
                Visibility::Disabled => (DISABLED_PATIENCE_MS, None),
                Visibility::Hidden => (PATIENCE_MS, None),
                Visibility::OutOfView => (PATIENCE_MS, scrolls.next().unwrap_or(Some("center"))),
                _ => (PATIENCE_MS, scrolls.next().flatten()),
            };
            if waited.elapsed() > patience {
                return Err(obstacle.into());
            }
            scroll = next;
            if scroll.is_none() || scrolls.len() == 0 {
                self.session.events.borrow_mut().has_waited |= !matches!(obstacle, Visibility::OutOfView);
                self.pause(RETRY_MS).await;
            }
        }
    }

    /// Moves the pointer over what holds an element that is not drawn, since many show only then.
    async fn hover_around(&self, element: Handle) -> Result<bool, TabError> {
        let frame = self.frame_of(element)?;
        let Some(holder) = frame.drawn_holder(element.element).await? else { return Ok(false) };
        let holder = Spot::from(Handle { element: holder, ..element });
        let aim = Box::pin(self.await_sight(holder, Intent::Hover, 0)).await?;
        self.mouse(frame).move_to(aim, false).await?;
        self.pause(HOVER_MS).await;
        Ok(true)
    }

    /// Looks at the element, and then through each frame that it is in.
    async fn look(
        &self,
        Spot { element, offset }: Spot,
        scroll: Option<&str>,
        intent: Intent,
    ) -> Result<Result<HitPoint, Visibility>, TabError> {
        let mut place = self.frames.place(self.session.tab, element.document)?;
        let mut aim = match place.frame.visibility(element.element, scroll, intent, offset).await? {
            Visibility::Clear { x, y, is_moving, has_pointer, is_stirred } => {
                HitPoint { inner: Point { x, y }, outer: Point { x, y }, is_moving, has_pointer, is_stirred }
            }
            obstacle => return Ok(Err(obstacle)),
        };
        while let Some(owner) = place.owner {
            place = self.frames.place(self.session.tab, owner.document)?;
            match place.frame.visibility_through(owner.element, aim.outer).await? {
                Visibility::Clear { x, y, .. } => aim.outer = Point { x, y },
                obstacle => return Ok(Err(obstacle)),
            }
        }
        Ok(Ok(aim))
    }
}

impl From<Visibility> for TabError {
    fn from(obstacle: Visibility) -> Self {
        match obstacle {
            Visibility::Covered { tag, words } if words.is_empty() => Self::Covered { cover: format!("a <{tag:.30}>") },
            Visibility::Covered { words, .. } => Self::Covered { cover: format!("\"{words}\"") },
            Visibility::Disabled => TabError::refused("the element is disabled. Do first what the page asks for"),
            Visibility::Hidden => {
                TabError::refused("the element is not visible now. Open what holds it, or observe the page again")
            }
            Visibility::OutOfView | Visibility::Clear { .. } => TabError::refused(
                "the element is covered or cut off, and scrolling does not show it. Open what holds it",
            ),
        }
    }
}
