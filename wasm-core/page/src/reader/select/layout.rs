//! Where blocks stand in the tree. An element's blocks are a range, so any total over them is one subtraction.

use std::ops::Range;

use crate::{
    document::{Document, Node},
    matching::fold,
    reader::blocks::{Block, Kind, Survey},
};

pub struct Layout<'d> {
    pub document: &'d Document,
    /// For each block, the innermost element that holds most of it.
    pub homes: Vec<Node<'d>>,
    /// The block that is the page's own heading.
    pub lead: Option<usize>,
    pub size: Sums,
    pub own_size: Sums,
    pub linked: Sums,
    pub prose: Sums,
    /// For each node, how many blocks start before it.
    before: Vec<u32>,
    /// For each node, the nearest ancestor that holds more blocks.
    wider: Vec<u32>,
}

/// Running totals of a number that each block has.
pub struct Sums(Vec<f64>);

impl<'d> Layout<'d> {
    pub fn new(survey: &Survey<'d>, blocks: &[Block], title: &str) -> Self {
        let document = survey.document;
        let mut before = Vec::with_capacity(document.node_count() + 1);
        for (count, block) in (0..).zip(blocks) {
            before.resize(before.len().max(block.anchor + 1), count);
        }
        before.resize(document.node_count() + 1, blocks.len() as u32);
        let home = |block: &Block| {
            let anchor = document.node(block.anchor);
            let holds_most = |node: &Node| {
                node.tag().is_some() && 2 * survey.size(*node) >= block.own_size().max(block.tally.linked) as usize
            };
            std::iter::once(anchor)
                .chain(anchor.ancestors().take(6))
                .find(holds_most)
                .or(anchor.parent())
                .unwrap_or(anchor)
        };
        let sums = |measure: fn(&Block) -> u32| Sums::of(blocks.iter().map(|block| measure(block) as f32));
        let mut layout = Self {
            document,
            homes: blocks.iter().map(home).collect(),
            lead: lead(blocks, title),
            size: sums(|block| block.tally.size),
            own_size: sums(Block::own_size),
            linked: sums(|block| block.tally.linked),
            prose: sums(Block::prose),
            before,
            wider: vec![0; document.node_count()],
        };
        for (node, parent) in document.nodes().filter_map(|node| Some((node, node.parent()?))) {
            let is_wider = layout.within(parent).len() > layout.within(node).len().max(1);
            layout.wider[node.index()] = if is_wider { parent.index() as u32 } else { layout.wider[parent.index()] };
        }
        layout
    }

    /// The blocks that start inside `node`.
    pub fn within(&self, node: Node) -> Range<usize> {
        self.before[node.index()] as usize..self.before[node.end()] as usize
    }

    /// Ever larger groups of blocks around a block. The last, the whole page, repeats without end.
    pub fn groups(&self, block: usize) -> impl Iterator<Item = Node<'d>> {
        let wider = |node: &Node| Some(self.document.node(self.wider[node.index()] as usize));
        let home = self.homes[block];
        std::iter::successors(Some(home), wider).skip(usize::from(self.within(home).len() < 2))
    }

    pub fn holds_lead(&self, node: Node) -> bool {
        self.lead.is_some_and(|lead| self.within(node).contains(&lead))
    }
}

impl Sums {
    pub fn of(values: impl IntoIterator<Item = f32>) -> Self {
        let running = values.into_iter().scan(0.0, |total, value| {
            *total += f64::from(value);
            Some(*total)
        });
        Self(std::iter::once(0.0).chain(running).collect())
    }

    /// The range may reach past the last block.
    pub fn over(&self, blocks: Range<usize>) -> f32 {
        let at = |index: usize| self.0[index.min(self.0.len() - 1)];
        (at(blocks.end) - at(blocks.start)) as f32
    }

    pub fn total(&self) -> f32 {
        self.over(0..usize::MAX)
    }

    /// The part of the total that these blocks have.
    pub fn share(&self, blocks: Range<usize>) -> f32 {
        self.over(blocks) / self.total().max(1.0)
    }
}

/// The heading that the title repeats, or else the first `<h1>` that is not a link home.
fn lead(blocks: &[Block], title: &str) -> Option<usize> {
    let title = fold(title);
    let merit = |block: &Block| {
        let level = if let Kind::Heading(level @ 1..=3) = block.kind { level } else { return None };
        let text = fold(&block.text);
        let is_title = text.len() * 3 > title.len() && title.contains(&text);
        (!text.is_empty() && (is_title || level == 1)).then_some((
            level == 1 && block.tally.links == 0,
            is_title,
            level == 1,
        ))
    };
    let candidates = blocks.iter().enumerate().rev().filter_map(|(index, block)| Some((index, merit(block)?)));
    candidates.max_by_key(|(_, merit)| *merit).map(|(index, _)| index)
}
