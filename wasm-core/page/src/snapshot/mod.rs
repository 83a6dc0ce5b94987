//! The snapshot view: a page as an accessibility tree with refs.
//!
//! It is built, pruned and then printed. [`kind`] says what each element is to someone who acts on the
//! page, [`tree`] walks the document, and [`prune`] drops whatever repeats itself or says nothing.

mod changes;
mod controls;
mod describe;
mod find;
mod hints;
mod kind;
mod line;
mod parts;
mod prune;
mod refs;
mod run;
mod sheet;
mod sight;
#[cfg(test)]
mod tests;
mod tree;

use std::{
    collections::HashSet,
    hash::{DefaultHasher, Hash, Hasher},
};

use self::{
    line::{Line, Offer, Place, Spare},
    prune::Branch,
};
pub use self::{
    parts::NoSuchPart,
    refs::{NotARef, Ref, Refs},
};
pub use crate::facts::Handle;
use crate::{Document, aria::tidy};

/// The most that one observation takes, when the model's context has room.
pub const SNAPSHOT_TOKENS: usize = 4000;

/// What a person can see of a page and do with it, at one moment.
#[derive(Debug, Clone)]
pub struct Snapshot {
    /// In document order.
    entries: Vec<Entry>,
    document: Option<u32>,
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
        Self {
            entries: number(tree::build(document), refs),
            document: root.and_then(|root| root.facts().handle).map(|handle| handle.document),
            scrolled: root.and_then(controls::scrolled),
            scrolling: scrolling.finish(),
        }
    }

    /// Every line in document order, whatever its size.
    pub fn whole(&self) -> String {
        let mut whole = String::new();
        for entry in self.entries.iter().filter(|entry| entry.line.place != Place::Unlisted) {
            entry.line.write(entry.depth, Offer::Likely, &mut whole);
        }
        whole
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

    /// The words on the line that has this ref, if there are any.
    pub fn name_of(&self, reference: Ref) -> Option<&str> {
        let name = self.lines().find(|line| line.target == Some(reference)).map(|line| &*line.name);
        let mut spares = self.lines().flat_map(|line| line.spares.iter().map(move |spare| (line, spare)));
        let text = || spares.find(|(_, spare)| spare.target == reference).map(|(line, spare)| spare.words(line));
        name.or_else(text).filter(|words| !words.is_empty())
    }

    /// Whether a person could read this on the page, whatever its case, spacing and line breaks.
    pub fn contains_text(&self, text: &str) -> bool {
        let squeezed = |text: &str| text.chars().filter(|c| *c != ' ').flat_map(char::to_lowercase).collect::<String>();
        let listed = self.lines().filter(|line| line.place != Place::Unlisted);
        let page: String = listed.flat_map(|line| [squeezed(&line.name), squeezed(&line.text)]).collect();
        page.contains(&squeezed(&tidy(text)))
    }

    fn lines(&self) -> impl Iterator<Item = &Line> {
        self.entries.iter().map(|entry| &entry.line)
    }
}

impl Spare<Ref> {
    /// A spare without text stands for its whole line.
    fn words<'l>(&'l self, line: &'l Line) -> &'l str {
        if self.text.is_empty() { line.words() } else { &self.text }
    }
}

/// Flattens the tree and gives out refs: to controls first, so that theirs are the short ones.
fn number(tree: Vec<Branch>, refs: &mut Refs) -> Vec<Entry> {
    let mut flat = Vec::new();
    let mut pending: Vec<_> = tree.into_iter().rev().map(|branch| (branch, None, 0)).collect();
    while let Some((Branch { line, children }, parent, depth)) = pending.pop() {
        pending.extend(children.into_iter().rev().map(|child| (child, Some(flat.len()), depth + 1)));
        flat.push((line.target.map(|handle| refs.of(handle)), line, parent, depth));
    }
    // A label beside a control must not be mistaken for the control.
    let names: HashSet<&str> =
        flat.iter().filter(|(target, ..)| target.is_some()).map(|(_, line, ..)| &*line.name).collect();
    let echoes: Vec<bool> = flat.iter().map(|(_, line, ..)| line.is_text() && names.contains(&*line.text)).collect();
    let entries = flat.into_iter().zip(echoes).map(|((target, line, parent, depth), is_echo)| {
        let Line { role, name, states, focused, text, spares, place, .. } = line;
        let role = if is_echo { line::PARAGRAPH } else { role };
        let spares = spares.into_iter().map(|Spare { text, target }| Spare { text, target: refs.of(target) }).collect();
        Entry { line: Line { role, name, states, focused, target, text, spares, place }, parent, depth }
    });
    entries.collect()
}
