//! The popup and the sidebar, used as a person uses them.

mod access;
mod accessibility;
mod appearance;
mod background;
mod clipboard;
mod first_day;
mod history;
mod locales;
mod long_page;
mod mishaps;
mod showcase;
mod steering;
mod upgrade;

use std::fs;

use anyhow::Result;
use gannet_tests::{Answer, Browser, Key, Request, View, eventually};
use serde_json::json;

pub async fn send(panel: &View<'_>, text: &str) -> Result<()> {
    panel.type_in("#box", &format!("{text}{}", Key::Enter)).await
}

/// In the active tab, once the sidebar shows its title.
pub async fn start_task(sidebar: &View<'_>, title: &str, task: &str) -> Result<()> {
    sidebar.click("name=Do a task").await?;
    sidebar.shows(title).await?;
    send(sidebar, task).await
}

/// Waits until the run is over, and the thread shows these words.
pub async fn ends_with(panel: &View<'_>, words: &str) -> Result<()> {
    let thread = "document.querySelector('.thread:not(.running)')";
    panel.until(&format!("{thread}?.innerText.includes({})", json!(words))).await.map(drop)
}

pub async fn popup(browser: &Browser) -> Result<View<'_>> {
    let popup = browser.open_popup().await?;
    popup.until("document.getElementById('box').placeholder").await?;
    Ok(popup)
}

async fn new_chat(sidebar: &View<'_>) -> Result<()> {
    sidebar.click(".bar nav button").await?;
    sidebar.until("document.querySelector('.welcome')?.checkVisibility()").await.map(drop)
}

pub async fn choose_file(sidebar: &View<'_>, name: &str, text: &str) -> Result<()> {
    sidebar.choose_file(".screen:not([hidden]) [type=file]", name, text).await
}

pub async fn downloaded(browser: &Browser, name: &str) -> Result<String> {
    let file = browser.downloads().join(name);
    eventually(name, async || Ok(Some(fs::read_to_string(&file)?).filter(|text| !text.is_empty()))).await
}

pub fn click(request: &Request, role: &str, name: &str) -> Answer {
    Answer::call("click", json!({"ref": request.find_ref(role, name)}))
}
