//! The learned judge of blocks. `examples/train` makes its weights.
//!
//! Linear models score each block's names, words and titles. A forest of boosted trees weighs those scores
//! with the block's shape and surroundings, and a network does so knowing what the forest made of its neighbours.

mod cards;
mod context;
mod course;
mod cues;
mod echoes;
mod features;
mod forest;
mod lexicon;
mod network;
mod words;

use std::sync::LazyLock;

pub use self::{
    cues::{ASPECTS, Cues},
    features::{BINS, Row, Sheet},
    forest::{Batch, DEPTH, LANES, LEAF_UNIT, LEAVES, TREES, Tree},
    lexicon::{BUCKETS, Lexicon, WEIGHT_UNIT},
    network::{Network, Units, add_scaled},
    words::Words,
};
use super::select::Page;

pub struct Model {
    pub lexicons: [Lexicon; ASPECTS],
    pub forest: Vec<Tree>,
    pub network: Network,
}

/// For each block, the chance that it is main content. One that is not in doubt has none.
pub fn judge(page: &Page) -> Vec<f32> {
    static MODEL: LazyLock<Model> = LazyLock::new(|| Model::from_bytes(include_bytes!("weights.bin")));
    let words = Words::of(page);
    let mut sheet = Sheet::of(page, &words);
    sheet.add_lexical(page, &Cues::of(page, &words), &MODEL.lexicons);
    let first = sheet.chances(&MODEL.forest);
    sheet.add_context(page, &first);
    blend(&first, &MODEL.network.chances(&sheet))
}

/// The forest and the network err on different pages, so their mean is better than either.
pub fn blend(first: &[f32], second: &[f32]) -> Vec<f32> {
    first.iter().zip(second).map(|(first, second)| first.midpoint(*second)).collect()
}

pub fn chance(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

impl Model {
    pub fn to_bytes(&self) -> Vec<u8> {
        let lexicons = self.lexicons.iter().flat_map(Lexicon::bytes);
        lexicons.chain(self.forest.iter().flat_map(Tree::bytes)).chain(self.network.bytes()).collect()
    }

    fn from_bytes(bytes: &[u8]) -> Self {
        let (lexicons, rest) = bytes.split_at(ASPECTS * BUCKETS);
        let (forest, network) = rest.split_at(TREES * Tree::BYTES);
        Self {
            lexicons: std::array::from_fn(|aspect| Lexicon::from_bytes(&lexicons[aspect * BUCKETS..][..BUCKETS])),
            forest: forest.chunks_exact(Tree::BYTES).map(Tree::from_bytes).collect(),
            network: Network::from_bytes(network),
        }
    }
}
