//! Whether a person can see an element, and use it.

use std::collections::HashMap;

use crate::{
    aria::input_type,
    document::{Document, Node, name},
    facts::Flags,
};

pub const HIDDEN: Flags = Flags::INVISIBLE.union(Flags::UNRENDERED).union(Flags::COLLAPSED);

/// Whether a node takes input.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Free,
    /// Behind a modal dialog that the page draws, where a person can still make it out.
    Covered,
    Inert,
}

/// For each node, in document order.
pub fn access(document: &Document) -> Vec<Access> {
    let frame_of = |node: Node| node.facts().handle.map(|handle| handle.document);
    let has = |node: Node, flag| node.facts().flags.contains(flag);
    let behind = |dialog: Node| if dialog.is(&name!("dialog")) { Access::Inert } else { Access::Covered };
    let dialogs = document.nodes().filter(|node| has(*node, Flags::DIALOG));
    let blocked: HashMap<_, _> = dialogs.map(|dialog| (frame_of(dialog), behind(dialog))).collect();
    let mut access = vec![Access::Free; document.node_count()];
    // That of the frame that a node is in.
    let mut of_frame = access.clone();
    for node in document.nodes() {
        let Some(parent) = node.parent() else { continue };
        let is_top = node.is(&name!("html"));
        let (index, parent) = (node.index(), parent.index());
        of_frame[index] = if is_top { access[parent] } else { of_frame[parent] };
        access[index] = match blocked.get(&frame_of(node)).filter(|_| is_top && access[parent] == Access::Free) {
            _ if has(node, Flags::FOREMOST) => of_frame[index],
            _ if has(node, Flags::INERT) => Access::Inert,
            Some(behind) => *behind,
            None => access[parent],
        };
    }
    access
}

/// Whether the element's own box can be seen, or lies transparent over something drawn in its place.
pub fn is_shown(element: Node<'_>) -> bool {
    let flags = element.facts().flags;
    let is_overlay = || {
        let is_in_use = flags.contains(Flags::FOCUSED) && matches!(element.tag_name(), "input" | "textarea");
        let is_list = element.is(&name!("select")) || element.attribute(&name!("role")) == Some("combobox");
        let is_picker = flags.contains(Flags::ON_SCREEN) && (is_list || input_type(element) == "range");
        let parent_is_seen = element.parent().is_some_and(|parent| !parent.facts().flags.intersects(HIDDEN));
        (is_in_use || is_picker) && parent_is_seen && !flags.contains(Flags::CONCEALED)
    };
    !flags.intersects(HIDDEN) || flags & (Flags::ON_HOVER | Flags::UNRENDERED) == Flags::ON_HOVER || is_overlay()
}

pub fn is_any_seen(element: Node<'_>) -> bool {
    is_shown(element) || is_any_text_seen(element)
}

pub fn is_any_text_seen(element: Node<'_>) -> bool {
    let is_seen = |node: Node| {
        !node.facts().flags.intersects(HIDDEN | Flags::ICON) && node.text().is_some_and(|text| !text.trim().is_empty())
    };
    element.descendants().any(is_seen)
}
