//! Settings → Assistant.

use gannet_protocol::{
    link::{Command, Response},
    settings::Budget,
};
use leptos::prelude::*;

use super::{amount, count, host::host, memory::memory, page_reader::page_reader, tool_servers::tool_servers};
use crate::{
    files, page,
    state::{App, Surface},
    views::controls::{Attempt, button, checkbox, field, hint, icon_button, input, section, select, submitted},
    wording,
};

const LANGUAGES: [(&str, &str); 8] = [
    ("de", "Deutsch"),
    ("en", "English"),
    ("es", "Español"),
    ("fr", "Français"),
    ("pt", "Português"),
    ("ru", "Русский"),
    ("zh", "中文"),
    ("ja", "日本語"),
];

pub fn assistant(app: App) -> AnyView {
    let other_agents = (app.surface != Surface::Web).then(|| other_agents(app));
    (
        page_reader(app),
        budgets(app),
        instructions(app),
        memory(app),
        tool_servers(app),
        site_permissions(app),
        other_agents,
        host(app),
        appearance(),
        log(app),
    )
        .into_any()
}

fn budgets(app: App) -> AnyView {
    let (stored, usual) = (app.setting(|settings| settings.budget), Budget::default());
    let (steps, cost) = (RwSignal::new(stored.max_steps.to_string()), RwSignal::new(stored.max_cost_usd.to_string()));
    let attempt = Attempt::default();
    let save = move || {
        let (steps, cost) = (
            count(t!("max_steps"), &steps.get()),
            amount(t!("max_cost"), &cost.get(), gannet_protocol::number::amount),
        );
        attempt.run(async move {
            let budget = Budget {
                max_steps: steps?.unwrap_or(usual.max_steps),
                max_cost_usd: cost?.unwrap_or(usual.max_cost_usd),
            };
            let saved = app.edit_settings(|settings| settings.budget = budget).await;
            saved.map(|()| t!("saved")).map_err(|problem| wording::problem(&problem))
        });
    };
    let form = view! {
        {hint(t!("budgets_hint"))}
        <form class="stack" on:submit=submitted(save)>
            <div class="inline">
                {field(t!("max_steps"), input("max-steps", "text", steps, usual.max_steps.to_string().into()))}
                {field(t!("max_cost"), input("max-cost", "text", cost, usual.max_cost_usd.to_string().into()))}
            </div>
            {attempt.submit_button(t!("save_budgets"))}
            {attempt.feedback()}
        </form>
    };
    section(t!("budgets"), form)
}

fn instructions(app: App) -> AnyView {
    let save = move |event| {
        let text = event_target_value(&event);
        app.change_settings(|settings| settings.instructions = text);
    };
    let content = view! {
        <textarea
            name="instructions"
            rows="4"
            dir="auto"
            aria-label=t!("instructions")
            placeholder=t!("instructions_example")
            prop:value=app.setting(|settings| settings.instructions.clone())
            on:input=save
        ></textarea>
        {hint(t!("instructions_hint"))}
    };
    section(t!("instructions"), content)
}

fn site_permissions(app: App) -> AnyView {
    let sites = Memo::new(move |_| app.settings.get().unwrap_or_default().granted_sites);
    let line = move |site: String| {
        let (name, label) = (site.clone(), t!("revoke", site));
        let revoke = move || {
            let site = site.clone();
            app.change_settings(move |settings| settings.granted_sites.retain(|granted| *granted != site));
        };
        view! { <li><span>{name}</span>{icon_button("trash", label, revoke)}</li> }
    };
    let content = view! {
        {move || hint(if sites.read().is_empty() { t!("sites_none") } else { t!("sites_hint") })}
        <ul class="lines">{move || sites.get().into_iter().map(line).collect_view()}</ul>
    };
    section(t!("site_permissions"), content)
}

fn other_agents(app: App) -> AnyView {
    let switch = move |on| app.change_settings(move |settings| settings.mcp_access = on);
    let switch = checkbox(t!("mcp_access"), app.setting(|settings| settings.mcp_access), switch);
    section(t!("other_agents"), (switch, hint(t!("mcp_hint"))))
}

fn log(app: App) -> AnyView {
    let save = move || {
        app.notices.attempt(async move {
            if let Response::Text(log) = app.link.call(Command::Log).await? {
                files::save("gannet log", "txt", &log);
            }
            Ok(())
        });
    };
    let button = view! { <div class="actions">{button("secondary", t!("log_save"), save)}</div> };
    section(t!("log"), (hint(t!("log_hint")), button))
}

/// `pages/preferences.js` reads both when a page loads.
fn appearance() -> AnyView {
    let choice = |name: &'static str, options: Vec<(&str, String)>| {
        let options =
            [("", t!("automatic"))].into_iter().chain(options).map(|(value, label)| (value.to_owned(), label));
        select(name, options.collect(), &page::recall(name), move |value| {
            page::remember(name, &value);
            match document().document_element() {
                Some(root) if name == "theme" => root.set_attribute("data-theme", &value).unwrap_or_default(),
                _ => page::reload_from_settings(),
            }
        })
    };
    let content = view! {
        <div class="inline">
            {field(t!("theme"), choice("theme", vec![("light", t!("theme_light")), ("dark", t!("theme_dark"))]))}
            {field(t!("language"), choice("language", LANGUAGES.map(|(code, name)| (code, name.into())).to_vec()))}
        </div>
    };
    section(t!("appearance"), content)
}
