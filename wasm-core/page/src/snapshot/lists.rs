//! Knows a list's rows by how they are made, where no role says what they are.

use super::kind::{Within, are_alike};
use crate::{
    document::{Node, name},
    facts::Flags,
};

/// In nodes. A larger row is page layout, not data.
const MAX_ROW: usize = 300;

/// The siblings that follow an element, for as long as they are like it.
pub fn likes_after(element: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let end = element.parent().map_or(0, Node::end);
    let next = move |node: &Node<'_>| (node.end() < end).then(|| element.document().node(node.end()));
    std::iter::successors(next(&element), next)
        .filter(|node| node.tag().is_some())
        .take_while(move |it| are_alike(element, *it))
}

pub fn could_be_item(element: Node<'_>, outer: Within) -> bool {
    let is_block = element.facts().flags.contains(Flags::BLOCK) && !element.is(&name!("label"));
    let is_in_one_piece = outer.button || outer.editor || outer.row || outer.label || outer.line;
    let size = element.end() - element.index();
    is_block && !is_in_one_piece && size >= 2 && (size <= MAX_ROW || element.classes().next().is_some())
}

/// Two words in a box each, such as `priority` and `low`.
pub fn is_badge(element: Node<'_>) -> bool {
    let is_word = |part: Node| part.children().all(|child| child.text().is_some_and(|text| !text.trim().contains(' ')));
    let mut parts = element.children().filter(|part| part.tag().is_some() && is_word(*part));
    element.end() - element.index() == 5
        && parts.next().zip(parts.next()).is_some_and(|(one, next)| !are_alike(one, next))
}

pub fn is_data_row(row: Node<'_>) -> bool {
    let is_layout = |node: Node| matches!(node.tag_name(), "table" | "h1" | "h2" | "h3" | "form");
    row.end() - row.index() <= MAX_ROW && !row.descendants().any(is_layout)
}
