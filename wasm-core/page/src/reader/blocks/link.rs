//! Where a link leads, and what it is for.

use super::{
    line::tidy,
    survey::{Survey, glance, role, short_text, shown_text},
};
use crate::document::{Node, name};

pub struct Link {
    pub purpose: Purpose,
    /// Absent for a link within the page or into a script.
    pub target: Option<String>,
    /// The node at which the link's words start: a card is linked by its heading, not its picture.
    pub text_from: usize,
    /// The name of a link that shows only an icon.
    pub label: String,
}

#[derive(PartialEq)]
pub enum Purpose {
    Elsewhere,
    NextPage,
    Jump,
    Footnote,
    /// The ¶ beside a heading, or the ↩ after a footnote.
    Ornament,
}

const NEXT: [&str; 22] = [
    "next",
    "next page",
    "older",
    "older posts",
    "older entries",
    "more results",
    "weiter",
    "nächste",
    "nächste seite",
    "suivant",
    "page suivante",
    "siguiente",
    "próxima",
    "successiva",
    "volgende",
    "далее",
    "дальше",
    "вперёд",
    "следующая",
    "следующая страница",
    "下一页",
    "次へ",
];

impl Link {
    pub fn of(node: Node, survey: &Survey) -> Option<Self> {
        let href = node.attribute(&name!("href"))?.trim();
        let size = survey.size(node);
        let text = if size <= 40 { short_text(node) } else { String::new() };
        let is_icon = size == 0 && !glance(node).any(|inner| inner.is(&name!("img")));
        let label = node.attribute(&name!("aria-label")).or_else(|| node.attribute(&name!("title")));
        let target = if href.starts_with('#') && !href.starts_with("#/") { None } else { survey.address(href) };
        let has_words = text.contains(char::is_alphanumeric) || size > 40;
        let is_next = || is_next_page(node, &text) || label.is_some_and(|label| is_next_page(node, label));
        let purpose = match href.contains('#') {
            true if (1..=12).contains(&size) && has_words && is_note_reference(node) => Purpose::Footnote,
            true if !has_words && (is_icon || text.starts_with(['#', '¶', '§', '↩', '↑', '^', '🔗'])) => {
                Purpose::Ornament
            }
            _ if target.is_none() => Purpose::Jump,
            _ if is_next() => Purpose::NextPage,
            _ => Purpose::Elsewhere,
        };
        let heading = || glance(node).find(|inner| matches!(inner.tag_name(), "h1" | "h2" | "h3" | "h4" | "h5" | "h6"));
        let words = || glance(node).find(|inner| shown_text(*inner).is_some_and(|text| !text.trim_ascii().is_empty()));
        Some(Self {
            purpose,
            text_from: heading().filter(|heading| survey.size(*heading) > 0).or_else(words).unwrap_or(node).index(),
            label: label
                .filter(|label| is_icon && target.is_some() && label.len() <= 100)
                .map(tidy)
                .unwrap_or_default(),
            target,
        })
    }
}

fn is_note_reference(node: Node) -> bool {
    let is_raised = |node: Node| node.is(&name!("sup"));
    role(node) == "doc-noteref"
        || node.parent().is_some_and(is_raised)
        || glance(node).any(is_raised)
        || node.classes().any(|class| class.contains("footnote") && !class.contains("back"))
}

pub fn is_next_page(node: Node, name: &str) -> bool {
    node.attribute(&name!("rel")).is_some_and(|rel| rel.split(' ').any(|rel| rel.eq_ignore_ascii_case("next")))
        || is_next_word(name)
        || matches!(name, "›" | "»" | "→" | ">")
}

pub fn is_next_word(name: &str) -> bool {
    NEXT.contains(&name.trim_matches(|character: char| !character.is_alphanumeric()).to_lowercase().as_str())
}
