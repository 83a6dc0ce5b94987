//! Clues to the purpose of a control that has no name.

use super::line::LABEL_LENGTH;
use crate::{
    aria::{filled, tidy},
    document::{Node, name},
    facts::Flags,
};

/// What icons that do something are called.
const ACTIONS: &str = "add back cancel clear close collapse copy delete dismiss download edit expand favorite filter \
                       forward like menu minus more next pause pencil play plus prev previous refresh remove reply \
                       repost retweet save search send settings share sort star toggle trash upload";
const DIRECTIONS: &str = "up down left right";
/// Words of class names and addresses that say nothing about purpose.
const FILLER: &str = "btn button com fa far fas glyphicon html http https icon icons images img js lucide mdi org php png \
                      solid svg ui www";

/// An empty element with a tooltip, or with a class that names an action, such as `<i class="icon-trash">`.
pub fn is_action_icon(element: Node<'_>) -> bool {
    let is_empty = element.end() == element.index() + 1 || element.is(&name!("svg"));
    let is_seen = !element.facts().flags.contains(Flags::INVISIBLE);
    let has_tooltip = || filled(element, &name!("title")).is_some() && !element.is(&name!("img"));
    is_empty && is_seen && (has_tooltip() || element.classes().flat_map(words).any(is_action))
}

/// A few words from the markup of the element and its icon, joined by hyphens.
pub fn hint(element: Node<'_>) -> Option<String> {
    let nodes = || std::iter::once(element).chain(element.descendants().take(8));
    let values = |names: &'static [&str]| {
        nodes().flat_map(move |node| names.iter().filter_map(move |name| node.attribute_named(name)))
    };
    let addresses =
        values(&["href", "xlink:href", "src"]).filter(|address| !address.starts_with("data:")).map(last_segment);
    let mut clues = values(&["data-tooltip", "name", "data-testid"]).chain(addresses).chain(values(&["id"]));
    let actions = values(&["class", "id"]).flat_map(words).filter(|word| is_action(word) || is_among(word, DIRECTIONS));
    let icons = nodes().flat_map(Node::classes).filter(|class| class.contains("icon") || class.starts_with("fa-"));
    let field_name = filled(element, &name!("name")).or(filled(element, &name!("id")));
    let field_name = field_name.filter(|_| matches!(element.tag_name(), "input" | "select" | "textarea"));
    join(field_name.into_iter().flat_map(words))
        .or_else(|| join(actions))
        .or_else(|| clues.find_map(|clue| join(words(clue))))
        .or_else(|| join(icons.flat_map(words)))
        .or_else(|| join(filled(element, &name!("class")).into_iter().flat_map(words)))
}

/// The text that a person would take for the label of a field, though no markup says so.
///
/// A checkbox's follows it. Another field's comes before it, and is the only one in a box that they share.
pub fn nearby_label(field: Node<'_>, is_checkable: bool) -> Option<String> {
    const REACH: usize = 12;
    let document = field.document();
    let is_control = |node: &Node| matches!(node.tag_name(), "input" | "select" | "textarea" | "button" | "a");
    let is_words = |node: &Node| node.text().is_some_and(|text| text.contains(char::is_alphanumeric));
    let is_stop = |node: &Node| is_control(node) || is_words(node);
    let nearest = if is_checkable {
        (field.end()..document.node_count()).take(REACH).map(|index| document.node(index)).find(is_stop)
    } else {
        (0..field.index()).rev().take(REACH).map(|index| document.node(index)).find(is_stop)
    };
    let nearest = nearest.filter(|node| !node.facts().flags.intersects(Flags::INVISIBLE | Flags::UNRENDERED))?;
    let text = tidy(nearest.text()?);
    let shared = field.ancestors().take(3).find(|ancestor| ancestor.contains(nearest))?;
    let is_only_field = || shared.descendants().filter(|node| node.is(&name!("input"))).nth(1).is_none();
    let is_marked = text.ends_with(':') || nearest.parent().is_some_and(|parent| parent.is(&name!("label")));
    let has_own_field = |node: Node| node.children().any(|child| child.is(&name!("input")));
    let mut own_boxes = nearest.ancestors().take_while(|ancestor| !ancestor.contains(field));
    let is_taken =
        own_boxes.any(|node| is_control(&node) || has_own_field(node) || node.attribute(&name!("for")).is_some());
    let is_label = text.len() <= LABEL_LENGTH && !text.ends_with('.') && !is_taken;
    (is_label && (is_marked || shared.end() - shared.index() <= 2 * REACH && is_only_field())).then_some(text)
}

fn join<'w>(words: impl Iterator<Item = &'w str>) -> Option<String> {
    let mut kept = Vec::new();
    for word in words.filter(|word| (2..=20).contains(&word.len()) && !is_among(word, FILLER)) {
        if kept.len() < 3 && !kept.contains(&word) {
            kept.push(word);
        }
    }
    (!kept.is_empty()).then(|| kept.join("-"))
}

fn last_segment(address: &str) -> &str {
    let path = address.split('?').next().unwrap_or_default();
    path.trim_end_matches('/').rsplit(['/', '#']).next().unwrap_or_default()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_ascii_alphanumeric())
}

fn is_action(word: &str) -> bool {
    is_among(word, ACTIONS)
}

fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed.eq_ignore_ascii_case(word))
}
