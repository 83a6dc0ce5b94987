//! While the user signs in to a site in the agent's browser, no client can set a model or a tool to work.

use gannet_protocol::{link::Event, problem::Problem};

use super::Engine;
use crate::world::{Store, World};

const SIGNING_IN: &str = "signing_in";

impl<W: World> Engine<W> {
    /// A sign-in outlasts the engine that began it.
    pub(super) async fn recall_signing_in(&self) {
        self.signing_in.replace(self.world.store().recall(SIGNING_IN).await.filter(|site| !site.is_empty()));
    }

    pub(super) async fn set_signing_in(&self, site: Option<String>) -> Result<(), Problem> {
        let _opening = self.opening.lock().await;
        if site.is_some() && self.runs().iter().any(|run| run.state.is_under_way()) {
            return Err(Problem::AgentAtWork);
        }
        self.signing_in.replace(site.clone());
        self.world.store().remember(SIGNING_IN, site.as_deref().unwrap_or_default()).await;
        self.world.emit(Event::SigningIn(site));
        Ok(())
    }

    pub(super) fn check_not_signing_in(&self) -> Result<(), Problem> {
        self.signing_in.borrow().as_ref().map_or(Ok(()), |_| Err(Problem::SigningIn))
    }
}
