//! The sidebar, the popup, the options page and the Web UI: one program that knows the engine only through a [`link`].
//!
//! [`state`] turns the engine's events into signals, [`views`] draws them, and [`wording`] puts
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
    std::panic::set_hook(Box::new(own_up));
    let Some(root) = document().get_element_by_id("app") else { return };
    root.set_text_content(None);
    let surface = root.get_attribute("data-surface");
    let view = move || match surface.as_deref() {
        Some("popup") => views::popup(App::start(Surface::Popup)).into_any(),
        Some("options") => views::options(App::start(Surface::Options)).into_any(),
        Some("web") => views::web_ui().into_any(),
        _ => views::panel(App::start(Surface::Sidebar)).into_any(),
    };
    mount_to(root.unchecked_into(), view).forget();
}

/// After a panic nothing answers any more, and a frozen panel would look like a slow model.
fn own_up(panic: &std::panic::PanicHookInfo) {
    leptos::logging::error!("{panic}");
    if let Some((root, notice)) = page::element("app").zip(document().create_element("p").ok()) {
        notice.set_class_name("note bad");
        notice.set_attribute("role", "alert").ok();
        notice.set_text_content(Some(&t!("crashed", panic)));
        root.before_with_node_1(&notice).ok();
    }
}
