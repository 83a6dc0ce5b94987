//! The words in and around each block, hashed into buckets that each have a weight.

use std::ops::Range;

use super::WEIGHT_UNIT;
use crate::{
    document::{Node, name},
    reader::select::{Page, name_words},
};

pub const BUCKETS: usize = 1 << 14;

const ANCESTORS: usize = 10;
const CUES_PER_ELEMENT: usize = 12;
const WORDS: usize = 20;

/// For each block, the buckets of its markup and those of its words.
pub struct Cues(pub Vec<[Vec<u16>; 2]>);

impl Cues {
    pub fn of(page: &Page) -> Self {
        let mut names = Names { hashes: Vec::new(), by_node: vec![0..0; page.layout.document.node_count()] };
        Self(
            (0..page.blocks.len())
                .map(|index| [markup(page, index, &mut names), words(&page.blocks[index].text)])
                .collect(),
        )
    }

    /// How much each of a block's cues counts, so that having many does not make a block extreme.
    pub fn scale(cues: &[u16]) -> f32 {
        1.0 / (cues.len() as f32).sqrt()
    }

    pub fn logits(&self, lexicons: &[Vec<i8>; 2]) -> Vec<[f32; 2]> {
        let logit = |cues: &[u16], weights: &[i8]| {
            let sum: i32 = cues.iter().map(|bucket| i32::from(weights[usize::from(*bucket)])).sum();
            sum as f32 * WEIGHT_UNIT * Self::scale(cues)
        };
        self.0.iter().map(|cues| [0, 1].map(|kind| logit(&cues[kind], &lexicons[kind]))).collect()
    }
}

/// FNV-1a, blind to ASCII case and to which digit is which.
pub fn hash(seed: u32, text: &str) -> u32 {
    let plain = |byte: u8| if byte.is_ascii_digit() { b'0' } else { byte.to_ascii_lowercase() };
    text.bytes().fold(seed ^ 0x811c_9dc5, |hash, byte| (hash ^ u32::from(plain(byte))).wrapping_mul(0x0100_0193))
}

/// The hashed tag and names of each element, made when first needed.
struct Names {
    hashes: Vec<u32>,
    by_node: Vec<Range<u32>>,
}

impl Names {
    fn of(&mut self, node: Node) -> &[u32] {
        if self.by_node[node.index()].is_empty() {
            let start = self.hashes.len();
            self.hashes.push(hash(1, node.tag_name()));
            for attribute in [name!("role"), name!("itemprop"), name!("id"), name!("class")] {
                name_words(node.attribute(&attribute).unwrap_or_default(), |word| self.hashes.push(hash(0, word)));
            }
            self.hashes.truncate(start + CUES_PER_ELEMENT);
            self.by_node[node.index()] = start as u32..self.hashes.len() as u32;
        }
        let range = &self.by_node[node.index()];
        &self.hashes[range.start as usize..range.end as usize]
    }
}

/// A name means one thing on a small wrapper and another on one that holds much of the page.
fn markup(page: &Page, block: usize, names: &mut Names) -> Vec<u16> {
    let layout = &page.layout;
    let mut cues = Vec::with_capacity(64);
    cues.push(0);
    let mut seen = [0_u64; BUCKETS / 64];
    for node in std::iter::successors(Some(layout.homes[block]), |node| node.parent()).take(ANCESTORS) {
        let reach = match layout.size.share(layout.within(node)) {
            share if share > 0.9 => break,
            share => u32::from(share > 0.25),
        };
        for cue in names.of(node).iter().map(|hash| bucket(hash ^ reach)) {
            let (word, bit) = (&mut seen[usize::from(cue / 64)], 1 << (cue % 64));
            if *word & bit == 0 {
                *word |= bit;
                cues.push(cue);
            }
        }
    }

    cues
}

/// A word means one thing in a label and another in a paragraph.
fn words(text: &str) -> Vec<u16> {
    let is_long = u32::from(text.len() > 70);
    let words = || {
        text.split(|character: char| !character.is_alphanumeric() && character != '©').filter(|word| !word.is_empty())
    };
    let opening = words().take(2).scan(7 + is_long, |seed, word| {
        *seed = hash(*seed, word);
        Some(*seed)
    });
    let all = words().take(WORDS).map(|word| hash(is_long, word));
    all.chain(opening).chain([is_long]).map(bucket).collect()
}

fn bucket(hash: u32) -> u16 {
    (hash.wrapping_mul(0x9e37_79b1) >> (32 - BUCKETS.ilog2())) as u16
}
