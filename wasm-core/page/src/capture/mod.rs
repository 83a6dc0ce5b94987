//! Turns the flat strings of the capture script into a document.
//!
//! Each frame is captured and [decoded](Frame::decode) on its own, and [`stitch`] joins them.

mod format;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};

use url::Url;

use self::format::{Header, Record};
use crate::{
    document::{Builder, Document, Name, name},
    facts::{Facts, Flags, Handle, Live},
    secrets::{Clues, Secret},
};

macro_rules! scripts {
    ($($name:literal)*) => { concat!($(include_str!(concat!("../../../../extension/content/", $name, ".js"))),*) };
}

/// Defines `gannet.capture(purpose, rulings, mayAsk)`.
pub const SOURCE: &str = scripts!(
    "elements" "records" "kinds" "secrets" "hover-rules" "panels" "questions" "slides" "layout" "paint" "modal"
    "places" "drawn" "attributes" "captions" "capture"
);

/// The argument of `gannet.capture`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// For a snapshot: with handles and signs of clickability, without what is hidden.
    Act,
    /// For the reader: with metadata, all attributes, and what is collapsed.
    Read,
}

/// Whether a field is a secret one, beside its clues as the page wrote them.
pub type Ruling = (String, Option<Secret>);

/// The capture of one frame, with its frame elements empty.
#[derive(Debug, Clone)]
pub struct Frame {
    document: u32,
    frames: Vec<Handle>,
    content: Document,
    is_amended: bool,
}

/// The tree of a capture, which a page can send while it still measures.
#[derive(Debug)]
pub struct Draft {
    document: u32,
    content: Document,
}

/// What a frame element shows.
#[derive(Debug, Clone)]
pub enum Child {
    Entered(Frame),
    /// It was not captured, and has this address.
    Closed(Url),
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum CaptureError {
    #[error("the page was captured by another version of Gannet. Reload it")]
    Version,
    #[error("the capture of the page is damaged. Reload the page")]
    Malformed,
    #[error("the page is too large to capture. Open a smaller part of it")]
    TooLarge,
}

/// The calls of `gannet.capture` that one capture takes. A page first asks which of its new fields are secret.
#[derive(Default)]
pub struct Taking {
    calls: usize,
}

impl Taking {
    /// The script's last two arguments for the next call, or `None` if `answer` is the capture.
    pub fn next_call(&mut self, answer: &str) -> Option<(Vec<Ruling>, bool)> {
        let question = if self.calls == 0 { "" } else { answer.strip_prefix('?')? };
        self.calls += 1;
        // Each line is a field's clues. One that cannot be read gets no ruling, and so stays secret.
        let rule = |line: &str| Some((line.to_owned(), serde_json::from_str::<Clues>(line).ok()?.secret()));
        let rulings = question.lines().filter_map(rule).collect();
        (self.calls <= MOST_QUESTIONS + 1).then_some((rulings, self.calls <= MOST_QUESTIONS))
    }
}

/// Joins a frame and the frames within it, which are keyed by their frame elements.
///
/// A child's tree goes inside its frame element. A frame element with no child stays empty.
pub fn stitch(top: Frame, children: &HashMap<Handle, Child>) -> Document {
    if children.is_empty() {
        return top.content;
    }
    let (mut builder, mut entered) = (Builder::new(), HashSet::new());
    // What is left of each open element, and where its frame is.
    let mut levels = vec![(top.content.root().children(), Flags::ON_SCREEN)];
    while let Some((rest, place)) = levels.last_mut() {
        let (Some(node), place) = (rest.next(), *place) else {
            levels.pop();
            builder.close();
            continue;
        };
        let facts = Facts { flags: placed(node.facts().flags, place), ..*node.facts() };
        let Some(tag) = node.tag() else {
            builder.placed_text(node.text().unwrap_or_default(), facts);
            continue;
        };
        let child = facts.handle.filter(|_| is_shown_frame(tag, facts.flags)).and_then(|it| children.get(&it));
        let source = child.and_then(Child::closed_address).map(|url| (name!("src"), url.as_str()));
        let own = node.attributes().filter(|(name, _)| source.is_none() || **name != name!("src"));
        builder.open(tag.clone(), own.map(|(name, value)| (name.clone(), value)).chain(source.clone()), facts);
        levels.push(match child {
            Some(Child::Entered(frame)) if entered.insert(facts.handle) => {
                (frame.content.root().children(), facts.flags & PLACE)
            }
            _ => (node.children(), place),
        });
    }
    drop(levels);
    let mut document = builder.finish();
    (document.url, document.live) = (top.content.url, top.content.live);
    document
}

impl Child {
    fn closed_address(&self) -> Option<&Url> {
        match self {
            Self::Closed(url) => Some(url),
            Self::Entered(_) => None,
        }
    }
}

impl Purpose {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Act => "act",
            Self::Read => "read",
        }
    }
}

