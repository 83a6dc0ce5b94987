//! Requests to the model and to services, over `fetch`.

use std::{cell::OnceCell, time::Duration};

use futures::{
    FutureExt,
    future::{LocalBoxFuture, Shared},
};
use gannet_llm::{BUILT_IN_ADDRESS, Disconnected, HttpRequest, HttpResponse, Transport};
use gannet_webext as api;
use js_sys::{Promise, Uint8Array};
use serde_json::json;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    AbortSignal, Headers, ReadableStreamDefaultReader, RequestCredentials, RequestInit, RequestRedirect, Response,
};

use crate::{
    clock,
    globals::{self, AbortOnDrop},
};

/// A local model can take minutes over a long prompt before it says a word.
const LONGEST_SILENCE: Duration = Duration::from_secs(600);
const ORIGIN_RULE: u32 = 1;

#[wasm_bindgen(raw_module = "../pages/built-in-model.js")]
extern "C" {
    #[wasm_bindgen(js_name = answer)]
    fn ask_built_in_model(messages: Option<&str>, signal: &AbortSignal) -> Promise;
}

#[derive(Default)]
pub struct Fetch {
    origin_hidden: OnceCell<Shared<LocalBoxFuture<'static, ()>>>,
}

pub struct Fetched {
    response: Response,
    body: Option<ReadableStreamDefaultReader>,
    _abort: AbortOnDrop,
}

impl Transport for Fetch {
    type Response = Fetched;

    async fn send(&self, request: HttpRequest) -> Result<Fetched, Disconnected> {
        self.origin_hidden.get_or_init(|| hide_origin().boxed_local().shared()).clone().await;
        let abort = AbortOnDrop::new().ok_or(Disconnected)?;
        let init = options(&request).map_err(|_| Disconnected)?;
        init.set_signal(Some(&abort.signal()));
        let fetching = match request.url.as_str() {
            url if url.starts_with(BUILT_IN_ADDRESS) => ask_built_in_model(request.body.as_deref(), &abort.signal()),
            url => globals::fetch(url, &init),
        };
        let response: Response = heard(fetching).await?.unchecked_into();
        let body = response.body().map(|body| body.get_reader().unchecked_into());
        Ok(Fetched { response, body, _abort: abort })
    }

    async fn pause(&self, length: Duration) {
        clock::sleep(length.as_millis().try_into().unwrap_or(u32::MAX)).await;
    }
}

impl HttpResponse for Fetched {
    fn status(&self) -> u16 {
        self.response.status()
    }

    fn header(&self, name: &str) -> Option<String> {
        self.response.headers().get(name).ok().flatten()
    }

    async fn chunk(&mut self) -> Result<Option<Vec<u8>>, Disconnected> {
        let Some(body) = &self.body else { return Ok(None) };
        let read = heard(body.read()).await?;
        Ok(api::field(&read, "value").dyn_ref::<Uint8Array>().map(Uint8Array::to_vec))
    }
}

fn options(request: &HttpRequest) -> Result<RequestInit, JsValue> {
    let headers = Headers::new()?;
    for (name, value) in &request.headers {
        headers.append(name, value)?;
    }
    let init = RequestInit::new();
    init.set_headers(&headers);
    init.set_credentials(RequestCredentials::Omit);
    // A redirect would carry a key in a provider's own header to whatever host it names.
    init.set_redirect(RequestRedirect::Error);
    if let Some(body) = &request.body {
        init.set_method("POST");
        init.set_body(&body.into());
    }
    Ok(init)
}

async fn heard(promise: Promise) -> Result<JsValue, Disconnected> {
    let silence = gloo::timers::future::sleep(LONGEST_SILENCE);
    futures::select! {
        settled = JsFuture::from(promise).fuse() => settled.map_err(|_| Disconnected),
        () = silence.fuse() => Err(Disconnected),
    }
}

/// Ollama answers 403 to an extension's `Origin`. The rule touches only this extension's requests.
async fn hide_origin() {
    let rule = json!({
        "id": ORIGIN_RULE,
        "condition": {
            "initiatorDomains": [api::own_address("").split('/').nth(2)],
            "resourceTypes": ["xmlhttprequest"],
        },
        "action": {"type": "modifyHeaders", "requestHeaders": [{"header": "origin", "operation": "remove"}]},
    });
    let update = json!({"removeRuleIds": [ORIGIN_RULE], "addRules": [rule]});
    // Without it, every other server still works, and Ollama's refusal is reported as such.
    api::call::<()>("declarativeNetRequest.updateSessionRules", [update]).await.ok();
}
