//! The snapshot view: a page as an accessibility tree with refs.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone)]
pub struct Snapshot;

/// What the model calls an element: `e7`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Ref(pub u32);

/// What the content script calls an element.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Handle {
    /// Drawn at random for each document in each frame, so a navigation makes handles stale.
    pub document: u32,
    pub element: u32,
}

/// Gives each element one ref for as long as it lives, and never reuses one.
#[derive(Debug, Default)]
pub struct Refs;
