//! The web tools, the list of local servers and the budget, in a task.

use anyhow::Result;
use gannet_tests::{Answer, Gannet, Kind, Model, Provider, Site, in_both_browsers};
use serde_json::json;

use super::{PNG, fails_with};

in_both_browsers!(a_task_uses_every_web_tool_and_opens_only_listed_servers);

async fn a_task_uses_every_web_tool_and_opens_only_listed_servers(kind: Kind) -> Result<()> {
    let (start, unlisted) = (Site::pages([("/", "<p>Start"), ("/next", "<p>Further on")])?, Site::pages([("/", "")])?);
    let (listed, picture) = (Site::pages([("/", "<p>High water is at noon.")])?, Site::answering(|_| PNG)?);
    let at = |tool, site: &Site, path| Answer::call(tool, json!({"url": site.url(path)}));
    let model = Model::answering([
        Answer::call("web_search", json!({"query": "tides"})),
        Answer::text("Twice a day.").citing("Tide tables", "https://tides.invalid/"),
        at("read_page", &listed, "/"),
        at("look", &listed, "/"),
        at("save_image", &picture, "/"),
        at("navigate", &unlisted, "/"),
        at("navigate", &start, "/next"),
        at("navigate", &listed, "/"),
        Answer::done("At noon."),
    ])?;
    let task = ["run", "Find the tide.", "--url", &start.url("/"), "--yes"];
    Gannet::new()?.model(&model, Provider::Anthropic).run_in(kind, &[&listed, &picture], &task).await?.success()?;

    let requests = model.requests();
    let results = ["Tide tables", "at noon", "One screen", "Saved", "Local servers", "Further on", "at noon"];
    assert_eq!(requests.len(), 2 + results.len());
    for (request, result) in requests[2..].iter().zip(results) {
        assert!(request.news().contains(result), "{result}: {}", request.news());
    }
    assert_eq!((requests[5].images().len(), unlisted.connections()), (2, 0));
    Ok(())
}

#[tokio::test]
async fn a_built_in_search_counts_toward_the_budget() -> Result<()> {
    let model = Model::answering([
        Answer::call("web_search", json!({"query": "tides"})).using(10, 10),
        Answer::text("Twice a day.").citing("Tide tables", "https://tides.invalid/").using(100_000, 10),
    ])?;
    let gannet = Gannet::new()?.model(&model, Provider::Anthropic).env("MAX_COST_USD", "0.1");
    fails_with(gannet.run_in(Kind::Chromium, &[], &["run", "Find the tide."]).await?, "MAX_COST_USD")?;
    assert_eq!(model.requests().len(), 2);
    Ok(())
}
