//! The page that `gannet serve` shows: the sidebar's panel, with the agent's browser beside it.

use gannet_protocol::{address, link::Command};
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::{
    controls::{Attempt, button, field, hint, input, logo, submitted},
    panel,
};
use crate::{
    link::server::{self, Admission},
    state::{App, Surface},
    wording,
};

pub fn web_ui() -> impl IntoView {
    let admitted = RwSignal::new(None);
    spawn_local(async move { admitted.set(Some(enter().await == Admission::Granted)) });
    move || admitted.get().map(|granted| untrack(|| if granted { workplace() } else { gate(admitted) }))
}

/// Uses the secret that the start-up link carries, and takes it out of the address bar and the history.
async fn enter() -> Admission {
    let location = window().location();
    let Some(secret) = location.hash().unwrap_or_default().strip_prefix("#secret=").map(str::to_owned) else {
        return server::admission().await;
    };
    location.replace("#").ok();
    server::present(&js_sys::decode_uri_component(&secret).map_or(secret.clone(), String::from)).await
}

fn gate(admitted: RwSignal<Option<bool>>) -> AnyView {
    let (secret, attempt) = (RwSignal::new(String::new()), Attempt::default());
    let present = move || {
        let secret = secret.get();
        attempt.run(async move {
            match server::present(&secret).await {
                Admission::Granted => admitted.set(Some(true)),
                Admission::Refused => return Err(t!("secret_wrong")),
                Admission::Unreachable => return Err(t!("server_unreachable")),
            }
            Ok(String::new())
        });
    };
    view! {
        <main class="gate">
            <form class="stack" on:submit=submitted(present)>
                {logo()}
                <h1>"Gannet"</h1>
                {field(t!("secret"), input("secret", "password", secret, Signal::default()))}
                {hint(t!("secret_hint"))}
                {attempt.submit_button(t!("secret_enter"))}
                {attempt.feedback()}
            </form>
        </main>
    }
    .into_any()
}

fn workplace() -> AnyView {
    let app = App::start(Surface::Web);
    view! {
        <div class="workplace">
            {panel(app)}
            <aside aria-label=t!("agents_browser")>
                {login_wizard(app)}
                <iframe title=t!("agents_browser") src=server::SCREEN allow="clipboard-read; clipboard-write"></iframe>
            </aside>
        </div>
    }
    .into_any()
}

fn login_wizard(app: App) -> impl IntoView {
    let (address, attempt) = (RwSignal::new(String::new()), Attempt::default());
    let open = move || attempt.run(open_site(app, address.get()));
    let finish = move || {
        attempt.run(async move {
            let site = app.signing_in.get_untracked().unwrap_or_default();
            app.link.call(Command::SignIn(None)).await.map_err(|problem| wording::problem(&problem))?;
            address.set(String::new());
            if server::keep_logins().await { Ok(t!("login_kept", site)) } else { Err(t!("server_unreachable")) }
        });
    };
    let step = move || match app.signing_in.get() {
        None => view! {
            <form class="inline" on:submit=submitted(open)>
                {field(t!("login_site"), input("site", "text", address, "example.com".into()))}
                {attempt.submit_button(t!("login_open"))}
            </form>
        }
        .into_any(),
        Some(site) => {
            view! { <div class="inline"><p>{t!("login_now", site)}</p>{button("primary", t!("done"), finish)}</div> }
                .into_any()
        }
    };
    view! { <div class="wizard">{step}{attempt.feedback()}</div> }
}

async fn open_site(app: App, typed: String) -> Result<String, String> {
    let typed = typed.trim();
    let url = address::typed(typed).filter(address::is_web).ok_or_else(|| t!("web_not_web", typed))?;
    app.link
        .call(Command::SignIn(Some(wording::site(url.as_str()))))
        .await
        .map_err(|problem| wording::problem(&problem))?;
    if let Err(problem) = app.link.call(Command::OpenTab(url.to_string())).await {
        app.link.call(Command::SignIn(None)).await.ok();
        return Err(wording::problem(&problem));
    }
    Ok(String::new())
}
