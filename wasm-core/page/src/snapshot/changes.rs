//! The difference between two snapshots of one document.

use foldhash::{HashMap, HashSet};

use super::{
    Entry, Ref, Snapshot,
    line::{Detail, Line, Marks, Place, push_defused},
    sheet::{Print, Sheet},
};
use crate::tokens;

/// Lines that are gone matter less than new ones, so only this many are written out.
const MOST_GONE: usize = 6;
/// If scrolling brings more lines than this that the reader has had already, only the first and last are repeated.
const MOST_REPEATED: usize = 12;
const SHORTEST_TOOLBAR: usize = 5;
/// In tokens. A difference below this is small on any page.
const ALWAYS_SMALL: usize = 150;

/// Whether the reader has been shown a line.
pub type IsKnown<'a> = &'a dyn Fn(&Line) -> bool;

impl Print {
    pub fn is_small(&self) -> bool {
        tokens::estimate(&self.text) <= ALWAYS_SMALL
    }
}

impl Snapshot {
    /// What is new, changed or gone, and what scrolling has brought on screen. Empty if nothing is.
    ///
    /// `None` for another document or dialog, or if it would take over half of `budget` or leave too much unsaid.
    pub(super) fn changes_since(&self, earlier: &Self, is_known: IsKnown<'_>, budget: usize) -> Option<Print> {
        if (self.document, &self.dialog) != (earlier.document, &earlier.dialog) {
            return None;
        }
        let sources = align(&earlier.entries, &self.entries);
        let gone = self.gone(earlier, &sources);
        // The reader could not tell which of the old lines are left.
        if gone.len() > 2 * MOST_GONE && !is_one_stretch(&gone) {
            return None;
        }
        let mut sheet = Sheet::sparse(&self.entries, budget / 2);
        let is_on_screen = |entry: &Entry| entry.line.place == Place::OnScreen;
        let has_scrolled = self.scrolling != earlier.scrolling;
        let has_appeared = |&index: &usize| {
            let was_off_screen = sources[index].is_some_and(|source| !is_on_screen(&earlier.entries[source]));
            has_scrolled && was_off_screen && is_on_screen(&self.entries[index])
        };
        let appeared: Vec<usize> = (0..self.entries.len()).filter(has_appeared).collect();
        let position = self.position().filter(|_| self.scrolled != earlier.scrolled).unwrap_or_default();
        let fits = self.add_new(&mut sheet, earlier, &sources)
            && self.add_appeared(&mut sheet, &appeared, is_known)
            && sheet.add_text(&(earlier.list_as_gone(&gone) + &position));
        fits.then(|| sheet.finish())
    }

    /// The share of its lines that stand in `other` too.
    pub(super) fn share_in(&self, other: &Self) -> f32 {
        let sources = align(&other.entries, &self.entries);
        self.listed().filter(|&index| sources[index].is_some()).count() as f32 / self.listed().count().max(1) as f32
    }

    /// For each line, whether the reader has had it and it stands where it did.
    pub(super) fn unchanged_since(&self, earlier: &Self, is_known: IsKnown<'_>) -> Vec<bool> {
        let sources = align(&earlier.entries, &self.entries);
        // What is ticked or chosen tells one record's form from the next.
        let is_chosen = |line: &Line| ["[checked]", "[selected]"].iter().any(|state| line.states.contains(state));
        // A stretch that is "as before" must not span a row that has gone.
        let follows_gap = |index: usize| {
            let pair = index.checked_sub(1).and_then(|previous| sources[previous]).zip(sources[index]);
            pair.is_some_and(|(previous, source)| source > previous + 1)
        };
        let is_unchanged = |(index, line): (usize, &Line)| {
            sources[index].is_some() && !follows_gap(index) && is_known(line) && !is_chosen(line)
        };
        self.lines().enumerate().map(is_unchanged).collect()
    }

    fn add_appeared(&self, sheet: &mut Sheet<'_>, appeared: &[usize], is_known: IsKnown<'_>) -> bool {
        let is_news = |&index: &usize| {
            [appeared.first(), appeared.last()].contains(&Some(&index)) || !is_known(&self.entries[index].line)
        };
        let news: Vec<usize> = appeared.iter().copied().filter(is_news).collect();
        let (heading, lines) = match appeared.len() - news.len() {
            ..=MOST_REPEATED => ("Now on screen:".to_owned(), appeared),
            known => (format!("Now on screen, with {known} lines between these that were shown before:"), &news[..]),
        };
        lines.iter().enumerate().all(|(nth, &index)| sheet.add((nth == 0).then_some(&heading), index))
    }

    /// Says where each run of new lines is, unless it starts with a control that has only changed.
    fn add_new(&self, sheet: &mut Sheet<'_>, earlier: &Self, sources: &[Option<usize>]) -> bool {
        let before: HashMap<Ref, &Line> = earlier.lines().filter_map(|line| Some((line.target?, line))).collect();
        let toolbars = self.new_toolbars(sources);
        let mut heading = Some("# New or changed:\n".to_owned());
        let is_mere_frame = |index: usize| {
            let Entry { line, .. } = &self.entries[index];
            let holds_old = self.entries.get(index + 1).is_some_and(|next| next.parent == Some(index))
                && sources[index + 1].is_some();
            holds_old && line.target.is_none() && caption(line).is_empty() && line.states.is_empty()
        };
        self.listed().filter(|&index| sources[index].is_none() && !is_mere_frame(index)).all(|index| {
            let Entry { line, parent, depth } = &self.entries[index];
            let old = line.target.and_then(|target| before.get(&target));
            let has_only_changed = old.is_some_and(|old| content(old) != content(line) || old.states != line.states);
            let follows_old = index.checked_sub(1).is_some_and(|at| sources[at].is_some() && Some(at) != *parent);
            let previous = self.entries[..index].iter().rfind(|entry| entry.depth <= *depth);
            let anchor = previous
                .filter(|_| follows_old && !has_only_changed && !toolbars.contains(&index))
                .map_or("", |entry| caption(&entry.line));
            let mut lead = heading.take().unwrap_or_default();
            if !anchor.is_empty() {
                lead.push_str("# After ");
                push_defused(&mut lead, tokens::clip(anchor, 10));
                lead.push_str(":\n");
            }
            sheet.add_text(&lead)
                && match toolbars.contains(&index) {
                    _ if has_only_changed => sheet.add_alone(index, Detail::Usual),
                    true => sheet.add_packed(index),
                    false => sheet.add(None, index),
                }
        })
    }

