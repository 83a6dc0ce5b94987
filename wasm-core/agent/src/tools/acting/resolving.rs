//! Finds out what an input would reach, so that the policy judges that and not what the model meant.

use gannet_input::mouse::Point;
use gannet_page::{Handle, Ref, secrets::Clues};
use gannet_protocol::{
    call::{Call, DropPlace, Place},
    tab::{Tab, TabError, TabId},
};
use url::Url;

use crate::{
    policy::target::Target,
    tools::{ToolError, Tools},
    world::{Inspection, Origin, Spot, Tabs, World},
};

pub struct ResolvedInput {
    pub(super) tab: TabId,
    pub(super) spot: Option<Spot>,
    pub(super) inspection: Inspection,
    /// Where a drag ends.
    pub(super) end: Option<(Spot, Inspection)>,
}

impl ResolvedInput {
    pub fn is_secret(&self) -> bool {
        self.inspection.control.as_ref().and_then(|control| control.clues.as_ref()).and_then(Clues::secret).is_some()
    }

    pub fn chooses_files(&self) -> bool {
        self.inspection.control.as_ref().is_some_and(|control| control.chooses_files)
    }

    pub fn elements(&self) -> impl Iterator<Item = Handle> {
        self.spot.iter().chain(self.end.as_ref().map(|(end, _)| end)).map(|spot| spot.element)
    }
}

impl<W: World> Tools<W> {
    /// Inspects without a card: nothing of it reaches the model before `input` has asked the policy.
    pub(in crate::tools) async fn resolve(&self, call: &Call) -> Result<ResolvedInput, ToolError> {
        let tab = self.current_tab().await?;
        match self.resolve_in(&tab, call).await {
            // The error may quote the page.
            Err(error @ ToolError::Tab(_)) => self.enter_current_tab().await.and(Err(error)),
            resolved => resolved,
        }
    }

    pub(super) async fn inspect(&self, tab: &Tab, element: Option<Handle>) -> Result<Inspection, TabError> {
        let inspection = self.world.tabs().inspect(tab.id, element).await?;
        Ok(Inspection { frame_url: inspection.frame_url.or_else(|| Url::parse(&tab.url).ok()), ..inspection })
    }

    /// Gives the inspected control the name that a snapshot has for it, or else for the element that was `aimed` at.
    pub(super) async fn target(&self, inspection: &Inspection, aimed: Option<Handle>) -> Result<Target, ToolError> {
        let Inspection { document, frame_url, control, .. } = inspection.clone();
        let Some(control) = control else { return Ok(Target { frame_url, ..Target::default() }) };
        let own = Handle { document, element: control.element };
        let reference = |element| self.task.borrow().refs.reference(element);
        // A menu's entry, or the page of a site that has just been allowed.
        if reference(own).or_else(|| reference(aimed?)).is_none() {
            self.refresh().await?;
        }
        let name_of = |element: u32| {
            let element = Handle { document, element };
            let named = reference(element).or_else(|| reference(aimed.filter(|_| element == own)?))?;
            Some(self.task.borrow().seen.as_ref()?.snapshot.label_of(named)?.to_owned())
        };
        let task = self.task.borrow();
        let around = task.seen.as_ref().zip(reference(own).or_else(|| reference(aimed?)));
        let surroundings = around.into_iter().flat_map(|(seen, it)| seen.snapshot.words_around(it)).map(str::to_owned);
        let target = Target::new(control, frame_url, &|element| name_of(element).unwrap_or_default());
        Ok(Target { surroundings: surroundings.collect(), ..target })
    }

    async fn resolve_in(&self, tab: &Tab, call: &Call) -> Result<ResolvedInput, ToolError> {
        let element = self.handle(call.element())?;
        let spot = match call.point() {
            Some(point) => Some(self.locate(tab, element.map_or(Origin::Picture, Origin::Within), point).await?),
            None => element.map(Spot::from),
        };
        let mut inspection = match (spot, call) {
            (None, Call::Scroll { .. }) => Inspection { frame_url: Url::parse(&tab.url).ok(), ..Inspection::default() },
            _ => self.inspect(tab, spot.map(|spot| spot.element)).await?,
        };
        if let (Call::Type { .. }, Some(field)) = (call, inspection.field.take()) {
            inspection.control = Some(field);
        }
        let end = match *call {
            Call::Drag { to: DropPlace(Place { element: to, point: Some(point) }), .. } => {
                let origin = self.handle(to)?.or(element).map_or(Origin::Picture, Origin::Around);
                Some(self.locate(tab, origin, point).await?)
            }
            Call::Drag { to: DropPlace(to), .. } => self.handle(to.element)?.map(Spot::from),
            _ => None,
        };
        let end = match end {
            Some(end) => Some((end, self.inspect(tab, Some(end.element)).await?)),
            None => None,
        };
        Ok(ResolvedInput { tab: tab.id, spot, inspection, end })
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
