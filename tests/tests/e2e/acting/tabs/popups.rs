//! Pop-ups that answer their opener and close themselves.

use anyhow::Result;
use axum::{
    http::header,
    response::{Html, IntoResponse, Redirect, Response},
};
use gannet_tests::{Answer, Browser, Gate, Kind, Model, Site, Visit, in_both_browsers};
use serde_json::json;

use super::{puppet, start_in_sidebar};
use crate::interface::{click, ends_with};

in_both_browsers!(a_popup_answers_its_opener_and_the_task_is_back_there, a_popup_closes_while_the_task_is_away);

const HOME: &str = r#"<title>Home</title><h1>Harbour office</h1><p id=state>Signed out</p>
    <button onclick="start(other + '/consent')">With consent</button>
    <button onclick="start(other + '/silent')">Silently</button>
    <button onclick="start(other + '/consent'); watch(() => popup.closed && 'Closed')">Watching</button>
    <button onclick="start(''); popup.location = other + '/bounce?to=' + location.origin; watch(code)">By address</button>
    <button onclick="start(other + '/careful')">Careful</button>
    <button onclick="start(other + '/apart')">Apart</button>
    <p>Moorings are let by the season, and the waiting list is long. Ask at the desk for a form.</p>
    <script>
    const other = location.origin.replace('127.0.0.1', 'localhost').replace('a.test', 'b.test');
    let popup;
    const start = (url) => (popup = open(url, '_blank', 'width=400,height=300'));
    const show = async (words) => (state.textContent = `${words} ${await (await fetch('/name')).text()}`);
    function code() {
        try { const found = /code=(\w+)/.exec(popup.location.search); return found && (popup.close(), found[1]) } catch {}
    }
    function watch(news) {
        const timer = setInterval(() => { const words = news(); if (words) clearInterval(timer), show(words) }, 500);
    }
    onmessage = ({data, origin, source}) => {
        if (origin !== other || source !== popup) return;
        if (data === 'ready') source.postMessage('a secret', 'https://else.example'), source.postMessage('the nonce', other);
        else show(data.words);
    };
    </script>"#;

const CONSENT: &str = r#"<title>Consent</title>
    <button onclick="opener.postMessage({words: 'Welcome'}, '*'); window.close()">Agree</button>
    <button onclick="window.close()">Leave</button>"#;

/// It says one thing to another origin than its opener's, and repeats all that it hears.
const CAREFUL: &str = r#"<title>Careful</title><p id=heard></p>
    <button onclick="opener.postMessage({words: 'Leaked'}, 'https://else.example'); window.close()">Finish</button>
    <script>onmessage = ({data}) => heard.append(`Heard ${data}.`); opener.postMessage('ready', '*')</script>"#;

fn answer(visit: &Visit) -> Response {
    let page = match visit.path.as_str() {
        "/consent" => CONSENT,
        "/careful" => CAREFUL,
        "/silent" => "<script>opener.postMessage({words: 'Welcome back'}, '*'); close()</script>",
        "/back" => "<p>One moment.",
        "/name" => "Ada",
        "/bounce" => {
            return Redirect::to(&format!("{}/back?code=K7", visit.parameter("to").unwrap_or_default()))
                .into_response();
        }
        "/apart" => {
            let page = Html("<script>document.write(opener ? 'Linked' : 'Cut off')</script>");
            return ([(header::HeaderName::from_static("cross-origin-opener-policy"), "same-origin")], page)
                .into_response();
        }
        _ => HOME,
    };
    Html(page).into_response()
}

async fn a_popup_answers_its_opener_and_the_task_is_back_there(kind: Kind) -> Result<()> {
    let site = Site::answering(answer)?;
    let home = site.url("/");
    puppet::run(kind, &site.url("/"), move |puppet| {
        puppet.play(
            r#"click | button "With consent" => new tab
            click | button "Agree" => Welcome Ada
            shows | back in the tab that it came from"#,
        )?;
        anyhow::ensure!(!puppet.last_result().contains("Moorings"), "not a difference: {}", puppet.last_result());
        puppet.play(
            r#"click | button "Silently" => Welcome back Ada
            click | button "Watching" => new tab
            click | button "Leave" => Closed Ada
            click | button "By address"
            wait | K7 Ada => appeared"#,
        )?;
        puppet.visit(&home)?;
        puppet.play(
            r#"click | button "Careful" => new tab
            wait | Heard the nonce.
            click | button "Finish" => back in the tab
            hides | a secret
            hides | Leaked
            click | button "Apart" => Cut off"#,
        )
    })
    .await
}

async fn a_popup_closes_while_the_task_is_away(kind: Kind) -> Result<()> {
    let (site, has_closed) = (Site::answering(answer)?, Gate::default());
    let gate = has_closed.clone();
    let model = Model::scripted(move |request| match request.step() {
        0 | 2 => click(request, "button", "With consent"),
        1 => Answer::call("ask_user", json!({"question": "Please agree", "handover": true})),
        3 => Answer::call("navigate", json!({"url": "reload"})).held(&gate),
        _ => Answer::done("Signed in."),
    })?;
    let browser = Browser::start(kind).await?;
    let sidebar = start_in_sidebar(&browser, &model, &site).await?;
    let press = async |button: usize| {
        let script = format!(
            "const [{{id}}] = await chrome.tabs.query({{title: 'Consent'}});
            await chrome.scripting.executeScript({{target: {{tabId: id}}, args: [{button}],
                func: (index) => void setTimeout(() => document.querySelectorAll('button')[index].click())}})"
        );
        sidebar.run(&script).await?;
        sidebar.until("!(await chrome.tabs.query({title: 'Consent'})).length").await
    };

    sidebar.click("name=Allow for this chat").await?;
    sidebar.shows("Please agree").await?;
    press(0).await?;
    sidebar.click("name=Continue").await?;
    let news = model.request(2).await?.news();
    assert!(["The user has done that", "back in the tab", "Welcome Ada"].iter().all(|it| news.contains(it)), "{news}");

    model.request(3).await?;
    press(1).await?;
    has_closed.open();
    ends_with(&sidebar, "Signed in.").await?;
    let news = model.request(4).await?.news();
    assert!(news.starts_with("This call was not carried out") && news.contains("back in the tab"), "{news}");
    assert_eq!(site.visits().iter().filter(|visit| visit.path == "/").count(), 1);
    Ok(())
}
