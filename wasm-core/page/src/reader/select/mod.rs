//! Decides which blocks are the main content, and names what the others are.
//!
//! A small or plainly marked page is taken at its word. On any other, a learned model judges each
//! block, and rules then restore what a person needs whatever the model thinks.

mod genre;
mod layout;
mod marks;
mod needs;

pub use self::{
    genre::Genre,
    layout::{Layout, Sums},
    marks::{Marks, name_words},
};
use super::{
    blocks::{Block, Kind, Survey},
    metadata::Metadata,
};

/// A site's theme brings hundreds of class names. With fewer than this, the markup is the author's own.
const FEW_CLASSES: usize = 32;
/// With less prose than this there is no article to find, as on an application's page.
const LITTLE_PROSE: u32 = 150;
/// The model's features take some hundred bytes a block.
const TOO_MANY_BLOCKS: usize = 50_000;

/// Everything that is known about a page's blocks before they are judged.
pub struct Page<'p> {
    pub blocks: &'p [Block],
    pub metadata: &'p Metadata,
    pub layout: Layout<'p>,
    /// For each block.
    pub marks: Vec<Marks>,
    pub genre: Genre,
}

impl<'p> Page<'p> {
    pub fn new(survey: &Survey<'p>, blocks: &'p [Block], metadata: &'p Metadata) -> Self {
        let layout = Layout::new(survey, blocks, &metadata.title);
        let marks = marks::of_blocks(&layout, blocks);
        let mut page = Self { blocks, metadata, layout, marks, genre: Genre::Other };
        page.genre = Genre::of(&page);
        if page.genre == Genre::Thread {
            for marks in page.marks.iter_mut().filter(|marks| marks.contains(Marks::COMMENTS)) {
                *marks = (*marks - Marks::COMMENTS) | Marks::POST;
            }
        }
        page
    }

    /// For each block, whether it is main content. `judge` gives the chance of that for each.
    pub fn select(&self, judge: impl FnOnce(&Self) -> Vec<f32>) -> Vec<bool> {
        let mut kept = if self.is_plain() { self.by_markup() } else { self.likeliest(&judge(self)) };
        needs::restore(self, &mut kept);
        if !kept.iter().zip(self.blocks).any(|(kept, block)| *kept && block.tally.size > 0) {
            kept = self.marks.iter().map(|marks| !marks.contains(Marks::CONSENT)).collect();
        }
        kept
    }

    fn is_plain(&self) -> bool {
        let mut classes = Vec::new();
        let mut all = self
            .layout
            .document
            .nodes()
            .filter(|node| !self.layout.within(*node).is_empty())
            .flat_map(|node| node.classes());
        let has_theme = all.any(|class| {
            classes.extend((!classes.contains(&class)).then_some(class));
            classes.len() >= FEW_CLASSES
        });
        let frame = Marks::CONSENT | Marks::NAVIGATION | Marks::HEADER | Marks::FOOTER;
        let inside = self.blocks.iter().zip(&self.marks).filter(|(_, marks)| !marks.intersects(frame));
        let prose: u32 = inside.map(|(block, _)| block.prose()).sum();
        !has_theme || prose < LITTLE_PROSE || self.genre == Genre::Application || self.blocks.len() > TOO_MANY_BLOCKS
    }

    fn by_markup(&self) -> Vec<bool> {
        let is_free = |index: &usize| !self.marks[*index].intersects(Marks::CHROME);
        let free = || (0..self.blocks.len()).filter(is_free);
        let size = |index: usize| self.blocks[index].tally.size;
        let in_main: u32 = free().filter(|&index| self.marks[index].contains(Marks::MAIN)).map(size).sum();
        let has_main = in_main * 4 > free().map(size).sum();

        // Menus that nothing marks as such are runs of short links before and after the text.
        let is_menu = |index: usize| {
            let block = &self.blocks[index];
            block.link_share() > 0.7 && block.tally.size < 24 * block.tally.links && block.kind == Kind::Paragraph
        };
        let start =
            free().find(|&index| self.blocks[index].prose() > 0 || Some(index) == self.layout.lead).unwrap_or(0);
        let end = free().rfind(|&index| self.blocks[index].prose() > 0).unwrap_or(usize::MAX);
        let is_mostly_prose =
            free().map(|index| self.blocks[index].prose()).sum::<u32>() * 3 > free().map(size).sum::<u32>() * 2;
        let has_article = self.layout.lead.is_some_and(|lead| self.marks[lead].contains(Marks::ARTICLE));
        let belongs = |index: usize| match self.marks[index] {
            marks if marks.intersects(Marks::MAIN | Marks::NOTES | Marks::DIALOG) => true,
            _ if has_main => false,
            marks if marks.contains(Marks::ARTICLE) => true,
            _ => !(is_menu(index) && (index < start || (index > end && is_mostly_prose && has_article))),
        };
        (0..self.blocks.len()).map(|index| is_free(&index) && belongs(index)).collect()
    }

    /// The blocks that together are expected to match the true content best, by F1.
    fn likeliest(&self, chances: &[f32]) -> Vec<bool> {
        let is_barred = |index: usize| self.marks[index].intersects(Marks::CONSENT | Marks::COMMENTS);
        let size = |index: usize| self.blocks[index].tally.size as f32;
        let mut order: Vec<_> = (0..chances.len()).filter(|&index| !is_barred(index)).collect();
        order.sort_by(|&a, &b| chances[b].total_cmp(&chances[a]));
        let content: f32 = order.iter().map(|&index| chances[index] * size(index)).sum();
        let (mut hits, mut taken, mut best) = (0.0, 0.0, 0.0_f32);
        for &index in &order {
            hits += chances[index] * size(index);
            taken += size(index);
            best = best.max(2.0 * hits / (taken + content));
        }
        (0..chances.len()).map(|index| chances[index] >= best / 2.0 && size(index) > 0.0 && !is_barred(index)).collect()
    }
}
