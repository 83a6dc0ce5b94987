//! Code, with its indentation and without its line numbers.

use super::{
    Block, Kind, Tally,
    line::is_invisible,
    survey::{Survey, glance, is_unrendered, short_text, shown, shown_text},
};
use crate::{
    document::{Node, name},
    facts::Flags,
};

const GUTTERS: [&str; 11] = [
    "lineno", "linenum", "line-num", "line_num", "line-no", "gutter", "blob-num", "ln-num", "linenr", "code-num",
    "LineNr",
];

/// A block of code; or no block, for an empty one.
pub fn listing(node: Node, survey: &Survey) -> Option<Vec<Block>> {
    let flags = node.facts().flags;
    let is_listing = match node.tag_name() {
        "pre" | "xmp" | "listing" | "plaintext" => true,
        "code" => {
            flags.contains(Flags::PREFORMATTED)
                && glance(node).any(|inner| inner.text().is_some_and(|text| text.contains('\n')))
        }
        "table" => has_gutter_column(node, survey),
        _ => {
            flags.contains(Flags::PREFORMATTED | Flags::BLOCK)
                && node.classes().any(|class| class.contains("code") || class == "highlight")
        }
    };
    if !is_listing {
        return None;
    }
    let text = if is_gutter(node, survey) { String::new() } else { source(node, survey) };
    let fence = fence(&text, 3);
    let block = Block {
        kind: Kind::Code,
        markdown: format!("{fence}{}\n{text}\n{fence}", language(node).unwrap_or_default()),
        anchor: node.index(),
        tally: Tally { size: text.split_ascii_whitespace().map(str::len).sum::<usize>() as u32, ..Tally::default() },
        text,
        nest: None,
    };
    Some(if block.text.is_empty() { Vec::new() } else { vec![block] })
}

/// Code within a line: its Markdown and its text.
pub fn span(node: Node) -> Option<(String, String)> {
    let is_short_and_plain = || {
        node.end() - node.index() < 100
            && glance(node).all(|inner| match inner.text() {
                Some(text) => text.len() < 400,
                None => !matches!(inner.tag_name(), "a" | "br" | "pre" | "img"),
            })
    };
    if !matches!(node.tag_name(), "code" | "kbd" | "samp" | "tt") || !is_short_and_plain() {
        return None;
    }
    let text = Some(short_text(node)).filter(|text| !text.is_empty())?;
    let (fence, padding) = (fence(&text, 1), if text.contains('`') { " " } else { "" });
    Some((format!("{fence}{padding}{text}{padding}{fence}"), text))
}

/// Whether an element holds nothing but line numbers.
pub fn is_gutter(node: Node, survey: &Survey) -> bool {
    let names_gutter = |class: &str| {
        matches!(class, "ln" | "lnt" | "lno") || (class.len() > 5 && GUTTERS.iter().any(|name| class.contains(name)))
    };
    let starts_with_digit = || {
        survey.size(node) > 0
            && first_text(node).is_some_and(|text| text.starts_with(|first: char| first.is_ascii_digit()))
    };
    node.attribute(&name!("class")).is_some()
        && starts_with_digit()
        && node.classes().any(names_gutter)
        && is_numbers(node)
}

/// A run of backticks longer than any in `text`.
pub fn fence(text: &str, at_least: usize) -> String {
    let longest = text.as_bytes().split(|byte| *byte != b'`').map(<[u8]>::len).max().unwrap_or(0);
    "`".repeat(at_least.max(longest + 1))
}

fn first_text(node: Node<'_>) -> Option<&str> {
    node.descendants().take(6).filter_map(Node::text).map(str::trim_start).find(|text| !text.is_empty())
}

fn is_numbers(node: Node) -> bool {
    let is_numeric =
        |text: &str| text.chars().all(|each| each.is_ascii_digit() || each.is_whitespace() || ".:|".contains(each));
    glance(node).filter_map(Node::text).all(is_numeric)
}

