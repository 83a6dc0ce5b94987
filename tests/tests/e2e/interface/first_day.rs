//! A new user's first session, from no model to a finished task, with each mistake on the way.

use anyhow::{Context, Result};
use gannet_tests::{Answer, Browser, Key, Kind, Model, Request, Site, View, in_both_browsers};
use serde_json::json;
use tokio::net::TcpListener;

use super::{click, downloaded, ends_with, new_chat, popup, send};

in_both_browsers!(a_new_user_reads_chats_and_does_a_task);

/// The hour is written by a script, so only a reader of the live page finds it.
const TIDES: &str = "<title>Tide tables</title><main><h1>Tide tables</h1><h2>Monday</h2><p id=tide></p>
    <h2>Tuesday</h2><p>The harbour is closed for dredging.</p></main>
    <script>tide.textContent = 'High water is at ' + (3 + 4) + ' sharp.'</script>";
const BERTHS: &str = "<title>Berths</title><label>Boat <input id=boat></label>
    <button onclick=\"found.textContent = 'Berth 12 is free for ' + boat.value\">Look up</button><p id=found></p>";

async fn a_new_user_reads_chats_and_does_a_task(kind: Kind) -> Result<()> {
    let site = Site::pages([("/tides", TIDES), ("/berths", BERTHS)])?;
    let model = Model::scripted(script)?;
    let browser = Browser::start(kind).await?;

    reads_without_a_model(&browser, &site).await?;
    let sidebar = browser.sidebar().await?;
    connects_a_model(&sidebar, &model).await?;
    chats(&sidebar).await?;
    reads_with_a_model(&browser).await.context("reading")?;
    asks_in_the_popup(&browser).await.context("asking in the popup")?;
    does_a_task(&browser, &site, &model).await.context("doing a task")?;
    cannot_read_a_browser_page(&browser).await?;

    browser.sidebar().await?.type_in("#box", "Half a thought").await?;
    let browser = browser.restart().await?;
    finds_it_all_after_a_restart(&browser).await?;
    if kind == Kind::Firefox {
        let sidebar = browser.sidebar().await?;
        sidebar.run("await chrome.permissions.remove({origins: ['<all_urls>']})").await?;
        sidebar.text("name=Allow access").await?;
    }
    Ok(())
}

fn script(request: &Request) -> Answer {
    let (news, all) = (request.news(), request.text());
    match request.step() {
        0 if all.contains("Find a berth") => {
            Answer::call("type", json!({"ref": request.find_ref("textbox", "Boat"), "text": "Sula"}))
        }
        1 if all.contains("Find a berth") => click(request, "button", "Look up"),
        _ if news.contains("Berth 12 is free for Sula") => Answer::done("Sula can have berth 12."),
        _ if news.contains("Break off") => Answer::text("Half of").broken(),
        _ if news.contains("Go on for ever") => Answer::text("Once upon a time").stalled(),
        _ if news.contains("Fetch it") => Answer::call("read_page", json!({"url": "http://a.test:8080/"})),
        _ if news.contains("Error:") => Answer::text("I could not fetch it."),
        _ if news.contains("Hello") => Answer::text("**Hi** <b>there</b> ![pixel](http://b.test/pixel)"),
        _ if news.contains("Tuesday?") && all.contains("dredging") => Answer::text("It is closed."),
        _ if news.contains("Sure?") => Answer::text("Quite sure.").stalled(),
        _ if all.contains("at 7 sharp") => Answer::text("The tide peaks at seven."),
        _ => Answer::error(400, "the script has no answer to this"),
    }
}

async fn reads_without_a_model(browser: &Browser, site: &Site) -> Result<()> {
    browser.open(&site.url("/tides")).await?;
    popup(browser).await?.click("#read").await?;
    let sidebar = browser.sidebar().await?;
    sidebar.shows("High water is at 7 sharp.").await?;

    sidebar.click("name=Outline").await?;
    sidebar.click("name=Tuesday").await?;
    sidebar.until("document.activeElement.matches('h2') && document.activeElement.innerText == 'Tuesday'").await?;
    sidebar.type_in("name=Find", &format!("DREDGING{}", Key::Enter)).await?;
    assert_eq!(sidebar.text(".hit mark").await?, "dredging");
    sidebar.click("name=Save as Markdown").await?;
    assert!(downloaded(browser, "Tide-tables.md").await?.contains("## Monday"));

    new_chat(&sidebar).await?;
    send(&sidebar, "Hello").await?;
    sidebar.shows("No model is connected yet").await?;
    assert_eq!(sidebar.text("#box").await?, "Hello");
    Ok(())
}

