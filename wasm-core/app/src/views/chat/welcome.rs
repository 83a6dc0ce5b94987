//! A chat with nothing in it: what Gannet can do and, on the first run, how to get a model.

use futures::future::join_all;
use gannet_llm::Endpoint;
use gannet_protocol::{
    host::HostState,
    journal::Mode,
    link::{Command, Response},
    settings::Connection,
};
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use crate::{
    page,
    state::{App, BOX, Surface},
    views::{
        controls::{Attempt, hint, icon, logo, section, submitted, when},
        settings::{Placement, connection_form, host_help, test_and_save},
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
    let found = RwSignal::new(Vec::new());
    if app.surface == Surface::Sidebar {
        spawn_local(async move { drop(found.try_set(find_local_models(app).await)) });
    }
    let saved = move || {
        app.notices.error.set(None);
        page::focus(BOX);
    };
    let offers = move || found.get().into_iter().map(|endpoint| local_offer(app, endpoint, saved)).collect_view();
    let form = connection_form(app, Placement::FirstRun, saved);
    section(t!("first_run"), (hint(t!("first_run_hint")), offers, form))
}

fn local_offer(app: App, endpoint: Endpoint, saved: impl Fn() + Copy + 'static) -> impl IntoView {
    let attempt = Attempt::default();
    let (server, model) = (endpoint.provider.label(), endpoint.model.clone());
    let accept = move || {
        let connection = Connection { endpoint: endpoint.clone(), ..Connection::default() };
        attempt.run(async move { test_and_save(app, connection, None).await.inspect(|_| saved()) });
    };
    view! {
        <form class="note good stack" on:submit=submitted(accept)>
            <p>{t!("local_found", server)}</p>
            {attempt.submit_button(t!("local_use", model))}
            {attempt.feedback()}
        </form>
    }
}

/// Each server that answers, with a model that it has.
async fn find_local_models(app: App) -> Vec<Endpoint> {
    let probe = async |server: Endpoint| match app.link.call(Command::ListModels(server.clone())).await {
        Ok(Response::Models(models)) => Some(Endpoint { model: models.into_iter().next()?.id, ..server }),
        _ => None,
    };
    join_all(Endpoint::local_defaults().into_iter().map(probe)).await.into_iter().flatten().collect()
}
