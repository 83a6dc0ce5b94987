//! Reads a call's arguments. Small models are loose with types, so `"2"` will do for `2`.

use std::{str::FromStr, time::Duration};

use gannet_input::{
    key::{self, Key},
    mouse::{Button, Click, Point},
};
use gannet_page::Ref;
use gannet_protocol::{address, tab::TabId};
use serde_json::{Map, Value};
use url::Url;

use super::{BadCall, Call, Destination, Excerpt, Page, TabCall};
use crate::{tools::catalogue, world::Direction};

const LONGEST_WAIT: f64 = 60.0;

pub struct Arguments<'a>(pub &'a Map<String, Value>);

impl Arguments<'_> {
    /// An argument that was ignored would have the model believe in something that was not done.
    pub fn check_names(&self, tool: &str) -> Result<(), BadCall> {
        let known = catalogue::parameters_of(tool);
        // The model's warning is welcome on any call, since it can only add a card.
        let is_known = |name: &String| known.contains(name) || name == "consequential";
        match self.0.iter().find(|(name, value)| !is_known(name) && !is_filler(value)) {
            Some((name, _)) => Err(BadCall::Stray { name: format!("{name:.40}"), known: known.join(", ") }),
            None => Ok(()),
        }
    }

    pub fn raw(&self, name: &str) -> Option<String> {
        match self.0.get(name)? {
            Value::Null => None,
            Value::String(text) => Some(text.clone()),
            other => Some(other.to_string()),
        }
    }

    pub fn optional<T: Argument>(&self, name: &'static str) -> Result<Option<T>, BadCall> {
        let text = self.raw(name).filter(|text| !text.trim().is_empty());
        text.map(|text| T::read(text.trim()).ok_or(T::expected_as(name))).transpose()
    }

    pub fn required<T: Argument>(&self, name: &'static str) -> Result<T, BadCall> {
        self.optional(name)?.ok_or(T::expected_as(name))
    }

    pub fn page(&self) -> Result<Page, BadCall> {
        // Some models fill every optional number with 0.
        let tab = self.optional("tab")?.filter(|&tab| tab != 0);
        Ok(match (self.optional("file")?, tab) {
            (Some(file), _) => Page::File(file),
            (None, Some(tab)) => Page::Tab(Some(tab)),
            (None, None) => self.optional("url")?.map_or(Page::Tab(None), |Address(url)| Page::Url(url)),
        })
    }

    pub fn excerpt(&self) -> Result<Excerpt, BadCall> {
        let part = self.optional("part")?.unwrap_or(1_usize).max(1);
        Ok(self.optional("find")?.map_or(Excerpt::Part(part), Excerpt::Find))
    }

    pub fn destination(&self) -> Result<Destination, BadCall> {
        Ok(match self.required::<String>("url")?.to_lowercase().as_str() {
            "back" => Destination::Back,
            "forward" => Destination::Forward,
            "reload" => Destination::Reload,
            _ => Destination::Url(self.required::<Address>("url")?.0),
        })
    }

    pub fn tab_call(&self) -> Result<TabCall, BadCall> {
        Ok(match self.required::<String>("action")?.to_lowercase().as_str() {
            "list" => TabCall::List,
            "open" => TabCall::Open(self.required::<Address>("url")?.0),
            "switch" => TabCall::Switch(self.required("id")?),
            "close" => TabCall::Close(self.optional("id")?),
            _ => return Err(BadCall::Argument { name: "action", expected: "list, open, switch or close" }),
        })
    }

    pub fn click(&self) -> Result<Click, BadCall> {
        let count = match self.optional::<usize>("count")? {
            None | Some(0) => 1,
            Some(count @ 1..=3) => count as u8,
            Some(_) => return Err(BadCall::Argument { name: "count", expected: "1, 2 or 3" }),
        };
        let held = self.optional("modifiers")?.unwrap_or_default();
        Ok(Click { count, held, button: self.optional("button")?.unwrap_or_default() })
    }

    /// An element, a point of one, or a point of the last picture.
    pub fn place(&self, [element, x, y]: [&'static str; 3]) -> Result<(Option<Ref>, Option<Point>), BadCall> {
        let named: Option<Ref> = self.optional(element)?;
        let point = match (self.optional(x)?, self.optional(y)?) {
            (None, None) if named.is_none() => return Err(Ref::expected_as(element)),
            (None, None) => None,
            // Some models fill every optional number with 0.
            (Some(Pixels(0.0)), Some(Pixels(0.0))) if named.is_some() => None,
            (Some(Pixels(x)), Some(Pixels(y))) => Some(Point { x, y }),
            (None, _) => return Err(Pixels::expected_as(x)),
            (_, None) => return Err(Pixels::expected_as(y)),
        };
        Ok((named, point))
    }

    pub fn wait(&self) -> Result<Call, BadCall> {
        let text: Option<String> = self.optional("text")?;
        let usual = if text.is_some() { 10.0 } else { 2.0 };
        let seconds = self.optional("seconds")?.filter(|&seconds: &f64| seconds > 0.0).unwrap_or(usual);
        Ok(Call::Wait { text, limit: Duration::from_secs_f64(seconds.min(LONGEST_WAIT)) })
    }
}

pub trait Argument: Sized {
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
    Pixels: "a number of pixels",
        |text: &str| parsed(text.trim_end_matches("px")).filter(|number: &f64| number.abs() < 1e7).map(Pixels);
    Vec<Key>: "Control, Shift, Alt or Meta, joined with +", key::modifiers;
    Button: "left, right or middle", |text: &str| serde_json::from_value(text.to_lowercase().into()).ok();
    Direction: "up, down, left, right, top or bottom",
        |text: &str| serde_json::from_value(text.to_lowercase().into()).ok();
}

pub struct Address(pub Url);

struct Pixels(f64);

fn is_filler(value: &Value) -> bool {
    match value {
        Value::Null | Value::Bool(false) => true,
        Value::String(text) => text.trim().is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(fields) => fields.is_empty(),
        Value::Bool(true) | Value::Number(_) => false,
    }
}

fn parsed<T: FromStr>(text: &str) -> Option<T> {
    text.parse().ok()
}
