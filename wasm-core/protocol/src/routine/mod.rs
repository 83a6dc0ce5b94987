//! A routine: the steps of a finished task, which run again with no model. This is also its file.
//!
//! The file holds no approvals and no secrets. It is a stored format: add defaulted fields freely, but change nothing
//! without a new [`FORMAT`] and a migration.

mod job;
mod library;
pub mod rows;
mod schedule;
pub mod template;
mod watch;

use std::collections::BTreeMap;

use gannet_page::Locator;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};
use url::Url;

pub use self::{job::*, library::*, schedule::*, watch::*};
use crate::{address::is_web, call::Call};

pub const FORMAT: u32 = 1;
pub const MOST_STEPS: usize = 1000;
/// Of a routine's file, and of a file of rows.
pub const MOST_BYTES: usize = 4 << 20;

/// The tools that a step can be.
const TOOLS: [&str; 11] =
    ["navigate", "click", "hover", "type", "select", "press", "scroll", "drag", "dialog", "tab", "wait"];
pub const HANDOVER: &str = "ask_user";

pub type Inputs = BTreeMap<String, String>;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Routine {
    pub version: u32,
    #[serde(default)]
    pub name: String,
    /// What the user asked for, which a model goes by when it repairs the routine.
    #[serde(default)]
    pub request: String,
    pub start: Url,
    /// Each with the value that it was recorded with. Any text of a step may have it as `{{name}}`.
    #[serde(default, deserialize_with = "as_text")]
    pub inputs: Inputs,
    /// The inputs that are secrets, and so have no value.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub secrets: Vec<String>,
    pub steps: Vec<Step>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Step {
    pub tool: String,
    /// The tool's own, without refs.
    #[serde(flatten)]
    pub arguments: Map<String, Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub on: Option<Target>,
    /// Where a drag ends.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<Target>,
    pub kind: Kind,
    /// It is passed over where the next step can be done already: closing a banner, or signing in.
    #[serde(skip_serializing_if = "is_default")]
    pub optional: bool,
    /// Texts that the page must still show, because a later step copies them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub needs: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub expect: Expect,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Target {
    #[serde(flatten)]
    pub locator: Locator,
    /// An input picks it, so its `row` has only the cells that do that. There and in its name, `…` is any words.
    #[serde(default, skip_serializing_if = "is_default")]
    pub picked: bool,
    /// It was the only field of its kind there that had no label.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sole: bool,
}

/// In rising order of what it would cost to do it twice.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// It only goes somewhere, or shows something.
    Moves,
    /// It fills in a field.
    Edits,
    #[default]
    Acts,
    /// It pays, sends, publishes or deletes.
    Commits,
}

/// The effect that a step had when it was recorded.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Expect {
    /// Its element has this state then, such as `checked`, or `not checked`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state: Option<String>,
    /// Its field holds what was typed or chosen.
    #[serde(skip_serializing_if = "is_default")]
    pub holds: bool,
    /// One of these messages appears. Here and in `view`, `#` is any number.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub says: Vec<String>,
    /// A new view appears, with a third or more of these texts.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub view: Vec<String>,
    /// Its element leaves the page.
    #[serde(skip_serializing_if = "is_default")]
    pub gone: bool,
    /// The browser's dialog opens, and asks this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dialog: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub download: bool,
    /// Something on the page changes.
    #[serde(skip_serializing_if = "is_default")]
    pub changes: bool,
}

#[derive(Debug, Clone, PartialEq, thiserror::Error, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RoutineError {
    #[error("this is not a routine: {0}")]
    Malformed(String),
    #[error("this routine is in format {0}, from a newer Gannet. Update Gannet to use it")]
    Newer(u64),
    #[error("the routine has no input \"{name}\". Its inputs are: {known}")]
    NoSuchInput { name: String, known: String },
    #[error("these rows cannot be used: {0}")]
    Rows(String),
    #[error("the task did nothing in a page that could be repeated, or was done before routines were recorded")]
    NothingToRepeat,
    #[error("only a task that has succeeded can be saved as a routine")]
    Unfinished,
    #[error(
        "the step \"{0}\" cannot be repeated without a model: it uploads a file, aims at a point of a picture, or calls a tool of a page or a server"
    )]
    NeedsModel(String),
    #[error("there is no routine or watch by that name. List them to see their names")]
    Unknown,
    #[error("nothing can be watched there: {0}")]
    Unwatchable(Unreadable),
}

