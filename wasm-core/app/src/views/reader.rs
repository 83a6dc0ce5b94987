//! The clean page, one part at a time, so that a huge page draws as fast as a small one.

use std::sync::Arc;

use gannet_page::{
    Reading,
    reader::{Hit, OutlineEntry, PART_TOKENS, Part},
};
use gannet_protocol::address::is_web;
use leptos::{html, prelude::*};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};

use super::{
    controls::{button, hint, icon_button, submitted, when},
    prose::{Origin, prose},
};
use crate::{
    files,
    state::{App, Screen},
    wording,
};

/// A longer outline lists only its top levels.
const MAX_OUTLINE_ENTRIES: usize = 400;

#[derive(Clone, Copy)]
struct Reader {
    app: App,
    reading: StoredValue<Arc<Reading>>,
    parts: StoredValue<Vec<Part>>,
    outline: StoredValue<Vec<OutlineEntry>>,
    /// Counted from 1.
    part: RwSignal<usize>,
    pane: RwSignal<Pane>,
    /// The words that are marked in the text.
    sought: StoredValue<String>,
    scroller: NodeRef<html::Div>,
}

#[derive(Clone, PartialEq)]
enum Pane {
    Text,
    Outline,
    Found(String),
}

pub fn reader(app: App, reading: Arc<Reading>) -> AnyView {
    let parts = reading.parts(PART_TOKENS);
    let reader = Reader {
        app,
        parts: StoredValue::new(parts.all().to_vec()),
        outline: StoredValue::new(parts.outline().to_vec()),
        reading: StoredValue::new(Arc::clone(&reading)),
        part: RwSignal::new(1),
        pane: RwSignal::new(Pane::Text),
        sought: StoredValue::default(),
        scroller: NodeRef::new(),
    };
    let pane = move || match reader.pane.get() {
        Pane::Text => untrack(|| reader.text()),
        Pane::Outline => reader.outline(),
        Pane::Found(words) => reader.hits(&words),
    };
    let offer = move || {
        let set_up = button("secondary", t!("set_up_model"), move || app.show(Screen::Models));
        view! { <div class="banner"><p>{t!("reader_no_model")}</p>{set_up}</div> }.into_any()
    };
    view! {
        {reader.toolbar()}
        <div class="scroller reader" role="region" aria-label=t!("reader") tabindex="0" node_ref=reader.scroller>
            <div class="column">{pane}</div>
        </div>
        {when(move || !app.has_model(), offer)}
    }
    .into_any()
}

impl Reader {
    fn toolbar(self) -> impl IntoView {
        let words = RwSignal::new(String::new());
        let find = move || match words.get().trim() {
            "" => self.show(Pane::Text),
            words => self.show(Pane::Found(words.into())),
        };
        let cleared = move |event| {
            if event_target_value(&event).is_empty() {
                self.show(Pane::Text);
            }
        };
        let in_outline = move || *self.pane.read() == Pane::Outline;
        let toggle = move |_| self.show(if in_outline() { Pane::Text } else { Pane::Outline });
        let markdown = move || self.reading.read_value().markdown();
        let save = move || files::save(&self.reading.read_value().title, "md", &markdown());
        view! {
            <div class="toolbar">
                <button type="button" class="secondary" aria-pressed=move || in_outline().to_string() on:click=toggle>
                    {t!("outline")}
                </button>
                <form role="search" on:submit=submitted(find)>
                    <input type="search" placeholder=t!("find") aria-label=t!("find") bind:value=words on:input=cleared />
                </form>
                {icon_button("copy", t!("copy"), move || self.app.notices.copy(&markdown()))}
                {icon_button("download", t!("save_markdown"), save)}
            </div>
        }
    }

