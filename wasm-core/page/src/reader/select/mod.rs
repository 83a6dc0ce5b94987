//! Decides which blocks are the main content, and names what the others are.
//!
//! A small or plainly marked page is taken at its word. On any other, a learned model judges each
//! block, and rules then restore what a person needs whatever the model thinks.

mod asides;
mod copies;
mod genre;
mod grids;
mod layout;
mod marks;
mod needs;
mod plain;
mod verdict;

use self::grids::{Card, Grids};
pub use self::{
    genre::Genre,
    layout::{Layout, Sums},
    marks::{Marks, name_words},
};
use super::{
    blocks::{Block, Survey},
    metadata::Metadata,
};
use crate::document::{Node, name};

/// A longer link is a headline.
const LONGEST_MENU_ITEM: u32 = 60;

/// Everything that is known about a page's blocks before they are judged.
pub struct Page<'p> {
    pub blocks: &'p [Block],
    pub metadata: &'p Metadata,
    pub layout: Layout<'p>,
    /// For each block.
    pub marks: Vec<Marks>,
    /// For each block, whether it is a price.
    pub prices: Vec<bool>,
    pub grids: Grids,
    pub genre: Genre,
}

impl<'p> Page<'p> {
    pub fn new(survey: &Survey<'p>, blocks: &'p [Block], metadata: &'p Metadata) -> Self {
        let layout = Layout::new(survey, blocks, &metadata.title);
        let marks = marks::of_blocks(&layout, blocks);
        let (prices, grids) = (blocks.iter().map(genre::is_price).collect(), Grids::of(&layout, blocks));
        let mut page = Self { blocks, metadata, layout, marks, prices, grids, genre: Genre::Other };
        page.genre = Genre::of(&page);
        match page.genre {
            Genre::Thread if !genre::has_remarks_on_answers(&page) => page.take_comments_for_posts(),
            Genre::Product => asides::mark(&mut page),
            Genre::Other => asides::mark_other_goods(&mut page),
            _ => {}
        }
        page
    }

    /// For each block, whether it is main content. `judge` gives the chance of that for each.
    pub fn select(&self, judge: impl FnOnce(&Self) -> Vec<f32>) -> Vec<bool> {
        let is_plain = plain::is_plain(self);
        let mut kept = if is_plain { plain::by_markup(self) } else { verdict::likeliest(self, &judge(self)) };
        needs::restore(self, &mut kept);
        if !is_plain {
            copies::leave_out(self, &mut kept);
        }
        let has_text = kept.iter().zip(self.blocks).any(|(kept, block)| *kept && block.tally.size > 0);
        if !has_text && !self.is_empty_frame() {
            kept = self.marks.iter().map(|marks| !marks.contains(Marks::CONSENT)).collect();
        }
        kept
    }

    /// Whether the model is asked about a block. The others are near half of a page, and so of the time.
    pub fn is_in_doubt(&self, index: usize) -> bool {
        let (block, marks) = (&self.blocks[index], self.marks[index]);
        let is_menu_item =
            marks.intersects(Marks::FRAME) && block.own_size() == 0 && block.tally.size <= LONGEST_MENU_ITEM;
        block.tally.size > 0 && !is_menu_item && !marks.intersects(Marks::CONSENT | Marks::COMMENTS)
    }

    fn take_comments_for_posts(&mut self) {
        for marks in self.marks.iter_mut().filter(|marks| marks.contains(Marks::COMMENTS)) {
            *marks = (*marks - Marks::COMMENTS) | Marks::POST;
        }
    }

    /// It has a price and a link.
    fn is_offer(&self, card: &Card) -> bool {
        self.prices[card.blocks.clone()].contains(&true) && self.layout.linked.over(card.blocks.clone()) > 0.0
    }

    /// A fetched page with only the site's frame, and scripts to fill it. Its menus must not pass for
    /// content, or it would not be known for a shell.
    fn is_empty_frame(&self) -> bool {
        let document = self.layout.document;
        let is_frame = |(block, marks): (&Block, &Marks)| block.tally.size == 0 || marks.intersects(Marks::FRAME);
        let is_data = |script: Node| script.attribute(&name!("type")).is_some_and(|kind| kind.contains("json"));
        document.live.is_none()
            && self.blocks.iter().zip(&self.marks).all(is_frame)
            && document.nodes().any(|node| node.is(&name!("script")) && !is_data(node))
    }
}
