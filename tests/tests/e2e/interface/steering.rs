//! The user's hold on a task that is under way.

use anyhow::Result;
use gannet_tests::{Answer, Browser, Gate, Kind, Model, Provider, Site, in_both_browsers};
use serde_json::json;

use super::{click, ends_with, send, start_task};

in_both_browsers!(
    a_task_is_paused_steered_and_resumed_without_repeating_an_action,
    a_total_that_changes_under_its_card_is_asked_about_again,
    a_button_that_had_to_be_waited_for_is_judged_as_it_has_become,
    the_user_can_leave_the_site_in_the_tasks_tab_while_the_page_cannot,
    a_sandboxed_frame_does_not_pass_for_the_user
);

const COUNTER: &str = "<title>Counter</title><button onclick='count.textContent++'>Add one</button><p id=count>0</p>
    <a id=away>Elsewhere</a><script>away.href = `http://b.test:${location.port}/other`</script>";

async fn a_task_is_paused_steered_and_resumed_without_repeating_an_action(kind: Kind) -> Result<()> {
    let site = Site::pages([("/", COUNTER), ("/other", "<title>Elsewhere</title><p>Another site.</p>")])?;
    let gates = [(); 2].map(|()| Gate::default());
    let [first, second] = gates.clone();
    let model = Model::scripted(move |request| match request.step() {
        0 | 3 => click(request, "button", "Add one"),
        step @ (1 | 2) => Answer::call("note", json!({"text": "Counting"})).held(&gates[step - 1]),
        4 => Answer::text("Thinking").stalled(),
        5 => Answer::call("ask_user", json!({"question": "Which harbour?"})),
        6 => click(request, "link", "Elsewhere"),
        _ => Answer::done("Counted to two."),
    })?;
    let browser = Browser::start(kind).await?;
    let mut settings = model.settings(Provider::Anthropic);
    settings.web.local_servers.add(&format!("b.test:{}", site.port()))?;
    browser.configure(&settings).await?;
    let page = browser.open(&site.url_at("a.test", "/")).await?;

    let sidebar = browser.open_sidebar().await?;
    start_task(&sidebar, "Counter", "Count to two").await?;
    model.request(1).await?;
    sidebar.click("name=Pause").await?;
    sidebar.shows("Pausing after this step").await?;
    first.open();
    ends_with(&sidebar, "Paused.").await?;
    assert_eq!(model.requests().len(), 2);

    sidebar.click("name=Continue").await?;
    model.request(2).await?;
    send(&sidebar, "And be quick").await?;
    sidebar.until("document.querySelector('.rows').innerText.includes('And be quick')").await?;
    second.open();
    assert!(model.request(3).await?.news().contains("And be quick"));

    model.request(4).await?;
    browser.close_sidebar().await?;
    let sidebar = browser.open_sidebar().await?;
    sidebar.shows("Thinking").await?;
    sidebar.click("name=Stop").await?;
    ends_with(&sidebar, "Stopped.").await?;
    sidebar.click("name=Continue").await?;
    sidebar.shows("Which harbour?").await?;
    assert_eq!(page.text("#count").await?, "2");

    send(&sidebar, "Tallinn").await?;
    sidebar.click("name=Always for this site").await?;
    assert!(model.request(6).await?.news().contains("Tallinn"));
    ends_with(&sidebar, "Counted to two.").await?;
    assert!(sidebar.text(".status-line").await?.contains(" tokens · at least $"));

    sidebar.click("name=Settings").await?;
    sidebar.click("name=Assistant").await?;
    sidebar.click("name=Revoke b.test").await?;
    sidebar.shows("None yet.").await
}

async fn a_total_that_changes_under_its_card_is_asked_about_again(kind: Kind) -> Result<()> {
    let till = "<title>Till</title><p>Total: <b id=total>€49</b></p>
        <button onclick='paid.textContent += total.textContent'>Continue</button><p id=paid>Paid:</p>";
    let site = Site::pages([("/", till)])?;
    let model = Model::scripted(|request| match request.step() {
        0 => click(request, "button", "Continue"),
        _ => Answer::done("Nothing was bought."),
    })?;
    let browser = Browser::start(kind).await?;
    browser.configure(&model.settings(Provider::Anthropic)).await?;
    let page = browser.open(&site.url("/")).await?;
    let sidebar = browser.open_sidebar().await?;
    start_task(&sidebar, "Till", "Buy it").await?;

    assert_eq!(sidebar.text(".card .quoted").await?, "Total: €49");
    page.run("total.textContent = '€490'").await?;
    sidebar.click("name=Allow once").await?;
    sidebar.shows("Total: €490").await?;
    sidebar.click("name=Deny").await?;
    ends_with(&sidebar, "Nothing was bought.").await?;
    assert_eq!(page.text("#paid").await?, "Paid:");
    Ok(())
}

