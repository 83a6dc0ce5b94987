//! The tabs, files and pictures that go with a message or come with an answer.

use gannet_protocol::{
    journal::Stored,
    link::{Command, File},
    settings::Settings,
    tab::Tab,
};
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use crate::{
    files, page,
    state::{App, BOX},
    views::controls::{hint, icon, icon_button, when},
    wording,
};

/// What the next message will take along, and an offer to add the active tab.
pub fn chips(app: App) -> impl IntoView {
    let composing = app.composing;
    let under_way = Memo::new(move |_| app.chat.message_under_way());
    let tabs = Memo::new(move |_| composing.tabs(under_way.read().as_ref()));
    let tab_chip = move |tab: Tab| {
        let fixed = under_way.read().as_ref().is_some_and(|run| run.tabs.contains(&tab));
        chip("tab", tab_label(&tab), (!fixed).then_some(move || composing.detach(tab.id)))
    };
    let file_chip = move |(index, file): (usize, &File)| {
        let label = if file.name == files::SELECTION { files::text_of(&file.content) } else { file.name.clone() };
        let symbol = if gannet_llm::is_picture(&file.content.media_type) { "picture" } else { "page" };
        chip(symbol, label, Some(move || drop(composing.files.write().remove(index))))
    };
    let offer = move || {
        let is_new = |active: &Tab| under_way.read().is_none() && tabs.read().iter().all(|tab| tab.id != active.id);
        let tab = composing.active_tab().filter(is_new)?;
        let title = tab_label(&tab);
        let attach = move |_| {
            composing.attach(tab.clone());
            page::focus(BOX);
        };
        Some(view! {
            <button type="button" class="chip offer" title=title on:click=attach>
                {icon("plus")}<span>{t!("attach_this_tab")}</span>
            </button>
        })
    };
    let is_picture_unseen = move || {
        let sees = |settings: &Settings| settings.connection().is_none_or(|it| it.endpoint.abilities().vision);
        composing.files.read().iter().any(|file| gannet_llm::is_picture(&file.content.media_type))
            && !app.settings.read().as_ref().is_none_or(sees)
    };
    view! {
        <div class="chips" role="group" aria-label=t!("model_will_see")>
            {move || tabs.get().into_iter().map(tab_chip).collect_view()}
            {move || composing.files.read().iter().enumerate().map(file_chip).collect_view()}
            {offer}
        </div>
        {when(is_picture_unseen, || hint(t!("picture_unseen")))}
    }
}

pub fn add_file(app: App, file: web_sys::File) {
    spawn_local(async move {
        let file = match files::attach(file).await {
            Ok(file) => file,
            Err(words) => return app.notices.error.set(Some(words)),
        };
        app.composing.files.write().push(file.clone());
        if let Err(problem) = app.link.call(Command::CheckFile(file.clone())).await {
            app.notices.error.set(Some(t!("file_not_for_model", file.name, wording::problem(&problem))));
        }
    });
}

pub fn tab_label(tab: &Tab) -> String {
    if tab.title.is_empty() { wording::site(&tab.url) } else { tab.title.clone() }
}

pub fn stored_file(app: App, stored: Stored) -> AnyView {
    if gannet_llm::is_picture(&stored.media_type) {
        picture(app, stored)
    } else if stored.name == files::SELECTION {
        let text = RwSignal::new(String::new());
        load(app, stored, move |file| drop(text.try_set(files::text_of(&file.content))));
        view! { <blockquote dir="auto">{text}</blockquote> }.into_any()
    } else {
        chip("page", stored.name, None::<fn()>)
    }
}

/// A preview that opens in full in a tab of its own.
pub fn picture(app: App, stored: Stored) -> AnyView {
    let address = RwSignal::new(None::<String>);
    let name = stored.name.clone();
    let stem = files::file_stem(name.rsplit_once('.').map_or(name.as_str(), |(stem, _)| stem));
    let saved_as = format!("{stem}.{}", stored.media_type.trim_start_matches("image/"));
    load(app, stored, move |file| drop(address.try_set(files::picture_address(&file.content))));
    on_cleanup(move || drop(address.get_untracked().map(|address| web_sys::Url::revoke_object_url(&address))));
    view! {
        <figure class="picture">
            <a href=address target="_blank" title=t!("open_picture")><img src=address alt=t!("picture", name) /></a>
            <figcaption><a class="quiet" href=address download=saved_as>{t!("save")}</a></figcaption>
        </figure>
    }
    .into_any()
}

fn load(app: App, stored: Stored, loaded: impl FnOnce(File) + 'static) {
    app.notices.attempt(async move { app.chat.file(&stored).await.map(loaded) });
}

fn chip(symbol: &str, label: String, remove: Option<impl Fn() + 'static>) -> AnyView {
    let remove = remove.map(|remove| {
        icon_button("close", t!("remove_named", label), move || {
            remove();
            page::focus(BOX);
        })
    });
    view! { <span class="chip" title=label.clone()>{icon(symbol)}<span dir="auto">{label.clone()}</span>{remove}</span> }
        .into_any()
}
