//! Knows an accordion by its shape, where its markup does not say. `content/questions.js` has the same rules for a
//! page in a browser.

use super::siblings::{are_alike, earlier_siblings, neighbours, next_element};
use crate::document::Node;

/// How the class of a head that is only a `<div>` ends.
const HEAD_CLASSES: [&str; 5] = ["head", "header", "title", "toggle", "trigger"];
/// A question with its wrappers and its icon.
const MOST_NODES: usize = 24;
/// In bytes.
const SHORTEST_ANSWER: usize = 20;
/// How far into an answer is looked.
const GLANCE: usize = 200;

/// It follows a question that is a heading, a term or a control, or has one in it.
pub fn is_answer(node: Node) -> bool {
    let asks = |it: Node| is_head(it) && questions_in(it).any(|question| !asks_for_rating(question));
    earlier_siblings(node).next().is_some_and(|head| within(head).any(asks))
}

/// One of a row of items, each a head and a body. It or its neighbour is prose.
pub fn is_body_of_item(node: Node) -> bool {
    let mut others = wrapped_neighbours(node).chain(bare_neighbours(node));
    others.any(|other| [node, other].into_iter().any(|body| size_of(body) >= SHORTEST_ANSWER)) && is_plain(node)
}

/// The bodies of the like items beside its own.
fn wrapped_neighbours(body: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let item = body.parent().filter(|item| body_of(*item).is_some_and(|it| it.index() == body.index()));
    item.into_iter().flat_map(|item| neighbours(item).filter(move |other| are_alike(*other, item)).filter_map(body_of))
}

/// The same, where heads and bodies take turns under one parent.
fn bare_neighbours(body: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let head = earlier_siblings(body).next().filter(|head| is_head(*head));
    head.into_iter().flat_map(move |head| {
        let is_alike = move |other: &Node| {
            are_alike(*other, body) && earlier_siblings(*other).next().is_some_and(|it| it.tag() == head.tag())
        };
        earlier_siblings(head).take(1).chain(next_element(body).and_then(next_element)).filter(is_alike)
    })
}

fn body_of(item: Node<'_>) -> Option<Node<'_>> {
    let head = item.children().find(|child| child.tag().is_some())?;
    let body = next_element(head).filter(|body| next_element(*body).is_none())?;
    within(head).any(|it| is_head(it) || questions_in(it).next().is_some()).then_some(body)
}

/// A hidden form or menu is no answer.
fn is_plain(body: Node) -> bool {
    let inside = || body.descendants().take(GLANCE);
    let linked: usize = inside().filter(|it| it.tag_name() == "a").map(size_of).sum();
    linked * 2 < size_of(body)
        && !inside().any(|it| matches!(it.tag_name(), "input" | "textarea" | "select" | "button"))
}

fn size_of(node: Node) -> usize {
    node.descendants().take(GLANCE).filter_map(Node::text).map(|text| text.trim_ascii().len()).sum()
}

/// Nothing, if it is too large for a question.
fn within(head: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let is_small = head.end() - head.index() <= MOST_NODES;
    std::iter::once(head).chain(head.descendants()).take_while(move |_| is_small)
}

fn is_head(node: Node) -> bool {
    matches!(node.tag_name(), "h2" | "h3" | "h4" | "h5" | "h6" | "dt" | "button")
        || node.classes().any(|class| HEAD_CLASSES.iter().any(|end| class.ends_with(end)))
}

fn questions_in(node: Node<'_>) -> impl Iterator<Item = &str> {
    node.descendants().filter_map(Node::text).map(str::trim_end).filter(|words| words.ends_with(['?', '？']))
}

/// What follows "Was this page helpful?" is the reply to a vote.
fn asks_for_rating(question: &str) -> bool {
    question.trim_start().starts_with("Was th") && (question.ends_with("helpful?") || question.ends_with("useful?"))
}
