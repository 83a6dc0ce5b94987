//! Turns fetched HTML into a [`Document`], as a browser would before running any script.

pub mod encoding;
mod limits;
mod shortcut;
mod style;
mod tree;

use std::collections::HashMap;

use html5ever::{
    TokenizerResult,
    buffer_queue::BufferQueue,
    tokenizer::Tokenizer,
    tree_builder::{TreeBuilder, TreeBuilderOpts},
};
use url::Url;

pub use self::style::missing_sheets;
use self::{limits::Limited, tree::Tree};
use crate::document::{Builder, Document};

/// The texts of the style sheets and captions that a page links to, as far as they were loaded.
pub type Linked = HashMap<Url, String>;

/// Never fails: HTML gives every input a meaning.
pub fn parse(html: &str, url: Option<Url>) -> Document {
    parse_with(html, url, &Linked::new())
}

pub fn parse_with(html: &str, url: Option<Url>, linked: &Linked) -> Document {
    let mut builder = Builder::new();
    build_tree(html, true).write(&mut builder);
    let mut document = builder.finish();
    document.url = url;
    style::apply(&mut document, linked);
    document
}

fn build_tree(html: &str, scripting_enabled: bool) -> Tree {
    let options = TreeBuilderOpts { scripting_enabled, ..Default::default() };
    let input = BufferQueue::default();
    input.push_back(html.into());
    let tokenizer =
        Tokenizer::new(Limited::new(TreeBuilder::new(Tree::new(html), options), &input), Default::default());
    while !matches!(tokenizer.feed(&input), TokenizerResult::Done) {}
    tokenizer.end();
    tokenizer.sink.into_tree()
}
