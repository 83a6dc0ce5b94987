//! Several actions in one reply, from the sidebar, in an app that draws itself anew at every change.

use anyhow::Result;
use gannet_tests::{Answer, Browser, Kind, Model, Request, Site, in_both_browsers};
use serde_json::json;

use super::tabs::start_in_sidebar;
use crate::interface::{click, ends_with};

in_both_browsers!(a_form_of_five_fields_takes_two_requests, a_batch_stops_at_a_dialog_of_the_page);

const FIELDS: [&str; 5] = ["Name", "Boat", "Berth", "Port", "Notes"];
const APP: &str = r#"<title>Home</title><main></main><script>
    const entry = {Name: '', Boat: '', Berth: '', Port: '', Notes: ''};
    let saved = '', asks = false;
    const draw = () => document.querySelector('main').innerHTML = Object.entries(entry).map(([name, value]) =>
        `<p><label>${name} <input value="${value}" onchange="entry.${name} = this.value; setTimeout(draw)"></label>`).join('')
        + `<p><button onclick="saved = 'Kept ' + Object.values(entry); draw()">Keep</button> ${saved}
        <button onclick="asks = true; draw()">Start over</button>` + (asks ? `<div style="position: fixed; inset: 0; background: #0008">
        <div style="margin: 20vh auto; width: 200px; background: #fff"><h2>Lose it all?</h2><button>Yes</button></div></div>` : '');
    draw()</script>"#;

fn fill(request: &Request) -> Answer {
    let entry = |name: &str| json!({"ref": request.find_ref("textbox", name), "text": name.to_lowercase()});
    FIELDS[1..].iter().fold(Answer::call("type", entry(FIELDS[0])), |answer, name| answer.and_call("type", entry(name)))
}

async fn a_form_of_five_fields_takes_two_requests(kind: Kind) -> Result<()> {
    let site = Site::pages([("/", APP)])?;
    let model = Model::scripted(|request| match request.step() {
        0 => fill(request).and_call("click", json!({"ref": request.find_ref("button", "Keep")})),
        _ => Answer::done("It is kept."),
    })?;
    let browser = Browser::start(kind).await?;
    ends_with(&start_in_sidebar(&browser, &model, &site).await?, "It is kept.").await?;

    let news = model.request(1).await?.news();
    assert!(news.contains("Kept name,boat,berth,port,notes") && !news.contains("Error"), "{news}");
    assert_eq!((model.requests().len(), news.matches("</data-").count()), (2, 1), "{news}");
    Ok(())
}

async fn a_batch_stops_at_a_dialog_of_the_page(kind: Kind) -> Result<()> {
    let site = Site::pages([("/", APP)])?;
    let model = Model::scripted(|request| match request.step() {
        0 => click(request, "button", "Start over").and_call("press", json!({"key": "Enter"})),
        _ => Answer::done("It asks first."),
    })?;
    let browser = Browser::start(kind).await?;
    ends_with(&start_in_sidebar(&browser, &model, &site).await?, "It asks first.").await?;

    let news = model.request(1).await?.news();
    assert!(news.contains(r#"- dialog "Lose it all?""#) && !news.contains("textbox"), "{news}");
    assert!(news.contains("not run, because an earlier call of this reply opened a dialog"), "{news}");
    Ok(())
}
