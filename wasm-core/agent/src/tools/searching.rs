//! Web search: the model's provider's own where it has one, and otherwise a service's.

use gannet_llm::{Client, Hit};
use gannet_protocol::{
    journal::{Outcome, Spent},
    web::WebError,
};
use gannet_services::search::search;

use super::{Performed, Tools};
use crate::{policy::Effect, world::World};

impl<W: World> Tools<W> {
    pub(super) async fn search(&self, query: String) -> Performed {
        let listed = |summary: &str, hits: &[Hit], spent| {
            let for_model = self.web_tools.list_hits(summary, hits, self.room.get().for_part(), self.fence())?;
            Ok(Outcome { for_model, spent, ..Outcome::default() })
        };
        let (settings, transport) = (&self.gate.settings, self.world.transport());
        if let Some(endpoint) = settings.own_search() {
            self.gate.pass(Effect::Search { service: endpoint.provider.label(), query: &query }).await?;
            match Client::new(transport, endpoint).search(&query).await {
                Ok(found) => {
                    return listed(&found.summary, &found.hits, Some(Spent { usage: found.usage, cost: found.cost }));
                }
                // Administrators can switch built-in search off. Only a service that the user chose may then be told.
                Err(_) if settings.web.search.is_some() => {}
                Err(failure) => return Err(failure.into()),
            }
        }
        let service = settings.web.search_service().ok_or(WebError::NoSearchService)?;
        self.gate.pass(Effect::Search { service, query: &query }).await?;
        listed("", &Box::pin(search(transport, &query, &settings.web)).await?, None)
    }
}