    fn text(self) -> AnyView {
        let part = move || self.parts.read_value().get(self.part.get() - 1).cloned();
        let markdown = Signal::derive(move || part().map(|part| part.markdown).unwrap_or_default());
        let language = self.reading.read_value().language.clone();
        view! {
            {when(move || self.part.get() == 1, move || self.byline())}
            {when(move || part().is_some_and(|part| part.boilerplate), || hint(t!("reader_boilerplate")))}
            {when(move || markdown.read().trim().is_empty(), || hint(t!("reader_empty")))}
            <article lang=language>{prose(self.app, Origin::Page(self.sought.get_value()), markdown)}</article>
            {self.pager()}
        }
        .into_any()
    }

    fn byline(self) -> AnyView {
        let reading = self.reading.get_value();
        let link = reading.url.as_ref().filter(|url| is_web(url)).map(|url| {
            view! { <a href=url.to_string() target="_blank" rel="noreferrer">{wording::site(url.as_str())}</a> }
        });
        let day =
            reading.date.as_ref().map(|date| date.split_once('T').map_or(date.as_str(), |(day, _)| day).to_owned());
        let facts = [reading.author.clone(), day].into_iter().flatten().map(|fact| view! { <span>{fact}</span> });
        let has_title = reading.content.starts_with("# ") || reading.title.is_empty();
        view! {
            <p class="byline">{link}{facts.collect_view()}</p>
            {(!has_title).then(|| view! { <h2 dir="auto">{reading.title.clone()}</h2> })}
        }
        .into_any()
    }

    /// The main content ends with its own last part. Only the outline and find lead beyond it.
    fn pager(self) -> Option<impl IntoView> {
        let parts = self.parts.read_value();
        let main = parts.iter().filter(|part| !part.boilerplate).count();
        let count = if self.part.get_untracked() <= main { main } else { parts.len() };
        let turn = move |label: String, to: fn(usize) -> usize| {
            let is_missing = move || !(1..=count).contains(&to(self.part.get()));
            let press = move |_| self.go_to(to(self.part.get()), String::new());
            view! { <button type="button" class="secondary" disabled=is_missing on:click=press>{label}</button> }
        };
        (count > 1).then(|| {
            view! {
                <nav class="pager" aria-label=t!("parts")>
                    {turn(t!("previous"), |part| part - 1)}
                    <span>{move || t!("part_of", self.part.get(), count)}</span>
                    {turn(t!("next"), |part| part + 1)}
                </nav>
            }
        })
    }

    fn outline(self) -> AnyView {
        let outline = self.outline.read_value();
        let top = outline.iter().map(|entry| entry.level).min().unwrap_or(1);
        let fits = |depth: &usize| outline.iter().filter(|entry| entry.level <= *depth).count() <= MAX_OUTLINE_ENTRIES;
        let depth = (top..=6).rev().find(fits).unwrap_or(top);
        let item = |entry: &OutlineEntry| {
            let (part, title) = (entry.part, entry.title.clone());
            let shown = if entry.boilerplate { region_name(&title) } else { title.clone() };
            view! {
                <li class=format!("depth-{}", entry.level - top)>
                    <button type="button" on:click=move |_| self.go_to(part, title.clone())>
                        <span dir="auto">{shown}</span><small>{t!("part", part)}</small>
                    </button>
                </li>
            }
        };
        let list = |boilerplate: bool| {
            let entries = outline.iter().filter(|entry| entry.boilerplate == boilerplate && entry.level <= depth);
            let items: Vec<_> = entries.map(item).collect();
            (!items.is_empty()).then(|| view! { <ul class="outline">{items}</ul> })
        };
        let left_out = list(true).map(|list| view! { <h2 class="label">{t!("left_out")}</h2>{list} });
        (list(false).map_or_else(|| hint(t!("outline_empty")), IntoAny::into_any), left_out).into_any()
    }

