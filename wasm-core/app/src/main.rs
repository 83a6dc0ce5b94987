//! The sidebar, the popup and the Web UI: one program that knows the agent only through a [`link`].
//!
//! [`state`] turns the agent's events into signals, [`views`] draws them, and [`wording`] puts
//! them in the user's language.

#[macro_use]
mod wording;

mod extension;
mod files;
mod link;
mod page;
mod state;
mod views;

use leptos::{mount::mount_to, prelude::*};
use wasm_bindgen::JsCast;

use crate::state::{App, Surface};

fn main() {
    std::panic::set_hook(Box::new(|panic| leptos::logging::error!("{panic}")));
    let Some(root) = document().get_element_by_id("app") else { return };
    root.set_text_content(None);
    let surface = root.get_attribute("data-surface");
    let view = move || match surface.as_deref() {
        Some("popup") => views::popup(App::start(Surface::Popup)).into_any(),
        Some("web") => views::web_ui().into_any(),
        _ => views::panel(App::start(Surface::Sidebar)).into_any(),
    };
    mount_to(root.unchecked_into(), view).forget();
}
