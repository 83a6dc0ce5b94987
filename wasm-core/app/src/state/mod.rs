//! All that the views show, as signals, and all that they can ask for.

mod chat;
mod composing;
mod handoff;
mod notices;

use std::sync::Arc;

pub use chat::{Chat, Row};
pub use composing::{BOX, Composing};
use futures::StreamExt;
use gannet_page::Reading;
use gannet_protocol::{
    host::HostState,
    journal::{ChatId, Ending, Mode, Record},
    link::{Command, Draft, Event, Response},
    problem::Problem,
    settings::Settings,
    tab::Tab,
    timeline::Item,
};
use leptos::prelude::*;
pub use notices::Notices;
use wasm_bindgen_futures::spawn_local;

use crate::{
    extension,
    link::{Link, News},
    page, wording,
};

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
    pub connected: RwSignal<bool>,
    pub site_access: RwSignal<bool>,
    /// The site that the login wizard has open. The chat is out of reach meanwhile, so no model sees it.
    pub signing_in: RwSignal<Option<String>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Surface {
    Sidebar,
    Popup,
    Web,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Screen {
    Chat,
    Reader(Arc<Reading>),
    History,
    Models,
    Assistant,
}

impl App {
    pub fn start(surface: Surface) -> Self {
        let (link, mut news) = if surface == Surface::Web { Link::to_server() } else { Link::in_page() };
        let notices = Notices::default();
        let app = Self {
            surface,
            link,
            chat: Chat::new(link, notices),
            composing: Composing::new(link),
            notices,
            screen: RwSignal::new(Screen::Chat),
            settings: RwSignal::new(None),
            host: RwSignal::default(),
            connected: RwSignal::new(true),
            site_access: RwSignal::new(true),
            signing_in: RwSignal::new(None),
        };
        spawn_local(async move {
            while let Some(news) = news.next().await {
                app.hear(news);
            }
        });
        match surface {
            Surface::Sidebar => spawn_local(app.start_sidebar()),
            Surface::Popup => spawn_local(app.load_settings()),
            Surface::Web => {}
        }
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
            page::focus(if screen == Screen::Chat { BOX } else { "screen" });
            self.screen.set(screen);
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

    /// Sends what is in the box, which keeps it until the agent has it safe.
    pub fn submit(self) {
        let Some(draft) = self.composing.begin_sending(self.chat.message_under_way()) else { return };
        spawn_local(async move {
            let sent = self.send(draft.clone()).await;
            self.composing.finish_sending(sent.then_some(&draft));
        });
    }

    /// "Read this page", for the given tab or else the active one.
    pub async fn read_page(self, tab: Option<Tab>) {
        self.composing.refresh_tabs().await;
        let tabs = Vec::from_iter(tab.or_else(|| self.composing.open_tabs.get_untracked().into_iter().next()));
        self.composing.mode.set(Mode::Chat);
        tabs.iter().cloned().for_each(|tab| self.composing.attach(tab));
        self.send(Draft { mode: Mode::Read, tabs, ..Draft::default() }).await;
    }

    /// Says why, if it fails.
    pub async fn send(self, draft: Draft) -> bool {
        self.notices.error.set(None);
        self.load_settings().await;
        let needs_model = draft.mode != Mode::Read || !draft.text.is_empty();
        let sent = if needs_model && !untrack(|| self.has_model()) {
            Err(Problem::NoModel)
        } else {
            self.chat.send(draft, None).await
        };
        match &sent {
            Ok(()) if self.surface == Surface::Popup => {}
            Ok(()) => self.remember_chat(&self.chat.id.get_untracked()),
            Err(problem) => self.notices.report(problem),
        }
        sent.is_ok()
    }

    pub async fn check_host(self) {
        if let Ok(Response::Host(state)) = self.link.call(Command::CheckHost).await {
            self.host.set(state);
        }
    }

    async fn start_sidebar(self) {
        let check_access = move || spawn_local(async move { self.site_access.set(extension::has_site_access().await) });
        check_access();
        extension::on_site_access_change(check_access);
        extension::on_tabs_change(move || spawn_local(self.composing.refresh_tabs()));
        self.catch_up().await;
        extension::on_handoff(move |handoff| spawn_local(self.take_over(handoff))).await;
    }

    /// Loads what changed while this page was closed or cut off.
    async fn catch_up(self) {
        spawn_local(self.check_host());
        self.composing.refresh_tabs().await;
        let last =
            if self.surface == Surface::Web { page::recall(LAST_CHAT) } else { extension::recall(LAST_CHAT).await };
        if !last.is_empty() {
            // It may have been deleted in another window, which is no news.
            self.open_chat(last).await.ok();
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

    fn hear(self, news: News) {
        match news {
            News::Event(Event::Host(state)) => self.host.set(state),
            News::Event(event) => {
                let ended = matches!(&event, Event::Appended { chat, entry, .. }
                    if matches!(entry.record, Record::Ended(_)) && *chat == self.chat.id.get_untracked());
                self.chat.hear(event);
                if ended {
                    self.present_ending();
                }
            }
            News::Connected(connected) => {
                self.connected.set(connected);
                if connected {
                    self.chat.running_here.set(Vec::new());
                    spawn_local(self.catch_up());
                }
            }
        }
    }

    fn present_ending(self) {
        let rows = self.chat.rows.read_untracked();
        let mut items = rows.iter().rev().map(|row| &*row.item);
        let Some(Item::Ending(summary)) = items.next() else { return };
        self.notices.spoken.set(wording::ending(&summary.ending).unwrap_or_else(|| summary.answer.clone()));
        if let (Ending::PageShown, Some(Item::Page(reading))) = (&summary.ending, items.next()) {
            self.show(Screen::Reader(Arc::clone(reading)));
        }
    }
}

/// Sets a signal without waking its readers for nothing.
fn update<T: PartialEq + Send + Sync + 'static>(signal: RwSignal<T>, value: T) {
    if signal.with_untracked(|old| *old != value) {
        signal.set(value);
    }
}
