//! A call as the journal keeps it.

use gannet_input::mouse::Click;
use gannet_page::{Locator, Ref};
use serde::{Deserialize, Serialize};

use crate::call::{Call, Destination, DropPlace, Excerpt, Page, Place, TabCall};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Stored")]
pub struct Intent {
    /// The id that the model gave the call.
    pub call: String,
    pub step: Step,
    /// `None` for a call that could not be understood. Dots stand for a secret.
    pub parsed: Option<Call>,
    /// The element that it acts on, and for a drag the one that it ends on.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub locators: Vec<Locator>,
}

/// A call in plain words, only to be shown: `click` on "Place order", or `type` in "City" the text "Tartu".
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Step {
    /// A tool's name, as the model wrote it.
    pub tool: String,
    /// The element's name, the address, the query or the question.
    pub subject: String,
    /// The text, option, key, direction or drop target. Dots stand for a secret.
    pub detail: String,
}

#[derive(Deserialize)]
struct Stored {
    call: String,
    step: Step,
    /// The first release stored only the step, and has no such field.
    #[serde(default, deserialize_with = "present")]
    parsed: Option<Option<Call>>,
    #[serde(default)]
    locators: Vec<Locator>,
}

impl From<Stored> for Intent {
    fn from(Stored { call, step, parsed, locators }: Stored) -> Self {
        Self { parsed: parsed.unwrap_or_else(|| call_of(&step)), call, step, locators }
    }
}

fn present<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<Option<Call>>, D::Error> {
    Option::deserialize(deserializer).map(Some)
}

/// The migration of a step that was stored alone. Its refs and tab ids were not kept, and would mean nothing now.
fn call_of(Step { tool, subject, detail }: &Step) -> Option<Call> {
    let (subject, detail, element) = (subject.clone(), detail.clone(), Ref(0));
    let at = Place { element: Some(element), point: None };
    let excerpt = match detail.strip_prefix('#').map(str::parse) {
        Some(Ok(part)) => Excerpt::Part(part),
        _ if detail.is_empty() => Excerpt::Part(1),
        _ => Excerpt::Find(detail.clone()),
    };
    let page = subject.parse().map_or(Page::Tab(None), Page::Url);
    let given = Some(subject.clone()).filter(|text| !text.is_empty());
    Some(match (tool.as_str(), detail.as_str()) {
        ("web_search", _) => Call::WebSearch { query: subject },
        ("read_page", _) => Call::ReadPage { page, excerpt },
        ("look", _) => Call::Look { page },
        ("save_image", _) => Call::SaveImage { url: subject.parse().ok()? },
        ("observe", _) => Call::Observe { excerpt },
        ("navigate", _) => Call::Navigate { url: Destination::try_from(subject).ok()? },
        ("click", _) => Call::Click { at, click: Click::default(), consequential: false },
        ("hover", _) => Call::Hover { at },
        ("type", _) => Call::Type { element, text: detail, submit: false, consequential: false },
        ("select", _) => Call::Select { element, option: detail, consequential: false },
        ("press", _) => Call::Press { key: detail, element: None, consequential: false },
        ("scroll", _) => Call::Scroll { direction: serde_json::from_value(detail.into()).ok()?, element: None },
        ("drag", _) => Call::Drag { from: at, to: DropPlace(at), consequential: false },
        ("dialog", answer) => Call::Dialog { accept: answer == "accept", text: given },
        ("tab", "open") => Call::Tab { call: TabCall::Open(subject.parse().ok()?) },
        ("tab", "switch") => Call::Tab { call: TabCall::Switch(0) },
        ("tab", "close") => Call::Tab { call: TabCall::Close(None) },
        ("tab", _) => Call::Tab { call: TabCall::List },
        ("wait", _) => Call::Wait { text: given, seconds: None },
        ("extract", _) => Call::Extract { query: subject },
        ("note", _) => Call::Note { text: subject },
        ("ask_user", _) => Call::AskUser { question: subject, handover: false },
        ("done", _) => Call::Done { answer: String::new(), success: true },
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn migrated(tool: &str, subject: &str, detail: &str) -> Intent {
        let step = json!({"tool": tool, "subject": subject, "detail": detail});
        serde_json::from_value(json!({"call": "c", "step": step})).unwrap()
    }

    #[test]
    fn a_step_of_the_first_release_becomes_the_call_that_it_was() {
        for spec in
            crate::call::specs().iter().filter(|spec| !["watch", "table", "page_tool", "recall"].contains(&&*spec.name))
        {
            let intent = migrated(&spec.name, "https://example.com/", "down");
            assert_eq!(intent.parsed.as_ref().map(Call::tool), Some(spec.name.as_str()));
            assert_eq!(serde_json::from_value::<Intent>(json!(intent)).unwrap(), intent);
        }
        assert_eq!(migrated("note", "Ropes first", "").parsed, Some(Call::Note { text: "Ropes first".into() }));
        assert_eq!(migrated("observe", "", "#include").parsed.unwrap().query(), Some("#include"));
        assert_eq!(migrated("observe", "", "#2").parsed, Some(Call::Observe { excerpt: Excerpt::Part(2) }));
    }

    #[test]
    fn a_call_that_was_not_understood_stays_so() {
        let intent = Intent { step: Step { tool: "note".into(), ..Step::default() }, ..Intent::default() };
        assert_eq!(serde_json::from_value::<Intent>(json!(intent)).unwrap().parsed, None);
    }
}
