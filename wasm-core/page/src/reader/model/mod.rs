//! The learned judge of blocks. `examples/train` makes its weights.
//!
//! Two linear models score a block's markup and its words. Boosted trees then weigh those scores with
//! the block's shape and surroundings, and do so again knowing what they made of its neighbours.

mod context;
mod features;
mod lexicon;

use std::sync::LazyLock;

pub use self::{
    features::{BINS, Row, Sheet},
    lexicon::{BUCKETS, Cues},
};
use super::select::Page;

pub const DEPTH: usize = 6;
pub const LEAVES: usize = 1 << DEPTH;
const BATCH: usize = 8;
pub const FORESTS: usize = 2;
/// Weights and leaves are stored as whole numbers of this fraction of a logit.
pub const WEIGHT_UNIT: f32 = 1.0 / 32.0;
pub const LEAF_UNIT: f32 = 1.0 / 256.0;

#[derive(Default)]
pub struct Model {
    /// For markup, and for words.
    pub lexicons: [Vec<i8>; 2],
    pub forests: [Vec<Tree>; FORESTS],
}

/// A complete binary tree. Split `n` leads to `2n` or `2n + 1`, and split 0 is unused.
#[derive(Clone)]
pub struct Tree {
    /// A feature, and the highest value that goes left.
    pub splits: [[u8; 2]; LEAVES],
    pub leaves: [i8; LEAVES],
}

/// For each block, the chance that it is main content.
pub fn judge(page: &Page) -> Vec<f32> {
    static MODEL: LazyLock<Model> = LazyLock::new(|| Model::from_bytes(include_bytes!("weights.bin")));
    let mut sheet = Sheet::of(page);
    sheet.add_lexical(page, &Cues::of(page).logits(&MODEL.lexicons));
    let mut chances = Vec::new();
    for forest in &MODEL.forests {
        if !chances.is_empty() {
            sheet.add_context(page, &chances);
        }
        chances = sheet.chances(forest);
    }
    chances
}

pub fn chance(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

impl Sheet {
    pub fn chances(&self, forest: &[Tree]) -> Vec<f32> {
        let mut sums = vec![0; self.rows.len()];
        for (rows, sums) in self.rows.chunks(BATCH).zip(sums.chunks_mut(BATCH)) {
            let batch = std::array::from_fn(|at| &rows[at % rows.len()]);
            for tree in forest {
                sums.iter_mut().zip(tree.leaves_of::<BATCH>(batch)).for_each(|(sum, leaf)| *sum += i32::from(leaf));
            }
        }
        sums.into_iter().map(|sum| chance(sum as f32 * LEAF_UNIT)).collect()
    }
}

impl Tree {
    /// Takes several rows down together, so that the processor need not wait for each step.
    pub fn leaves_of<const N: usize>(&self, rows: [&Row; N]) -> [i8; N] {
        let mut places = [1; N];
        for _ in 0..DEPTH {
            for (at, row) in places.iter_mut().zip(rows) {
                let [feature, limit] = self.splits[*at % LEAVES];
                *at = 2 * *at + usize::from(row[usize::from(feature)] > limit);
            }
        }
        places.map(|at| self.leaves[at % LEAVES])
    }
}

impl Model {
    /// The lexicons, then the trees of forests of equal size.
    pub fn to_bytes(&self) -> Vec<u8> {
        let weights = self.lexicons.iter().flatten().map(|weight| *weight as u8);
        let trees = self.forests.iter().flatten();
        weights
            .chain(trees.flat_map(|tree| tree.splits.into_iter().flatten().chain(tree.leaves.map(|leaf| leaf as u8))))
            .collect()
    }

    fn from_bytes(bytes: &[u8]) -> Self {
        let (weights, trees) = bytes.split_at(2 * BUCKETS);
        let tree = |bytes: &[u8]| Tree {
            splits: std::array::from_fn(|at| [bytes[2 * at], bytes[2 * at + 1]]),
            leaves: std::array::from_fn(|at| bytes[2 * LEAVES + at] as i8),
        };
        let forest = |at: usize| {
            trees[at * trees.len() / FORESTS..][..trees.len() / FORESTS].chunks_exact(3 * LEAVES).map(tree).collect()
        };
        let lexicon = |at: usize| weights[at * BUCKETS..][..BUCKETS].iter().map(|weight| *weight as i8).collect();
        Self { lexicons: std::array::from_fn(lexicon), forests: std::array::from_fn(forest) }
    }
}
