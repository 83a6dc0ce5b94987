//! Roles and accessible names, by the W3C rules: WAI-ARIA, HTML-AAM, SVG-AAM and AccName.

mod implicit;
mod name;
mod role;
mod text;

use std::collections::HashMap;

pub use self::{
    role::Role,
    text::{is_invisible, tidy},
};
use crate::document::{Document, Name, Node, name};

/// The references between the elements of one document, on which roles and names depend.
pub struct Semantics<'d> {
    ids: HashMap<Id<'d>, Node<'d>>,
    /// By the index of their control.
    labels: HashMap<usize, Vec<Node<'d>>>,
}

/// An id counts only within its own frame and shadow tree.
#[derive(PartialEq, Eq, Hash)]
struct Id<'d> {
    frame: Option<u32>,
    scope: u32,
    id: &'d str,
}

impl<'d> Semantics<'d> {
    pub fn new(document: &'d Document) -> Self {
        let mut semantics = Self { ids: HashMap::new(), labels: HashMap::new() };
        for node in document.nodes() {
            if let Some(id) = node.attribute(&name!("id")) {
                semantics.ids.entry(Id::seen_from(node, id)).or_insert(node);
            }
        }
        for label in document.nodes().filter(|node| node.is(&name!("label"))) {
            if let Some(control) = semantics.control_of(label) {
                semantics.labels.entry(control.index()).or_default().push(label);
            }
        }
        semantics
    }

    /// The control that a `<label>` is for.
    pub fn control_of(&self, label: Node<'d>) -> Option<Node<'d>> {
        match label.attribute(&name!("for")) {
            Some(id) => self.by_id(label, id).filter(|node| is_labelable(*node)),
            None => label.descendants().find(|node| is_labelable(*node)),
        }
    }

    pub fn labels_of(&self, control: Node<'d>) -> &[Node<'d>] {
        self.labels.get(&control.index()).map_or(&[], Vec::as_slice)
    }

    fn labellers_of(&self, node: Node<'d>) -> impl Iterator<Item = Node<'d>> {
        let ids = node.attribute(&name!("aria-labelledby")).unwrap_or_default();
        ids.split_ascii_whitespace().filter_map(move |id| self.by_id(node, id))
    }

    fn by_id(&self, from: Node<'d>, id: &'d str) -> Option<Node<'d>> {
        self.ids.get(&Id::seen_from(from, id)).copied()
    }
}

impl<'d> Id<'d> {
    fn seen_from(node: Node<'d>, id: &'d str) -> Self {
        let facts = node.facts();
        Self { frame: facts.handle.map(|handle| handle.document), scope: facts.scope, id }
    }
}

/// An `<input>`'s type in lower case. Empty for other elements.
pub(crate) fn input_type(node: Node<'_>) -> &'static str {
    const TYPES: &str = "checkbox radio submit button search email password number tel url file range date time \
                         datetime-local month week color image reset hidden";
    if !node.is(&name!("input")) {
        return "";
    }
    let written = node.attribute(&name!("type")).unwrap_or_default();
    TYPES.split(' ').find(|known| known.eq_ignore_ascii_case(written)).unwrap_or("text")
}

/// An attribute that holds more than white space.
pub(crate) fn filled<'d>(node: Node<'d>, attribute: &Name) -> Option<&'d str> {
    node.attribute(attribute).filter(|value| !value.trim_ascii().is_empty())
}

pub(crate) fn is_true(node: Node<'_>, attribute: &Name) -> bool {
    node.attribute(attribute).is_some_and(|value| value.eq_ignore_ascii_case("true"))
}

fn is_labelable(node: Node<'_>) -> bool {
    matches!(node.tag_name(), "button" | "input" | "meter" | "output" | "progress" | "select" | "textarea")
        && input_type(node) != "hidden"
}
