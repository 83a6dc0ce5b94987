//! The difference between two snapshots of one document.

use std::collections::{HashMap, HashSet};

use super::{
    Entry, Ref, Snapshot,
    line::{Line, Offer, Place, push_defused},
    sheet::Sheet,
};
use crate::tokens;

/// Lines that are gone matter less than new ones, so only this many are written out.
const MOST_GONE: usize = 8;
/// If scrolling brings more lines than this that the reader has had already, only the first and last are repeated.
const MOST_REPEATED: usize = 12;
/// In tokens. A difference below this is small on any page.
const ALWAYS_SMALL: usize = 150;

impl Snapshot {
    /// What is new, changed or gone, and what scrolling has brought on screen. Empty if nothing is.
    /// `told` is all that the reader has had of this page.
    ///
    /// `None` when this is another document, or the difference would take over half of `budget` or of the page.
    pub fn changes_since(&self, earlier: &Self, told: &str, budget: usize) -> Option<String> {
        if self.document != earlier.document {
            return None;
        }
        let sources = align(&earlier.entries, &self.entries);
        let mut sheet = Sheet::new(&self.entries, budget / 2);
        let is_on_screen = |entry: &Entry| entry.line.place == Place::OnScreen;
        let has_scrolled = self.scrolling != earlier.scrolling;
        let has_appeared = |&index: &usize| {
            let was_off_screen = sources[index].is_some_and(|source| !is_on_screen(&earlier.entries[source]));
            has_scrolled && was_off_screen && is_on_screen(&self.entries[index])
        };
        let appeared: Vec<usize> = (0..self.entries.len()).filter(has_appeared).collect();
        let fits = self.add_new(&mut sheet, earlier, &sources) && self.add_appeared(&mut sheet, &appeared, told);
        let position = self.position().filter(|_| self.scrolled != earlier.scrolled).unwrap_or_default();
        if !(fits && sheet.add_text(&(self.gone(earlier, &sources) + &position))) {
            return None;
        }

        let changes = sheet.finish();
        let is_small = tokens::estimate(&changes) <= ALWAYS_SMALL || changes.len() * 2 <= self.whole().len();
        is_small.then_some(changes)
    }

    fn add_appeared(&self, sheet: &mut Sheet<'_>, appeared: &[usize], told: &str) -> bool {
        let told: HashSet<&str> = told.lines().map(str::trim_start).collect();
        let is_news = |&index: &usize| {
            let mut line = String::new();
            self.entries[index].line.write(0, Offer::Likely, &mut line);
            [appeared.first(), appeared.last()].contains(&Some(&index)) || !told.contains(line.trim_end())
        };
        let news: Vec<usize> = appeared.iter().copied().filter(is_news).collect();
        let (heading, lines) = match appeared.len() - news.len() {
            ..=MOST_REPEATED => ("Now on screen:".to_owned(), appeared),
            known => (format!("Now on screen, with {known} lines between these that were shown before:"), &news[..]),
        };
        lines.iter().enumerate().all(|(nth, &index)| sheet.add((nth == 0).then_some(&heading), index, Offer::Likely))
    }

    /// Says where each run of new lines is, unless it starts with a control that has only changed.
    fn add_new(&self, sheet: &mut Sheet<'_>, earlier: &Self, sources: &[Option<usize>]) -> bool {
        let before: HashMap<Ref, &Line> = earlier.lines().filter_map(|line| Some((line.target?, line))).collect();
        let mut heading = Some("# New or changed:\n".to_owned());
        let is_new =
            |(index, entry): &(usize, &Entry)| sources[*index].is_none() && entry.line.place != Place::Unlisted;
        self.entries.iter().enumerate().filter(is_new).all(|(index, entry)| {
            let Entry { line, parent, .. } = entry;
            let old = line.target.and_then(|target| before.get(&target));
            let has_only_changed = old.is_some_and(|old| content(old) != content(line) || old.states != line.states);
            let previous = index.checked_sub(1).filter(|&at| sources[at].is_some() && Some(at) != *parent);
            let anchor = previous.filter(|_| !has_only_changed).map_or("", |at| self.entries[at].line.words());
            let mut lead = heading.take().unwrap_or_default();
            if !anchor.is_empty() {
                lead.push_str("# After ");
                push_defused(&mut lead, tokens::clip(anchor, 10));
                lead.push_str(":\n");
            }
            sheet.add_text(&lead) && sheet.add(None, index, Offer::Likely)
        })
    }

