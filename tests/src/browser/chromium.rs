//! Chromium, through chromedriver.

use std::{fs, os::unix::fs::MetadataExt, path::PathBuf, process::Command};

use anyhow::{Context, Result, ensure};
use fantoccini::wd::WindowHandle;
use serde_json::{Value, json};

use super::{
    Launch, Panel, Place, Session,
    launch::{Surroundings, TEST_HOSTS, installed},
};
use crate::{Process, eventually, project};

/// Follows from the `key` in the manifest.
pub const ORIGIN: &str = "chrome-extension://negjcmdjhfidpnolbkpbdhgnhmifeaff";

const FLAGS: [&str; 10] = [
    "--headless",
    "--window-size=1400,900",
    "--disable-gpu",
    "--enable-features=WebMCP",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
    "--silent-debugger-extension-api",
];

pub(super) async fn start(launch: &Launch, surroundings: &Surroundings) -> Result<(Process, Session)> {
    let mut flags = FLAGS.map(String::from).to_vec();
    flags.extend([
        format!("--user-data-dir={}", surroundings.profile().display()),
        format!("--load-extension={}", extension(launch, surroundings)?.display()),
        format!("--host-resolver-rules={}", resolver_rules(launch, surroundings)),
        format!("--lang={}", launch.language),
        format!("--blink-settings=preferredColorScheme={}", u8::from(!launch.dark)),
    ]);
    let is_root = surroundings.home().metadata()?.uid() == 0;
    flags.extend(is_root.then(|| "--no-sandbox".into()));
    let options = json!({
        "binary": installed(&["chromium", "chromium-browser"])?,
        "args": flags,
        "enableExtensionTargets": true,
        "excludeSwitches": ["disable-popup-blocking"],
        "prefs": {
            // Without a start page, chromedriver can hang.
            "session.restore_on_startup": 4,
            "session.startup_urls": ["about:blank"],
            "download.default_directory": surroundings.downloads(),
            "intl.accept_languages": launch.language,
        },
    });
    let start = async || {
        let mut driver = Process::start(installed(&["chromedriver"])?, surroundings.home(), |command| {
            command.arg("--port=0").env("LANGUAGE", launch.language).env("TMPDIR", surroundings.home());
        })?;
        anyhow::Ok((driver.port_after("successfully on port ").await?, driver))
    };
    // It picks a port that is free for IPv6, and gives up if that one is taken for IPv4.
    let (port, driver) = match start().await {
        Err(error) if error.to_string().contains("port not available") => start().await?,
        started => started?,
    };
    let session = Session::start(port, "goog:chromeOptions", options).await?;
    Ok((driver, session))
}

pub(super) async fn open(session: &Session, panel: Panel) -> Result<()> {
    let opening = match panel {
        Panel::Popup => "await chrome.action.openPopup()",
        Panel::Sidebar => "await chrome.sidePanel.open({windowId: (await chrome.windows.getCurrent()).id})",
    };
    as_extension(session, opening, Some(panel)).await
}

pub(super) async fn close(session: &Session, panel: Panel) -> Result<()> {
    let page = if panel == Panel::Popup { "popup" } else { "sidebar" };
    let closing =
        format!("chrome.extension.getViews().find((view) => view.location.pathname.includes('{page}'))?.close()");
    as_extension(session, &closing, None).await?;
    eventually(&format!("the {page} to close"), async || Ok(find(session, panel).await?.is_none().then_some(()))).await
}

pub(super) async fn kill_worker(session: &Session) -> Result<()> {
    let worker = worker(session).await?;
    devtools(session, "Target.closeTarget", json!({"targetId": worker})).await.map(drop)
}

pub(super) async fn run_in_worker(session: &Session, script: &str) -> Result<()> {
    let attached = devtools(session, "Target.attachToTarget", json!({"targetId": worker(session).await?})).await?;
    let message = json!({"id": 1, "method": "Runtime.evaluate", "params": {"expression": script}}).to_string();
    let sent = json!({"sessionId": attached["sessionId"], "message": message});
    devtools(session, "Target.sendMessageToTarget", sent).await.map(drop)
}

async fn worker(session: &Session) -> Result<Value> {
    let targets = devtools(session, "Target.getTargets", json!({"filter": [{"type": "service_worker"}]})).await?;
    let mut targets = targets["targetInfos"].as_array().into_iter().flatten();
    let worker = targets.find(|target| target["url"] == format!("{ORIGIN}/background.js"));
    Ok(worker.context("no worker is running")?["targetId"].clone())
}