impl Routine {
    pub fn parse(text: &str) -> Result<Self, RoutineError> {
        let malformed = |why: &dyn ToString| RoutineError::Malformed(why.to_string());
        if text.len() > MOST_BYTES {
            return Err(malformed(&format!("it is larger than {} MB", MOST_BYTES >> 20)));
        }
        let text = text.trim_start_matches('\u{feff}');
        let file: Value = serde_json::from_str(text).map_err(|error| malformed(&error))?;
        if let Some(version) = file["version"].as_u64().filter(|&version| version > FORMAT.into()) {
            return Err(RoutineError::Newer(version));
        }
        let routine: Self = serde_json::from_str(text).map_err(|error| malformed(&error))?;
        routine.check().map_err(|why| malformed(&why)).map(|()| routine)
    }

    pub fn to_file(&self) -> String {
        serde_json::to_string_pretty(self).unwrap_or_default() + "\n"
    }

    /// The recorded inputs, with these in their places.
    pub fn inputs_with(&self, given: Inputs) -> Result<Inputs, RoutineError> {
        let mut inputs = self.inputs.clone();
        for (name, value) in given {
            let known = self.input_called(&name).ok_or_else(|| self.no_such_input(&name))?;
            inputs.insert(known.clone(), value);
        }
        Ok(inputs)
    }

    /// People write `First name` for `first_name`.
    pub fn input_called(&self, name: &str) -> Option<&String> {
        let plain = |name: &str| name.to_lowercase().replace(|it: char| !it.is_alphanumeric(), "");
        self.inputs
            .keys()
            .find(|known| *known == name)
            .or_else(|| self.inputs.keys().find(|known| plain(known) == plain(name)))
    }

    fn no_such_input(&self, name: &str) -> RoutineError {
        let known = self.inputs.keys().map(String::as_str).collect::<Vec<_>>().join(", ");
        RoutineError::NoSuchInput {
            name: format!("{name:.60}"),
            known: if known.is_empty() { "none".into() } else { known },
        }
    }

    /// Finds what would otherwise stop a replay half-way.
    fn check(&self) -> Result<(), String> {
        if !is_web(&self.start) {
            return Err("`start` must be an http or https address".into());
        }
        if !(1..=MOST_STEPS).contains(&self.steps.len()) {
            return Err(format!("it must have 1 to {MOST_STEPS} steps"));
        }
        if let Some(secret) =
            self.secrets.iter().find(|secret| self.inputs.get(*secret).is_none_or(|it| !it.is_empty()))
        {
            return Err(format!("the secret \"{secret}\" must be among `inputs`, with no value"));
        }
        let checked = self.steps.iter().map(|step| step.check(self));
        (1..).zip(checked).try_for_each(|(number, checked)| checked.map_err(|why| format!("in step {number}, {why}")))
    }
}

impl Step {
    pub fn argument(&self, name: &str) -> Option<&str> {
        self.arguments.get(name)?.as_str()
    }

    /// Every text that may have an input in it, except an address.
    pub fn edit_texts(&mut self, edit: &mut dyn FnMut(&mut String)) {
        for (_, value) in self.arguments.iter_mut().filter(|(name, _)| matches!(name.as_str(), "text" | "option")) {
            if let Value::String(text) = value {
                edit(text);
            }
        }
        for Target { locator, .. } in self.on.iter_mut().chain(&mut self.to) {
            edit(&mut locator.name);
            for texts in [&mut locator.section, &mut locator.row] {
                let mut edited = texts.to_vec();
                edited.iter_mut().for_each(&mut *edit);
                *texts = edited.into();
            }
        }
        let Expect { says, view, dialog, .. } = &mut self.expect;
        says.iter_mut().chain(view).chain(dialog).for_each(edit);
    }

