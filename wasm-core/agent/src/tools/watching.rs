//! Sets up a watch on the task's page.

use gannet_protocol::routine::{Condition, Schedule};

use super::{Performed, ToolError, Tools, saying};
use crate::{library::Library, policy::Effect, world::World};

impl<W: World> Tools<W> {
    pub(super) async fn watch(&self, words: String, condition: Condition) -> Performed {
        let (_, page) = self.enter_current_tab().await?;
        self.gate.pass(Effect::Watch { page: &page, words: &words }).await?;
        let saved = Library(&*self.world).watch(page, words, condition, Schedule::USUAL).await;
        saved.map_err(|problem| ToolError::Unwatched(problem.to_string()))?;
        Ok(saying(&format!(
            "It is checked {} while the browser runs. The user can change that under Routines.",
            Schedule::USUAL
        )))
    }
}
