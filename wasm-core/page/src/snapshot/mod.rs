//! The snapshot view: a page as an accessibility tree with refs.
//!
//! It is built, pruned and then printed. [`kind`] says what each element is to someone who acts on the
//! page, [`tree`] walks the document, [`prune`] and [`rows`] drop whatever repeats itself or says nothing, and
//! [`numbering`] gives each element the ref that it had before.

mod changes;
mod controls;
mod describe;
mod editors;
mod find;
mod hints;
mod icons;
mod imitation;
mod kind;
mod labels;
mod line;
mod lists;
mod locator;
mod numbering;
mod outline;
mod parts;
mod prune;
mod recollection;
mod refs;
mod rows;
mod run;
mod sheet;
mod sight;
mod tables;
#[cfg(test)]
mod tests;
mod tree;

use std::hash::{DefaultHasher, Hash, Hasher};

use url::Url;

use self::{
    line::{Line, Spare},
    sheet::Sheet,
};
pub use self::{
    locator::Locator,
    outline::Seen,
    parts::NoSuchPart,
    recollection::Recollection,
    refs::{NotARef, Ref, Refs},
    sight::HIDDEN,
};
pub use crate::facts::Handle;
use crate::{Document, aria::tidy, facts::Flags};

/// The most that one observation takes, when the model's context has room.
pub const SNAPSHOT_TOKENS: usize = 4000;

/// What a person can see of a page and do with it, at one moment.
#[derive(Debug, Clone)]
pub struct Snapshot {
    /// In document order, but with a modal dialog first.
    entries: Vec<Entry>,
    document: Option<u32>,
    url: Option<Url>,
    /// The name of the modal dialog that covers the page, if one does.
    dialog: Option<String>,
    /// How far down the page itself is scrolled, in percent, if it scrolls.
    scrolled: Option<u32>,
    /// A hash of every scroll offset.
    scrolling: u64,
}

#[derive(Debug, Clone)]
struct Entry {
    line: Line,
    parent: Option<usize>,
    depth: usize,
}

impl Snapshot {
    pub fn new(document: &Document, refs: &mut Refs) -> Self {
        let root = document.root().children().find(|node| node.tag().is_some());
        let mut scrolling = DefaultHasher::new();
        document
            .nodes()
            .filter_map(|node| node.attribute_named(controls::SCROLL))
            .for_each(|at| at.hash(&mut scrolling));
        let entries = numbering::number(document, tree::build(document), refs);
        let is_modal = document.nodes().any(|node| node.facts().flags.contains(Flags::DIALOG));
        let dialog = entries.iter().find(|entry| is_modal && entry.line.role.ends_with("dialog"));
        Self {
            dialog: dialog.map(|entry| entry.line.name.clone()),
            entries,
            document: root.and_then(|root| root.facts().handle).map(|handle| handle.document),
            url: document.url.clone(),
            scrolled: root.and_then(controls::scrolled),
            scrolling: scrolling.finish(),
        }
    }

    /// Every line in document order, whatever its size.
    pub fn whole(&self) -> String {
        let mut sheet = Sheet::new(&self.entries, usize::MAX);
        for index in self.listed() {
            sheet.add(None, index);
        }
        sheet.finish().text
    }

    /// The characters of its names and text.
    pub fn size(&self) -> usize {
        self.lines().map(|line| line.name.chars().count() + line.text.chars().count()).sum()
    }

    /// Changes with the content, the state of controls and the scroll offsets, but not with the focus.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.scrolling.hash(&mut hasher);
        for Entry { line, depth, .. } in &self.entries {
            (depth, line.role, &line.name, &line.states, &line.text).hash(&mut hasher);
        }
        hasher.finish()
    }

    /// Whether both are of one document, which no page load has replaced.
    pub fn shares_document_with(&self, other: &Self) -> bool {
        self.document == other.document
    }

    /// Whether the page has a drawing, which can change while no line does.
    pub fn has_canvas(&self) -> bool {
        self.lines().any(|line| line.role == "canvas")
    }

    /// The words on the line that has this ref, if there are any.
    pub fn name_of(&self, reference: Ref) -> Option<&str> {
        let line = self.lines().find(|line| line.target == Some(reference));
        let name = line.map(|line| if line.name.is_empty() && line.role == "row" { &line.text } else { &*line.name });
        let mut spares = self.lines().flat_map(|line| line.spares.iter().map(move |spare| (line, spare)));
        let text = || spares.find(|(_, spare)| spare.target == reference).map(|(line, spare)| spare.words(line));
        name.or_else(text).filter(|words| !words.is_empty())
    }

    /// The same, or else the words that its markup gives a bare icon or field.
    pub fn label_of(&self, reference: Ref) -> Option<&str> {
        let hint = || self.lines().find(|line| line.target == Some(reference)).map(|line| line.hint.as_str());
        self.name_of(reference).or_else(hint)
    }

    /// The texts that a person reads before using this control: its dialog's, or its row's and the last few above it.
    pub fn words_around(&self, control: Ref) -> Vec<&str> {
        const REACH: usize = 4;
        const DIALOG_REACH: usize = 24;
        let Some(at) = self.lines().position(|line| line.target == Some(control)) else { return Vec::new() };
        let ancestors = || std::iter::successors(self.entries[at].parent, |&outer| self.entries[outer].parent);
        let dialog = ancestors().find(|&outer| self.entries[outer].line.role.ends_with("dialog"));
        let (start, reach) = match dialog {
            Some(dialog) => (dialog + 1, DIALOG_REACH),
            None => (self.entries[at].parent.map_or(0, |parent| parent + 1), REACH),
        };
        let texts = (start.max(at.saturating_sub(reach))..at).filter(|&near| self.entries[near].line.target.is_none());
        let lines = dialog.or(self.entries[at].parent).into_iter().chain(texts).map(|near| &self.entries[near].line);
        lines.flat_map(|line| [&*line.name, &*line.text]).filter(|words| !words.is_empty()).collect()
    }

    /// What the field with this ref holds.
    pub fn value_of(&self, field: Ref) -> Option<&str> {
        self.lines().find(|line| line.target == Some(field)).map(|line| line.text.as_str())
    }

    /// Whether a person could read this on the page, whatever its case, spacing and line breaks.
    pub fn contains_text(&self, text: &str) -> bool {
        let squeezed =
            |text: &str| text.chars().filter(|c| !" |".contains(*c)).flat_map(char::to_lowercase).collect::<String>();
        let listed = self.lines().filter(|line| line.is_listed());
        let page: String = listed.flat_map(|line| [squeezed(&line.name), squeezed(&line.text)]).collect();
        page.contains(&squeezed(&tidy(text)))
    }

    fn lines(&self) -> impl Iterator<Item = &Line> {
        self.entries.iter().map(|entry| &entry.line)
    }

    fn listed(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.entries.len()).filter(|&index| self.entries[index].line.is_listed())
    }
}

impl<R> Spare<R> {
    fn words<'l>(&'l self, line: &'l Line<R>) -> &'l str {
        if self.text.is_empty() { line.words() } else { &self.text }
    }
}
