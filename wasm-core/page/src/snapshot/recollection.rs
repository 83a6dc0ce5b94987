//! What a reader has been shown of a page, so that it need be told only what is new.

use std::{
    collections::HashSet,
    hash::{DefaultHasher, Hash, Hasher},
    rc::Rc,
};

use url::{Position, Url};

use super::{Snapshot, line::Line, sheet::Print};
use crate::tokens;

const MOST_VIEWS: usize = 8;
/// Shares of a page's lines. With the first it is laid out like another, and with the second it is that page.
const ALIKE: f32 = 0.6;
const THE_SAME: f32 = 0.85;
/// In lines. The pages of a smaller site are alike by their menu alone.
const SMALLEST_APP: usize = 40;

#[derive(Debug, Default)]
pub struct Recollection {
    /// The last snapshot of each address and dialog, the latest last.
    views: Vec<Rc<Snapshot>>,
    /// Hashes of the lines that were written out.
    lines: HashSet<u64>,
    /// Hashes of what the dialogs so far have said.
    dialogs: HashSet<u64>,
    /// The tokens of the differences since a page was last laid out.
    differences: usize,
    is_self_contained: bool,
}

impl Recollection {
    /// The first part of the snapshot, as if nothing had been shown before.
    pub fn show_whole(&mut self, snapshot: &Rc<Snapshot>, budget: usize) -> String {
        (self.differences, self.is_self_contained) = (0, true);
        self.remember(snapshot, snapshot.first_part(budget, &[]))
    }

    /// As little as lets the reader know the snapshot: a difference, or its first part without what it knows.
    pub fn show_news(&mut self, snapshot: &Rc<Snapshot>, budget: usize) -> String {
        let last = self.views.iter().rfind(|view| view.shares_document_with(snapshot));
        let Some((last, latest)) = last.cloned().zip(self.views.last().cloned()) else {
            return self.show_whole(snapshot, budget);
        };
        self.is_self_contained = false;
        let room = budget.saturating_sub(self.differences);
        let is_known = |line: &Line| self.lines.contains(&digest(line));
        let since = |earlier: &Rc<Snapshot>| {
            let mut changes = snapshot.changes_since(earlier, &is_known, room)?;
            changes.text.insert_str(0, &reminder(earlier, &latest));
            Some(changes)
        };
        let same_view = self.views.iter().rfind(|view| view.is_same_view(snapshot) && !Rc::ptr_eq(view, &last));
        let changes = [Some(&last), same_view].into_iter().flatten().filter_map(since).min_by_key(|it| it.text.len());

        let print = match changes {
            Some(changes) if changes.is_small() && self.views.iter().any(|view| view.is_same_view(snapshot)) => changes,
            changes => {
                let like = self.views.iter().rfind(|view| snapshot.share_in(view) >= ALIKE).unwrap_or(&latest);
                let unchanged = snapshot.unchanged_since(like, &is_known);
                let layout = snapshot.first_part(budget, &unchanged);
                // A layout may end before it comes to a row that has changed.
                let is_told = |index: &usize| unchanged[*index] || layout.entries.contains(index);
                let is_better =
                    |changes: &Print| changes.text.len() <= layout.text.len() || !changes.entries.iter().all(is_told);
                changes.filter(is_better).unwrap_or(layout)
            }
        };
        self.differences = if print.is_layout { 0 } else { self.differences + tokens::estimate(&print.text) };
        self.remember(snapshot, print)
    }

    /// What has changed in a view since it was last shown, if that is brief. For one that is about to be left.
    pub fn show_parting(&mut self, snapshot: &Rc<Snapshot>, budget: usize) -> Option<String> {
        let last = self.views.iter().rfind(|view| view.is_same_view(snapshot))?;
        let changes = snapshot.changes_since(last, &|_| true, budget).filter(|changes| !changes.text.is_empty())?;
        Some(self.remember(snapshot, changes))
    }

