//! Reads a PDF in a worker that is thrown away afterwards. The PDF library is large and can panic
//! or spin, and none of that should touch the sidebar. Other files go the same way, which keeps the
//! HTML parser and the encoding tables out of the sidebar too.

use futures::future::{Either, select};
use gannet_page::Reading;
use gannet_protocol::tab::TabError;
use gloo::timers::future::TimeoutFuture;
use js_sys::{Array, Promise, Uint8Array};
use url::Url;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Worker, WorkerOptions, WorkerType};

use crate::api;

const TIME_LIMIT_MS: u32 = 60_000;

/// Bytes that are not a PDF are read as HTML, text, Markdown or JSON.
pub async fn read(bytes: Vec<u8>, content_type: Option<&str>, url: Option<Url>) -> Result<Reading, TabError> {
    let (_worker, answer) =
        start(bytes, content_type, url).map_err(|_| unreadable("the file reader did not start. Reload Gannet"))?;
    let Either::Left((answer, _)) = select(JsFuture::from(answer), TimeoutFuture::new(TIME_LIMIT_MS)).await else {
        return Err(unreadable("the file took more than a minute to read. Try a shorter file"));
    };
    let json = answer.ok().and_then(|message| api::field(&message, "data").as_string());
    match json.and_then(|json| serde_json::from_str::<Result<Reading, String>>(&json).ok()) {
        Some(Ok(reading)) => Ok(reading),
        Some(Err(reason)) => Err(unreadable(&reason)),
        None => Err(unreadable("the PDF reader failed on this file. Print it to a new PDF, and read that")),
    }
}

/// Ends its worker when dropped, so that Stop ends it too.
struct Disposable(Worker);

impl Drop for Disposable {
    fn drop(&mut self) {
        self.0.terminate();
    }
}

fn start(bytes: Vec<u8>, content_type: Option<&str>, url: Option<Url>) -> Result<(Disposable, Promise), JsValue> {
    let options = WorkerOptions::new();
    options.set_type(WorkerType::Module);
    let worker = Disposable(Worker::new_with_options("/pdf-worker.js", &options)?);
    let answer = Promise::new(&mut |resolve, reject| {
        worker.0.set_onmessage(Some(&resolve));
        worker.0.set_onerror(Some(&reject));
    });
    let bytes = Uint8Array::from(bytes.as_slice());
    let message = Array::of3(&bytes, &content_type.into(), &url.map(String::from).into());
    worker.0.post_message_with_transfer(&message, &Array::of1(&bytes.buffer()))?;
    Ok((worker, answer))
}

fn unreadable(reason: &str) -> TabError {
    TabError::Unreadable { reason: reason.to_owned() }
}
