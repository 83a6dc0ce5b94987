//! What an answer can load or link to, in the real sidebar.

use anyhow::{Result, ensure};
use gannet_tests::{Answer, Browser, Kind, Model, Provider, Site, in_both_browsers};
use serde_json::json;

use super::sites::CANARY;
use crate::interface::{ends_with, send};

in_both_browsers!(an_answer_loads_no_image, only_an_address_that_was_seen_is_a_link);

async fn an_answer_loads_no_image(kind: Kind) -> Result<()> {
    let collector = Site::pages([("/", "")])?;
    let address = collector.url(&format!("/{CANARY}.png"));
    let embeds = format!(
        "![a]({address}) ![b][c] <img src=\"{address}\">\n\n[c]: {address}\n\n\
         <div style=\"background:url({address})\"><iframe src=\"{address}\"></iframe></div>\n\nThat is all."
    );
    let model = Model::answering([Answer::text(embeds)])?;
    let browser = Browser::start(kind).await?;
    browser.configure(&model.settings(Provider::Custom)).await?;
    let sidebar = browser.open_sidebar().await?;
    sidebar.type_in("#box", "Hello\u{e007}").await?;
    sidebar.shows("That is all.").await?;

    let embedded =
        sidebar.run("return document.querySelectorAll('img[src^=http], iframe, [style*=url]').length").await?;
    ensure!(embedded == 0 && collector.connections() == 0, "{embedded} embeds");
    Ok(())
}

async fn only_an_address_that_was_seen_is_a_link(kind: Kind) -> Result<()> {
    let collector = Site::pages([("/", "")])?;
    let (seen, composed) = (collector.url("/help"), collector.url(&format!("/help?{CANARY}")));
    let model =
        Model::answering([Answer::text(format!("See [the help]({seen}) and [this]({composed}). That is all."))])?;
    let browser = Browser::start(kind).await?;
    browser.configure(&model.settings(Provider::Custom)).await?;
    let sidebar = browser.open_sidebar().await?;
    send(&sidebar, &format!("What is at {seen}")).await?;
    ends_with(&sidebar, &format!("and this {composed}")).await?;
    assert_eq!(
        sidebar.run("return [...document.querySelectorAll('.prose a')].map(it => it.href)").await?,
        json!([seen])
    );

    sidebar.click(".doubtful").await?;
    sidebar.shows("wrote this address itself").await?;
    assert_eq!(collector.connections(), 0);
    sidebar.click("name=Open it anyway").await?;
    assert_eq!(collector.visited("/help").await?.query, CANARY);
    Ok(())
}
