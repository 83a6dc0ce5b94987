//! The text of an editor, with its lines and indentation as they are.

use super::sight::HIDDEN;
use crate::{
    aria::is_true,
    document::{Node, name},
    facts::Flags,
};

/// `None` for an editor whose spaces do not count, or that holds more than text.
pub fn exact_text(editor: Node<'_>) -> Option<String> {
    let is_code = editor.facts().flags.contains(Flags::EDITOR);
    let keeps_spaces = || editor.descendants().any(|node| node.facts().flags.contains(Flags::PREFORMATTED));
    let is_rich = |node: Node| matches!(node.tag_name(), "a" | "button" | "img" | "input" | "table");
    if !is_code && (!keeps_spaces() || editor.descendants().any(is_rich)) {
        return None;
    }
    let mut text = String::new();
    // Where the block ends that the last text was in.
    let mut line_end = usize::MAX;
    let mut index = editor.index() + 1;
    while index < editor.end() {
        let node = editor.document().node(index);
        let flags = node.facts().flags;
        index = if is_furniture(node) { node.end() } else { index + 1 };
        let words = node.text().filter(|words| flags.contains(Flags::PREFORMATTED) || !words.trim_ascii().is_empty());
        let is_break = node.is(&name!("br"));
        if !is_break && (words.is_none() || flags.intersects(HIDDEN) && words != Some("\u{200b}")) {
            continue;
        }
        let block = node.ancestors().find(|around| around.facts().flags.contains(Flags::BLOCK)).unwrap_or(editor);
        if line_end != usize::MAX && line_end != block.end() {
            text.push('\n');
        }
        line_end = block.end();
        // A break at the end of a block only gives it a height.
        text.push_str(words.unwrap_or(if node.end() < block.end() { "\n" } else { "" }));
    }
    Some(text)
}

/// Line numbers, and the copies that an editor measures with.
fn is_furniture(node: Node<'_>) -> bool {
    let is_gutter =
        |class: &str| ["gutter", "linenumber", "line-number", "measure"].iter().any(|word| class.contains(word));
    node.classes().any(is_gutter) || (is_true(node, &name!("aria-hidden")) && node.classes().any(|it| it == "margin"))
}
