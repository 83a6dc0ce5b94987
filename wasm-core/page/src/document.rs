//! The page model: a tree stored flat, in document order.
//!
//! A node's descendants are the nodes that follow it, up to its `end`. Every walk is therefore a
//! loop over a range, and no depth of nesting can overflow the stack.

use std::ops::Range;

pub use html5ever::{LocalName as Name, local_name as name};
use url::Url;

use crate::facts::{Facts, Flags, Live};

#[derive(Debug, Default, Clone)]
pub struct Document {
    pub url: Option<Url>,
    /// Present when a browser laid the page out, absent when it was only parsed.
    pub live: Option<Live>,
    slots: Vec<Slot>,
    attributes: Vec<(Name, Span)>,
    strings: String,
}

/// An element or a run of text.
#[derive(Clone, Copy)]
pub struct Node<'d> {
    document: &'d Document,
    index: u32,
}

/// Builds a document from start to end, under a root element that it opens itself.
pub struct Builder {
    document: Document,
    open: u32,
}

impl Document {
    pub fn root(&self) -> Node<'_> {
        self.node(0)
    }

    /// The node whose [`Node::index`] this is.
    pub fn node(&self, index: usize) -> Node<'_> {
        Node { document: self, index: index as u32 }
    }

    pub fn node_count(&self) -> usize {
        self.slots.len()
    }

    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = Node<'_>> {
        (0..self.slots.len()).map(|index| self.node(index))
    }

    /// What its relative addresses start from.
    pub fn base(&self) -> Option<Url> {
        let href = self.nodes().filter(|node| node.is(&name!("base"))).find_map(|base| base.attribute(&name!("href")));
        href.and_then(|href| Url::options().base_url(self.url.as_ref()).parse(href).ok()).or_else(|| self.url.clone())
    }

    pub(crate) fn facts_mut(&mut self, index: usize) -> &mut Facts {
        &mut self.slots[index].facts
    }

    fn string(&self, span: Span) -> &str {
        &self.strings[span.range()]
    }
}

impl<'d> Node<'d> {
    /// The position in document order, for keeping data about nodes in a `Vec`.
    pub fn index(self) -> usize {
        self.index as usize
    }

    /// The index just past the last descendant.
    pub fn end(self) -> usize {
        self.slot().end as usize
    }

    pub fn document(self) -> &'d Document {
        self.document
    }

    pub fn tag(self) -> Option<&'d Name> {
        match &self.slot().content {
            Content::Element { tag, .. } => Some(tag),
            Content::Text(_) => None,
        }
    }

    /// Empty for text.
    pub fn tag_name(self) -> &'d str {
        self.tag().map_or("", |tag| tag)
    }

    pub fn is(self, tag: &Name) -> bool {
        self.tag() == Some(tag)
    }

    pub fn text(self) -> Option<&'d str> {
        match self.slot().content {
            Content::Text(span) => Some(self.document.string(span)),
            Content::Element { .. } => None,
        }
    }

    pub fn facts(self) -> &'d Facts {
        &self.slot().facts
    }

    pub fn attributes(self) -> impl Iterator<Item = (&'d Name, &'d str)> {
        self.stored_attributes().iter().map(move |(name, value)| (name, self.document.string(*value)))
    }

    pub fn attribute(self, wanted: &Name) -> Option<&'d str> {
        self.stored_attributes().iter().find(|(name, _)| name == wanted).map(|(_, value)| self.document.string(*value))
    }

    /// For attributes that [`name!`] does not know, such as `data-src`.
    pub fn attribute_named(self, wanted: &str) -> Option<&'d str> {
        self.stored_attributes()
            .iter()
            .find(|(name, _)| **name == *wanted)
            .map(|(_, value)| self.document.string(*value))
    }

    pub fn classes(self) -> impl Iterator<Item = &'d str> {
        self.attribute(&name!("class")).unwrap_or_default().split_ascii_whitespace()
    }

    pub fn is_struck(self) -> bool {
        self.facts().flags.contains(Flags::STRUCK)
            || matches!(self.tag(), Some(&name!("s") | &name!("del") | &name!("strike")))
    }

    pub fn parent(self) -> Option<Self> {
        (self.index != 0).then(|| self.document.node(self.slot().parent as usize))
    }

    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.parent(), |node| node.parent())
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        let within = move |index: usize| (index < self.end()).then(|| self.document.node(index));
        std::iter::successors(within(self.index() + 1), move |child| within(child.end()))
    }

    pub fn descendants(self) -> impl DoubleEndedIterator<Item = Self> {
        (self.index() + 1..self.end()).map(move |index| self.document.node(index))
    }

    pub fn contains(self, other: Self) -> bool {
        (self.index()..self.end()).contains(&other.index())
    }

    fn stored_attributes(self) -> &'d [(Name, Span)] {
        match self.slot().content {
            Content::Element { attributes, .. } => &self.document.attributes[attributes.range()],
            Content::Text(_) => &[],
        }
    }

    fn slot(self) -> &'d Slot {
        &self.document.slots[self.index()]
    }
}

