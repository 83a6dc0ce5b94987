//! Small things that a daily user meets.

use anyhow::Result;
use gannet_tests::{Answer, Browser, Key, Kind, Model, Provider, Site, in_both_browsers};
use serde_json::json;

use crate::{
    interface::{ends_with, send},
    reading::picture,
};

in_both_browsers!(tabs_are_picked_cited_and_found_again, two_tabs_of_one_site_get_different_names);

const ANSWER: &str = "The cable was replaced in autumn [1].\n\n| Route | Timetable | Fare |\n|---|---|---|\n\
    | North Quay to the weir | timetables/northern-routes/winter_2026_final.pdf | 410 crowns |";

async fn tabs_are_picked_cited_and_found_again(kind: Kind) -> Result<()> {
    let long = format!(
        "<title>Ferry</title>{}<p>Last autumn the crew replaced the cable.",
        "<p>The river is wide here.".repeat(80)
    );
    let site = Site::pages([("/ferry", &*long), ("/tides", "<title>Tides</title><p>High at seven.")])?;
    let model = Model::scripted(|request| match request.news().split_once("Ferry <") {
        Some((before, _)) if request.step() == 0 => {
            let id = before.rsplit(|it: char| !it.is_ascii_digit()).find(|it| !it.is_empty());
            Answer::call("read_page", json!({"tab": id}))
        }
        _ => Answer::text(ANSWER),
    })?;
    let browser = Browser::start(kind).await?;
    browser.configure(&model.settings(Provider::Anthropic)).await?;
    let sidebar = browser.open_sidebar().await?;
    sidebar.click("name=Read this page").await?;
    sidebar.shows("does not let extensions read this page").await?;
    assert!(sidebar.has(".welcome").await?);

    let ferry = browser.open(&site.url_at("a.test", "/ferry")).await?;
    browser.open_tab(&site.url_at("b.test", "/tides")).await?;
    sidebar.type_in("#box", "Compare @nowhere").await?;
    sidebar.shows("No open page fits").await?;
    sidebar.type_in("#box", &Key::Enter).await?;
    assert_eq!(sidebar.text("#box").await?, "Compare @nowhere");
    sidebar.fill("#box", "Compare @").await?;
    sidebar.shows("All tabs").await?;
    sidebar.type_in("#box", &format!("{}{}", Key::Up, Key::Enter)).await?;
    sidebar.until("document.querySelectorAll('.chips .chip').length === 2").await?;
    assert_eq!(sidebar.text("#box").await?.trim(), "Compare @all tabs");
    send(&sidebar, "please").await?;
    ends_with(&sidebar, "410 crowns").await?;
    sidebar
        .until("(({ scrollWidth, clientWidth }) => scrollWidth <= clientWidth)(document.querySelector('figure > div'))")
        .await?;
    picture(&sidebar, &format!("daily-{}", kind.name())).await?;

    sidebar.click(".prose .citation").await?;
    sidebar.until("(await chrome.tabs.query({ active: true }))[0].title === 'Ferry'").await?;
    ferry.until("String(getSelection()).includes('replaced the cable') && scrollY > 0").await?;

    sidebar.click("name=History").await?;
    sidebar.until("document.querySelectorAll('.chats li').length === 1").await?;
    sidebar.click("name=Back to the chat").await?;
    sidebar.click("name=Open in a tab").await?;
    sidebar.until("(await chrome.tabs.query({})).some((tab) => tab.url.includes('sidebar.html#'))").await.map(drop)
}

async fn two_tabs_of_one_site_get_different_names(kind: Kind) -> Result<()> {
    let site = Site::pages([("/red", "<title>Red kettle</title>"), ("/blue", "<title>Blue kettle</title>")])?;
    let browser = Browser::start(kind).await?;
    browser.open(&site.url_at("a.test", "/red")).await?;
    browser.open_tab(&site.url_at("a.test", "/blue")).await?;
    let sidebar = browser.open_sidebar().await?;
    for (typed, offer) in [("Is @red", "Red kettle"), ("安い＠", "Blue kettle")] {
        sidebar.type_in("#box", typed).await?;
        sidebar.until(&format!("document.querySelector('[role=option]')?.textContent.startsWith('{offer}')")).await?;
        sidebar.type_in("#box", &Key::Enter).await?;
    }
    assert_eq!(sidebar.text("#box").await?.trim(), "Is @red (a.test) 安い@a.test (2)");
    picture(&sidebar, &format!("picked-{}", kind.name())).await
}
