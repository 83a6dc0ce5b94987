//! A call in the words that the timeline shows.

use gannet_input::mouse::{Button, Click, Point};
use gannet_page::Ref;
use gannet_protocol::journal::Step;

use super::{
    Tools,
    acting::Aim,
    call::{Call, Destination, Excerpt, Input, Page, TabCall},
    secrets::HIDDEN,
};
use crate::world::{TargetKind, World};

impl<W: World> Tools<W> {
    pub(super) fn step(&self, tool: &str, call: Option<&Call>, aim: Option<&Aim>) -> Step {
        let (subject, detail) = call.map(|call| self.describe(call, aim)).unwrap_or_default();
        Step { tool: tool.to_owned(), subject, detail }
    }

    fn describe(&self, call: &Call, aim: Option<&Aim>) -> (String, String) {
        let only = |subject: &str| (subject.to_owned(), String::new());
        match call {
            Call::WebSearch(words) | Call::Extract(words) | Call::Note(words) => only(words),
            Call::AskUser { question, .. } => only(question),
            Call::ReadPage(page, excerpt) => (self.name_page(page), name_excerpt(excerpt)),
            Call::Look(page) => only(&self.name_page(page)),
            Call::Observe(excerpt) => (String::new(), name_excerpt(excerpt)),
            Call::SaveImage(url) | Call::Navigate(Destination::Url(url)) => only(url.as_str()),
            Call::Navigate(Destination::Back) => only("back"),
            Call::Navigate(Destination::Forward) => only("forward"),
            Call::Navigate(Destination::Reload) => only("reload"),
            Call::Input { element, input, .. } => {
                // A field that could not be inspected may be a secret one.
                let is_secret = aim.is_none_or(|aim| aim.target.kind == TargetKind::Secret);
                let detail = match input {
                    Input::Click { click, .. } => name_click(click),
                    Input::Hover { .. } => String::new(),
                    Input::Type { .. } if is_secret => HIDDEN.to_owned(),
                    Input::Type { text, .. } | Input::Select(text) | Input::Press(text) => text.clone(),
                    Input::Scroll(direction) => format!("{direction:?}").to_lowercase(),
                    Input::Drag { to, to_at, .. } => self.name_place(*to, *to_at),
                };
                (self.name_place(*element, input.point()), detail)
            }
            Call::Dialog { accept, text } => {
                (text.clone().unwrap_or_default(), if *accept { "accept" } else { "dismiss" }.to_owned())
            }
            Call::Tab(TabCall::List) => (String::new(), "list".into()),
            Call::Tab(TabCall::Open(url)) => (url.to_string(), "open".into()),
            Call::Tab(TabCall::Switch(id)) => (self.name_page(&Page::Tab(Some(*id))), "switch".into()),
            Call::Tab(TabCall::Close(id)) => (self.name_page(&Page::Tab(*id)), "close".into()),
            Call::Wait { text, .. } => only(text.as_deref().unwrap_or_default()),
            Call::Done { .. } => Default::default(),
        }
    }

    fn name_page(&self, page: &Page) -> String {
        match page {
            Page::Url(url) => url.to_string(),
            Page::Tab(id) => self.known_tab(*id).map(|tab| tab.title).unwrap_or_default(),
            Page::File(name) => name.clone(),
        }
    }

    fn name_place(&self, element: Option<Ref>, point: Option<Point>) -> String {
        let point = point.map(|Point { x, y }| format!("({x:.0}, {y:.0})"));
        element.map(|element| self.name_element(element)).into_iter().chain(point).collect::<Vec<_>>().join(" ")
    }

    fn name_element(&self, element: Ref) -> String {
        let task = self.task.borrow();
        let name = task.seen.as_ref().and_then(|seen| seen.snapshot.name_of(element));
        name.filter(|name| !name.is_empty()).map_or_else(|| element.to_string(), str::to_owned)
    }
}

/// Such as `Control+Shift+double`, and nothing for a plain click.
fn name_click(Click { button, count, held }: &Click) -> String {
    let manner = match (button, count) {
        (Button::Right, _) => "right",
        (Button::Middle, _) => "middle",
        (Button::Left, 2) => "double",
        (Button::Left, 3) => "triple",
        (Button::Left, _) => "",
    };
    held.iter().map(|key| key.key.as_str()).chain([manner]).collect::<Vec<_>>().join("+")
}

fn name_excerpt(excerpt: &Excerpt) -> String {
    match excerpt {
        Excerpt::Part(1) => String::new(),
        Excerpt::Part(part) => format!("#{part}"),
        Excerpt::Find(words) => words.clone(),
    }
}
