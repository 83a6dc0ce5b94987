//! Settings → Assistant → Memory.

use gannet_protocol::{address, settings::Memory};
use leptos::prelude::*;

use crate::{
    page,
    state::App,
    views::controls::{Attempt, button, field, hint, icon_button, input, section, submitted, when},
    wording,
};

pub fn memory(app: App) -> AnyView {
    let kept = Memo::new(move |_| app.settings.get().unwrap_or_default().memory);
    let (text, site, editing) =
        (RwSignal::new(String::new()), RwSignal::new(String::new()), RwSignal::new(None::<Memory>));
    let fill = move |old: Option<Memory>| {
        let Memory { text: words, site: place } = old.clone().unwrap_or_default();
        text.try_set(words);
        site.try_set(place);
        editing.try_set(old);
    };
    let line = move |memory: Memory| {
        let (edited, removed) = (memory.clone(), memory.clone());
        let edit = move || {
            fill(Some(edited.clone()));
            page::focus_first("[name=memory]");
        };
        let remove = move || {
            let removed = removed.clone();
            app.change_settings(move |settings| settings.memory.retain(|it| *it != removed));
        };
        view! {
            <li>
                <span dir="auto">{memory.text.clone()}<small>{memory.site}</small></span>
                {icon_button("edit", t!("edit_named", memory.text), edit)}
                {icon_button("trash", t!("remove_named", memory.text), remove)}
            </li>
        }
    };
    let attempt = Attempt::default();
    let save = move || {
        let (text, site, old) = (text.get(), site_named(site.get().trim()), editing.get());
        attempt.run(async move {
            app.remember(Memory { text: text.trim().to_owned(), site: site? }, old).await?;
            fill(None);
            Ok(String::new())
        });
    };
    let content = view! {
        {hint(t!("memory_hint"))}
        <ul class="lines memory">{move || kept.get().into_iter().map(line).collect_view()}</ul>
        <form class="stack" on:submit=submitted(save)>
            {field(t!("memory_text"), input("memory", "text", text, t!("memory_example").into()))}
            {field(t!("memory_site"), input("memory-site", "text", site, t!("optional").into()))}
            <div class="actions">
                {attempt.submit_button(t!("memory_save"))}
                {when(move || editing.read().is_some(), move || button("secondary", t!("cancel"), move || fill(None)))}
            </div>
            {attempt.feedback()}
        </form>
    };
    section(t!("memory"), content)
}

/// Empty for a blank.
fn site_named(typed: &str) -> Result<String, String> {
    match address::typed(typed).filter(address::is_web) {
        _ if typed.is_empty() => Ok(String::new()),
        Some(url) if address::is_local(&url) && url.port().is_some() => Ok(address::server_of(&url)),
        Some(url) if typed.contains('.') => Ok(wording::site(url.as_str())),
        _ => Err(t!("web_not_web", typed)),
    }
}
