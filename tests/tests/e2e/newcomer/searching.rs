//! Searching and reading with neither a key nor the host.

use anyhow::Result;
use axum::{
    Json,
    http::StatusCode,
    response::{Html, IntoResponse, Redirect, Response},
};
use gannet_protocol::settings::Settings;
use gannet_tests::{Answer, Browser, Gannet, Kind, Launch, Model, Provider, Site, Visit, in_both_browsers};
use serde_json::{Value, json};

use crate::{
    interface::{ends_with, send},
    reading::picture,
    web::fails_with,
};

in_both_browsers!(a_first_answer_with_a_search_takes_one_click_and_the_question);

const PAGE: &str =
    "<title>Tides</title><main><p>High water is at seven sharp, and the harbour opens an hour before that.";

/// Stands for the three services, of which the first `spent` have reached their limits.
fn gateway(spent: usize, found: String) -> Result<Site> {
    Site::answering(move |visit| match &*visit.path {
        "/tavily/search" if spent < 1 && visit.header("x-tavily-access-mode") == Some("keyless") => {
            Json(json!({"results": [{"title": "From Tavily", "url": found, "content": "Tides"}]})).into_response()
        }
        "/parallel/mcp" if spent < 2 => mcp(
            visit,
            &json!({"results": [{"title": "From Parallel", "url": found, "excerpts": ["Tides"]}]}).to_string(),
        ),
        "/exa/mcp" if spent < 3 => mcp(visit, &format!("Title: From Exa\nURL: {found}\nHighlights:\nTides\n\n---\n")),
        "/exa/mcp" => mcp(visit, "The free limit is reached. Get a key at https://exa.invalid/keys"),
        _ => StatusCode::TOO_MANY_REQUESTS.into_response(),
    })
}

fn mcp(visit: &Visit, text: &str) -> Response {
    let result: Value = match visit.json()["method"].as_str() {
        Some("initialize") => json!({"protocolVersion": "2025-06-18"}),
        Some("tools/call") => json!({"content": [{"type": "text", "text": text}]}),
        _ => return StatusCode::ACCEPTED.into_response(),
    };
    let event =
        format!("event: message\ndata: {}\n\n", json!({"jsonrpc": "2.0", "id": visit.json()["id"], "result": result}));
    ([("content-type", "text/event-stream")], event).into_response()
}

async fn a_first_answer_with_a_search_takes_one_click_and_the_question(kind: Kind) -> Result<()> {
    let site = Site::answering(|visit| match &*visit.path {
        "/" => ([("set-cookie", "me=1")], Html("Signed in")).into_response(),
        "/old" => Redirect::to("/tides").into_response(),
        _ => Html(PAGE).into_response(),
    })?;
    let (services, found) = (gateway(1, site.url("/old"))?, site.url("/old"));
    let model = Model::scripted(move |request| match request.news() {
        news if news.contains("high water?") => Answer::call("web_search", json!({"query": "high water"})),
        news if news.contains("From Parallel") => Answer::call("read_page", json!({"url": found})),
        news if news.contains("seven sharp") => Answer::text("At seven [2]."),
        _ => Answer::text("OK"),
    })?;
    let browser = Launch::new(kind).local_model(Provider::LmStudio, &model).start().await?;
    let mut settings = Settings::default();
    settings.web.keyless_base_url = services.url("");
    settings.web.local_servers.add(&site.address())?;
    browser.configure(&settings).await?;
    browser.open(&site.url("/")).await?;
    let sidebar = browser.open_sidebar().await?;
    sidebar.shows("is running on this computer").await?;
    picture(&sidebar, &format!("first-run-{}", kind.name())).await?;

    sidebar.click(".note.good button").await?;
    sidebar.shows("Tavily, Parallel, Exa").await?;
    sidebar.until("document.activeElement.id === 'box'").await?;
    send(&sidebar, "When is high water?").await?;
    ends_with(&sidebar, "At seven").await?;
    picture(&sidebar, &format!("first-answer-{}", kind.name())).await?;
    let visits = [site.visited("/old").await?, site.visited("/tides").await?].into_iter().chain(services.visits());
    assert!(visits.into_iter().all(|visit| visit.header("cookie").or(visit.header("authorization")).is_none()));

    sidebar.click(".banner.keyless button").await?;
    sidebar.until("!document.querySelector('.banner.keyless')").await.map(drop)
}

#[tokio::test]
async fn each_service_takes_over_from_the_last_and_the_user_is_told_once() -> Result<()> {
    let mut gannet = Gannet::new()?.env("SEARCH_PROVIDER", "keyless");
    for (spent, name) in ["Tavily", "Parallel", "Exa", ""].into_iter().enumerate() {
        let services = gateway(spent, "https://tides.invalid/".into())?;
        gannet = gannet.env("SEARCH_BASE_URL", services.url(""));
        let ran = gannet.run(&["search", "tides"]).await?;
        assert_eq!(ran.stderr.contains("queries go to"), spent == 0, "{ran:?}");
        match name {
            "" => fails_with(ran, "have reached their limits")?,
            name => assert_eq!(ran.success()?, format!("1. From {name}\n   https://tides.invalid/\n   Tides\n")),
        }
    }
    Ok(())
}

#[tokio::test]
async fn the_browsers_own_model_searches_and_says_that_it_is_small() -> Result<()> {
    const MOCK: &str = r#"globalThis.LanguageModel = {
        availability: async () => "available",
        create: async () => ({ destroy() {}, async *promptStreaming([{ content }]) {
            if (content.includes("high water?")) yield '{"name": "web_search", "arguments": {"query": "high water"}}';
            else yield* content.includes("From Tavily") ? ["At ", "seven."] : ["OK"];
        } }),
    }"#;
    let (browser, services) = (Browser::start(Kind::Chromium).await?, gateway(0, "https://tides.invalid/".into())?);
    let mut settings = Settings::default();
    settings.web.keyless_base_url = services.url("");
    browser.configure(&settings).await?;
    let sidebar = browser.open_sidebar().await?;
    sidebar.shows("Connect a model").await?;
    browser.run_in_worker(MOCK).await?;
    sidebar.run(MOCK).await?;
    sidebar.click("name=Settings").await?;
    sidebar.click("#screen .note.good button").await?;
    sidebar.shows("Add a connection").await?;
    sidebar.click("name=Back to the chat").await?;
    send(&sidebar, "When is high water?").await?;
    ends_with(&sidebar, "At seven.").await?;
    sidebar.click("name=Task").await?;
    sidebar.shows("will often lose its way in a task").await
}
