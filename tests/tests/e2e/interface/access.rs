//! Firefox lets the user withhold access to sites.

use anyhow::Result;
use gannet_tests::{Browser, Kind, Site};

#[tokio::test]
async fn withheld_access_is_asked_for_and_then_pages_are_read() -> Result<()> {
    let site = Site::pages([("/", "<title>Ferry times</title><p>The ferry leaves at noon.</p>")])?;
    let browser = Browser::start(Kind::Firefox).await?;
    browser.open(&site.url("/")).await?;
    let sidebar = browser.open_sidebar().await?;
    sidebar.run("await chrome.permissions.remove({origins: ['<all_urls>']})").await?;

    sidebar.shows("Gannet needs access to sites").await?;
    sidebar.click("name=Allow access").await?;
    browser.grant_permissions().await?;
    sidebar.until("!document.querySelector('.banner')").await?;
    sidebar.click("name=Read this page").await?;
    sidebar.shows("The ferry leaves at noon.").await
}
