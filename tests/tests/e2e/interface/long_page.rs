//! The reader on a page that is far too long to draw at once.

use anyhow::Result;
use gannet_tests::{Browser, Key, Kind, Site};

use super::downloaded;

const CHAPTERS: usize = 300;

#[tokio::test]
async fn a_long_page_is_drawn_in_parts_and_saved_whole() -> Result<()> {
    let filler = "The swell came in from the west, and the boats stayed at their moorings. ".repeat(25);
    let chapters: String = (1..=CHAPTERS).map(|n| format!("<h2>Chapter {n}</h2><p>{filler}<p>Marker{n}x.")).collect();
    let site = Site::pages([("/", format!("<title>Log</title><main>{chapters}</main>"))])?;
    let browser = Browser::start(Kind::Chromium).await?;
    browser.open(&site.url("/")).await?;
    let sidebar = browser.open_sidebar().await?;
    sidebar.click("name=Read this page").await?;
    sidebar.shows("Part 1 of").await?;
    assert!(sidebar.text("article").await?.len() < chapters.len() / 10);

    sidebar.click("name=Outline").await?;
    sidebar.click(&format!("name=Chapter {CHAPTERS}")).await?;
    sidebar.shows(&format!("Marker{CHAPTERS}x")).await?;
    for marker in ["Marker20x", "Marker150x"] {
        sidebar.fill("name=Find", &format!("{marker}{}", Key::Enter)).await?;
        sidebar.shows(marker).await?;
    }
    assert!(!sidebar.text(".reader").await?.contains("Marker20x"));
    sidebar.click(".hit button").await?;
    let place = "document.querySelector('article mark')?.getBoundingClientRect()";
    sidebar.until(&format!("{place}?.top >= 0 && {place}.bottom < innerHeight")).await?;
    assert_eq!(sidebar.text("article mark").await?, "Marker150x");

    sidebar.click("name=Save as Markdown").await?;
    assert_eq!(downloaded(&browser, "Log.md").await?.matches("## Chapter").count(), CHAPTERS);
    Ok(())
}
