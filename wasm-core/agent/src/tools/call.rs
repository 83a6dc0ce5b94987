//! A model's call, understood.

mod arguments;

use std::time::Duration;

use gannet_input::mouse::{Click, Point};
use gannet_page::Ref;
use gannet_protocol::tab::TabId;
use serde_json::{Map, Value};
use url::Url;

use self::arguments::{Address, Argument, Arguments};
use crate::world::Direction;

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

/// `at` is measured from the call's element, or else in the last picture.
#[derive(Debug, Clone, PartialEq)]
pub enum Input {
    Click {
        at: Option<Point>,
        click: Click,
    },
    Hover {
        at: Option<Point>,
    },
    Type {
        text: String,
        submit: bool,
    },
    Select(String),
    Press(String),
    Scroll(Direction),
    /// `to_at` is measured from `to`, or else as `at` is.
    Drag {
        at: Option<Point>,
        to: Option<Ref>,
        to_at: Option<Point>,
    },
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
    #[error("this tool has no argument `{name}`, so nothing was done. Its arguments are: {known}")]
    Stray { name: String, known: String },
}

impl Input {
    /// Where it begins, if that is a point.
    pub fn point(&self) -> Option<Point> {
        match self {
            Self::Click { at, .. } | Self::Hover { at } | Self::Drag { at, .. } => *at,
            Self::Type { .. } | Self::Select(_) | Self::Press(_) | Self::Scroll(_) => None,
        }
    }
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
        given.check_names(name)?;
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
            "click" => {
                let (element, at) = given.place(["ref", "x", "y"])?;
                input(element, Input::Click { at, click: given.click()? })?
            }
            "hover" => {
                let (element, at) = given.place(["ref", "x", "y"])?;
                input(element, Input::Hover { at })?
            }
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
            "drag" => {
                let (element, at) = given.place(["ref", "x", "y"])?;
                let (to, to_at) = given.place(["to", "to_x", "to_y"])?;
                input(element, Input::Drag { at, to, to_at })?
            }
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

    fn click(arguments: Value) -> Result<(Option<Ref>, Option<Point>, Click), String> {
        match Call::parse("click", &arguments, &["click"]).map_err(|error| error.to_string())? {
            Call::Input { element, input: Input::Click { at, click }, .. } => Ok((element, at, click)),
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn a_click_has_a_count_a_button_keys_and_a_point() {
        let given = json!({"x": "12px", "y": 3.5, "count": "2", "button": "Right", "modifiers": ["ctrl", "Shift"]});
        let (element, at, Click { count, button, held }) = click(given).unwrap();
        assert_eq!((element, at, count, button.bit()), (None, Some(Point { x: 12.0, y: 3.5 }), 2, 2));
        assert!(held.len() == 2 && held[1].ctrl_key && held[1].shift_key);

        let filled = json!({"ref": "e1", "x": 0, "y": 0, "count": 0, "button": "", "modifiers": [], "force": null});
        assert_eq!(click(filled), Ok((Some(Ref(1)), None, Click::default())));
    }

    #[test]
    fn a_click_that_cannot_be_made_as_written_is_not_made() {
        for (arguments, named) in [
            (json!({}), "`ref` must"),
            (json!({"ref": "e1", "x": 4}), "`y` must"),
            (json!({"x": "NaN", "y": 1}), "`x` must"),
            (json!({"ref": "e1", "count": 258}), "`count` must"),
            (json!({"ref": "e1", "modifiers": "Control+K"}), "`modifiers` must"),
            (json!({"ref": "e1", "double": true}), "no argument `double`"),
            (json!({"ref": "e1", "double": true}), "count"),
        ] {
            let error = click(arguments).unwrap_err();
            assert!(error.contains(named), "{error}");
        }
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
