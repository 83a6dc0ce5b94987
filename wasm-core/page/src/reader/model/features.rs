//! What the trees and the network are told about each block: small numbers, in an order that the weights depend on.

use std::{collections::HashMap, ops::Range};

use bitflags::Flags;
use foldhash::fast::RandomState;

use super::{ASPECTS, Cues, Lexicon, Words, chance, lexicon::hash};
use crate::reader::{
    blocks::{Block, Kind},
    select::{Marks, Page, Sums},
};

/// Every feature is below this.
pub const BINS: usize = 64;
/// How many ever larger groups around a block are described.
pub const LEVELS: usize = 4;

/// As long as a `u8` can index.
pub type Row = [u8; 256];

/// A row of features for each block that is in doubt.
pub struct Sheet {
    /// For each row, its block.
    pub blocks: Vec<usize>,
    pub rows: Vec<Row>,
    pub width: usize,
    /// For each block, its family: the blocks that are wrapped in the same tags and classes.
    pub(super) families: Vec<usize>,
}

/// Fills a row from left to right.
pub struct Pen<'r> {
    row: &'r mut Row,
    at: usize,
}

impl Sheet {
    pub fn of(page: &Page, words: &Words) -> Self {
        let blocks = page.blocks;
        let in_doubt: Vec<_> = (0..blocks.len()).filter(|&index| page.is_in_doubt(index)).collect();
        let rows = vec![[0; size_of::<Row>()]; in_doubt.len()];
        let mut sheet = Self { blocks: in_doubt, rows, width: 0, families: families(page) };
        sheet.add(|pen, index| make_up(pen, &blocks[index]));
        sheet.add_neighbours(blocks);
        sheet.add(|pen, index| wording(pen, &blocks[index]));
        sheet
            .add(|pen, index| Marks::FLAGS.iter().for_each(|mark| pen.flag(page.marks[index].contains(*mark.value()))));
        sheet.add_echoes(page, words);
        sheet.add_place(page);
        sheet.add_groups(page);
        sheet.add_family(page);
        sheet.add_cards(page);
        sheet
    }

    pub fn add_lexical(&mut self, page: &Page, cues: &Cues, lexicons: &[Lexicon; ASPECTS]) {
        let mut chances = Vec::with_capacity(self.rows.len());
        self.add(|pen, index| {
            let logits: [f32; ASPECTS] = std::array::from_fn(|at| lexicons[at].logit(&cues.0[at][index]));
            logits.iter().for_each(|logit| pen.share(0.5 + logit / 12.0));
            let [ancestry, wording, wrapping, heading] = logits;
            chances.push(chance(0.5 * ancestry + 0.65 * wording + 0.25 * (wrapping + heading)));
        });
        self.add_context(page, &self.by_block(chances));
    }

    /// `write` must write equally many features for every block.
    pub(super) fn add(&mut self, mut write: impl FnMut(&mut Pen, usize)) {
        let start = self.width;
        for (&index, row) in self.blocks.iter().zip(&mut self.rows) {
            let mut pen = Pen { row, at: start };
            write(&mut pen, index);
            self.width = pen.at;
        }
    }

    /// Turns a number for each row into one for each block, with zeros between.
    pub(super) fn by_block(&self, by_row: impl IntoIterator<Item = f32>) -> Vec<f32> {
        let mut all = vec![0.0; self.families.len()];
        self.blocks.iter().zip(by_row).for_each(|(block, value)| all[*block] = value);
        all
    }

    /// The outlines of a block, the two before it and the two after.
    fn add_neighbours(&mut self, blocks: &[Block]) {
        let outlines: Vec<_> = blocks.iter().map(outline).collect();
        self.add(|pen, index| {
            for offset in -2..=2 {
                let outline = outlines.get(index.wrapping_add_signed(offset)).unwrap_or(&[0; 4]);
                outline.iter().for_each(|value| pen.bin(*value));
            }
        });
    }

    fn add_place(&mut self, page: &Page) {
        let layout = &page.layout;
        let count = page.blocks.len();
        let share_with = |mark: Marks| {
            let marked = page.blocks.iter().zip(&page.marks).filter(|(_, marks)| marks.contains(mark));
            marked.map(|(block, _)| block.prose() as f32).sum::<f32>() / layout.prose.total().max(1.0)
        };
        let declared = [&["product"][..], &["itemlist", "collection"], &["article", "posting"]]
            .map(|types| page.metadata.has_type(types));
        let shares = [Marks::MAIN, Marks::ARTICLE, Marks::COMMENTS].map(share_with);
        self.add(|pen, index| {
            let lead = layout.lead.unwrap_or(0);
            pen.bin(layout.lead.map_or(0, |lead| (index.cmp(&lead) as isize + 2) as usize));
            pen.amount(index.abs_diff(lead) as f32);
            pen.amount(layout.prose.over(lead.min(index)..lead.max(index)) / 8.0);
            pen.bin(layout.groups(index).take(12).take_while(|group| !layout.holds_lead(*group)).count());
            pen.bin(layout.groups(index).take(20).take_while(|group| group.index() > 0).count());
            pen.ratio(index as f32, count as f32);
            pen.share(layout.prose.share(0..index));
            pen.amount(layout.prose.over(index + 1..count) / 8.0);
            for near in [index.saturating_sub(5)..index, index + 1..index + 6] {
                pen.amount(layout.prose.over(near.clone()));
                pen.ratio(layout.own_size.over(near.clone()), layout.size.over(near));
            }
            pen.bin(page.genre as usize);
            declared.iter().for_each(|is_declared| pen.flag(*is_declared));
            pen.amount(layout.prose.total() / 64.0);
            pen.ratio(layout.prose.total(), layout.size.total());
            shares.iter().for_each(|share| pen.share(*share));
        });
    }

