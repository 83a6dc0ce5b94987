//! Tells each block about the card and the grid that it stands in.

use super::Sheet;
use crate::reader::select::{Page, Sums};

const FEATURES: usize = 16;

impl Sheet {
    pub(super) fn add_cards(&mut self, page: &Page) {
        let (layout, grids) = (&page.layout, &page.grids);
        let lead = layout.lead.unwrap_or(0);
        let prices = Sums::of(page.prices.iter().map(|is_price| f32::from(*is_price)));
        let images = Sums::of(page.blocks.iter().map(|block| block.tally.images as f32));
        let free = grids.all.iter().filter(|grid| !page.marks[grid.blocks().start].is_chrome());
        let largest = free.map(|grid| layout.size.over(grid.blocks())).fold(1.0, f32::max);
        self.add(|pen, index| {
            pen.flag(page.prices[index]);
            pen.amount(prices.over(lead..index.max(lead)));
            let Some(seat) = grids.seats[index] else { return (0..FEATURES).for_each(|_| pen.bin(0)) };
            let (grid, card) = (&grids.all[seat.grid], grids.card(seat));
            let (count, size) = (grid.cards.len() as f32, layout.size.over(grid.blocks()));
            pen.amount(count);
            pen.amount(size / count);
            pen.share(layout.size.share(grid.blocks()));
            pen.ratio(size, largest);
            pen.ratio(layout.linked.over(grid.blocks()), size);
            pen.ratio(prices.over(grid.blocks()), count);
            pen.ratio(images.over(grid.blocks()), count);
            pen.amount(layout.prose.over(lead.min(grid.blocks().start)..grid.blocks().start) / 8.0);
            pen.amount(seat.card as f32);
            pen.amount(card.blocks.len() as f32);
            pen.bin(index - card.blocks.start);
            pen.bin(card.blocks.end - index);
            pen.bin((index + 8).saturating_sub(card.name));
            pen.flag(index == card.name);
            pen.flag(page.prices[index] && prices.over(card.blocks.start..index) == 0.0);
            pen.ratio(page.blocks[index].tally.size as f32, layout.size.over(card.blocks.clone()));
        });
    }
}