    /// Whether the reader has been shown this page before, much as it is now.
    pub fn knows(&self, snapshot: &Snapshot) -> bool {
        let is_it = |view: &Rc<Snapshot>| {
            (view.is_same_view(snapshot) || view.is_start_of(snapshot)) && snapshot.share_in(view) >= THE_SAME
        };
        self.views.iter().any(is_it)
    }

    /// Whether what was shown last makes sense without what was shown before it.
    pub fn is_self_contained(&self) -> bool {
        self.is_self_contained
    }

    /// Whether a modal dialog is open that says something other than those shown so far did.
    pub fn has_new_dialog(&self, snapshot: &Snapshot) -> bool {
        let is_open_still = self.views.last().is_some_and(|last| last.dialog == snapshot.dialog);
        snapshot.dialog.is_some() && !is_open_still && !self.dialogs.contains(&question(snapshot))
    }

    /// Whether the snapshot has words that the last one lacked. A clock's new digits are none.
    pub fn has_new_words(&self, snapshot: &Snapshot) -> bool {
        let words = |snapshot: &Snapshot| -> HashSet<String> {
            let letters = |line: &Line| {
                [&line.name, &line.text]
                    .map(|it| it.chars())
                    .into_iter()
                    .flatten()
                    .filter(|c| c.is_alphabetic())
                    .collect()
            };
            snapshot.lines().filter(|line| line.is_listed()).map(letters).collect()
        };
        self.views.last().is_none_or(|last| !words(snapshot).is_subset(&words(last)))
    }

    fn remember(&mut self, snapshot: &Rc<Snapshot>, print: Print) -> String {
        self.lines.extend(print.entries.iter().map(|&index| digest(&snapshot.entries[index].line)));
        self.dialogs.extend(snapshot.dialog.is_some().then(|| question(snapshot)));
        self.views.retain(|view| !view.is_same_view(snapshot));
        self.views.drain(..self.views.len().saturating_sub(MOST_VIEWS - 1));
        self.views.push(snapshot.clone());
        print.text
    }
}

impl Snapshot {
    /// Whether `other` is this page still, though the app has since written its route after the `#`.
    fn is_start_of(&self, other: &Self) -> bool {
        let headings = |snapshot: &'_ Self| -> Vec<String> {
            snapshot.lines().filter(|line| line.role == "heading").map(|line| line.name.clone()).collect()
        };
        let unrouted = other.url.as_ref().map(|url| &url[..Position::AfterQuery]);
        (self.document, &self.dialog, self.url.as_ref().map(Url::as_str)) == (other.document, &other.dialog, unrouted)
            && self.entries.len() >= SMALLEST_APP
            && self.share_in(other) >= THE_SAME
            && headings(self) == headings(other)
    }

    /// Whether both show one address of one document, under the same dialog.
    pub fn is_same_view(&self, other: &Self) -> bool {
        (self.document, &self.url, &self.dialog) == (other.document, &other.url, &other.dialog)
    }
}

/// Says what a difference is from, unless that is the page as it was last shown.
fn reminder(earlier: &Rc<Snapshot>, last: &Rc<Snapshot>) -> String {
    let what = match (&earlier.dialog, &last.dialog) {
        _ if Rc::ptr_eq(earlier, last) => return String::new(),
        (None, Some(_)) if earlier.url == last.url => "The dialog has closed. The page is as it was before it",
        (Some(_), _) => "This dialog is open again, as you last saw it",
        (None, _) => "The page is as you last saw it at this address",
    };
    format!("# {what}, but for anything below.\n")
}

fn digest(line: &Line) -> u64 {
    let mut hasher = DefaultHasher::new();
    (line.role, &line.name, &line.states, &line.text, line.reference()).hash(&mut hasher);
    hasher.finish()
}

/// A hash of a dialog's title and prose, and of the names of its controls.
fn question(snapshot: &Snapshot) -> u64 {
    let mut hasher = DefaultHasher::new();
    let end = snapshot.entries.iter().skip(1).position(|entry| entry.depth == 0).map_or(usize::MAX, |at| at + 1);
    for line in snapshot.lines().take(end) {
        (if line.target.is_some() { &line.name } else { line.words() }).hash(&mut hasher);
    }
    hasher.finish()
}