    fn add_groups(&mut self, page: &Page) {
        let layout = &page.layout;
        let sums = |measure: fn(&Block) -> u32| Sums::of(page.blocks.iter().map(|block| measure(block) as f32));
        let (images, headings) = (sums(|block| block.tally.images), sums(|block| block.is_heading().into()));
        let controls = sums(|block| block.tally.fields + block.tally.buttons);
        self.add(|pen, index| {
            for group in layout.groups(index).take(LEVELS) {
                let blocks: Range<usize> = layout.within(group);
                let (count, size) = (blocks.len() as f32, layout.size.over(blocks.clone()));
                pen.amount(count);
                pen.amount(size / count.max(1.0));
                pen.share(layout.prose.share(blocks.clone()));
                pen.ratio(layout.own_size.over(blocks.clone()), size);
                pen.ratio(layout.size.over(blocks.start..index), size);
                [&images, &headings, &controls].iter().for_each(|sums| pen.ratio(sums.over(blocks.clone()), count));
            }
        });
    }

    fn add_family(&mut self, page: &Page) {
        let families = self.families.clone();
        let mut totals = vec![[0.0; 4]; families.len()];
        for (block, family) in page.blocks.iter().zip(&families) {
            let own = [1, block.tally.size, block.own_size(), block.prose()];
            totals[*family].iter_mut().zip(own).for_each(|(total, own)| *total += own as f32);
        }
        self.add(|pen, index| {
            let [count, size, own_size, prose] = totals[families[index]];
            pen.amount(count);
            pen.amount(size / count);
            pen.ratio(own_size, size);
            pen.ratio(prose, page.layout.prose.total());
        });
    }
}

impl Pen<'_> {
    pub fn bin(&mut self, value: usize) {
        self.row[self.at] = value.min(BINS - 1) as u8;
        self.at += 1;
    }

    pub fn flag(&mut self, value: bool) {
        self.bin(value.into());
    }

    /// From 0 to 1.
    pub fn share(&mut self, value: f32) {
        self.bin(share_bin(value));
    }

    pub fn ratio(&mut self, part: f32, whole: f32) {
        self.share(if whole > 0.0 { part / whole } else { 0.0 });
    }

    pub fn amount(&mut self, value: f32) {
        self.bin(amount_bin(value));
    }
}

fn share_bin(value: f32) -> usize {
    usize::from((value * (BINS - 1) as f32 + 0.5) as u8)
}

/// Four bins for each doubling, read off the number's exponent and first two bits.
fn amount_bin(value: f32) -> usize {
    (((1.0 + value.max(0.0)).to_bits() - 1.0_f32.to_bits()) >> 21) as usize
}

fn outline(block: &Block) -> [usize; 4] {
    let tally = block.tally;
    let kind = match block.kind {
        Kind::Paragraph if tally.size == 0 => 0,
        Kind::Paragraph => 1,
        Kind::Term | Kind::Definition => 2,
        Kind::Table => 3,
        Kind::Code => 4,
        Kind::Heading(level) => 11 - usize::from(level),
    };
    let ending = match block.text.trim_end_matches(['"', '”', '’', ')']).chars().next_back() {
        _ if block.text.ends_with("...") => 1,
        Some('…' | ']' | '»' | '→') => 1,
        Some(':') => 2,
        Some('?') => 3,
        Some('!') => 4,
        Some('.' | '。') => 5,
        _ => 0,
    };
    [amount_bin(tally.size as f32), share_bin(block.link_share()), kind, ending]
}

fn make_up(pen: &mut Pen, block: &Block) {
    let tally = block.tally;
    [tally.strong, tally.emphasised, tally.in_controls]
        .iter()
        .for_each(|part| pen.ratio(*part as f32, tally.size as f32));
    [tally.links, tally.jumps, tally.fields, tally.images].iter().for_each(|count| pen.amount(*count as f32));
}

fn wording(pen: &mut Pen, block: &Block) {
    let sample = &block.text.as_bytes()[..block.text.len().min(400)];
    let mut counts = [0_u16; 256];
    sample.iter().for_each(|byte| counts[usize::from(*byte)] += 1);
    let count = |bytes: &[u8]| f32::from(bytes.iter().map(|byte| counts[usize::from(*byte)]).sum::<u16>());
    pen.ratio(count(b"ABCDEFGHIJKLMNOPQRSTUVWXYZ"), sample.len() as f32);
    pen.ratio(count(b"0123456789"), sample.len() as f32);
    pen.amount(count(b" "));
    pen.amount(count(b","));
    pen.amount(count(b"."));
    pen.amount(count(b"|/@:"));
    pen.flag(["$", "€", "£"].iter().any(|sign| block.text.contains(sign)));
}

/// Numbers each family by its first member. The blocks that are not in doubt make one.
fn families(page: &Page) -> Vec<usize> {
    let mut first = HashMap::<_, _, RandomState>::default();
    let family = |(index, home): (usize, &crate::document::Node)| {
        let depth = if page.is_in_doubt(index) { 4 } else { 0 };
        let lineage = std::iter::successors(Some(*home), |node| node.parent()).take(depth);
        let key =
            lineage.fold(0, |key, node| hash(hash(key, node.tag_name()), node.classes().next().unwrap_or_default()));
        *first.entry(key).or_insert(index)
    };
    page.layout.homes.iter().enumerate().map(family).collect()
}
