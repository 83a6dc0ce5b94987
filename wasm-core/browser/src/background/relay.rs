//! Serves the commands that reach this browser through the host. `gannet_protocol::relay` describes the route.

use std::{
    cell::{Cell, RefCell},
    collections::HashMap,
};

use futures::{
    StreamExt,
    future::{AbortHandle, abortable},
    stream,
};
use gannet_agent::world::World;
use gannet_protocol::{
    host::Purpose,
    relay::{Listening, Opening},
};
use gannet_webext as api;
use wasm_bindgen_futures::spawn_local;

use super::Background;
use crate::{clock::sleep, host::Port};

#[derive(Default)]
pub struct Relay {
    /// Whether the user let `gannet mcp` in when the present listening began, and how to end that.
    attempt: RefCell<Option<(bool, AbortHandle)>>,
    is_listening: Cell<bool>,
    callers: RefCell<Vec<AbortHandle>>,
    /// Whether `gannet` has started this browser, once the host has said so or gone.
    is_launched: Cell<Option<bool>>,
}

impl Relay {
    pub fn is_listening(&self) -> bool {
        self.is_listening.get()
    }

    pub async fn is_for_commands(&self) -> bool {
        loop {
            match self.is_launched.get() {
                Some(is_launched) => return is_launched,
                None => sleep(50).await,
            }
        }
    }
}

/// The host listens only in a browser that `gannet` started, or once the user has let `gannet mcp` into this one.
pub async fn listen(background: Background) {
    let relay = &background.0.relay;
    let stored = api::call::<HashMap<String, bool>>("storage.local.get", ["mcp_access"]).await;
    let shared = stored.is_ok_and(|stored| stored.get("mcp_access") == Some(&true));
    if relay.attempt.borrow().as_ref().is_some_and(|(was_shared, _)| *was_shared == shared) {
        return;
    }
    let (listening, abort) = abortable(take_callers(&background, shared));
    if let Some((was_shared, earlier)) = relay.attempt.replace(Some((shared, abort))) {
        earlier.abort();
        if was_shared {
            relay.callers.take().iter().for_each(AbortHandle::abort);
        }
    }
    let Ok(has_listened) = listening.await else { return };
    // A host that has died is started again at the next alarm, and one that had no reason to listen is not.
    relay.attempt.borrow_mut().take_if(|_| has_listened || shared);
    relay.is_listening.set(has_listened);
    relay.is_launched.set(relay.is_launched.get().or(Some(false)));
    background.set_alarm();
}

/// Returns, once the host has gone, whether it had been listening.
async fn take_callers(background: &Background, shared: bool) -> bool {
    let Ok((port, mut messages)) = Port::open(Purpose::Relay).await else { return false };
    port.send(&Opening::Listen { shared });
    let mut has_listened = false;
    while let Some(Ok(message)) = messages.next().await.map(|text| serde_json::from_str(&text)) {
        match message {
            Listening::Begun => {
                has_listened = true;
                background.0.relay.is_listening.set(true);
                background.0.relay.is_launched.set(Some(!shared));
                background.set_alarm();
            }
            Listening::Headless => background.0.engine.world().tabs().is_headless.set(true),
            Listening::Caller(caller) => spawn_local(serve_caller(background.clone(), caller)),
        }
    }
    has_listened
}

async fn serve_caller(background: Background, caller: String) {
    let Ok((port, messages)) = Port::open(Purpose::Relay).await else { return };
    port.send(&Opening::Join { caller });
    let (messages, hang_up) = stream::abortable(messages);
    background.0.relay.callers.borrow_mut().push(hang_up);
    background.serve(move |text| port.send_json(text), messages).await;
}
