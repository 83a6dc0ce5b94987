//! Sets aside what would bury a product: the other goods on its page, and its reviews when they are many.

use std::{collections::HashMap, ops::Range};

use super::{Marks, Page, grids::Grid};
use crate::reader::blocks::Block;

/// Bytes of prose. More than this get a region of their own.
const FEW_REVIEWS: u32 = 500;
/// Bytes of prose that show a page to be about something else than the goods below.
const LEAST_OWN_PROSE: f32 = 300.0;
const FEWEST_IN_ROW: usize = 3;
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
    let sections = sections_of_goods(page);
    // The first price after the product's name is its own, unless it is sold out and a row of others comes first.
    let is_row =
        |section: &&Range<usize>| page.prices[(*section).clone()].iter().filter(|is| **is).count() >= FEWEST_IN_ROW;
    let mut rows = sections.iter().filter(is_row).map(|row| row.start);
    let end = rows.find(|start| *start > lead).unwrap_or(page.blocks.len());
    let own = lead..(lead..end).find(|&index| page.prices[index]).unwrap_or(lead) + 1;
    let is_apart = |blocks: &Range<usize>| blocks.end <= own.start || own.end <= blocks.start;
    let grids = page.grids.all.iter().filter(|grid| is_of_goods(page, grid) && is_apart(&grid.blocks()));
    let offers = grids.flat_map(|grid| &grid.cards).filter(|card| page.is_offer(card)).map(|card| card.blocks.clone());
    set_aside(offers.chain(sections).filter(is_apart).collect(), page);

    let reviews = page.blocks.iter().zip(&page.marks).filter(|(_, marks)| marks.contains(Marks::REVIEWS));
    if reviews.map(|(block, _)| block.prose()).sum::<u32>() > FEW_REVIEWS && !page.marks[lead].contains(Marks::REVIEWS)
    {
        page.marks.iter_mut().filter(|marks| marks.contains(Marks::REVIEWS)).for_each(|marks| *marks |= Marks::ASIDE);
    }
}

/// On a page that does not say what it is, goods under such a heading are still not what its own text is about.
pub fn mark_other_goods(page: &mut Page) {
    let Some(lead) = page.layout.lead else { return };
    let mut sections = sections_of_goods(page);
    sections.retain(|section| page.layout.prose.over(lead..section.start) >= LEAST_OWN_PROSE);
    set_aside(sections, page);
}

fn set_aside(goods: Vec<Range<usize>>, page: &mut Page) {
    goods.into_iter().flatten().for_each(|block| page.marks[block] |= Marks::RELATED | Marks::ASIDE);
}

fn is_of_goods(page: &Page, grid: &Grid) -> bool {
    3 * grid.cards.iter().filter(|card| page.is_offer(card)).count() > 2 * grid.cards.len()
}

/// What headings such as "You may also like" open.
fn sections_of_goods(page: &Page) -> Vec<Range<usize>> {
    let grid_ends = HashMap::<_, _>::from_iter(page.grids.all.iter().map(Grid::blocks).map(|it| (it.start, it.end)));
    let section = |title: usize| {
        // A link to all of them and an arrow may stand between a heading and its grid.
        let grid_end = (title + 1..title + 5).filter_map(|start| grid_ends.get(&start).copied()).max();
        let end = group_end(page, title).max(grid_end)?;
        page.prices[title..end].contains(&true).then_some(title..end)
    };
    (0..page.blocks.len()).filter(|&index| names_other_goods(&page.blocks[index])).filter_map(section).collect()
}

fn names_other_goods(block: &Block) -> bool {
    let title = (block.is_heading() && block.text.len() <= LONGEST_TITLE).then(|| block.text.to_lowercase());
    title.is_some_and(|title| OTHER_GOODS.iter().any(|words| title.contains(words)))
}

/// The end of the group that starts with the heading, or the next heading of its rank.
fn group_end(page: &Page, title: usize) -> Option<usize> {
    let groups = page.layout.groups(title).take(4).map(|group| page.layout.within(group));
    let group = groups.take_while(|group| group.start == title).last()?;
    Some((title + 1..group.end).find(|&next| page.blocks[next].kind == page.blocks[title].kind).unwrap_or(group.end))
}
