//! Tabs that take no content script, or show a PDF.

use gannet_page::{Reading, reader::MAX_PDF_BYTES};
use gannet_protocol::{
    address::is_web,
    download::Head,
    tab::{TabError, TabId},
};
use js_sys::Uint8Array;
use serde::Deserialize;
use serde_json::json;
use url::Url;
use wasm_bindgen::JsCast;
use web_sys::{AbortController, ReadableStreamDefaultReader, RequestInit, Response};

use super::{clock::within, strip};
use crate::{
    api::{self, ApiError},
    pdf,
};

#[derive(Debug)]
pub enum Barrier {
    Pdf(Url),
    /// The browser's error page for this address.
    Failure(Url),
    Other(TabError),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct FrameState {
    /// Only Chromium says.
    error_occurred: Option<bool>,
}

/// A request with the user's cookies, which is broken off when this is dropped.
pub struct Fetched {
    response: Response,
    _abort: Abort,
}

struct Abort(AbortController);

const HEAD_LIMIT_MS: u32 = 10_000;
const BODY_LIMIT_MS: u32 = 120_000;

impl Barrier {
    /// Finds out why a script could not be put into a tab.
    pub async fn of(tab: TabId) -> Self {
        let url = match strip::get(tab).await {
            Ok(tab) if tab.has_crashed() => return Self::Other(TabError::Crashed),
            Ok(tab) => Url::parse(&tab.url).ok().filter(is_web),
            Err(closed) => return Self::Other(closed),
        };
        let Some(url) = url else { return Self::Other(TabError::Restricted) };
        let site = format!("{}://{}/*", url.scheme(), url.host_str().unwrap_or_default());
        if let Ok(false) = api::call("permissions.contains", [json!({ "origins": [site] })]).await {
            return Self::Other(TabError::NoAccess);
        }
        let frame = api::call::<FrameState>("webNavigation.getFrame", [json!({ "tabId": tab, "frameId": 0 })]).await;
        if frame.is_ok_and(|frame| frame.error_occurred == Some(true)) {
            return Self::Failure(url);
        }
        // Firefox shuts extensions out of its PDF viewer and its error pages alike.
        match Fetched::start(&url, "force-cache").await {
            Some(download) if download.is_pdf() => Self::Pdf(url),
            None if is_firefox_error_page(tab).await => Self::Failure(url),
            _ => Self::Other(TabError::Restricted),
        }
    }

    /// What can be read of the tab all the same.
    pub async fn read(self) -> Result<Reading, TabError> {
        let Self::Pdf(url) = self else { return Err(self.into()) };
        let failure = |cause: &str| TabError::Unreadable { reason: format!("{cause}. Save it, and attach the file") };
        let download = Fetched::start(&url, "force-cache").await.filter(Fetched::is_ok);
        let download = download.ok_or_else(|| failure("the site does not give out the PDF a second time"))?;
        match within(BODY_LIMIT_MS, download.bytes(MAX_PDF_BYTES)).await {
            Some(Ok(Some(bytes))) => pdf::read(bytes, download.content_type().as_deref(), Some(url)).await,
            Some(Ok(None)) => Err(TabError::Unreadable {
                reason: format!("the PDF is larger than {} MB. Read a shorter file", MAX_PDF_BYTES >> 20),
            }),
            Some(Err(_)) | None => Err(failure("the PDF did not arrive whole")),
        }
    }
}

impl From<Barrier> for TabError {
    fn from(barrier: Barrier) -> Self {
        match barrier {
            Barrier::Pdf(_) => {
                Self::Unreadable { reason: "the tab shows a PDF, which has no controls. Use `read_page`".to_owned() }
            }
            Barrier::Failure(url) => Self::NotLoaded { url: url.into() },
            Barrier::Other(error) => error,
        }
    }
}

impl Fetched {
    /// `cache` is as `fetch` takes it.
    pub async fn start(url: &Url, cache: &str) -> Option<Self> {
        let abort = Abort(AbortController::new().ok()?);
        // The address is the end of its redirects. A new one could lead to a site that is not allowed.
        let options = json!({ "credentials": "include", "redirect": "error", "cache": cache });
        let options: RequestInit = api::to_js(&options).ok()?.unchecked_into();
        options.set_signal(Some(&abort.0.signal()));
        let request = gloo::utils::window().fetch_with_str_and_init(url.as_str(), &options);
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

    fn content_type(&self) -> Option<String> {
        self.response.headers().get("content-type").ok().flatten()
    }

    fn is_pdf(&self) -> bool {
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

impl Drop for Abort {
    fn drop(&mut self) {
        self.0.abort();
    }
}

/// The sites that Firefox keeps extensions off cannot be fetched either, but they have their icons.
async fn is_firefox_error_page(tab: TabId) -> bool {
    let icon = strip::get(tab).await.ok().and_then(|tab| tab.fav_icon_url).unwrap_or_default();
    api::lookup("debugger").is_undefined() && !icon.starts_with("http") && !icon.starts_with("data:")
}
