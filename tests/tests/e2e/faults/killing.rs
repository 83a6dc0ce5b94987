//! Each part is killed in mid-task. Nothing recorded is lost, no action repeats, no process is left,
//! and the user is told.

use anyhow::Result;
use gannet_tests::{
    Answer, Browser, Gannet, Gate, Kind, Launch, Model, Provider, Running, eventually, in_both_browsers,
};
use serde_json::json;

use super::{Tally, start_task};
use crate::{
    interface::{click, ends_with},
    web::held::Held,
};

in_both_browsers!(
    a_task_outlives_the_background_browser_the_host_and_the_worker,
    a_task_outlives_its_tab,
    a_task_is_continued_after_the_browser_is_killed,
);

async fn a_task_outlives_the_background_browser_the_host_and_the_worker(kind: Kind) -> Result<()> {
    let (tally, web, host_is_dead) = (Tally::start()?, Held::start()?, Gate::default());
    let (slow, quick, gate) = (web.url("/held"), web.url("/quick"), host_is_dead.clone());
    let model = Model::scripted(move |request| match request.step() {
        0 => click(request, "button", "Add one"),
        1 => Answer::call("look", json!({"url": slow})),
        2 => Answer::call("read_page", json!({"url": quick})).held(&gate),
        3 => click(request, "button", "Add one"),
        _ => Answer::done("Counted to two."),
    })?;
    let browser = Launch::new(kind).with_host().start().await?;
    let mut settings = model.settings(Provider::Anthropic);
    settings.web.local_servers.add(&web.address())?;
    browser.configure(&settings).await?;
    browser.open(&tally.url("/ropes")).await?;
    let sidebar = browser.open_sidebar().await?;
    tally.answer_presses(false);
    start_task(&sidebar, &format!("Count to two, and see {} and {}", web.url("/held"), web.url("/quick"))).await?;

    tally.visited("/ropes/press").await?;
    browser.kill_worker().await?;
    sidebar.shows("It may or may not have happened").await?;
    tally.answer_presses(true);

    sidebar.shows("wants to look").await?;
    sidebar.click("name=Allow once").await?;
    web.holds(1).await?;
    Running::kill_those(browser.home(), Running::is_background_browser)?;
    eventually("a second try", async || Ok((web.asked() == 2).then_some(()))).await?;

    Running::kill_those(browser.home(), Running::is_host)?;
    sidebar.shows("program stopped before it answered").await?;
    let is_left = || anyhow::Ok(Running::using(browser.home())?.iter().any(Running::is_background_browser));
    eventually("the background browser to go", async || Ok((!is_left()?).then_some(()))).await?;
    host_is_dead.open();

    ends_with(&sidebar, "Counted to two.").await?;
    assert!(model.request(2).await?.news().contains("the native host stopped"));
    assert!(model.request(3).await?.news().contains("Quick"));
    assert_eq!(tally.presses("ropes"), 2);
    Ok(())
}

async fn a_task_outlives_its_tab(kind: Kind) -> Result<()> {
    let (tally, tab_is_closed) = (Tally::start()?, Gate::default());
    let (page, gate) = (tally.url("/ropes"), tab_is_closed.clone());
    let model = Model::scripted(move |request| match request.step() {
        0 => click(request, "button", "Add one"),
        1 => Answer::call("observe", json!({})),
        2 | 4 => Answer::call("navigate", json!({"url": page})),
        3 => click(request, "button", "Add one").held(&gate),
        _ => Answer::done("Counted to one."),
    })?;
    let browser = Browser::start(kind).await?;
    browser.configure(&model.settings(Provider::Anthropic)).await?;
    browser.open(&tally.url("/ropes")).await?;
    let sidebar = browser.open_sidebar().await?;
    tally.answer_presses(false);
    start_task(&sidebar, "Count").await?;

    tally.visited("/ropes/press").await?;
    browser.kill_tab().await?;
    let (clicked, observed) = (model.request(1).await?.news(), model.request(2).await?.news());
    assert!(clicked.starts_with("Done.") && clicked.contains("crashed"), "{clicked}");
    assert!(observed.starts_with("Error:") && observed.contains("crashed"), "{observed}");
    sidebar.shows("The tab has crashed").await?;
    assert!(model.request(3).await?.news().contains("Add one"));

    let close = "const [{id}] = await chrome.tabs.query({title: 'Tally of ropes'});
        await chrome.tabs.create({url: 'about:blank'});
        await chrome.tabs.remove(id)";
    sidebar.run(close).await?;
    tab_is_closed.open();
    ends_with(&sidebar, "Counted to one.").await?;
    sidebar.shows("The tab was closed").await?;
    assert!(model.request(5).await?.news().contains("Add one"));
    assert_eq!(tally.presses("ropes"), 1);
    Ok(())
}

async fn a_task_is_continued_after_the_browser_is_killed(kind: Kind) -> Result<()> {
    let tally = Tally::start()?;
    let model = Model::scripted(|request| match request.step() {
        0 => Answer::call("note", json!({"text": "Ropes come first"})),
        1 => click(request, "button", "Add one"),
        _ if !request.text().contains("outcome is unknown") => Answer::text("Too soon").stalled(),
        2 => Answer::call("observe", json!({})),
        _ => Answer::done("Counted to one."),
    })?;
    let browser = Launch::new(kind).with_host().start().await?;
    browser.configure(&model.settings(Provider::Anthropic)).await?;
    browser.open(&tally.url("/ropes")).await?;
    tally.answer_presses(false);
    start_task(&browser.open_sidebar().await?, "Count").await?;
    tally.visited("/ropes/press").await?;

    let browser = browser.crash().await?;
    browser.configure(&model.settings(Provider::Anthropic)).await?;
    browser.open(&tally.url("/ropes")).await?;
    let sidebar = browser.open_sidebar().await?;
    ends_with(&sidebar, "This was interrupted").await?;
    sidebar.shows("Ropes come first").await?;
    sidebar.shows("It may or may not have happened").await?;
    sidebar.click("name=Continue").await?;
    ends_with(&sidebar, "Counted to one.").await?;
    assert!(model.request(3).await?.news().contains("Add one"));
    assert_eq!(tally.presses("ropes"), 1);
    Ok(())
}

#[tokio::test]
async fn a_command_says_that_its_host_or_browser_was_killed_and_leaves_nothing() -> Result<()> {
    let is_browser =
        |process: &Running| process.command.contains("--load-extension") && !process.command.contains(" tether ");
    for victim in [Running::is_host, is_browser] {
        let (tally, model) = (Tally::start()?, Model::scripted(|request| click(request, "button", "Add one"))?);
        let gannet = Gannet::new()?.model(&model, Provider::Custom);
        tally.answer_presses(false);
        let task = ["run", "Count", "--url", &tally.url("/ropes")];
        let kill =
            async { tally.visited("/ropes/press").await.and_then(|_| Running::kill_those(gannet.home(), victim)) };

        let (ran, ()) = tokio::try_join!(gannet.run(&task), kill)?;
        assert!(ran.code == Some(1) && ran.stderr.contains("1. click Add one"), "{ran:?}");
        assert!(ran.stderr.contains("was closed. What was done so far is in"), "{ran:?}");
        Running::none_left(gannet.home()).await?;
        assert_eq!(tally.presses("ropes"), 1);
    }
    Ok(())
}
