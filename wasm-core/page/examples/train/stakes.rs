//! What each block can win or lose in the score, which is its weight in training.
//!
//! The score averages precision and recall over pages. So a true word is worth more on a short page,
//! and a false one costs less on a page whose precision is poor already.

use gannet_page::reader::training::Page;

use crate::truth::{self, Truth};

/// About what a whole page weighs.
const PAGE_WEIGHT: f32 = 250.0;
/// Keeps a page of a few words from outweighing all others.
const PADDING_WORDS: f32 = 150.0;
/// A block also makes or breaks the runs of words that cross its edges.
const EDGE_WORDS: f32 = 3.0;
const MOST_WORDS: f32 = 150.0;
const LEAST_PRECISION: f32 = 0.2;

pub struct Stakes {
    /// For each block, how much of it is true content.
    labels: Vec<f32>,
    words: Vec<f32>,
    true_words: f32,
    importance: f32,
}

#[derive(Clone, Copy)]
pub struct Target {
    /// How much of the block is true content.
    pub label: f32,
    pub weight: f32,
}

impl Stakes {
    pub fn new(page: &Page, truth: &Truth, importance: f32) -> Self {
        let labels = truth.labels(page.blocks);
        let words: Vec<_> = page.blocks.iter().map(|block| truth::words(&block.text).len() as f32).collect();
        let true_words = truth.words as f32;
        // A page whose true text is mostly absent teaches nothing.
        let is_sound = dot(&labels, &words) > 0.4 * true_words;
        Self { labels, words, true_words, importance: importance * f32::from(is_sound) }
    }

    /// Before there is a model, suppose one that finds the content and most other prose too.
    pub fn first_targets(&self, page: &Page) -> Vec<Target> {
        let guess = |(index, label): (usize, &f32)| {
            let is_tempting = page.blocks[index].prose() > 0 && !page.marks[index].is_chrome();
            label.max(if is_tempting { 0.7 } else { 0.1 })
        };
        self.targets(&self.labels.iter().enumerate().map(guess).collect::<Vec<_>>())
    }

    /// For a reader that keeps each block with these chances.
    pub fn targets(&self, chances: &[f32]) -> Vec<Target> {
        let kept: Vec<_> = chances.iter().zip(&self.words).map(|(chance, words)| chance * words).collect();
        let kept_words: f32 = kept.iter().sum();
        let precision = (dot(&kept, &self.labels) / kept_words.max(1.0)).max(LEAST_PRECISION);
        let gain = 1.0 / (self.true_words + PADDING_WORDS) + (1.0 - precision) / (kept_words + PADDING_WORDS);
        let loss = precision / (kept_words + PADDING_WORDS);
        let target = |(label, words): (&f32, &f32)| {
            let size = if *words > 0.0 { (words + EDGE_WORDS).min(MOST_WORDS) } else { 0.0 };
            Target { label: *label, weight: PAGE_WEIGHT * self.importance * gain.midpoint(loss) * size }
        };
        self.labels.iter().zip(&self.words).map(target).collect()
    }
}

fn dot(first: &[f32], second: &[f32]) -> f32 {
    first.iter().zip(second).map(|(first, second)| first * second).sum()
}
