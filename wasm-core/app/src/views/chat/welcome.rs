//! A chat with nothing in it: what Gannet can do and, on the first run, how to get a model.

use gannet_protocol::{host::HostState, journal::Mode};
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use crate::{
    page,
    state::{App, BOX},
    views::{
        controls::{hint, icon, logo, section, when},
        settings::{Placement, connection_form, host_help, keyless_models},
    },
};

pub fn welcome(app: App) -> AnyView {
    let lacks_host = move || matches!(*app.host.read(), HostState::Missing | HostState::Mismatched { .. });
    let about_host = move || {
        view! { <details class="aside"><summary>{t!("host_needed")}</summary>{host_help(app)}</details> }.into_any()
    };
    view! {
        <div class="welcome" class:first-run=move || !app.has_model()>
            <div class="hero">{logo()}<h2>{t!("welcome")}</h2></div>
            {starter("page", t!("read_this_page"), t!("starter_read"), move || spawn_local(app.read_page(None)))}
            {when(move || app.has_model(), move || starters(app))}
            {when(move || !app.has_model(), move || first_run(app))}
            {when(lacks_host, about_host)}
        </div>
    }
    .into_any()
}

fn starters(app: App) -> AnyView {
    let begin = move |mode| {
        app.composing.choose_mode(mode);
        page::focus(BOX);
    };
    let ask = move || {
        app.composing.active_tab().into_iter().for_each(|tab| app.composing.attach(tab));
        begin(Mode::Chat);
    };
    view! {
        {starter("chat", t!("ask_about_page"), t!("starter_ask"), ask)}
        {starter("pointer", t!("do_a_task"), t!("starter_task"), move || begin(Mode::Task))}
    }
    .into_any()
}

fn starter(symbol: &str, title: String, detail: String, press: impl Fn() + 'static) -> AnyView {
    view! {
        <button type="button" class="tile" on:click=move |_| press()>
            {icon(symbol)}<strong>{title}</strong><small>{detail}</small>
        </button>
    }
    .into_any()
}

fn first_run(app: App) -> AnyView {
    let saved = move || {
        app.notices.error.set(None);
        page::focus(BOX);
    };
    let with_key = connection_form(app, Placement::FirstRun, saved);
    section(
        t!("first_run"),
        (hint(t!("first_run_hint")), keyless_models(app, saved), hint(t!("first_run_key")), with_key),
    )
}
