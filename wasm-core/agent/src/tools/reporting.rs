//! Tells what came of an action, so that the model need not observe.

use gannet_page::tokens;
use gannet_protocol::journal::Told;

use super::{Performed, ToolError, Tools};
use crate::{
    policy::site_of,
    world::{Reaction, World},
};

impl<W: World> Tools<W> {
    pub(super) async fn report(&self, reaction: Reaction) -> Performed {
        let mut lead = "Done.".to_owned();
        for tab in &reaction.opened {
            lead = format!("A new tab opened, with id {}. It is now the task's current tab.", tab.id);
            self.task.borrow_mut().turn_to(tab.clone());
        }
        let entered = self.enter_current_tab().await;
        let (_, url) = entered.map_err(|then| ToolError::Afterwards { done: lead.clone(), then: Box::new(then) })?;
        for remark in &reaction.remarks {
            lead += &format!("\n{}", self.fence().inline(remark));
        }
        self.task.borrow_mut().dialog = reaction.dialog.as_ref().map(|dialog| dialog.message.clone());
        let unseen = |text: String| super::outcome(Told { text, private_to: vec![site_of(&url)], ..Told::default() });
        if let Some(dialog) = &reaction.dialog {
            let message = self.fence().inline(tokens::clip(&dialog.message, 300));
            return Ok(unseen(format!(
                "{lead}\nA {} dialog is open: {message}\nAnswer it with `dialog`.",
                dialog.kind
            )));
        }
        self.show_effect(&lead, &url).await
    }
}
