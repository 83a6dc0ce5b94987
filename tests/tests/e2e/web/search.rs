//! `gannet search` against mocks of the five services.

use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;
use axum::{
    Json,
    http::StatusCode,
    response::{IntoResponse, Redirect},
};
use gannet_tests::{Answer, Gannet, Kind, Model, Provider, Ran, Site, Visit};
use serde_json::{Value, json};

use super::fails_with;

const KEY: &str = "search-key-4471";
const QUERY: &str = "tides & currents";

async fn search_at(provider: &str, service: &Site) -> Result<Ran> {
    let gannet = Gannet::new()?.env("SEARCH_PROVIDER", provider).env("SEARCH_API_KEY", KEY);
    gannet.env("SEARCH_BASE_URL", service.url("")).run(&["search", QUERY]).await
}

async fn search(provider: &str, status: u16, answer: Value) -> Result<(Ran, Visit)> {
    let status = StatusCode::from_u16(status)?;
    let service = Site::answering(move |_| (status, Json(answer.clone())))?;
    Ok((search_at(provider, &service).await?, service.visits().remove(0)))
}

/// The whole of a request, but for the headers that every request has.
fn all_of(visit: &Visit) -> String {
    let usual = ["accept", "accept-encoding", "content-length", "content-type", "host", "user-agent"];
    let is_browsers = |name: &str| name.starts_with("sec-") || ["accept-language", "connection"].contains(&name);
    let headers =
        visit.headers.iter().filter(|(name, _)| !usual.contains(&name.as_str()) && !is_browsers(name.as_str()));
    let headers: String = headers.map(|(name, value)| format!(" {name}={value:?}")).collect();
    format!("{} {}?{}{headers} {}", visit.method, visit.path, visit.query, visit.text()).replace(KEY, "KEY")
}

#[tokio::test]
async fn each_service_gets_the_query_and_its_key_and_nothing_else() -> Result<()> {
    let url = "https://tides.invalid/today";
    let hit = |link: &str, snippet: &str| json!([{ "title": "Tide tables", link: url, snippet: "High at noon" }]);
    for (provider, answer, expected) in [
        (
            "brave",
            json!({ "web": { "results": hit("url", "description") } }),
            r#"GET /res/v1/web/search?q=tides+%26+currents&count=8&text_decorations=false x-subscription-token="KEY" "#,
        ),
        (
            "tavily",
            json!({ "results": hit("url", "content") }),
            r#"POST /search? authorization="Bearer KEY" {"query":"tides & currents","max_results":8}"#,
        ),
        (
            "serper",
            json!({ "organic": hit("link", "snippet") }),
            r#"POST /search? x-api-key="KEY" {"q":"tides & currents","num":8}"#,
        ),
        (
            "exa",
            json!({ "results": hit("url", "text") }),
            r#"POST /search? x-api-key="KEY" {"query":"tides & currents","numResults":8,"type":"auto","contents":{"text":{"maxCharacters":500}}}"#,
        ),
        ("searxng", json!({ "results": hit("url", "content") }), "GET /search?q=tides+%26+currents&format=json "),
    ] {
        let (ran, visit) = search(provider, 200, answer).await?;
        let printed = ran.success()?;
        assert!(["Tide tables", url, "High at noon"].iter().all(|part| printed.contains(part)), "{printed}");
        assert_eq!(all_of(&visit), expected);
    }
    Ok(())
}

