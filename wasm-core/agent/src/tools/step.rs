//! A call in the words that the timeline shows.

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
                    Input::Click | Input::Hover => String::new(),
                    Input::Type { .. } if is_secret => HIDDEN.to_owned(),
                    Input::Type { text, .. } | Input::Select(text) | Input::Press(text) => text.clone(),
                    Input::Scroll(direction) => format!("{direction:?}").to_lowercase(),
                    Input::Drag(to) => self.name_element(*to),
                };
                (element.map(|element| self.name_element(element)).unwrap_or_default(), detail)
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

    fn name_element(&self, element: Ref) -> String {
        let task = self.task.borrow();
        let name = task.seen.as_ref().and_then(|seen| seen.snapshot.name_of(element));
        name.filter(|name| !name.is_empty()).map_or_else(|| element.to_string(), str::to_owned)
    }
}

fn name_excerpt(excerpt: &Excerpt) -> String {
    match excerpt {
        Excerpt::Part(1) => String::new(),
        Excerpt::Part(part) => format!("#{part}"),
        Excerpt::Find(words) => words.clone(),
    }
}
