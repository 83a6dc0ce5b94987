//! What the lexicons are told about each block: the names around it, its words, and the words above it.

use std::ops::Range;

use super::{
    Words,
    lexicon::{cue, hash, pair},
    words::Lists,
};
use crate::{
    document::{Node, name},
    reader::{
        blocks::Kind,
        select::{Page, name_words},
    },
};

/// Each has a lexicon of its own.
pub const ASPECTS: usize = 4;

const ANCESTORS: usize = 10;
const CUES_PER_ELEMENT: usize = 12;
const TITLE_WORDS: usize = 8;

pub struct Cues(pub [Lists<u16>; ASPECTS]);

impl Cues {
    pub fn of(page: &Page, words: &Words) -> Self {
        let mut names = Names { hashes: Vec::new(), by_node: vec![0..0; page.layout.document.node_count()] };
        let mut outline = Vec::new();
        Self([
            Lists::new(page, |block, cues| ancestry(page, block, &mut names, cues)),
            Lists::new(page, |block, cues| wording(&words[block], page.blocks[block].text.len(), cues)),
            Lists::new(page, |block, cues| wrapping(page.layout.homes[block], &mut names, cues)),
            Lists::new(page, |block, cues| titles(page, block, words, &mut outline, cues)),
        ])
    }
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
            // Where classes only style an element, the hooks for its tests still say what it is.
            let is_hook =
                |name: &str| ["data-test", "data-component", "data-hook"].iter().any(|hook| name.starts_with(hook));
            let hook = node.attributes().find(|(name, _)| is_hook(name)).map(|(_, value)| value);
            let names =
                [name!("role"), name!("itemprop"), name!("id"), name!("class")].map(|name| node.attribute(&name));
            for name in hook.into_iter().chain(names.into_iter().flatten()) {
                name_words(name, |word| self.hashes.push(hash(0, word)));
            }
            self.hashes.truncate(start + CUES_PER_ELEMENT);
            self.by_node[node.index()] = start as u32..self.hashes.len() as u32;
        }
        let range = &self.by_node[node.index()];
        &self.hashes[range.start as usize..range.end as usize]
    }
}

/// A name means one thing on a small wrapper and another on one that holds much of the page.
fn ancestry(page: &Page, block: usize, names: &mut Names, cues: &mut Vec<u16>) {
    let layout = &page.layout;
    cues.push(0);
    let mut seen = [0_u64; 128];
    for node in std::iter::successors(Some(layout.homes[block]), |node| node.parent()).take(ANCESTORS) {
        let reach = match layout.size.share(layout.within(node)) {
            share if share > 0.9 => break,
            share => u32::from(share > 0.25),
        };
        for cue in names.of(node).iter().map(|hash| cue(hash ^ reach)) {
            let (word, bit) = (&mut seen[usize::from(cue / 64) % 128], 1 << (cue % 64));
            if *word & bit == 0 {
                *word |= bit;
                cues.push(cue);
            }
        }
    }
}

/// The nearest names tell a card's title from its badge, which share all the others.
fn wrapping(home: Node, names: &mut Names, cues: &mut Vec<u16>) {
    let mut tags = 0;
    for node in std::iter::once(home).chain(home.ancestors().take(2)) {
        let names = names.of(node);
        tags = pair(tags, names[0]);
        cues.push(cue(tags));
        cues.extend(names[1..].iter().map(|name| cue(*name)));
    }
}

/// The headings above a block, and the labels that open the groups around it, such as "You may also like".
fn titles(page: &Page, block: usize, words: &Words, outline: &mut Vec<(u8, usize)>, cues: &mut Vec<u16>) {
    if let Kind::Heading(level) = page.blocks[block].kind {
        outline.retain(|(outer, _)| *outer < level);
        outline.push((level, block));
    }
    let headings = outline.iter().rev().filter(|(level, _)| *level > 1).take(2).map(|(_, heading)| *heading);
    let groups = page.layout.groups(block).take(6).map(|group| page.layout.within(group));
    let labels = groups
        .take_while(|group| page.layout.size.share(group.clone()) < 0.4)
        .filter_map(|group| group.take(3).find(|first| !words[*first].is_empty()))
        .filter(|first| words[*first].len() <= TITLE_WORDS && !page.blocks[*first].is_heading());
    let mut titles: Vec<_> = headings.chain(labels).collect();
    titles.dedup();
    cues.push(0);
    for words in titles.into_iter().map(|title| &words[title]) {
        cues.extend(words.iter().take(TITLE_WORDS).map(|word| cue(*word)));
        cues.extend(words.first_chunk().map(|[first, second]| cue(pair(*first, *second))));
    }
}

/// A word means one thing in a label and another in a paragraph.
fn wording(words: &[u32], length: usize, cues: &mut Vec<u16>) {
    let is_long = u32::from(length > 70);
    let opening = words.iter().take(2).scan(7 + is_long, |seed, word| {
        *seed = pair(*seed, *word);
        Some(*seed)
    });
    cues.extend(words.iter().map(|word| word ^ is_long).chain(opening).chain([is_long]).map(cue));
}
