//! Cuts a snapshot into parts that fit a budget: first what is on the screen, then what is below, then above.

use std::fmt::Write;

use super::{
    Snapshot,
    changes::caption,
    line::{Detail, Marks, Place, push_defused},
    sheet::{Print, Sheet},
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
    /// Its entries, in the order of their writing.
    order: Vec<usize>,
    /// What the list of parts calls it: its highest heading, or else its first words.
    title: &'s str,
    /// The states of that heading, which sort as its level does.
    level: &'s str,
}

const NO_HEADING: &str = "~";
/// In tokens, for the lines that say which part this is, and what covers the page.
const CLOSING_LINES: usize = 56;
const MOST_CUT_OFF: usize = 24;
/// So many known lines in a row are worth leaving out.
const SHORTEST_OMISSION: usize = 6;

impl Snapshot {
    /// The part with this number, counted from 1, in at most `budget` tokens.
    pub fn part(&self, number: usize, budget: usize) -> Result<String, NoSuchPart> {
        self.print_part(number, budget, &[]).map(|print| print.text)
    }

    /// The first part, without long stretches of the entries that are marked as known.
    pub(super) fn first_part(&self, budget: usize, known: &[bool]) -> Print {
        self.print_part(1, budget, known).unwrap_or_default()
    }

    fn print_part(&self, number: usize, budget: usize, known: &[bool]) -> Result<Print, NoSuchPart> {
        let contents_budget = budget / 16;
        let room = budget.saturating_sub(contents_budget + CLOSING_LINES);
        let places = self.places();
        let mut parts = self.parts(&places, room);
        let count = parts.len();
        if !(1..=count).contains(&number) {
            return Err(NoSuchPart { asked: number, parts: count });
        }
        let contents = if number == 1 { contents(&parts, contents_budget) } else { String::new() };
        let part = parts.swap_remove(number - 1);
        let abridged = known.contains(&true).then(|| self.abridge(&part.order, &places, known, room)).flatten();
        let mut print = abridged.unwrap_or(part.sheet).finish();
        let text = &mut print.text;
        if self.entries.is_empty() {
            text.push_str("# The page shows nothing.\n");
        }
        match self.dialog {
            Some(_) => text.push_str("# The dialog covers the page.\n"),
            None => text.extend(self.position()),
        }
        if count > 1 {
            let _ = writeln!(text, "# Part {number} of {count}; `part` and `find` reach the rest.{contents}");
        }
        Ok(print)
    }

    /// `None` if it does not fit.
    fn abridge(&self, order: &[usize], places: &[Place], known: &[bool], budget: usize) -> Option<Sheet<'_>> {
        let mut sheet = Sheet::new(&self.entries, budget);
        let mut place = Place::OnScreen;
        let line = |index: usize| &self.entries[index].line;
        let is_by_place = order.is_sorted_by_key(|&index| places[index]);
        let place_of = |index: usize| if is_by_place { places[index] } else { Place::OnScreen };
        for stretch in order.chunk_by(|&one, &next| known[one] == known[next] && place_of(one) == place_of(next)) {
            let rows = stretch.iter().map(|&index| line(index)).filter(|line| !line.marks.contains(Marks::PACKED));
            let mut worded = rows.map(caption).filter(|words| !words.is_empty());
            if let (Some(first), Some(last)) = (worded.next(), worded.next_back())
                && known[stretch[0]]
                && stretch.len() >= SHORTEST_OMISSION
            {
                let mut note = String::from("# As before: ");
                push_defused(&mut note, &[first, last].map(|words| tokens::clip(words, 8)).join(" … "));
                sheet.add_text(&(note + "\n")).then_some(())?;
                continue;
            }
            for &index in stretch {
                let has_moved = std::mem::replace(&mut place, place_of(index)) != place;
                sheet.add(heading(place).filter(|_| has_moved), index).then_some(())?;
            }
        }
        Some(sheet)
    }

    pub(super) fn position(&self) -> Option<String> {
        self.scrolled.map(|percent| format!("# The page is scrolled {percent}%.\n"))
    }

    /// An app's panes each end at the edge of the screen. If all of them fit, cutting them there only scatters them.
    fn in_document_order(&self, order: &[usize], places: &[Place], budget: usize) -> Option<Part<'_>> {
        if order.is_sorted_by_key(|&index| places[index]) || places.contains(&Place::Above) {
            return None;
        }
        let mut sheet = Sheet::new(&self.entries, budget);
        let fits = order.iter().all(|&index| sheet.add(None, index));
        fits.then(|| Part { sheet, order: order.to_vec(), title: "", level: NO_HEADING })
    }

    /// Where each line is listed. The few that a pane on the screen cuts off stay with the rest of it.
    fn places(&self) -> Vec<Place> {
        let mut places: Vec<Place> = self.lines().map(|line| line.place).collect();
        let is_cut_off = |place: &Place| matches!(place, Place::Below | Place::Above);
        for (start, pane) in self.entries.iter().enumerate() {
            if pane.line.place != Place::OnScreen || !pane.line.states.contains("[scrolled=") {
                continue;
            }
            let length = self.entries[start + 1..].iter().take_while(|entry| entry.depth > pane.depth).count();
            let inside = &mut places[start + 1..][..length];
            if inside.iter().filter(|place| is_cut_off(place)).count() <= MOST_CUT_OFF {
                inside.iter_mut().filter(|place| is_cut_off(place)).for_each(|place| *place = Place::OnScreen);
            }
        }
        places
    }

    fn parts(&self, places: &[Place], budget: usize) -> Vec<Part<'_>> {
        // In a long list, the rows on the screen show what each row offers on hover.
        let is_implied = |&index: &usize| {
            let line = &self.entries[index].line;
            line.marks.contains(Marks::PACKED | Marks::ON_HOVER) && line.place != Place::OnScreen
        };
        let mut order: Vec<usize> = self.listed().filter(|index| !is_implied(index)).collect();
        if let Some(part) = self.in_document_order(&order, places, budget) {
            return vec![part];
        }
        // What follows the main text on the screen matters more than the rest of a long sidebar.
        let on_screen = order.iter().copied().filter(|&index| places[index] == Place::OnScreen);
        let main_text = on_screen.rev().max_by_key(|&index| self.entries[index].line.text.len()).unwrap_or(0);
        order.sort_by_key(|&index| {
            let place = places[index];
            (place, place == Place::Below && index < main_text)
        });
        let blank =
            || Part { sheet: Sheet::new(&self.entries, budget), order: Vec::new(), title: "", level: NO_HEADING };
        let (mut parts, mut part) = (Vec::new(), blank());
        let mut place = Place::OnScreen;
        for index in order {
            let line = &self.entries[index].line;
            let has_moved = std::mem::replace(&mut place, places[index]) != place;
            if !part.sheet.add(heading(place).filter(|_| has_moved), index) {
                if !part.sheet.is_empty() {
                    parts.push(std::mem::replace(&mut part, blank()));
                }
                if !part.sheet.add(heading(place), index) {
                    part.sheet.squeeze_in(index, Detail::Usual);
                }
            }
            part.order.push(index);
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
        Place::OnScreen | Place::Unlisted | Place::Covered => None,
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
