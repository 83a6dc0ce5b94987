//! Cells whose characters are formatted one by one, which `calamine` gives as plain text: `10^6` as `106`.

use std::collections::{BTreeMap, HashMap};

use roxmltree::Node;

use super::{Row, position};
use crate::{
    office::{
        line::{Line, Look, Script},
        symbols::{Font, Fonts},
        tree::{is_on, outermost},
    },
    package::{self, Xml},
};

/// The shared strings that have a telling mark, by their index.
pub struct RichStrings(HashMap<usize, Line>);

impl RichStrings {
    pub fn of(xml: &str) -> Self {
        let tree = may_be_marked(xml).then(|| package::parse(xml).ok()).flatten();
        let strings = tree.iter().flat_map(|tree| outermost(tree.root(), &["si"]).enumerate());
        Self(strings.filter(|(_, it)| is_marked(*it)).map(|(index, it)| (index, line(it))).collect())
    }

    pub fn restore(&self, sheet: &str, rows: &mut BTreeMap<u32, Row>) {
        let tree = (!self.0.is_empty() || may_be_marked(sheet)).then(|| package::parse(sheet).ok()).flatten();
        for cell in tree.iter().flat_map(|tree| outermost(tree.root(), &["c"])) {
            let printed = cell.attr("r").and_then(position).and_then(|(row, at)| rows.get_mut(&row)?.get_mut(&at));
            if let Some((printed, marked)) = printed.zip(self.marked(cell)) {
                *printed = marked;
            }
        }
    }

    fn marked(&self, cell: Node) -> Option<Line> {
        match cell.attr("t")? {
            "s" => self.0.get(&cell.child("v")?.text()?.parse().ok()?).cloned(),
            _ => cell.child("is").filter(|it| is_marked(*it)).map(line),
        }
    }
}

pub fn line(string: Node) -> Line {
    let mut line = Line::default();
    for piece in string.children().filter(|it| matches!(it.name(), "r" | "t")) {
        let (font, look) = formatting(piece);
        let text = piece.child("t").unwrap_or(piece).text().unwrap_or_default();
        line.push(&Fonts::all(font).printed(&text.replace("_x000D_", "")), &look);
    }
    line
}

/// Spares most workbooks a second parsing.
fn may_be_marked(xml: &str) -> bool {
    xml.contains("rPr>") && ["vertAlign", "strike", "Symbol", "dings"].iter().any(|mark| xml.contains(mark))
}

fn is_marked(string: Node) -> bool {
    string.children().any(|run| formatting(run) != Default::default())
}

fn formatting(run: Node) -> (Font, Look) {
    let Some(properties) = run.child("rPr") else { return Default::default() };
    let look = Look {
        script: properties.value("vertAlign").and_then(Script::named),
        is_struck: properties.child("strike").is_some_and(is_on),
        ..Look::default()
    };
    (properties.value("rFont").map(Font::named).unwrap_or_default(), look)
}
