//! Settings → Assistant → Web page reader.

use gannet_llm::Secret;
use gannet_protocol::{address::LocalServers, web::ReadingMode};
use leptos::prelude::*;

use crate::{
    state::App,
    views::controls::{Attempt, checkbox, field, hint, input, radios, section, submitted, when},
    wording,
};

pub fn page_reader(app: App) -> AnyView {
    let mode = Signal::derive(move || app.settings.get().unwrap_or_default().web.reading_mode);
    let modes = vec![
        (ReadingMode::Local, t!("reading_local")),
        (ReadingMode::Automatic, t!("reading_automatic")),
        (ReadingMode::Jina, t!("reading_jina")),
    ];
    let choose = move |mode| app.change_settings(move |settings| settings.web.reading_mode = mode);
    let explanation = move || match mode.get() {
        ReadingMode::Local => hint(t!("reading_local_hint")),
        ReadingMode::Automatic => hint(t!("reading_automatic_hint")),
        ReadingMode::Jina => hint(t!("reading_jina_hint")),
    };
    let switch = move |on| app.change_settings(move |settings| settings.web.background_browser = on);
    let content = view! {
        {radios("stack", t!("reading_mode"), modes, mode, choose)}
        {explanation}
        {when(move || mode.get() != ReadingMode::Local, move || jina_key(app))}
        {checkbox(t!("background_browser"), app.setting(|settings| settings.web.background_browser), switch)}
        {local_servers(app)}
    };
    section(t!("page_reader"), content)
}

fn jina_key(app: App) -> AnyView {
    let key = RwSignal::new(app.setting(|settings| settings.web.jina_key.reveal().to_owned()));
    let save = move |key: &String, _: Option<&String>, _| {
        let key = Secret::new(key);
        app.change_settings(|settings| settings.web.jina_key = key);
    };
    Effect::watch(move || key.get(), save, false);
    field(t!("jina_key"), input("jina-key", "password", key, t!("optional").into()))
}

fn local_servers(app: App) -> impl IntoView {
    let text = RwSignal::new(app.setting(|settings| settings.web.local_servers.to_string()));
    let attempt = Attempt::default();
    let save = move || {
        let parsed = LocalServers::parse(&text.get());
        attempt.run(async move {
            let servers = parsed.map_err(|wrong| t!("local_server_wrong", wrong.line, wrong.text))?;
            text.try_set(servers.to_string());
            let saved = app.edit_settings(|settings| settings.web.local_servers = servers).await;
            saved.map(|()| t!("saved")).map_err(|problem| wording::problem(&problem))
        });
    };
    let list = view! {
        <textarea name="local-servers" rows="3" spellcheck="false" placeholder="localhost:3000" bind:value=text></textarea>
    };
    view! {
        <form class="stack" on:submit=submitted(save)>
            {field(t!("local_servers"), list)}
            {hint(t!("local_servers_hint"))}
            <p class="note caution">{t!("local_servers_warning")}</p>
            {attempt.submit_button(t!("save_addresses"))}
            {attempt.feedback()}
        </form>
    }
}
