//! From install to a first answer with no key and no host, and the things that make it a daily tool.

mod daily;
mod memory;
mod searching;
mod signing_in;
mod tools;

use std::fs;

use anyhow::Result;
use gannet_tests::{Browser, Kind, project};
use serde_json::Value;

#[tokio::test]
async fn an_install_from_a_store_opens_the_first_screen() -> Result<()> {
    let browser = Browser::start(Kind::Chromium).await?;
    browser.open_sidebar().await?.shows("Connect a model").await?;
    let install = "chrome.management.getSelf = async () => ({ installType: 'normal' });
        chrome.runtime.onInstalled.dispatch({ reason: 'install' })";
    browser.run_in_worker(install).await?;
    let tabs = "(await chrome.tabs.query({})).some((tab) => tab.url.endsWith('/pages/sidebar.html'))";
    browser.sidebar().await?.until(tabs).await.map(drop)
}

#[test]
fn the_web_stores_package_keeps_its_rules() -> Result<()> {
    let mut package = zip::ZipArchive::new(fs::File::open(project("dist/gannet-chrome-store.zip"))?)?;
    let mut json = |path: &str| anyhow::Ok(serde_json::from_reader::<_, Value>(package.by_name(path)?)?);
    let manifest = json("manifest.json")?;
    assert!(manifest.get("key").is_none() && manifest.get("update_url").is_none());
    assert!(manifest["manifest_version"] == 3 && manifest["icons"]["128"].is_string());
    for language in fs::read_dir(project("extension/_locales"))? {
        let messages = json(&format!("_locales/{}/messages.json", language?.file_name().display()))?;
        let description = messages["extension_description"]["message"].as_str().unwrap_or_default();
        assert!((1..=132).contains(&description.chars().count()), "{description}");
    }
    Ok(())
}
