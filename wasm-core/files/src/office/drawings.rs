//! Charts and SmartArt diagrams, each of which is a part of its own.

use roxmltree::Node;

use super::{Relations, shapes, sheets::Format, tree::outermost};
use crate::{package::Xml, writer::Writer};

/// The kinds of part that they are.
pub const KINDS: [&str; 2] = ["chart", "diagramData"];

const LONGEST_GAP: usize = 100;

/// The path of the part that this element stands for, if it is one of them.
pub fn path<'r>(node: Node, relations: &'r Relations) -> Option<&'r str> {
    match node.name() {
        "chart" => relations.target(node.attr("id")?),
        "relIds" => relations.target(node.attr("dm")?),
        _ => None,
    }
}

/// The words of a diagram or a chart, and the numbers that a chart is drawn from.
pub fn write(root: Node, writer: &mut Writer) {
    for paragraph in shapes::paragraphs(root) {
        writer.block("p", |writer| shapes::line(paragraph, &Relations::default()).write(writer));
    }
    let values = |series: Node, names: &[&str]| -> Vec<String> {
        let holder = names.iter().find_map(|name| series.child(name));
        let format = holder.and_then(|it| it.all("formatCode").next()?.text());
        let (format, mut values) = (format.filter(|code| *code != "General").map(Format::of), Vec::new());
        for value in holder.into_iter().flat_map(|it| it.all("v")) {
            // A point with no value is left out of the file.
            let place = value.parent().and_then(|point| point.attr("idx")?.parse().ok());
            let place = place.filter(|place| *place < values.len() + LONGEST_GAP).unwrap_or(values.len());
            values.resize(values.len().max(place + 1), String::new());
            let text = value.text().unwrap_or_default();
            let number = format.as_ref().zip(text.parse().ok()).map(|(format, number)| format.number(number));
            let gap = if values[place].is_empty() { "" } else { " " };
            values[place].extend([gap, number.as_deref().filter(|it| !it.is_empty()).unwrap_or(text).trim()]);
        }
        values
    };
    let header = |series| [vec![String::new()], values(series, &["cat", "xVal"])].concat();
    let row = |series| [vec![values(series, &["tx"]).concat()], values(series, &["val", "yVal"])].concat();
    // Each series of a scatter chart has x values of its own.
    let all: Vec<_> = outermost(root, &["ser"]).map(|series| (header(series), row(series))).collect();
    for alike in all.chunk_by(|(one, _), (next, _)| one == next || next.len() == 1) {
        let rows = [&alike[0].0].into_iter().chain(alike.iter().map(|(_, row)| row));
        writer.table(rows, |cell, writer| writer.text(cell));
    }
}
