//! Tabs that close themselves, as sign-in pop-ups do. The task is then back in the tab that it came from.

use std::time::Duration;

use futures::future::LocalBoxFuture;
use gannet_protocol::call::{Call, TabCall};

use super::Task;
use crate::{
    tools::{Performed, ToolError, Tools, batch::Halt},
    world::{Action, Reaction, Tabs, World},
};

const SETTLE_PATIENCE: Duration = Duration::from_secs(15);

impl<W: World> Tools<W> {
    /// Whether a call was meant for the current tab's page, and so must not go to another.
    pub(in crate::tools) fn is_bound_to_tab(call: &Result<Call, ToolError>) -> bool {
        let is_about_it = |call: &Call| matches!(call, Call::Tab { call: TabCall::Close(None) });
        call.as_ref().is_ok_and(|call| call.acts() || is_about_it(call))
    }

    /// Does a call's work, unless it `is_bound` to a tab that has closed. A return is never left untold.
    pub(in crate::tools) async fn minding_closed_tabs(
        &self,
        is_bound: bool,
        meets_page: bool,
        work: LocalBoxFuture<'_, Performed>,
    ) -> Performed {
        if self.has_returned().await && is_bound {
            return self.report_return("This call was not carried out.").await;
        }
        if self.is_leaving() && meets_page {
            return self
                .report_return("This call was not carried out, as the page has set out for another site.")
                .await;
        }
        let mut performed = work.await;
        let lead = match &performed {
            Err(ToolError::Tab(_) | ToolError::Halted(Halt::MovedOn)) if is_bound => Some("This call was cut short."),
            Err(ToolError::Afterwards { .. }) => Some("Done."),
            Ok(outcome) if is_bound && outcome.change.is_none() => Some("Done."),
            _ => None,
        };
        if let Some(lead) = lead
            && self.has_returned().await
        {
            let mut outcome = self.report_return(lead).await?;
            outcome.for_model.downloads.extend(performed.into_iter().flat_map(|first| first.for_model.downloads));
            return Ok(outcome);
        }
        if let Ok(outcome) = &mut performed
            && let Some(news) = self.task.borrow_mut().take_return()
        {
            self.batch.borrow_mut().halt(Halt::NewPage);
            outcome.for_model.text = format!("{news}\n{}", outcome.for_model.text);
        }
        performed
    }

    /// If the task has fallen back to another tab, waits for that one, and returns the news and its reaction.
    pub(in crate::tools) async fn settle_after_return(&self) -> Option<(String, Reaction)> {
        self.has_returned().await;
        let news = self.task.borrow_mut().take_return()?;
        let tab = self.task.borrow().tabs.last()?.id;
        self.forget_tab_readings();
        self.batch.borrow_mut().halt(Halt::NewPage);
        // So that the result does not say that nothing has changed.
        self.task.borrow_mut().seen = None;
        let reaction = self.world.tabs().act(tab, &Action::AwaitChange(SETTLE_PATIENCE)).await;
        Some((news, reaction.unwrap_or_default()))
    }

    async fn report_return(&self, lead: &str) -> Performed {
        Box::pin(self.report_as(lead, Reaction::default())).await
    }

    async fn has_returned(&self) -> bool {
        // The loss of the only tab is for the call itself to find.
        if self.task.borrow().tabs.len() > 1 {
            self.current_tab().await.ok();
        }
        self.task.borrow().has_returned
    }
}

impl Task {
    fn take_return(&mut self) -> Option<String> {
        let tab = self.tabs.last().filter(|_| std::mem::take(&mut self.has_returned))?;
        Some(format!("The current tab has closed. The task is back in the tab that it came from, with id {}.", tab.id))
    }
}
