//! The page that the interface lives in: its focus, and the little that it remembers between visits.

use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::HtmlElement;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = localStorage, js_name = getItem, catch)]
    fn get_item(key: &str) -> Result<Option<String>, JsValue>;
    #[wasm_bindgen(js_namespace = localStorage, js_name = setItem, catch)]
    fn set_item(key: &str, value: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(js_namespace = sessionStorage, js_name = getItem, catch)]
    fn get_own_item(key: &str) -> Result<Option<String>, JsValue>;
    #[wasm_bindgen(js_namespace = sessionStorage, js_name = setItem, catch)]
    fn set_own_item(key: &str, value: &str) -> Result<(), JsValue>;
}

const RELOADED: &str = "reloaded";

/// Loads the page again, in the language that was chosen.
pub fn reload_from_settings() {
    set_own_item(RELOADED, "from settings").ok();
    window().location().reload().ok();
}

/// True only once.
pub fn was_reloaded_from_settings() -> bool {
    get_own_item(RELOADED).ok().flatten().is_some_and(|it| !it.is_empty()) && set_own_item(RELOADED, "").is_ok()
}

/// Empty if nothing was remembered.
pub fn recall(key: &str) -> String {
    get_item(key).ok().flatten().unwrap_or_default()
}

/// The write is synchronous, so it survives a page that closes in the same instant.
pub fn remember(key: &str, value: &str) {
    set_item(key, value).ok();
}

pub fn element(id: &str) -> Option<HtmlElement> {
    document().get_element_by_id(id)?.dyn_into().ok()
}

pub fn focus(id: &str) {
    focus_first(&format!("#{id}"));
}

/// Waits for the next frame, by which the element has been drawn.
pub fn focus_first(selector: &str) {
    let selector = selector.to_owned();
    request_animation_frame(move || {
        let element = document().query_selector(&selector).ok().flatten();
        element.and_then(|element| element.unchecked_into::<HtmlElement>().focus().ok());
    });
}

/// A name that no other chat or element has.
pub fn unique_name() -> String {
    format!("{:x}-{:x}", js_sys::Date::now() as u64, (js_sys::Math::random() * 1e12) as u64)
}
