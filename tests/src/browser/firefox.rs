//! Firefox, through geckodriver.
//!
//! WebDriver has no handle for a popup or sidebar. They are driven from the browser's own window,
//! through the Marionette actor of their `<browser>` element. All use of those internals is here.

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::{
    Launch, Panel, Place, Session,
    launch::{Surroundings, TEST_HOSTS, installed},
};
use crate::{PATIENCE, Process, project};

const ID: &str = "gannet@gannet.example";
pub const UUID: &str = "6a1f0c52-93d7-4b1e-8c40-5e2d7a9b3f18";

const EXTENSION: &str = "
    const { ExtensionParent } = ChromeUtils.importESModule('resource://gre/modules/ExtensionParent.sys.mjs');
    const { global } = ExtensionParent.apiManager;
    const { extension } = WebExtensionPolicy.getByID(arguments[0]);";

pub(super) async fn start(launch: &Launch, surroundings: &Surroundings) -> Result<(Process, Session)> {
    let options = json!({
        "binary": installed(&["firefox-esr", "firefox"])?,
        "args": ["--headless", "--width=1400", "--height=900", "--profile", surroundings.profile()],
        "prefs": preferences(launch, surroundings),
    });
    let mut driver = Process::start(installed(&["geckodriver"])?, surroundings.home(), |command| {
        command.args(["--port=0", "--websocket-port=0", "--allow-system-access"]).env("TMPDIR", surroundings.home());
        // Without this, release builds ignore the preference that silences Remote Settings.
        command.env("MOZ_REMOTE_SETTINGS_DEVTOOLS", "1");
    })?;
    let session =
        Session::start(driver.port_after("Listening on 127.0.0.1:").await?, "moz:firefoxOptions", options).await?;
    // A language counts as available only with its pack, which extensions do not need.
    let speak = "Services.locale.availableLocales = [...new Set([arguments[0], 'en-US'])];
        Services.locale.requestedLocales = [arguments[0]];";
    in_browser_window(&session, speak, vec![launch.language.into()]).await?;
    session.post("moz/addon/install", json!({"path": project("dist/firefox"), "temporary": true})).await?;
    Ok((driver, session))
}

pub(super) async fn open(session: &Session, panel: Panel) -> Result<()> {
    if panel == Panel::Popup {
        // The toolbar's button would close a popup that is still there, and open none.
        close_popup(session).await?;
    }
    let opening = match panel {
        Panel::Popup => "global.browserActionFor(extension).triggerAction(window)",
        Panel::Sidebar => "global.sidebarActionFor(extension).open(window)",
    };
    in_browser_window(session, &format!("{EXTENSION} {opening};"), vec![ID.into()]).await.map(drop)
}

pub(super) async fn close_popup(session: &Session) -> Result<()> {
    let close = "const shown = document.querySelector('browser.webextension-popup-browser');
        shown?.closest('panel')?.hidePopup();
        return !shown";
    let closed = async || Ok((in_browser_window(session, close, Vec::new()).await? == true).then_some(()));
    crate::eventually("the popup to close", closed).await
}

pub(super) async fn close_sidebar(session: &Session) -> Result<()> {
    in_browser_window(session, "SidebarController.hide();", Vec::new()).await.map(drop)
}

pub(super) async fn kill_worker(session: &Session) -> Result<()> {
    let script = format!(
        "{EXTENSION} return extension.terminateBackground({{ignoreDevToolsAttached: true, disableResetIdleForTest: true}});"
    );
    in_browser_window(session, &script, vec![ID.into()]).await.map(drop)
}

pub(super) async fn click_notification(session: &Session, id: &str) -> Result<()> {
    let script = format!(
        "{EXTENSION} extension.apiManager.getAPI('notifications', extension, 'addon_parent')
            .notificationsMap.get(arguments[1]).observe(null, 'alertclickcallback');"
    );
    in_browser_window(session, &script, vec![ID.into(), id.into()]).await.map(drop)
}

pub(super) async fn kill_tab(session: &Session) -> Result<()> {
    // geckodriver has asked Firefox to quit when a tab crashes.
    let script = "Services.env.set('MOZ_CRASHREPORTER_SHUTDOWN', '');
        const {osPid} = gBrowser.browsers[0].frameLoader.remoteTab;
        Cc['@mozilla.org/processtools-service;1'].getService(Ci.nsIProcessToolsService).kill(osPid)";
    in_browser_window(session, script, Vec::new()).await.map(drop)
}

pub(super) async fn grant_permissions(session: &Session) -> Result<()> {
    let script = "const question = document.getElementById('addon-webext-permissions-notification');
        if (!question?.notification || !PopupNotifications.isPanelOpen) return false;
        question.notification.mainAction.callback({});
        return true";
    let granted = async || Ok((in_browser_window(session, script, Vec::new()).await? == true).then_some(()));
    crate::eventually("the browser to ask", granted).await
}

