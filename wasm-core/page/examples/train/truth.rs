//! Compares blocks with a page's true text, by runs of four words, as the corpora's benchmarks do.

use std::{
    collections::HashMap,
    hash::{DefaultHasher, Hash, Hasher},
};

use gannet_page::reader::training::Block;

const SHINGLE: usize = 4;

type Counts = HashMap<u64, usize>;

pub struct Truth {
    shingles: Counts,
    lines: Counts,
    pub words: usize,
}

/// Either is absent where it would divide by zero.
pub struct Score {
    pub precision: Option<f64>,
    pub recall: Option<f64>,
}

impl Truth {
    pub fn new(text: &str) -> Self {
        let is_number =
            |start: &str| start.strip_suffix(['.', ')']).is_some_and(|number| number.parse::<u32>().is_ok());
        let unnumbered = text.lines().map(|line| {
            line.trim().split_once(' ').filter(|(start, _)| is_number(start)).map_or(line, |(_, rest)| rest)
        });
        let lines: Vec<_> = unnumbered.map(words).collect();
        let all = lines.concat();
        Self { shingles: count(shingles(&all)), lines: count(lines.iter().map(hash)), words: all.len() }
    }

    /// For each block, how much of it is true content. Of two copies, the one whose neighbours fit gets the credit.
    pub fn labels(&self, blocks: &[Block]) -> Vec<f32> {
        let texts: Vec<_> = blocks.iter().map(|block| words(&block.text)).collect();
        let stream = texts.concat();
        let mut end = 0;
        let seams = texts.iter().map(|text| {
            let start = end;
            end = start + text.len();
            let fits = |seam: usize| {
                shingles(&stream[seam.saturating_sub(SHINGLE - 1)..stream.len().min(seam + SHINGLE - 1)])
                    .filter(|shingle| self.shingles.contains_key(shingle))
                    .count()
            };
            fits(start) + fits(end)
        });
        let mut order: Vec<_> = seams.enumerate().collect();
        order.sort_by_key(|(_, seams)| std::cmp::Reverse(*seams));

        let (mut unclaimed, mut lines) = (self.shingles.clone(), self.lines.clone());
        let mut labels = vec![0.0; blocks.len()];
        for (index, seams) in order {
            let text = &texts[index];
            labels[index] = if text.len() < SHINGLE {
                f32::from(claim(&mut lines, hash(text)) || seams >= SHINGLE - 1)
            } else {
                shingles(text).filter(|shingle| claim(&mut unclaimed, *shingle)).count() as f32
                    / shingles(text).count() as f32
            };
        }
        labels
    }

    pub fn score<'b>(&self, chosen: impl Iterator<Item = &'b Block>) -> Score {
        let got: Vec<_> = chosen.flat_map(|block| words(&block.text)).collect();
        let mut unclaimed = self.shingles.clone();
        let hits = shingles(&got).filter(|shingle| claim(&mut unclaimed, *shingle)).count();
        let of = |all: usize| (all > 0).then(|| hits as f64 / all as f64);
        Score { precision: of(shingles(&got).count()), recall: of(self.shingles.values().sum()) }
    }
}

pub fn words(text: &str) -> Vec<u64> {
    text.split(|character: char| !character.is_alphanumeric() && character != '_')
        .filter(|word| !word.is_empty())
        .map(hash)
        .collect()
}

pub fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

fn shingles(words: &[u64]) -> impl Iterator<Item = u64> {
    words.windows(words.len().clamp(1, SHINGLE)).map(hash)
}

fn count(items: impl Iterator<Item = u64>) -> Counts {
    let mut counts = Counts::new();
    items.for_each(|item| *counts.entry(item).or_default() += 1);
    counts
}

fn claim(counts: &mut Counts, item: u64) -> bool {
    counts.get_mut(&item).filter(|left| **left > 0).map(|left| *left -= 1).is_some()
}
