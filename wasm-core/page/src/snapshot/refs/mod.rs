//! The names by which the model points at elements.

mod binding;

use std::{collections::BTreeMap, fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use url::Url;

use self::binding::Binding;
use super::Locator;
use crate::facts::Handle;

/// What the model calls an element: `e7`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Ref(pub u32);

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a ref. Give one from the snapshot, such as e7")]
pub struct NotARef(String);

/// Gives each element one ref, which it keeps when the page draws it anew. No ref is ever given to another.
#[derive(Debug)]
pub struct Refs {
    next: u32,
    known: BTreeMap<Ref, Known>,
    /// How many snapshots there have been.
    now: u32,
    /// The last one's address, without its query.
    address: String,
}

#[derive(Debug)]
struct Known {
    handle: Handle,
    locator: Locator,
    /// The last snapshot that had it.
    seen: u32,
    /// Where it came among that snapshot's elements.
    position: usize,
}

/// For this many snapshots, an element that has left the page gets its ref back when it returns.
const MEMORY: u32 = 60;
/// Past this many elements, those that are not on the page are forgotten sooner.
const MOST_KNOWN: usize = 20_000;

impl Refs {
    /// For a task that resumes, and must not reuse the refs that it gave out before.
    pub fn starting_at(first: u32) -> Self {
        Self { next: first.max(1), known: BTreeMap::new(), now: 0, address: String::new() }
    }

    pub fn next_unused(&self) -> u32 {
        self.next
    }

    /// The element as the last snapshot that had it found it. `None` once its node shows something else.
    pub fn handle(&self, reference: Ref) -> Option<Handle> {
        self.known.get(&reference).map(|known| known.handle)
    }

    /// The ref of an element of the last snapshot.
    pub fn reference(&self, element: Handle) -> Option<Ref> {
        self.known.iter().find(|(_, known)| known.handle == element && known.seen == self.now).map(|(it, _)| *it)
    }

    pub fn locator(&self, reference: Ref) -> Option<&Locator> {
        self.known.get(&reference).map(|known| &known.locator)
    }

    /// The elements of the last snapshot, in its order.
    pub fn present(&self) -> Vec<(Ref, &Locator)> {
        let mut present: Vec<_> = self.known.iter().filter(|(_, known)| known.seen == self.now).collect();
        present.sort_by_key(|(_, known)| known.position);
        present.into_iter().map(|(reference, known)| (*reference, &known.locator)).collect()
    }

    /// The refs of a new snapshot's elements.
    pub(super) fn bind(&mut self, url: Option<&Url>, elements: Vec<(Handle, Locator)>) -> Vec<Ref> {
        self.now = self.now.saturating_add(1);
        let halves = url.map_or("", Url::as_str).split('#');
        let address: String = halves.filter_map(|half| half.split('?').next()).collect();
        let has_moved = std::mem::replace(&mut self.address, address) != self.address;
        let Binding { refs, stale, .. } = Binding::new(self, &elements, has_moved);
        // Their nodes show other things now, or have twins.
        self.known.retain(|reference, _| !stale.contains(reference));
        let given = elements.into_iter().zip(refs).enumerate().map(|(position, ((handle, mut locator), reference))| {
            let reference = reference.unwrap_or(Ref(self.next));
            self.next = self.next.max(reference.0.saturating_add(1));
            // The last of a list is still one of its rows, and no other may take its place.
            let was_listed = self.known.get(&reference).is_some_and(|known| known.locator.lead > 0);
            locator.lead = locator.lead.max(was_listed.into());
            self.known.insert(reference, Known { handle, locator, seen: self.now, position });
            reference
        });
        let given = given.collect();
        let memory = if self.known.len() > MOST_KNOWN { 2 } else { MEMORY };
        self.known.retain(|_, known| self.now - known.seen < memory);
        given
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

impl From<Ref> for String {
    fn from(reference: Ref) -> Self {
        reference.to_string()
    }
}

impl TryFrom<String> for Ref {
    type Error = NotARef;

    fn try_from(written: String) -> Result<Self, NotARef> {
        written.parse()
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
        assert_eq!([(); 2].map(|()| refs.bind(None, vec![(handle, Locator::default())])), [[Ref(40)]; 2]);
        assert_eq!([refs.handle(Ref(39)), refs.handle(Ref(40)), refs.handle(Ref(41))], [None, Some(handle), None]);
        assert_eq!(refs.next_unused(), 41);
    }
}
