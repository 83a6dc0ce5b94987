//! `gannet mcp`, under the official client.

use std::process::Stdio;

use anyhow::{Context, Result};
use gannet_tests::{Gannet, Kind, Launch, Running, Site, eventually, project};
use serde_json::{Value, json};
use tokio::{
    io::{AsyncWriteExt, BufReader, Lines},
    process::{Child, ChildStdout},
};

use super::{as_user, chromium_of, gone, lines_of, next_line};

const FORM: &str =
    "<title>Contact</title><form method=post action=/sent><textarea name=text aria-label=Message></textarea>
    <button>Send</button></form>";

struct Client {
    node: Child,
    results: Lines<BufReader<ChildStdout>>,
    tools: Value,
}

impl Client {
    async fn start(gannet: &Gannet, options: &[&str]) -> Result<Self> {
        let programs = [project("tests/mcp/client.mjs"), project("dist/gannet")];
        let mut node = as_user(gannet, "node").args(programs).arg("mcp").args(options).spawn()?;
        let mut results = lines_of(&mut node.stdout)?;
        let tools = serde_json::from_str::<Value>(&next_line(&mut results).await?)?["tools"].take();
        Ok(Self { node, results, tools })
    }

    async fn call(&mut self, name: &str, arguments: Value) -> Result<Value> {
        let call = format!("{}\n", json!({"name": name, "arguments": arguments}));
        self.node.stdin.as_mut().context("no input")?.write_all(call.as_bytes()).await?;
        Ok(serde_json::from_str(&next_line(&mut self.results).await?)?)
    }

    async fn text(&mut self, name: &str, arguments: Value) -> Result<String> {
        Ok(self.call(name, arguments).await?["content"][0]["text"].as_str().context("no text")?.to_owned())
    }
}

fn ref_of<'a>(snapshot: &'a str, element: &str) -> Option<&'a str> {
    snapshot.split_once(element)?.1.split_once("[ref=")?.1.split(']').next()
}

#[tokio::test]
async fn reading_and_search_need_no_browser() -> Result<()> {
    let results = r#"{"results": [{"title": "Gannets", "url": "https://birds.example/", "content": "They dive."}]}"#;
    let site = Site::pages([("/", "<h1>Colonies</h1><p>Bass Rock is the largest."), ("/search", results)])?;
    let unlisted = Site::pages([("/", "private")])?;
    let gannet = Gannet::new()?.env("GANNET_CHROMIUM", "absent").env("GANNET_FIREFOX", "absent");
    let gannet = gannet.env("SEARCH_PROVIDER", "searxng").env("SEARCH_BASE_URL", site.url("/"));
    let mut client = Client::start(&gannet, &["--local", &site.address()]).await?;

    let names: Vec<_> =
        client.tools.as_array().context("no tools")?.iter().filter_map(|tool| tool["name"].as_str()).collect();
    let contract = "web_search read_page table look save_image observe navigate click hover type select press scroll \
        drag dialog tab wait extract watch page_tool note ask_user done routine";
    assert_eq!(names.join(" "), contract);

    assert!(client.text("read_page", json!({"url": site.url("/")})).await?.contains("Bass Rock is the largest."));
    assert!(client.text("web_search", json!({"query": "gannets"})).await?.contains("https://birds.example/"));
    let refused = client.call("read_page", json!({"url": unlisted.url("/")})).await?;
    assert_eq!((&refused["isError"], unlisted.connections()), (&json!(true), 0));
    assert!(client.text("click", json!({})).await?.starts_with("Error: it needs a `ref`"));
    assert!(client.text("observe", json!({})).await?.starts_with("Error: Chromium is not installed"));
    Ok(())
}

#[tokio::test]
async fn a_program_records_a_routine_and_its_user_is_asked_at_each_run() -> Result<()> {
    let site = Site::pages([("/", FORM), ("/sent", "Sent.")])?;
    let (gannet, options) =
        (Gannet::new()?.env("USER_ANSWER", "accept"), ["--profile", "profile", "--local", &site.address()]);
    let mut client = Client::start(&gannet, &options).await?;
    client.text("routine", json!({"action": "record", "request": "Write Ahoy to the office"})).await?;
    let page = client.text("navigate", json!({"url": site.url("/")})).await?;
    client.text("type", json!({"ref": ref_of(&page, "textbox"), "text": "Ahoy"})).await?;
    client.text("click", json!({"ref": ref_of(&page, "button")})).await?;
    let saved = client.text("routine", json!({"action": "save", "name": "Write"})).await?;
    assert!(saved.contains("message = Ahoy") && saved.contains("May press \"Send\""), "{saved}");

    let run = json!({"action": "run", "name": "write", "rows": [{"message": "One"}, {"message": 2}]});
    assert!(client.text("routine", run.clone()).await?.contains("Row 2: Done."));
    let schedule = json!({"action": "schedule", "name": "Write", "at": "9:00", "on": "mon-fri"});
    assert!(client.text("routine", schedule.clone()).await?.contains("fri at 9:00"));

    let file = client.text("routine", json!({"action": "export", "name": "Write"})).await?.replace("Ahoy", "Avast");
    let file: String = file.lines().filter(|line| !line.contains("data-")).collect();
    let edited = client.text("routine", json!({"action": "import", "name": "Write", "file": file})).await?;
    assert!(edited.contains("message = Avast"), "{edited}");

    let gannet = gannet.env("USER_ANSWER", "decline");
    let mut stranger = Client::start(&gannet, &options).await?;
    assert!(stranger.text("routine", run).await?.contains("it was not allowed"));
    assert_eq!(stranger.text("routine", schedule).await?, "Error: the user said no");
    let sent: Vec<_> = site.visits().iter().filter(|visit| visit.path == "/sent").map(|visit| visit.text()).collect();
    assert_eq!(sent, ["text=Ahoy", "text=One", "text=2"]);
    Ok(())
}

