//! HTTP authentication, which the model hands over.

use anyhow::{Result, ensure};
use axum::{
    http::{StatusCode, header},
    response::{Html, IntoResponse, Response},
};
use gannet_tests::{Answer, Browser, Gate, Kind, Model, Site, Visit, in_both_browsers};
use serde_json::json;

use super::{puppet, start_in_sidebar};
use crate::interface::{click, ends_with};

in_both_browsers!(a_wanted_sign_in_is_told_however_it_is_met, the_user_is_asked_for_the_password_at_the_hand_over);

const HOME: &str = r#"<title>Home</title><a href="/members">Members</a> <a href="/digest" target="_blank">Archive</a>
    <button onclick="fetch('/members')">Refresh</button>"#;
/// `ada:tern`
const CREDENTIALS: &str = "Basic YWRhOnRlcm4=";

fn answer(visit: &Visit) -> Response {
    let challenge = |words, body| (StatusCode::UNAUTHORIZED, [(header::WWW_AUTHENTICATE, words)], Html(body));
    match visit.path.as_str() {
        "/members" if visit.header("authorization") == Some(CREDENTIALS) => Html("The berth is 14.").into_response(),
        "/members" => challenge(r#"Basic realm="club""#, "").into_response(),
        "/digest" => challenge(r#"Digest realm="old", nonce="7", qop="auth""#, "<h1>Keep out</h1>").into_response(),
        _ => Html(HOME).into_response(),
    }
}

async fn a_wanted_sign_in_is_told_however_it_is_met(kind: Kind) -> Result<()> {
    let site = Site::answering(answer)?;
    let (home, digest) = (site.url("/"), site.url("/digest"));
    puppet::run(kind, &site.url("/members"), move |puppet| {
        puppet.play("shows | wants a sign-in")?;
        let declined = puppet.call("ask_user", json!({"question": "Please sign in", "handover": true}))?;
        ensure!(declined.contains("no answer"), "{declined}");
        puppet.play(&format!(
            r#"navigate | {home} => Members
            click | link "Members" => Hand over with `ask_user`
            navigate | {home} => Members
            navigate | {digest} => wants a sign-in
            navigate | {digest} => wants a sign-in
            navigate | {home} => Members
            click | button "Refresh" => Something that the page loads wants a sign-in
            click | link "Archive" => wants a sign-in"#
        ))
    })
    .await
}

async fn the_user_is_asked_for_the_password_at_the_hand_over(kind: Kind) -> Result<()> {
    let (site, user_is_there) = (Site::answering(answer)?, Gate::default());
    let gate = user_is_there.clone();
    let model = Model::scripted(move |request| match request.step() {
        0 => click(request, "link", "Members"),
        1 => Answer::call("ask_user", json!({"question": "Please sign in", "handover": true})).held(&gate),
        _ => Answer::done("Berth 14."),
    })?;
    let browser = Browser::start(kind).await?;
    let sidebar = start_in_sidebar(&browser, &model, &site).await?;
    assert!(model.request(1).await?.news().contains("wants a sign-in"));

    // This answers in the prompt's place, and is heard only if Gannet no longer cancels the request.
    let user = "const user = () => ({authCredentials: {username: 'ada', password: 'tern'}});
        chrome.webRequest.onAuthRequired.addListener(user, {urls: ['<all_urls>']}, ['blocking']);
        await chrome.tabs.query({})";
    sidebar.run(user).await?;
    user_is_there.open();
    let has_signed_in = || site.visits().iter().any(|visit| visit.header("authorization").is_some());
    gannet_tests::eventually("the sign-in", async || Ok(has_signed_in().then_some(()))).await?;
    sidebar.click("name=Continue").await?;
    ends_with(&sidebar, "Berth 14.").await?;
    let last = model.request(2).await?;
    assert!(last.news().contains("The berth is 14."), "{}", last.text());
    Ok(())
}
