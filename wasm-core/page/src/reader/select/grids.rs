//! Finds repeated cards: the goods of a shop, the entries of a listing, the posts of a thread.

use std::ops::{Range, RangeInclusive};

use super::Layout;
use crate::{document::Node, reader::blocks::Block};

const MIN_CARDS: usize = 3;
/// One block alone is a list's item or a paragraph, and very many are a section.
const BLOCKS_PER_CARD: RangeInclusive<usize> = 2..=40;

pub struct Grids {
    pub all: Vec<Grid>,
    /// For each block, its place in the largest grid around it.
    pub seats: Vec<Option<Seat>>,
}

/// Siblings that are wrapped alike.
pub struct Grid {
    pub cards: Vec<Card>,
}

pub struct Card {
    pub blocks: Range<usize>,
    /// The block that says what the card is about.
    pub name: usize,
}

#[derive(Clone, Copy)]
pub struct Seat {
    pub grid: usize,
    pub card: usize,
}

impl Grids {
    pub fn of(layout: &Layout, blocks: &[Block]) -> Self {
        let parents = layout.document.nodes().filter(|node| layout.within(*node).len() >= 2 * MIN_CARDS);
        let mut all: Vec<_> = parents.filter_map(|parent| Grid::under(parent, layout, blocks)).collect();
        all.sort_by_key(|grid| grid.cards.len());
        let mut seats = vec![None; blocks.len()];
        for (grid, Grid { cards }) in all.iter().enumerate() {
            for (card, Card { blocks, .. }) in cards.iter().enumerate() {
                seats[blocks.clone()].fill(Some(Seat { grid, card }));
            }
        }
        Self { all, seats }
    }

    pub fn card(&self, seat: Seat) -> &Card {
        &self.all[seat.grid].cards[seat.card]
    }
}

impl Grid {
    fn under<'d>(parent: Node<'d>, layout: &Layout, blocks: &[Block]) -> Option<Self> {
        let wrapping = |node: &Node<'d>| {
            (node.tag_name(), node.classes().find(|class| !class.contains(|each: char| each.is_ascii_digit())))
        };
        let mut children: Vec<_> =
            parent.children().filter(|child| BLOCKS_PER_CARD.contains(&layout.within(*child).len())).collect();
        children.sort_by_cached_key(wrapping);
        let alike = children.chunk_by(|a, b| wrapping(a) == wrapping(b)).max_by_key(|alike| alike.len())?;
        let cards = alike.iter().map(|card| Card::new(layout.within(*card), blocks));
        (alike.len() >= MIN_CARDS).then(|| Self { cards: cards.collect() })
    }

    /// From its first card to its last.
    pub fn blocks(&self) -> Range<usize> {
        self.cards[0].blocks.start..self.cards[self.cards.len() - 1].blocks.end
    }
}

impl Card {
    fn new(within: Range<usize>, blocks: &[Block]) -> Self {
        let merit = |&index: &usize| {
            let (block, tally) = (&blocks[index], blocks[index].tally);
            let is_one_link = tally.linked > 0 && tally.links <= 1;
            (block.is_heading(), is_one_link, tally.size.saturating_sub(tally.in_controls))
        };
        Self { name: within.clone().rev().max_by_key(merit).unwrap_or(within.start), blocks: within }
    }
}
