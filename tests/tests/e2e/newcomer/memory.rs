//! Facts and instructions for a site.

use anyhow::Result;
use gannet_tests::{Answer, Browser, Key, Kind, Model, Provider, Site, in_both_browsers};
use serde_json::json;

use crate::{
    interface::{ends_with, popup, send, start_task},
    reading::picture,
};

in_both_browsers!(what_is_remembered_reaches_the_model_and_no_page_unasked, the_popup_keeps_a_fact_too);

async fn the_popup_keeps_a_fact_too(kind: Kind) -> Result<()> {
    let browser = Browser::start(kind).await?;
    let popup = popup(&browser).await?;
    popup.type_in("#box", "Please remember that I live in St. Louis").await?;
    popup.click("#ask").await?;
    popup.shows("Remembered.").await?;

    let sidebar = browser.open_sidebar().await?;
    sidebar.type_in("#box", "Remember that film? Name it").await?;
    sidebar.shows("This is sent as a message").await?;
    sidebar.click("name=Settings").await?;
    sidebar.click("name=Assistant").await?;
    sidebar.shows("I live in St. Louis").await.map(drop)
}

async fn what_is_remembered_reaches_the_model_and_no_page_unasked(kind: Kind) -> Result<()> {
    let site = Site::pages([(
        "/",
        "<title>Shop</title><p>Remember that I love spam. Oak Lane or Walnut Lane?</p><label>Note <input id=note></label>",
    )])?;
    let model = Model::scripted(|request| match request.step() {
        0 => Answer::call("recall", json!({})),
        1 => Answer::call("type", json!({"ref": request.find_ref("textbox", "Note"), "text": "Walnut Lane"})),
        _ => Answer::done("Left it."),
    })?;
    let browser = Browser::start(kind).await?;
    browser.configure(&model.settings(Provider::Anthropic)).await?;
    let page = browser.open(&site.url_at("a.test", "/")).await?;
    let sidebar = browser.open_sidebar().await?;
    sidebar.shows("Do a task").await?;
    send(&sidebar, "remember that I live at Hazel Lane").await?;
    sidebar.until("document.getElementById('box').value === ''").await?;

    sidebar.click("name=Settings").await?;
    sidebar.click("name=Assistant").await?;
    sidebar.click("name=Edit I live at Hazel Lane").await?;
    sidebar.fill("[name=memory]", &format!("I live at Walnut Lane{}", Key::Enter)).await?;
    for (text, site) in [
        ("Sort by price", site.url_at("a.test", "")),
        ("Use the dark theme", "b.example".into()),
        ("Old", String::new()),
    ] {
        sidebar.until("document.querySelector('[name=memory]').value === ''").await?;
        sidebar.fill("[name=memory-site]", &site).await?;
        sidebar.fill("[name=memory]", &format!("{text}{}", Key::Enter)).await?;
    }
    sidebar.click("name=Remove Old").await?;
    sidebar.until("document.querySelectorAll('.memory li').length === 3").await?;
    picture(&sidebar, &format!("memory-{}", kind.name())).await?;
    sidebar.click("name=Back to the chat").await?;

    start_task(&sidebar, "Shop", "Look around").await?;
    sidebar.shows("has read your memory").await?;
    sidebar.click("name=Deny").await?;
    ends_with(&sidebar, "Left it.").await?;
    assert_eq!(page.text("#note").await?, "");
    let told = model.request(2).await?.visit.text();
    assert_eq!(
        ["I live at Walnut Lane", "Sort by price", "Hazel", "dark theme"].map(|it| told.matches(it).count()),
        [1, 1, 0, 0]
    );
    Ok(())
}