impl Draft {
    pub fn decode(tree: &str) -> Result<Self, CaptureError> {
        let (draft, rest) = Self::from_start_of(tree)?;
        if rest.is_empty() { Ok(draft) } else { Err(CaptureError::Malformed) }
    }

    /// The frame as it will be, unless measuring changes something.
    pub fn content(&self) -> &Document {
        &self.content
    }

    pub fn has_frames(&self) -> bool {
        shown_frames(&self.content).next().is_some()
    }

    /// `rest` is the capture after its tree.
    pub fn finish(self, rest: &str) -> Result<Frame, CaptureError> {
        let Self { document, mut content } = self;
        let mut is_amended = false;
        for amendment in format::amendments(rest)? {
            let (node, flags) = amendment?;
            if node >= content.node_count() {
                return Err(CaptureError::Malformed);
            }
            content.facts_mut(node).flags |= flags;
            is_amended = true;
        }
        Ok(Frame { document, frames: shown_frames(&content).collect(), content, is_amended })
    }

    fn from_start_of(capture: &str) -> Result<(Self, &str), CaptureError> {
        if capture.len() > MAX_BYTES {
            return Err(CaptureError::TooLarge);
        }
        let (Header { document, url, title }, mut records) = format::split(capture)?;
        let (mut builder, mut depth) = (Builder::new(), 0_usize);
        builder.reserve(capture.len() / BYTES_PER_NODE, capture.len());
        while let Some(record) = records.next() {
            match record? {
                Record::Open { tag, element, scope, flags } => {
                    let handle = (element != 0).then_some(Handle { document, element });
                    let attributes = records.attributes().map(|(name, value)| (Name::from(name), value));
                    builder.open(Name::from(tag), attributes, Facts { flags, handle, scope });
                    depth += 1;
                }
                Record::Text { flags, text } => builder.placed_text(text, Facts { flags, ..Facts::default() }),
                Record::Close => {
                    depth = depth.checked_sub(1).ok_or(CaptureError::Malformed)?;
                    builder.close();
                }
            }
        }
        if depth != 0 {
            return Err(CaptureError::Malformed);
        }
        let mut content = builder.finish();
        (content.url, content.live) = (url.parse().ok(), Some(Live { title: title.to_owned(), ..Live::default() }));
        Ok((Self { document, content }, records.rest()))
    }
}

impl Frame {
    pub fn decode(capture: &str) -> Result<Self, CaptureError> {
        let (draft, rest) = Draft::from_start_of(capture)?;
        draft.finish(rest)
    }

    /// The `document` of its handles.
    pub fn document(&self) -> u32 {
        self.document
    }

    pub fn url(&self) -> Option<&Url> {
        self.content.url.as_ref()
    }

    /// Whether it differs from its [`Draft`].
    pub fn is_amended(&self) -> bool {
        self.is_amended
    }

    /// Its frame elements that a person can see.
    pub fn frames(&self) -> &[Handle] {
        &self.frames
    }
}

/// For the main tree, for fields that then turn out to copy a password, and for shadow trees.
const MOST_QUESTIONS: usize = 3;
const MAX_BYTES: usize = 128 << 20;
/// Fewer than most pages take.
const BYTES_PER_NODE: usize = 32;
const PLACE: Flags = Flags::ON_SCREEN.union(Flags::ABOVE);

/// A frame knows only its own viewport, which may itself be off the screen, at `place`.
fn placed(flags: Flags, place: Flags) -> Flags {
    if place.contains(Flags::ON_SCREEN) { flags } else { (flags - PLACE) | place }
}

fn shown_frames(page: &Document) -> impl Iterator<Item = Handle> {
    let shown = page.nodes().filter(|node| is_shown_frame(node.tag_name(), node.facts().flags));
    shown.filter_map(|node| node.facts().handle)
}

fn is_shown_frame(tag: &str, flags: Flags) -> bool {
    matches!(tag, "iframe" | "frame") && !flags.intersects(Flags::UNRENDERED | Flags::INVISIBLE)
}