impl Builder {
    pub fn new() -> Self {
        let mut builder = Self { document: Document::default(), open: 0 };
        builder.open(Name::from("#document"), [], Facts::default());
        builder
    }

    /// Makes room at once, so that memory grows with the page and not in doublings.
    pub(crate) fn reserve(&mut self, nodes: usize, bytes: usize) {
        self.document.slots.reserve_exact(nodes);
        self.document.strings.reserve_exact(bytes);
    }

    pub fn open<'a>(&mut self, tag: Name, attributes: impl IntoIterator<Item = (Name, &'a str)>, facts: Facts) {
        let start = self.document.attributes.len();
        for (name, value) in attributes {
            let value = self.store(value);
            self.document.attributes.push((name, value));
        }
        let attributes = Span::new(start, self.document.attributes.len());
        self.open = self.push(Content::Element { tag, attributes }, facts);
    }

    pub fn text(&mut self, text: &str) {
        self.placed_text(text, Facts::default());
    }

    /// Text that a browser has laid out, and which may be hidden though its parent is not.
    pub fn placed_text(&mut self, text: &str, facts: Facts) {
        let span = self.store(text);
        self.push(Content::Text(span), facts);
    }

    /// Closes the innermost open element. A surplus call does nothing.
    pub fn close(&mut self) {
        let end = self.document.slots.len() as u32;
        let slot = &mut self.document.slots[self.open as usize];
        slot.end = end;
        self.open = slot.parent;
    }

    pub fn finish(mut self) -> Document {
        while self.open != 0 {
            self.close();
        }
        self.close();
        self.document
    }

    fn push(&mut self, content: Content, facts: Facts) -> u32 {
        let index = self.document.slots.len() as u32;
        self.document.slots.push(Slot { parent: self.open, end: index + 1, content, facts });
        index
    }

    fn store(&mut self, text: &str) -> Span {
        let start = self.document.strings.len();
        self.document.strings.push_str(text);
        Span::new(start, self.document.strings.len())
    }
}

impl Default for Builder {
    fn default() -> Self {
        Self::new()
    }
}

#[derive(Debug, Clone)]
struct Slot {
    parent: u32,
    end: u32,
    content: Content,
    facts: Facts,
}

#[derive(Debug, Clone)]
enum Content {
    Element { tag: Name, attributes: Span },
    Text(Span),
}

/// Half the size of a `Range<usize>`; pages are refused long before they reach 4 GB.
#[derive(Debug, Clone, Copy)]
struct Span(u32, u32);

impl Span {
    fn new(start: usize, end: usize) -> Self {
        Self(start as u32, end as u32)
    }

    fn range(self) -> Range<usize> {
        self.0 as usize..self.1 as usize
    }
}
