//! The list of tabs that `@` opens in the box.

use std::ops::Range;

use gannet_protocol::tab::Tab;
use leptos::{ev::KeyboardEvent, prelude::*};
use wasm_bindgen_futures::spawn_local;
use web_sys::HtmlTextAreaElement;

use super::attachments::tab_label;
use crate::{
    page,
    state::{App, BOX},
    views::controls::when,
    wording,
};

const LIST: &str = "mentions";
const SIGNS: [char; 2] = ['@', '＠'];
const MAX_OFFERS: usize = 7;

#[derive(Clone, Copy)]
pub struct Mention {
    app: App,
    /// Where `@` and the word after it are in the text. Empty if the button opened the list.
    typed: RwSignal<Option<Range<usize>>>,
    /// Each is one tab, or all that fit.
    offers: Memo<Vec<Vec<Tab>>>,
    highlighted: RwSignal<usize>,
}

impl Mention {
    pub fn new(app: App) -> Self {
        let typed = RwSignal::new(None::<Range<usize>>);
        let offers = Memo::new(move |_| {
            let Some(typed) = typed.get() else { return Vec::new() };
            let text = app.composing.text();
            let words = text.get(typed).unwrap_or_default().trim_start_matches(SIGNS);
            let taken = app.composing.tabs(app.chat.message_under_way().as_ref());
            let fitting = app.composing.offers(&taken, words);
            let each: Vec<_> = fitting.iter().take(MAX_OFFERS).map(|tab| vec![tab.clone()]).collect();
            each.into_iter().chain((fitting.len() > 1).then_some(fitting)).collect()
        });
        Self { app, typed, offers, highlighted: RwSignal::new(0) }
    }

    pub fn open(self) {
        self.show(Some(0..0));
        page::focus(BOX);
    }

    pub fn close(self) {
        self.typed.set(None);
    }

    /// Looks at the word before the caret.
    pub fn follow(self, text_box: &HtmlTextAreaElement) {
        let caret = text_box.selection_start().ok().flatten().unwrap_or_default() as usize;
        let before = String::from_utf16_lossy(&text_box.value().encode_utf16().take(caret).collect::<Vec<_>>());
        let word = before.rsplit(char::is_whitespace).next().unwrap_or_default();
        // Chinese and Japanese set no space before it, and an e-mail address has a letter there.
        let begins_word = |at: &usize| word[..*at].chars().next_back().is_none_or(|it| it >= '\u{3000}' || it == '(');
        let sign = word.rfind(SIGNS).filter(begins_word);
        self.show(sign.map(|at| before.len() - word.len() + at..before.len()));
    }

    /// Whether the key was meant for the list.
    pub fn take_key(self, event: &KeyboardEvent) -> bool {
        let (count, highlighted) = (self.offers.read().len(), self.highlighted.get());
        match event.key().as_str() {
            "Escape" if self.typed.read().is_some() => self.close(),
            // The message is not finished, though no tab fits.
            "Enter" if count == 0 && self.typed.read().is_some() && !event.shift_key() => self.close(),
            _ if count == 0 => return false,
            "ArrowDown" => self.highlighted.set((highlighted + 1) % count),
            "ArrowUp" => self.highlighted.set((highlighted + count - 1) % count),
            "Enter" | "Tab" => self.pick(highlighted),
            _ => return false,
        }
        true
    }

    pub fn list_id(self) -> Option<&'static str> {
        (!self.offers.read().is_empty()).then_some(LIST)
    }

    pub fn highlighted_id(self) -> Option<String> {
        self.list_id().map(|list| format!("{list}-{}", self.highlighted.get()))
    }

    pub fn list(self) -> impl IntoView {
        let option = move |(index, tabs): (usize, Vec<Tab>)| {
            let (label, detail) = match &tabs[..] {
                [tab] => (tab_label(tab), wording::site(&tab.url)),
                all => (t!("all_tabs"), all.len().to_string()),
            };
            // On the way down, and cancelled, so that the box keeps the focus.
            let pick = move |event: leptos::ev::MouseEvent| {
                event.prevent_default();
                self.pick(index);
            };
            let selected = move || (self.highlighted.get() == index).to_string();
            view! {
                <li id=format!("{LIST}-{index}") role="option" aria-selected=selected on:mousedown=pick>
                    <span dir="auto">{label}</span><small>{detail}</small>
                </li>
            }
        };
        let list = move || {
            let options = move || self.offers.get().into_iter().enumerate().map(option).collect_view();
            view! { <ul id=LIST class="mentions" role="listbox" aria-label=t!("add_tab")>{options}</ul> }.into_any()
        };
        let none = move || {
            let typed = self.typed.get().filter(|_| self.list_id().is_none())?;
            let words = if self.app.composing.text().get(typed).is_none_or(|word| word.chars().count() <= 1) {
                t!("no_more_tabs")
            } else {
                t!("no_such_tab")
            };
            Some(view! { <p class="mentions hint" role="status">{words}</p> })
        };
        (when(move || self.list_id().is_some(), list), none)
    }

    fn show(self, typed: Option<Range<usize>>) {
        if typed.is_some() {
            spawn_local(self.app.composing.refresh_tabs());
        }
        self.highlighted.set(0);
        self.typed.set(typed);
    }

    /// A title is the page's own text, and the message must stay the user's. So a tab is named by its site, and among
    /// others of that site by the user's own word for it, or by its place among those that are attached.
    fn name_of(self, tab: &Tab, word: &str) -> String {
        let (composing, site) = (self.app.composing, wording::site(&tab.url));
        if composing.open_tabs.read().iter().filter(|other| wording::site(&other.url) == site).count() < 2 {
            site
        } else if site.contains(&word.to_lowercase()) {
            format!("{site} ({})", composing.tabs(self.app.chat.message_under_way().as_ref()).len() + 1)
        } else {
            format!("{word} ({site})")
        }
    }

    fn pick(self, index: usize) {
        let (Some(tabs), Some(typed)) = (self.offers.get().get(index).cloned(), self.typed.get()) else { return };
        let mut text = self.app.composing.text();
        if let Some(word) = text.get(typed.clone()).filter(|word| !word.is_empty()) {
            let name = match &tabs[..] {
                [tab] => self.name_of(tab, word.trim_start_matches(SIGNS)),
                _ => t!("all_tabs").to_lowercase(),
            };
            text.replace_range(typed, &format!("@{name} "));
        }
        self.app.composing.write(text);
        tabs.into_iter().for_each(|tab| self.app.composing.attach(tab));
        self.close();
    }
}
