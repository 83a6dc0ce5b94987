//! One node of a snapshot, and how it is written.

use std::fmt::Write;

use super::Ref;
use crate::facts::Flags;

/// `R` is what points at an element: its index in the document while the tree is built, then a ref.
#[derive(Debug, Clone)]
pub struct Line<R = Ref> {
    pub role: &'static str,
    pub name: String,
    /// As written: ` [checked] [level=1]`.
    pub states: String,
    /// Words from the markup of a control that has no name.
    pub hint: String,
    pub target: Option<R>,
    /// A field's value, a row's cells, or plain text.
    pub text: String,
    /// The elements that plain text is in. Nothing says that they take clicks, but a script may listen.
    pub spares: Vec<Spare<R>>,
    pub place: Place,
    pub marks: Marks,
}

#[derive(Debug, Clone)]
pub struct Spare<R> {
    /// Empty for the one that stands for its whole line.
    pub text: String,
    pub target: R,
}

/// In the order in which a snapshot's parts give them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    OnScreen,
    /// Or to one side.
    Below,
    Above,
    /// Only `find` shows it, as it does the rest of a long list of options.
    Unlisted,
    /// Behind a modal dialog. Only `find` shows it.
    Covered,
}

bitflags::bitflags! {
    /// What affects how a line is written, and is no change to the page.
    #[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
    pub struct Marks: u8 {
        const FOCUSED = 1;
        const ON_HOVER = 1 << 1;
        /// Part of a sentence that a link interrupts, so that it must keep its place.
        const FLOWS = 1 << 2;
        /// A row with no sign of taking clicks. A script may listen to its list, so it is offered all the same.
        const OFFERED = 1 << 3;
        /// One of the controls that each row of a long list has. They share a line.
        const PACKED = 1 << 4;
        /// A row of such a list, whose long cells are cut short.
        const CLIPPED = 1 << 5;
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// For what is gone: no ref to plain text, and no focus.
    Least,
    Usual,
    /// For what was looked for: nothing cut short, and a ref even on plain text.
    Most,
}

pub const TEXT: &str = "text";
/// What stands between the cells of a row.
pub const GAP: &str = " | ";
/// In bytes: text that is longer is prose, not a label.
pub const LABEL_LENGTH: usize = 80;
/// In characters.
const CLIPPED_CELL: usize = 64;

impl<R> Line<R> {
    pub fn new(role: &'static str, place: Place) -> Self {
        let (name, states, hint, text, spares, marks) = Default::default();
        Self { role, name, states, hint, target: None, text, spares, place, marks }
    }

    pub fn is_text(&self) -> bool {
        self.role == TEXT
    }

    /// Its name, or else its text.
    pub fn words(&self) -> &str {
        if self.name.is_empty() { &self.text } else { &self.name }
    }

    /// What it is called in passing.
    pub fn label(&self) -> &str {
        let is_icon = matches!(self.role, "button" | "generic" | "link") && !self.hint.is_empty();
        match &*self.name {
            "" if is_icon => &self.hint,
            "" => self.role,
            name => name,
        }
    }

    pub fn is_listed(&self) -> bool {
        self.place < Place::Unlisted
    }
}

impl Line {
    pub fn write(&self, depth: usize, detail: Detail, out: &mut String) {
        let spare = self.spare(detail);
        let is_label = spare.is_some() && self.name.is_empty() && self.role != "row" && is_label(&self.text);
        let (name, text) = if is_label { (&*self.text, "") } else { (&*self.name, &*self.text) };
        out.extend(std::iter::repeat_n("  ", depth));
        out.push_str("- ");
        out.push_str(if self.is_text() && spare.is_some() { "generic" } else { self.role });
        if !name.is_empty() {
            out.push(' ');
            push_quoted(out, name);
        }
        out.push_str(&self.states);
        if !self.hint.is_empty() {
            let _ = write!(out, " [hint={}]", self.hint);
        }
        for (mark, word) in [(Marks::ON_HOVER, " [on-hover]"), (Marks::FOCUSED, " [focused]")] {
            out.extend((self.marks.contains(mark) && detail != Detail::Least).then_some(word));
        }
        if let Some(target) = self.target.or(spare) {
            let _ = write!(out, " [ref={target}]");
        }
        if !text.is_empty() {
            out.push_str(": ");
            let is_clipped = self.marks.contains(Marks::CLIPPED) && detail != Detail::Most;
            if is_clipped { push_clipped(out, text) } else { push_defused(out, text) }
        }
        out.push('\n');
    }

    /// As one of several on a line: `Archive e7`.
    pub fn write_packed(&self, out: &mut String) {
        for words in [self.label(), &self.text].into_iter().filter(|words| !words.is_empty()) {
            push_defused(out, &words.replace('|', "/"));
            out.push(' ');
        }
        let _ = write!(out, "{}{}", self.target.unwrap_or(Ref(0)), self.states);
    }

    /// The ref that it is written with.
    pub fn reference(&self) -> Option<Ref> {
        self.target.or(self.spare(Detail::Usual))
    }

    fn spare(&self, detail: Detail) -> Option<Ref> {
        let is_offered = match detail {
            Detail::Least => false,
            Detail::Usual => self.marks.contains(Marks::OFFERED) && self.place == Place::OnScreen,
            Detail::Most => true,
        };
        self.spares.first().filter(|_| is_offered && self.target.is_none()).map(|spare| spare.target)
    }
}

impl Place {
    pub fn of(flags: Flags) -> Self {
        if flags.contains(Flags::ON_SCREEN) {
            Self::OnScreen
        } else if flags.contains(Flags::ABOVE) {
            Self::Above
        } else {
            Self::Below
        }
    }
}

/// A few words that are no sentence.
pub fn is_label(text: &str) -> bool {
    text.len() <= LABEL_LENGTH && !text.ends_with(['.', ':', '!', '?']) && text.contains(char::is_alphanumeric)
}

pub fn push_quoted(out: &mut String, text: &str) {
    out.push('"');
    push_defused(out, &text.replace('\\', "\\\\").replace('"', "\\\""));
    out.push('"');
}

/// Page text has no line breaks by now. This keeps it from passing for a ref or a state.
pub fn push_defused(out: &mut String, text: &str) {
    const MARKS: [&str; 7] = ["ref", "checked", "selected", "disabled", "expanded", "pressed", "focused"];
    let mut pieces = text.split('[');
    out.extend(pieces.next());
    for piece in pieces {
        let is_mark = |mark: &&str| {
            let (word, rest) = piece.trim_start().split_at_checked(mark.len()).unwrap_or_default();
            word.eq_ignore_ascii_case(mark) && rest.trim_start().starts_with(['=', ']'])
        };
        out.push_str(if MARKS.iter().any(is_mark) { "[\\" } else { "[" });
        out.push_str(piece);
    }
}

fn push_clipped(out: &mut String, cells: &str) {
    for (index, cell) in cells.split(GAP).enumerate() {
        let end = cell.char_indices().nth(CLIPPED_CELL).map_or(cell.len(), |(end, _)| end);
        out.extend((index > 0).then_some(GAP));
        push_defused(out, &cell[..end]);
        out.extend((end < cell.len()).then_some('…'));
    }
}
