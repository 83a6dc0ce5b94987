//! Before input: brings an element into view, and waits until it can be reached.

use gannet_page::Handle;
use gannet_protocol::tab::TabError;
use serde::{Deserialize, Serialize};

use super::{clock::Stopwatch, hands::Hands, refused};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

/// A point at which nothing is in the way of an element.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Aim {
    /// In the viewport of the element's own frame.
    pub inner: Point,
    /// In the tab's viewport.
    pub outer: Point,
    pub is_moving: bool,
}

#[derive(Debug, Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Intent {
    Press,
    Hover,
    Drop,
}

#[derive(Debug, Deserialize)]
#[serde(tag = "is", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Sight {
    Clear { x: f64, y: f64, is_moving: bool },
    Covered { tag: String, words: String },
    Hidden,
    OutOfView,
    Disabled,
}

/// Where on the screen to try the element, in turn: a bar may be stuck to either edge. Each scroll is
/// followed by a plain look, since a parent frame scrolls a moment later.
const SCROLLS: [Option<&str>; 8] = [None, Some("center"), None, Some("end"), None, Some("start"), None, Some("center")];
const RETRY_MS: u32 = 25;
const PATIENCE_MS: u32 = 2500;
const DISABLED_PATIENCE_MS: u32 = 5000;

impl Hands<'_> {
    pub async fn aim(&self, element: Handle, intent: Intent) -> Result<Aim, TabError> {
        let waited = Stopwatch::start();
        let mut scrolls = SCROLLS.into_iter();
        let mut scroll = scrolls.next().flatten();
        loop {
            let obstacle = match self.look(element, scroll, intent).await? {
                Ok(aim) => return Ok(aim),
                Err(obstacle) => obstacle,
            };
            let (patience, next) = match obstacle {
                Sight::Disabled => (DISABLED_PATIENCE_MS, None),
                Sight::Hidden => (PATIENCE_MS, None),
                Sight::OutOfView => (PATIENCE_MS, scrolls.next().unwrap_or(Some("center"))),
                _ => (PATIENCE_MS, scrolls.next().flatten()),
            };
            if waited.elapsed() > patience {
                return Err(obstacle.into());
            }
            scroll = next;
            if scroll.is_none() || scrolls.len() == 0 {
                self.pause(RETRY_MS).await;
            }
        }
    }

    /// Looks at the element, and then through each frame that it is in.
    async fn look(
        &self,
        element: Handle,
        scroll: Option<&str>,
        intent: Intent,
    ) -> Result<Result<Aim, Sight>, TabError> {
        let mut place = self.atlas.place(self.session.tab, element.document)?;
        let mut aim = match place.frame.call("Target.sight", (element.element, scroll, intent)).await? {
            Sight::Clear { x, y, is_moving } => Aim { inner: Point { x, y }, outer: Point { x, y }, is_moving },
            obstacle => return Ok(Err(obstacle)),
        };
        while let Some(owner) = place.owner {
            place = self.atlas.place(self.session.tab, owner.document)?;
            match place.frame.call("Target.sightThrough", (owner.element, aim.outer)).await? {
                Sight::Clear { x, y, .. } => aim.outer = Point { x, y },
                obstacle => return Ok(Err(obstacle)),
            }
        }
        Ok(Ok(aim))
    }
}

impl From<Sight> for TabError {
    fn from(obstacle: Sight) -> Self {
        match obstacle {
            Sight::Covered { tag, words } if words.is_empty() => Self::Covered { cover: format!("a <{tag:.30}>") },
            Sight::Covered { words, .. } => Self::Covered { cover: format!("\"{words}\"") },
            Sight::Disabled => refused("the element is disabled. Do first what the page asks for"),
            Sight::Hidden => refused("the element is not visible now. Open what holds it, or observe the page again"),
            Sight::OutOfView | Sight::Clear { .. } => {
                refused("the element is covered or cut off, and scrolling does not show it. Open what holds it")
            }
        }
    }
}
