//! TeX as a tree of MathML that can hold no link, style or script.

use pulldown_cmark::{Event, Options};
use pulldown_latex::{Parser, RenderConfig, Storage, config::DisplayMode, push_mathml};

use crate::{Node, Tag};

const LONGEST: usize = 4000;
const MAX_DEPTH: usize = 40;
const ELEMENTS: [&str; 22] = [
    "math",
    "mi",
    "mn",
    "mo",
    "mtext",
    "mspace",
    "mrow",
    "mfrac",
    "msqrt",
    "mroot",
    "msub",
    "msup",
    "msubsup",
    "munder",
    "mover",
    "munderover",
    "mtable",
    "mtr",
    "mtd",
    "mstyle",
    "mpadded",
    "mphantom",
];
const ATTRIBUTES: [&str; 14] = [
    "display",
    "displaystyle",
    "mathvariant",
    "stretchy",
    "symmetric",
    "largeop",
    "movablelimits",
    "accent",
    "linethickness",
    "width",
    "lspace",
    "rspace",
    "minsize",
    "maxsize",
];

/// `None` for what is not well-formed TeX, which is better shown as it was written.
pub fn typeset(tex: &str, is_block: bool) -> Option<Node> {
    // A macro can expand without end.
    let defines =
        ["\\def", "\\let", "\\futurelet", "command", "\\gdef", "\\edef"].iter().any(|word| tex.contains(word));
    if defines || tex.len() > LONGEST || tex.matches(['{', '\\']).count() > LONGEST / 8 {
        return None;
    }
    let (storage, mut mathml) = (Storage::new(), String::new());
    let events = Parser::new(tex, &storage).collect::<Result<Vec<_>, _>>().ok()?;
    let display_mode = if is_block { DisplayMode::Block } else { DisplayMode::Inline };
    let events = events.into_iter().map(Ok::<_, std::fmt::Error>);
    push_mathml(&mut mathml, events, RenderConfig { display_mode, ..RenderConfig::default() }).ok()?;
    // The library writes HTML, which forgives what XML does not.
    let mathml = mathml.replace("&nbsp;", "\u{a0}").replace("><<", ">&lt;<").replace(">&<", ">&amp;<");
    copy(roxmltree::Document::parse(&mathml).ok()?.root_element(), 0)
}

fn copy(node: roxmltree::Node, depth: usize) -> Option<Node> {
    if node.is_text() {
        return Some(Node::Text(node.text()?.to_owned()));
    }
    let name = ELEMENTS.into_iter().find(|name| *name == node.tag_name().name()).unwrap_or("mrow");
    let attributes = ATTRIBUTES.into_iter().filter_map(|name| Some((name, node.attribute(name)?.to_owned()))).collect();
    let children = node.children().map(|child| copy(child, depth + 1).filter(|_| depth < MAX_DEPTH));
    Some(Node::Element(Tag::Math { name, attributes }, children.collect::<Option<_>>()?))
}

/// Leaves dollar signs around each formula, and escapes those before sums.
///
/// Models write `\(x\)` and `\[x\]` as often as `$x$`, and Markdown would take those for escaped brackets.
pub fn with_dollars(markdown: &str, options: Options) -> String {
    let rewritten = |prose: &str| enclosed(&enclosed(prose, "\\(", "\\)", "$"), "\\[", "\\]", "$$");
    if !["$", "\\(", "\\["].iter().any(|mark| markdown.contains(mark)) {
        return markdown.to_owned();
    }
    let (mut text, mut done) = (String::with_capacity(markdown.len()), 0);
    for (event, place) in pulldown_cmark::Parser::new_ext(markdown, options).into_offset_iter() {
        let written = &markdown[place.clone()];
        let kept = match event {
            _ if place.start < done => continue,
            Event::InlineMath(tex) if opens_a_word(&tex, &markdown[place.end..]) => {
                format!("\\${tex}\\$")
            }
            Event::Code(_)
            | Event::Start(pulldown_cmark::Tag::CodeBlock(_))
            | Event::InlineMath(_)
            | Event::DisplayMath(_) => written.to_owned(),
            _ => continue,
        };
        text.extend([rewritten(&markdown[done..place.start]), kept]);
        done = place.end;
    }
    text + &rewritten(&markdown[done..])
}

/// Whether the closing sign belongs to what follows, as in `$5-$10` or `$HOME/$USER`, and unlike in `$n$th`.
fn opens_a_word(tex: &str, rest: &str) -> bool {
    rest.starts_with(|it: char| it.is_ascii_digit())
        || (rest.starts_with(|it: char| it.is_ascii_alphabetic() || it == '{') && tex.len() > 1 && !tex.contains('\\'))
}

fn enclosed(text: &str, opening: &str, closing: &str, mark: &str) -> String {
    let mut pieces = text.split(opening);
    let mut written = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        // A page's `\[1\]` is a bracket.
        let is_formula = |tex: &str| mark == "$" || tex.contains(['\\', '=', '^', '_', '+', '\n']);
        match piece.split_once(closing).filter(|(tex, _)| is_formula(tex) && !tex.trim().is_empty()) {
            Some((tex, rest)) => {
                written.extend([mark, &tex.split_whitespace().collect::<Vec<_>>().join(" "), mark, rest])
            }
            None => written.extend([opening, piece]),
        }
    }
    written
}
