//! One native-messaging port: whole JSON messages, after both sides have said hello.

use futures::{StreamExt, future::ready, stream::LocalBoxStream};
use gannet_protocol::{
    chunk::{self, Joiner},
    host::{HOST_NAME, Hello, HostState, Purpose},
};
use gannet_webext as api;
use serde::Serialize;

use crate::clock::within;

/// Long enough for a virus scanner to inspect a host that it has not seen before.
const HELLO_TIMEOUT_MS: u32 = 20_000;

/// Each port has a host process of its own, which ends when the port is dropped.
pub struct Port(api::Port);

/// The host's messages, as JSON. The stream ends when the host does.
pub type Incoming = LocalBoxStream<'static, String>;

impl Port {
    /// Fails with `Missing` or `Mismatched`.
    pub async fn open(purpose: Purpose) -> Result<(Self, Incoming), HostState> {
        let native = api::start("runtime.connectNative", [HOST_NAME]).map_err(|_| HostState::Missing)?;
        let ((port, chunks), mut joiner) = (api::Port::new(native), Joiner::default());
        let join = move |chunk| ready(api::from_js(chunk).ok().and_then(|chunk| joiner.push(chunk)));
        let (port, mut incoming) = (Self(port), chunks.filter_map(join).boxed_local());
        port.send(&Hello::new(purpose));
        let answer = within(HELLO_TIMEOUT_MS, incoming.next()).await.flatten();
        match answer.and_then(|answer| serde_json::from_str::<Hello>(&answer).ok()) {
            Some(hello) if hello.is_compatible() => Ok((port, incoming)),
            Some(Hello { version, .. }) => Err(HostState::Mismatched { version }),
            None => Err(HostState::Missing),
        }
    }

    /// Sending to a host that has gone does nothing: [`Incoming`] tells of that.
    pub fn send(&self, message: &impl Serialize) {
        self.send_json(&serde_json::to_string(message).unwrap_or_default());
    }

    /// Returns whether the host was still there.
    pub fn send_json(&self, json: &str) -> bool {
        chunk::split(json).all(|chunk| api::to_js(&chunk).is_ok_and(|chunk| self.0.post(&chunk)))
    }
}
