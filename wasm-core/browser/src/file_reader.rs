//! Reads a file in a worker that is thrown away afterwards. The PDF library is large and can panic
//! or spin, and none of that should touch the engine. Other files go the same way, which keeps the
//! HTML parser and the encoding tables out of the engine too.
//!
//! `file-readers.js` starts the workers, from an offscreen page where the engine is a service worker and cannot.

use futures::{channel::oneshot, lock::Mutex};
use gannet_page::Reading;
use gannet_protocol::tab::TabError;
use gannet_webext as api;
use gloo::events::EventListener;
use js_sys::{Array, Uint8Array};
use serde_json::json;
use url::Url;
use wasm_bindgen::JsValue;
use web_sys::BroadcastChannel;

use crate::clock::within;

const TIME_LIMIT_MS: u32 = 60_000;

/// Bytes that are not a PDF are read as HTML, text, Markdown or JSON.
pub async fn read(bytes: Vec<u8>, content_type: Option<&str>, url: Option<Url>) -> Result<Reading, TabError> {
    open_offscreen_page().await;
    let job = Job::new().ok_or_else(|| unreadable("the file reader did not start. Reload Gannet"))?;
    let (sender, answer) = oneshot::channel();
    let _listener =
        EventListener::once(&job.own, "message", move |message| _ = sender.send(api::field(message, "data")));
    let file = Array::of3(&Uint8Array::from(&bytes[..]), &content_type.into(), &url.map(String::from).into());
    job.order(&file);
    let Some(answer) = within(TIME_LIMIT_MS, answer).await else {
        return Err(unreadable("the file took more than a minute to read. Try a shorter file"));
    };
    let json = answer.ok().and_then(|answer| answer.as_string());
    match json.and_then(|json| serde_json::from_str::<Result<Reading, String>>(&json).ok()) {
        Some(Ok(reading)) => Ok(reading),
        Some(Err(reason)) => Err(unreadable(&reason)),
        None => Err(unreadable("the PDF reader failed on this file. Print it to a new PDF, and read that")),
    }
}

/// Has its worker ended when it is dropped, so that Stop ends that too.
struct Job {
    readers: BroadcastChannel,
    /// The answer comes here.
    own: BroadcastChannel,
}

impl Job {
    fn new() -> Option<Self> {
        let own = BroadcastChannel::new(&format!("file {}", js_sys::Math::random())).ok()?;
        Some(Self { readers: BroadcastChannel::new("file readers").ok()?, own })
    }

    fn order(&self, file: &JsValue) {
        self.readers.post_message(&Array::of2(&self.own.name().into(), file)).ok();
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.order(&JsValue::NULL);
        self.readers.close();
        self.own.close();
    }
}

async fn open_offscreen_page() {
    static OPENING: Mutex<()> = Mutex::new(());
    let _opening = OPENING.lock().await;
    let page =
        json!({ "url": "pages/offscreen.html", "reasons": ["WORKERS"], "justification": "Reads PDFs in a worker" });
    // This fails if it is open already, and in Firefox, whose background is a page itself.
    api::call::<()>("offscreen.createDocument", [page]).await.ok();
}

fn unreadable(reason: &str) -> TabError {
    TabError::Unreadable { reason: reason.to_owned() }
}
