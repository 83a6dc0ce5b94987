//! Web search, through the user's service or else those that need no key.

mod keyed;
mod keyless;

use std::collections::HashSet;

use gannet_llm::{Hit, Transport};
use gannet_protocol::{
    address::is_web,
    web::{WebError, WebSettings},
};
use serde_json::Value;
use url::Url;

const MAX_HITS: usize = 8;
const MAX_SNIPPET_CHARS: usize = 500;
/// Brave's limits, which are the tightest.
const MAX_QUERY_CHARS: usize = 400;
const MAX_QUERY_WORDS: usize = 50;

/// A query that was meant for the user's own service goes to no other.
pub async fn search(transport: &impl Transport, query: &str, settings: &WebSettings) -> Result<Vec<Hit>, WebError> {
    let query = one_line(query, MAX_QUERY_WORDS, MAX_QUERY_CHARS);
    match &settings.search {
        _ if query.is_empty() => Err(WebError::NoResults),
        Some(service) => keyed::search(transport, &query, service).await,
        None if settings.keyless_search => keyless::search(transport, &query, &settings.keyless_base_url).await,
        None => Err(WebError::NoSearchService),
    }
}

/// Where an answer keeps things.
struct Listing {
    list: &'static str,
    url: &'static str,
    snippet: &'static str,
}

impl Listing {
    const USUAL: Self = Self { list: "/results", url: "url", snippet: "content" };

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
        let text = |field: &str| {
            let text = result[field].as_str().or(result[field][0].as_str());
            one_line(text.unwrap_or_default(), usize::MAX, MAX_SNIPPET_CHARS)
        };
        let title = Some(text("title")).filter(|title| !title.is_empty()).or(url.host_str().map(str::to_owned))?;
        let date = ["age", "date", "publishedDate", "publish_date"].into_iter().map(text).find(|date| !date.is_empty());
        let snippet = date.map_or_else(|| text(self.snippet), |date| format!("{date}: {}", text(self.snippet)));
        Some(Hit { title, url: url.into(), snippet })
    }
}

fn one_line(text: &str, words: usize, chars: usize) -> String {
    let line = text.split_whitespace().take(words).collect::<Vec<_>>().join(" ");
    line.chars().filter(|letter| !letter.is_control()).take(chars).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_distinct_web_addresses_become_hits() {
        let answer = json!({ "results": [
            { "url": "javascript:alert(1)", "title": "Script" },
            { "title": "No address" },
            { "url": "https://a.example/x", "title": null, "content": "Two\n\u{1b}lines", "publishedDate": "2026-01-02" },
            { "url": "https://a.example/x", "title": "Again" },
        ]});
        let [Hit { title, url, snippet }] = &Listing::USUAL.hits(&answer)[..] else { panic!("not one hit") };
        assert_eq!([title, url, snippet], ["a.example", "https://a.example/x", "2026-01-02: Two lines"]);
    }
}
