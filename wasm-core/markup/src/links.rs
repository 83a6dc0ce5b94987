//! Finds what should be a link in plain text: citations and bare addresses.

use url::Url;

use crate::{Node, Tag};

/// No list of source numbers is longer. It keeps the search for a closing bracket linear.
const MAX_CITATION_BYTES: usize = 64;

/// `address`, if it is one that may be linked.
pub fn web_address(address: &str) -> Option<Url> {
    Url::parse(address).ok().filter(|url| matches!(url.scheme(), "http" | "https"))
}

/// The numbers that `text` cites as `[1]` or `[1, 2]`, in order of appearance.
pub fn citations(text: &str) -> impl Iterator<Item = usize> {
    text.match_indices('[').filter_map(|(at, _)| numbers(&text[at..])).flat_map(|(numbers, _)| numbers)
}

pub(crate) fn link_up(text: &str, source: &dyn Fn(usize) -> Option<Url>) -> Vec<Node> {
    let mut nodes = Vec::new();
    let mut taken = 0;
    for (at, _) in text.match_indices(['[', 'h']) {
        if at >= taken
            && let Some((found, length)) = citation(&text[at..], source).or_else(|| bare_address(&text[at..]))
        {
            nodes.extend((taken < at).then(|| Node::Text(text[taken..at].into())));
            nodes.extend(found);
            taken = at + length;
        }
    }
    nodes.extend((taken < text.len()).then(|| Node::Text(text[taken..].into())));
    nodes
}

/// The numbers in the brackets that `text` starts with, and the length of those brackets.
fn numbers(text: &str) -> Option<(Vec<usize>, usize)> {
    let inner = text.strip_prefix('[')?;
    let end = inner.bytes().take(MAX_CITATION_BYTES).position(|byte| byte == b']')?;
    let numbers = inner[..end].split(',').map(|number| number.trim().parse().ok()).collect::<Option<_>>()?;
    Some((numbers, end + 2))
}

fn citation(text: &str, source: &dyn Fn(usize) -> Option<Url>) -> Option<(Vec<Node>, usize)> {
    let (numbers, length) = numbers(text)?;
    let cite = |&number: &usize| match source(number) {
        Some(url) => Node::Element(Tag::Citation(url), vec![Node::Text(number.to_string())]),
        None => Node::Text(format!("[{number}]")),
    };
    numbers.iter().any(|&number| source(number).is_some()).then(|| (numbers.iter().map(cite).collect(), length))
}

fn bare_address(text: &str) -> Option<(Vec<Node>, usize)> {
    if !text.starts_with("http://") && !text.starts_with("https://") {
        return None;
    }
    let mut depth = 0;
    let ends = |letter: char| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        depth < 0 || letter.is_whitespace() || "<>[]\"«»“”，。".contains(letter)
    };
    let address = text[..text.find(ends).unwrap_or(text.len())].trim_end_matches(['.', ',', ';', ':', '!', '?', '\'']);
    let words = Node::Text(address.into());
    let node = match web_address(address) {
        Some(url) => Node::Element(Tag::Link(url), vec![words]),
        None => words,
    };
    Some((vec![node], address.len()))
}
