//! Cuts a snapshot into parts that fit a budget: first what is on the screen, then what is below, then above.

use std::fmt::Write;

use super::{
    Snapshot,
    line::{Offer, Place, push_defused},
    sheet::Sheet,
};
use crate::tokens;

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("there is no part {asked}. Ask for one from 1 to {parts}")]
pub struct NoSuchPart {
    pub asked: usize,
    pub parts: usize,
}

struct Part<'s> {
    sheet: Sheet<'s>,
    /// What the list of parts calls it: its highest heading, or else its first words.
    title: &'s str,
    /// The states of that heading, which sort as its level does.
    level: &'s str,
}

const NO_HEADING: &str = "~";
/// In tokens, for the line that says which part this is.
const CLOSING_LINE: usize = 36;

impl Snapshot {
    /// The part with this number, counted from 1, in at most `budget` tokens.
    pub fn part(&self, number: usize, budget: usize) -> Result<String, NoSuchPart> {
        let contents_budget = budget / 16;
        let mut parts = self.parts(budget.saturating_sub(contents_budget + CLOSING_LINE));
        let count = parts.len();
        if !(1..=count).contains(&number) {
            return Err(NoSuchPart { asked: number, parts: count });
        }
        let contents = if number == 1 { contents(&parts, contents_budget) } else { String::new() };
        let mut text = parts.swap_remove(number - 1).sheet.finish();
        if self.entries.is_empty() {
            text.push_str("# The page shows nothing.\n");
        }
        text.extend(self.position());
        if count > 1 {
            let _ = writeln!(text, "# Part {number} of {count}; `part` and `find` reach the rest.{contents}");
        }
        Ok(text)
    }

    pub(super) fn position(&self) -> Option<String> {
        self.scrolled.map(|percent| format!("# The page is scrolled {percent}%.\n"))
    }

    fn parts(&self, budget: usize) -> Vec<Part<'_>> {
        let mut order: Vec<usize> = (0..self.entries.len()).collect();
        order.retain(|&index| self.entries[index].line.place != Place::Unlisted);
        // What follows the main text on the screen matters more than the rest of a long sidebar.
        let on_screen = order.iter().copied().filter(|&index| self.entries[index].line.place == Place::OnScreen);
        let main_text = on_screen.rev().max_by_key(|&index| self.entries[index].line.text.len()).unwrap_or(0);
        order.sort_by_key(|&index| {
            let place = self.entries[index].line.place;
            (place, place == Place::Below && index < main_text)
        });
        let blank = || Part { sheet: Sheet::new(&self.entries, budget), title: "", level: NO_HEADING };
        let (mut parts, mut part) = (Vec::new(), blank());
        let mut place = Place::OnScreen;
        for index in order {
            let line = &self.entries[index].line;
            let has_moved = std::mem::replace(&mut place, line.place) != line.place;
            if !part.sheet.add(heading(place).filter(|_| has_moved), index, Offer::Likely) {
                if !part.sheet.is_empty() {
                    parts.push(std::mem::replace(&mut part, blank()));
                }
                if !part.sheet.add(heading(place), index, Offer::Likely) {
                    part.sheet.squeeze_in(index, Offer::Likely);
                }
            }
            let mut lineage = std::iter::once(line).chain(self.entries[index].parent.map(|at| &self.entries[at].line));
            let level = lineage.find(|line| line.role == "heading").map_or(NO_HEADING, |heading| &heading.states);
            if !line.words().is_empty() && (part.title.is_empty() || level < part.level) {
                (part.title, part.level) = (line.words(), level);
            }
        }
        parts.push(part);
        parts
    }
}

fn heading(place: Place) -> Option<&'static str> {
    match place {
        Place::OnScreen | Place::Unlisted => None,
        Place::Below => Some("Off screen, further on:"),
        Place::Above => Some("Off screen, above:"),
    }
}

/// A few words from each later part, or from every so many when they would not all fit.
fn contents(parts: &[Part<'_>], budget: usize) -> String {
    const TITLE: usize = 10;
    let most = (budget / (TITLE + 4)).max(1);
    let mut contents = String::new();
    for (index, part) in parts.iter().enumerate().skip(1).step_by(parts.len().div_ceil(most)) {
        let _ = write!(contents, " {}: ", index + 1);
        push_defused(&mut contents, tokens::clip(part.title, TITLE).trim_end());
        contents.push(';');
    }
    tokens::clip(contents.trim_end_matches(';'), budget).to_owned()
}
