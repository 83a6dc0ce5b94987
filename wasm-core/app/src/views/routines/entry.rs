//! One routine or watch in the list, and what opens under it.

use gannet_protocol::routine::{Chore, LastResult, LibraryCommand, Saved};
use leptos::prelude::*;

use super::{grants::grants, running, scheduling};
use crate::{
    files, page,
    state::App,
    views::controls::{Attempt, button, confirm_removal, hint, submitted},
    wording,
};

#[derive(Clone, Copy, PartialEq)]
enum Drawer {
    Closed,
    Open,
    Scheduling,
    Editing,
    Deleting,
}

#[derive(Clone, Copy)]
struct Entry {
    app: App,
    saved: Memo<Saved>,
    drawer: RwSignal<Drawer>,
}

pub fn entry(app: App, saved: Memo<Saved>) -> AnyView {
    let drawer = RwSignal::new(Drawer::Closed);
    let entry = Entry { app, saved, drawer };
    let is_open = move || drawer.get() != Drawer::Closed;
    let content = move || {
        let (shown, id) = (drawer.get(), saved.read_untracked().id.clone());
        let back = move || _ = drawer.try_set(Drawer::Open);
        let remove = move || app.notices.attempt(app.library(LibraryCommand::Remove(id.clone())));
        untrack(|| match shown {
            Drawer::Closed => ().into_any(),
            Drawer::Open => entry.overview(),
            Drawer::Scheduling => scheduling::form(app, saved.get(), back),
            Drawer::Editing => entry.editor(),
            Drawer::Deleting => confirm_removal(t!("routine_delete_confirm"), remove, back),
        })
    };
    let toggle = move |_| drawer.set(if is_open() { Drawer::Closed } else { Drawer::Open });
    view! {
        <li>
            <button type="button" class="open" aria-expanded=move || is_open().to_string() on:click=toggle>
                <span dir="auto">{move || saved.read().name()}</span>
                <small>{move || wording::standing(&saved.read())}</small>
            </button>
            {content}
        </li>
    }
    .into_any()
}

impl Entry {
    fn overview(self) -> AnyView {
        let Self { app, saved, drawer } = self;
        let chore = Memo::new(move |_| saved.read().chore.clone());
        let body = move || match chore.get() {
            Chore::Routine(routine, held) => {
                untrack(|| (running::form(app, saved.read().id.clone(), routine), grants(&held)).into_any())
            }
            Chore::Watch(watch) => hint(wording::watch(&watch)),
            Chore::Damaged(_) => hint(t!("routine_damaged")),
        };
        let last = move || match saved.get().last?.result {
            LastResult::Replay { chat, .. } => {
                Some(button("quiet", t!("routine_last_run"), move || app.reveal(chat.clone())))
            }
            LastResult::Check(finding) => {
                Some(view! { <p class="note lined" dir="auto">{wording::finding(&finding)}</p> }.into_any())
            }
        };
        let (is_watch, checking) = (matches!(saved.read().chore, Chore::Watch(_)), Attempt::default());
        let check = move || {
            let checked = app.library(LibraryCommand::Check(saved.get().id));
            checking.run(async { checked.await.map(|_| String::new()).map_err(|it| wording::problem(&it)) });
        };
        let export = move || files::save(&saved.read().name(), "json", &self.file());
        view! {
            <div class="drawer stack">
                {body}
                {last}
                <form class="actions" on:submit=submitted(check)>
                    {is_watch.then(|| checking.submit_button(t!("watch_check")))}
                    {button("secondary", t!("schedule"), move || drawer.set(Drawer::Scheduling))}
                    {(!is_watch).then(|| button("secondary", t!("edit"), move || drawer.set(Drawer::Editing)))}
                    {(!is_watch).then(|| button("secondary", t!("routine_export"), export))}
                    {button("secondary danger", t!("delete"), move || drawer.set(Drawer::Deleting))}
                </form>
                {checking.feedback()}
            </div>
        }
        .into_any()
    }

    fn editor(self) -> AnyView {
        let Self { app, saved, drawer } = self;
        let (text, saving) = (RwSignal::new(self.file()), Attempt::default());
        page::focus_first(".drawer textarea");
        let save = move || {
            let edited = app.library(LibraryCommand::Import { text: text.get(), replacing: Some(saved.get().id) });
            saving.run(async move {
                edited.await.map_err(|it| wording::problem(&it))?;
                drawer.try_set(Drawer::Open);
                Ok(String::new())
            });
        };
        view! {
            <form class="drawer stack" on:submit=submitted(save)>
                <textarea class="source" rows="16" spellcheck="false" aria-label=t!("edit") bind:value=text></textarea>
                {hint(t!("routine_edit_hint"))}
                <div class="actions">
                    {saving.submit_button(t!("save"))}
                    {button("secondary", t!("cancel"), move || drawer.set(Drawer::Open))}
                </div>
                {saving.feedback()}
            </form>
        }
        .into_any()
    }

    fn file(self) -> String {
        match &self.saved.read_untracked().chore {
            Chore::Routine(routine, _) => routine.to_file(),
            Chore::Damaged(text) => text.clone(),
            Chore::Watch(_) => String::new(),
        }
    }
}
