//! Restores what a person needs from a page, even where the makers of a training corpus left it out.

use std::{collections::HashSet, ops::Range};

use super::{Genre, Marks, Page, Sums};
use crate::reader::blocks::Kind;

/// Fewer priced cards than this are an advertisement, not a listing.
const MIN_CARDS: usize = 5;
/// A table with this share of the text is the point of its page, even if it is all links.
const CHIEF_TABLE: f32 = 0.3;
/// In bytes.
const LONGEST_VALUE: u32 = 60;

pub fn restore(page: &Page, kept: &mut [bool]) {
    match page.genre {
        Genre::Thread => replies(page, kept),
        Genre::Product => offer(page, kept),
        Genre::Other => priced_cards(page, kept),
        _ => {}
    }
    whole_grids(page, kept);
    gaps(page, kept);
    values(page, kept);
    let leads_on = |&index: &usize| {
        let tally = page.blocks[index].tally;
        tally.next_page_links > 0 && tally.size < 200 && !page.marks[index].contains(Marks::COMMENTS)
    };
    let next_page = (0..kept.len()).rfind(leads_on).filter(|_| page.genre != Genre::Article);
    let lead = page
        .layout
        .lead
        .filter(|&lead| !page.marks[lead].is_chrome() && !page.metadata.title.contains(&page.blocks[lead].text));
    for index in next_page.into_iter().chain(lead) {
        kept[index] = true;
    }
}

fn keep_where(page: &Page, kept: &mut [bool], blocks: Range<usize>, wanted: impl Fn(usize) -> bool) {
    for index in blocks.filter(|&index| !page.marks[index].is_chrome() && wanted(index)) {
        kept[index] = true;
    }
}

/// However short a reply is, it is wrapped like those that were kept. Its author goes with it.
fn replies(page: &Page, kept: &mut [bool]) {
    let wrapper = |index: usize| {
        let home = page.layout.homes[index];
        std::iter::once(home).chain(home.ancestors().take(3)).find_map(|node| node.classes().next())
    };
    let bodies = (0..kept.len()).filter(|&index| kept[index] && page.blocks[index].prose() > 0);
    let wrappers: HashSet<_> = bodies.filter_map(wrapper).collect();
    keep_where(page, kept, 0..kept.len(), |index| {
        let marks = page.marks[index];
        let is_body = wrapper(index).is_some_and(|class| wrappers.contains(class));
        let is_signature = marks.contains(Marks::AUTHOR) && page.blocks[index].prose() > 0;
        !is_signature && (is_body || (marks.contains(Marks::POST) && page.blocks[index].prose() > 100))
    });
    let mut author: Option<usize> = None;
    for (index, block) in page.blocks.iter().enumerate() {
        let is_name = page.marks[index].contains(Marks::AUTHOR)
            && !page.marks[index].is_chrome()
            && (3..40).contains(&block.tally.size);
        if is_name && author.is_none_or(|author| index > author + 12) {
            author = Some(index);
        } else if let Some(author) = author.take_if(|_| kept[index] && block.own_size() > 0) {
            kept[author] = true;
        }
    }
}

/// A product's price, rating, first button and reviews.
fn offer(page: &Page, kept: &mut [bool]) {
    let lead = page.layout.lead.unwrap_or(0);
    let near = lead.saturating_sub(3)..kept.len().min(lead + 40);
    let first =
        |wanted: &dyn Fn(usize) -> bool| near.clone().find(|&index| !page.marks[index].is_chrome() && wanted(index));
    let price = first(&|index| index > lead && page.prices[index]);
    let rating = first(&|index| {
        page.marks[index].intersects(Marks::RATING | Marks::REVIEWS)
            && page.blocks[index].text.contains(char::is_numeric)
    });
    let action =
        first(&|index| Some(index) >= price && page.blocks[index].tally.buttons > 0).filter(|_| price.is_some());
    for index in [price, rating, action].into_iter().flatten() {
        kept[index] = true;
    }
    keep_where(page, kept, lead..kept.len(), |index| {
        let block = &page.blocks[index];
        page.marks[index] & (Marks::REVIEWS | Marks::ASIDE) == Marks::REVIEWS
            && (block.prose() > 0 || (block.own_size() > 0 && block.text.ends_with(['.', '!'])))
    });
}

