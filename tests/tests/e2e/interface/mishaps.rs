//! Damaged settings, attachments that a model cannot take as they are, and input that comes at a bad moment.

use anyhow::{Context, Result};
use base64::{Engine, prelude::BASE64_STANDARD};
use gannet_tests::{Answer, Browser, Key, Kind, Model, Provider, Site, View, in_both_browsers};
use serde_json::json;

use super::{choose_file, downloaded, ends_with, send};

in_both_browsers!(damaged_settings_are_told_of_and_what_is_whole_is_kept, attachments_are_fitted_or_explained);

async fn damaged_settings_are_told_of_and_what_is_whole_is_kept(kind: Kind) -> Result<()> {
    let model = Model::answering([Answer::text("Still here.")])?;
    let mut stored = json!(model.settings(Provider::Anthropic));
    stored["budget"]["max_steps"] = "many".into();
    let browser = Browser::start(kind).await?;
    let options = browser.open(&browser.extension_url("pages/options.html")).await?;
    options.text("name=Assistant").await?;
    let damage = format!(
        "const opening = indexedDB.open('gannet');
        await new Promise((resolve) => (opening.onsuccess = resolve));
        const transaction = opening.result.transaction('settings', 'readwrite');
        transaction.objectStore('settings').put({}, 'settings');
        await new Promise((resolve) => (transaction.oncomplete = resolve));",
        json!(stored.to_string())
    );
    options.run(&damage).await?;

    let sidebar = browser.open_sidebar().await?;
    sidebar.shows("defaults now: budget.max_steps").await?;
    sidebar.click("name=Save the old text").await?;
    assert_eq!(downloaded(&browser, "gannet-settings.txt").await?, stored.to_string());
    sidebar.click("name=Dismiss").await?;
    sidebar.until("!document.body.innerText.includes('damaged')").await?;
    send(&sidebar, "Hello").await?;
    ends_with(&sidebar, "Still here.").await
}

async fn attachments_are_fitted_or_explained(kind: Kind) -> Result<()> {
    let model = Model::scripted(|_| Answer::text("Blue."))?;
    let browser = Browser::start(kind).await?;
    browser.configure(&model.settings(Provider::Custom)).await?;
    let sidebar = browser.open_sidebar().await?;
    attach_picture(&sidebar).await?;
    sidebar.shows("not known to see pictures").await?;

    browser.configure(&model.settings(Provider::Anthropic)).await?;
    send(&sidebar, "What colour is it?").await?;
    let sent = BASE64_STANDARD.decode(model.request(0).await?.images().first().context("no picture")?)?;
    let sent = image::load_from_memory(&sent)?;
    assert_eq!((sent.width(), sent.height()), (1568, 392));

    choose_file(&sidebar, "report.pdf", "%PDF-1.4 cut short").await?;
    sidebar.shows("cannot read report.pdf").await
}

#[tokio::test]
async fn a_double_click_reads_the_page_once_and_its_table_is_saved_without_citations() -> Result<()> {
    let site = Site::pages([("/", "<title>Birds</title><h1>Birds</h1><p>Terns dive for sand eels.")])?;
    let model = Model::scripted(|_| Answer::text("|Bird|\n|-|\n|Tern[1]|"))?;
    let browser = Browser::start(Kind::Chromium).await?;
    browser.configure(&model.settings(Provider::Anthropic)).await?;
    browser.open(&site.url("/")).await?;
    let sidebar = browser.open_sidebar().await?;
    sidebar.text("name=Add this tab").await?;
    let button = "[...document.querySelectorAll('button')].find((it) => it.innerText.startsWith('Read this page'))";
    sidebar.until(&format!("!!{button}")).await?;
    sidebar.run(&format!("const button = {button}; button.click(); button.click()")).await?;
    ends_with(&sidebar, "Tern").await?;
    assert_eq!(
        (sidebar.run("return document.querySelectorAll('.message').length").await?, model.requests().len()),
        (json!(1), 1)
    );

    sidebar.text("td .citation").await?;
    sidebar.click("name=Save as CSV").await?;
    assert!(downloaded(&browser, "Birds.csv").await?.ends_with("\"Tern\"\r\n"));
    Ok(())
}

#[tokio::test]
async fn a_connections_overrides_come_back_with_its_model() -> Result<()> {
    let model = Model::scripted(|_| Answer::text("OK"))?;
    let mut settings = model.settings(Provider::Custom);
    settings.connections[0].endpoint.overrides.context = Some(4321);
    let browser = Browser::start(Kind::Chromium).await?;
    browser.configure(&settings).await?;
    let options = browser.open(&browser.extension_url("pages/options.html")).await?;
    options.click(".connections li button").await?;
    let context = "document.querySelector('[name=context]').value";
    options.type_in("[name=model]", "x").await?;
    options.until(&format!("{context} === ''")).await?;
    options.press(Key::Backspace).await?;
    options.until(&format!("{context} === '4321'")).await.map(drop)
}

async fn attach_picture(sidebar: &View<'_>) -> Result<()> {
    sidebar.text("#box").await?;
    let attach = "const [canvas, chosen] = [new OffscreenCanvas(8000, 2000), new DataTransfer()];
        canvas.getContext('2d').fillRect(0, 0, 4000, 2000);
        chosen.items.add(new File([await canvas.convertToBlob()], 'wide.png', {type: 'image/png'}));
        Object.assign(document.querySelector('.screen:not([hidden]) [type=file]'), {files: chosen.files})
            .dispatchEvent(new Event('change', {bubbles: true}));";
    sidebar.run(attach).await.map(drop)
}

#[tokio::test]
async fn settings_that_load_late_leave_the_focus_in_the_users_field() -> Result<()> {
    let model = Model::scripted(|_| Answer::text("OK"))?;
    let browser = Browser::start(Kind::Chromium).await?;
    browser.configure(&model.settings(Provider::Custom)).await?;
    let sidebar = browser.open_sidebar().await?;
    sidebar.click("name=Settings").await?;
    sidebar.select("[name=search]", "SearXNG").await?;
    sidebar.click("[name=search-address]").await?;

    browser.configure(&model.settings(Provider::Anthropic)).await?;
    sidebar.run("document.querySelector('.tabs [aria-current]').click()").await?;
    sidebar.until("document.querySelector('.connections').innerText.includes('Anthropic')").await?;
    let focused = "await new Promise(requestAnimationFrame); return document.activeElement.name";
    assert_eq!(sidebar.run(focused).await?, "search-address");
    Ok(())
}
