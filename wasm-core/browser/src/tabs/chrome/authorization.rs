//! Shows a provider's page for signing in, and catches the address to which that leads.

use futures::{FutureExt, StreamExt, channel::mpsc};
use gannet_protocol::tab::TabId;
use gannet_webext as api;
use serde_json::json;
use url::Url;
use wasm_bindgen::JsValue;

use super::{requests::RequestListener, tab_api};
use crate::clock::sleep;

const RULE: u32 = 2;
const POLL_MS: u32 = 300;

/// The request for `callback` is blocked, so that no program that listens there hears the code.
pub async fn authorize(page: &Url, callback: &str) -> Option<Url> {
    let condition = json!({ "urlFilter": format!("|{callback}?"), "resourceTypes": ["main_frame"] });
    let rule = json!({ "id": RULE, "priority": 3, "action": { "type": "block" }, "condition": condition });
    update(json!({ "removeRuleIds": [RULE], "addRules": [rule] })).await?;
    let caught = catch(page, format!("{callback}?")).await;
    update(json!({ "removeRuleIds": [RULE] })).await;
    caught
}

async fn catch(page: &Url, start: String) -> Option<Url> {
    let (tab, (sender, mut blocked)) = (tab_api::create(true, None).await.ok()?, mpsc::unbounded());
    let _listener = RequestListener::new("onErrorOccurred", json!({ "tabId": tab }), &[], move |request| {
        if request.url.as_str().starts_with(&start) {
            sender.unbounded_send(request.url).ok();
        }
        JsValue::UNDEFINED
    });
    tab_api::send(tab, page).await;
    let caught = futures::select! {
        url = blocked.next() => url,
        () = closing(tab).fuse() => None,
    };
    tab_api::close(tab).await.ok();
    caught
}

async fn closing(tab: TabId) {
    while tab_api::get(tab).await.is_ok() {
        sleep(POLL_MS).await;
    }
}

async fn update(rules: serde_json::Value) -> Option<()> {
    api::call("declarativeNetRequest.updateSessionRules", [rules]).await.ok()
}
