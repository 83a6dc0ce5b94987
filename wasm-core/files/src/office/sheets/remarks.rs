//! What lies over a sheet's cells: notes, threads of comments and text boxes.

use std::collections::{BTreeMap, HashSet};

use roxmltree::Node;

use super::{Hidden, Row, position, rich};
use crate::{
    office::{
        Relations,
        line::{Line, Look},
        shapes,
        tree::outermost,
    },
    package::{self, Package, Xml},
};

/// In characters, of a cell that is quoted to say where a note is.
const LONGEST_QUOTE: usize = 40;

/// A part that cannot be read costs the sheet only its own remarks, and is named.
pub fn of(sheet: &str, rows: &BTreeMap<u32, Row>, hidden: &Hidden, package: &mut Package) -> Vec<Line> {
    let (relations, mut remarks) = (Relations::of(package, sheet), Vec::new());
    // Excel repeats each thread as a note for older programs, behind a long notice.
    let mut threaded = HashSet::new();
    for kind in ["drawing", "threadedComment", "comments"] {
        let xml = relations.text_of(kind, package).unwrap_or_default();
        let Ok(tree) = package::parse(&xml) else {
            remarks.push(Line::of("(Some notes or text boxes could not be read)".to_owned(), Look::default()));
            continue;
        };
        if kind == "drawing" {
            let links = relations.of_kind(kind).next().map(|path| Relations::of(package, path)).unwrap_or_default();
            let texts = shapes::shown(tree.root()).into_iter().map(|shape| shapes::text(shape, &links));
            remarks.extend(texts.filter(|text| !text.is_blank()).map(|text| labelled("Text box".to_owned(), text)));
        }
        for note in outermost(tree.root(), &["threadedComment", "comment"]) {
            let Some((place, (row, column))) = note.attr("ref").and_then(|it| Some((it, position(it)?))) else {
                continue;
            };
            let is_repeated = note.name() == "comment" && threaded.contains(&(row, column));
            if note.name() == "threadedComment" {
                threaded.insert((row, column));
            }
            if !is_repeated && !hidden.covers(row, column) {
                remarks.extend(remark(note, place, quote(rows.get(&row), column)));
            }
        }
    }
    remarks
}

fn remark(note: Node, place: &str, quote: String) -> Option<Line> {
    let holder = note.child("text")?;
    let text = match holder.first_element_child() {
        Some(_) => rich::line(holder),
        None => Line::of(holder.text()?.to_owned(), Look::default()),
    };
    let kind = if note.attr("parentId").is_some() { "Reply" } else { "Note" };
    (!text.is_blank()).then(|| labelled(format!("{kind} on {place}{quote}"), text))
}

/// The printed table has no addresses, so a cell is known by the start of its row and by itself.
fn quote(row: Option<&Row>, column: u32) -> String {
    let first = row.and_then(|row| row.range(..column).next()).map(|(_, cell)| cell);
    let cells = first.into_iter().chain(row.and_then(|row| row.get(&column)));
    let start = |cell: &Line| {
        let mut characters = cell.characters();
        let start: String = characters.by_ref().take(LONGEST_QUOTE).collect();
        start.replace(['\r', '\n'], " ") + characters.next().map_or("", |_| "…")
    };
    match cells.map(start).collect::<Vec<_>>().join(", ").as_str() {
        "" => String::new(),
        cells => format!(" ({cells})"),
    }
}

fn labelled(label: String, text: Line) -> Line {
    let mut line = Line::of(label + ": ", Look::default());
    line.append(text);
    line
}
