//! One node of a snapshot, and how it is written.

use std::fmt::Write;

use super::Ref;
use crate::facts::Flags;

/// `R` is what points at an element: a handle while the tree is built, then a ref.
#[derive(Debug, Clone)]
pub struct Line<R = Ref> {
    pub role: &'static str,
    pub name: String,
    /// As written: ` [checked] [level=1]`.
    pub states: String,
    pub focused: bool,
    pub target: Option<R>,
    /// A field's value, or plain text.
    pub text: String,
    /// The elements that plain text is in. Nothing says that they take clicks, but a script may listen.
    pub spares: Vec<Spare<R>>,
    pub place: Place,
}

#[derive(Debug, Clone)]
pub struct Spare<R> {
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
    /// The rest of a long list of options, which only `find` shows.
    Unlisted,
}

/// Which plain text is written with a ref.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Offer {
    Nothing,
    /// What could pass for a button, if it is on the screen.
    Likely,
    Everything,
}

pub const TEXT: &str = "text";
pub const PARAGRAPH: &str = "paragraph";
/// In bytes: text that is longer is prose, not a label.
pub const LABEL_LENGTH: usize = 80;

impl<R> Line<R> {
    pub fn new(role: &'static str, place: Place) -> Self {
        let (name, states, text) = Default::default();
        Self { role, name, states, focused: false, target: None, text, spares: Vec::new(), place }
    }

    pub fn is_text(&self) -> bool {
        self.role == TEXT || self.role == PARAGRAPH
    }

    /// Its name, or else its text.
    pub fn words(&self) -> &str {
        if self.name.is_empty() { &self.text } else { &self.name }
    }
}

impl Line {
    pub fn write(&self, depth: usize, offer: Offer, out: &mut String) {
        let spare = self.spare(offer);
        let is_label = spare.is_some() && self.name.is_empty() && self.text.len() <= LABEL_LENGTH;
        let (name, text) = if is_label { (&*self.text, "") } else { (&*self.name, &*self.text) };
        let role = match self.is_text() {
            true if is_label => "generic",
            true => TEXT,
            false => self.role,
        };
        out.extend(std::iter::repeat_n("  ", depth));
        out.push_str("- ");
        out.push_str(role);
        if !name.is_empty() {
            out.push_str(" \"");
            push_defused(out, &name.replace('\\', "\\\\").replace('"', "\\\""));
            out.push('"');
        }
        out.push_str(&self.states);
        if self.focused && offer != Offer::Nothing {
            out.push_str(" [focused]");
        }
        if let Some(target) = self.target.or(spare) {
            let _ = write!(out, " [ref={target}]");
        }
        if !text.is_empty() {
            out.push_str(": ");
            push_defused(out, text);
        }
        out.push('\n');
    }

    fn spare(&self, offer: Offer) -> Option<Ref> {
        let is_likely = || {
            let is_alone = self.spares.len() == 1 && matches!(self.role, TEXT | "listitem");
            let is_label = self.text.len() <= LABEL_LENGTH && !self.text.ends_with(['.', ':', '!', '?']);
            is_alone && is_label && self.place == Place::OnScreen && self.text.contains(char::is_alphanumeric)
        };
        let is_offered = offer == Offer::Everything || (offer == Offer::Likely && is_likely());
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
