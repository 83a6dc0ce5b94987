//! Clues to the purpose of a control that has no name.

use super::{controls, icons};
use crate::{
    aria::filled,
    document::{Node, name},
    facts::Flags,
};

/// What icons that do something are called.
const ACTIONS: &str = "add archive back cancel clear close collapse copy delete dismiss download edit expand favorite filter \
                       forward like menu minus more next pause pencil play plus prev previous refresh remove reply \
                       repost retweet save search send settings share sort star toggle trash upload";
const DIRECTIONS: &str = "up down left right";
/// Words of class names and addresses that say nothing about purpose.
const FILLER: &str = "btn button com fa far fas glyphicon html http https icon icons images img js lucide mdi org php png \
                      solid svg ui www";
const COLOURS: &str = "red orange yellow green blue purple pink grey gray";

/// A picture with a tooltip, or with a class that names an action, such as `<i class="icon-trash">`.
///
/// In a row, most such pictures only tell something of it, so their words must name an action.
pub fn is_action_icon(element: Node<'_>, is_in_row: bool) -> bool {
    let is_named_action = |tooltip: String| !is_in_row || words(&tooltip).next().is_some_and(is_action);
    let has_tooltip = || !element.is(&name!("img")) && icons::tooltip(element).is_some_and(is_named_action);
    let says_action = || element.classes().chain(ligature(element)).flat_map(words).any(is_action);
    is_icon(element) && (has_tooltip() || says_action())
}

/// A picture that tells something by its tooltip or its state, such as a paper clip or a green dot.
pub fn is_sign(element: Node<'_>) -> bool {
    is_icon(element) && !element.is(&name!("img")) && sign(element).is_some()
}

pub fn sign(element: Node<'_>) -> Option<String> {
    icons::tooltip(element).or_else(|| controls::conditions(element).next().map(str::to_owned))
}

/// A few words from the markup of the element and its icon, joined by hyphens.
pub fn hint(element: Node<'_>, glyph: &str) -> Option<String> {
    let nodes = || std::iter::once(element).chain(element.descendants().take(8));
    let values = |names: &'static [&str]| {
        nodes().flat_map(move |node| names.iter().filter_map(move |name| node.attribute_named(name)))
    };
    let addresses =
        values(&["href", "xlink:href", "src"]).filter(|address| !address.starts_with("data:")).map(last_segment);
    let ids = values(&["id"]).filter(|id| is_chosen(id));
    let mut clues = values(&["data-color", "data-action", "name", "data-testid"]).chain(addresses).chain(ids);
    let actions = values(&["class", "id"]).flat_map(words).filter(|word| is_action(word) || is_among(word, DIRECTIONS));
    let icons = nodes().flat_map(Node::classes).filter(|class| class.contains("icon") || class.starts_with("fa-"));
    let field_name = filled(element, &name!("name")).or(filled(element, &name!("id")).filter(|id| is_chosen(id)));
    let field_name = field_name.filter(|_| matches!(element.tag_name(), "input" | "select" | "textarea"));
    join(field_name.into_iter().chain(ligature(element)).flat_map(words))
        .or_else(|| join(actions))
        .or_else(|| clues.find_map(|clue| join(words(clue))))
        .or_else(|| icons::meaning(glyph).map(str::to_owned))
        .or_else(|| join(icons.flat_map(words)))
        .or_else(|| join(element.classes().take(1).filter(|class| is_chosen(class)).flat_map(words)))
}

/// The colour that an icon's classes give it, which may be all that tells a red flag from a green one.
pub fn colour(element: Node<'_>) -> Option<&str> {
    let nodes = std::iter::once(element).chain(element.descendants().take(8));
    nodes.flat_map(super::imitation::class_endings).find(|word| is_among(word, COLOURS))
}

/// Empty, a drawing, or a box around one.
fn is_icon(element: Node<'_>) -> bool {
    let flags = element.facts().flags;
    let is_drawing = |node: Node| node.is(&name!("svg")) || node.facts().flags.contains(Flags::ICON);
    let is_blank = |node: Node| node.text().is_some_and(|text| text.trim().is_empty());
    let is_seen = !flags.contains(Flags::INVISIBLE) || flags.contains(Flags::ON_HOVER);
    is_seen && (is_drawing(element) || element.children().all(|child| is_drawing(child) || is_blank(child)))
}

/// Whether a person chose this id or class. One such as `:r1:` or `css-1q2w3e` says nothing, and is soon another.
fn is_chosen(name: &str) -> bool {
    let is_hash = |word: &str| {
        word.bytes().filter(u8::is_ascii_digit).count() > 2 && word.contains(|it: char| it.is_ascii_alphabetic())
    };
    !name.starts_with([':', '«']) && !name.starts_with("_r_") && !words(name).any(is_hash)
}

fn ligature(element: Node<'_>) -> Option<&str> {
    element.descendants().take(8).find(|node| node.facts().flags.contains(Flags::ICON))?.text()
}

fn join<'w>(words: impl Iterator<Item = &'w str>) -> Option<String> {
    let mut kept = Vec::new();
    for word in words.filter(|word| (2..=20).contains(&word.len()) && !is_among(word, FILLER)) {
        // A number that follows is the row's, not the control's.
        let is_serial = !kept.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit());
        if kept.len() < 3 && !kept.contains(&word) && !is_serial {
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
    list.as_bytes().split(|byte| *byte == b' ').any(|listed| listed.eq_ignore_ascii_case(word.as_bytes()))
}
