//! Whatever an address holds: pages in each way of loading them, files, videos and lists.

mod files;
mod lists;
mod pages;

use anyhow::Result;
use gannet_tests::View;

/// For looking at a screen: `GANNET_SCREENSHOTS` names a folder.
pub async fn picture(view: &View<'_>, name: &str) -> Result<()> {
    let Some(folder) = std::env::var_os("GANNET_SCREENSHOTS") else { return Ok(()) };
    view.screenshot(std::path::Path::new(&folder).join(name).with_extension("png")).await
}
