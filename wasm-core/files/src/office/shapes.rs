//! The shapes that are drawn on a slide or a sheet, and their text.

use roxmltree::Node;

use super::{
    Relations, equations,
    line::{Line, Look, Script, link_to},
    symbols::{Font, Fonts},
    tree::{is_set, outermost},
};
use crate::package::Xml;

/// Of groups within groups.
const MAX_DEPTH: usize = 40;

/// Those that are not hidden, in the order in which they are drawn.
pub fn shown<'x>(root: Node<'x, 'x>) -> Vec<Node<'x, 'x>> {
    let mut shapes = Vec::new();
    gather(root, 0, &mut shapes);
    shapes
}

pub fn paragraphs<'x>(holder: Node<'x, 'x>) -> impl Iterator<Item = Node<'x, 'x>> {
    outermost(holder, &["p"])
}

/// All the paragraphs of a shape or a cell, with breaks between them.
pub fn text(holder: Node, relations: &Relations) -> Line {
    let mut text = Line::default();
    for (index, paragraph) in paragraphs(holder).enumerate() {
        text.push_plain(if index == 0 { "" } else { "\n" });
        text.append(line(paragraph, relations));
    }
    text
}

pub fn line(paragraph: Node, relations: &Relations) -> Line {
    let mut line = Line::default();
    for piece in outermost(paragraph, &["r", "fld", "t", "br", "oMath", "Fallback"]) {
        match piece.name() {
            "r" | "fld" => push_run(piece, relations, &mut line),
            "t" => line.push_plain(piece.text().unwrap_or_default()),
            "br" => line.push_plain("\n"),
            "oMath" => line.push_tex(equations::tex(piece)),
            _ => {}
        }
    }
    line
}

fn gather<'x>(group: Node<'x, 'x>, depth: usize, shapes: &mut Vec<Node<'x, 'x>>) {
    // A fallback repeats a shape for older programs.
    for shape in outermost(group, &["sp", "pic", "graphicFrame", "grpSp", "Fallback"]) {
        let properties = shape.first_element_child().and_then(|it| it.all("cNvPr").next());
        match shape.name() {
            _ if is_set(properties.and_then(|it| it.attr("hidden"))) => {}
            "grpSp" if depth < MAX_DEPTH => gather(shape, depth + 1, shapes),
            "grpSp" | "Fallback" => {}
            _ => shapes.push(shape),
        }
    }
}

fn push_run(run: Node, relations: &Relations, line: &mut Line) {
    let properties = run.child("rPr");
    let font = |range| properties.and_then(|it| it.child(range)?.attr("typeface")).map(Font::named).unwrap_or_default();
    let fonts = Fonts { private: font("sym"), ..Fonts::all(font("latin")) };
    let text = fonts.printed(run.child("t").and_then(|it| it.text()).unwrap_or_default());

    let height = properties.and_then(|it| it.attr("baseline")?.trim_end_matches('%').parse::<f64>().ok());
    let script = height.filter(|it| *it != 0.0).map(|it| if it > 0.0 { Script::Raised } else { Script::Lowered });
    let target = properties.and_then(|it| relations.target(it.child("hlinkClick")?.attr("id")?));
    let link = target.and_then(link_to).filter(|address| address.contains(':'));
    let is_struck = matches!(properties.and_then(|it| it.attr("strike")), Some("sngStrike" | "dblStrike"));
    // A raised link to another slide is the mark of a note.
    if script == Some(Script::Raised) && target.is_some() && link.is_none() {
        line.push_plain(&format!("[{text}]"));
    } else {
        line.push(&text, &Look { link, script, is_struck, ..Look::default() });
    }
}