#[tokio::test]
async fn tab_tools_start_a_browser_and_cards_go_to_the_clients_user() -> Result<()> {
    let site = Site::pages([("/", FORM), ("/sent", "Sent.")])?;
    let gannet = Gannet::new()?.env("USER_ANSWER", "accept");
    let mut client = Client::start(&gannet, &["--profile", "profile", "--local", &site.address()]).await?;

    let picture = client.call("look", json!({"url": site.url("/")})).await?;
    assert_eq!(picture["content"][0]["mimeType"], "image/png", "{picture}");
    assert!(!gannet.home().join("profile").exists());

    let page = client.text("navigate", json!({"url": site.url("/")})).await?;
    client.call("type", json!({"ref": ref_of(&page, "textbox \"Message\""), "text": "Hello"})).await?;
    let sent = client.call("click", json!({"ref": ref_of(&page, "button \"Send\"")})).await?;
    assert!(sent["asked"][0].as_str().is_some_and(|card| card.starts_with("Press \"Send\"")), "{sent}");
    assert_eq!(site.visited("/sent").await?.text(), "text=Hello");
    assert!(client.text("navigate", json!({"url": "file:///"})).await?.starts_with("Error:"));

    let browser = chromium_of(&gannet.home().join("profile"));
    client.node.wait().await?;
    gone(browser).await
}

#[tokio::test]
async fn the_users_own_browser_takes_calls_only_while_that_is_switched_on() -> Result<()> {
    let site = Site::pages([("/", FORM), ("/sent", "Sent.")])?;
    let browser = Launch::new(Kind::Chromium).with_host().start().await?;
    let page = browser.open_tab(&browser.extension_url("pages/sidebar.html")).await?;
    page.click("name=Settings").await?;
    page.click("name=Assistant").await?;
    let switch = async || page.click("name=Let other agents use this browser through MCP").await;
    let gannet =
        Gannet::new()?.env("HOME", browser.home()).env("GANNET_CHROMIUM", "absent").env("GANNET_FIREFOX", "absent");
    let mut client = Client::start(&gannet, &["--local", &site.address()]).await?;
    let mut answer_with = async |words: &str| {
        let navigate = json!({"url": site.url("/")});
        eventually(words, async || {
            Ok(Some(client.text("navigate", navigate.clone()).await?).filter(|text| text.contains(words)))
        })
        .await
    };

    answer_with("Chromium is not installed").await?;
    switch().await?;
    answer_with("button \"Send\"").await?;

    // The way in is opened again after either of its keepers has been killed.
    browser.kill_worker().await?;
    answer_with("button \"Send\"").await?;
    Running::kill_those(browser.home(), Running::is_host)?;
    answer_with("button \"Send\"").await?;

    switch().await?;
    answer_with("Chromium is not installed").await.map(drop)
}

#[tokio::test]
async fn a_client_that_cannot_ask_its_user_denies_cards() -> Result<()> {
    let site = Site::pages([("/", FORM), ("/sent", "Sent.")])?;
    let gannet = Gannet::new()?;
    let mut client = Client::start(&gannet, &["--local", &site.address()]).await?;

    let page = client.text("navigate", json!({"url": site.url("/")})).await?;
    let denied = client.text("click", json!({"ref": ref_of(&page, "button \"Send\"")})).await?;
    assert!(denied.starts_with("Error:") && denied.contains("--yes"), "{denied}");
    assert!(site.visits().iter().all(|visit| visit.path != "/sent"));
    client.node.wait().await?;
    Ok(())
}

#[tokio::test]
async fn the_protocol_that_is_agreed_on_lets_the_server_ask_the_user() -> Result<()> {
    let mut server = Gannet::new()?.command(&["mcp"]).stdin(Stdio::piped()).spawn()?;
    let params =
        json!({"protocolVersion": "2026-07-28", "capabilities": {}, "clientInfo": {"name": "new", "version": "1"}});
    let greeting = format!("{}\n", json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": params}));
    server.stdin.as_mut().context("no input")?.write_all(greeting.as_bytes()).await?;
    let reply: Value = serde_json::from_str(&next_line(&mut lines_of(&mut server.stdout)?).await?)?;
    assert_eq!(reply["result"]["protocolVersion"], "2025-11-25");
    Ok(())
}

#[tokio::test]
async fn a_client_of_the_newest_protocol_is_offered_one_that_can_carry_a_card() -> Result<()> {
    let gannet = Gannet::new()?;
    let mut server = gannet.command(&["mcp"]).stdin(Stdio::piped()).spawn()?;
    let meta = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientInfo": {"name": "tests", "version": "1"},
        "io.modelcontextprotocol/clientCapabilities": {"elicitation": {}},
    });
    let request = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/list", "params": {"_meta": meta}});
    server.stdin.as_mut().context("no input")?.write_all(format!("{request}\n").as_bytes()).await?;
    let reply: Value = serde_json::from_str(&next_line(&mut lines_of(&mut server.stdout)?).await?)?;
    let offered = reply["error"]["data"]["supported"].as_array().with_context(|| reply.to_string())?;
    assert_eq!(offered.iter().filter_map(Value::as_str).max(), Some("2025-11-25"));
    Ok(())
}