    /// The new buttons that stand in a long row, as those do that a selection brings up.
    fn new_toolbars(&self, sources: &[Option<usize>]) -> HashSet<usize> {
        let is_button = |&index: &usize| {
            let line = &self.entries[index].line;
            let is_leaf = self.entries.get(index + 1).is_none_or(|next| next.parent != Some(index));
            sources[index].is_none() && line.role == "button" && line.target.is_some() && is_leaf
        };
        let buttons: Vec<usize> = self.listed().filter(is_button).collect();
        let rows =
            buttons.chunk_by(|&one, &next| one + 1 == next && self.entries[one].parent == self.entries[next].parent);
        rows.filter(|row| row.len() >= SHORTEST_TOOLBAR).flatten().copied().collect()
    }

    /// The lines of `earlier` that have left, but not those that left with their parent.
    fn gone(&self, earlier: &Self, sources: &[Option<usize>]) -> Vec<(usize, usize)> {
        let kept: HashSet<usize> = sources.iter().flatten().copied().collect();
        let listed = || self.lines().zip(sources).filter(|(line, _)| line.is_listed());
        let targets: HashSet<Ref> = listed().filter_map(|(line, _)| line.target).collect();
        let moved: HashSet<_> =
            listed().filter(|(_, source)| source.is_none()).map(|(line, _)| content(line)).collect();
        let mut has_left = vec![false; earlier.entries.len()];
        let mut gone = Vec::new();
        let mut stretch = 0;
        for index in earlier.listed() {
            let Entry { line, parent, .. } = &earlier.entries[index];
            let lives_on = match line.target {
                Some(target) => targets.contains(&target),
                None => kept.contains(&index) || moved.contains(&content(line)),
            };
            stretch += usize::from(lives_on);
            let has_parent_left = parent.is_some_and(|parent| has_left[parent]);
            has_left[index] = !lives_on && (has_parent_left || !caption(line).is_empty());
            gone.extend((has_left[index] && !has_parent_left).then_some((index, stretch)));
        }
        gone
    }

    /// Written without their refs, which are of no more use.
    fn list_as_gone(&self, gone: &[(usize, usize)]) -> String {
        let mut text = String::from(if gone.is_empty() { "" } else { "# Gone:\n" });
        let write = |&(index, _): &(usize, usize), text: &mut String| {
            let Line { role, name, hint, text: words, place, .. } = &self.entries[index].line;
            let brief = |text| tokens::clip(text, 16).to_owned();
            let line = Line { name: brief(name), hint: hint.clone(), text: brief(words), ..Line::new(role, *place) };
            line.write(0, Detail::Least, text);
        };
        match gone {
            [first, between @ .., last] if gone.len() > MOST_GONE && is_one_stretch(gone) => {
                write(first, &mut text);
                text.push_str(&format!("# … the {} lines between …\n", between.len()));
                write(last, &mut text);
            }
            _ => gone.iter().for_each(|line| write(line, &mut text)),
        }
        text
    }
}

/// Whether no line is left between those that are gone. Each comes with the number of its stretch.
fn is_one_stretch(gone: &[(usize, usize)]) -> bool {
    gone.windows(2).all(|pair| pair[0].1 == pair[1].1)
}

/// A few words to know a line by, if it has any.
pub fn caption(line: &Line) -> &str {
    if line.name.is_empty() && !line.hint.is_empty() { &line.hint } else { line.words() }
}

fn content(line: &Line) -> (&str, &str, &str) {
    (line.role, &line.name, &line.text)
}

/// For each new line, the old line that it repeats. Lines that have moved count as new.
fn align(old: &[Entry], new: &[Entry]) -> Vec<Option<usize>> {
    fn key<'e>(entries: &'e [Entry], entry: &'e Entry) -> impl Eq + std::hash::Hash + 'e {
        let Entry { line, parent, .. } = entry;
        // A row that is offered for clicks is another row once its ref is.
        let is_pointed_at = line.words().is_empty() || line.marks.contains(Marks::OFFERED);
        let element = line.target.or(line.spares.first().map(|spare| spare.target).filter(|_| is_pointed_at));
        // A pane gets a ref, or loses it, as it comes to scroll.
        let row = parent.map(|at| &entries[at].line).filter(|row| !row.words().is_empty()).and_then(|row| row.target);
        (content(line), &line.states, element, line.is_listed(), row)
    }
    let same = |(a, b): &(&Entry, &Entry)| key(old, a) == key(new, b);
    let start = old.iter().zip(new).take_while(same).count();
    let end = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(same).count();

    let mut unclaimed: HashMap<_, Vec<usize>> = HashMap::default();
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
