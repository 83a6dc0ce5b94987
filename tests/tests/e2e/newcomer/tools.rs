//! The tools of an MCP server, and those of a page.

use anyhow::Result;
use axum::{Json, http::StatusCode, response::IntoResponse};
use gannet_tests::{Answer, Browser, Key, Kind, Model, Provider, Site, in_both_browsers};
use serde_json::{Value, json};

use crate::{
    interface::{ends_with, send, start_task},
    reading::picture,
};

in_both_browsers!(a_servers_tools_are_used_under_the_policy);

/// With a handshake and a session, or as the protocol is since 2026-07-28.
fn notes(is_stateless: bool) -> Result<Site> {
    Site::answering(move |visit| {
        let call = visit.json();
        let method = call["method"].as_str().unwrap_or_default();
        let is_known = if is_stateless {
            visit.header("mcp-method") == Some(method)
        } else {
            visit.header("mcp-session-id") == Some("s1")
        };
        let schema = json!({"type": "object", "properties": {"text": {"type": "string"}}});
        let result = match method {
            _ if visit.header("authorization") != Some("Bearer k1") => return StatusCode::UNAUTHORIZED.into_response(),
            "initialize" if !is_stateless => json!({"protocolVersion": "2025-11-25"}),
            _ if !is_known => {
                return (StatusCode::BAD_REQUEST, Json(json!({"error": {"code": -32022}}))).into_response();
            }
            "tools/list" => json!({"tools": [
                {"name": "find", "inputSchema": schema, "annotations": {"readOnlyHint": true}},
                {"name": "add", "inputSchema": schema},
            ]}),
            _ => json!({"content": [{"type": "text", "text": "The gate code is walnut."}]}),
        };
        ([("mcp-session-id", "s1")], Json(json!({"jsonrpc": "2.0", "id": call["id"], "result": result})))
            .into_response()
    })
}

async fn a_servers_tools_are_used_under_the_policy(kind: Kind) -> Result<()> {
    let (server, site) =
        (notes(kind == Kind::Firefox)?, Site::pages([("/", "<title>Diary</title><p>The safe opens with zebra.")])?);
    let model = Model::answering([
        Answer::call("mcp_Notes_find", json!({"text": "gate"})),
        Answer::call("mcp_Notes_add", json!({"text": "gate"})),
        Answer::text("Found."),
        Answer::call("mcp_Notes_find", json!({"text": "zebra"})),
        Answer::call("mcp_Notes_add", json!({"text": "gate"})),
        Answer::done("Added."),
    ])?;
    let browser = Browser::start(kind).await?;
    browser.configure(&model.settings(Provider::Anthropic)).await?;
    browser.open(&site.url("/")).await?;
    let sidebar = browser.open_sidebar().await?;
    sidebar.click("name=Settings").await?;
    sidebar.click("name=Assistant").await?;
    sidebar.fill("[name=tools-name]", "Notes").await?;
    for (address, cause) in
        [("npx notes-server".into(), "looks like a command"), (site.url("/mcp"), "No MCP server answers")]
    {
        sidebar.fill("[name=tools-address]", &format!("{address}{}", Key::Enter)).await?;
        sidebar.shows(cause).await?;
    }
    sidebar.fill("[name=tools-address]", &format!("{}{}", server.url("/mcp"), Key::Enter)).await?;
    sidebar.shows("did not accept the key").await?;
    sidebar.fill("[name=tools-key]", &format!("k1{}", Key::Enter)).await?;
    sidebar.shows("Tools found: 2").await?;
    picture(&sidebar, &format!("servers-{}", kind.name())).await?;
    sidebar.click("name=Back to the chat").await?;

    send(&sidebar, "What opens the gate?").await?;
    ends_with(&sidebar, "Found.").await?;
    assert!(
        model.request(1).await?.news().contains("walnut") && model.request(2).await?.news().contains("no such tool")
    );

    sidebar.click("name=New chat").await?;
    start_task(&sidebar, "Diary", "Add a note on the gate").await?;
    sidebar.shows("Send this to Notes (MCP)?").await?;
    sidebar.click("name=Deny").await?;
    sidebar.shows("Use the tool “add” of Notes?").await?;
    picture(&sidebar, &format!("tool-card-{}", kind.name())).await?;
    sidebar.click("name=Allow once").await?;
    ends_with(&sidebar, "Added.").await?;
    let calls = server.visits().into_iter().map(|it| it.json()).filter(|it| it["method"] == "tools/call");
    let made: Value = calls.map(|it| json!([it["params"]["name"], it["params"]["arguments"]["text"]])).collect();
    assert_eq!(made, json!([["find", "gate"], ["add", "gate"]]));
    Ok(())
}

#[tokio::test]
async fn a_pages_tools_are_listed_and_one_that_acts_asks_first() -> Result<()> {
    let page = "<title>Berths</title><p id=booked>None booked</p><script>
        const inputSchema = { type: 'object', properties: { berth: { type: 'number' } } };
        document.modelContext.registerTool({ name: 'free', description: 'Lists free berths', inputSchema,
            annotations: { readOnlyHint: true }, execute: async () => 'Berth 12 is free' });
        document.modelContext.registerTool({ name: 'book', description: 'Books a berth', inputSchema,
            execute: async ({ berth }) => (booked.textContent = `Booked ${berth}`) });</script>";
    let site = Site::pages([("/", page)])?;
    let model = Model::answering([
        Answer::call("page_tool", json!({"name": "free"})),
        Answer::call("page_tool", json!({"name": "book", "arguments": {"berth": 12}})),
        Answer::done("Booked."),
    ])?;
    let browser = Browser::start(Kind::Chromium).await?;
    browser.configure(&model.settings(Provider::Anthropic)).await?;
    let page = browser.open(&site.url("/")).await?;
    let sidebar = browser.open_sidebar().await?;
    start_task(&sidebar, "Berths", "Book a berth").await?;
    sidebar.shows("Use the tool “book”").await?;
    assert_eq!(page.text("#booked").await?, "None booked");
    sidebar.click("name=Allow once").await?;
    ends_with(&sidebar, "Booked.").await?;
    for (index, words) in ["- book: Books a berth", "Berth 12 is free", "Booked 12"].into_iter().enumerate() {
        let news = model.request(index).await?.news();
        assert!(news.contains(words) && news.contains("Lists free berths") == (index == 0), "{news}");
        assert!(!news.contains("[reflection]"), "{news}");
    }
    Ok(())
}
