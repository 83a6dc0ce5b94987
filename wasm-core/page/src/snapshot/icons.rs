//! Pictures that are made of text: symbols, emoji, an icon font's words and an avatar's letters.

use crate::{
    aria::tidy,
    document::{Node, name},
};

/// In characters.
const LONGEST_TOOLTIP: usize = 80;

/// What symbols usually stand for on a control.
const MEANINGS: [(&str, &str); 20] = [
    ("×✕✖✗✘╳❌", "close"),
    ("▾▼▿▽⌄˅⏷", "expand"),
    ("▴▲▵△⌃˄⏶", "collapse"),
    ("‹◂◀←«❮", "previous"),
    ("›→»❯", "next"),
    ("☰≡", "menu"),
    ("⋮⋯…︙", "more"),
    ("🔍🔎", "search"),
    ("✎✏🖉🖊📝", "edit"),
    ("🗑", "delete"),
    ("⚙", "settings"),
    ("★☆⭐", "star"),
    ("♥♡❤", "like"),
    ("✓✔☑", "confirm"),
    ("⟳↻🔄", "refresh"),
    ("🔒🔓", "lock"),
    ("🔔", "notifications"),
    ("📎", "attach"),
    ("📄", "document"),
    ("👁", "show"),
];

/// A symbol or two, which say nothing that could be read out.
pub fn is_glyph(text: &str) -> bool {
    let is_symbol = |character: char| !character.is_alphanumeric() && !character.is_ascii();
    !text.is_empty() && text.chars().nth(2).is_none() && text.chars().all(is_symbol)
}

pub fn meaning(glyph: &str) -> Option<&'static str> {
    let first = glyph.chars().next()?;
    MEANINGS.iter().find(|(glyphs, _)| glyphs.contains(first)).map(|(_, meaning)| *meaning)
}

pub fn is_caret(text: &str) -> bool {
    is_glyph(text) && meaning(text) == Some("expand")
}

/// Whether it adorns the words beside it. A tick says something of them, and so does a row of stars.
pub fn is_ornament(text: &str) -> bool {
    let is_picture =
        |character: char| matches!(character, '\u{2190}'..='\u{21ff}' | '\u{2300}'..='\u{2bff}' | '\u{1f300}'..);
    let mut characters = text.chars();
    characters.next().is_some_and(is_picture) && characters.next().is_none() && meaning(text) != Some("confirm")
}

/// The name without the icons at its ends, or an avatar's letters at its start.
pub fn words_of(name: &str) -> &str {
    let mut words = name;
    if let Some((first, rest)) = words.split_once(' ')
        && (is_ornament(first) || are_initials_of(first, rest))
    {
        words = rest;
    }
    if let Some((rest, last)) = words.rsplit_once(' ')
        && is_ornament(last)
    {
        words = rest;
    }
    if words.contains(char::is_alphabetic) { words } else { name }
}

pub fn are_initials(text: &str) -> bool {
    (1..=3).contains(&text.chars().count()) && text.chars().all(char::is_uppercase)
}

pub fn are_initials_of(letters: &str, name: &str) -> bool {
    let mut firsts = name.split(' ').filter_map(|word| word.chars().next());
    letters.len() > 1 && are_initials(letters) && letters.chars().all(|letter| firsts.next() == Some(letter))
}

/// What a person reads on pointing at the element.
pub fn tooltip(element: Node<'_>) -> Option<String> {
    let is_tooltip = |name: &str| name.starts_with("data-") && (name.ends_with("tooltip") || name.ends_with("-title"));
    let written = || element.attributes().find(|(name, _)| is_tooltip(name)).map(|(_, value)| value);
    let text = tidy(element.attribute(&name!("title")).or_else(written)?);
    text.contains(char::is_alphanumeric).then(|| text.chars().take(LONGEST_TOOLTIP).collect())
}
