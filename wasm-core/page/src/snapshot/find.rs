//! Finds the lines of a snapshot that hold given words, wherever they are on the page.

use std::collections::BTreeSet;

use super::{
    Entry, Snapshot,
    line::{Detail, Line, Place},
    sheet::Sheet,
};
use crate::matching::{Query, fold};

const MOST_MATCHES: usize = 40;
/// The best matches come with this many lines from each side: a label with its field, a name with its button.
const NEIGHBOURS: usize = 3;
const MATCHES_WITH_NEIGHBOURS: usize = 5;
const MATCHES_WITH_CONTROLS: usize = 20;
const ROW_CONTROLS: usize = 10;
/// In tokens, for the lines that count the matches, and say where they are.
const CLOSING_LINE: usize = 40;

impl Snapshot {
    /// The lines that hold the words, in document order. Plain text that matches is given a ref.
    pub fn find(&self, words: &str, budget: usize) -> String {
        let query = Query::new(words);
        let (matches, is_exact) = self.matches(words, &query);
        if matches.is_empty() {
            return "# Nothing on the page matches. Try other words, or scroll to load more.\n".to_owned();
        }
        let budget = budget.saturating_sub(CLOSING_LINE);
        let mut count = matches.len().min(if is_exact { MOST_MATCHES } else { MATCHES_WITH_NEIGHBOURS });
        let mut text = loop {
            match self.excerpt(&matches[..count], &query, is_exact, budget) {
                Some(text) => break text,
                None if count > 1 => count = count * 2 / 3,
                None => {
                    let mut sheet = Sheet::new(&self.entries, budget);
                    sheet.squeeze_in(matches[0], Detail::Most);
                    break sheet.finish().text;
                }
            }
        };
        if matches[..count].iter().any(|&index| self.entries[index].line.place == Place::Covered) {
            text.push_str("# What is not in the dialog is covered by it.\n");
        }
        if !is_exact {
            text.push_str("# No line has all of the words; these have some.\n");
        } else if count < matches.len() {
            text.push_str(&format!("# The best {count} of {} matches.\n", matches.len()));
        }
        text
    }

    /// Best first, and whether they hold every word.
    fn matches(&self, words: &str, query: &Query) -> (Vec<usize>, bool) {
        let texts: Vec<String> = self
            .lines()
            .map(|line| format!("{} {} {} {} {}", line.name, line.text, line.states, line.hint, role_of(line)))
            .collect();
        let phrase = fold(words);
        // Such as "×" or "+".
        if phrase.is_empty() {
            let holds =
                |index: &usize| !words.trim().is_empty() && self.entries[*index].line.words().contains(words.trim());
            return ((0..texts.len()).filter(holds).collect(), true);
        }
        let ranked = query.rank(&texts);
        let mut exact: Vec<usize> = ranked.iter().copied().filter(|&index| query.matches(&texts[index])).collect();
        exact.sort_by_cached_key(|&index| fold(self.entries[index].line.words()) != phrase);
        if exact.is_empty() { (ranked, false) } else { (exact, true) }
    }

    fn excerpt(&self, matches: &[usize], query: &Query, is_exact: bool, budget: usize) -> Option<String> {
        let around =
            |&index: &usize| index.saturating_sub(NEIGHBOURS)..(index + NEIGHBOURS + 1).min(self.entries.len());
        let neighbours = matches.iter().take(if is_exact { MATCHES_WITH_NEIGHBOURS } else { 0 }).flat_map(around);
        // A row is looked for to use its controls.
        let controls = |&row: &usize| {
            let is_own = move |&index: &usize| self.entries[index].parent == Some(row);
            (row + 1..self.entries.len()).take(ROW_CONTROLS).take_while(is_own)
        };
        let controls = matches.iter().take(MATCHES_WITH_CONTROLS).flat_map(controls);
        let chosen: BTreeSet<usize> = matches.iter().copied().chain(neighbours).chain(controls).collect();
        let mut sheet = Sheet::new(&self.entries, budget);
        for index in chosen {
            let entry = &self.entries[index];
            let is_match = matches.contains(&index);
            let is_label = entry.line.target.is_none() && self.has_control_named(entry.line.words());
            let has_ref = entry.line.reference().is_some() || is_label;
            let pieces = if is_match && !has_ref { pieces(entry, query) } else { String::new() };
            let is_offered = is_match && pieces.is_empty() && !is_label;
            let fits = match is_match {
                true => sheet.add_alone(index, if is_offered { Detail::Most } else { Detail::Usual }),
                false => sheet.add(None, index),
            };
            if !(fits && sheet.add_text(&pieces)) {
                return None;
            }
        }
        Some(sheet.finish().text)
    }

    fn has_control_named(&self, name: &str) -> bool {
        self.lines().any(|line| line.target.is_some() && line.name == name)
    }
}

/// A line for each element within the text that matches on its own.
fn pieces(entry: &Entry, query: &Query) -> String {
    let mut pieces = String::new();
    for spare in entry.line.spares.iter().filter(|spare| query.matches(&spare.text)).take(MATCHES_WITH_NEIGHBOURS) {
        let piece =
            Line { name: spare.text.clone(), target: Some(spare.target), ..Line::new("generic", entry.line.place) };
        piece.write(entry.depth + 1, Detail::Least, &mut pieces);
    }
    pieces
}

/// "Search button" should find a button, but "text" should not find all text.
fn role_of(line: &Line) -> &str {
    if line.is_text() { "" } else { line.role }
}
