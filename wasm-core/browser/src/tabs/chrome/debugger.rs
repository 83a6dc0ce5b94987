//! Chromium's debugger: trusted input, real dialogs, and a page that believes it is in front.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use futures::{FutureExt, future::join_all};
use gannet_input::key::{Chord, Key};
use gannet_protocol::tab::{TabError, TabId};
use gannet_webext::{self as api, Listener};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Value, json};

use crate::clock::within;

pub struct Debugger {
    tab: TabId,
    state: Rc<Cell<State>>,
    /// The debugger's own name for it.
    pub top_frame: Rc<RefCell<String>>,
    /// Its tab is known to be in front, and to stay there.
    pub is_in_view: Cell<bool>,
    _listener: Listener,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum State {
    Detached,
    Attached,
    /// The tab is no task's, or the user has dismissed the browser's notice and is not shown it again.
    Forbidden,
}

const TIME_LIMIT_MS: u32 = 20_000;
/// A page that is stuck behind a dialog does not answer the first commands.
const ATTACH_LIMIT_MS: u32 = 3000;

impl Debugger {
    pub fn new(tab: TabId) -> Self {
        let state = Rc::new(Cell::new(State::Detached));
        let on_detach = Listener::new(api::lookup("debugger.onDetach"), {
            let state = state.clone();
            move |source, reason, _| {
                if api::field(&source, "tabId") == tab {
                    state.set(if reason == "canceled_by_user" { State::Forbidden } else { State::Detached });
                }
            }
        });
        Self { tab, state, top_frame: Rc::default(), is_in_view: Cell::new(false), _listener: on_detach }
    }

    pub fn is_attached(&self) -> bool {
        self.state.get() == State::Attached
    }

    pub fn forbid(&self) {
        self.state.set(State::Forbidden);
    }

    /// Does nothing in Firefox, or wherever the browser refuses.
    pub async fn attach(&self) {
        if self.state.get() != State::Detached || !api::has_debugger() {
            return;
        }
        // This fails too if an earlier session of ours is attached still, so the commands are the test.
        let attaching = api::call::<IgnoredAny>("debugger.attach", (json!({ "tabId": self.tab }), "1.3"));
        let (targets, _) = futures::join!(targets(), attaching);
        let own = targets.iter().find(|target| target["tabId"] == self.tab && target["type"] == "page");
        self.top_frame.replace(own.and_then(|target| target["id"].as_str()).unwrap_or_default().to_owned());
        // The page must have answered before it is sent anywhere, or Chromium may call that off.
        let pause = |stage: &str| json!({ "resourceType": "Document", "requestStage": stage });
        let setup = futures::future::try_join4(
            self.run("Fetch.enable", json!({ "patterns": [pause("Request"), pause("Response")] })),
            self.run("Page.enable", json!({})),
            // In a background tab, a move of the mouse otherwise stalls for five seconds.
            self.run("Emulation.setFocusEmulationEnabled", json!({ "enabled": true })),
            self.hasten_moves().map(Ok),
        );
        if !matches!(within(ATTACH_LIMIT_MS, setup).await, Some(Err(_))) {
            self.state.set(State::Attached);
            self.keep_drawn().await;
        }
    }

    /// The mouse's moves are held for the next frame, except under the inspector's overlay, which draws nothing unasked.
    async fn hasten_moves(&self) {
        join_all(["DOM.enable", "Overlay.enable"].map(|method| self.run(method, json!({})))).await;
    }

    /// A tab that is not in front is drawn once a second unless something films it, and both the page's
    /// reactions and pictures wait for a frame. Nobody watches this film.
    pub async fn keep_drawn(&self) {
        if self.is_attached() && !self.is_in_view.get() {
            within(ATTACH_LIMIT_MS, self.run("Page.startScreencast", json!({ "maxWidth": 1, "maxHeight": 1 }))).await;
        }
    }

    pub async fn detach(&self) {
        if self.state.replace(State::Detached) == State::Attached {
            api::call::<IgnoredAny>("debugger.detach", [json!({ "tabId": self.tab })]).await.ok();
        }
    }

    pub async fn call<T: DeserializeOwned>(&self, method: &str, parameters: Value) -> Result<T, TabError> {
        let command = api::call("debugger.sendCommand", (json!({ "tabId": self.tab }), method, parameters));
        let reply = Box::pin(within(TIME_LIMIT_MS, command)).await.ok_or(TabError::Unresponsive)?;
        reply.map_err(|error| TabError::refused(format!("the browser broke off the input ({error}). Observe the page")))
    }

    pub async fn run(&self, method: &str, parameters: Value) -> Result<(), TabError> {
        self.call::<IgnoredAny>(method, parameters).await.map(drop)
    }

    pub async fn press(&self, Chord { held, key }: &Chord) -> Result<(), TabError> {
        let downs = held.iter().chain([key]).map(|key| (key, true));
        let ups = held.iter().chain([key]).rev().map(|key| (key, false));
        let events = downs.chain(ups).map(|(key, down)| self.run("Input.dispatchKeyEvent", key_event(key, down)));
        futures::future::try_join_all(events).await.map(drop)
    }
}

/// The attachments of an engine that was stopped outlive it, and nothing answers the requests that they hold.
pub async fn detach_everywhere() {
    for target in targets().await.iter().filter(|target| target["attached"] == true && target["tabId"].is_number()) {
        // This fails for one that is not ours.
        api::call::<IgnoredAny>("debugger.detach", [json!({ "tabId": target["tabId"] })]).await.ok();
    }
}

async fn targets() -> Vec<Value> {
    api::call("debugger.getTargets", [(); 0]).await.unwrap_or_default()
}

/// The modifiers that are down with this key, as the debugger writes them.
pub fn modifier_bits(key: &Key) -> u8 {
    let flags = [key.alt_key, key.ctrl_key, key.meta_key, key.shift_key];
    (0..).zip(flags).map(|(bit, held)| u8::from(held) << bit).sum()
}

pub fn key_event(key: &Key, down: bool) -> Value {
    // On macOS these come from the menu bar, which the debugger's keys never reach.
    let command = match key.key.as_str() {
        _ if !down || !(key.ctrl_key || key.meta_key) => None,
        "a" => Some("selectAll"),
        "z" => Some("undo"),
        _ => None,
    };
    json!({
        "type": if !down { "keyUp" } else if key.text.is_empty() { "rawKeyDown" } else { "keyDown" },
        "key": key.key,
        "code": key.code,
        "windowsVirtualKeyCode": key.key_code,
        "text": if down { key.text.as_str() } else { "" },
        "modifiers": modifier_bits(key),
        "commands": command.as_slice(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn event(chord: &str, down: bool) -> Value {
        key_event(&chord.parse::<Chord>().unwrap().key, down)
    }

    #[test]
    fn a_key_types_only_as_it_goes_down() {
        assert_eq!((&event("a", true)["type"], &event("a", true)["text"]), (&json!("keyDown"), &json!("a")));
        assert_eq!((&event("a", false)["type"], &event("a", false)["text"]), (&json!("keyUp"), &json!("")));
        assert_eq!(event("Escape", true)["type"], "rawKeyDown");
    }

    #[test]
    fn select_all_carries_the_command_that_macos_needs() {
        assert_eq!(
            (&event("Meta+a", true)["commands"], &event("Meta+a", true)["modifiers"]),
            (&json!(["selectAll"]), &json!(4))
        );
        assert_eq!(event("a", true)["commands"], json!([]));
    }
}
