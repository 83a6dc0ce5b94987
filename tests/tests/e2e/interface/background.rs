//! The one engine, with no view open and with several.

use anyhow::{Context, Result};
use gannet_tests::{Answer, Browser, Gate, Kind, Model, Provider, Site, View, eventually, in_both_browsers};
use serde_json::json;

use super::{choose_file, click, downloaded, ends_with, popup, send, start_task};

in_both_browsers!(
    a_task_from_the_popup_goes_on_with_every_view_closed,
    another_window_pauses_allows_and_stops,
    a_draft_keeps_its_attachments,
    the_log_has_the_steps_and_none_of_their_words,
);

const SHOP: &str = "<title>Chandlery</title><button onclick='count.textContent++'>Add rope</button><p id=count>0</p>
    <button onclick='paid.textContent++'>Pay now</button><p id=paid>0</p><label>Note <input></label>";

async fn shop(kind: Kind, model: &Model) -> Result<(Browser, Site)> {
    let (browser, site) = (Browser::start(kind).await?, Site::pages([("/", SHOP)])?);
    browser.configure(&model.settings(Provider::Anthropic)).await?;
    Ok((browser, site))
}

async fn badge_becomes(page: &View<'_>, text: &str) -> Result<()> {
    page.until(&format!("await chrome.action.getBadgeText({{}}) === '{text}'")).await.map(drop)
}

async fn a_task_from_the_popup_goes_on_with_every_view_closed(kind: Kind) -> Result<()> {
    let gates = [(); 2].map(|()| Gate::default());
    let [views_are_closed, window_is_closed] = gates.clone();
    let model = Model::scripted(move |request| match request.step() {
        0 => click(request, "button", "Add rope").held(&gates[0]),
        1 => click(request, "button", "Pay now"),
        _ => Answer::done("Bought a rope.").held(&gates[1]),
    })?;
    let (browser, site) = shop(kind, &model).await?;
    let page = browser.open(&site.url("/")).await?;
    send(&popup(&browser).await?, "Buy a rope").await?;
    model.request(0).await?;

    // It has the extension's rights, and is no view.
    let onlooker = browser.open_tab(&browser.extension_url("pages/offscreen.html")).await?;
    browser.close_popup().await?;
    onlooker.until("chrome.extension.getViews().every((view) => !view.document.getElementById('app'))").await?;
    badge_becomes(&onlooker, "…").await?;
    views_are_closed.open();
    badge_becomes(&onlooker, "!").await?;
    let notification = onlooker.until("Object.keys(await chrome.notifications.getAll())[0]").await?;

    browser.click_notification(notification.as_str().context("no id")?).await?;
    let window = browser.window_at("sidebar.html#").await?;
    window.shows("Click “Add rope”").await?;
    window.click("name=Allow once").await?;
    model.request(2).await?;
    onlooker.run("await chrome.windows.remove((await chrome.windows.getAll({windowTypes: ['popup']}))[0].id)").await?;
    window_is_closed.open();
    badge_becomes(&onlooker, "✓").await?;
    assert_eq!((page.text("#count").await?, page.text("#paid").await?), ("1".into(), "1".into()));

    let popup = popup(&browser).await?;
    popup.shows("Finished").await?;
    popup.click("name=Show").await?;
    ends_with(&popup, "Bought a rope.").await?;
    badge_becomes(&popup, "").await
}

async fn another_window_pauses_allows_and_stops(kind: Kind) -> Result<()> {
    let is_pausing = Gate::default();
    let gate = is_pausing.clone();
    let model = Model::scripted(move |request| match request.step() {
        0 => Answer::call("note", json!({"text": "One rope"})).held(&gate),
        1 => click(request, "button", "Pay now"),
        _ => Answer::text("Now for the receipt").stalled(),
    })?;
    let (browser, site) = shop(kind, &model).await?;
    let page = browser.open(&site.url("/")).await?;
    let sidebar = browser.open_sidebar().await?;
    start_task(&sidebar, "Chandlery", "Buy a rope").await?;
    model.request(0).await?;

    sidebar.run("await chrome.windows.create({url: '/pages/sidebar.html?other'})").await?;
    let other = browser.window_at("sidebar.html?other").await?;
    other.click("name=Pause").await?;
    other.shows("Pausing after this step").await?;
    is_pausing.open();
    ends_with(&other, "Paused.").await?;
    other.click("name=Continue").await?;
    other.click("name=Allow once").await?;
    other.shows("Now for the receipt").await?;
    other.click("name=Stop").await?;
    ends_with(&other, "Stopped.").await?;

    assert_eq!(page.text("#paid").await?, "1");
    ends_with(&sidebar, "Stopped.").await
}

async fn a_draft_keeps_its_attachments(kind: Kind) -> Result<()> {
    let model = Model::answering([Answer::text("Three ropes.")])?;
    let browser = Browser::start(kind).await?;
    let sidebar = browser.open_sidebar().await?;
    sidebar.shows("Read this page").await?;
    choose_file(&sidebar, "order.txt", "3 ropes").await?;
    sidebar.shows("order.txt").await?;
    sidebar.type_in("#box", "What did I order?").await?;

    let browser = browser.restart().await?;
    browser.configure(&model.settings(Provider::Anthropic)).await?;
    let sidebar = browser.open_sidebar().await?;
    sidebar.shows("order.txt").await?;
    send(&sidebar, "").await?;
    ends_with(&sidebar, "Three ropes.").await?;
    let asked = model.request(0).await?.text();
    assert!(asked.contains("3 ropes") && asked.contains("What did I order?"), "{asked}");

    browser.close_sidebar().await?;
    let sidebar = browser.open_sidebar().await?;
    ends_with(&sidebar, "Three ropes.").await?;
    assert!(!sidebar.text(".composer").await?.contains("order.txt"));
    Ok(())
}

async fn the_log_has_the_steps_and_none_of_their_words(kind: Kind) -> Result<()> {
    let model = Model::scripted(|request| match request.step() {
        0 => Answer::call("type", json!({"ref": request.find_ref("textbox", "Note"), "text": "walnut"})),
        1 => click(request, "button", "Add rope"),
        2 => Answer::call("hazelnut", json!({})),
        _ => Answer::done("Bought."),
    })?;
    let (browser, site) = shop(kind, &model).await?;
    browser.open(&site.url("/")).await?;
    let popup = popup(&browser).await?;
    send(&popup, "Buy a rope").await?;
    eventually("the task to end", async || Ok((model.requests().len() > 3).then_some(()))).await?;

    let options = browser.open_tab(&browser.extension_url("pages/options.html")).await?;
    options.click("name=Assistant").await?;
    options.click("name=Save the log").await?;
    let log = downloaded(&browser, "gannet-log.txt").await?;
    for private in ["walnut", "hazelnut", "rope", "Chandlery", "127.0.0.1", Model::KEY] {
        assert!(!log.contains(private), "{private} is in\n{log}");
    }
    let since_typing = log.split_once("tool=type").context("no typing")?.1;
    let click = since_typing.split_once("tool=click").context("no click")?.0;
    // How often a page is asked whether it has settled depends on the machine.
    let messages = click.lines().filter(|line| line.contains("page call") && !line.contains("activity")).count();
    assert_eq!(messages, if kind == Kind::Chromium { 8 } else { 9 }, "{click}");
    Ok(())
}
