//! The browser's dialogs. Each is its frame's: the model reads and answers only those of sites that it may use.

use std::time::Duration;

use gannet_page::tokens;
use gannet_protocol::{
    journal::ModelInput,
    tab::{TabError, TabId},
};

use super::{Performed, Tools, outcome, saying};
use crate::{
    policy::{Effect, consequence, site_of},
    world::{Action, Dialog, Tabs, World},
};

/// For a dialog that has not opened yet.
const PATIENCE_SECONDS: usize = 3;
const NO_DIALOG: &str = "no dialog of the browser's is open. For one that is part of the page, click its buttons";

impl<W: World> Tools<W> {
    pub(super) async fn answer_dialog(&self, accept: bool, text: Option<String>) -> Performed {
        let (tab, page) = self.enter_current_tab().await?;
        if self.task.borrow().has_closed_dialog && self.world.tabs().dialog(tab.id).await.is_none() {
            return Ok(saying("The dialog is closed already."));
        }
        let Some(dialog) = self.await_dialog(tab.id).await? else {
            return Err(TabError::refused(NO_DIALOG).into());
        };
        let dialog = Some(dialog).filter(|_| accept);
        let frames = dialog.iter().flat_map(|dialog| &dialog.from);
        if let Some(stranger) = frames.clone().find(|frame| !self.gate.may_use(frame)) {
            self.gate.enter(stranger).await?;
            let mut for_model = ModelInput { text: "Not answered yet.".to_owned(), ..ModelInput::default() };
            self.add_open_dialog(&mut for_model).await;
            return Ok(outcome(for_model));
        }
        if let Some(text) = &text {
            if frames.clone().any(|frame| site_of(frame) != site_of(&page)) {
                return Err(TabError::refused(
                    "a frame of another site is asking. Dismiss it, or hand over with `ask_user`",
                )
                .into());
            }
            self.gate.pass(Effect::Write { to: &page, text }).await?;
        }
        let approved = self.task.borrow_mut().just_committed.take();
        if let Some(Dialog { message, from, .. }) = &dialog
            && consequence::asks_for_more(message, approved.as_deref())
        {
            let page = from.first().unwrap_or(&page);
            self.gate.pass(Effect::Commit { page, control: message, fields: &[], amounts: &[] }).await?;
        }
        // One that opened meanwhile has been neither judged nor read.
        if accept && self.world.tabs().dialog(tab.id).await != dialog {
            return Err(TabError::DialogOpen.into());
        }
        self.act(tab.id, &Action::Dialog { accept, text }).await
    }

    async fn await_dialog(&self, tab: TabId) -> Result<Option<Dialog>, TabError> {
        let tabs = self.world.tabs();
        for _ in 0..PATIENCE_SECONDS {
            if tabs.dialog(tab).await.is_some() {
                break;
            }
            tabs.act(tab, &Action::AwaitChange(Duration::from_secs(1))).await?;
        }
        Ok(tabs.dialog(tab).await)
    }

    pub async fn add_open_dialog(&self, for_model: &mut ModelInput) {
        let Some(tab) = self.task.borrow().tab_ids().pop() else { return };
        if let Some(dialog) = self.world.tabs().dialog(tab).await {
            let words = self.quote(&dialog, for_model);
            for_model.text += &format!("\nA {} dialog is open: {words}\nAnswer it with `dialog`.", dialog.kind);
        }
    }

    pub(super) fn add_closed_dialog(&self, dialog: &Dialog, for_model: &mut ModelInput) {
        let words = self.quote(dialog, for_model);
        for_model.text += &match dialog.kind.as_str() {
            "alert" => format!("\nThe page showed an alert, which is now closed: {words}"),
            _ => {
                format!("\nThis tab cannot hold a dialog open, so this was declined: {words} To accept it, hand over.")
            }
        };
    }

    fn quote(&self, dialog: &Dialog, for_model: &mut ModelInput) -> String {
        if let Some(stranger) = dialog.from.iter().find(|frame| !self.gate.may_use(frame)) {
            return format!("(from a frame of {}, which you have not been let into)", site_of(stranger));
        }
        if dialog.from.is_empty() {
            return "(from a frame that has gone)".to_owned();
        }
        for_model.private_to.extend(dialog.from.iter().map(site_of));
        self.fence().inline(tokens::clip(&dialog.message, 300))
    }
}