    /// Written without their refs, which are of no more use.
    fn gone(&self, earlier: &Self, sources: &[Option<usize>]) -> String {
        let kept: HashSet<usize> = sources.iter().flatten().copied().collect();
        let targets: HashSet<Ref> = self.lines().filter_map(|line| line.target).collect();
        let moved: HashSet<_> =
            self.lines().zip(sources).filter(|(_, source)| source.is_none()).map(|(line, _)| content(line)).collect();
        let is_gone = |(index, line): &(usize, &Line)| {
            let lives_on = kept.contains(index) || line.target.is_some_and(|target| targets.contains(&target));
            !lives_on
                && !moved.contains(&content(line))
                && line.place != Place::Unlisted
                && (line.target.is_some() || !line.words().is_empty())
        };
        let gone: Vec<&Line> = earlier.lines().enumerate().filter(is_gone).map(|(_, line)| line).collect();
        let mut text = String::from(if gone.is_empty() { "" } else { "# Gone:\n" });
        for line in gone.iter().take(MOST_GONE) {
            let brief = |text| tokens::clip(text, 20).to_owned();
            Line { name: brief(&line.name), text: brief(&line.text), ..Line::new(line.role, line.place) }.write(
                0,
                Offer::Nothing,
                &mut text,
            );
        }
        if gone.len() > MOST_GONE {
            text.push_str(&format!("# … and {} more lines.\n", gone.len() - MOST_GONE));
        }
        text
    }
}

fn content(line: &Line) -> (&str, &str, &str) {
    (if line.is_text() { "" } else { line.role }, &line.name, &line.text)
}

/// For each new line, the old line that it repeats. Lines that have moved count as new.
fn align(old: &[Entry], new: &[Entry]) -> Vec<Option<usize>> {
    fn key<'e>(entries: &'e [Entry], entry: &'e Entry) -> impl Eq + std::hash::Hash + 'e {
        let Entry { line, parent, .. } = entry;
        let element = line.target.or(line.spares.first().map(|spare| spare.target).filter(|_| line.words().is_empty()));
        (content(line), &line.states, element, parent.and_then(|parent| entries[parent].line.target))
    }
    let same = |(a, b): &(&Entry, &Entry)| key(old, a) == key(new, b);
    let start = old.iter().zip(new).take_while(same).count();
    let end = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(same).count();

    let mut unclaimed: HashMap<_, Vec<usize>> = HashMap::new();
    for index in (start..old.len() - end).rev() {
        unclaimed.entry(key(old, &old[index])).or_default().push(index);
    }
    let middle: Vec<_> =
        new[start..new.len() - end].iter().map(|entry| unclaimed.get_mut(&key(new, entry))?.pop()).collect();
    (0..start).map(Some).chain(longest_rise(&middle)).chain((old.len() - end..old.len()).map(Some)).collect()
}

/// Keeps a longest increasing subsequence, by patience sorting, and blanks the rest.
fn longest_rise(values: &[Option<usize>]) -> Vec<Option<usize>> {
    let mut tops: Vec<usize> = Vec::new();
    let mut before = vec![None; values.len()];
    for (index, value) in values.iter().enumerate().filter(|(_, value)| value.is_some()) {
        let pile = tops.partition_point(|&top| values[top] < *value);
        before[index] = pile.checked_sub(1).map(|pile| tops[pile]);
        match tops.get_mut(pile) {
            Some(top) => *top = index,
            None => tops.push(index),
        }
    }
    let mut kept = vec![None; values.len()];
    for index in std::iter::successors(tops.last().copied(), |&index| before[index]) {
        kept[index] = values[index];
    }
    kept
}
