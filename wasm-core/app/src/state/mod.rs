//! All that the views show, as signals, and all that they can ask for.

mod chat;
mod composing;
mod handoff;
mod memory;
mod news;
mod notices;

use std::sync::Arc;

pub use chat::{Chat, Row};
pub use composing::{BOX, Composing};
use gannet_page::Reading;
use gannet_protocol::{
    host::HostState,
    journal::{ChatId, Mode},
    link::{Command, Draft, Response, RunSummary},
    problem::Problem,
    remembering::Wish,
    routine::{LibraryCommand, Replay, Saved},
    settings::{Memory, Settings},
    tab::{Tab, TabError},
};
use leptos::prelude::*;
pub use memory::wish_in;
pub use notices::Notices;
use wasm_bindgen_futures::spawn_local;

use crate::{extension, link::Link, page};

/// Where the id of the chat on screen is remembered.
const LAST_CHAT: &str = "chat";

#[derive(Clone, Copy)]
pub struct App {
    pub surface: Surface,
    pub link: Link,
    pub chat: Chat,
    pub composing: Composing,
    pub notices: Notices,
    pub screen: RwSignal<Screen>,
    /// `None` until they have loaded.
    pub settings: RwSignal<Option<Settings>>,
    pub host: RwSignal<HostState>,
    /// Of the whole browser, with those that need the user first.
    pub runs: RwSignal<Vec<RunSummary>>,
    pub connected: RwSignal<bool>,
    pub site_access: RwSignal<bool>,
    /// The site that the login wizard has open. The engine starts no run meanwhile, so no model sees it.
    pub signing_in: RwSignal<Option<String>>,
    pub library_changed: Trigger,
    is_opening_page: StoredValue<bool>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Surface {
    Sidebar,
    Popup,
    Options,
    Web,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Screen {
    Chat,
    Reader(Arc<Reading>),
    History,
    Routines,
    Models,
    Assistant,
}

impl App {
    pub fn start(surface: Surface) -> Self {
        let (link, news) = if surface == Surface::Web { Link::to_server() } else { Link::to_background() };
        let notices = Notices::default();
        let screen = match surface {
            _ if page::was_reloaded_from_settings() => Screen::Assistant,
            Surface::Options => Screen::Models,
            _ => Screen::Chat,
        };
        let app = Self {
            surface,
            link,
            chat: Chat::new(link, notices),
            composing: Composing::new(link),
            notices,
            screen: RwSignal::new(screen),
            settings: RwSignal::new(None),
            host: RwSignal::default(),
            runs: RwSignal::default(),
            connected: RwSignal::new(true),
            site_access: RwSignal::new(true),
            signing_in: RwSignal::new(None),
            library_changed: Trigger::new(),
            is_opening_page: StoredValue::new(false),
        };
        spawn_local(app.follow(news));
        app
    }

    pub fn has_model(self) -> bool {
        self.settings.with(|settings| settings.as_ref().is_some_and(|settings| settings.connection().is_some()))
    }

    /// Some part of the settings as they are now, without following their changes.
    pub fn setting<T: Default>(self, part: impl FnOnce(&Settings) -> T) -> T {
        self.settings.with_untracked(|settings| settings.as_ref().map(part).unwrap_or_default())
    }

    /// Edits the stored settings rather than those on screen, which a task or another window may have outdated.
    pub async fn edit_settings(self, edit: impl FnOnce(&mut Settings)) -> Result<(), Problem> {
        if let Response::Settings(mut settings) = self.link.call(Command::Settings).await? {
            edit(&mut settings);
            self.link.call(Command::SaveSettings(settings.clone())).await?;
            self.settings.set(Some(*settings));
        }
        Ok(())
    }

    /// For controls that take effect at once.
    pub fn change_settings(self, edit: impl FnOnce(&mut Settings) + 'static) {
        self.notices.attempt(self.edit_settings(edit));
    }

    pub fn show(self, screen: Screen) {
        self.notices.spoken.set(String::new());
        self.notices.error.set(None);
        spawn_local(async move {
            if matches!(screen, Screen::Models | Screen::Assistant) {
                self.load_settings().await;
            }
            match screen {
                Screen::Chat => page::focus(BOX),
                // The user may have begun to type there while the settings were loading.
                _ if screen == self.screen.get_untracked() => {}
                _ => page::focus("screen"),
            }
            update(self.screen, screen);
        });
    }

    pub fn new_chat(self) {
        self.clear_chat();
        self.show(Screen::Chat);
    }

    pub fn clear_chat(self) {
        self.chat.begin();
        self.composing.resume(None);
        self.remember_chat("");
    }

    pub async fn open_chat(self, id: ChatId) -> Result<(), Problem> {
        self.remember_chat(&id);
        self.chat.open(id).await.inspect_err(|_| self.clear_chat())?;
        self.composing.resume(self.chat.last_message().map(|(_, message)| message));
        Ok(())
    }

    /// Puts a chat on screen, in place of whatever is there.
    pub fn reveal(self, id: ChatId) {
        self.show(Screen::Chat);
        self.notices.attempt(self.open_chat(id));
    }

    /// Sends what is in the box, which keeps it until the agent has it safe.
    pub fn submit(self) {
        let Some(draft) = self.composing.begin_sending(self.chat.message_under_way()) else { return };
        spawn_local(async move {
            let sent = self.send_or_keep(draft.clone()).await;
            self.composing.finish_sending(sent.then_some(&draft));
        });
    }

    /// For what the user has typed, which may be a fact to keep.
    pub async fn send_or_keep(self, draft: Draft) -> bool {
        match wish_in(&draft.text).filter(|_| draft.mode != Mode::Task && untrack(|| self.may_remember())) {
            Some(Wish::Keep(fact)) => self.keep_fact(fact).await,
            _ => self.send(draft).await,
        }
    }

    /// Whether the box is for a plain chat message, which may be a fact to keep.
    pub fn may_remember(self) -> bool {
        self.composing.mode.get() == Mode::Chat
            && self.composing.files.read().is_empty()
            && !self.chat.status.get().is_running()
    }

    async fn keep_fact(self, fact: &str) -> bool {
        let kept = self.remember(Memory { text: fact.to_owned(), ..Memory::default() }, None).await;
        self.notices.error.set(kept.clone().err());
        kept.inspect(|()| self.notices.confirm(t!("memory_kept"))).is_ok()
    }

    /// "Read this page", for the given tab or else the active one.
    pub async fn read_page(self, tab: Option<Tab>) {
        // A double click is one wish.
        if self.chat.status.get_untracked().is_running() || self.is_opening_page.get_value() {
            return;
        }
        self.is_opening_page.set_value(true);
        self.composing.refresh_tabs().await;
        let tabs = Vec::from_iter(tab.or_else(|| self.composing.open_tabs.get_untracked().into_iter().next()));
        self.composing.mode.set(Mode::Chat);
        tabs.iter().cloned().for_each(|tab| self.composing.attach(tab));
        if tabs.iter().any(|tab| !["about:", "chrome:", "edge:", "brave:"].iter().any(|own| tab.url.starts_with(own))) {
            self.send(Draft { mode: Mode::Read, tabs, ..Draft::default() }).await;
        } else {
            self.notices.report(&TabError::Restricted.into());
        }
        self.is_opening_page.set_value(false);
    }

    /// Says why, if it fails.
    pub async fn send(self, draft: Draft) -> bool {
        self.notices.error.set(None);
        self.load_settings().await;
        let is_task = draft.mode == Mode::Task;
        let needs_model = draft.mode != Mode::Read || !draft.text.is_empty();
        let sent = if needs_model && !untrack(|| self.has_model()) {
            Err(Problem::NoModel)
        } else {
            self.chat.send(draft, None).await
        };
        match &sent {
            Ok(()) if self.surface == Surface::Popup && !is_task => {}
            Ok(()) => self.remember_chat(&self.chat.id.get_untracked()),
            Err(problem) => self.notices.report(problem),
        }
        sent.is_ok()
    }

    pub async fn library(self, command: LibraryCommand) -> Result<Vec<Saved>, Problem> {
        Ok(if let Response::Routines(all) = self.link.call(Command::Library(command)).await? {
            all
        } else {
            Vec::new()
        })
    }

    /// In a new chat unless one is named. It comes on screen.
    pub async fn replay(self, chat: Option<ChatId>, replay: Replay) -> Result<(), Problem> {
        let chat = chat.unwrap_or_else(page::unique_name);
        self.link.call(Command::Replay { chat: chat.clone(), replay: replay.into() }).await?;
        self.reveal(chat);
        Ok(())
    }

    pub async fn check_host(self) {
        if let Ok(Response::Host(state)) = self.link.call(Command::CheckHost).await {
            self.host.set(state);
        }
    }

    /// Takes up where the user left off. The engine has just been reached for the first time.
    async fn restore(self) {
        if self.surface != Surface::Web {
            self.composing.window.set_value(extension::own_window().await);
        }
        match self.surface {
            Surface::Sidebar => self.restore_sidebar().await,
            Surface::Web => {
                self.restore_chat(page::recall(LAST_CHAT)).await;
                self.composing.keep_draft(self.notices).await;
            }
            Surface::Options => futures::join!(self.check_host(), self.load_settings()).0,
            Surface::Popup => self.load_settings().await,
        }
    }

    async fn restore_sidebar(self) {
        let check_access = move || spawn_local(async move { self.site_access.set(extension::has_site_access().await) });
        check_access();
        extension::on_site_access_change(check_access);
        extension::on_tabs_change(move || spawn_local(self.composing.refresh_tabs()));
        // A notification opens this page with its chat's id as the fragment. The sidebar's draft is not for that chat.
        let named = window().location().hash().unwrap_or_default().trim_start_matches('#').to_owned();
        if !named.is_empty() {
            return self.restore_chat(named).await;
        }
        self.restore_chat(extension::recall(LAST_CHAT).await).await;
        self.composing.keep_draft(self.notices).await;
        extension::on_handoff(move |handoff| spawn_local(self.take_over(handoff))).await;
    }

    async fn restore_chat(self, id: ChatId) {
        spawn_local(self.check_host());
        self.composing.refresh_tabs().await;
        if !id.is_empty() {
            // It may have been deleted in another window, which is no news.
            self.open_chat(id).await.ok();
        }
        self.load_settings().await;
    }

    fn remember_chat(self, id: &str) {
        if self.surface == Surface::Web { page::remember(LAST_CHAT, id) } else { extension::remember(LAST_CHAT, id) }
    }

    async fn load_settings(self) {
        match self.link.call(Command::Settings).await {
            Ok(Response::Settings(settings)) => update(self.settings, Some(*settings)),
            Ok(_) => {}
            Err(problem) => {
                self.notices.report(&problem);
                self.settings.update(|settings| *settings = Some(settings.take().unwrap_or_default()));
            }
        }
    }
}

/// Sets a signal without waking its readers for nothing.
fn update<T: PartialEq + Send + Sync + 'static>(signal: RwSignal<T>, value: T) {
    if signal.with_untracked(|old| *old != value) {
        signal.set(value);
    }
}
