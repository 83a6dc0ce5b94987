//! Web search: the model's provider's own where it has one, and otherwise the user's service.

use gannet_llm::{Client, Hit};
use gannet_page::tokens;
use gannet_protocol::{
    address::is_web,
    journal::{Outcome, Source, Spent, Told},
    web::{WebError, WebReply, WebRequest},
};
use url::Url;

use super::{Performed, ToolError, Tools, outcome};
use crate::world::World;

const MOST_HITS: usize = 10;

impl<W: World> Tools<W> {
    pub(super) async fn search(&self, query: String) -> Performed {
        let settings = &self.gate.settings;
        let endpoint = settings.connection().map(|connection| &connection.endpoint);
        if let Some(endpoint) = endpoint.filter(|endpoint| endpoint.abilities().searches) {
            match Client::new(self.world.transport(), endpoint).search(&query).await {
                Ok(found) => {
                    let spent = Some(Spent { usage: found.usage, cost: found.cost });
                    return Ok(Outcome {
                        told: self.tell_of_hits(&found.summary, &found.hits)?,
                        spent,
                        ..Outcome::default()
                    });
                }
                // Administrators can switch built-in search off.
                Err(_) if settings.web.search.is_some() => {}
                Err(failure) => return Err(failure.into()),
            }
        }
        let WebReply::Hits(hits) = self.host(WebRequest::Search(query)).await? else { return Err(ToolError::Garbled) };
        Ok(outcome(self.tell_of_hits("", &hits)?))
    }

    fn tell_of_hits(&self, summary: &str, hits: &[Hit]) -> Result<Told, WebError> {
        let is_page = |hit: &&Hit| Url::parse(&hit.url).is_ok_and(|url| is_web(&url));
        let hits: Vec<&Hit> = hits.iter().filter(is_page).take(MOST_HITS).collect();
        if hits.is_empty() && summary.is_empty() {
            return Err(WebError::NoResults);
        }
        let budget = self.room.get().for_part() / 2;
        let sources: Vec<Source> = hits.iter().map(|hit| self.shelf.source(&hit.title, &hit.url)).collect();
        let mut text = tokens::clip(summary, budget).to_owned();
        for (hit, Source { number, title, url }) in hits.iter().zip(&sources) {
            let snippet = tokens::clip(&hit.snippet, budget / MOST_HITS);
            text += &format!("\n\n[{number}] {} <{url}>\n{snippet}", tokens::clip(title, 40));
        }
        let folded = Some("[Old search results were shortened.]".to_owned());
        Ok(Told { text: self.fence().block(text.trim_start()), folded, sources, ..Told::default() })
    }
}
