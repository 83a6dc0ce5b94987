//! Writes chosen lines of a snapshot under their ancestors, within a budget.

use super::{
    Entry,
    line::{Detail, GAP, Marks},
};
use crate::tokens;

pub struct Sheet<'s> {
    entries: &'s [Entry],
    text: String,
    room: usize,
    /// The last line and its ancestors, outermost first.
    path: Vec<usize>,
    /// Whether ancestors that have no words are written too.
    is_whole_tree: bool,
    /// The last control on the last line, if that is a packed one.
    packing: Option<usize>,
    written: Vec<usize>,
}

/// What a sheet says, and which entries that is.
#[derive(Debug, Default)]
pub struct Print {
    pub text: String,
    pub entries: Vec<usize>,
    /// It lays the page out, where a difference only lists lines.
    pub is_layout: bool,
}

impl<'s> Sheet<'s> {
    pub fn new(entries: &'s [Entry], budget: usize) -> Self {
        let (text, path, written) = Default::default();
        Self { entries, text, room: budget, path, is_whole_tree: true, packing: None, written }
    }

    /// For scattered lines, which need only the ancestors that say where they are.
    pub fn sparse(entries: &'s [Entry], budget: usize) -> Self {
        Self { is_whole_tree: false, ..Self::new(entries, budget) }
    }

    /// Adds a line, after `heading` and those of its ancestors that are not there yet. False if they do not fit.
    pub fn add(&mut self, heading: Option<&str>, index: usize) -> bool {
        let is_packed = self.entries[index].line.marks.contains(Marks::PACKED);
        self.add_as(heading, index, (!is_packed).then_some(Detail::Usual))
    }

    /// The same, but on one line with the controls beside it.
    pub fn add_packed(&mut self, index: usize) -> bool {
        self.add_as(None, index, None)
    }

    /// The same, but always on a line of its own.
    pub fn add_alone(&mut self, index: usize, detail: Detail) -> bool {
        self.add_as(None, index, Some(detail))
    }

    /// Adds a line without its ancestors, cut short if need be.
    pub fn squeeze_in(&mut self, index: usize, detail: Detail) {
        let mut line = String::new();
        self.entries[index].line.write(0, detail, &mut line);
        let clipped = tokens::clip(line.trim_end(), self.room.saturating_sub(1));
        self.add_text(&format!("{clipped}\n"));
        self.written.push(index);
        self.path.clear();
    }

    /// Adds whole lines as they are, if they fit.
    pub fn add_text(&mut self, text: &str) -> bool {
        let Some(room) = self.room.checked_sub(tokens::estimate(text)) else { return false };
        self.room = room;
        self.text.push_str(text);
        self.packing.take_if(|_| !text.is_empty());
        true
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    pub fn finish(self) -> Print {
        Print { text: self.text, entries: self.written, is_layout: self.is_whole_tree }
    }

    fn add_as(&mut self, heading: Option<&str>, index: usize, detail: Option<Detail>) -> bool {
        let Entry { line, parent, .. } = &self.entries[index];
        let ancestors = std::iter::successors(*parent, |&at| self.entries[at].parent);
        let says_where =
            |&at: &usize| self.is_whole_tree || Some(at) == *parent && self.is_row(at) || self.has_words(at);
        let mut path: Vec<usize> = ancestors.filter(says_where).collect();
        path.reverse();
        let shared =
            if heading.is_some() { 0 } else { path.iter().zip(&self.path).take_while(|(a, b)| a == b).count() };
        let mut added = heading.map(|heading| format!("# {heading}\n")).unwrap_or_default();
        for (depth, &at) in path.iter().enumerate().skip(shared) {
            self.entries[at].line.write(depth, Detail::Usual, &mut added);
        }
        let is_beside = |&last: &usize| added.is_empty() && detail.is_none() && self.entries[last].parent == *parent;
        let neighbour = self.packing.filter(is_beside);
        match detail {
            Some(detail) => line.write(path.len(), detail, &mut added),
            None => self.pack(index, neighbour, path.len(), &mut added),
        }
        let end = self.text.len();
        if !self.add_text(&added) {
            return false;
        }
        if neighbour.is_some() {
            self.text.remove(end - 1);
        }
        path.push(index);
        self.written.extend(&path[shared..]);
        (self.path, self.packing) = (path, detail.is_none().then_some(index));
        true
    }

    fn pack(&self, index: usize, neighbour: Option<usize>, depth: usize, out: &mut String) {
        let is_on_hover = |at: usize| self.entries[at].line.marks.contains(Marks::ON_HOVER);
        if neighbour.is_some() {
            out.push_str(GAP);
        } else {
            out.extend(std::iter::repeat_n("  ", depth).chain(["- controls: "]));
        }
        out.extend((is_on_hover(index) && !neighbour.is_some_and(is_on_hover)).then_some("on hover: "));
        self.entries[index].line.write_packed(out);
        out.push('\n');
    }

    fn is_row(&self, index: usize) -> bool {
        matches!(self.entries[index].line.role, "dialog" | "alertdialog" | "listbox" | "menu" | "row")
    }

    fn has_words(&self, index: usize) -> bool {
        !self.entries[index].line.words().is_empty()
    }
}