    fn hits(self, words: &str) -> AnyView {
        let hits = self.reading.read_value().parts(PART_TOKENS).find(words);
        let count = if hits.is_empty() { t!("found_nothing") } else { t!("found", hits.len()) };
        let hit = |Hit { part, section, markdown, .. }: Hit| {
            let label =
                if section.is_empty() { t!("part", part) } else { format!("{} · {section}", t!("part", part)) };
            let (sought, passage) = (words.to_owned(), markdown.clone());
            let open = button("quiet", label, move || self.go_to_hit(part, &sought, &passage));
            view! { <div class="hit">{open}{prose(self.app, Origin::Page(words.into()), markdown.into())}</div> }
        };
        self.app.notices.spoken.set(count.clone());
        (hint(count), hits.into_iter().map(hit).collect_view()).into_any()
    }

    fn show(self, pane: Pane) {
        self.pane.set(pane);
        self.scroller.get_untracked().iter().for_each(|scroller| scroller.set_scroll_top(0));
    }

    fn go_to(self, part: usize, heading: String) {
        self.sought.set_value(String::new());
        self.turn_to(part, move |text| find_heading(text, &heading));
    }

    fn go_to_hit(self, part: usize, words: &str, passage: &str) {
        self.sought.set_value(words.to_owned());
        let passage = letters(&gannet_markup::text_of(&gannet_markup::parse(passage, &|_| None)));
        self.turn_to(part, move |text| find_mark(text, &passage));
    }

    fn turn_to(self, part: usize, find: impl FnOnce(&Element) -> Option<HtmlElement> + 'static) {
        self.part.set(part);
        self.show(Pane::Text);
        request_animation_frame(move || {
            let Some(scroller) = self.scroller.try_get_untracked().flatten() else { return };
            let target = find(&scroller).inspect(|target| target.set_tab_index(-1));
            target.iter().for_each(|target| target.scroll_into_view());
            target.unwrap_or_else(|| scroller.into()).focus().ok();
        });
    }
}

/// The first mark of the line that has the most, among those of the passage.
fn find_mark(scroller: &Element, passage: &str) -> Option<HtmlElement> {
    let all = scroller.get_elements_by_tag_name("mark");
    let merit = |mark: &Element| {
        let line = mark.closest("p, li, tr, pre, h2, h3, h4, h5, h6").ok().flatten().unwrap_or(mark.clone());
        let text = letters(&line.text_content().unwrap_or_default());
        (passage.contains(&text) || text.contains(passage), line.get_elements_by_tag_name("mark").length())
    };
    (0..all.length()).rev().filter_map(|index| all.item(index)).max_by_key(merit)?.dyn_into().ok()
}

fn letters(text: &str) -> String {
    text.chars().filter(|letter| letter.is_alphanumeric()).collect()
}

fn find_heading(scroller: &Element, title: &str) -> Option<HtmlElement> {
    let first = scroller.query_selector("article .prose").ok()??.first_element_child();
    let wanted = letters(title.trim_end_matches('…'));
    let headings = std::iter::successors(first, Element::next_element_sibling);
    let headings = headings.filter(|block| !wanted.is_empty() && block.matches("h2, h3, h4, h5, h6").unwrap_or(false));
    let titled = headings.map(|heading| (letters(&heading.text_content().unwrap_or_default()), heading));
    // An outline shortens long titles, so the closest heading that starts with it is the one.
    let (_, heading) = titled.filter(|(text, _)| text.starts_with(&wanted)).min_by_key(|(text, _)| text.len())?;
    heading.dyn_into().ok()
}

/// The reader labels boilerplate in English, for the model.
fn region_name(label: &str) -> String {
    match label {
        "Cookie notice" => t!("region_cookies"),
        "Comments" => t!("region_comments"),
        "Reviews" => t!("region_reviews"),
        "Navigation" => t!("region_navigation"),
        "Related" => t!("region_related"),
        "Sharing" => t!("region_sharing"),
        "Sign-up" => t!("region_sign_up"),
        "Advertising" => t!("region_advertising"),
        "Footer" => t!("region_footer"),
        "Header" => t!("region_header"),
        "Sidebar" => t!("region_sidebar"),
        "Other" => t!("region_other"),
        _ => label.to_owned(),
    }
}
