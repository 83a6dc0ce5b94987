//! Tells each block what an earlier stage made of the blocks around it.

use std::ops::Range;

use super::features::{LEVELS, Pen, Sheet};
use crate::reader::select::{Page, Sums};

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
        let sections = sections(page);
        let families = self.families.clone();
        let mut by_family = vec![(0.0, 0.0); count];
        for (index, family) in families.iter().enumerate() {
            by_family[*family].0 += chances[index] * size(index);
            by_family[*family].1 += size(index);
        }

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
            pen.bin(
                layout.groups(index).take(12).take_while(|group| content.share(layout.within(*group)) < 0.5).count(),
            );
            for core in &cores {
                pen.bin(usize::from(index >= core.end) + 2 * usize::from(core.contains(&index)));
                pen.share(content.share(core.clone()));
            }
            pen.share(chances[sections[index].start]);
            mean(pen, sections[index].clone());
            let (family_content, family_size) = by_family[families[index]];
            pen.ratio(family_content, family_size);
            pen.ratio(family_content, content.total());
        });
    }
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

/// For each block, the blocks from the heading above it to the next heading.
fn sections(page: &Page) -> Vec<Range<usize>> {
    let mut sections = Vec::with_capacity(page.blocks.len());
    for section in page.blocks.chunk_by(|_, next| !next.is_heading()) {
        let blocks = sections.len()..sections.len() + section.len();
        sections.resize(blocks.end, blocks);
    }
    sections
}
