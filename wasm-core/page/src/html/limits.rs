//! Keeps parsing linear. HTML's tree construction searches the open elements at almost every tag,
//! and copies unclosed formatting into every new paragraph. Tokens from the shortcut enter here too.

use std::{
    cell::{Cell, RefCell},
    collections::HashMap,
};

use html5ever::{
    buffer_queue::BufferQueue,
    tokenizer::{Tag, TagKind, Token, TokenSink, TokenSinkResult},
    tree_builder::TreeBuilder,
};

use super::{
    shortcut,
    tree::{Id, Tree},
};
use crate::document::{Name, name};

/// Deeper elements become siblings, as they do in browsers.
const MAX_DEPTH: u16 = 256;

const FORMATTING: [&str; 14] =
    ["a", "b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "tt", "u"];

/// Stands between the tokenizer and the tree builder, and closes elements early when it must.
pub struct Limited<'i> {
    input: &'i BufferQueue,
    builder: TreeBuilder<Id, Tree>,
    /// An element past the limit, which the next start tag closes.
    too_deep: Cell<Option<Name>>,
    /// How many end tags of each name are still to come for elements that were closed early.
    closed_early: RefCell<HashMap<Name, usize>>,
    tokens: Cell<usize>,
    nodes_at_last_tag: Cell<usize>,
}

impl<'i> Limited<'i> {
    pub fn new(builder: TreeBuilder<Id, Tree>, input: &'i BufferQueue) -> Self {
        Self {
            input,
            builder,
            too_deep: Cell::default(),
            closed_early: RefCell::default(),
            tokens: Cell::default(),
            nodes_at_last_tag: Cell::default(),
        }
    }

    pub fn into_tree(self) -> Tree {
        self.builder.sink
    }

    /// Right after a tag, the tokenizer holds nothing back, so the input can be read behind its back.
    fn take_shortcuts(&self, tag: &Name, orders: &TokenSinkResult<Id>) {
        let Some(mut rest) = self.input.pop_front() else { return };
        match orders {
            TokenSinkResult::Continue => {
                std::iter::from_fn(|| shortcut::token(&mut rest)).for_each(|token| drop(self.pass(token)))
            }
            TokenSinkResult::RawData(_) if matches!(*tag, name!("script") | name!("style") | name!("noscript")) => {
                if let Some(text) = shortcut::raw_text(&mut rest, tag) {
                    let _ = self.pass(Token::CharacterTokens(text));
                }
            }
            _ => {}
        }
        self.input.push_front(rest);
    }

    fn pass(&self, token: Token) -> TokenSinkResult<Id> {
        self.tokens.set(self.tokens.get() + 1);
        match token {
            Token::TagToken(tag) if tag.kind == TagKind::StartTag => self.start(tag),
            Token::TagToken(tag) if self.was_closed_early(&tag.name) => TokenSinkResult::Continue,
            token => self.builder.process_token(token, 0),
        }
    }

    fn start(&self, tag: Tag) -> TokenSinkResult<Id> {
        if let Some(name) = self.too_deep.take() {
            *self.closed_early.borrow_mut().entry(name.clone()).or_default() += 1;
            self.close(name);
        }
        self.stop_runaway_formatting();
        let name = tag.name.clone();
        let result = self.builder.process_token(Token::TagToken(tag), 0);
        // `</br>` would make another line break.
        if self.builder.sink.latest_depth() > MAX_DEPTH && name != name!("br") {
            self.too_deep.set(Some(name));
        }
        result
    }

    fn stop_runaway_formatting(&self) {
        let nodes = self.builder.sink.node_count();
        let copies = nodes - self.nodes_at_last_tag.replace(nodes);
        if copies > 4 && nodes > 2 * self.tokens.get() + 1024 {
            for name in FORMATTING {
                (0..copies).for_each(|_| self.close(name.into()));
            }
        }
    }

    fn was_closed_early(&self, name: &Name) -> bool {
        let too_deep = self.too_deep.take();
        if too_deep.as_ref() == Some(name) {
            return false;
        }
        self.too_deep.set(too_deep);
        let mut closed = self.closed_early.borrow_mut();
        closed.get_mut(name).filter(|count| **count > 0).map(|count| *count -= 1).is_some()
    }

    fn close(&self, name: Name) {
        let tag = Tag {
            kind: TagKind::EndTag,
            name,
            self_closing: false,
            attrs: Vec::new(),
            had_duplicate_attributes: false,
        };
        let _ = self.builder.process_token(Token::TagToken(tag), 0);
    }
}

impl TokenSink for Limited<'_> {
    type Handle = Id;

    fn process_token(&self, token: Token, _line: u64) -> TokenSinkResult<Id> {
        let tag = if let Token::TagToken(tag) = &token { Some(tag.name.clone()) } else { None };
        let result = self.pass(token);
        if let Some(tag) = tag {
            self.take_shortcuts(&tag, &result);
        }
        result
    }

    fn end(&self) {
        self.builder.end();
    }

    fn adjusted_current_node_present_but_not_in_html_namespace(&self) -> bool {
        self.builder.adjusted_current_node_present_but_not_in_html_namespace()
    }
}
