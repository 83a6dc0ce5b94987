//! The services that invite agents to search without an account. Each limits that, so the next takes over.

use std::time::Duration;

use gannet_llm::{Hit, Secret, Transport};
use gannet_protocol::web::WebError;
use serde_json::{Value, json};

use super::{Listing, MAX_HITS};
use crate::{
    mcp::Session,
    service::{Service, post},
};

#[derive(Clone, Copy)]
enum Keyless {
    Tavily,
    Parallel,
    Exa,
}

/// A `gateway` stands for all three, each below its name.
pub async fn search(transport: &impl Transport, query: &str, gateway: &str) -> Result<Vec<Hit>, WebError> {
    for service in [Keyless::Tavily, Keyless::Parallel, Keyless::Exa] {
        match service.ask(transport, query, gateway).await {
            Ok(hits) if hits.is_empty() => return Err(WebError::NoResults),
            Ok(hits) => return Ok(hits),
            Err(_) => {}
        }
    }
    Err(WebError::KeylessSpent)
}

impl Keyless {
    async fn ask(self, transport: &impl Transport, query: &str, gateway: &str) -> Result<Vec<Hit>, WebError> {
        let (name, origin, path) = match self {
            Self::Tavily => ("tavily", "https://api.tavily.com", "search"),
            Self::Parallel => ("parallel", "https://search.parallel.ai", "mcp"),
            Self::Exa => ("exa", "https://mcp.exa.ai", "mcp"),
        };
        let service = Service { name, key: &Secret::default(), time: Duration::from_secs(10) };
        let through = (!gateway.is_empty()).then(|| format!("{}/{name}/{path}", gateway.trim_end_matches('/')));
        let url = service.base(&through.unwrap_or_default(), &format!("{origin}/{path}"))?;
        let call = async |tool, arguments| {
            let session = Session::open(transport, &service, url.clone()).await?;
            session.call(transport, &service, tool, &arguments).await
        };
        let (answer, listing) = match self {
            Self::Tavily => {
                let body = json!({ "query": query, "max_results": MAX_HITS });
                let request = post(url.clone(), [("x-tavily-access-mode", "keyless".into())], &body);
                (service.ask(transport, request).await?.json, Listing::USUAL)
            }
            Self::Parallel => {
                let text = call("web_search", json!({ "objective": query, "search_queries": [query] })).await?;
                (serde_json::from_str(&text).unwrap_or_default(), Listing { snippet: "excerpts", ..Listing::USUAL })
            }
            Self::Exa => {
                let text = call("web_search_exa", json!({ "query": query, "numResults": MAX_HITS })).await?;
                (exa_results(&text), Listing::USUAL)
            }
        };
        answer["results"].is_array().then(|| listing.hits(&answer)).ok_or_else(|| service.quota_spent())
    }
}

/// Exa answers in prose, also to say that its limit is reached. That has no results.
fn exa_results(text: &str) -> Value {
    let result = |block: &str| {
        let field = |name| block.lines().find_map(|line| line.strip_prefix(name)).map(str::trim);
        let content = ["\nHighlights:", "\nText:"].iter().find_map(|mark| Some(block.split_once(mark)?.1));
        Some(json!({ "title": field("Title:"), "url": field("URL:")?, "content": content }))
    };
    let results: Vec<Value> = text.split("\n---\n").filter_map(result).collect();
    json!({ "results": (!results.is_empty()).then_some(results) })
}
