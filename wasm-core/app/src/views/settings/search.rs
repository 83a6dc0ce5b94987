//! Settings → Models → Web search.

use gannet_llm::Secret;
use gannet_protocol::{
    link::Command,
    problem::Problem,
    web::{KEYLESS_SERVICES, SearchProvider, SearchService, WebError},
};
use leptos::prelude::*;

use crate::{
    state::App,
    views::controls::{Attempt, checkbox, field, hint, input, section, select, submitted, when},
    wording,
};

pub fn search(app: App) -> AnyView {
    let stored = move || app.setting(|settings| settings.web.search.clone());
    let provider = RwSignal::new(None);
    let (key, address, attempt) = (RwSignal::new(String::new()), RwSignal::new(String::new()), Attempt::default());
    // Each service has its own key, so only the stored service's is filled in.
    let choose = move |chosen: Option<SearchProvider>| {
        let service = stored().filter(|service| Some(service.provider) == chosen);
        key.set(service.as_ref().map(|service| service.key.reveal().into()).unwrap_or_default());
        address.set(service.map(|service| service.base_url).unwrap_or_default());
        provider.set(chosen);
    };
    choose(stored().map(|service| service.provider));
    let save = move || {
        let service =
            |provider| SearchService { provider, key: Secret::new(key.get()), base_url: address.get().trim().into() };
        let service = provider.get().map(service);
        attempt.run(async move { test_and_save(app, service).await.map_err(|problem| wording::problem(&problem)) });
    };

    let services = SearchProvider::ALL.into_iter().map(|service| (Some(service), service.name().to_owned()));
    let switch = move |on| app.change_settings(move |settings| settings.web.keyless_search = on);
    let keyless = move || {
        let is_on = app.setting(|settings| settings.web.keyless_search);
        (checkbox(t!("keyless_use"), is_on, switch), hint(t!("keyless_notice", KEYLESS_SERVICES))).into_any()
    };
    let services = [(None, t!("search_none"))].into_iter().chain(services).collect();
    let is_own_server = move || provider.get() == Some(SearchProvider::Searxng);
    let optional = move |optional: bool| if optional { t!("optional") } else { String::new() };
    let fields = move || {
        let key = input("search-key", "password", key, Signal::derive(move || optional(is_own_server())));
        let address = input("search-address", "text", address, Signal::derive(move || optional(!is_own_server())));
        (field(t!("api_key"), key), field(t!("address"), address)).into_any()
    };
    let is_set = move || app.settings.read().as_ref().is_some_and(|settings| settings.web.search.is_some());
    let form = view! {
        {hint(t!("search_hint"))}
        <form class="stack" on:submit=submitted(save)>
            {field(t!("search_service"), select("search", services, &provider.get_untracked(), choose))}
            {when(move || provider.get().is_some(), fields)}
            {when(move || provider.get().is_none(), keyless)}
            {when(move || provider.get().is_some(), move || attempt.submit_button(t!("test_and_save")))}
            {when(move || provider.get().is_none() && is_set(), move || attempt.submit_button(t!("save")))}
            {attempt.feedback()}
        </form>
    };
    section(t!("web_search"), form)
}

async fn test_and_save(app: App, service: Option<SearchService>) -> Result<String, Problem> {
    if let Some(service) = service.clone() {
        match app.link.call(Command::TestSearch(service)).await {
            Ok(_) | Err(Problem::Web(WebError::NoResults)) => {}
            Err(problem) => return Err(problem),
        }
    }
    let words = service.as_ref().map_or_else(|| t!("saved"), |service| t!("connection_saved", service.provider.name()));
    app.edit_settings(|settings| settings.web.search = service).await?;
    Ok(words)
}
