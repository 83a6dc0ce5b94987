//! Pages that are taken at their word: small ones, hand-written ones and applications.

use super::{Genre, Marks, Page, grids::Card};
use crate::reader::blocks::{Block, Kind};

/// A site's theme brings hundreds of class names. With fewer than this, the markup is the author's own.
const FEW_CLASSES: usize = 32;
/// With less prose than this there is no article to find, as on an application's page.
const LITTLE_PROSE: u32 = 150;
/// No screen explains itself at this length in one paragraph.
const LONG_PASSAGE: u32 = 800;
const MANY_CARDS: usize = 12;
const MANY_LINKS: usize = 15;
/// The model's features take some hundred bytes a block.
const TOO_MANY_BLOCKS: usize = 50_000;

pub fn is_plain(page: &Page) -> bool {
    let inside = page.blocks.iter().zip(&page.marks).filter(|(_, marks)| !marks.intersects(Marks::FRAME));
    let prose: u32 = inside.clone().map(|(block, _)| block.prose()).sum();
    let is_published = page.metadata.is_published();
    let is_hand_written = || !is_published && !has_theme(page) && !has_unmarked_menus(page, prose);
    let is_for_reading = || inside.clone().any(|(block, _)| is_long_passage(block)) || is_catalogue(page);
    let is_screen = (prose < LITTLE_PROSE || page.genre == Genre::Application) && !(is_published && is_for_reading());
    is_screen || is_hand_written() || page.blocks.len() > TOO_MANY_BLOCKS
}

fn is_long_passage(block: &Block) -> bool {
    block.kind == Kind::Paragraph && block.prose() > LONG_PASSAGE
}

fn has_theme(page: &Page) -> bool {
    let shown = page.layout.document.nodes().filter(|node| !page.layout.within(*node).is_empty());
    let mut classes = Vec::new();
    shown.flat_map(|node| node.classes()).any(|class| {
        classes.extend((!classes.contains(&class)).then_some(class));
        classes.len() >= FEW_CLASSES
    })
}

/// Many links stand loose around the prose, and are not so many as to be the point of the page.
fn has_unmarked_menus(page: &Page, prose: u32) -> bool {
    let blocks = page.blocks.iter().zip(&page.marks);
    let links = blocks.filter(|(block, marks)| !marks.is_chrome() && block.link_share() > 0.7);
    links.clone().count() >= MANY_LINKS && links.map(|(block, _)| block.tally.size).sum::<u32>() < 2 * prose
}

/// A shop's grid has as little prose as an application, and as many controls.
fn is_catalogue(page: &Page) -> bool {
    let is_exhibit = |card: &&Card| {
        let has_picture = page.blocks[card.blocks.clone()].iter().any(|block| block.tally.images > 0);
        !page.marks[card.name].is_chrome() && (has_picture || page.is_offer(card))
    };
    page.grids.all.iter().any(|grid| grid.cards.iter().filter(is_exhibit).count() >= MANY_CARDS)
}

/// For each block, whether its tags and names make it main content.
pub fn by_markup(page: &Page) -> Vec<bool> {
    let is_free = |index: &usize| !page.marks[*index].intersects(Marks::CHROME | Marks::ASIDE);
    let free = || (0..page.blocks.len()).filter(is_free);
    let size = |index: usize| page.blocks[index].tally.size;
    let in_main: u32 = free().filter(|&index| page.marks[index].contains(Marks::MAIN)).map(size).sum();
    let has_main = in_main * 4 > free().map(size).sum();

    // Menus that nothing marks as such are runs of short links before and after the text.
    let is_menu = |index: usize| {
        let block = &page.blocks[index];
        block.link_share() > 0.7 && block.tally.size < 24 * block.tally.links && block.kind == Kind::Paragraph
    };
    let start = free().find(|&index| page.blocks[index].prose() > 0 || Some(index) == page.layout.lead).unwrap_or(0);
    let end = free().rfind(|&index| page.blocks[index].prose() > 0).unwrap_or(usize::MAX);
    let is_mostly_prose =
        free().map(|index| page.blocks[index].prose()).sum::<u32>() * 3 > free().map(size).sum::<u32>() * 2;
    let has_article = page.layout.lead.is_some_and(|lead| page.marks[lead].contains(Marks::ARTICLE));
    let belongs = |index: usize| match page.marks[index] {
        marks if marks.intersects(Marks::MAIN | Marks::NOTES | Marks::DIALOG) => true,
        _ if has_main => false,
        marks if marks.contains(Marks::ARTICLE) => true,
        _ => !(is_menu(index) && (index < start || (index > end && is_mostly_prose && has_article))),
    };
    (0..page.blocks.len()).map(|index| is_free(&index) && belongs(index)).collect()
}