/// Highlighters set the numbers in one column of a table and the code in the next.
fn has_gutter_column(table: Node, survey: &Survey) -> bool {
    let Some(row) = glance(table).find(|node| node.is(&name!("tr"))) else { return false };
    let cells: Vec<_> = row.children().filter(|cell| cell.tag().is_some()).take(4).collect();
    let [numbers @ .., code] = cells.as_slice() else { return false };
    let is_named = |cell: &Node| cell.classes().any(|class| GUTTERS.iter().any(|name| class.contains(name)));
    let is_code =
        || code.facts().flags.contains(Flags::PREFORMATTED) || glance(*code).any(|inner| inner.is(&name!("pre")));
    matches!(numbers.len(), 1 | 2)
        && numbers.iter().all(|cell| is_numbers(*cell))
        && (numbers.iter().any(is_named) || (is_code() && numbers.iter().all(|cell| survey.size(*cell) > 0)))
}

fn source(listing: Node, survey: &Survey) -> String {
    let mut text = String::new();
    let mut resume = 0;
    // A line that is an element ends by itself, whether or not a newline follows it.
    let (mut lines, mut just_ended) = (Vec::new(), false);
    for node in shown(listing) {
        while let Some((_, start)) = lines.pop_if(|(end, _)| *end <= node.index()) {
            if text.len() == start || !text.ends_with('\n') {
                text.push('\n');
                just_ended = true;
            }
        }
        if node.index() < resume {
            continue;
        }
        if let Some(run) = shown_text(node) {
            let is_between_cells =
                node.parent().is_some_and(|parent| matches!(parent.tag_name(), "table" | "tbody" | "tr" | "ol"));
            if !is_between_cells {
                text.push_str(run.strip_prefix('\n').filter(|_| just_ended).unwrap_or(run));
                just_ended = false;
            }
        } else if is_furniture(node, survey) {
            resume = node.end();
        } else if node.is(&name!("br")) {
            text.push('\n');
        } else if matches!(node.tag_name(), "div" | "p" | "li" | "tr") || is_line(node) {
            if !text.ends_with('\n') {
                text.push('\n');
            }
            lines.push((node.end(), text.len()));
        }
    }
    let mut text = text.replace('\u{a0}', " ");
    text.retain(|character| !is_invisible(character) && character != '\r');
    let blank = text.len() - text.trim_start().len();
    text[text[..blank].rfind('\n').map_or(0, |end| end + 1)..].trim_end().to_owned()
}

fn is_line(node: Node) -> bool {
    let is_flex_item = || node.parent().is_some_and(|parent| parent.classes().any(|class| class.ends_with("line")));
    node.classes().any(|class| matches!(class, "line" | "code-line" | "token-line"))
        || (node.is(&name!("span")) && node.facts().flags.contains(Flags::BLOCK) && !is_flex_item())
}

/// Line numbers, and the button that copies the code.
fn is_furniture(node: Node, survey: &Survey) -> bool {
    let is_unselectable = || {
        node.attribute(&name!("aria-hidden")) == Some("true")
            || node.attribute(&name!("style")).is_some_and(|style| style.contains("user-select"))
            || node.classes().any(|class| class == "select-none")
    };
    let is_before_last_cell = || {
        let is_cell = |node: Node| matches!(node.tag_name(), "td" | "th") && !is_unrendered(node);
        is_cell(node)
            && node
                .parent()
                .is_some_and(|row| row.children().take(8).any(|cell| is_cell(cell) && cell.index() > node.index()))
    };
    node.is(&name!("button"))
        || is_gutter(node, survey)
        || (is_before_last_cell() && is_numbers(node))
        || (is_unselectable() && survey.size(node) > 0 && is_numbers(node))
}

fn language(listing: Node<'_>) -> Option<&str> {
    let code = glance(listing).filter(|node| matches!(node.tag_name(), "code" | "pre"));
    let mut candidates = std::iter::once(listing).chain(code).chain(listing.ancestors().take(2));
    candidates.find_map(|node| {
        let prefixes = ["language-", "lang-", "highlight-source-", "highlight-"];
        let from_class = node.classes().find_map(|class| prefixes.iter().find_map(|prefix| class.strip_prefix(prefix)));
        let is_name = |name: &&str| {
            name.len() <= 20
                && !matches!(*name, "default" | "none")
                && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+#-".contains(&byte))
        };
        from_class.or_else(|| node.attribute_named("data-lang")).filter(is_name)
    })
}
