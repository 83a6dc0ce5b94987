//! The state of the native host, and how to install it.

use gannet_protocol::host::HostState;
use leptos::prelude::*;

use crate::{
    state::App,
    views::controls::{Attempt, hint, icon_button, section, submitted},
};

const INSTALL: &str = "gannet install";

pub fn host(app: App) -> AnyView {
    let state = Memo::new(move |_| app.host.get());
    let content = move || match state.get() {
        HostState::Connecting => hint(t!("host_connecting")),
        HostState::Ready => view! { <p class="note good">{t!("host_ready")}</p> }.into_any(),
        HostState::Missing => (view! { <p class="note caution">{t!("host_missing")}</p> }, host_help(app)).into_any(),
        HostState::Mismatched { version } => {
            (view! { <p class="note caution">{t!("web_host_mismatched", version)}</p> }, host_help(app)).into_any()
        }
    };
    section(t!("host"), content)
}

pub fn host_help(app: App) -> AnyView {
    let attempt = Attempt::default();
    let check = move || {
        attempt.run(async move {
            app.check_host().await;
            if app.host.get_untracked() == HostState::Ready {
                Ok(t!("host_ready"))
            } else {
                Err(t!("host_still_missing"))
            }
        });
    };
    view! {
        <form class="stack host-help" on:submit=submitted(check)>
            {hint(t!("host_help"))}
            <p class="command"><code>{INSTALL}</code>{icon_button("copy", t!("copy"), move || app.notices.copy(INSTALL))}</p>
            {attempt.submit_button(t!("check_again"))}
            {attempt.feedback()}
        </form>
    }
    .into_any()
}
