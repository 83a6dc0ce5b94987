//! Calls into the WebExtensions API, which both browsers offer as `chrome`, with promises.

mod port;

use js_sys::{Array, Function, Promise, Reflect};
pub use port::Port;
use serde::{Serialize, de::DeserializeOwned};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

/// The browser's own words for what went wrong.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{0}")]
pub struct ApiError(pub String);

/// Calls a function such as `tabs.get`. `arguments` is a tuple or an array.
pub async fn call<T: DeserializeOwned>(path: &str, arguments: impl Serialize) -> Result<T, ApiError> {
    from_js(settled(start(path, arguments)?).await?)
}

/// Calls a function without waiting, for those that must run within a user's gesture.
pub fn start(path: &str, arguments: impl Serialize) -> Result<JsValue, ApiError> {
    let (owner, method) = path.rsplit_once('.').unwrap_or(("", path));
    invoke(&lookup(owner), method, &Array::from(&to_js(&arguments)?))
}

pub fn invoke(owner: &JsValue, method: &str, arguments: &Array) -> Result<JsValue, ApiError> {
    let function: Function =
        field(owner, method).dyn_into().map_err(|_| ApiError(format!("this browser has no {method}")))?;
    Ok(function.apply(owner, arguments)?)
}

pub async fn settled(value: JsValue) -> Result<JsValue, ApiError> {
    Ok(JsFuture::from(Promise::resolve(&value)).await?)
}

/// The object at a path such as `tabs.onUpdated`, or `undefined` where this browser has none.
pub fn lookup(path: &str) -> JsValue {
    let chrome = field(&js_sys::global(), "chrome");
    path.split('.').filter(|name| !name.is_empty()).fold(chrome, |owner, name| field(&owner, name))
}

/// Chromium has one, and Firefox has none. Most of what differs between them follows from that.
pub fn has_debugger() -> bool {
    !lookup("debugger").is_undefined()
}

/// The address of one of the extension's own files.
pub fn own_address(path: &str) -> String {
    start("runtime.getURL", [path]).ok().and_then(|address| address.as_string()).unwrap_or_default()
}

pub fn field(owner: &JsValue, name: &str) -> JsValue {
    Reflect::get(owner, &name.into()).unwrap_or_default()
}

pub fn to_js(value: &impl Serialize) -> Result<JsValue, ApiError> {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).map_err(|error| ApiError(error.to_string()))
}

pub fn from_js<T: DeserializeOwned>(value: JsValue) -> Result<T, ApiError> {
    serde_wasm_bindgen::from_value(value).map_err(|error| ApiError(error.to_string()))
}

/// Listens to an extension event until it is dropped.
pub struct Listener {
    event: JsValue,
    callback: Closure<dyn FnMut(JsValue, JsValue, JsValue) -> bool>,
}

impl Listener {
    /// Does nothing where this browser has no such event.
    pub fn new(event: JsValue, mut callback: impl FnMut(JsValue, JsValue, JsValue) + 'static) -> Self {
        Self::replying(event, move |first, second, third| {
            callback(first, second, third);
            false
        })
    }

    /// For `runtime.onMessage`, where the callback says whether it will reply later.
    pub fn replying(event: JsValue, callback: impl FnMut(JsValue, JsValue, JsValue) -> bool + 'static) -> Self {
        let callback = Closure::new(callback);
        invoke(&event, "addListener", &Array::of1(callback.as_ref())).ok();
        Self { event, callback }
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        invoke(&self.event, "removeListener", &Array::of1(self.callback.as_ref())).ok();
    }
}

impl From<JsValue> for ApiError {
    fn from(thrown: JsValue) -> Self {
        let message = field(&thrown, "message").as_string().or_else(|| thrown.as_string());
        Self(message.unwrap_or_else(|| format!("{thrown:?}")))
    }
}