async fn a_button_that_had_to_be_waited_for_is_judged_as_it_has_become(kind: Kind) -> Result<()> {
    // It changes once the agent has set out to press it, which is when its hooks come into the page.
    let till = "<title>Till</title><button id=go disabled onclick='paid.textContent += 490'>One moment</button><p id=paid>Paid:</p>
        <script>const plain = fetch, timer = setInterval(() => fetch !== plain && (clearInterval(timer),
        setTimeout(() => Object.assign(go, {disabled: false, textContent: 'Pay €490'}), 1500)), 20)</script>";
    let site = Site::pages([("/", till)])?;
    let model = Model::scripted(|request| match request.step() {
        0 => click(request, "button", "One moment"),
        _ => Answer::done("Nothing was bought."),
    })?;
    let browser = Browser::start(kind).await?;
    browser.configure(&model.settings(Provider::Anthropic)).await?;
    let page = browser.open(&site.url("/")).await?;
    let sidebar = browser.open_sidebar().await?;
    start_task(&sidebar, "Till", "Go on").await?;

    sidebar.until("document.querySelector('.card')?.innerText.includes('Pay €490')").await?;
    sidebar.click("name=Deny").await?;
    ends_with(&sidebar, "Nothing was bought.").await?;
    assert_eq!(page.text("#paid").await?, "Paid:");
    Ok(())
}

async fn the_user_can_leave_the_site_in_the_tasks_tab_while_the_page_cannot(kind: Kind) -> Result<()> {
    let site = Site::pages([("/", COUNTER), ("/other", "<p>Another site.</p>"), ("/typed", "<p>Typed in.</p>")])?;
    let model = Model::scripted(|request| match request.step() {
        0 => click(request, "link", "Elsewhere"),
        _ => Answer::done("Stayed."),
    })?;
    let browser = Browser::start(kind).await?;
    browser.configure(&model.settings(Provider::Anthropic)).await?;
    browser.open(&site.url_at("a.test", "/")).await?;
    let sidebar = browser.open_sidebar().await?;
    start_task(&sidebar, "Counter", "Follow the link").await?;
    sidebar.shows("Always for this site").await?;

    browser.open(&site.url("/typed")).await?.shows("Typed in.").await?;
    sidebar.click("name=Deny").await?;
    ends_with(&sidebar, "Stayed.").await?;
    assert!(site.visits().iter().all(|visit| visit.path != "/other"));
    assert!(!model.request(1).await?.text().contains("Typed in."));
    Ok(())
}

async fn a_sandboxed_frame_does_not_pass_for_the_user(kind: Kind) -> Result<()> {
    let leave =
        "<script>onmessage = ({ data }) => { top.location = data; fetch('/leaving', { mode: 'no-cors' }) }</script>";
    let framed = format!("{COUNTER}<iframe src=/frame sandbox='allow-scripts allow-top-navigation'></iframe>");
    let site = Site::pages([("/", &*framed), ("/frame", leave), ("/other", "<p>Another site.</p>")])?;
    let gate = Gate::default();
    let held = gate.clone();
    let model = Model::scripted(move |request| match request.step() {
        0 => click(request, "button", "Add one"),
        1 => Answer::call("observe", json!({})).held(&held),
        _ => Answer::done("Stayed."),
    })?;
    let browser = Browser::start(kind).await?;
    let mut settings = model.settings(Provider::Anthropic);
    settings.web.local_servers.add(&site.address())?;
    browser.configure(&settings).await?;
    let page = browser.open(&site.url_at("a.test", "/")).await?;
    let sidebar = browser.open_sidebar().await?;
    start_task(&sidebar, "Counter", "Count").await?;
    model.request(1).await?;

    page.run(&format!("setTimeout(() => frames[0].postMessage('{}', '*'), 200)", site.url("/other"))).await?;
    site.visited("/leaving").await?;
    gate.open();
    sidebar.click("name=Deny").await?;
    ends_with(&sidebar, "Stayed.").await?;
    assert!(site.visits().iter().all(|visit| visit.path != "/other"));
    Ok(())
}
