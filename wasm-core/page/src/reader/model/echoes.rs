//! Tells each block how far it repeats another, or what the page says about itself.

use std::collections::{HashMap, HashSet};

use foldhash::fast::RandomState;

use super::{Sheet, Words, lexicon::pair, words::hashes};
use crate::reader::select::Page;

type Set = HashSet<u32, RandomState>;

impl Sheet {
    pub(super) fn add_echoes(&mut self, page: &Page, words: &Words) {
        let metadata = page.metadata;
        let vocabularies = [&metadata.title, &metadata.description].map(|text| hashes(text).collect::<Set>());
        let statements = [&metadata.description, &metadata.linked.descriptions, &metadata.linked.names]
            .map(|text| pairs(&hashes(text).collect::<Vec<_>>()).collect::<Set>());
        let mut copies = HashMap::<&str, (usize, f32), RandomState>::default();
        copies.reserve(page.blocks.len());
        for (index, block) in page.blocks.iter().enumerate() {
            copies.entry(&block.text).or_insert((index, 0.0)).1 += 1.0;
        }
        let mut said = Set::with_capacity_and_hasher(8 * page.blocks.len(), RandomState::default());
        let families = self.families.clone();
        let mut by_family = vec![(0.0, 0.0); families.len()];
        self.add(|pen, index| {
            let words = &words[index];
            let pair_count = pairs(words).count() as f32;
            for vocabulary in &vocabularies {
                pen.ratio(words.iter().filter(|word| vocabulary.contains(word)).count() as f32, words.len() as f32);
            }
            for statement in &statements {
                pen.ratio(pairs(words).filter(|pair| statement.contains(pair)).count() as f32, pair_count);
            }
            pen.ratio(pairs(words).filter(|pair| !said.insert(*pair)).count() as f32, pair_count);
            let (first, count) = copies[page.blocks[index].text.as_str()];
            pen.amount(count);
            pen.amount((index - first) as f32);
            let (copies, members) = &mut by_family[families[index]];
            *copies += f32::from(first < index);
            *members += 1.0;
        });

        // Every card has the same button and badge, but a name of its own.
        self.add(|pen, index| pen.ratio(by_family[families[index]].0, by_family[families[index]].1));
    }
}

fn pairs(words: &[u32]) -> impl Iterator<Item = u32> {
    words.windows(2).map(|words| pair(words[0], words[1]))
}
