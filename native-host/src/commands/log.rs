//! `gannet log`: what the engine of a profile has done of late.

use anyhow::{Result, bail};
use gannet_protocol::link::{Command, Response};
use serde_json::json;

use super::{
    Common,
    session::{self, BrowserOptions},
    unless_interrupted,
};
use crate::browser::Browser;

pub(super) async fn run(options: &BrowserOptions, common: &Common) -> Result<()> {
    let launch = BrowserOptions { headless: true, ..options.clone() }.launch()?;
    let browser = unless_interrupted(async { Ok(Browser::open(&launch).await?) }).await?;
    let log = unless_interrupted(fetch(&browser)).await;
    session::release(browser).await;
    log.and_then(|log| common.print(&log, &json!({ "log": log })))
}

async fn fetch(browser: &Browser) -> Result<String> {
    let (engine, _) = browser.socket().connect().await?;
    let Response::Text(log) = engine.call(Command::Log).await? else { bail!("the extension sent no log") };
    Ok(log)
}