async fn connects_a_model(sidebar: &View<'_>, model: &Model) -> Result<()> {
    sidebar.click("name=Settings").await?;
    sidebar.shows("Web access mode").await?;
    sidebar.select("[name=provider]", "Other (OpenAI-compatible)").await?;
    sidebar.fill("[name=model]", Model::NAME).await?;
    let deaf = TcpListener::bind("127.0.0.1:0").await?;
    let unreachable = format!("http://{}/v1", deaf.local_addr()?);
    tokio::spawn(async move { while deaf.accept().await.is_ok() {} });
    for (address, key, outcome) in
        [(&unreachable, Model::KEY, "could not be reached"), (&model.base_url(), "sk-wrong", "refused the API key")]
    {
        sidebar.fill("[name=address]", address).await?;
        sidebar.fill("[name=key]", &format!("{key}{}", Key::Enter)).await?;
        sidebar.shows(outcome).await?;
        assert_eq!(sidebar.text("[name=key]").await?, key);
    }
    sidebar.fill("[name=key]", Model::KEY).await?;
    sidebar.click("name=Test and save").await?;
    sidebar.shows("Add a connection").await?;
    sidebar.click("name=Back to the chat").await
}

async fn chats(sidebar: &View<'_>) -> Result<()> {
    sidebar.click("name=Send").await?;
    ends_with(sidebar, "Hi <b>there</b>").await?;
    assert_eq!(sidebar.text(".prose strong").await?, "Hi");
    assert!(!sidebar.has(".prose :is(b, img)").await?);
    assert!(sidebar.text(".ending .tally").await?.ends_with("tokens · cost unknown"));

    send(sidebar, "Go on for ever").await?;
    sidebar.shows("Once upon a").await?;
    sidebar.click("name=Stop").await?;
    ends_with(sidebar, "Stopped.").await?;

    new_chat(sidebar).await?;
    send(sidebar, "Fetch it").await?;
    ends_with(sidebar, "native host is not installed").await?;
    assert_eq!(sidebar.text(".host-help code").await?, "gannet install");

    send(sidebar, "Break off").await?;
    sidebar.shows("The answer broke off before its end").await?;
    sidebar.type_in("#box", &Key::Escape).await?;
    sidebar.until("!document.querySelector('.thread.running')").await.map(drop)
}

async fn reads_with_a_model(browser: &Browser) -> Result<()> {
    popup(browser).await?.click("#read").await?;
    let sidebar = browser.sidebar().await?;
    ends_with(&sidebar, "The tide peaks at seven.").await?;
    assert_eq!(sidebar.text(".chips .chip").await?.trim(), "Tide tables");
    send(&sidebar, "And Tuesday?").await?;
    ends_with(&sidebar, "It is closed.").await
}

async fn asks_in_the_popup(browser: &Browser) -> Result<()> {
    let popup = popup(browser).await?;
    popup.type_in("#box", "What about Tuesday?").await?;
    popup.click("#ask").await?;
    ends_with(&popup, "It is closed.").await?;
    send(&popup, "Sure?").await?;
    popup.shows("Quite").await?;
    popup.click("name=Continue in sidebar").await?;

    let sidebar = browser.sidebar().await?;
    sidebar.shows("What about Tuesday?").await?;
    sidebar.shows("Quite").await?;
    sidebar.click("name=Stop").await?;
    ends_with(&sidebar, "Stopped.").await
}

async fn does_a_task(browser: &Browser, site: &Site, model: &Model) -> Result<()> {
    popup(browser).await?.type_in("#box", "Find a berth").await?;
    let page = browser.open_tab(&site.url("/berths")).await?;
    browser.close_sidebar().await?;
    let popup = popup(browser).await?;
    assert_eq!(popup.text("#box").await?, "Find a berth");
    let asked = model.requests().len();
    popup.click("#task").await?;
    model.request(asked).await?;

    browser.close_popup().await?;
    let sidebar = browser.open_sidebar().await?;
    ends_with(&sidebar, "Sula can have berth 12.").await?;
    sidebar.shows("Type “Sula” in “Boat”").await?;
    sidebar.click("name=Click “Look up”").await?;
    assert!(sidebar.text(".step[open] dl").await?.contains("/berths"));
    assert_eq!(page.text("#found").await?, "Berth 12 is free for Sula");
    Ok(())
}

async fn cannot_read_a_browser_page(browser: &Browser) -> Result<()> {
    browser.open(if browser.kind() == Kind::Firefox { "about:license" } else { "chrome://version" }).await?;
    popup(browser).await?.click("#read").await?;
    browser.sidebar().await?.shows("does not let extensions read this page").await
}

async fn finds_it_all_after_a_restart(browser: &Browser) -> Result<()> {
    let sidebar = browser.open_sidebar().await?;
    assert_eq!(sidebar.text("#box").await?, "Half a thought");
    sidebar.click("name=History").await?;
    sidebar.click("name=Find a berth").await?;
    ends_with(&sidebar, "Sula can have berth 12.").await?;
    new_chat(&sidebar).await?;
    sidebar.fill("#box", &format!("Hello{}", Key::Enter)).await?;
    ends_with(&sidebar, "Hi").await
}
