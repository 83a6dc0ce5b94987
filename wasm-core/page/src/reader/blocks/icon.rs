//! What an icon says, where nothing else does: a tick in a cell, a cross before an item, an arrow on a link.

use super::{
    line::tidy,
    survey::{glance, is_unrendered, shown, shown_text},
};
use crate::{
    document::{Node, name},
    facts::Flags,
};

pub const TICK: &str = "✓";
pub const CROSS: &str = "✗";
pub const ONWARD: &str = "→";
/// In bytes. A name is not seen, so only a short one is passed on.
const LONGEST_NAME: usize = 30;
/// What an icon's name begins with.
const SETS: [&str; 7] = ["icon", "icons", "fa-", "bi-", "lucide-", "feather-", "mdi-"];
const VARIANTS: [&str; 7] = ["circle", "square", "fill", "outline", "alt", "lg", "icon"];
const COLOURS: [&str; 6] = ["green", "emerald", "red", "rose", "gray", "slate"];
const NETWORKS: [&str; 7] = ["facebook", "instagram", "linkedin", "youtube", "tiktok", "mastodon", "github"];
const FOR_SCREEN_READERS: [&str; 4] = ["sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text"];

/// For a cell that shows no text.
pub fn in_cell(cell: Node) -> Option<String> {
    let icons = || shown(cell).take(8).filter(|it| is_icon(*it));
    let labels = icons().filter_map(|icon| icon.attribute(&name!("aria-label")).or(icon.attribute(&name!("title"))));
    let is_name = |node: &Node| node.is(&name!("title")) || node.classes().any(|it| FOR_SCREEN_READERS.contains(&it));
    let spoken = glance(cell).filter(is_name).filter_map(|name| name.children().next()?.text());
    let mut names = labels.chain(spoken.filter(|_| icons().next().is_some())).map(str::trim);
    let name = names.find(|name| (1..=LONGEST_NAME).contains(&name.len())).map(tidy);
    // On a control, a cross means "remove".
    let is_control = || glance(cell).any(|it| matches!(it.tag_name(), "a" | "button"));
    let mut signs = icons().filter_map(sign).chain(std::iter::once(cell).chain(icons()).filter_map(drawn_sign));
    let mut drawn = || signs.find(|sign| *sign != ONWARD).map(str::to_owned).or_else(|| icons().find_map(by_colour));
    name.or_else(|| drawn().filter(|_| !is_control()))
}

/// Utility classes leave a tick and a cross nothing else to be told apart by.
fn by_colour(icon: Node) -> Option<String> {
    let mut colours = icon.classes().filter_map(|class| class.strip_prefix("text-")?.split('-').next());
    colours.find(|colour| icon.is(&name!("svg")) && COLOURS.contains(colour)).map(|colour| format!("{colour} icon"))
}

/// One that a style sheet draws on an empty element.
fn drawn_sign(node: Node) -> Option<&'static str> {
    node.classes().find_map(|class| match class {
        "yes" | "tick" => Some(TICK),
        "no" | "cross" => Some(CROSS),
        _ => None,
    })
}

/// A price list crosses out what a plan lacks, which would otherwise read as one more thing that it has.
pub fn crosses_out(item: Node) -> bool {
    let is_words = |node: &Node| shown_text(*node).is_some_and(|text| !text.trim().is_empty());
    let mut lead = glance(item).take_while(|it| !is_words(it) && !matches!(it.tag_name(), "a" | "button"));
    let is_cross = |it: Node| is_icon(it) && sign(it) == Some(CROSS) && !it.descendants().any(|inner| is_words(&inner));
    lead.any(|it| is_cross(it) && !is_logo_of_x(it, item))
}

/// The network's logo has the name of a cross, and is told from one by the company that it keeps.
fn is_logo_of_x(icon: Node, item: Node) -> bool {
    const MOST_CHILDREN: usize = 24;
    let short_list = item.parent().filter(|list| list.children().nth(MOST_CHILDREN).is_none());
    let others = || short_list.into_iter().flat_map(Node::children).flat_map(glance).filter(|it| is_icon(*it));
    names(icon).any(|name| name.rsplit(['-', '_']).next() == Some("x"))
        && others().flat_map(names).any(|name| NETWORKS.iter().any(|network| name.contains(network)))
        && others().all(|it| sign(it) != Some(TICK))
}

/// Its classes, as in `fa-xmark`, and the symbol that it uses.
fn names(icon: Node<'_>) -> impl Iterator<Item = &str> {
    let symbol = icon.children().find(|child| child.is(&name!("use")));
    let symbol = symbol.and_then(|it| it.attributes().find(|(name, _)| name.ends_with("href")));
    icon.classes().chain(symbol.and_then(|(_, to)| to.rsplit('#').next()))
}

pub fn sign(icon: Node) -> Option<&'static str> {
    let is_only_icon = matches!(icon.tag_name(), "svg" | "i");
    names(icon)
        .filter(|name| is_only_icon || SETS.iter().any(|set| name.contains(set)) || name.ends_with("next"))
        .find_map(named)
}

/// Only the whole name counts: `icon-opening-times` and `icon-red-cross` are other things.
fn named(name: &str) -> Option<&'static str> {
    let mut words = name.rsplit(['-', '_']).skip_while(|word| VARIANTS.contains(word));
    let (last, before) = (words.next()?, words.next());
    let is_whole = before.is_none_or(|word| SETS.iter().any(|set| word.ends_with(set.trim_end_matches('-'))));
    match (before.unwrap_or_default(), last) {
        ("chevron" | "angle" | "arrow" | "caret", "right") | (_, "next") => Some(ONWARD),
        (_, "check" | "checkmark" | "tick") | ("checkbox", "marked") => Some(TICK),
        ("fa", "cross") => None,
        (_, "ok" | "yes") if is_whole => Some(TICK),
        (_, "xmark" | "cross" | "times" | "close" | "remove" | "no" | "x") if is_whole => Some(CROSS),
        _ => None,
    }
}

fn is_icon(node: Node) -> bool {
    let is_seen = !node.facts().flags.contains(Flags::INVISIBLE) && !is_unrendered(node);
    is_seen && matches!(node.tag_name(), "svg" | "i" | "span")
}
