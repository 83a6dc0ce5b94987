//! Finds out what an input would reach, so that the policy judges that and not what the model meant.

use gannet_input::mouse::Point;
use gannet_page::{Handle, Ref};
use gannet_protocol::tab::{Tab, TabError, TabId};
use url::Url;

use crate::{
    tools::{ToolError, Tools, call::Input},
    world::{Origin, Spot, Tabs, Target, World},
};

/// What an input is aimed at.
pub struct Aim {
    pub(super) tab: TabId,
    pub(super) spot: Option<Spot>,
    pub target: Target,
    /// Where a drag ends.
    pub(super) end: Option<(Spot, Target)>,
}

impl<W: World> Tools<W> {
    /// Inspects without a card: nothing of it reaches the model before `input` has asked the policy.
    pub(in crate::tools) async fn aim(&self, element: Option<Ref>, input: &Input) -> Result<Aim, ToolError> {
        let tab = self.current_tab().await?;
        match self.aim_in(&tab, element, input).await {
            // The error may quote the page.
            Err(error @ ToolError::Tab(_)) => self.enter_current_tab().await.and(Err(error)),
            aim => aim,
        }
    }

    pub(super) async fn inspect(&self, tab: &Tab, element: Option<Handle>) -> Result<Target, TabError> {
        let target = self.world.tabs().inspect(tab.id, element).await?;
        Ok(Target { frame_url: target.frame_url.or_else(|| Url::parse(&tab.url).ok()), ..target })
    }

    async fn aim_in(&self, tab: &Tab, element: Option<Ref>, input: &Input) -> Result<Aim, ToolError> {
        let element = self.handle(element)?;
        let spot = match input.point() {
            Some(point) => Some(self.locate(tab, element.map_or(Origin::Picture, Origin::Within), point).await?),
            None => element.map(Spot::from),
        };
        let mut target = match (spot, input) {
            (None, Input::Scroll(_)) => Target { frame_url: Url::parse(&tab.url).ok(), ..Target::default() },
            _ => self.inspect(tab, spot.map(|spot| spot.element)).await?,
        };
        if let (Input::Type { .. }, Some(field)) = (input, target.field.take()) {
            target = Target { frame_url: target.frame_url, ..*field };
        }
        let end = match *input {
            Input::Drag { to, to_at: Some(point), .. } => {
                let origin = self.handle(to)?.or(element).map_or(Origin::Picture, Origin::Around);
                Some(self.locate(tab, origin, point).await?)
            }
            Input::Drag { to, .. } => self.handle(to)?.map(Spot::from),
            _ => None,
        };
        let end = match end {
            Some(end) => Some((end, self.inspect(tab, Some(end.element)).await?)),
            None => None,
        };
        Ok(Aim { tab: tab.id, spot, target, end })
    }

    async fn locate(&self, tab: &Tab, origin: Origin, point: Point) -> Result<Spot, TabError> {
        if origin == Origin::Picture && !self.is_last_pictured(tab) {
            let reason = "a point with no `ref` is in the last picture, which does not show this tab as it is now. \
                `look` at the tab, or give a `ref`";
            return Err(TabError::Refused { reason: reason.to_owned() });
        }
        self.world.tabs().locate(tab.id, origin, point).await
    }

    fn handle(&self, element: Option<Ref>) -> Result<Option<Handle>, ToolError> {
        let handle = |element| self.task.borrow().refs.handle(element).ok_or(ToolError::UnknownRef(element));
        element.map(handle).transpose()
    }
}
