//! A `runtime.Port`: between a view and the engine, or between the engine and the native host.

use futures::channel::mpsc::{self, UnboundedReceiver};
use js_sys::Array;
use wasm_bindgen::JsValue;

use crate::{Listener, field, invoke, lookup};

/// Disconnects when it is dropped.
pub struct Port {
    raw: JsValue,
    _listeners: [Listener; 2],
}

impl Port {
    /// The stream of messages ends when the other side has gone.
    pub fn new(raw: JsValue) -> (Self, UnboundedReceiver<JsValue>) {
        let (sender, messages) = mpsc::unbounded();
        let closer = sender.clone();
        let on_message = Listener::new(field(&raw, "onMessage"), move |message, _, _| {
            sender.unbounded_send(message).ok();
        });
        let on_disconnect = Listener::new(field(&raw, "onDisconnect"), move |_, _, _| {
            // Chrome lists an error on its extensions page unless this is read.
            lookup("runtime.lastError");
            closer.close_channel();
        });
        (Self { raw, _listeners: [on_message, on_disconnect] }, messages)
    }

    /// Returns whether the other side was still there.
    pub fn post(&self, message: &JsValue) -> bool {
        invoke(&self.raw, "postMessage", &Array::of1(message)).is_ok()
    }
}

impl Drop for Port {
    fn drop(&mut self) {
        invoke(&self.raw, "disconnect", &Array::new()).ok();
    }
}
