//! Tells each block what an earlier stage made of the blocks around it.

use std::ops::Range;

use super::features::{BINS, LEVELS, Pen, Sheet};
use crate::reader::{
    blocks::Block,
    select::{Page, Sums},
};

impl Sheet {
    pub fn add_context(&mut self, page: &Page, chances: &[f32]) {
        let layout = &page.layout;
        let count = chances.len();
        let size = |index: usize| page.blocks[index].tally.size as f32;
        let content = Sums::of((0..count).map(|index| chances[index] * size(index)));
        let mean =
            |pen: &mut Pen, blocks: Range<usize>| pen.ratio(content.over(blocks.clone()), layout.size.over(blocks));
        let gain = |blocks: Range<usize>| content.over(blocks.clone()) - 0.5 * layout.size.over(blocks);

        let containers = layout.document.nodes().map(|node| layout.within(node)).filter(|blocks| blocks.len() > 1);
        let best_container = containers.map(|blocks| (gain(blocks.clone()), blocks)).max_by(|a, b| a.0.total_cmp(&b.0));
        let cores = [best_container.map_or(0..0, |(_, blocks)| blocks), best_run(count, gain)];
        let sections = sections(page, Block::is_heading);
        let families = self.families.clone();
        let mut by_family = vec![(0.0, 0.0); count];
        for (index, family) in families.iter().enumerate() {
            by_family[*family].0 += chances[index] * size(index);
            by_family[*family].1 += size(index);
        }

        let best = typical_best(page, chances);
        let judged = || (0..count).map(|index| (chances[index], size(index)));
        let (before, after) = (trail(judged(), best), trail(judged().rev(), best));

        self.add_course(page, &content);
        self.add(|pen, index| {
            pen.share(chances[index]);
            for reach in [1, 3, 10] {
                mean(pen, index.saturating_sub(reach)..index);
                mean(pen, index + 1..index + 1 + reach);
            }
            pen.share(content.share(0..index));
            pen.amount(content.over(index + 1..count) / 4.0);
            pen.amount(content.total() / 16.0);
            for group in layout.groups(index).take(LEVELS) {
                mean(pen, layout.within(group));
                pen.share(content.share(layout.within(group)));
            }
            let branches = layout.groups(index).take(12).map(|group| layout.within(group));
            let minor = branches.take_while(|blocks| content.share(blocks.clone()) < 0.5);
            let (depth, branch) = (1..).zip(minor).last().unwrap_or((0, index..index + 1));
            pen.bin(depth);
            for core in &cores {
                pen.bin(usize::from(index >= core.end) + 2 * usize::from(core.contains(&index)));
                pen.share(content.share(core.clone()));
            }
            pen.share(chances[sections[index].start]);
            mean(pen, sections[index].clone());
            let (family_content, family_size) = by_family[families[index]];
            pen.ratio(family_content, family_size);
            pen.ratio(family_content, content.total());
            pen.ratio(chances[index], best);
            pen.ratio(family_content, family_size * best);
            pen.share(best);
            let seat = page.grids.seats[index];
            let grid = seat.map_or(0..0, |seat| page.grids.all[seat.grid].blocks());
            mean(pen, seat.map_or(0..0, |seat| page.grids.card(seat).blocks.clone()));
            mean(pen, grid.clone());
            pen.share(content.share(grid));
            pen.amount(content.over(layout.lead.unwrap_or(0).min(index)..index) / 4.0);
            mean(pen, branch.clone());
            pen.share(content.share(branch.clone()));
            pen.amount(layout.size.over(branch) / 4.0);
            for (nearest, gap) in [before[index], after[count - 1 - index]] {
                pen.share(nearest);
                pen.amount(gap);
            }
        });
    }
}

/// For each block, the chance of the last text before it, and the bytes since the last that was clearly content.
fn trail(chances_and_sizes: impl Iterator<Item = (f32, f32)>, best: f32) -> Vec<(f32, f32)> {
    let step = |trail: &mut (f32, f32), (chance, size): (f32, f32)| {
        let next = match size {
            0.0 => *trail,
            40.0.. if chance > 0.75 * best => (chance, 0.0),
            _ => (chance, trail.1 + size),
        };
        Some(std::mem::replace(trail, next))
    };
    chances_and_sizes.scan((0.0, f32::MAX), step).collect()
}

/// The chance that the likeliest few sentences reach. On a page with no clear content, less must do.
fn typical_best(page: &Page, chances: &[f32]) -> f32 {
    const FEW_SENTENCES: u32 = 600;
    let mut sizes = [0; BINS + 1];
    chances
        .iter()
        .zip(page.blocks)
        .for_each(|(chance, block)| sizes[(chance * BINS as f32) as usize] += block.tally.size);
    let mut size = 0;
    let reaches = |bin: &u32| {
        size += bin;
        size >= FEW_SENTENCES
    };
    (sizes.iter().rposition(reaches).unwrap_or(0) + 1) as f32 / BINS as f32
}

/// The run of blocks with the greatest gain.
fn best_run(count: usize, gain: impl Fn(Range<usize>) -> f32) -> Range<usize> {
    let (mut best, mut start) = (0..0, 0);
    for end in 1..=count {
        if gain(start..end) <= 0.0 {
            start = end;
        } else if gain(start..end) > gain(best.clone()) {
            best = start..end;
        }
    }
    best
}

/// For each block, the blocks from the opening above it to the next.
pub(super) fn sections(page: &Page, opens: fn(&Block) -> bool) -> Vec<Range<usize>> {
    let mut sections = Vec::with_capacity(page.blocks.len());
    for section in page.blocks.chunk_by(|_, next| !opens(next)) {
        let blocks = sections.len()..sections.len() + section.len();
        sections.resize(blocks.end, blocks);
    }
    sections
}
