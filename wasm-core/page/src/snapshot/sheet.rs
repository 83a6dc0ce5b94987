//! Writes chosen lines of a snapshot under their ancestors, within a budget.

use super::{Entry, line::Offer};
use crate::tokens;

pub struct Sheet<'s> {
    entries: &'s [Entry],
    text: String,
    room: usize,
    /// The last line and its ancestors, outermost first.
    path: Vec<usize>,
}

impl<'s> Sheet<'s> {
    pub fn new(entries: &'s [Entry], budget: usize) -> Self {
        Self { entries, text: String::new(), room: budget, path: Vec::new() }
    }

    /// Adds a line, after `heading` and those of its ancestors that are not there yet. False if they do not fit.
    pub fn add(&mut self, heading: Option<&str>, index: usize, offer: Offer) -> bool {
        let mut path: Vec<usize> = std::iter::successors(Some(index), |&at| self.entries[at].parent).collect();
        path.reverse();
        let shared =
            if heading.is_some() { 0 } else { path.iter().zip(&self.path).take_while(|(a, b)| a == b).count() };
        let mut added = heading.map(|heading| format!("# {heading}\n")).unwrap_or_default();
        for &at in &path[shared..] {
            let Entry { line, depth, .. } = &self.entries[at];
            line.write(*depth, if at == index { offer } else { Offer::Likely }, &mut added);
        }
        let fits = self.add_text(&added);
        if fits {
            self.path = path;
        }
        fits
    }

    /// Adds a line without its ancestors, cut short if need be.
    pub fn squeeze_in(&mut self, index: usize, offer: Offer) {
        let mut line = String::new();
        self.entries[index].line.write(0, offer, &mut line);
        let clipped = tokens::clip(line.trim_end(), self.room.saturating_sub(1));
        self.add_text(&format!("{clipped}\n"));
        self.path.clear();
    }

    /// Adds whole lines as they are, if they fit.
    pub fn add_text(&mut self, text: &str) -> bool {
        let Some(room) = self.room.checked_sub(tokens::estimate(text)) else { return false };
        self.room = room;
        self.text.push_str(text);
        true
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    pub fn finish(self) -> String {
        self.text
    }
}
