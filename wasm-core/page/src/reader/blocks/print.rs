//! Joins chosen blocks into one Markdown text, inside their lists and quotations.

use super::{Block, Blocks, Kind, line::mid_line};

/// A longer term is a signature or a question, and keeps a line of its own.
const MAX_TERM: usize = 80;

pub fn print<'b>(blocks: &Blocks, chosen: impl IntoIterator<Item = &'b Block>) -> String {
    let mut markdown = String::new();
    let mut previous: Option<(&Block, Vec<usize>)> = None;
    for block in chosen {
        let mut path: Vec<_> = std::iter::successors(block.nest, |&nest| blocks.nests[nest].parent).collect();
        path.reverse();
        let marker = |nest: &usize| blocks.nests[*nest].marker.as_str();
        let indent = |nests: &[usize]| -> String {
            nests
                .iter()
                .map(marker)
                .map(|marker| if marker == "> " { marker.into() } else { " ".repeat(marker.len()) })
                .collect()
        };
        let shared =
            previous.as_ref().map_or(0, |(_, before)| before.iter().zip(&path).take_while(|(a, b)| a == b).count());
        let is_item = |nest: Option<&usize>| nest.is_some_and(|nest| marker(nest) != "> ");
        match &previous {
            Some((term, before)) if defines(block, term) && *before == path => {
                markdown.push_str(if term.text.ends_with([':', '?', '：']) { " " } else { ": " });
            }
            _ => {
                if let Some((_, before)) = &previous {
                    markdown.push('\n');
                    if !(is_item(path.get(shared)) && is_item(before.last())) {
                        markdown.extend([indent(&path[..shared]).trim_end(), "\n"]);
                    }
                }
                markdown.push_str(&indent(&path[..shared]));
                markdown.extend(path[shared..].iter().map(marker));
            }
        }
        if let Kind::Heading(level) = block.kind {
            markdown.extend([&"######"[..usize::from(level)], " ", &mid_line(&block.markdown)]);
        } else {
            push_indented(&mut markdown, block, &indent(&path));
        }
        previous = Some((block, path));
    }
    markdown
}

fn defines(block: &Block, term: &Block) -> bool {
    block.kind == Kind::Definition && term.kind == Kind::Term && term.text.len() <= MAX_TERM
}

fn push_indented(markdown: &mut String, block: &Block, indent: &str) {
    // A fence or a table beside a list's marker would not be seen when the text is cut into parts.
    if matches!(block.kind, Kind::Code | Kind::Table) && markdown.ends_with(' ') && !markdown.ends_with(indent) {
        markdown.pop();
        markdown.extend(["\n", indent]);
    }
    for (index, line) in block.markdown.split('\n').enumerate() {
        if index > 0 {
            markdown.extend(["\n", if line.is_empty() { indent.trim_end() } else { indent }]);
        }
        markdown.push_str(line);
    }
}
