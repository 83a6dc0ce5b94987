//! The text that a person would take for the label of a control, though no markup says so.

use super::{
    describe, imitation,
    line::LABEL_LENGTH,
    prune::{self, Branch},
    sight::HIDDEN,
};
use crate::{
    aria::{Role, input_type, tidy},
    document::{Node, name},
    facts::Flags,
};

pub struct Label {
    pub text: String,
    /// Its tag, its class or a colon makes it a label.
    pub is_marked: bool,
}

const HIGHEST_CLIMB: usize = 4;
/// In nodes: how far from its control a label may be.
const REACH: usize = 24;

/// A checkbox's label follows it, and a field's comes before. A switch has it on whichever side its neighbours do.
pub fn nearby(control: Node<'_>, role: Role) -> Option<Label> {
    let has_words =
        |around: &Node| around.descendants().take(400).any(|node| is_words(node) && !control.contains(node));
    let boxes = control.ancestors().take(HIGHEST_CLIMB).take_while(|around| !around.is(&name!("tr")));
    // A slider's value may stand between it and the box that has its label.
    boxes
        .filter(has_words)
        .take(if role.is_checkable() { 1 } else { 2 })
        .find_map(|around| label_in(around, control, role))
}

/// Drops the texts that are the names of the controls near them. A list item keeps its own, which may take clicks.
pub fn drop_labels(siblings: &mut Vec<Branch>, parent: Role) {
    const NEAR: usize = 2;
    let labels = |text: &Branch, control: &Branch| {
        let is_box = matches!(control.line.role, "checkbox" | "radio" | "switch");
        let takes_label = (is_box && parent != Role::ListItem) || (!is_box && control.is_field());
        takes_label
            && text.line.is_text()
            && text.line.text.trim_end_matches([' ', '*']) == control.line.name.trim_end_matches([' ', '*'])
    };
    let is_label = |index: usize| {
        let near = &siblings[index.saturating_sub(NEAR)..siblings.len().min(index + NEAR + 1)];
        near.iter().any(|control| labels(&siblings[index], control))
    };
    let mut is_label = (0..siblings.len()).map(is_label).collect::<Vec<_>>().into_iter();
    siblings.retain(|_| is_label.next() != Some(true));
}

/// Whether all of the label's text is in the control's name.
pub fn is_named_by(control: Node<'_>, label: Node<'_>) -> bool {
    let own_text = label.descendants().filter(|node| !control.contains(*node)).filter_map(Node::text);
    !describe::has_aria_name(control) && own_text.map(str::len).sum::<usize>() <= prune::LONGEST_NAME
}

fn label_in(around: Node<'_>, control: Node<'_>, role: Role) -> Option<Label> {
    let document = control.document();
    let before = || (around.index()..control.index()).rev().take(REACH).map(|index| document.node(index));
    let after = || (control.end()..around.end()).take(REACH).map(|index| document.node(index));
    let is_stop = |node: &Node| is_words(*node) || (is_control(*node) && !node.contains(control));
    let is_free = |text: &Node| is_words(*text) && !is_taken(*text, control);
    let (before, after) = (before().find(is_stop).filter(is_free), after().find(is_stop).filter(is_free));

    let nearest = match (before, after) {
        _ if !role.is_checkable() => before?,
        (Some(before), Some(after)) => {
            if labels_lead(around, control, role, after) {
                before
            } else {
                after
            }
        }
        _ => before.or(after)?,
    };
    let label = title_of(nearest, control, around);
    let text = tidy(label.text()?);
    let is_marked = text.ends_with(':') || label.ancestors().take(2).any(is_label_box);
    let is_alone =
        || around.end() - around.index() <= REACH && around.descendants().filter(|it| is_peer(*it)).nth(1).is_none();
    // A checkbox at the start of a row selects all of it.
    let selects_row = || role == Role::Checkbox && around.descendants().filter(|node| is_words(*node)).nth(2).is_some();
    let fits = text.len() <= LABEL_LENGTH && !text.ends_with('.');
    (fits && (is_marked || role == Role::Switch || (is_alone() && !selects_row()))).then_some(Label { text, is_marked })
}

/// Whether the labels in this box come before their controls.
fn labels_lead(around: Node<'_>, control: Node<'_>, role: Role, following: Node<'_>) -> bool {
    let ends_with_control =
        around.descendants().rev().find(|node| is_words(*node) || is_peer(*node)).is_some_and(is_peer);
    let is_switch = role == Role::Switch
        || control
            .ancestors()
            .take(2)
            .flat_map(Node::classes)
            .any(|class| class.contains("switch") || class.contains("toggle"));
    let has_peer = around.descendants().filter(|node| is_peer(*node)).nth(1).is_some();
    let is_state = following.text().is_some_and(|text| text.trim().chars().count() <= 3);
    ends_with_control || (is_switch && (is_state || !has_peer))
}

/// Of a title and its description, the description is the nearer to a control that follows them.
fn title_of<'d>(nearest: Node<'d>, control: Node<'d>, around: Node<'d>) -> Node<'d> {
    if nearest.index() > control.index() || nearest.ancestors().take(2).any(is_label_box) {
        return nearest;
    }
    let own_box = nearest.ancestors().take_while(|node| !node.contains(control)).last();
    let is_text_box = |node: &Node| node.end() - node.index() <= REACH && !node.descendants().any(is_control);
    let first = |within: Node<'d>| within.descendants().find(|node| is_words(*node));
    let is_sentence = nearest.text().is_some_and(|text| text.trim_end().ends_with('.'));
    let has_control_before = || around.descendants().take_while(|it| it.index() < nearest.index()).any(is_control);
    match own_box.filter(is_text_box).and_then(first) {
        Some(title) if title.index() != nearest.index() => title,
        _ if is_sentence && !has_control_before() => first(around).unwrap_or(nearest),
        _ => nearest,
    }
}

/// Whether the text is another control's.
fn is_taken(text: Node<'_>, control: Node<'_>) -> bool {
    let is_others =
        |node: Node| is_control(node) || node.attribute(&name!("for")).is_some() || node.children().any(is_peer);
    text.ancestors().take_while(|around| !around.contains(control)).any(is_others)
}

fn is_label_box(node: Node<'_>) -> bool {
    node.is(&name!("label")) || imitation::class_endings(node).any(|word| word == "label")
}

fn is_words(node: Node<'_>) -> bool {
    node.text().is_some_and(|text| text.contains(char::is_alphanumeric))
        && !node.facts().flags.intersects(HIDDEN | Flags::ICON)
}

/// Something that would want a label of its own.
fn is_peer(node: Node<'_>) -> bool {
    matches!(node.tag_name(), "select" | "textarea")
        || !matches!(input_type(node), "" | "button" | "submit" | "reset")
        || node.attribute_named(imitation::SWITCH).is_some()
        || matches!(node.attribute(&name!("role")), Some("switch" | "checkbox" | "combobox"))
        || imitation::is_dropdown(node)
}

fn is_control(node: Node<'_>) -> bool {
    matches!(node.tag_name(), "input" | "button" | "a") || is_peer(node)
}
