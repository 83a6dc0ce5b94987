//! Reads a file in a worker that is thrown away afterwards. The libraries for files are large and can
//! panic or spin, and none of that should touch the engine. That keeps the HTML parser out of it too.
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

pub async fn read(
    bytes: Vec<u8>,
    content_type: Option<&str>,
    url: Option<Url>,
    password: Option<&str>,
) -> Result<Reading, TabError> {
    open_offscreen_page().await;
    let job = Job::new().ok_or_else(|| unreadable("the file reader did not start. Reload Gannet"))?;
    let (sender, answer) = oneshot::channel();
    let _listener =
        EventListener::once(&job.own, "message", move |message| _ = sender.send(api::field(message, "data")));
    let source = json!({ "content_type": content_type, "url": url, "password": password });
    job.order(&Array::of2(&Uint8Array::from(&bytes[..]), &source.to_string().into()));
    let Some(answer) = within(TIME_LIMIT_MS, answer).await else {
        return Err(unreadable("the file took more than a minute to read. Try a shorter file"));
    };
    let json = answer.ok().and_then(|answer| answer.as_string());
    match json.and_then(|json| serde_json::from_str::<Result<Reading, Option<String>>>(&json).ok()) {
        Some(Ok(reading)) => Ok(reading),
        Some(Err(reason)) => Err(reason.map_or(TabError::Locked, |reason| unreadable(&reason))),
        None => Err(unreadable(
            "the file is damaged, or uses a feature that Gannet cannot read. Save a new copy of it, and read that",
        )),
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
        json!({ "url": "pages/offscreen.html", "reasons": ["WORKERS"], "justification": "Reads files in a worker" });
    // This fails if it is open already, and in Firefox, whose background is a page itself.
    api::call::<()>("offscreen.createDocument", [page]).await.ok();
}

fn unreadable(reason: &str) -> TabError {
    TabError::Unreadable { reason: reason.to_owned() }
}
