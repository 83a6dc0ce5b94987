//! Whether a person can see an element, and use it.

use std::collections::HashSet;

use crate::{
    aria::input_type,
    document::{Document, Node, name},
    facts::Flags,
};

pub const HIDDEN: Flags = Flags::INVISIBLE.union(Flags::UNRENDERED).union(Flags::COLLAPSED);

/// For each node, whether it is free of `inert` and of modal dialogs.
pub fn usable(document: &Document) -> Vec<bool> {
    let frame_of = |node: Node| node.facts().handle.map(|handle| handle.document);
    let has = |node: Node, flag| node.facts().flags.contains(flag);
    let blocked: HashSet<_> = document.nodes().filter(|node| has(*node, Flags::FOREMOST)).map(frame_of).collect();
    let mut usable = vec![true; document.node_count()];
    // Whether the frame that a node is in takes input at all.
    let mut in_usable_frame = usable.clone();
    for node in document.nodes() {
        let Some(parent) = node.parent() else { continue };
        let is_top = node.is(&name!("html"));
        let (index, parent) = (node.index(), parent.index());
        in_usable_frame[index] = if is_top { usable[parent] } else { in_usable_frame[parent] };
        let is_inert = has(node, Flags::INERT) || (is_top && blocked.contains(&frame_of(node)));
        usable[index] = if has(node, Flags::FOREMOST) { in_usable_frame[index] } else { usable[parent] && !is_inert };
    }
    usable
}

/// Whether the element's own box can be seen, or lies transparent over something drawn in its place.
pub fn is_shown(element: Node<'_>) -> bool {
    let flags = element.facts().flags;
    let is_overlay = || {
        let is_in_use = flags.contains(Flags::FOCUSED) && matches!(element.tag_name(), "input" | "textarea");
        let is_picker =
            flags.contains(Flags::ON_SCREEN) && (element.is(&name!("select")) || input_type(element) == "range");
        let parent_is_seen = element.parent().is_some_and(|parent| !parent.facts().flags.intersects(HIDDEN));
        (is_in_use || is_picker) && parent_is_seen && !flags.contains(Flags::CONCEALED)
    };
    !flags.intersects(HIDDEN) || is_overlay()
}

pub fn is_any_seen(element: Node<'_>) -> bool {
    is_shown(element) || is_any_text_seen(element)
}

pub fn is_any_text_seen(element: Node<'_>) -> bool {
    let is_seen =
        |node: Node| !node.facts().flags.intersects(HIDDEN) && node.text().is_some_and(|text| !text.trim().is_empty());
    element.descendants().any(is_seen)
}