#[tokio::test]
async fn no_results_a_bad_key_a_spent_quota_and_a_block_are_told_apart() -> Result<()> {
    let (nothing, key, quota, block) = ("found nothing", "did not accept the key", "is spent", "is blocking");
    let code = |code: &str| json!({ "type": "ErrorResponse", "error": { "code": code } });
    let detail = json!({ "detail": { "error": "Refused" } });
    for (provider, status, answer, words) in [
        ("brave", 200, json!({ "type": "search" }), nothing),
        ("brave", 422, code("SUBSCRIPTION_TOKEN_INVALID"), key),
        ("brave", 429, code("QUOTA_LIMITED"), quota),
        ("brave", 403, Value::Null, block),
        ("tavily", 200, json!({ "results": [] }), nothing),
        ("tavily", 401, detail.clone(), key),
        ("tavily", 432, detail.clone(), quota),
        ("tavily", 433, detail.clone(), quota),
        ("tavily", 429, detail, block),
        ("serper", 200, json!({ "searchParameters": {} }), nothing),
        ("serper", 403, json!({ "message": "Unauthorized." }), key),
        ("serper", 400, json!({ "message": "Not enough credits" }), quota),
        ("serper", 429, Value::Null, block),
        ("exa", 200, json!({ "results": [] }), nothing),
        ("exa", 401, json!({ "error": "Invalid API key" }), key),
        ("exa", 402, json!({ "error": "Out of credits" }), quota),
        ("exa", 429, json!({ "error": "Slow down" }), block),
        ("exa", 500, json!({ "error": format!("Choked on {KEY}") }), "HTTP status 500 Choked on …"),
        ("searxng", 200, json!({ "results": [], "unresponsive_engines": [] }), nothing),
        ("searxng", 200, json!({ "results": [], "unresponsive_engines": [["google", "CAPTCHA"]] }), block),
        ("searxng", 429, Value::Null, block),
        ("searxng", 403, Value::Null, "Add `json` to `search.formats`"),
        ("searxng", 200, json!("<html>"), "not in the expected format"),
    ] {
        fails_with(search(provider, status, answer).await?.0, words)?;
    }
    fails_with(Gannet::new()?.run(&["search", QUERY]).await?, "SEARCH_PROVIDER")
}

#[tokio::test]
async fn braves_one_search_a_second_is_waited_out() -> Result<()> {
    let asked = AtomicBool::new(false);
    let service = Site::answering(move |_| match asked.swap(true, Ordering::Relaxed) {
        false => (StatusCode::TOO_MANY_REQUESTS, Json(json!({ "error": { "code": "RATE_LIMITED" } }))).into_response(),
        true => Json(json!({ "web": { "results": [{ "url": "https://late.invalid/" }] } })).into_response(),
    })?;
    assert!(search_at("brave", &service).await?.success()?.contains("late.invalid"));
    Ok(())
}

#[tokio::test]
async fn a_key_does_not_follow_a_redirect() -> Result<()> {
    let elsewhere = Site::pages([("/", "")])?;
    let target = elsewhere.url("/");
    fails_with(search_at("exa", &Site::answering(move |_| Redirect::temporary(&target))?).await?, "307")?;
    assert_eq!(elsewhere.connections(), 0);
    Ok(())
}

#[tokio::test]
async fn ask_gives_each_service_only_its_own_share() -> Result<()> {
    let url = "https://tides.invalid/today";
    let service = Site::answering(move |_| Json(json!({ "organic": [{ "title": "Tides", "link": url }] })))?;
    let jina = Site::answering(|_| Json(json!({ "data": { "content": "High at noon" } })))?;
    let model = Model::answering([
        Answer::call("web_search", json!({ "query": QUERY })),
        Answer::call("read_page", json!({ "url": url })),
        Answer::text("At noon [1]."),
    ])?;
    let gannet = Gannet::new()?.model(&model, Provider::Custom).env("LLM_API_KEY", Model::KEY);
    let gannet = gannet.env("SEARCH_PROVIDER", "serper").env("SEARCH_API_KEY", KEY);
    let gannet = gannet.env("SEARCH_BASE_URL", service.url("")).env("JINA_BASE_URL", jina.url(""));
    let asking = ["ask", "My diary says Tuesday. When is high water?"];
    let printed = gannet.env("READING_MODE", "automatic").run_in(Kind::Chromium, &[], &asking).await?.success()?;

    assert!(printed.contains("At noon"), "{printed}");
    let last = model.request(2).await?;
    assert!(last.news().contains("High at noon") && !last.visit.text().contains(KEY));
    let received = |site: &Site| site.visits().iter().map(all_of).collect::<Vec<_>>();
    assert_eq!(received(&service), [r#"POST /search? x-api-key="KEY" {"q":"tides & currents","num":8}"#]);
    assert_eq!(received(&jina), [format!(r#"GET /{url}? dnt="1" x-timeout="30" "#)]);
    Ok(())
}
