//! Choosing a theme and a language.

use anyhow::Result;
use gannet_tests::{Browser, Kind, in_both_browsers};

in_both_browsers!(a_choice_reaches_every_view_and_leaves_the_settings_open);

async fn a_choice_reaches_every_view_and_leaves_the_settings_open(kind: Kind) -> Result<()> {
    let browser = Browser::start(kind).await?;
    let options = browser.open(&browser.extension_url("pages/options.html")).await?;
    options.shows("Models").await?;
    let sidebar = browser.open_sidebar().await?;
    sidebar.click(".bar nav > :last-child").await?;
    sidebar.click(".tabs :nth-child(2)").await?;

    sidebar.select("[name=theme]", "Dark").await?;
    options.until("document.documentElement.dataset.theme === 'dark'").await?;
    sidebar.select("[name=language]", "Deutsch").await?;
    sidebar.shows("Darstellung").await?;
    options.shows("Modelle").await
}
