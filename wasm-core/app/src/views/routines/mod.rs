//! The stored routines and watches.

mod entry;
mod grants;
mod running;
mod saving;
mod scheduling;
mod watching;

use gannet_protocol::{
    problem::Problem,
    routine::{LibraryCommand, MOST_BYTES, Saved},
};
use leptos::prelude::*;
pub use saving::offer_to_save;
use wasm_bindgen_futures::spawn_local;

use super::controls::{button, file_button, hint, icon, when};
use crate::{files, state::App};

pub fn routines(app: App) -> AnyView {
    let stored = RwSignal::new(None::<Vec<Saved>>);
    let load = move || async move {
        stored.try_set(Some(app.library(LibraryCommand::List).await?));
        Ok::<_, Problem>(())
    };
    Effect::watch(move || app.library_changed.track(), move |_, _, _| app.notices.attempt(load()), true);
    let is_adding = RwSignal::new(false);
    let ids = move || stored.read().iter().flatten().map(|saved| saved.id.clone()).collect::<Vec<_>>();
    // An entry keeps its open form while a check or a run changes its last result.
    let entry = move |id: String| {
        let find = move || stored.read().iter().flatten().find(|saved| saved.id == id).cloned();
        let first = untrack(&find)?;
        Some(entry::entry(app, Memo::new(move |_| find().unwrap_or_else(|| first.clone()))))
    };
    let is_empty = move || stored.read().as_ref().is_some_and(Vec::is_empty) && !is_adding.get();
    view! {
        <div class="toolbar spread">
            {button("secondary", t!("watch_add"), move || is_adding.set(true))}
            {file_button("upload", t!("routine_import"), move |file| spawn_local(import(app, file)))}
        </div>
        <div class="scroller">
            <div class="column stack">
                {when(move || is_adding.get(), move || watching::form(app, move || _ = is_adding.try_set(false)))}
                {when(is_empty, || view! { <div class="empty">{icon("repeat")}{hint(t!("routines_empty"))}</div> }.into_any())}
                <ul class="chats"><For each=ids key=String::clone children=entry /></ul>
            </div>
        </div>
    }
    .into_any()
}

async fn import(app: App, file: web_sys::File) {
    let text = match files::read_text_up_to(file, MOST_BYTES).await {
        Ok(text) => text,
        Err(why) => return app.notices.error.set(Some(why)),
    };
    match app.library(LibraryCommand::Import { text, replacing: None }).await {
        Ok(_) => app.notices.confirm(t!("routine_imported")),
        Err(problem) => app.notices.report(&problem),
    }
}
