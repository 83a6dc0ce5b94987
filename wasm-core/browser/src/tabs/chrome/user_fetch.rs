//! Fetches a page or a file through the browser, with or without the user's cookies.

use gannet_protocol::download::Head;
use gannet_webext::{self as api, ApiError};
use js_sys::Uint8Array;
use serde_json::json;
use url::Url;
use wasm_bindgen::JsCast;
use web_sys::{ReadableStreamDefaultReader, RequestInit, Response};

use crate::{
    clock::within,
    globals::{self, AbortOnDrop},
};

const HEAD_LIMIT_MS: u32 = 10_000;

/// A request, which is broken off when this is dropped.
pub struct UserFetch {
    response: Response,
    _abort: AbortOnDrop,
}

impl UserFetch {
    /// `cache` is as `fetch` takes it.
    pub async fn start(url: &Url, cache: &str) -> Option<Self> {
        // The address is the end of its redirects. A new one could lead to a site that is not allowed.
        Self::with(url, json!({ "credentials": "include", "redirect": "error", "cache": cache })).await
    }

    /// As nobody, and past the cache, which may hold what the user was sent.
    pub async fn anonymous(url: &Url) -> Option<Self> {
        let options = json!({ "credentials": "omit", "redirect": "manual", "cache": "no-store", "referrerPolicy": "no-referrer" });
        Self::with(url, options).await
    }

    async fn with(url: &Url, options: serde_json::Value) -> Option<Self> {
        let abort = AbortOnDrop::new()?;
        let options: RequestInit = api::to_js(&options).ok()?.unchecked_into();
        options.set_signal(Some(&abort.signal()));
        let request = globals::fetch(url.as_str(), &options);
        let response = within(HEAD_LIMIT_MS, api::settled(request.into())).await?.ok()?;
        Some(Self { response: response.unchecked_into(), _abort: abort })
    }

    pub fn is_ok(&self) -> bool {
        self.response.ok()
    }

    pub fn head(&self) -> Head {
        let header = |name| (name, self.response.headers().get(name).ok().flatten().unwrap_or_default());
        let headers = ["content-type", "content-disposition", "content-length"].map(header);
        Head::of(headers.iter().map(|(name, value)| (*name, value.as_str())))
    }

    pub fn content_type(&self) -> Option<String> {
        self.response.headers().get("content-type").ok().flatten()
    }

    pub fn is_pdf(&self) -> bool {
        self.content_type().is_some_and(|kind| kind.contains("pdf") || kind.contains("octet-stream"))
    }

    /// `None` for a file over the limit.
    pub async fn bytes(&self, limit: usize) -> Result<Option<Vec<u8>>, ApiError> {
        let mut bytes = Vec::new();
        let Some(body) = self.response.body() else { return Ok(Some(bytes)) };
        let reader: ReadableStreamDefaultReader = body.get_reader().unchecked_into();
        while bytes.len() <= limit {
            match api::field(&api::settled(reader.read().into()).await?, "value").dyn_into::<Uint8Array>() {
                Ok(chunk) => bytes.extend(chunk.to_vec()),
                Err(_) => return Ok(Some(bytes)),
            }
        }
        Ok(None)
    }
}