pub(super) async fn kill_tab(session: &Session) -> Result<()> {
    session.enter(&session.first_tab()).await?;
    ensure!(devtools(session, "Page.crash", json!({})).await.is_err(), "the tab answered");
    Ok(())
}

pub(super) async fn find(session: &Session, panel: Panel) -> Result<Option<Place>> {
    let page = match panel {
        Panel::Popup => format!("{ORIGIN}/pages/popup.html"),
        Panel::Sidebar => format!("{ORIGIN}/pages/sidebar.html"),
    };
    // Looking into each window instead would bring every tab to the front in turn.
    let handles = session.client.windows().await?;
    if session.client.window().await.is_err() {
        session.enter(&session.front()).await?;
    }
    let targets = devtools(session, "Target.getTargets", json!({"filter": [{}]})).await?;
    let targets = targets["targetInfos"].as_array().into_iter().flatten();
    let showing = targets.filter(|target| target["url"].as_str().is_some_and(|url| url.starts_with(&page)));
    let mut ids = showing.filter_map(|target| WindowHandle::try_from(target["targetId"].as_str()?.to_owned()).ok());
    Ok(ids.find(|id| handles.contains(id)).map(Place::ChromiumPanel))
}

/// Runs a statement with the extension's rights and a user's gesture, from a tab that stays in the
/// background and lasts only for that. Goes on to the panel that it `opens`.
pub(super) async fn as_extension(session: &Session, statement: &str, opens: Option<Panel>) -> Result<()> {
    let tab = session.new_tab().await?;
    let client = session.enter(&Place::ChromiumPanel(tab.clone())).await?;
    eventually("the extension to load", async || {
        client.goto(&format!("{ORIGIN}/manifest.json")).await?;
        Ok((client.execute("return !!globalThis.chrome?.tabs", Vec::new()).await? == true).then_some(()))
    })
    .await?;
    let expression = format!(
        "(async () => {{
            const others = await chrome.tabs.query({{currentWindow: true, active: false}});
            await chrome.tabs.update(others.sort((a, b) => b.lastAccessed - a.lastAccessed)[0].id, {{active: true}});
            {statement};
        }})()"
    );
    let call = json!({"expression": expression, "userGesture": true, "awaitPromise": true});
    let outcome = devtools(session, "Runtime.evaluate", call).await?;
    ensure!(outcome.get("exceptionDetails").is_none(), "{statement} failed: {}", outcome["result"]["description"]);
    let next = match opens {
        Some(panel) => eventually(&format!("the {panel:?}"), async || find(session, panel).await).await?,
        None => session.front(),
    };
    session.enter(&next).await?;
    devtools(session, "Target.closeTarget", json!({"targetId": String::from(tab)})).await.map(drop)
}

async fn devtools(session: &Session, command: &str, parameters: Value) -> Result<Value> {
    session.post("goog/cdp/execute", json!({"cmd": command, "params": parameters})).await
}

/// Without its own language pack, Chromium gives extensions their English. For another language,
/// this makes a copy of the extension that has those messages in the place of the English ones.
fn extension(launch: &Launch, surroundings: &Surroundings) -> Result<PathBuf> {
    let (built, copy) = (project("dist/chrome"), surroundings.home().join("extension"));
    let messages = built.join(format!("_locales/{}/messages.json", launch.language));
    if !messages.is_file() {
        return Ok(built);
    }
    ensure!(Command::new("cp").arg("-R").arg(built.join(".")).arg(&copy).status()?.success(), "copying failed");
    fs::copy(messages, copy.join("_locales/en/messages.json"))?;
    Ok(copy)
}

/// The first rule that matches wins.
fn resolver_rules(launch: &Launch, surroundings: &Surroundings) -> String {
    let detours =
        launch.detours(surroundings).into_iter().map(|(usual, own)| format!("MAP localhost:{usual} 127.0.0.1:{own}"));
    let loopback = TEST_HOSTS.iter().chain(&["localhost"]).map(|host| format!("MAP {host} 127.0.0.1"));
    detours.chain(loopback).chain(["MAP * ~NOTFOUND, EXCLUDE 127.0.0.1".into()]).collect::<Vec<_>>().join(", ")
}
