//! The reader view: a page as Markdown, in parts.

mod blocks;
pub mod captions;
mod cut;
mod extract;
mod find;
mod frames;
mod metadata;
mod model;
mod parts;
pub mod records;
mod select;
mod source;

use serde::{Deserialize, Serialize};
use url::Url;

pub use self::{
    blocks::CURRENCIES,
    find::Hit,
    frames::lacks_own_frames,
    parts::{NoSuchPart, OutlineEntry, PART_TOKENS, Part, Parts},
    source::{MAX_FILE_BYTES, MAX_PAGE_BYTES, Opened, ReadError, open},
};
use crate::Document;

/// The reader's insides, for `examples/train` alone. They may change in any release.
#[doc(hidden)]
pub mod training {
    pub use super::{
        blocks::{Block, Blocks, Survey},
        metadata::Metadata,
        model::*,
        select::Page,
    };
}

/// A page that has been read. It travels from the host and is stored in journals, so every field
/// may be absent and unknown ones are ignored.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Reading {
    pub url: Option<Url>,
    pub title: String,
    pub author: Option<String>,
    /// As the page gives it; usually ISO 8601.
    pub date: Option<String>,
    pub language: Option<String>,
    /// The main content as Markdown, without front matter.
    pub content: String,
    /// Everything else that the page shows.
    pub boilerplate: Vec<Region>,
    /// See [`Reading::is_shell`].
    pub shell: bool,
    /// A PDF's pages that are pictures, for a model that sees.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub scans: Vec<Scan>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Scan {
    pub page: u32,
    pub media_type: String,
    pub base64: String,
}

pub const MAX_SCANS: usize = 60;
/// What stands for the content where there is none.
const NO_TEXT: &str = "[The page shows no text]";

/// Boilerplate of one kind.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Region {
    /// Such as "Navigation" or "Comments".
    pub label: String,
    pub markdown: String,
}

impl Reading {
    pub fn of(document: &Document) -> Self {
        extract::read(document)
    }

    /// All that a document holds, with nothing set aside as boilerplate.
    pub fn of_whole(document: &Document) -> Self {
        extract::read_whole(document)
    }

    /// Whether scripts probably build the page, so that rendering it would show more.
    pub fn is_shell(&self) -> bool {
        self.shell
    }

    /// Whether it has nothing but scanned pages.
    pub fn is_scan(&self) -> bool {
        self.content.is_empty() && !self.scans.is_empty()
    }

    /// The whole main content, under its front matter.
    pub fn markdown(&self) -> String {
        format!("{}{}\n", self.front_matter(), if self.content.is_empty() { NO_TEXT } else { &self.content })
    }

    /// The page cut into parts of at most `budget` tokens, for callers that need more than one.
    pub fn parts(&self, budget: usize) -> Parts<'_> {
        Parts::new(self, budget)
    }

    /// Part `number`, counted from 1, as a model or a terminal gets it.
    pub fn part(&self, number: usize, budget: usize) -> Result<String, NoSuchPart> {
        self.parts(budget).print(number)
    }

    /// Counts the parts of the main content and those of the boilerplate, which follow them.
    pub fn part_count(&self, budget: usize) -> usize {
        self.parts(budget).all().len()
    }

    /// The passages that best match `words`, each with the number of its part.
    pub fn find(&self, words: &str, budget: usize) -> String {
        self.parts(budget).print_hits(words)
    }

    fn front_matter(&self) -> String {
        let fields = [
            ("title", Some(self.title.as_str())),
            ("url", self.url.as_ref().map(Url::as_str)),
            ("author", self.author.as_deref()),
            ("date", self.date.as_deref()),
            ("language", self.language.as_deref()),
        ];
        let line =
            |(name, value): (&str, Option<&str>)| Some(format!("{name}: {}\n", yaml(value.filter(|v| !v.is_empty())?)));
        let lines: String = fields.into_iter().filter_map(line).collect();
        if lines.is_empty() { lines } else { format!("---\n{lines}---\n\n") }
    }
}

/// Quotes a value that YAML would otherwise take for structure.
fn yaml(value: &str) -> String {
    let plain = value.starts_with(char::is_alphanumeric)
        && !value.ends_with([':', ' '])
        && !value.contains(": ")
        && !value.contains(" #")
        && !value.contains(char::is_control);
    if plain { value.to_owned() } else { serde_json::Value::from(value).to_string() }
}
