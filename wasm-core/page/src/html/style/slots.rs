//! What a shadow root that is written in the HTML keeps from being shown.

use std::collections::HashSet;

use crate::document::{Document, Name, Node, name};

pub fn is_shadow_root(node: Node) -> bool {
    node.is(&name!("template"))
        && ["shadowrootmode", "shadowmode"].iter().any(|name| node.attribute_named(name).is_some())
}

/// The children of a host for which it has no slot, and the fallback of each slot that is filled.
pub fn left_out(document: &Document) -> Vec<Node<'_>> {
    let (mut left_out, mut hosts) = (Vec::new(), HashSet::new());
    for root in document.nodes().filter(|node| is_shadow_root(*node) && hosts.insert(node.parent().map(Node::index))) {
        let children = || root.parent().into_iter().flat_map(Node::children).filter(|child| !is_shadow_root(*child));
        let slots: Vec<_> = root.descendants().filter(|node| node.is(&name!("slot"))).collect();
        let offered: HashSet<_> = slots.iter().map(|slot| named(*slot, &name!("name"))).collect();
        let is_content = |child: &Node| child.text().is_none_or(|text| !text.trim_ascii().is_empty());
        let filled: HashSet<_> = children().filter(is_content).map(|child| named(child, &name!("slot"))).collect();
        left_out.extend(children().filter(|child| !offered.contains(named(*child, &name!("slot")))));
        let is_own =
            |slot: &Node| slot.ancestors().find(|it| is_shadow_root(*it)).is_some_and(|it| it.index() == root.index());
        let replaced = slots.into_iter().filter(|slot| filled.contains(named(*slot, &name!("name"))) && is_own(slot));
        left_out.extend(replaced.flat_map(Node::children));
    }
    left_out
}

fn named<'d>(node: Node<'d>, attribute: &Name) -> &'d str {
    node.attribute(attribute).unwrap_or_default()
}
