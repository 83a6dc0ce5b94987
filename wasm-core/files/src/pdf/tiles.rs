//! Finds the glyphs near a fill without going through them all, since a table may shade each of its cells.

use std::collections::BTreeMap;

use super::bounds::Bounds;

/// In points.
const SIDE: f64 = 16.0;

/// Indexes, by row and then by column.
#[derive(Default)]
pub struct Tiles(BTreeMap<i32, BTreeMap<i32, Vec<usize>>>);

impl Tiles {
    pub fn add(&mut self, index: usize, (x, y): (f64, f64)) {
        self.0.entry(tile(y)).or_default().entry(tile(x)).or_default().push(index);
    }

    pub fn near(&self, place: Bounds) -> impl Iterator<Item = usize> {
        let between = |from, to| tile(from)..=tile(to).max(tile(from));
        let rows = self.0.range(between(place.bottom, place.top));
        rows.flat_map(move |(_, row)| row.range(between(place.left, place.right))).flat_map(|(_, tile)| tile).copied()
    }
}

fn tile(at: f64) -> i32 {
    (at / SIDE).floor() as i32
}
