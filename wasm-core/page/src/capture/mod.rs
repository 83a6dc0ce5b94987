//! Turns the flat strings of the capture script into a document.
//!
//! Each frame is captured and [decoded](Frame::decode) on its own, and [`stitch`] joins them.

mod format;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};

use url::Url;

use self::format::{Header, Record, Records};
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
    "elements" "secrets" "hover-rules" "panels" "layout" "paint" "modal" "drawn" "attributes" "captions" "capture"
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

/// The capture of one frame, known to be well formed.
#[derive(Debug, Clone)]
pub struct Frame {
    document: u32,
    url: Option<Url>,
    title: String,
    frames: Vec<Handle>,
    records: String,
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
pub fn stitch(top: &Frame, children: &HashMap<Handle, Child>) -> Document {
    let mut builder = Builder::new();
    let mut entered = HashSet::new();
    let mut levels = vec![Level { frame: top, records: top.records(), place: Flags::ON_SCREEN }];
    let mut attributes = Vec::new();
    while let Some(level) = levels.last_mut() {
        match level.records.next() {
            Some(Ok(Record::Open { tag, element, scope, flags })) => {
                let handle = level.frame.handle(element);
                let flags = level.placed(flags);
                attributes.extend(level.records.attributes().map(|(name, value)| (Name::from(name), value)));
                let child = handle.filter(|_| is_shown_frame(tag, flags)).and_then(|handle| children.get(&handle));
                if let Some(Child::Closed(url)) = child {
                    attributes.retain(|(name, _)| *name != name!("src"));
                    attributes.push((name!("src"), url.as_str()));
                }
                builder.open(Name::from(tag), attributes.drain(..), Facts { flags, handle, scope });
                if let Some(Child::Entered(frame)) = child
                    && entered.insert(handle)
                {
                    levels.push(Level { frame, records: frame.records(), place: flags & PLACE });
                }
            }
            Some(Ok(Record::Text { flags, text })) => {
                builder.placed_text(text, Facts { flags: level.placed(flags), ..Facts::default() });
            }
            Some(Ok(Record::Close)) => builder.close(),
            Some(Ok(Record::Attribute)) => {}
            Some(Err(_)) | None => drop(levels.pop()),
        }
    }
    let mut document = builder.finish();
    document.url = top.url.clone();
    document.live = Some(Live { title: top.title.clone(), ..Live::default() });
    document
}

impl Purpose {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Act => "act",
            Self::Read => "read",
        }
    }
}

impl Frame {
    pub fn decode(capture: &str) -> Result<Self, CaptureError> {
        if capture.len() > MAX_BYTES {
            return Err(CaptureError::TooLarge);
        }
        let (Header { document, url, title }, records) = format::split(capture)?;
        let mut frames = Vec::new();
        let mut depth = 0_usize;
        for record in Records::new(records) {
            match record? {
                Record::Open { tag, element, flags, .. } => {
                    depth += 1;
                    frames.extend(is_shown_frame(tag, flags).then_some(Handle { document, element }));
                }
                Record::Close => depth = depth.checked_sub(1).ok_or(CaptureError::Malformed)?,
                Record::Attribute | Record::Text { .. } => {}
            }
        }
        if depth != 0 {
            return Err(CaptureError::Malformed);
        }
        Ok(Self { document, url: url.parse().ok(), title: title.to_owned(), frames, records: records.to_owned() })
    }

    /// The `document` of its handles.
    pub fn document(&self) -> u32 {
        self.document
    }

    pub fn url(&self) -> Option<&Url> {
        self.url.as_ref()
    }

    /// Its frame elements that a person can see.
    pub fn frames(&self) -> &[Handle] {
        &self.frames
    }

    fn records(&self) -> Records<'_> {
        Records::new(&self.records)
    }

    fn handle(&self, element: u32) -> Option<Handle> {
        (element != 0).then_some(Handle { document: self.document, element })
    }
}

/// For the main tree, for fields that then turn out to copy a password, and for shadow trees.
const MOST_QUESTIONS: usize = 3;
const MAX_BYTES: usize = 128 << 20;
const PLACE: Flags = Flags::ON_SCREEN.union(Flags::ABOVE);

/// A frame that is being copied, and where its frame element is.
struct Level<'f> {
    frame: &'f Frame,
    records: Records<'f>,
    place: Flags,
}

impl Level<'_> {
    /// A frame knows only its own viewport, which may itself be off the screen.
    fn placed(&self, flags: Flags) -> Flags {
        if self.place.contains(Flags::ON_SCREEN) { flags } else { (flags - PLACE) | self.place }
    }
}

fn is_shown_frame(tag: &str, flags: Flags) -> bool {
    matches!(tag, "iframe" | "frame") && !flags.intersects(Flags::UNRENDERED | Flags::INVISIBLE)
}
