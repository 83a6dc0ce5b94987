//! The message that the user is writing, with the tabs and files that will go with it.

use gannet_markup::web_address;
use gannet_protocol::{
    journal::{Message, Mode},
    link::{Command, Draft, File, Response},
    tab::{Tab, TabId, WindowId},
};
use leptos::prelude::*;

use super::{Notices, update};
use crate::{link::Link, page};

/// The id of the text box.
pub const BOX: &str = "box";
const DRAFT: &str = "draft";

#[derive(Clone, Copy)]
pub struct Composing {
    link: Link,
    text: RwSignal<String>,
    pub mode: RwSignal<Mode>,
    pub files: RwSignal<Vec<File>>,
    /// The active tab first.
    pub open_tabs: RwSignal<Vec<Tab>>,
    attached: RwSignal<Vec<Tab>>,
    /// Whether a task starts in the tab that is active when it is sent.
    starts_here: RwSignal<bool>,
    sending: StoredValue<bool>,
    /// The window whose active tab is meant by "this page".
    pub window: StoredValue<Option<WindowId>>,
}

impl Composing {
    pub fn new(link: Link) -> Self {
        Self {
            link,
            text: RwSignal::new(page::recall(DRAFT)),
            mode: RwSignal::default(),
            files: RwSignal::default(),
            open_tabs: RwSignal::default(),
            attached: RwSignal::default(),
            starts_here: RwSignal::new(true),
            sending: StoredValue::new(false),
            window: StoredValue::default(),
        }
    }

    pub fn text(self) -> String {
        self.text.get()
    }

    pub fn write(self, text: String) {
        page::remember(DRAFT, &text);
        self.text.set(text);
    }

    pub fn is_empty(self) -> bool {
        self.text.read().trim().is_empty() && self.files.read().is_empty()
    }

    pub fn choose_mode(self, mode: Mode) {
        self.mode.set(mode);
        self.starts_here.set(true);
    }

    pub fn active_tab(self) -> Option<Tab> {
        self.open_tabs.read().first().cloned().filter(is_web_page)
    }

    /// Just the tabs that the model will see. A message in mid-run stays with the run's own.
    pub fn tabs(self, under_way: Option<&Message>) -> Vec<Tab> {
        let mut tabs = match under_way {
            Some(message) => message.tabs.clone(),
            None if self.mode.get() == Mode::Task && self.starts_here.get() => Vec::from_iter(self.active_tab()),
            None => Vec::new(),
        };
        for tab in self.attached.get() {
            if tabs.iter().all(|known| known.id != tab.id) {
                tabs.push(tab);
            }
        }
        tabs
    }

    /// The open tabs that are not among `taken`, and whose title or address holds `words`.
    pub fn offers(self, taken: &[Tab], words: &str) -> Vec<Tab> {
        let words = words.to_lowercase();
        let fits = |tab: &Tab| format!("{} {}", tab.title, tab.url).to_lowercase().contains(&words);
        let is_free = |tab: &Tab| taken.iter().all(|taken| taken.id != tab.id);
        self.open_tabs.get().into_iter().filter(|tab| is_web_page(tab) && is_free(tab) && fits(tab)).collect()
    }

    pub fn attach(self, tab: Tab) {
        if is_web_page(&tab) && self.attached.read_untracked().iter().all(|known| known.id != tab.id) {
            self.attached.write().push(tab);
        }
    }

    pub fn detach(self, id: TabId) {
        self.attached.write().retain(|tab| tab.id != id);
        if untrack(|| self.active_tab()).is_some_and(|tab| tab.id == id) {
            self.starts_here.set(false);
        }
    }

    /// An attached tab that has closed, or moved to another site, is attached no longer.
    pub async fn refresh_tabs(self) {
        let Ok(Response::Tabs(open)) = self.link.call(Command::Tabs(self.window.get_value())).await else { return };
        let origin = |tab: &Tab| web_address(&tab.url).map(|url| url.origin());
        let now = |old: &Tab| open.iter().find(|tab| tab.id == old.id && origin(tab) == origin(old)).cloned();
        let attached = self.attached.read_untracked().iter().filter_map(now).collect();
        update(self.attached, attached);
        update(self.open_tabs, open);
    }

    /// Goes on in the manner of a chat's last message.
    pub fn resume(self, last: Option<Message>) {
        let Message { mode, mut tabs, .. } = last.unwrap_or_default();
        tabs.retain(|tab| mode != Mode::Task && self.is_still_open(tab));
        self.attached.set(tabs.into_iter().filter(is_web_page).collect());
        self.choose_mode(if mode == Mode::Task { Mode::Task } else { Mode::Chat });
    }

    /// Brings back what was attached when a view last closed, and from then on stores each change.
    /// The text has been kept by the page itself, which cannot lose a last keystroke.
    pub async fn keep_draft(self, notices: Notices) {
        if let Ok(Response::Draft(Draft { mode, tabs, files, .. })) = self.link.call(Command::Draft).await
            && !(files.is_empty() && self.text.read_untracked().is_empty())
        {
            self.choose_mode(mode);
            tabs.into_iter().filter(|tab| self.is_still_open(tab)).for_each(|tab| self.attach(tab));
            self.files.write().splice(..0, files);
        }
        let draft = move || Draft {
            mode: self.mode.get(),
            tabs: self.attached.get(),
            files: self.files.get(),
            text: String::new(),
        };
        let save = move |draft: &Draft, before: Option<&Draft>, _| {
            let removed = before.iter().flat_map(|before| &before.files).filter(|file| !draft.files.contains(file));
            let removed = removed.cloned().collect();
            notices.attempt(self.link.call(Command::SaveDraft { draft: draft.clone(), removed }));
        };
        Effect::watch(draft, save, false);
    }

    /// Ids are used again after a restart, so the address must match too.
    fn is_still_open(self, old: &Tab) -> bool {
        self.open_tabs.read_untracked().iter().any(|tab| tab.id == old.id && tab.url == old.url)
    }

    /// `None` if there is nothing to send, or it is on its way already.
    pub fn begin_sending(self, under_way: Option<Message>) -> Option<Draft> {
        if self.is_empty() || self.sending.get_value() {
            return None;
        }
        self.sending.set_value(true);
        let (text, tabs) = (self.text().trim().to_owned(), self.tabs(under_way.as_ref()));
        Some(Draft { mode: self.mode.get(), text, tabs, files: self.files.get() })
    }

    /// Takes out of the box what was sent, and leaves what has been added since.
    pub fn finish_sending(self, sent: Option<&Draft>) {
        self.sending.set_value(false);
        let Some(sent) = sent else { return };
        if let Some(rest) = self.text.get_untracked().trim_start().strip_prefix(&sent.text) {
            self.write(rest.trim_start().into());
        }
        self.files.write().retain(|file| !sent.files.contains(file));
    }

    /// Puts a draft from elsewhere into the box, after whatever is there.
    pub fn take_back(self, draft: Draft) {
        self.write([self.text.get_untracked(), draft.text].join("\n\n").trim().into());
        self.files.write().extend(draft.files);
    }
}

pub(super) fn is_web_page(tab: &Tab) -> bool {
    web_address(&tab.url).is_some()
}
