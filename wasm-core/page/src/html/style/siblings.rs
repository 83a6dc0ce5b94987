//! The elements that stand beside one another.

use crate::document::Node;

/// The nearest element first.
pub fn earlier_siblings(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let parent = node.parent().map(Node::index);
    let before = move |next: &Node<'_>| {
        let last = node.document().node(next.index().checked_sub(1)?);
        std::iter::once(last).chain(last.ancestors()).find(|it| it.parent().map(Node::index) == parent)
    };
    std::iter::successors(before(&node), before).filter(|it| it.tag().is_some())
}

pub fn next_element(node: Node<'_>) -> Option<Node<'_>> {
    let end = node.parent()?.end();
    (node.end()..end).map(|index| node.document().node(index)).find(|next| next.tag().is_some())
}

pub fn neighbours(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    next_element(node).into_iter().chain(earlier_siblings(node).take(1))
}

/// The first class says what kind of thing an element is, and later ones what state it is in.
pub fn are_alike(one: Node, other: Node) -> bool {
    (one.tag(), one.classes().next()) == (other.tag(), other.classes().next())
}
