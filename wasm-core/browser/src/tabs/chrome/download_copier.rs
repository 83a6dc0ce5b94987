//! Copies a file while Chromium downloads it, so that it is asked for only once. Firefox has no way to.

use std::{cell::RefCell, rc::Rc};

use base64::{Engine, prelude::BASE64_STANDARD};
use gannet_llm::Blob;
use gannet_protocol::{
    download::{Content, MAX_DOWNLOAD_BYTES, Missing},
    tab::TabId,
};
use gannet_webext as api;
use serde::{Deserialize, de::IgnoredAny};
use serde_json::json;
use url::Url;

use super::requests::{Paused, head_of};

/// The copies that no result has told of yet, oldest first.
#[derive(Default, Clone)]
pub struct DownloadCopier(Rc<RefCell<Vec<Copied>>>);

type Copied = (Url, Content<Blob>);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Body {
    body: String,
    base64_encoded: bool,
}

const MOST_COPIES: usize = 8;

impl DownloadCopier {
    /// Lets the request go on, once its file is copied if it brings one.
    pub fn hear_paused(&self, tab: TabId, paused: Paused) {
        let (copies, request) = (self.0.clone(), json!({ "requestId": paused.request_id }));
        wasm_bindgen_futures::spawn_local(async move {
            let command = |method| (json!({ "tabId": tab }), method, request.clone());
            if paused.is_worth_copying()
                && copies.borrow().len() < MOST_COPIES
                && let Ok(body) = api::call::<Body>("debugger.sendCommand", command("Fetch.getResponseBody")).await
            {
                let content = body.content(head_of(&paused.response_headers).content_type);
                copies.borrow_mut().push((paused.request.url, content));
            }
            api::call::<IgnoredAny>("debugger.sendCommand", command("Fetch.continueRequest")).await.ok();
        });
    }

    pub fn take(&self, url: &Url) -> Option<Content<Blob>> {
        let mut copies = self.0.borrow_mut();
        let bare = |url: &Url| url[..url::Position::AfterQuery].to_owned();
        let index = copies.iter().position(|(copied, _)| bare(copied) == bare(url))?;
        Some(copies.remove(index).1)
    }
}

impl Paused {
    /// The copy cannot be broken off, so a file of unknown length is fetched again instead, if it can be.
    fn is_worth_copying(&self) -> bool {
        let head = head_of(&self.response_headers);
        let is_file = matches!(self.response_status_code, Some(200..=203)) && head.is_saved();
        is_file && head.obstacle().is_none() && (head.has_length() || self.request.method != "GET")
    }
}

impl Body {
    fn content(self, media_type: String) -> Content<Blob> {
        let base64 = if self.base64_encoded { self.body } else { BASE64_STANDARD.encode(self.body) };
        if base64.len() > MAX_DOWNLOAD_BYTES.div_ceil(3) * 4 {
            return Content::Missing(Missing::TooLarge);
        }
        Content::Held(Blob { media_type, base64 })
    }
}