    /// What it acts on or with, in a few words.
    pub fn subject(&self) -> String {
        let target = self.on.as_ref().map(|Target { locator, picked, .. }| {
            let row = locator.row.iter().take(if *picked { usize::MAX } else { locator.lead });
            let words: Vec<&str> = [&locator.name]
                .into_iter()
                .chain(row.filter(|cell| **cell != locator.name))
                .map(String::as_str)
                .collect();
            format!("{} \"{}\"", locator.role, words.join(" · "))
        });
        let argument =
            ["url", "text", "option", "key", "direction", "action", "question"].iter().find_map(|it| self.argument(it));
        target.into_iter().chain(argument.map(str::to_owned)).collect::<Vec<_>>().join(": ")
    }

    fn check(&self, routine: &Routine) -> Result<(), String> {
        let mut names = Vec::new();
        self.clone().edit_texts(&mut |text| names.extend(template::names_in(text).map(str::to_owned)));
        names.extend(template::names_in(self.argument("url").unwrap_or_default()).map(str::to_owned));
        if let Some(name) = names.iter().find(|name| !routine.inputs.contains_key(*name)) {
            return Err(format!("{{{{{name}}}}} is not among `inputs`"));
        }
        if names.iter().any(|name| routine.secrets.contains(name)) && (self.tool != "type" || names.len() > 1) {
            return Err("a secret can only be typed, and alone".into());
        }
        let mut arguments = self.arguments.clone();
        arguments.extend(self.on.as_ref().map(|_| ("ref".into(), "e1".into())));
        arguments.extend(self.to.as_ref().map(|_| ("to".into(), "e2".into())));
        if let Some(url) = self.argument("url") {
            arguments.insert("url".into(), template::address(url, &routine.start, &routine.inputs).into());
        }
        let tools = [&TOOLS[..], &[HANDOVER]].concat();
        Call::parse(&self.tool, &arguments.into(), &tools).map(drop).map_err(|error| error.to_string())
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Whoever edits the file may write `2` for `"2"`.
fn as_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Inputs, D::Error> {
    let text = |value| match value {
        Value::String(text) => text,
        Value::Null => String::new(),
        other => other.to_string(),
    };
    Ok(Map::deserialize(deserializer)?.into_iter().map(|(name, value)| (name, text(value))).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    const FIRST: &str = include_str!("format-1.json");

    #[test]
    fn a_file_of_the_first_format_is_read_and_written_unchanged() {
        let routine = Routine::parse(&format!("\u{feff}{FIRST}")).unwrap();
        assert_eq!(serde_json::json!(routine), serde_json::from_str::<Value>(FIRST).unwrap());
        assert_eq!(routine.steps[2].subject(), "button \"Pay · {{customer}}\"");
    }

    #[test]
    fn a_slip_in_an_edited_file_is_named_before_anything_runs() {
        for (old, new, message) in [
            ("\"version\": 1", "\"version\": 2", "format 2"),
            ("\"{{amount}}\"", "\"{{amuont}}\"", "in step 2, {{amuont}} is not among"),
            ("\"click\"", "\"web_search\"", "in step 3, there is no such tool"),
            ("\"submit\"", "\"sumbit\"", "no argument `sumbit`"),
            ("\"password\": \"\"", "\"password\": \"tern\"", "with no value"),
            ("\"https://shop.example/", "\"file:///", "http or https"),
            ("\"steps\":", "\"steps\"", "line 8"),
        ] {
            let error = Routine::parse(&FIRST.replacen(old, new, 1)).unwrap_err().to_string();
            assert!(error.contains(message), "{error}");
        }
    }
}
