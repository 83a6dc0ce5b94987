//! Sets aside what would bury a product: the other goods on its page, and its reviews when they are many.

use std::ops::Range;

use super::{Marks, Page, grids::Grid};

/// Bytes of prose. More than this get a region of their own.
const FEW_REVIEWS: u32 = 500;
const LONGEST_TITLE: usize = 60;
const OTHER_GOODS: [&str; 13] = [
    "also like",
    "also love",
    "also viewed",
    "also bought",
    "bought together",
    "complete the look",
    "more from",
    "more like this",
    "recently viewed",
    "recommended for",
    "related",
    "similar",
    "sponsored",
];

pub fn mark(page: &mut Page) {
    let Some(lead) = page.layout.lead else { return };
    // The first price after the product's name is its own, and nothing between the two is aside.
    let own = lead..(lead..page.blocks.len()).find(|&index| page.prices[index]).unwrap_or(lead) + 1;
    let is_apart = |blocks: &Range<usize>| blocks.end <= own.start || own.end <= blocks.start;
    let grids = page.grids.all.iter().filter(|grid| is_of_goods(page, grid) && is_apart(&grid.blocks()));
    let offers = grids.flat_map(|grid| &grid.cards).filter(|card| page.is_offer(card)).map(|card| card.blocks.clone());
    let sections = (0..page.blocks.len()).filter_map(|title| section_of_goods(page, title));
    for blocks in offers.chain(sections).filter(is_apart).collect::<Vec<_>>() {
        page.marks[blocks].iter_mut().for_each(|marks| *marks |= Marks::RELATED | Marks::ASIDE);
    }

    let reviews = page.blocks.iter().zip(&page.marks).filter(|(_, marks)| marks.contains(Marks::REVIEWS));
    if reviews.map(|(block, _)| block.prose()).sum::<u32>() > FEW_REVIEWS && !page.marks[lead].contains(Marks::REVIEWS)
    {
        page.marks.iter_mut().filter(|marks| marks.contains(Marks::REVIEWS)).for_each(|marks| *marks |= Marks::ASIDE);
    }
}

fn is_of_goods(page: &Page, grid: &Grid) -> bool {
    3 * grid.cards.iter().filter(|card| page.is_offer(card)).count() > 2 * grid.cards.len()
}

/// The group that a heading such as "You may also like" opens, up to the next heading of its rank.
fn section_of_goods(page: &Page, title: usize) -> Option<Range<usize>> {
    let heading = Some(&page.blocks[title]).filter(|block| block.is_heading() && block.text.len() <= LONGEST_TITLE)?;
    let text = heading.text.to_lowercase();
    OTHER_GOODS.iter().find(|words| text.contains(*words))?;
    let groups = page.layout.groups(title).take(4).map(|group| page.layout.within(group));
    let group = groups.take_while(|group| group.start == title).last()?;
    let end = (title + 1..group.end).find(|&next| page.blocks[next].kind == heading.kind).unwrap_or(group.end);
    page.prices[title..end].contains(&true).then_some(title..end)
}
