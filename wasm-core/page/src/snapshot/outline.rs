//! A snapshot's lines as data, for code that must tell what an action did without a model to read them.

use super::{Ref, Snapshot, line::Place, rows};

#[derive(Debug, Clone, Copy)]
pub struct Seen<'s> {
    pub role: &'static str,
    pub name: &'s str,
    /// A field's value, a row's cells, or plain text.
    pub text: &'s str,
    /// As written: ` [checked] [level=1]`.
    pub states: &'s str,
    pub target: Option<Ref>,
    /// It is a row of a list or a table, or is in one.
    pub is_in_row: bool,
    /// It is an alert or a status, or is in one.
    pub is_announced: bool,
    pub is_in_dialog: bool,
}

impl Snapshot {
    /// All but the unlisted rest of long lists of options.
    pub fn outline(&self) -> impl Iterator<Item = Seen<'_>> {
        self.entries.iter().enumerate().filter(|(_, entry)| entry.line.place != Place::Unlisted).map(
            |(index, entry)| {
                let lineage = std::iter::successors(Some(index), |&inner| self.entries[inner].parent);
                let is_in = |roles: &[&str]| lineage.clone().any(|at| roles.contains(&self.entries[at].line.role));
                let line = &entry.line;
                Seen {
                    role: line.role,
                    name: &line.name,
                    text: &line.text,
                    states: &line.states,
                    target: line.target,
                    is_in_row: is_in(&["row", "listitem", "option", "article", rows::GROUP]),
                    is_announced: is_in(&["alert", "status", "log"]),
                    is_in_dialog: is_in(&["dialog", "alertdialog"]),
                }
            },
        )
    }

    /// Whether a modal dialog covers the page.
    pub fn has_modal(&self) -> bool {
        self.dialog.is_some()
    }
}

impl Seen<'_> {
    pub fn has_state(&self, state: &str) -> bool {
        self.states.split(['[', ']']).any(|own| own == state)
    }
}
