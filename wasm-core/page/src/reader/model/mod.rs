//! The learned judge of blocks. `examples/train` makes its weights.
//!
//! Linear models score each block's names, words and titles. A forest of boosted trees weighs those scores
//! with the block's shape and surroundings, and a second does so knowing what the first made of its neighbours.

mod cards;
mod context;
mod cues;
mod echoes;
mod features;
mod forest;
mod lexicon;
mod words;

use std::sync::LazyLock;

pub use self::{
    cues::{ASPECTS, Cues},
    features::{BINS, Row, Sheet},
    forest::{Batch, DEPTH, LANES, LEAF_UNIT, LEAVES, Tree},
    lexicon::{BUCKETS, Lexicon, WEIGHT_UNIT},
    words::Words,
};
use super::select::Page;

const FORESTS: usize = 2;

#[derive(Default)]
pub struct Model {
    pub lexicons: [Lexicon; ASPECTS],
    pub forests: [Vec<Tree>; FORESTS],
}

/// For each block, the chance that it is main content. One that is not in doubt has none.
pub fn judge(page: &Page) -> Vec<f32> {
    static MODEL: LazyLock<Model> = LazyLock::new(|| Model::from_bytes(include_bytes!("weights.bin")));
    let words = Words::of(page);
    let mut sheet = Sheet::of(page, &words);
    sheet.add_lexical(page, &Cues::of(page, &words), &MODEL.lexicons);
    let [first, second] = &MODEL.forests;
    let first = sheet.chances(first);
    sheet.add_context(page, &first);
    blend(&first, &sheet.chances(second))
}

/// The two forests err on different pages, so their mean is better than either.
pub fn blend(first: &[f32], second: &[f32]) -> Vec<f32> {
    first.iter().zip(second).map(|(first, second)| first.midpoint(*second)).collect()
}

pub fn chance(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

impl Model {
    /// The lexicons, then the trees of forests of equal size.
    pub fn to_bytes(&self) -> Vec<u8> {
        let weights = self.lexicons.iter().flat_map(Lexicon::bytes);
        weights.chain(self.forests.iter().flatten().flat_map(Tree::bytes)).collect()
    }

    fn from_bytes(bytes: &[u8]) -> Self {
        let (lexicons, forests) = bytes.split_at(ASPECTS * BUCKETS);
        let forest = |bytes: &[u8]| bytes.chunks_exact(Tree::BYTES).map(Tree::from_bytes).collect();
        Self { lexicons: equal_parts(lexicons).map(Lexicon::from_bytes), forests: equal_parts(forests).map(forest) }
    }
}

fn equal_parts<const N: usize>(bytes: &[u8]) -> [&[u8]; N] {
    std::array::from_fn(|part| &bytes[part * bytes.len() / N..][..bytes.len() / N])
}
