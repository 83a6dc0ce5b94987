//! One native-messaging port: whole JSON messages, after both sides have said hello.

use std::pin::pin;

use futures::{
    StreamExt,
    channel::mpsc::{self, UnboundedReceiver},
    future::{Either, select},
};
use gannet_protocol::{
    chunk::{self, Joiner},
    host::{HOST_NAME, Hello, HostState, Purpose},
};
use gloo::timers::future::TimeoutFuture;
use js_sys::Array;
use serde::Serialize;
use wasm_bindgen::JsValue;

use crate::api::{self, Listener};

/// Long enough for a virus scanner to inspect a host that it has not seen before.
const HELLO_TIMEOUT_MS: u32 = 20_000;

/// Each port has a host process of its own, which ends when the port is dropped.
pub struct Port {
    native: JsValue,
    _listeners: [Listener; 2],
}

/// The host's messages, as JSON. The stream ends when the host does.
pub type Incoming = UnboundedReceiver<String>;

impl Port {
    /// Fails with `Missing` or `Mismatched`.
    pub async fn open(purpose: Purpose) -> Result<(Self, Incoming), HostState> {
        let native = api::start("runtime.connectNative", [HOST_NAME]).map_err(|_| HostState::Missing)?;
        let (port, mut incoming) = Self::listen(native);
        port.send(&Hello::new(purpose));
        let answer = match select(incoming.next(), pin!(TimeoutFuture::new(HELLO_TIMEOUT_MS))).await {
            Either::Left((answer, _)) => answer,
            Either::Right(_) => None,
        };
        match answer.and_then(|answer| serde_json::from_str::<Hello>(&answer).ok()) {
            Some(hello) if hello.is_compatible() => Ok((port, incoming)),
            Some(Hello { version, .. }) => Err(HostState::Mismatched { version }),
            None => Err(HostState::Missing),
        }
    }

    /// Sending to a host that has gone does nothing: [`Incoming`] tells of that.
    pub fn send(&self, message: &impl Serialize) {
        let Ok(message) = serde_json::to_string(message) else { return };
        for chunk in chunk::split(&message).filter_map(|chunk| api::to_js(&chunk).ok()) {
            api::invoke(&self.native, "postMessage", &Array::of1(&chunk)).ok();
        }
    }

    fn listen(native: JsValue) -> (Self, Incoming) {
        let (sender, incoming) = mpsc::unbounded();
        let closer = sender.clone();
        let mut joiner = Joiner::default();
        let on_message = Listener::new(api::field(&native, "onMessage"), move |chunk, _, _| {
            if let Some(message) = api::from_js(chunk).ok().and_then(|chunk| joiner.push(chunk)) {
                sender.unbounded_send(message).ok();
            }
        });
        let on_disconnect = Listener::new(api::field(&native, "onDisconnect"), move |_, _, _| {
            // Chrome lists an error on its extensions page unless this is read.
            api::lookup("runtime.lastError");
            closer.close_channel();
        });
        (Self { native, _listeners: [on_message, on_disconnect] }, incoming)
    }
}

impl Drop for Port {
    fn drop(&mut self) {
        api::invoke(&self.native, "disconnect", &Array::new()).ok();
    }
}
