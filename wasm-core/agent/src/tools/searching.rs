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
        if let Some(endpoint) = endpoint.filter(|it| searches_itself(it, settings.web.search.is_some())) {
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

/// Google's terms restrict what is done with the links that Gemini's search returns.
fn searches_itself(endpoint: &Endpoint, has_service: bool) -> bool {
    endpoint.abilities().searches && !(endpoint.provider == Provider::Gemini && has_service)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_users_service_comes_before_geminis_search_and_after_any_other() {
        let searches =
            |provider, has_service| searches_itself(&Endpoint { provider, ..Endpoint::default() }, has_service);
        assert!(searches(Provider::Anthropic, true) && searches(Provider::Gemini, false));
        assert!(!searches(Provider::Gemini, true));
    }
}
