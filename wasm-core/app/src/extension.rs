//! What only the sidebar and the popup can do, being pages of an extension.

use std::{collections::HashMap, rc::Rc};

use gannet_protocol::{
    journal::ChatId,
    tab::{Tab, WindowId},
};
use gannet_webext::{self as api, Listener};
use serde::Deserialize;
use serde_json::json;
use wasm_bindgen::prelude::*;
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
    let Some(id) = current_window().await else { return };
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

/// The window that this view is beside. `None` for a view that is a tab itself.
pub async fn own_window() -> Option<WindowId> {
    let own_tab = api::call::<Option<serde::de::IgnoredAny>>("tabs.getCurrent", [(); 0]).await.ok()?;
    current_window().await.filter(|_| own_tab.is_none())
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

#[wasm_bindgen(raw_module = "../pages/passage.js")]
extern "C" {
    #[wasm_bindgen(js_name = showPassage)]
    pub fn show_passage(tab: f64, claim: &str);
}

#[wasm_bindgen(raw_module = "../pages/built-in-model.js")]
extern "C" {
    /// Must be called within a click.
    #[wasm_bindgen(js_name = prepare)]
    pub fn prepare_built_in_model(on_progress: &JsValue) -> JsValue;
}

pub fn open_in_tab(chat: &str) {
    api::start("tabs.create", [json!({ "url": format!("/pages/sidebar.html#{chat}") })]).ok();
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

async fn current_window() -> Option<WindowId> {
    #[derive(Deserialize)]
    struct Window {
        id: WindowId,
    }
    api::call::<Window>("windows.getCurrent", [(); 0]).await.ok().map(|window| window.id)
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
