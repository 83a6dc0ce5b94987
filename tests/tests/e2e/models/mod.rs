//! Every provider's format, through the real extension.

mod histories;
mod local_servers;
mod sidebar;
mod tasks;

use anyhow::Result;
use gannet_tests::{Key, Request, View};

async fn send(sidebar: &View<'_>, message: &str) -> Result<()> {
    let ended = sidebar.run("return document.querySelectorAll('.ending').length").await?;
    sidebar.type_in("textarea", &format!("{message}{}", Key::Enter)).await?;
    sidebar.until(&format!("document.querySelectorAll('.ending').length > {ended}")).await.map(drop)
}

/// Whether `later` is `earlier` with more turns, which is when a provider's cache holds.
fn extends(later: &Request, earlier: &Request) -> bool {
    let (later, earlier) = (later.visit.text(), earlier.visit.text());
    // The list of turns is the last thing in every body.
    earlier.strip_suffix("]}").is_some_and(|start| later.starts_with(start))
}
