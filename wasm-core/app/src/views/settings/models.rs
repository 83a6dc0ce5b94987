//! Settings → Models: the connections, and web search.

use gannet_protocol::settings::{Connection, Settings};
use leptos::prelude::*;

use super::{Placement, connection_form, connection_name, keyless_models, search::search};
use crate::{
    page,
    state::App,
    views::controls::{button, confirm_removal, icon_button, section, when},
    wording,
};

pub fn models(app: App) -> AnyView {
    let editing = RwSignal::new((!app.has_model()).then_some(Placement::New));
    let connections = Memo::new(move |_| app.settings.get().unwrap_or_default().connections);
    let lines = move || {
        let lines = connections.get().into_iter().enumerate();
        lines.map(|(index, connection)| line(app, index, &connection, editing)).collect_view()
    };
    let close = move || {
        editing.try_set(None);
        page::focus("screen");
    };
    let form = move || match editing.get() {
        Some(Placement::New) => {
            untrack(|| (connection_form(app, Placement::New, close), keyless_models(app, close)).into_any())
        }
        Some(placement) => untrack(|| connection_form(app, placement, close)),
        None => button("secondary", t!("add_connection"), move || edit(editing, Placement::New)),
    };
    let content = view! { <ul class="lines connections">{lines}</ul>{form} };
    (section(t!("connections"), content), search(app)).into_any()
}

fn edit(editing: RwSignal<Option<Placement>>, placement: Placement) {
    editing.set(Some(placement));
    page::focus_first("#screen [name=provider]");
}

fn line(app: App, index: usize, connection: &Connection, editing: RwSignal<Option<Placement>>) -> AnyView {
    let name = connection_name(connection);
    let endpoint = &connection.endpoint;
    let detail = match endpoint.base_url.as_str() {
        "" => endpoint.provider.label().into(),
        address => format!("{} · {}", endpoint.provider.label(), wording::site(address)),
    };
    let is_active = move || app.settings.read().as_ref().is_some_and(|settings| settings.active == index);
    let activate = move |_| app.change_settings(move |settings| settings.active = index);
    let remove = move || {
        editing.set(None);
        app.change_settings(move |settings| remove(settings, index));
        page::focus("screen");
    };
    let removing = RwSignal::new(false);
    let confirmation = move || confirm_removal(t!("remove_connection_confirm"), remove, move || removing.set(false));
    view! {
        <li>
            <label class="check">
                <input type="radio" name="connection" prop:checked=is_active on:change=activate />
                <span><strong>{name.clone()}</strong><small>{detail}</small></span>
            </label>
            {icon_button("edit", t!("edit_named", name), move || edit(editing, Placement::Replacing(index)))}
            {icon_button("trash", t!("remove_named", name), move || removing.set(true))}
            {when(move || removing.get(), confirmation)}
        </li>
    }
    .into_any()
}

fn remove(settings: &mut Settings, index: usize) {
    if index < settings.connections.len() {
        settings.connections.remove(index);
        settings.active = settings.active.saturating_sub(usize::from(settings.active >= index));
    }
}
