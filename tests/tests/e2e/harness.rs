//! What the other tests take for granted about their browsers.

use anyhow::Result;
use gannet_tests::{Key, Kind, Launch, Model, Provider, Site, View, in_both_browsers};

in_both_browsers!(the_real_panels_take_trusted_input_and_leave_the_tabs_alone);

async fn the_real_panels_take_trusted_input_and_leave_the_tabs_alone(kind: Kind) -> Result<()> {
    let site = Site::pages([("/", "<title>Harbour</title>")])?;
    let model = Model::answering([])?;
    let browser = Launch::new(kind).dark(true).local_model(Provider::Ollama, &model).start().await?;
    browser.open(&site.url("/")).await?;
    browser.open_tab(&site.url_at("a.test", "/")).await?;

    takes_input(&browser.open_popup().await?).await?;
    let sidebar = browser.open_sidebar().await?;
    takes_input(&sidebar).await?;

    let front = "return (await chrome.tabs.query({active: true, currentWindow: true}))[0].url";
    assert_eq!(sidebar.run(front).await?, site.url_at("a.test", "/"));
    assert_eq!(sidebar.run("return matchMedia('(prefers-color-scheme: dark)').matches").await?, true);
    let usual_port = "return (await (await fetch('http://localhost:11434/api/tags')).json()).models[0].name";
    assert_eq!(sidebar.run(usual_port).await?, Model::NAME);
    Ok(())
}

async fn takes_input(view: &View<'_>) -> Result<()> {
    view.run(
        "document.body.insertAdjacentHTML('beforeend', '<dialog><input aria-label=City value=Riga><button>Try</button>');
        const dialog = document.body.lastElementChild;
        dialog.lastElementChild.onclick = (event) => dialog.append(` trusted: ${event.isTrusted}`);
        dialog.showModal();",
    )
    .await?;
    view.fill("name=City", "Tartu").await?;
    view.press(Key::Backspace).await?;
    view.click("name=Try").await?;
    assert_eq!(view.text("name=City").await?, "Tart");
    view.shows("trusted: true").await
}
