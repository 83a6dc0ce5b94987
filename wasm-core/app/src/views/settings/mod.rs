//! The two screens of settings.

mod assistant;
mod connection;
mod host;
mod keyless;
mod memory;
mod models;
mod page_reader;
mod search;
mod tool_servers;

pub use connection::{Placement, connection_form, connection_name};
use gannet_protocol::number;
pub use host::host_help;
pub use keyless::keyless_models;
use leptos::prelude::*;

use crate::state::{App, Screen};

pub fn settings(app: App, current: Screen) -> AnyView {
    let tab = |screen: Screen, label: String| {
        let marker = (screen == current).then_some("page");
        view! { <button type="button" aria-current=marker on:click=move |_| app.show(screen.clone())>{label}</button> }
    };
    view! {
        <nav class="tabs" aria-label=t!("settings")>
            {tab(Screen::Models, t!("models"))}{tab(Screen::Assistant, t!("assistant"))}
        </nav>
        <div class="scroller">
            <div class="column settings">
                {if current == Screen::Models { models::models(app) } else { assistant::assistant(app) }}
            </div>
        </div>
    }
    .into_any()
}

/// `None` for a blank, and an error that names `label`.
fn amount(label: String, typed: &str, parse: fn(&str) -> Option<f64>) -> Result<Option<f64>, String> {
    let read = || parse(typed).ok_or_else(|| t!("not_a_number", label, typed));
    (!typed.trim().is_empty()).then(read).transpose()
}

fn count(label: String, typed: &str) -> Result<Option<u32>, String> {
    let read = || number::count(typed).ok_or_else(|| t!("not_a_count", label, typed));
    (!typed.trim().is_empty()).then(read).transpose()
}
