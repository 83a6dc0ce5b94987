//! What only the sidebar and the popup can do, being pages of an extension.

use std::{collections::HashMap, rc::Rc};

use gannet_browser::api::{self, Listener};
use gannet_protocol::{journal::ChatId, tab::Tab};
use serde::Deserialize;
use serde_json::json;
use wasm_bindgen_futures::spawn_local;

/// What the popup, a menu or a shortcut asks the sidebar to do. `pages/handoff.js` writes it.
#[derive(Deserialize)]
pub struct Handoff {
    pub wish: Wish,
    pub tab: Option<Tab>,
    /// Milliseconds since 1970.
    at: f64,
}

#[derive(Deserialize)]
#[serde(tag = "kind", content = "text", rename_all = "lowercase")]
pub enum Wish {
    Read,
    Task(String),
    Continue(ChatId),
    Explain(String),
    Translate(String),
    Ask(String),
}

impl Handoff {
    /// The sidebar did not open when it was asked to. By now, acting would take the user by surprise.
    pub fn is_stale(&self) -> bool {
        js_sys::Date::now() - self.at > 60_000.0
    }
}

/// Delivers the handoff that is waiting for this window's sidebar, if any, and then each new one.
pub async fn on_handoff(receive: impl Fn(Handoff) + 'static) {
    #[derive(Deserialize)]
    struct Window {
        id: i64,
    }
    let Ok(Window { id }) = api::call("windows.getCurrent", [(); 0]).await else { return };
    let key = format!("handoff-{id}");
    let last = std::cell::Cell::new(0.0);
    let deliver = Rc::new(async move || {
        let Some(handoff) = waiting(&key).await else { return };
        if last.replace(handoff.at) != handoff.at {
            receive(handoff);
            api::start("storage.session.remove", [&key]).ok();
        }
    });
    let again = Rc::clone(&deliver);
    listen("storage.session.onChanged", move || {
        let deliver = Rc::clone(&again);
        spawn_local(async move { deliver().await });
    });
    deliver().await;
}

pub fn on_tabs_change(changed: impl Fn() + Copy + 'static) {
    for event in ["tabs.onActivated", "tabs.onUpdated", "tabs.onRemoved"] {
        listen(event, changed);
    }
}

pub fn on_site_access_change(changed: impl Fn() + Copy + 'static) {
    for event in ["permissions.onAdded", "permissions.onRemoved"] {
        listen(event, changed);
    }
}

/// Firefox lets the user withhold it, and Chrome lets them narrow it.
pub async fn has_site_access() -> bool {
    api::call("permissions.contains", [all_sites()]).await.unwrap_or(true)
}

/// Must be called within a click.
pub fn request_site_access() {
    api::start("permissions.request", [all_sites()]).ok();
}

/// Unlike `localStorage`, which browsers write seconds later, this survives a crash.
pub fn remember(key: &str, value: &str) {
    api::start("storage.local.set", [json!({ key: value })]).ok();
}

/// Empty if nothing was remembered.
pub async fn recall(key: &str) -> String {
    let stored = api::call::<HashMap<String, String>>("storage.local.get", [key]).await;
    stored.ok().and_then(|mut stored| stored.remove(key)).unwrap_or_default()
}

fn all_sites() -> serde_json::Value {
    json!({ "origins": ["<all_urls>"] })
}

async fn waiting(key: &str) -> Option<Handoff> {
    api::call::<HashMap<String, Handoff>>("storage.session.get", [key]).await.ok()?.remove(key)
}

/// For as long as the page lives.
fn listen(event: &str, callback: impl Fn() + 'static) {
    std::mem::forget(Listener::new(api::lookup(event), move |_, _, _| callback()));
}
