//! A page as the lines of text that a person sees, for noticing what has changed in it.

use crate::{
    aria::tidy,
    document::{Document, Node, name},
    facts::Flags,
    snapshot::HIDDEN,
};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Passage {
    pub text: String,
    /// Its level, if it is a heading.
    pub heading: Option<u8>,
    /// The tag, id and classes of what holds it.
    pub key: String,
    /// It belongs to the site and not to this page: a menu, a footer, a side bar or a banner.
    pub is_aside: bool,
    /// Its markup says that it tells the time.
    pub is_clock: bool,
}

const ADVERTS: &str =
    "ad ads advert adverts advertisement advertising adsbygoogle adslot sponsor sponsored promo promoted";
const CLOCKS: &str = "clock timer countdown timestamp timeago";
const ASIDES: &str =
    "nav navbar sidebar footer cookie cookies consent recommended recommendations related trending carousel";

/// Without adverts, frames and prices that are struck out.
pub fn passages(document: &Document) -> Vec<Passage> {
    let mut passages: Vec<(usize, Passage)> = Vec::new();
    let (mut index, mut last_cell) = (0, None);
    while index < document.node_count() {
        let node = document.node(index);
        index = if is_left_out(node) { node.end() } else { index + 1 };
        let Some(text) = node.text().filter(|_| !node.facts().flags.intersects(HIDDEN | Flags::ICON)) else { continue };
        let Some(block) = node.ancestors().find(|around| is_line(*around)) else { continue };
        let is_apart = node.ancestors().take_while(|it| it.index() != block.index()).any(is_boxed);
        if passages.last().is_none_or(|(last, _)| *last != block.index()) {
            passages.push((block.index(), begin(block)));
        }
        if let Some((_, passage)) = passages.last_mut() {
            let cell = node.ancestors().find(|it| is_cell(*it)).map(|it| it.index());
            // Or "45" and "120" would read as one number.
            if !text.trim().is_empty()
                && std::mem::replace(&mut last_cell, cell) != cell
                && !passage.text.trim().is_empty()
            {
                passage.text += " | ";
            }
            passage.text += &if is_apart { format!(" {text} ") } else { text.to_owned() };
            passage.is_clock |= node.ancestors().take(3).any(|it| is_called(it, CLOCKS) || role(it) == "timer");
        }
    }
    let tidied = passages.into_iter().map(|(_, passage)| Passage { text: tidy(&passage.text), ..passage });
    tidied.filter(|passage| passage.text.contains(char::is_alphanumeric)).collect()
}

fn begin(block: Node<'_>) -> Passage {
    let around = || std::iter::once(block).chain(block.ancestors());
    let level = |node: Node| node.tag_name().strip_prefix('h')?.parse().ok();
    let is_aside = |node: Node| {
        let is_edge = matches!(node.tag_name(), "header" | "footer")
            && !node.ancestors().any(|it| matches!(it.tag_name(), "main" | "article" | "section"));
        is_edge
            || matches!(node.tag_name(), "nav" | "aside" | "dialog")
            || matches!(role(node), "navigation" | "banner" | "contentinfo" | "complementary" | "dialog")
            || is_called(node, ASIDES)
    };
    let attributes = [name!("id"), name!("class")].map(|name| block.attribute(&name).unwrap_or_default());
    let key = format!("{} {}", block.tag_name(), attributes.join(" ")).trim_end().to_owned();
    Passage { heading: around().find_map(level), key, is_aside: around().any(is_aside), ..Passage::default() }
}

/// A table's row is one line.
fn is_line(node: Node<'_>) -> bool {
    node.is(&name!("tr")) || (node.facts().flags.contains(Flags::BLOCK) && !is_cell(node))
}

fn is_boxed(node: Node<'_>) -> bool {
    node.facts().flags.contains(Flags::BOXED) || node.is(&name!("sup"))
}

fn is_cell(node: Node<'_>) -> bool {
    matches!(node.tag_name(), "td" | "th")
}

fn is_left_out(node: Node<'_>) -> bool {
    let label = node.attribute(&name!("aria-label")).unwrap_or_default().to_lowercase();
    node.tag().is_some()
        && (node.facts().flags.contains(Flags::UNRENDERED)
            || node.is_struck()
            || matches!(node.tag_name(), "iframe" | "select" | "textarea" | "head" | "script" | "style")
            || is_called(node, ADVERTS)
            || label.starts_with("advert")
            || label.starts_with("sponsor"))
}

fn role(node: Node<'_>) -> &str {
    node.attribute(&name!("role")).unwrap_or_default()
}

/// By a word of its id or its classes. Those of the page as a whole, such as `has-ads`, say nothing of its parts.
fn is_called(node: Node<'_>, names: &str) -> bool {
    let mut words = node.classes().chain(node.attribute(&name!("id"))).flat_map(|name| name.split(['-', '_']));
    let is_most_of_page = matches!(node.tag_name(), "html" | "body" | "main")
        || (node.end() - node.index()) * 2 > node.document().node_count();
    !is_most_of_page && words.any(|word| names.split(' ').any(|name| name.eq_ignore_ascii_case(word)))
}
