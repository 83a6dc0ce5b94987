//! A call as the journal keeps it: typed, with the locators of its elements, and in the words that are shown.

use gannet_input::mouse::{Button, Click, Point};
use gannet_llm::ToolCall;
use gannet_page::Ref;
use gannet_protocol::{
    call::{Call, DropPlace, Excerpt, Page, Place, TabCall},
    journal::{Intent, Step},
    placeholder::{self, HIDDEN},
};

use super::{
    Tools,
    acting::{ResolvedInput, has_placeholder},
};
use crate::world::World;

impl<W: World> Tools<W> {
    pub(super) fn intent(&self, made: &ToolCall, call: Option<&Call>, input: Option<&ResolvedInput>) -> Intent {
        let mut parsed = call.cloned();
        // A field that could not be inspected may be a secret one.
        if let Some(Call::Type { text, .. }) = &mut parsed
            && input.is_none_or(ResolvedInput::is_secret)
            && !has_placeholder(text)
        {
            HIDDEN.clone_into(text);
        }
        let (subject, detail) = parsed.as_ref().map(|call| self.describe(call)).unwrap_or_default();
        let refs = &self.task.borrow().refs;
        let elements = input.into_iter().flat_map(ResolvedInput::elements);
        Intent {
            call: made.id.clone(),
            step: Step { tool: made.name.clone(), subject, detail },
            locators: elements.filter_map(|element| refs.locator(refs.reference(element)?)).cloned().collect(),
            parsed,
        }
    }

    fn describe(&self, call: &Call) -> (String, String) {
        let only = |subject: &str| (subject.to_owned(), String::new());
        let place = || self.name_place(Place { element: call.element(), point: call.point() });
        match call {
            Call::WebSearch { query } | Call::Extract { query } => only(query),
            Call::Note { text } | Call::Watch { words: text, .. } | Call::AskUser { question: text, .. } => only(text),
            Call::ReadPage { page, excerpt } => (self.name_page(page), name_excerpt(excerpt)),
            Call::Look { page } | Call::Table { page, .. } => only(&self.name_page(page)),
            Call::Observe { excerpt } => (String::new(), name_excerpt(excerpt)),
            Call::SaveImage { url } => only(url.as_str()),
            Call::Navigate { url } => (url.clone().into(), String::new()),
            Call::Click { click, .. } => (place(), name_click(click)),
            Call::Hover { .. } => (place(), String::new()),
            Call::Type { text, .. } | Call::Select { option: text, .. } | Call::Press { key: text, .. } => {
                (place(), placeholder::dotted(text))
            }
            Call::Scroll { direction, .. } => (place(), <&str>::from(direction).to_owned()),
            Call::Drag { to: DropPlace(to), .. } => (place(), self.name_place(*to)),
            Call::Dialog { accept, text } => {
                (text.clone().unwrap_or_default(), if *accept { "accept" } else { "dismiss" }.to_owned())
            }
            Call::Tab { call: TabCall::List } => (String::new(), "list".into()),
            Call::Tab { call: TabCall::Open(url) } => (url.to_string(), "open".into()),
            Call::Tab { call: TabCall::Switch(id) } => (self.name_page(&Page::Tab(Some(*id))), "switch".into()),
            Call::Tab { call: TabCall::Close(id) } => (self.name_page(&Page::Tab(*id)), "close".into()),
            Call::Wait { text, .. } => only(text.as_deref().unwrap_or_default()),
            Call::PageTool { name, .. } => only(name),
            Call::ServerTool { server, name, .. } => (name.clone(), server.clone()),
            Call::Recall {} | Call::Done { .. } => Default::default(),
        }
    }

    pub(super) fn name_page(&self, page: &Page) -> String {
        match page {
            Page::Url(url) => url.to_string(),
            Page::Tab(id) => self.known_tab(*id).map(|tab| tab.title).unwrap_or_default(),
            Page::File(name) => name.clone(),
        }
    }

    fn name_place(&self, Place { element, point }: Place) -> String {
        let point = point.map(|Point { x, y }| format!("({x:.0}, {y:.0})"));
        element.map(|element| self.name_element(element)).into_iter().chain(point).collect::<Vec<_>>().join(" ")
    }

    fn name_element(&self, element: Ref) -> String {
        let task = self.task.borrow();
        let name = task.seen.as_ref().and_then(|seen| seen.snapshot.label_of(element));
        name.filter(|name| !name.is_empty()).map_or_else(|| element.to_string(), str::to_owned)
    }
}

/// Such as `Control+Shift+double`, and nothing for a plain click.
fn name_click(click: &Click) -> String {
    let manner = match (click.button, click.count) {
        (Button::Right, _) => "right",
        (Button::Middle, _) => "middle",
        (Button::Left, 2) => "double",
        (Button::Left, 3) => "triple",
        (Button::Left, _) => "",
    };
    format!("{}+{manner}", click.keys()).trim_matches('+').to_owned()
}

fn name_excerpt(excerpt: &Excerpt) -> String {
    match excerpt {
        Excerpt::Part(1) => String::new(),
        Excerpt::Part(part) => format!("#{part}"),
        Excerpt::Find(words) => words.clone(),
    }
}
