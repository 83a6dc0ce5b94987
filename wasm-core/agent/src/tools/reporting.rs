//! Tells what came of an action, so that the model need not observe.

use gannet_protocol::{journal::ModelInput, tab::TabError};

use super::{Performed, ToolError, Tools, outcome};
use crate::{
    policy::site_of,
    world::{Reaction, World},
};

impl<W: World> Tools<W> {
    pub(super) async fn report(&self, reaction: Reaction) -> Performed {
        // Boxed, as its state would otherwise be part of every call's, and the stack in WASM is small.
        Box::pin(self.report_as("Done.", reaction)).await
    }

    pub(super) async fn report_as(&self, lead: &str, mut reaction: Reaction) -> Performed {
        self.has_stirred.set(self.has_stirred.get() || reaction.has_stirred);
        let mut lead = self.follow_tabs(&reaction).unwrap_or_else(|| lead.to_owned());
        while let Some(there) = Box::pin(self.judge_departures(&lead)).await? {
            lead = self.follow_tabs(&there).unwrap_or(lead);
            reaction.add(there);
        }
        if let Some((news, there)) = self.settle_after_return().await {
            lead += &format!("\n{}", self.follow_tabs(&there).unwrap_or(news));
            reaction.add(there);
        }
        let mut downloads = Vec::new();
        for download in std::mem::take(&mut reaction.downloads) {
            let (download, news) = self.keep_download(download).await;
            lead += &format!("\n{news}");
            downloads.push(download);
        }
        let mut outcome = self.show_reaction(lead, reaction, !downloads.is_empty()).await?;
        let sites = downloads.iter().filter(|download| self.gate.may_use(&download.from));
        outcome.for_model.private_to.extend(sites.map(|download| site_of(&download.from)));
        outcome.for_model.downloads = downloads;
        Ok(outcome)
    }

    /// Turns to the tab that the reaction leads to, and says so.
    fn follow_tabs(&self, reaction: &Reaction) -> Option<String> {
        let mut news = None;
        if let Some(tab) = &reaction.replacement {
            self.task.borrow_mut().replace_current(tab.clone());
            news = Some(format!("Done. The page did not answer, so its tab was replaced by one with id {}.", tab.id));
        }
        for tab in &reaction.opened {
            self.task.borrow_mut().turn_to(tab.clone());
            news = Some(format!("A new tab opened, with id {}. It is now the task's current tab.", tab.id));
        }
        news
    }

    async fn show_reaction(&self, mut lead: String, reaction: Reaction, has_downloads: bool) -> Performed {
        let (tab, url) = match self.enter_current_tab().await {
            Ok(entered) => entered,
            Err(ToolError::Tab(TabError::Closed) | ToolError::NoTab) => {
                return Ok(super::saying(&format!("{lead}\nThe tab has closed. `navigate` opens another.")));
            }
            Err(then) => return Err(ToolError::Afterwards { done: lead, then: Box::new(then) }),
        };
        for remark in &reaction.remarks {
            lead += &format!("\n{}", self.fence().inline(remark));
        }
        let mut dialogs = ModelInput::default();
        reaction.closed_dialogs.iter().for_each(|dialog| self.add_closed_dialog(dialog, &mut dialogs));
        self.task.borrow_mut().has_dialog = reaction.dialog.is_some();
        self.task.borrow_mut().has_closed_dialog = !reaction.closed_dialogs.is_empty();
        lead += &dialogs.text;
        let mut outcome = if reaction.dialog.is_some() {
            let mut for_model = ModelInput { text: lead, private_to: vec![site_of(&url)], ..ModelInput::default() };
            self.add_open_dialog(&mut for_model).await;
            outcome(for_model)
        } else {
            let elsewhere = has_downloads || reaction.has_result || !reaction.closed_dialogs.is_empty();
            self.show_effect(&lead, (tab, url), elsewhere).await?
        };
        outcome.for_model.private_to.extend(dialogs.private_to);
        Ok(outcome)
    }
}
