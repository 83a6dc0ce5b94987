//! Counts the items of a Word document's lists.

use std::collections::HashMap;

use roxmltree::Node;

use crate::package::Xml;

#[derive(Default)]
pub struct Numbering<'x> {
    /// For each list and depth, its first number. Bullets have none.
    starts: HashMap<(&'x str, usize), u32>,
    counts: HashMap<(&'x str, usize), u32>,
}

impl<'x> Numbering<'x> {
    pub fn of(root: Node<'x, 'x>) -> Self {
        let kinds: HashMap<_, _> = root.all("abstractNum").map(|kind| (kind.attr("abstractNumId"), kind)).collect();
        let mut starts = HashMap::new();
        for list in root.all("num") {
            let Some((id, kind)) = list.attr("numId").zip(kinds.get(&list.value("abstractNumId"))) else { continue };
            for level in kind.all("lvl").filter(|level| !matches!(level.value("numFmt"), Some("bullet" | "none"))) {
                let changed = list.all("lvlOverride").find(|changed| changed.attr("ilvl") == level.attr("ilvl"));
                let start = changed.and_then(|changed| changed.value("startOverride")).or(level.value("start"));
                let depth = level.attr("ilvl").and_then(|depth| depth.parse().ok()).unwrap_or(0);
                starts.insert((id, depth), start.and_then(|start| start.parse().ok()).unwrap_or(1));
            }
        }
        Self { starts, ..Self::default() }
    }

    /// The number of the list's next item. The lists within it begin anew.
    pub fn next(&mut self, list: &'x str, depth: usize) -> Option<u32> {
        self.counts.retain(|&(other, below), _| other != list || below <= depth);
        let start = *self.starts.get(&(list, depth))?;
        Some(*self.counts.entry((list, depth)).and_modify(|count| *count = count.saturating_add(1)).or_insert(start))
    }
}
