//! A provider's own web search, as a request apart.
//!
//! It carries the query and nothing of the conversation, and its bulky results stay out of it.

use serde_json::json;

use super::{Client, question};
use crate::{
    Failure, Hit, Provider, Searched, Transport,
    address::Base,
    catalogue::search_fee,
    digest::Digest,
    wire::{Json, Purpose, hit},
};

const MOST_HITS: usize = 10;
const LONGEST_SNIPPET: usize = 500;
const BRIEF: &str = "Search the web for the user's query. Report in under 200 words what the results say, \
    with their dates and figures, and cite them. Add nothing from memory, and ask no questions.";

impl<T: Transport> Client<'_, T> {
    /// For an endpoint whose [`crate::Abilities`] say that it searches.
    pub async fn search(&self, query: &str) -> Result<Searched, Failure> {
        if !self.endpoint.abilities().searches {
            return Err(Failure::Rejected { detail: "this model has no search of its own".into() });
        }
        if self.endpoint.provider == Provider::Kimi {
            return self.search_with_kimi(query).await;
        }
        let prompt = question(BRIEF, query);
        let (mut draft, after) = self.persist(&prompt, Purpose::Search, &mut |_| {}).await?;
        let hits = distinct(draft.search.cited.drain(..).chain(draft.search.retrieved.drain(..)));
        if let Some(failure) = draft.search.failure.take().filter(|_| hits.is_empty()) {
            return Err(failure);
        }
        let reply = draft.into_reply(&prompt, self.endpoint, after);
        // Without a source, the text is the model's memory and not a finding.
        let summary = if hits.is_empty() { String::new() } else { reply.text };
        Ok(Searched { summary, hits, usage: reply.usage, cost: reply.cost })
    }

    async fn search_with_kimi(&self, query: &str) -> Result<Searched, Failure> {
        let url = Base::of(self.endpoint)?.join("/tools/search");
        let body = json!({"text_query": query, "limit": MOST_HITS, "include_content": false});
        let mut retries = 0;
        let found = loop {
            retries += 1;
            match self.fetch(url.clone(), Some(body.clone())).await {
                Ok(found) => break found,
                Err(complaint) => self.back_off(complaint, retries, Digest::EMPTY.and(query), &mut |_| {}).await?,
            }
        };
        let hits = distinct(found["search_results"].items().iter().map(|result| hit(result, "snippet")));
        Ok(Searched { hits, cost: Some(search_fee(Provider::Kimi)), ..Searched::default() })
    }
}

/// The first mention of each web address, with a title.
fn distinct(mentions: impl Iterator<Item = Hit>) -> Vec<Hit> {
    let mut hits: Vec<Hit> = Vec::new();
    for Hit { title, url, snippet } in mentions {
        let Some(address) = url::Url::parse(&url).ok().filter(|url| matches!(url.scheme(), "http" | "https")) else {
            continue;
        };
        if hits.len() < MOST_HITS && hits.iter().all(|hit| hit.url != address.as_str()) {
            // xAI gives no title, or the citation's number as one.
            let untitled = title.trim().bytes().all(|byte| byte.is_ascii_digit());
            let title = if untitled { address.host_str().unwrap_or_default().into() } else { title };
            hits.push(Hit { title, url: address.into(), snippet: snippet.chars().take(LONGEST_SNIPPET).collect() });
        }
    }
    hits
}
