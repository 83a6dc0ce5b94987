//! A model's call, understood. Small models are loose with types, so `"2"` will do for `2`.

use std::{str::FromStr, time::Duration};

use gannet_page::Ref;
use gannet_protocol::{address, tab::TabId};
use serde_json::{Map, Value};
use url::Url;

use crate::world::Direction;

const LONGEST_WAIT: f64 = 60.0;

#[derive(Debug, Clone, PartialEq)]
pub enum Call {
    WebSearch(String),
    ReadPage(Page, Excerpt),
    Look(Page),
    SaveImage(Url),
    Observe(Excerpt),
    Navigate(Destination),
    /// `flagged` is the model's own word that this has consequences. It can only add a card.
    Input {
        element: Option<Ref>,
        input: Input,
        flagged: bool,
    },
    Dialog {
        accept: bool,
        text: Option<String>,
    },
    Tab(TabCall),
    Wait {
        text: Option<String>,
        limit: Duration,
    },
    Extract(String),
    Note(String),
    AskUser {
        question: String,
        handover: bool,
    },
    Done {
        answer: String,
        success: bool,
    },
}

#[derive(Debug, Clone, PartialEq)]
pub enum Input {
    Click,
    Hover,
    Type { text: String, submit: bool },
    Select(String),
    Press(String),
    Scroll(Direction),
    Drag(Ref),
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Page {
    Url(Url),
    /// `None` is the task's current tab, or the first that is attached.
    Tab(Option<TabId>),
    File(String),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Excerpt {
    Part(usize),
    Find(String),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Destination {
    Url(Url),
    Back,
    Forward,
    Reload,
}

#[derive(Debug, Clone, PartialEq)]
pub enum TabCall {
    List,
    Open(Url),
    Switch(TabId),
    Close(Option<TabId>),
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum BadCall {
    #[error("there is no such tool here. Use one of: {0}")]
    Unknown(String),
    #[error("the arguments are not a JSON object. Call again with valid JSON")]
    NotAnObject,
    #[error("`{name}` must be {expected}. Call again with it")]
    Argument { name: &'static str, expected: &'static str },
}

impl Call {
    /// `offered` names the tools that this chat has. No other can be called, whatever its name.
    pub fn parse(name: &str, arguments: &Value, offered: &[&str]) -> Result<Self, BadCall> {
        let unknown = || BadCall::Unknown(offered.join(", "));
        if !offered.contains(&name) {
            return Err(unknown());
        }
        let none = Map::new();
        let given = Arguments(match arguments {
            Value::Object(arguments) => arguments,
            Value::Null => &none,
            _ => return Err(BadCall::NotAnObject),
        });
        let input = |element: Option<Ref>, input: Input| -> Result<Self, BadCall> {
            Ok(Self::Input { element, input, flagged: given.optional("consequential")?.unwrap_or(false) })
        };
        let on_element = |what: Input| input(Some(given.required("ref")?), what);
        Ok(match name {
            "web_search" => Self::WebSearch(given.required("query")?),
            "read_page" => Self::ReadPage(given.page()?, given.excerpt()?),
            "look" => Self::Look(given.page()?),
            "save_image" => Self::SaveImage(given.required::<Address>("url")?.0),
            "observe" => Self::Observe(given.excerpt()?),
            "navigate" => Self::Navigate(given.destination()?),
            "click" => on_element(Input::Click)?,
            "hover" => on_element(Input::Hover)?,
            "type" => {
                // Empty text clears the field, and spaces count.
                let text = given.raw("text").ok_or(String::expected_as("text"))?;
                on_element(Input::Type { text, submit: given.optional("submit")?.unwrap_or(false) })?
            }
            "select" => on_element(Input::Select(given.required("option")?))?,
            "press" => {
                let key = given.raw("key").filter(|key| !key.is_empty()).ok_or(String::expected_as("key"))?;
                input(given.optional("ref")?, Input::Press(key))?
            }
            "scroll" => input(given.optional("ref")?, Input::Scroll(given.required("direction")?))?,
            "drag" => on_element(Input::Drag(given.required("to")?))?,
            "dialog" => Self::Dialog { accept: given.required("accept")?, text: given.optional("text")? },
            "tab" => Self::Tab(given.tab_call()?),
            "wait" => given.wait()?,
            "extract" => Self::Extract(given.required("query")?),
            "note" => Self::Note(given.required("text")?),
            "ask_user" => {
                let handover = given.optional("handover")?.unwrap_or(false);
                Self::AskUser { question: given.required("question")?, handover }
            }
            "done" => {
                let answer = given.optional("answer")?.unwrap_or_default();
                Self::Done { answer, success: given.optional("success")?.unwrap_or(true) }
            }
            _ => return Err(unknown()),
        })
    }

    /// Whether it touches nothing in the user's browser, and so can run beside others like it.
    pub fn is_independent(&self) -> bool {
        matches!(self, Self::WebSearch(_) | Self::ReadPage(Page::Url(_), _) | Self::SaveImage(_))
    }
}

struct Arguments<'a>(&'a Map<String, Value>);

impl Arguments<'_> {
    fn raw(&self, name: &str) -> Option<String> {
        match self.0.get(name)? {
            Value::Null => None,
            Value::String(text) => Some(text.clone()),
            other => Some(other.to_string()),
        }
    }

    fn optional<T: Argument>(&self, name: &'static str) -> Result<Option<T>, BadCall> {
        let text = self.raw(name).filter(|text| !text.trim().is_empty());
        text.map(|text| T::read(text.trim()).ok_or(T::expected_as(name))).transpose()
    }

    fn required<T: Argument>(&self, name: &'static str) -> Result<T, BadCall> {
        self.optional(name)?.ok_or(T::expected_as(name))
    }

    fn page(&self) -> Result<Page, BadCall> {
        // Some models fill every optional number with 0.
        let tab = self.optional("tab")?.filter(|&tab| tab != 0);
        Ok(match (self.optional("file")?, tab) {
            (Some(file), _) => Page::File(file),
            (None, Some(tab)) => Page::Tab(Some(tab)),
            (None, None) => self.optional("url")?.map_or(Page::Tab(None), |Address(url)| Page::Url(url)),
        })
    }

    fn excerpt(&self) -> Result<Excerpt, BadCall> {
        let part = self.optional("part")?.unwrap_or(1_usize).max(1);
        Ok(self.optional("find")?.map_or(Excerpt::Part(part), Excerpt::Find))
    }

    fn destination(&self) -> Result<Destination, BadCall> {
        Ok(match self.required::<String>("url")?.to_lowercase().as_str() {
            "back" => Destination::Back,
            "forward" => Destination::Forward,
            "reload" => Destination::Reload,
            _ => Destination::Url(self.required::<Address>("url")?.0),
        })
    }

    fn tab_call(&self) -> Result<TabCall, BadCall> {
        Ok(match self.required::<String>("action")?.to_lowercase().as_str() {
            "list" => TabCall::List,
            "open" => TabCall::Open(self.required::<Address>("url")?.0),
            "switch" => TabCall::Switch(self.required("id")?),
            "close" => TabCall::Close(self.optional("id")?),
            _ => return Err(BadCall::Argument { name: "action", expected: "list, open, switch or close" }),
        })
    }

    fn wait(&self) -> Result<Call, BadCall> {
        let text: Option<String> = self.optional("text")?;
        let usual = if text.is_some() { 10.0 } else { 2.0 };
        let seconds = self.optional("seconds")?.filter(|&seconds: &f64| seconds > 0.0).unwrap_or(usual);
        Ok(Call::Wait { text, limit: Duration::from_secs_f64(seconds.min(LONGEST_WAIT)) })
    }
}

trait Argument: Sized {
    const EXPECTED: &'static str;

    fn read(text: &str) -> Option<Self>;

    fn expected_as(name: &'static str) -> BadCall {
        BadCall::Argument { name, expected: Self::EXPECTED }
    }
}

macro_rules! arguments {
    ($($kind:ty: $expected:literal, $read:expr;)*) => {$(
        impl Argument for $kind {
            const EXPECTED: &'static str = $expected;

            fn read(text: &str) -> Option<Self> {
                $read(text)
            }
        }
    )*};
}

arguments! {
    String: "text", parsed;
    bool: "true or false", |text: &str| parsed(&text.to_lowercase());
    usize: "a whole number", |text: &str| parsed(text.trim_end_matches(".0"));
    TabId: "a tab's id", |text: &str| parsed(text.trim_end_matches(".0"));
    f64: "a number", parsed;
    Ref: "a ref from the snapshot, such as e7", parsed;
    Address: "a whole address, such as https://example.com/page", |text| address::typed(text).map(Address);
    Direction: "up, down, left, right, top or bottom",
        |text: &str| serde_json::from_value(text.to_lowercase().into()).ok();
}

struct Address(Url);

fn parsed<T: FromStr>(text: &str) -> Option<T> {
    text.parse().ok()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn parse(name: &str, arguments: Value) -> Result<Call, BadCall> {
        Call::parse(name, &arguments, &["read_page", "type", "wait"])
    }

    #[test]
    fn loose_types_and_filler_values_are_forgiven() {
        let call = parse("read_page", json!({"url": " example.com/a ", "tab": 0, "part": "2", "find": ""}));
        assert_eq!(call, Ok(Call::ReadPage(Page::Url("https://example.com/a".parse().unwrap()), Excerpt::Part(2))));

        let input = Input::Type { text: "42".into(), submit: true };
        let call = parse("type", json!({"ref": "e7", "text": 42, "submit": "True"}));
        assert_eq!(call, Ok(Call::Input { element: Some(Ref(7)), input, flagged: false }));
    }

    #[test]
    fn a_wait_is_bounded() {
        for seconds in [json!(1e300), json!("inf"), json!("NaN"), json!(-1)] {
            let Ok(Call::Wait { limit, .. }) = parse("wait", json!({"seconds": seconds})) else { panic!() };
            assert!(limit <= Duration::from_secs(60));
        }
    }

    #[test]
    fn a_bad_call_is_told_the_remedy() {
        let error = |name, arguments| parse(name, arguments).unwrap_err().to_string();
        assert_eq!(
            error("click", json!({"ref": "e1"})),
            "there is no such tool here. Use one of: read_page, type, wait"
        );
        assert_eq!(error("type", json!("{\"ref")), "the arguments are not a JSON object. Call again with valid JSON");
        assert_eq!(
            error("type", json!({"ref": "#city", "text": ""})),
            "`ref` must be a ref from the snapshot, such as e7. Call again with it"
        );
    }
}