/// The names and prices in the largest grid of goods.
fn priced_cards(page: &Page, kept: &mut [bool]) {
    let (layout, blocks) = (&page.layout, page.blocks);
    let is_offer = |index: usize| page.prices[index] && !page.marks[index].is_chrome();
    let prices = Sums::of((0..blocks.len()).map(|index| f32::from(is_offer(index))));
    let is_card = |card: &Range<usize>| {
        card.len() <= 30 && prices.over(card.clone()) > 0.0 && layout.linked.over(card.clone()) > 0.0
    };
    let grids = layout.document.nodes().filter(|node| prices.over(layout.within(*node)) >= MIN_CARDS as f32);
    let cards = grids.map(|grid| grid.children().map(|card| layout.within(card)).filter(is_card).collect::<Vec<_>>());
    for card in cards.max_by_key(Vec::len).filter(|cards| cards.len() >= MIN_CARDS).unwrap_or_default() {
        let names = card.clone().filter(|&index| blocks[index].tally.linked > 0);
        let name = names.max_by_key(|&index| {
            let (block, tally) = (&blocks[index], blocks[index].tally);
            // A row of swatches is longer than the name, and as much a link.
            let is_one_link = tally.links <= 1 && tally.buttons == 0 && !page.prices[index];
            (block.is_heading(), is_one_link, block.markdown.contains("]("), tally.size)
        });
        let price = card.clone().find(|&index| is_offer(index));
        keep_where(page, kept, card, |index| [name, price].contains(&Some(index)));
    }
}

/// A grid that is mostly kept loses none of its items, nor their prices.
fn whole_grids(page: &Page, kept: &mut [bool]) {
    for grid in page.grids.all.iter().filter(|grid| grid.cards.len() >= MIN_CARDS) {
        if 2 * grid.cards.iter().filter(|card| kept[card.name]).count() > grid.cards.len() {
            for card in &grid.cards {
                let price = card.blocks.clone().find(|&index| page.prices[index]);
                keep_where(page, kept, card.blocks.clone(), |index| index == card.name || Some(index) == price);
            }
        }
    }
}

/// A label that is kept keeps the short value that it is wrapped with.
fn values(page: &Page, kept: &mut [bool]) {
    let labels = Vec::from(&*kept);
    keep_where(page, kept, 1..page.blocks.len(), |index| {
        let (label, value) = (&page.blocks[index - 1], &page.blocks[index]);
        let is_pair =
            || page.layout.groups(index).next().is_some_and(|it| page.layout.within(it) == (index - 1..index + 1));
        labels[index - 1]
            && (label.is_heading() || label.text.ends_with(':'))
            && label.tally.links == 0
            && value.tally.size <= LONGEST_VALUE
            && value.tally.buttons == 0
            && is_pair()
    });
}

/// Tables, code, fields, pictures and notes in the midst of the content belong to it.
fn gaps(page: &Page, kept: &mut [bool]) {
    let layout = &page.layout;
    let content =
        Sums::of(page.blocks.iter().zip(&*kept).map(|(block, kept)| if *kept { block.tally.size as f32 } else { 0.0 }));
    let mostly_content = |blocks: Range<usize>| content.over(blocks.clone()) > 0.5 * layout.size.over(blocks);
    let is_amid = |index: usize| {
        layout.groups(index).take(3).map(|group| layout.within(group)).any(|group| {
            mostly_content(group.clone())
                && content.over(group.start..index) > 0.0
                && content.over(index..group.end) > 0.0
        })
    };
    // Every card of a shop has the same swatches and box to compare it by.
    let is_in_offer = |index: usize| page.grids.seats[index].is_some_and(|seat| page.is_offer(page.grids.card(seat)));
    let is_beside = |index: usize| layout.groups(index).take(2).any(|group| mostly_content(layout.within(group)));
    keep_where(page, kept, 0..page.blocks.len(), |index| {
        let block = &page.blocks[index];
        let is_sibling = || {
            let group = layout.groups(index).next().map_or(0..0, |group| layout.within(group));
            let is_kept = |other: usize| group.contains(&other) && content.over(other..other + 1) > 0.0;
            is_kept(index.wrapping_sub(1)) && is_kept(index + 1)
        };
        match block.kind {
            Kind::Table if layout.size.share(index..index + 1) > CHIEF_TABLE => true,
            Kind::Table | Kind::Code => (is_amid(index) || is_beside(index)) && block.link_share() < 0.8,
            _ if block.tally.size == 0 => is_beside(index),
            _ if block.tally.fields > 0 => is_amid(index) && !is_in_offer(index),
            _ if page.marks[index].contains(Marks::NOTES) => {
                block.own_size() > 0 && page.marks[index].intersects(Marks::MAIN | Marks::ARTICLE)
            }
            _ if block.is_heading() => block.tally.links == 0 && is_sibling(),
            _ => {
                block.link_share() < 0.5
                    && block.tally.buttons == 0
                    && matches!(layout.homes[index].tag_name(), "p" | "li" | "dd" | "dt")
                    && is_sibling()
            }
        }
    });
}
