//! Leaves out the second copy of a passage. Themes hold one for phones and one for desks, and carousels clone theirs.

use std::collections::HashSet;

use foldhash::fast::RandomState;

use super::{Genre, Page};
use crate::reader::blocks::Kind;

/// A shorter text, such as a price or a label, may well be said twice.
const SHORTEST_COPY: u32 = 60;
/// Within one card, only a value such as "Unlimited" may.
const SHORTEST_COPY_IN_CARD: u32 = 16;

pub fn leave_out(page: &Page, kept: &mut [bool]) {
    // Threads and manuals repeat themselves on purpose.
    if page.genre == Genre::Thread || page.blocks.iter().any(|block| block.kind == Kind::Code) {
        return;
    }
    let mut said = HashSet::<_, RandomState>::default();
    let mut heading = "";
    for (index, block) in page.blocks.iter().enumerate() {
        if block.is_heading() {
            heading = &block.text;
        } else if kept[index] && block.tally.size >= SHORTEST_COPY {
            // The same words about another subject, as in two plans or two goods, are no copy.
            let name = page.grids.seats[index].map(|seat| &page.blocks[page.grids.card(seat).name].text);
            kept[index] = said.insert((heading, name, &block.markdown));
        }
    }
    within_cards(page, kept);
}

fn within_cards(page: &Page, kept: &mut [bool]) {
    let mut said = HashSet::<_, RandomState>::default();
    for card in page.grids.all.iter().flat_map(|grid| &grid.cards) {
        said.clear();
        for index in card.blocks.clone() {
            let block = &page.blocks[index];
            if kept[index] && block.tally.size >= SHORTEST_COPY_IN_CARD {
                kept[index] = said.insert(&block.markdown);
            }
        }
    }
}
