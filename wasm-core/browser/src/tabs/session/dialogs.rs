//! `alert`, `confirm`, `prompt`, and the question before leaving a page.
//!
//! Chromium's debugger holds the browser's own dialog open. In Firefox, `act/dialogs.js` keeps the page's script
//! waiting until its message has its reply.

use std::cell::RefCell;

use gannet_agent::world::{Action, Dialog};
use gannet_protocol::{address::is_web, tab::TabId};
use gannet_webext as api;
use js_sys::Function;
use serde::Deserialize;
use serde_json::json;
use url::Url;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::future_to_promise;

use crate::{
    clock::sleep,
    tabs::{
        chrome::{FrameId, requests::RequestListener},
        page::messages::PageDialog,
    },
};

#[derive(Default)]
pub struct Dialogs {
    pub waiting: RefCell<Option<PageDialog>>,
    /// Answers the stand-in that waits.
    reply: RefCell<Option<Function>>,
    /// Those that no result has told of: alerts, and questions that could not be held open.
    pub closed: RefCell<Vec<PageDialog>>,
    /// The move that waits for the page's leave to go.
    pub postponed: RefCell<Option<Action>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ListedFrame {
    frame_id: FrameId,
    parent_frame_id: FrameId,
    url: String,
}

const MOST_CLOSED: usize = 4;
const PAUSE_MS: u32 = 100;

impl Dialogs {
    pub fn hear_debugger(&self, method: &str, details: JsValue) {
        match method {
            "Page.javascriptDialogOpening" => *self.waiting.borrow_mut() = api::from_js(details).ok(),
            "Page.javascriptDialogClosed" => *self.waiting.borrow_mut() = None,
            _ => {}
        }
    }

    /// Returns whether the page waits for the reply.
    pub fn hear_stand_in(&self, message: &JsValue, reply: JsValue) -> bool {
        let Ok(dialog) = api::from_js::<PageDialog>(api::field(message, "dialog")) else { return false };
        let is_held = api::field(message, "waits") == true && self.reply.borrow().is_none();
        if is_held {
            (*self.waiting.borrow_mut(), *self.reply.borrow_mut()) = (Some(dialog), reply.dyn_into().ok());
        } else {
            self.note_closed(dialog);
        }
        is_held
    }

    /// Returns whether a stand-in was waiting. No text declines.
    pub fn answer_stand_in(&self, text: Option<&str>) -> bool {
        let text = text.map_or(JsValue::NULL, JsValue::from);
        self.reply.take().map(|reply| reply.call1(&JsValue::NULL, &text)).is_some()
    }

    pub fn note_closed(&self, dialog: PageDialog) {
        let mut closed = self.closed.borrow_mut();
        if closed.len() < MOST_CLOSED && !closed.contains(&dialog) {
            closed.push(dialog);
        }
    }

    pub fn is_open(&self) -> bool {
        self.waiting.borrow().is_some()
    }
}

impl PageDialog {
    pub async fn told(self, tab: TabId) -> Dialog {
        let message = match self.kind.as_str() {
            "beforeunload" => "Leave this page? Changes that were made may not be saved.".to_owned(),
            _ => format!("{:.500}", self.message),
        };
        let from = match Url::parse(&self.url).ok().filter(is_web) {
            Some(url) => vec![url],
            None => {
                let listed = api::call("webNavigation.getAllFrames", [json!({ "tabId": tab })]).await;
                makers_of_blank_frames(&listed.unwrap_or_else(|_| Vec::new()))
            }
        };
        Dialog { kind: self.kind, message, from }
    }
}

/// The requests with which a stand-in passes the time. None of them reaches a server.
pub fn hold_pauses() -> RequestListener {
    let pauses = json!({ "types": ["xmlhttprequest"], "urls": ["*://*/.gannet-pause"] });
    RequestListener::new("onBeforeRequest", pauses, &["blocking"], |_| {
        let cancelled = async {
            sleep(PAUSE_MS).await;
            Ok(api::to_js(&json!({ "cancel": true })).unwrap_or_default())
        };
        future_to_promise(cancelled).into()
    })
}

/// The browser does not say which of the frames without an address has asked.
fn makers_of_blank_frames(frames: &[ListedFrame]) -> Vec<Url> {
    let address = |frame: &ListedFrame| Url::parse(&frame.url).ok().filter(is_web);
    let parent = |child: &&ListedFrame| frames.iter().find(|frame| frame.frame_id == child.parent_frame_id);
    let blank = frames.iter().filter(|frame| address(frame).is_none());
    blank.filter_map(|frame| std::iter::successors(Some(frame), parent).take(frames.len()).find_map(address)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frame_without_an_address_is_of_the_site_that_holds_it() {
        let frames = [(0, -1, "https://a.org/"), (1, 0, "https://b.org/"), (2, 1, "about:blank"), (3, 2, "data:,")];
        let frames =
            frames.map(|(frame_id, parent_frame_id, url)| ListedFrame { frame_id, parent_frame_id, url: url.into() });
        assert_eq!(makers_of_blank_frames(&frames), [(); 2].map(|()| Url::parse("https://b.org/").unwrap()));
    }
}
