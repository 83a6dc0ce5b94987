//! Listens to the browser's own requests, through `webRequest` or the debugger.

use gannet_protocol::{download::Head, tab::TabId};
use gannet_webext as api;
use js_sys::Array;
use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;
use wasm_bindgen::prelude::*;

use super::FrameId;

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Request {
    pub tab_id: TabId,
    pub frame_id: FrameId,
    #[serde(rename = "type")]
    pub kind: String,
    pub url: Url,
    pub method: String,
    #[serde(default)]
    pub status_code: u16,
    #[serde(default)]
    pub is_proxy: bool,
    /// Of the server, or of the proxy in between.
    pub ip: Option<String>,
    /// The page or extension that set it off.
    #[serde(alias = "originUrl")]
    pub initiator: Option<String>,
    /// Of the request or its answer, whichever the listener has asked for.
    #[serde(rename = "responseHeaders", alias = "requestHeaders")]
    headers: Option<Vec<Header>>,
}

/// A document's request that the debugger has paused, before it is sent or at its answer's headers.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Paused {
    pub request_id: String,
    pub frame_id: String,
    pub request: Asked,
    pub response_status_code: Option<u16>,
    #[serde(default)]
    pub response_headers: Vec<Header>,
    response_error_reason: Option<String>,
}

#[derive(Deserialize)]
pub struct Asked {
    pub url: Url,
    pub method: String,
}

#[derive(Debug, Deserialize)]
pub struct Header {
    pub name: String,
    #[serde(default)]
    pub value: String,
}

/// Listens until it is dropped.
pub struct RequestListener {
    event: JsValue,
    callback: Closure<dyn Fn(JsValue) -> JsValue>,
}

impl RequestListener {
    /// Where `options` has `blocking`, the browser obeys what `hear` returns.
    pub fn new(event: &str, mut filter: Value, options: &[&str], hear: impl Fn(Request) -> JsValue + 'static) -> Self {
        let event = api::lookup(&format!("webRequest.{event}"));
        let callback = Closure::new(move |details| api::from_js(details).map_or(JsValue::UNDEFINED, &hear));
        if filter["urls"].is_null() {
            filter["urls"] = json!(["http://*/*", "https://*/*"]);
        }
        if let (Ok(filter), Ok(options)) = (api::to_js(&filter), api::to_js(&options)) {
            // An event that has no options refuses even an empty list of them.
            let arguments = [callback.as_ref(), &filter]
                .into_iter()
                .chain((Array::from(&options).length() > 0).then_some(&options));
            api::invoke(&event, "addListener", &arguments.collect::<Array>()).ok();
        }
        Self { event, callback }
    }
}

impl Drop for RequestListener {
    fn drop(&mut self) {
        api::invoke(&self.event, "removeListener", &Array::of1(self.callback.as_ref())).ok();
    }
}

impl Request {
    pub fn is_for_top(&self) -> bool {
        self.kind == "main_frame"
    }

    pub fn head(&self) -> Head {
        head_of(self.headers.as_deref().unwrap_or_default())
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        header(self.headers.as_deref()?, name)
    }

    pub fn redirect(&self) -> Option<Url> {
        redirect(&self.url, self.status_code, self.headers.as_deref()?)
    }
}

impl Paused {
    /// What the browser would ask for next, if it went on.
    pub fn destination(&self) -> Option<Url> {
        match self.response_status_code {
            Some(status) => redirect(&self.request.url, status, &self.response_headers),
            None => self.response_error_reason.is_none().then(|| self.request.url.clone()),
        }
    }
}

fn redirect(from: &Url, status: u16, headers: &[Header]) -> Option<Url> {
    from.join(header(headers, "location").filter(|_| matches!(status, 301..=303 | 307 | 308))?).ok()
}

fn header<'h>(headers: &'h [Header], name: &str) -> Option<&'h str> {
    headers.iter().find(|header| header.name.eq_ignore_ascii_case(name)).map(|header| header.value.as_str())
}

pub fn head_of(headers: &[Header]) -> Head {
    Head::of(headers.iter().map(|header| (header.name.as_str(), header.value.as_str())))
}

/// Chromium lets an extension hold up only a request that asks for a password.
pub fn can_hold_responses() -> bool {
    api::lookup("debugger").is_undefined()
}
