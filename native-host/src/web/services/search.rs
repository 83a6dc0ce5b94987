//! Five search services behind one function. Each gets the query and its key, and nothing else.

use std::{collections::HashSet, time::Duration};

use gannet_llm::Hit;
use gannet_protocol::{
    address::is_web,
    web::{
        SearchProvider::{self, Brave, Exa, Searxng, Serper, Tavily},
        SearchService, WebError,
    },
};
use reqwest::{Client, RequestBuilder};
use serde_json::{Value, json};
use url::Url;

use super::{Answer, Service};

const MAX_HITS: usize = 8;
const MAX_SNIPPET_CHARS: usize = 500;
/// Brave's limits, which are the tightest.
const MAX_QUERY_CHARS: usize = 400;
const MAX_QUERY_WORDS: usize = 50;
/// Brave's free plan allows one search a second, and a model often asks for several at once.
const BRAVE_PAUSE: Duration = Duration::from_millis(1100);
const BRAVE_RETRIES: usize = 3;

pub async fn search(query: &str, chosen: &SearchService) -> Result<Vec<Hit>, WebError> {
    let provider = chosen.provider;
    let service = Service { name: provider.name(), key: &chosen.key, time: Duration::from_secs(20) };
    let format = Format::of(provider);
    let url = endpoint(service.base(&chosen.base_url, format.origin)?, format.path);
    let query = one_line(query, MAX_QUERY_WORDS, MAX_QUERY_CHARS);
    if query.is_empty() {
        return Err(WebError::NoResults);
    }

    let ask = || service.ask(&url, |client| request(&client, url.clone(), chosen, &query));
    let mut answer = ask().await?;
    for _ in 0..BRAVE_RETRIES {
        if provider == Brave && answer.json["error"]["code"] == "RATE_LIMITED" {
            tokio::time::sleep(BRAVE_PAUSE).await;
            answer = ask().await?;
        }
    }
    if answer.status != 200 || !answer.json.is_object() {
        return Err(failure(provider, &service, &answer));
    }

    let hits = format.hits(&answer.json);
    match answer.json["unresponsive_engines"].as_array() {
        _ if !hits.is_empty() => Ok(hits),
        Some(engines) if !engines.is_empty() => Err(service.blocked()),
        _ => Err(WebError::NoResults),
    }
}

/// Where a service is, and where its answer keeps things.
struct Format {
    origin: &'static str,
    path: &'static str,
    list: &'static str,
    url: &'static str,
    snippet: &'static str,
}

impl Format {
    fn of(provider: SearchProvider) -> Self {
        let usual = Self { origin: "", path: "/search", list: "/results", url: "url", snippet: "content" };
        match provider {
            Brave => Self {
                origin: "https://api.search.brave.com",
                path: "/res/v1/web/search",
                list: "/web/results",
                snippet: "description",
                ..usual
            },
            Tavily => Self { origin: "https://api.tavily.com", ..usual },
            Serper => {
                Self { origin: "https://google.serper.dev", list: "/organic", url: "link", snippet: "snippet", ..usual }
            }
            Exa => Self { origin: "https://api.exa.ai", snippet: "text", ..usual },
            Searxng => usual,
        }
    }

    fn hits(&self, answer: &Value) -> Vec<Hit> {
        let results = answer.pointer(self.list).and_then(Value::as_array).into_iter().flatten();
        let mut seen = HashSet::new();
        results
            .filter_map(|result| self.hit(result))
            .filter(|hit| seen.insert(hit.url.clone()))
            .take(MAX_HITS)
            .collect()
    }

    fn hit(&self, result: &Value) -> Option<Hit> {
        let url = Url::parse(result[self.url].as_str()?).ok().filter(is_web)?;
        let text = |field: &str| one_line(result[field].as_str().unwrap_or_default(), usize::MAX, MAX_SNIPPET_CHARS);
        let title = Some(text("title")).filter(|title| !title.is_empty()).or(url.host_str().map(str::to_owned))?;
        let date = ["age", "date", "publishedDate"].into_iter().map(text).find(|date| !date.is_empty());
        let snippet = date.map_or_else(|| text(self.snippet), |date| format!("{date}: {}", text(self.snippet)));
        Some(Hit { title, url: url.into(), snippet })
    }
}

fn request(client: &Client, url: Url, service: &SearchService, query: &str) -> RequestBuilder {
    let key = service.key.reveal();
    match service.provider {
        Brave => client
            .get(url)
            .header("X-Subscription-Token", key)
            .query(&json!({ "q": query, "count": MAX_HITS, "text_decorations": false })),
        Tavily => client.post(url).bearer_auth(key).json(&json!({ "query": query, "max_results": MAX_HITS })),
        Serper => client.post(url).header("X-API-KEY", key).json(&json!({ "q": query, "num": MAX_HITS })),
        Exa => client.post(url).header("x-api-key", key).json(&json!({
            "query": query,
            "numResults": MAX_HITS,
            "type": "auto",
            "contents": { "text": { "maxCharacters": MAX_SNIPPET_CHARS } },
        })),
        Searxng => client.get(url).query(&[("q", query), ("format", "json")]),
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

fn one_line(text: &str, words: usize, chars: usize) -> String {
    let line = text.split_whitespace().take(words).collect::<Vec<_>>().join(" ");
    line.chars().filter(|letter| !letter.is_control()).take(chars).collect()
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

    #[test]
    fn only_distinct_web_addresses_become_hits() {
        let answer = json!({ "results": [
            { "url": "javascript:alert(1)", "title": "Script" },
            { "title": "No address" },
            { "url": "https://a.example/x", "title": null, "text": "Two\n\u{1b}lines", "publishedDate": "2026-01-02" },
            { "url": "https://a.example/x", "title": "Again" },
        ]});
        let [Hit { title, url, snippet }] = &Format::of(Exa).hits(&answer)[..] else { panic!("not one hit") };
        assert_eq!([title, url, snippet], ["a.example", "https://a.example/x", "2026-01-02: Two lines"]);
    }
}
