//! Keeps a call aimed at its element while the page draws itself anew.

use gannet_protocol::{call::Call, tab::TabError};
use url::Url;

use super::{Performed, ToolError, Tools, acting::ResolvedInput, batch::Halt, task::Task};
use crate::world::{Tabs, World};

/// For a page that redraws on a timer.
const CLICK_ATTEMPTS: usize = 3;

impl<W: World> Tools<W> {
    /// The model may have thought for long, and the element's node may be gone, or show another row by now.
    pub(super) async fn resolve_afresh(&self, call: &Call) -> Result<ResolvedInput, ToolError> {
        let is_fresh = std::mem::take(&mut self.batch.borrow_mut().is_fresh);
        if !is_fresh && !matches!(call, Call::Scroll { element: None, .. }) {
            self.refresh().await?;
        }
        match self.resolve(call).await {
            Err(ToolError::Tab(TabError::Stale)) if self.has_followed(call).await => self.resolve(call).await,
            resolved => resolved,
        }
    }

    /// A click whose element went before the press is made again on its successor, and is judged again.
    pub(super) async fn input_through_redraws(&self, resolved: ResolvedInput, call: &Call) -> Performed {
        if let Call::Type { element, .. } = call {
            let Task { typed, seen, .. } = &mut *self.task.borrow_mut();
            seen.iter().for_each(|page| typed.note(*element, page));
        }
        let mut performed = self.input(resolved, call).await;
        for _ in 1..CLICK_ATTEMPTS {
            let has_missed = matches!((call, &performed), (Call::Click { .. }, Err(ToolError::Tab(TabError::Stale))));
            if !(has_missed && self.has_followed(call).await) {
                break;
            }
            performed = self.input(self.resolve(call).await?, call).await;
        }
        performed
    }

    /// Spares the next input its capture, if that would show nothing new.
    pub(super) async fn confirm_seen(&self) {
        let current = self.task.borrow().tab_ids().pop();
        let seen = self.task.borrow().seen.as_ref().and_then(|seen| Some((seen.tab, seen.stamp?)));
        if let Some((tab, stamp)) = seen.filter(|(tab, _)| Some(*tab) == current && !self.batch.borrow().is_fresh) {
            let is_fresh = self.world.tabs().is_as_captured(tab, stamp).await;
            self.batch.borrow_mut().is_fresh = is_fresh;
        }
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
    async fn has_followed(&self, call: &Call) -> bool {
        let handle = || self.task.borrow().refs.handle(call.element()?);
        let before = handle();
        before.is_some() && self.refresh().await.is_ok() && handle().is_some_and(|now| Some(now) != before)
    }
}
