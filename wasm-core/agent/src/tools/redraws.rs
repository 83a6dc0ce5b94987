//! Keeps a call aimed at its element while the page draws itself anew.

use gannet_page::Ref;
use gannet_protocol::tab::TabError;
use url::Url;

use super::{Performed, ToolError, Tools, acting::Aim, batch::Halt, call::Input, task::Task};
use crate::world::World;

/// For a page that redraws on a timer.
const CLICK_ATTEMPTS: usize = 3;

impl<W: World> Tools<W> {
    /// The model may have thought for long, and the element's node may be gone, or show another row by now.
    pub(super) async fn aim_afresh(&self, element: Option<Ref>, input: &Input) -> Result<Aim, ToolError> {
        let is_fresh = std::mem::take(&mut self.batch.borrow_mut().is_fresh);
        if element.is_some() && !is_fresh {
            self.refresh().await?;
        }
        match self.aim(element, input).await {
            Err(ToolError::Tab(TabError::Stale)) if self.has_followed(element).await => self.aim(element, input).await,
            aim => aim,
        }
    }

    /// A click whose element went before the press is made again on its successor, and is judged again.
    pub(super) async fn input_through_redraws(
        &self,
        element: Option<Ref>,
        aim: Aim,
        input: Input,
        flagged: bool,
    ) -> Performed {
        if let (Some(field), Input::Type { .. }) = (element, &input) {
            let Task { typed, seen, .. } = &mut *self.task.borrow_mut();
            seen.iter().for_each(|page| typed.note(field, page));
        }
        let mut performed = self.input(aim, input.clone(), flagged).await;
        for _ in 1..CLICK_ATTEMPTS {
            let has_missed =
                matches!((&input, &performed), (Input::Click { .. }, Err(ToolError::Tab(TabError::Stale))));
            if !(has_missed && self.has_followed(element).await) {
                break;
            }
            performed = self.input(self.aim(element, &input).await?, input.clone(), flagged).await;
        }
        performed
    }

    /// Captures the page without showing it, so that each ref means what is there now. It raises no card.
    pub(super) async fn refresh(&self) -> Result<(), ToolError> {
        let tab = self.current_tab().await?;
        if !Url::parse(&tab.url).is_ok_and(|url| self.gate.may_use(&url)) {
            return Ok(());
        }
        let seen = self.capture().await?;
        let last = self.task.borrow_mut().seen.replace(seen.clone());
        self.shown.borrow_mut().is_behind |= last.as_ref().is_none_or(|last| !last.is_same_as(&seen));
        // The next record's page has all the same buttons.
        if last.is_some_and(|last| !seen.is_page_of(&last)) { Err(Halt::MovedOn.into()) } else { Ok(()) }
    }

    /// Whether the ref means a new node, once the page has been captured again.
    async fn has_followed(&self, element: Option<Ref>) -> bool {
        let handle = || self.task.borrow().refs.handle(element?);
        let before = handle();
        before.is_some() && self.refresh().await.is_ok() && handle().is_some_and(|now| Some(now) != before)
    }
}
