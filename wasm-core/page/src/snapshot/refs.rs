//! The names by which the model points at elements.

use std::{collections::HashMap, fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::facts::Handle;

/// What the model calls an element: `e7`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Ref(pub u32);

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a ref. Give one from the snapshot, such as e7")]
pub struct NotARef(String);

/// Gives each element one ref for as long as it lives, and never reuses one.
#[derive(Debug)]
pub struct Refs {
    first: u32,
    /// In the order of their refs.
    handles: Vec<Handle>,
    refs: HashMap<Handle, Ref>,
}

impl Refs {
    /// For a task that resumes, and must not reuse the refs that it gave out before.
    pub fn starting_at(first: u32) -> Self {
        Self { first: first.max(1), handles: Vec::new(), refs: HashMap::new() }
    }

    pub fn next_unused(&self) -> u32 {
        self.first.saturating_add(self.handles.len() as u32)
    }

    pub fn handle(&self, reference: Ref) -> Option<Handle> {
        self.handles.get(reference.0.checked_sub(self.first)? as usize).copied()
    }

    pub(super) fn of(&mut self, handle: Handle) -> Ref {
        let unused = Ref(self.next_unused());
        *self.refs.entry(handle).or_insert_with(|| {
            self.handles.push(handle);
            unused
        })
    }
}

impl Default for Refs {
    fn default() -> Self {
        Self::starting_at(1)
    }
}

impl fmt::Display for Ref {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "e{}", self.0)
    }
}

impl FromStr for Ref {
    type Err = NotARef;

    /// Models also write `[ref=e7]`, `ref=e7`, `@e7` and `7`.
    fn from_str(written: &str) -> Result<Self, NotARef> {
        let bare = written.trim_matches(|character: char| !character.is_alphanumeric()).to_ascii_lowercase();
        let number = bare.trim_start_matches("ref").trim_start_matches(['=', ':', ' ', '_']).trim_start_matches('e');
        number.parse().map(Self).map_err(|_| NotARef(written.chars().take(40).collect()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ref_is_read_however_a_model_writes_it() {
        for written in ["e7", "E7", "7", "ref=e7", " [ref=e7] ", "@e7"] {
            assert_eq!(written.parse(), Ok(Ref(7)), "{written}");
        }
        for written in ["", "e", "button", "e7 e8", "e99999999999"] {
            assert!(written.parse::<Ref>().is_err(), "{written}");
        }
    }

    #[test]
    fn a_resumed_task_knows_no_earlier_ref_and_reuses_none() {
        let handle = Handle { document: 1, element: 1 };
        let mut refs = Refs::starting_at(40);
        assert_eq!([refs.of(handle), refs.of(handle)], [Ref(40); 2]);
        assert_eq!([refs.handle(Ref(39)), refs.handle(Ref(40)), refs.handle(Ref(41))], [None, Some(handle), None]);
        assert_eq!(refs.next_unused(), 41);
    }
}
