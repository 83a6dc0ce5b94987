//! Web search: the model's provider's own where it has one, and otherwise the user's service.

use gannet_llm::{Client, Endpoint, Hit, Provider};
use gannet_protocol::journal::{Outcome, Spent};

use super::{Performed, Tools};
use crate::{policy::Effect, web_tools::WebTools, world::World};

impl<W: World> Tools<W> {
    pub(super) async fn search(&self, query: String) -> Performed {
        let listed = |summary: &str, hits: &[Hit], spent| {
            let for_model = self.web_tools.list_hits(summary, hits, self.room.get().for_part(), self.fence())?;
            Ok(Outcome { for_model, spent, ..Outcome::default() })
        };
        let settings = &self.gate.settings;
        let endpoint = settings.connection().map(|connection| &connection.endpoint);
        // Google's terms restrict what is done with the links that Gemini's search returns.
        let is_preferred = |endpoint: &&Endpoint| {
            endpoint.abilities().searches && !(endpoint.provider == Provider::Gemini && settings.web.search.is_some())
        };
        if let Some(endpoint) = endpoint.filter(is_preferred) {
            self.gate.pass(Effect::Search { service: endpoint.provider.label(), query: &query }).await?;
            match Client::new(self.world.transport(), endpoint).search(&query).await {
                Ok(found) => {
                    return listed(&found.summary, &found.hits, Some(Spent { usage: found.usage, cost: found.cost }));
                }
                // Administrators can switch built-in search off.
                Err(_) if settings.web.search.is_some() => {}
                Err(failure) => return Err(failure.into()),
            }
        }
        let host = self.host()?;
        if let Some(service) = &settings.web.search {
            self.gate.pass(Effect::Search { service: service.provider.name(), query: &query }).await?;
        }
        listed("", &WebTools::search(&host, query).await?, None)
    }
}
