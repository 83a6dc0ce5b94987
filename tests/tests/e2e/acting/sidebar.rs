//! A task in the user's own window: their file goes in, their tab stays in front, and nothing is left behind.

use anyhow::Result;
use gannet_tests::{Answer, Browser, Gate, Key, Kind, Model, Provider, Site, View, eventually, in_both_browsers};
use serde_json::json;

use crate::interface::click;

in_both_browsers!(a_task_uploads_a_file_keeps_the_users_tab_in_front_and_lets_go);

const DESK: &str = r#"<title>Desk</title><script>const pristine = [setTimeout, fetch, confirm];
    var isPristine = () => [setTimeout, fetch, confirm].every((now, index) => now === pristine[index]);
    const take = async ({target: {files: [file]}}) => got.append(`${file.name}: ${await file.text()};`);</script>
    <output id="got"></output>
    <label>Receipt <input type="file" hidden onchange="take(event)"></label>
    <button onclick="Object.assign(document.createElement('input'), {type: 'file', onchange: take}).click()">Pick</button>
    <a href="/help" target="_blank">Help</a>"#;

async fn a_task_uploads_a_file_keeps_the_users_tab_in_front_and_lets_go(kind: Kind) -> Result<()> {
    let site = Site::pages([("/", DESK), ("/help", "<title>Help</title>Ask at the desk.")])?;
    let end = Gate::default();
    let model = Model::scripted({
        let end = end.clone();
        move |request| {
            let upload = |name| Answer::call("type", json!({"ref": request.find_ref("", name), "text": "fare.txt"}));
            match request.step() {
                0 => upload("Receipt"),
                1 => click(request, "button", "Pick"),
                2 => upload("Pick"),
                3 => click(request, "link", "Help"),
                _ => Answer::done("Handed in.").held(&end),
            }
        }
    })?;
    let browser = Browser::start(kind).await?;
    browser.configure(&model.settings(Provider::Anthropic)).await?;
    let page = browser.open(&site.url("/")).await?;
    let sidebar = browser.open_sidebar().await?;
    sidebar.click("name=Do a task").await?;
    sidebar.shows("Desk").await?;
    sidebar.choose_file(".screen:not([hidden]) [type=file]", "fare.txt", "12 euros").await?;
    sidebar.shows("fare.txt").await?;
    assert!(!is_attached(&sidebar).await?);
    sidebar.type_in("#box", &format!("Hand it in{}", Key::Enter)).await?;

    let last = model.request(4).await?;
    assert!(last.news().contains("Ask at the desk."), "{}", last.text());
    assert_eq!(sidebar.run(&format!("return ({IN_FRONT}).title")).await?, "Desk");
    assert_eq!(is_attached(&sidebar).await?, kind == Kind::Chromium);

    end.open();
    eventually("the debugger to go", async || Ok((!is_attached(&sidebar).await?).then_some(()))).await?;
    assert_eq!(page.text("output").await?, "fare.txt: 12 euros;".repeat(2));
    page.until("window.isPristine()").await.map(drop)
}

const IN_FRONT: &str = "(await chrome.tabs.query({active: true, currentWindow: true}))[0]";

async fn is_attached(sidebar: &View<'_>) -> Result<bool> {
    let command = format!("chrome.debugger?.sendCommand({{tabId: ({IN_FRONT}).id}}, 'Page.enable')");
    Ok(sidebar.run(&format!("return await {command}.then(() => true, () => false) ?? false")).await? == true)
}
