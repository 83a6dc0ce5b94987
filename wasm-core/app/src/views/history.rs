//! The stored chats: search, open, rename, delete, export and import.

use gannet_protocol::{
    journal::{ChatId, ChatSummary},
    link::{Command, ExportFormat, Response},
    problem::Problem,
};
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::controls::{button, confirm_removal, file_button, hint, icon, icon_button, input, submitted, when};
use crate::{
    files, page,
    state::{App, Screen},
    wording,
};

const CHATS_AT_A_TIME: usize = 50;

#[derive(Clone, Copy)]
struct History {
    app: App,
    words: RwSignal<String>,
    /// `None` until they have loaded.
    chats: RwSignal<Option<Vec<ChatSummary>>>,
}

/// What is open under a chat's line.
#[derive(Clone, Copy, PartialEq)]
enum Drawer {
    Closed,
    Actions,
    Renaming,
    Deleting,
}

pub fn history(app: App) -> AnyView {
    let history = History { app, words: RwSignal::default(), chats: RwSignal::default() };
    let load =
        move |&is_connected: &bool, _: Option<&bool>, _| is_connected.then(|| app.notices.attempt(history.load()));
    Effect::watch(move || history.words.with(|_| app.connected.get()), load, true);
    let shown = RwSignal::new(CHATS_AT_A_TIME);
    let count = move || history.chats.read().as_ref().map(Vec::len);
    let chats = move || history.chats.get().unwrap_or_default().into_iter().take(shown.get());
    let emptiness = move || match count() {
        None if !app.connected.get() => Some(t!("server_unreachable")),
        None => Some(t!("loading")),
        Some(0) if history.words.read().trim().is_empty() => Some(t!("history_empty")),
        Some(0) => Some(t!("history_no_match")),
        Some(_) => None,
    };
    let more = move || button("quiet earlier", t!("show_earlier"), move || *shown.write() += CHATS_AT_A_TIME);
    view! {
        <div class="toolbar">
            <input type="search" placeholder=t!("search_chats") aria-label=t!("search_chats") bind:value=history.words />
            {file_button("upload", t!("import"), move |file| spawn_local(history.import(file)))}
            {icon_button("download", t!("export_all"), move || app.notices.attempt(history.export_all()))}
        </div>
        <div class="scroller">
            <div class="column">
                <div role="status">
                    {move || emptiness().map(|words| view! { <div class="empty">{icon("history")}{hint(words)}</div> })}
                </div>
                <ul class="chats">
                    <For each=chats key=|chat| (chat.id.clone(), chat.title.clone()) children=move |chat| history.line(chat) />
                </ul>
                {when(move || count() > Some(shown.get()), more)}
            </div>
        </div>
    }
    .into_any()
}

impl History {
    fn line(self, chat: ChatSummary) -> impl IntoView {
        let drawer = RwSignal::new(Drawer::Closed);
        let (title, updated) = (chat.title.clone(), wording::moment(chat.updated));
        let chat = StoredValue::new(chat);
        let is_open = move || drawer.get() != Drawer::Closed;
        let toggle = move |_| drawer.set(if is_open() { Drawer::Closed } else { Drawer::Actions });
        let content = move || match drawer.get() {
            Drawer::Closed => ().into_any(),
            Drawer::Actions => self.actions(chat, drawer),
            Drawer::Renaming => self.renaming(chat, drawer),
            Drawer::Deleting => {
                let delete = move || self.app.notices.attempt(self.delete(chat.get_value().id));
                confirm_removal(t!("delete_confirm"), delete, move || drawer.set(Drawer::Closed))
            }
        };
        view! {
            <li>
                <button type="button" class="open" on:click=move |_| self.open(chat.get_value().id)>
                    <span dir="auto">{title.clone()}</span><small>{updated}</small>
                </button>
                <button
                    type="button"
                    class="plain"
                    aria-label=t!("actions_for", title)
                    aria-expanded=move || is_open().to_string()
                    on:click=toggle
                >
                    {icon("more")}
                </button>
                {content}
            </li>
        }
    }

    fn actions(self, chat: StoredValue<ChatSummary>, drawer: RwSignal<Drawer>) -> AnyView {
        let export = move |format| {
            let ChatSummary { id, title, .. } = chat.get_value();
            self.app.notices.attempt(self.export(vec![id], title, format));
        };

        view! {
            <div class="drawer actions">
                {button("secondary", t!("rename"), move || drawer.set(Drawer::Renaming))}
                {button("secondary danger", t!("delete"), move || drawer.set(Drawer::Deleting))}
                {button("secondary", t!("export_markdown"), move || export(ExportFormat::Markdown))}
                {button("secondary", t!("export_json"), move || export(ExportFormat::Json))}
            </div>
        }
        .into_any()
    }

    fn renaming(self, chat: StoredValue<ChatSummary>, drawer: RwSignal<Drawer>) -> AnyView {
        let title = RwSignal::new(chat.get_value().title);
        page::focus_first(".drawer input");
        let save = move || {
            let (ChatSummary { id, title: old, .. }, title) = (chat.get_value(), title.get().trim().to_owned());
            page::focus("screen");
            if title.is_empty() || title == old {
                drawer.set(Drawer::Closed);
            } else {
                self.app.notices.attempt(self.rename(id, title));
            }
        };
        view! {
            <form class="drawer inline" on:submit=submitted(save)>
                <label><span class="unseen">{t!("rename")}</span>{input("title", "text", title, Signal::default())}</label>
                <button class="primary">{t!("save")}</button>
            </form>
        }
        .into_any()
    }

    async fn load(self) -> Result<(), Problem> {
        let Some(words) = self.words.try_get_untracked() else { return Ok(()) };
        let response = self.app.link.call(Command::History(words.clone())).await?;
        // The user may have typed on, or left.
        if let Response::Chats(chats) = response
            && self.words.try_get_untracked() == Some(words)
        {
            self.chats.set(Some(chats));
        }
        Ok(())
    }

    fn open(self, id: ChatId) {
        let app = self.app;
        app.notices.attempt(async move { app.open_chat(id).await.map(|()| app.show(Screen::Chat)) });
    }

    async fn rename(self, id: ChatId, title: String) -> Result<(), Problem> {
        self.app.link.call(Command::Rename { chat: id, title }).await?;
        self.load().await
    }

    async fn delete(self, id: ChatId) -> Result<(), Problem> {
        self.app.link.call(Command::Delete(id)).await?;
        page::focus("screen");
        self.load().await
    }

    async fn export(self, chats: Vec<ChatId>, title: String, format: ExportFormat) -> Result<(), Problem> {
        if let Response::Text(text) = self.app.link.call(Command::Export { chats, format }).await? {
            files::save(&title, if format == ExportFormat::Json { "json" } else { "md" }, &text);
        }
        Ok(())
    }

    async fn export_all(self) -> Result<(), Problem> {
        let Response::Chats(chats) = self.app.link.call(Command::History(String::new())).await? else { return Ok(()) };
        self.export(chats.into_iter().map(|chat| chat.id).collect(), "gannet chats".into(), ExportFormat::Json).await
    }

    async fn import(self, file: web_sys::File) {
        let notices = self.app.notices;
        notices.error.set(None);
        match files::read_text(file).await {
            Ok(text) => notices.attempt(async move {
                if let Response::Chats(added) = self.app.link.call(Command::Import(text)).await? {
                    notices.confirm(if added.is_empty() { t!("imported_none") } else { t!("imported", added.len()) });
                }
                self.load().await
            }),
            Err(words) => notices.error.set(Some(words)),
        }
    }
}
