//! The roles of controls that a page makes out of plain boxes.

use super::{icons, sight::HIDDEN};
use crate::{
    aria::{Role, tidy},
    document::{Node, name},
    facts::Flags,
};

/// The capture's attribute for what has the shape of a switch: whether its knob is on the far side.
pub const SWITCH: &str = "#switch";

/// In nodes.
const LARGEST_CONTROL: usize = 12;

/// The role that the element has to the eye, where its markup gives it none.
pub fn role(element: Node<'_>, declared: Role) -> Option<Role> {
    let flags = element.facts().flags;
    match declared {
        Role::Dialog | Role::AlertDialog => None,
        _ if flags.contains(Flags::DIALOG) => Some(Role::Dialog),
        Role::Generic | Role::Button if element.attribute_named(SWITCH).is_some() => Some(Role::Switch),
        Role::Generic if flags.contains(Flags::CLICKABLE) && element.end() - element.index() <= LARGEST_CONTROL => {
            tickable(element).or_else(|| is_dropdown(element).then_some(Role::Combobox))
        }
        _ => None,
    }
}

/// The closed face of a list of choices.
pub fn is_dropdown(element: Node<'_>) -> bool {
    let is_small = element.end() - element.index() <= LARGEST_CONTROL;
    if !(element.facts().flags.contains(Flags::CLICKABLE) && is_small && matches!(element.tag_name(), "div" | "span")) {
        return false;
    }
    let says = |node: Node, wanted: &[&str]| {
        class_words(node).any(|word| wanted.iter().any(|it| it.eq_ignore_ascii_case(word)))
    };
    let is_list = |node: Node| says(node, &["dropdown", "select", "combobox", "select2", "multiselect"]);
    let is_entry = says(element, &["item", "option", "menu", "list", "all", "header", "clear", "none"]);
    let texts = || element.descendants().filter(|node| !node.facts().flags.intersects(HIDDEN)).filter_map(Node::text);
    let has_caret = texts().map(tidy).rfind(|text| !text.is_empty()).is_some_and(|last| icons::is_caret(&last));
    let has_words = texts().any(|text| text.contains(char::is_alphanumeric));
    // Class names are often generated. A wrapper that shows nothing else holds the closed list.
    let is_wrapper = |parent: Node| {
        is_list(parent)
            || parent
                .children()
                .filter(|it| it.text().is_none() && it.tag_name() != "label" && !it.facts().flags.intersects(HIDDEN))
                .count()
                == 1
    };
    let is_named = is_list(element) || (has_caret && element.parent().is_some_and(is_wrapper));
    is_named && has_words && !is_entry && !element.descendants().any(is_control)
}

/// The last word of each class, which is where `is-active`, `tab--active` and `Mui-active` agree.
pub fn class_endings(element: Node<'_>) -> impl Iterator<Item = &str> {
    // A class with a colon is a style for a state, and a negated one is no state.
    let is_negated = |class: &str| class.starts_with("no-") || class.as_bytes().windows(4).any(|it| it == b"not-");
    let plain = element.classes().filter(move |class| !class.contains(':') && !is_negated(class));
    plain.filter_map(|class| class.rsplit(['-', '_']).next())
}

fn class_words(element: Node<'_>) -> impl Iterator<Item = &str> {
    element
        .classes()
        .filter(|class| !matches!(*class, "select-text" | "select-none"))
        .flat_map(|class| class.split(['-', '_']))
}

fn tickable(element: Node<'_>) -> Option<Role> {
    let role = class_endings(element).find_map(|word| match word {
        "checkbox" => Some(Role::Checkbox),
        "radio" => Some(Role::Radio),
        _ => None,
    })?;
    let is_input = |node: Node| node.is(&name!("input"));
    let is_skin = element.is(&name!("label")) || element.parent().is_some_and(|parent| parent.children().any(is_input));
    (!is_skin && !element.descendants().any(is_control)).then_some(role)
}

fn is_control(node: Node<'_>) -> bool {
    matches!(node.tag_name(), "input" | "button" | "select" | "a") || node.attribute(&name!("role")).is_some()
}
