//! Five search services behind one function. Each gets the query and its key, and nothing else.

use std::time::Duration;

use gannet_llm::{Hit, HttpRequest, Transport};
use gannet_protocol::web::{
    SearchProvider::{self, Brave, Exa, Searxng, Serper, Tavily},
    SearchService, WebError,
};
use serde_json::json;
use url::Url;

use super::{Listing, MAX_HITS, MAX_SNIPPET_CHARS};
use crate::service::{Answer, Service, get, post};

/// Brave's free plan allows one search a second, and a model often asks for several at once.
const BRAVE_PAUSE: Duration = Duration::from_millis(1100);
const BRAVE_RETRIES: usize = 3;

pub async fn search(transport: &impl Transport, query: &str, chosen: &SearchService) -> Result<Vec<Hit>, WebError> {
    let provider = chosen.provider;
    let service = Service { name: provider.name(), key: &chosen.key, time: Duration::from_secs(20) };
    let format = Format::of(provider);
    let url = endpoint(service.base(&chosen.base_url, format.origin)?, format.path);

    let ask = || service.ask(transport, request(url.clone(), chosen, query));
    let mut answer = ask().await?;
    for _ in 0..BRAVE_RETRIES {
        if provider == Brave && answer.json["error"]["code"] == "RATE_LIMITED" {
            transport.pause(BRAVE_PAUSE).await;
            answer = ask().await?;
        }
    }
    if answer.status != 200 || !answer.json.is_object() {
        return Err(failure(provider, &service, &answer));
    }

    let hits = format.listing.hits(&answer.json);
    match answer.json["unresponsive_engines"].as_array() {
        _ if !hits.is_empty() => Ok(hits),
        Some(engines) if !engines.is_empty() => Err(service.blocked()),
        _ => Err(WebError::NoResults),
    }
}

struct Format {
    origin: &'static str,
    path: &'static str,
    listing: Listing,
}

impl Format {
    fn of(provider: SearchProvider) -> Self {
        let usual = Listing::USUAL;
        let (origin, path, listing) = match provider {
            Brave => (
                "https://api.search.brave.com",
                "/res/v1/web/search",
                Listing { list: "/web/results", snippet: "description", ..usual },
            ),
            Tavily => ("https://api.tavily.com", "/search", usual),
            Serper => {
                ("https://google.serper.dev", "/search", Listing { list: "/organic", url: "link", snippet: "snippet" })
            }
            Exa => ("https://api.exa.ai", "/search", Listing { snippet: "text", ..usual }),
            Searxng => ("", "/search", usual),
        };
        Self { origin, path, listing }
    }
}

fn request(url: Url, service: &SearchService, query: &str) -> HttpRequest {
    let key = || service.key.reveal().to_owned();
    let asking = |more: &[(&str, &str)]| {
        let mut url = url.clone();
        url.query_pairs_mut().append_pair("q", query).extend_pairs(more);
        url
    };
    match service.provider {
        Brave => get(
            asking(&[("count", &MAX_HITS.to_string()), ("text_decorations", "false")]),
            [("x-subscription-token", key())],
        ),
        Tavily => post(
            url,
            [("authorization", format!("Bearer {}", key()))],
            &json!({ "query": query, "max_results": MAX_HITS }),
        ),
        Serper => post(url, [("x-api-key", key())], &json!({ "q": query, "num": MAX_HITS })),
        Exa => {
            let contents = json!({ "text": { "maxCharacters": MAX_SNIPPET_CHARS } });
            let body = json!({ "query": query, "numResults": MAX_HITS, "type": "auto", "contents": contents });
            post(url, [("x-api-key", key())], &body)
        }
        Searxng => get(asking(&[("format", "json")]), []),
    }
}

fn failure(provider: SearchProvider, service: &Service, answer: &Answer) -> WebError {
    let code = answer.json["error"]["code"].as_str().unwrap_or_default();
    match (provider, answer.status) {
        (Brave, 422) if code != "VALIDATION" || service.key.is_empty() => service.bad_key(),
        (Brave, 429) if code == "QUOTA_LIMITED" => service.quota_spent(),
        (Tavily, 432 | 433) => service.quota_spent(),
        (Serper, 400) if answer.message().to_lowercase().contains("credits") => service.quota_spent(),
        // Without JSON, the refusal comes from a firewall in front of the service.
        (Serper, 403) if answer.json.is_object() => service.bad_key(),
        (Searxng, 403) => WebError::SearxngJsonOff,
        _ => service.failure(answer),
    }
}

/// Appends the path, less any start of it that the user's address already ends with.
fn endpoint(mut base: Url, path: &str) -> Url {
    let given = base.path().trim_end_matches('/');
    let mut cuts = path.match_indices('/').map(|(at, _)| at).chain([path.len()]).rev();
    let overlap = cuts.find(|&cut| given.ends_with(&path[..cut])).unwrap_or_default();
    base.set_path(&format!("{given}{}", &path[overlap..]));
    base
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_may_hold_any_part_of_the_path() {
        for given in ["", "/", "/res/v1", "/res/v1/web/search/"] {
            let base = format!("http://localhost:1/brave{given}").parse().unwrap();
            assert_eq!(endpoint(base, "/res/v1/web/search").path(), "/brave/res/v1/web/search");
        }
    }
}