/// As `storage.session.set` does.
pub(super) async fn store_for_session(session: &Session, items: Value) -> Result<()> {
    let script = format!(
        "{EXTENSION}
        const {{ extensionStorageSession }} = ChromeUtils.importESModule('resource://gre/modules/ExtensionStorage.sys.mjs');
        const holders = Object.entries(arguments[1]).map(([key, value]) => [key, new StructuredCloneHolder(key, key, value)]);
        extensionStorageSession.set(extension, Object.fromEntries(holders));"
    );
    in_browser_window(session, &script, vec![ID.into(), items]).await.map(drop)
}

pub(super) async fn execute(session: &Session, panel: Panel, script: &str) -> Result<Value> {
    let argument = json!([script, [], {"timeout": PATIENCE.as_millis()}]);
    call_actor(session, panel, "actor.executeScript(...argument)", argument).await
}

pub(super) async fn click(session: &Session, panel: Panel, element: Value) -> Result<()> {
    call_actor(session, panel, "actor.clickElement(argument, capabilities)", element).await.map(drop)
}

pub(super) async fn send_keys(session: &Session, panel: Panel, element: Value, keys: &str) -> Result<()> {
    call_actor(session, panel, "actor.sendKeysToElement(...argument, capabilities)", json!([element, keys]))
        .await
        .map(drop)
}

/// A PNG, in base64.
pub(super) async fn screenshot(session: &Session, panel: Panel) -> Result<Value> {
    call_actor(session, panel, "actor.takeScreenshot(null, 0, false, false)", Value::Null).await
}

/// Values travel as JSON text, or the outer Marionette would look for the panel's elements in its own window.
async fn call_actor(session: &Session, panel: Panel, call: &str, argument: Value) -> Result<Value> {
    let element = match panel {
        Panel::Popup => "document.querySelector('panel[panelopen] browser.webextension-popup-browser')",
        Panel::Sidebar => "SidebarController.browser.contentDocument.getElementById('webext-panels-browser')",
    };
    let script = format!(
        "const actor = {element}.browsingContext.currentWindowGlobal.getActor('MarionetteCommands');
        const capabilities = {{toJSON: () => ({{'moz:webdriverClick': true}})}};
        const argument = JSON.parse(arguments[0]);
        return {call}.then((value) => JSON.stringify(value ?? null));"
    );
    let text = in_browser_window(session, &script, vec![argument.to_string().into()]).await?;
    Ok(serde_json::from_str(text.as_str().context("the panel gave no answer")?)?)
}

async fn in_browser_window(session: &Session, script: &str, arguments: Vec<Value>) -> Result<Value> {
    Ok(session.enter(&Place::FirefoxPanel(Panel::Sidebar)).await?.execute(script, arguments).await?)
}

fn preferences(launch: &Launch, surroundings: &Surroundings) -> Value {
    let detours: Vec<_> = launch.detours(surroundings).iter().map(|(usual, own)| format!("{usual}={own}")).collect();
    let nowhere = surroundings.nowhere.port();
    json!({
        "extensions.webextensions.uuids": json!({ID: UUID}).to_string(),
        // A temporary add-on is uninstalled at every exit.
        "extensions.webextensions.keepStorageOnUninstall": true,
        "extensions.webextensions.keepUuidOnUninstall": true,
        "ui.systemUsesDarkTheme": u8::from(launch.dark),
        "ui.prefersReducedMotion": 1,
        // There is no desktop to show notifications.
        "alerts.useSystemBackend": false,
        "intl.accept_languages": launch.language,
        "browser.download.folderList": 2,
        "browser.download.dir": surroundings.downloads(),
        "browser.download.alwaysOpenPanel": false,
        // All but loopback goes to a proxy that leads nowhere.
        "network.proxy.type": 1,
        "network.proxy.http": "127.0.0.1",
        "network.proxy.http_port": nowhere,
        "network.proxy.ssl": "127.0.0.1",
        "network.proxy.ssl_port": nowhere,
        "network.proxy.failover_direct": false,
        "network.proxy.allow_bypass": false,
        "network.proxy.no_proxies_on": TEST_HOSTS.join(","),
        "network.dns.localDomains": TEST_HOSTS.join(","),
        "network.dns.disablePrefetch": true,
        "network.socket.forcePort": detours.join(";"),
        "network.trr.mode": 5,
        "network.captive-portal-service.enabled": false,
        "network.connectivity-service.enabled": false,
        "services.settings.server": "data:,#remote-settings-dummy/v1",
    })
}
