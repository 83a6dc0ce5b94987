//! `select`. What a drawn list holds is known only once it is open, so its entry is judged then, as a click.

use gannet_input::mouse::Click;
use gannet_page::Handle;
use gannet_protocol::{
    call::{Call, Place},
    tab::{TabError, TabId},
};

use crate::{
    policy::{
        consequence::{self, Gesture},
        target::Target,
    },
    tools::{Performed, ToolError, Tools},
    world::{Action, Tabs, World},
};

/// Opening a list is a click, and `select` on a "Pay" button is a mistake that no card should be spent on.
pub fn check_opener(target: &Target) -> Result<(), TabError> {
    if target.looks_like_list || consequence::committing_control(target, Gesture::Click).is_none() {
        return Ok(());
    }
    let reason = "the element is not a list, and a click on it would act. Use `click` if that is meant";
    Err(TabError::Refused { reason: reason.to_owned() })
}

impl<W: World> Tools<W> {
    pub(super) async fn select(&self, tab: TabId, list: Handle, option: String) -> Performed {
        let tabs = self.world.tabs();
        self.forget_tab_readings();
        let opening = tabs.act(tab, &Action::Select { element: list, option }).await?;
        let is_interrupted = opening.dialog.is_some() || !opening.opened.is_empty() || self.is_leaving();
        let entry = if is_interrupted { None } else { tabs.entry_found(tab, list).await };
        let Some(entry) = entry else {
            self.has_acted.set(true);
            return self.report(opening).await;
        };

        if let Err(error) = self.clear_entry(entry.element).await {
            tabs.act(tab, &Action::CloseList(list)).await.ok();
            return Err(error);
        }
        self.has_acted.set(true);
        let mut reaction = tabs.act(tab, &Action::Choose { list, entry }).await?;
        reaction.remarks.splice(..0, opening.remarks);
        self.report(reaction).await
    }

    async fn clear_entry(&self, entry: Handle) -> Result<(), ToolError> {
        let (tab, _) = self.enter_current_tab().await?;
        let click = Call::Click { at: Place::default(), click: Click::default(), consequential: false };
        loop {
            let approvals = self.gate.approvals();
            let target = self.target(&self.inspect(&tab, Some(entry)).await?, Some(entry)).await?;
            self.clear(&target, &click, None).await?;
            if !self.must_judge_again(approvals)? {
                return Ok(());
            }
            self.refresh().await?;
        }
    }
}
