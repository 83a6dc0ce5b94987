//! The models that need no key: those on this computer, and those that the user signs in to.

use futures::future::join_all;
use gannet_llm::{Endpoint, Provider};
use gannet_protocol::{
    link::{Command, Response},
    settings::Connection,
};
use gannet_webext as api;
use leptos::prelude::*;
use wasm_bindgen::closure::Closure;
use wasm_bindgen_futures::spawn_local;

use super::connection::{Proof, prove_and_save};
use crate::{
    extension,
    state::{App, Surface},
    views::controls::{Attempt, button, hint, submitted, when},
};

pub fn keyless_models(app: App, saved: impl Fn() + Copy + Send + Sync + 'static) -> AnyView {
    let local = (app.surface != Surface::Web).then(|| local_offers(app, saved));
    (local, sign_in_offers(app, saved)).into_any()
}

pub fn sign_in_label(provider: Provider) -> String {
    t!("continue_with", provider.label())
}

fn sign_in_offers(app: App, saved: impl Fn() + Copy + 'static) -> AnyView {
    let offer = |provider| {
        let attempt = Attempt::default();
        let connection = Connection { endpoint: Endpoint { provider, ..Endpoint::default() }, ..Connection::default() };
        let sign_in = move || {
            let connection = connection.clone();
            attempt.run(async move { prove_and_save(app, connection, Proof::SignIn, None).await.inspect(|_| saved()) });
        };
        let about = if provider == Provider::ChatGpt { t!("about_chatgpt") } else { t!("about_openrouter") };
        view! { <div class="stack">{button("secondary", sign_in_label(provider), sign_in)}{hint(about)}{attempt.feedback()}</div> }
    };
    [Provider::OpenRouter, Provider::ChatGpt].map(offer).collect_view().into_any()
}

/// The user may start a server while this is on screen.
fn local_offers(app: App, saved: impl Fn() + Copy + Send + Sync + 'static) -> AnyView {
    let latest = RwSignal::new(None::<Vec<Endpoint>>);
    let look = move || spawn_local(async move { drop(latest.try_set(Some(find_local_models(app).await))) });
    look();
    // An offer that is being taken up is not drawn anew.
    let found = Memo::new(move |_| latest.get());
    let offers = move || found.get().into_iter().flatten().map(|it| local_offer(app, it, saved)).collect_view();
    let lacks_server = move || found.get().is_some_and(|found| found.iter().all(|it| it.provider == Provider::BuiltIn));
    let advice = move || {
        view! { <div class="stack">{hint(t!("local_none"))}{button("quiet", t!("check_again"), look)}</div> }.into_any()
    };
    (offers, when(lacks_server, advice)).into_any()
}

fn local_offer(app: App, endpoint: Endpoint, saved: impl Fn() + Copy + 'static) -> AnyView {
    let (attempt, downloaded) = (Attempt::default(), RwSignal::new(None::<u32>));
    let is_built_in = endpoint.provider == Provider::BuiltIn;
    let (news, label) = if is_built_in {
        (t!("built_in_found"), t!("built_in_use"))
    } else {
        (t!("local_found", endpoint.provider.label()), t!("local_use", endpoint.model))
    };
    let weakness = endpoint.is_weak().then(|| hint(t!("model_weak")));
    let accept = move || {
        let connection = Connection { endpoint: endpoint.clone(), ..Connection::default() };
        let download = is_built_in.then(|| {
            let on_progress = Closure::<dyn Fn(u32)>::new(move |percent| _ = downloaded.try_set(Some(percent)));
            extension::prepare_built_in_model(&on_progress.into_js_value())
        });
        attempt.run(async move {
            api::settled(download.unwrap_or_default()).await.map_err(|error| t!("built_in_failed", error))?;
            prove_and_save(app, connection, Proof::Test, None).await.inspect(|_| saved())
        });
    };
    view! {
        <form class="note good stack" on:submit=submitted(accept)>
            <p>{news}</p>
            {weakness}
            {attempt.submit_button(label)}
            {move || downloaded.get().filter(|percent| *percent < 100).map(|percent| hint(t!("built_in_downloading", percent)))}
            {attempt.feedback()}
        </form>
    }
    .into_any()
}

/// Each server that answers, with a model that it has: one that can do tasks, if there is one.
async fn find_local_models(app: App) -> Vec<Endpoint> {
    let probe = async |server: Endpoint| match app.link.call(Command::ListModels(server.clone())).await {
        Ok(Response::Models(models)) => {
            models.into_iter().map(|model| Endpoint { model: model.id, ..server.clone() }).min_by_key(Endpoint::is_weak)
        }
        _ => None,
    };
    let built_in = Endpoint { provider: Provider::BuiltIn, ..Endpoint::default() };
    join_all(Endpoint::local_defaults().into_iter().chain([built_in]).map(probe)).await.into_iter().flatten().collect()
}
