//! The web without logins: through the commands, the host's own protocol, and the sidebar.

mod background;
mod fetching;
pub mod held;
pub mod host;
mod jina;
mod link;
mod search;
mod sidebar;
mod tasks;

use anyhow::{Result, ensure};
use gannet_tests::{Gannet, Ran, Site};

const PNG: &[u8] = include_bytes!("../../../sites/web/blue.png");

/// Runs a command on a page of a site that is listed as a local server.
pub async fn on_page(gannet: &Gannet, command: &[&str], site: &Site, path: &str) -> Result<Ran> {
    gannet.run(&[command, &[&site.url(path), "--local", &site.address()]].concat()).await
}

pub fn fails_with(ran: Ran, words: &str) -> Result<()> {
    ensure!(ran.code == Some(1) && ran.stderr.contains(words), "expected a failure with {words:?}: {ran:?}");
    Ok(())
}

/// An empty page that runs this as the body of an async function, and shows the text that it returns.
fn shell(script: &str) -> String {
    format!(
        "<!doctype html><title>Built</title><div id=root></div>
        <script>(async () => {{ {script} }})().then((text) => root.append(text, ' {}'))</script>",
        "Enough follows here for this to count as content. ".repeat(5)
    )
}
