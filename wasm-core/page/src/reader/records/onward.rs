//! How a list goes on: by a link to its next page, or by a button.

use std::ops::Range;

use url::Url;

use crate::{
    document::{Node, name},
    reader::blocks::{Link, Purpose, Survey, icon, is_next_page, is_next_word, role, short_text, shown},
};

const MORE: [&str; 14] = [
    "load more",
    "show more",
    "see more",
    "view more",
    "more results",
    "mehr laden",
    "mehr anzeigen",
    "voir plus",
    "afficher plus",
    "ver más",
    "cargar más",
    "показать ещё",
    "показать еще",
    "загрузить ещё",
];

/// `list` is the nodes that its records take up. The link stays on the page's own server.
pub fn from(survey: &Survey, list: Range<usize>) -> (Option<Url>, Option<String>) {
    let document = survey.document;
    let is_off = |node: Node| {
        node.attribute(&name!("disabled")).is_some()
            || node.attribute(&name!("aria-disabled")) == Some("true")
            || std::iter::once(node).chain(node.parent()).flat_map(Node::classes).any(|class| class == "disabled")
    };
    let is_control = |node: &Node| matches!(node.tag_name(), "a" | "button") || role(*node) == "button";
    let (above, below): (Vec<_>, Vec<_>) = shown(document.root())
        .filter(|node| is_control(node) && !list.contains(&node.index()) && !is_off(*node))
        .partition(|node| node.index() < list.start);
    let controls = || below.iter().chain(above.iter().rev()).copied();

    let address = |node: Node| {
        let url =
            Url::parse(&survey.address(node.attribute(&name!("href")).filter(|it| !it.starts_with('#'))?)?).ok()?;
        document.url.as_ref().is_some_and(|here| here.origin() == url.origin() && *here != url).then_some(url)
    };
    let is_next = |node: &Node| Link::of(*node, survey).is_some_and(|link| link.purpose == Purpose::NextPage);
    // A double arrow beside a single one leads to the last page.
    let (leaps, steps): (Vec<_>, Vec<_>) = controls().filter(is_next).partition(|node| short_text(*node) == "»");
    let declared = document.nodes().filter(|it| it.is(&name!("link")) && it.attribute(&name!("rel")) == Some("next"));
    let number = current_number(survey, list.end).map(|number| (number + 1).to_string());
    let numbered = below.iter().copied().filter(|node| number.as_ref() == Some(&short_text(*node)));
    let worded = below.iter().copied().filter(|node| asks_for_more(&label_of(*node)));
    let arrows = below.iter().copied().filter(|node| survey.size(*node) == 0 && is_arrow_in_pager(*node));
    let mut links = steps.into_iter().chain(declared).chain(numbered).chain(arrows).chain(leaps).chain(worded);
    let next = links.find_map(address);

    let is_button = |node: &Node| {
        node.attribute(&name!("href")).is_none_or(|to| to.starts_with('#') || to.starts_with("javascript:"))
    };
    let buttons = below.iter().copied().filter(is_button).map(|node| (node, label_of(node)));
    let more = buttons.into_iter().find(|(node, label)| asks_for_more(label) || is_next_page(*node, label));
    (next, more.map(|(_, label)| label))
}

/// Elsewhere, such an arrow turns a carousel or opens a card.
fn is_arrow_in_pager(link: Node) -> bool {
    let is_pager = |node: Node| {
        let mut names = node.classes().chain(node.attribute(&name!("aria-label"))).map(str::to_ascii_lowercase);
        names.any(|name| ["paginat", "pager", "paging"].iter().any(|word| name.contains(word)))
    };
    let mut parts = link.parent().into_iter().chain([link]).chain(link.descendants().take(4));
    parts.any(|part| icon::sign(part) == Some(icon::ONWARD)) && link.ancestors().take(4).any(is_pager)
}

fn label_of(node: Node) -> String {
    node.attribute(&name!("aria-label")).map_or_else(|| short_text(node), |label| label.trim().to_owned())
}

fn asks_for_more(label: &str) -> bool {
    let is_counted = label.split_whitespace().nth(1).is_some_and(|count| count.parse::<u32>().is_ok());
    let words: Vec<_> = label.split_whitespace().filter(|word| word.contains(char::is_alphabetic)).collect();
    let label = words.join(" ").to_lowercase();
    label == "more"
        || (is_counted && words.len() <= 2 && is_next_word(words.first().copied().unwrap_or_default()))
        || label.ends_with("next page")
        || (words.len() <= 4 && MORE.iter().any(|start| label.starts_with(start)))
}

/// The number that a row of page numbers marks as this page's.
fn current_number(survey: &Survey, from: usize) -> Option<u64> {
    let is_marked = |node: &Node| {
        node.attribute_named("aria-current").is_some_and(|current| current != "false")
            || node.classes().any(|class| ["current", "active", "selected"].iter().any(|word| class.ends_with(word)))
    };
    let marked = shown(survey.document.root()).filter(|node| node.index() >= from).filter(is_marked);
    marked.into_iter().find_map(|node| short_text(node).parse::<u32>().ok()).map(u64::from)
}
