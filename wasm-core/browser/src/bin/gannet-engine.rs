//! The WASM module that `background.js` loads.

use gannet_browser::Background;
use wasm_bindgen::prelude::*;

thread_local! {
    static BACKGROUND: Background = Background::start();
}

fn main() {
    BACKGROUND.with(|_| ());
}

/// Takes the port of a view that has connected.
#[wasm_bindgen]
pub fn connect(port: JsValue) {
    BACKGROUND.with(|background| background.serve_view(port));
}

/// The browser has started, or an alarm has rung.
#[wasm_bindgen]
pub fn wake() {
    BACKGROUND.with(Background::wake);
}
