//! Links a pop-up to its opener in Firefox, which blocks a window that no real input opened, and gives an
//! extension's tab no opener. `act/windows.js` stands in for each window in the other, and this carries their
//! words. A link outlives the task's hold on its tabs, because the user signs in during a hand-over.

use std::{
    cell::{Cell, RefCell},
    collections::HashMap,
};

use gannet_protocol::tab::TabId;
use gannet_webext::{self as api, Listener};
use serde::{Deserialize, de::IgnoredAny};
use serde_json::{Value, json};
use url::{Position, Url};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::future_to_promise;

use crate::tabs::{
    chrome::{
        FrameId,
        requests::{Request, RequestListener},
        tab_api, traffic,
    },
    page::{frame::Frame, frame_index::identify},
};

struct Link {
    id: String,
    opener: Frame,
    opener_url: Url,
    has_script: Cell<bool>,
    _listeners: (RequestListener, [Listener; 2]),
}

/// The browser's word on where a message comes from.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Sender {
    tab: SendingTab,
    frame_id: FrameId,
}

#[derive(Deserialize)]
struct SendingTab {
    id: TabId,
}

const SCRIPT: &str = "/content/popup.js";

thread_local! {
    /// By the pop-up's tab.
    static LINKS: RefCell<HashMap<TabId, Link>> = RefCell::default();
}

/// Opens `url` as the window that the page in `opener` knows as `id`.
pub async fn open(opener: Frame, id: String, url: &Url) -> Option<TabId> {
    let opener_url = identify(opener, None).await.ok()?.url;
    let popup = tab_api::create(false, Some(opener.tab)).await.ok()?;
    let link = Link { id, opener, opener_url, has_script: Cell::new(false), _listeners: listeners(popup) };
    link.tell_opener(json!({ "is": "opened" }));
    LINKS.with_borrow_mut(|links| links.insert(popup, link));
    traffic::follow(popup, Some(opener.tab));
    tab_api::send(popup, url).await;
    Some(popup)
}

impl Link {
    fn tell_opener(&self, mut word: Value) {
        word["link"] = self.id.as_str().into();
        tell(self.opener, &word);
    }
}

fn listeners(popup: TabId) -> (RequestListener, [Listener; 2]) {
    let pages = json!({ "types": ["main_frame"], "tabId": popup });
    let on_page = RequestListener::new("onHeadersReceived", pages, &["responseHeaders", "blocking"], move |request| {
        let held = async move {
            prepare(popup, &request).await;
            Ok(JsValue::UNDEFINED)
        };
        future_to_promise(held).into()
    });
    let on_word = Listener::new(api::lookup("runtime.onMessage"), move |message, sender, _| {
        if let (Ok(word @ Value::Object(_)), Ok(sender)) =
            (api::from_js(api::field(&message, "word")), api::from_js(sender))
        {
            carry(popup, word, &sender);
        }
    });
    let on_close = Listener::new(api::lookup("tabs.onRemoved"), move |closed, _, _| {
        if closed == popup {
            // Not from here, since this listener ends with the link.
            wasm_bindgen_futures::spawn_local(async move { sever(popup) });
        }
    });
    (on_page, [on_word, on_close])
}

/// A page may call on its opener in its first script, so ours is registered for its address while it is held.
async fn prepare(popup: TabId, page: &Request) {
    let state = LINKS.with_borrow(|links| {
        let link = links.get(&popup)?;
        Some((link.opener_url.origin() == page.url.origin(), link.has_script.replace(true)))
    });
    let Some((is_openers, has_script)) = state else { return };
    // Such a page has asked the browser to cut it off from any other origin's window.
    if !is_openers && page.header("cross-origin-opener-policy").is_some_and(|it| !it.starts_with("unsafe-none")) {
        return sever(popup);
    }
    // Patterns have no ports.
    let (scheme, host) = (page.url.scheme(), page.url.host_str().unwrap_or_default());
    let pattern = format!("{scheme}://{host}{}", &page.url[Position::BeforePath..Position::AfterQuery]);
    let mut script = json!({ "id": script_id(popup), "matches": [pattern], "js": [SCRIPT], "runAt": "document_start" });
    script["persistAcrossSessions"] = false.into();
    let function = if has_script { "scripting.updateContentScripts" } else { "scripting.registerContentScripts" };
    api::call::<IgnoredAny>(function, [[script]]).await.ok();
}

/// Which origin may hear a word is for the receiving script to check, since only it knows its page's.
fn carry(popup: TabId, mut word: Value, sender: &Sender) {
    LINKS.with_borrow(|links| {
        let Some(link) = links.get(&popup) else { return };
        let is_popup = (sender.tab.id, sender.frame_id) == (popup, 0) && word["link"] == "opener";
        let is_opener =
            (sender.tab.id, sender.frame_id) == (link.opener.tab, link.opener.id) && word["link"] == link.id;
        if word["is"] == "close" && (is_popup || is_opener) {
            api::start("tabs.remove", [popup]).ok();
        } else if is_popup {
            // The page has its script, which another tab at that address must not get.
            if word["is"] == "at" && link.has_script.take() {
                unregister(popup);
            }
            link.tell_opener(word);
        } else if is_opener {
            word["link"] = "opener".into();
            tell(Frame::top(popup), &word);
        }
    });
}

fn sever(popup: TabId) {
    if let Some(link) = LINKS.with_borrow_mut(|links| links.remove(&popup)) {
        link.tell_opener(json!({ "is": "closed" }));
        unregister(popup);
    }
}

fn unregister(popup: TabId) {
    api::start("scripting.unregisterContentScripts", [json!({ "ids": [script_id(popup)] })]).ok();
}

fn script_id(popup: TabId) -> String {
    format!("popup-{popup}")
}

/// Sent at once and not awaited, so that words keep their order.
fn tell(frame: Frame, word: &Value) {
    api::start("tabs.sendMessage", (frame.tab, json!({ "word": word }), json!({ "frameId": frame.id }))).ok();
}
