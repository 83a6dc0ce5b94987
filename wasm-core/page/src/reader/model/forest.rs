//! Boosted trees that ask one question at each level, so that many blocks can go down a tree at once.

use super::{Row, Sheet, chance};

pub const TREES: usize = 200;
pub const DEPTH: usize = 6;
pub const LEAVES: usize = 1 << DEPTH;
/// Leaves are stored as whole numbers of this fraction of a logit.
pub const LEAF_UNIT: f32 = 1.0 / 512.0;
/// The blocks in a batch.
pub const LANES: usize = 32;

#[derive(Clone)]
pub struct Tree {
    /// For each level, a feature and the highest value that goes left.
    pub splits: [[u8; 2]; DEPTH],
    pub leaves: [i8; LEAVES],
}

/// Rows turned into columns, which vector instructions can compare whole.
pub struct Batch([[u8; LANES]; size_of::<Row>()]);

impl Sheet {
    /// For each block of the page, the chance that it is main content.
    pub fn chances(&self, forest: &[Tree]) -> Vec<f32> {
        self.by_block(self.rows.chunks(LANES).flat_map(|rows| Batch::of(rows).logits(forest)).map(chance))
    }
}

impl Batch {
    pub fn of<'r>(rows: impl IntoIterator<Item = &'r Row>) -> Self {
        let mut columns = [[0; LANES]; size_of::<Row>()];
        for (lane, row) in (0..LANES).zip(rows) {
            columns.iter_mut().zip(row).for_each(|(column, value)| column[lane] = *value);
        }
        Self(columns)
    }

    pub fn logits(&self, forest: &[Tree]) -> [f32; LANES] {
        let mut sums = [0; LANES];
        for tree in forest {
            for (sum, leaf) in sums.iter_mut().zip(self.leaves(tree)) {
                *sum += i32::from(tree.leaves[usize::from(leaf) % LEAVES]);
            }
        }
        sums.map(|sum| sum as f32 * LEAF_UNIT)
    }

    /// Inlined, it is merged with the look-up of leaves and no longer vectorised.
    #[inline(never)]
    fn leaves(&self, tree: &Tree) -> [u8; LANES] {
        let mut leaves = [0; LANES];
        for [feature, limit] in tree.splits {
            for (leaf, value) in leaves.iter_mut().zip(&self.0[usize::from(feature)]) {
                *leaf = 2 * *leaf + u8::from(*value > limit);
            }
        }
        leaves
    }
}

impl Tree {
    pub(super) const BYTES: usize = 2 * DEPTH + LEAVES;

    pub(super) fn bytes(&self) -> impl Iterator<Item = u8> {
        self.splits.into_iter().flatten().chain(self.leaves.map(i8::cast_unsigned))
    }

    pub(super) fn from_bytes(bytes: &[u8]) -> Self {
        Self {
            splits: std::array::from_fn(|level| [bytes[2 * level], bytes[2 * level + 1]]),
            leaves: std::array::from_fn(|leaf| bytes[2 * DEPTH + leaf].cast_signed()),
        }
    }
}
