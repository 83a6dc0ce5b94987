//! Lays out a Word table's merged cells as HTML has them.

use std::collections::HashMap;

use roxmltree::Node;

use crate::{office::tree::outermost, package::Xml};

const MOST_COLUMNS: usize = 63;

#[derive(Clone)]
pub struct Cell<'x> {
    /// None for a place that a row skips.
    pub content: Option<Node<'x, 'x>>,
    pub width: usize,
    pub height: usize,
}

pub fn rows<'x>(table: Node<'x, 'x>) -> Vec<Vec<Cell<'x>>> {
    let count = |holder: Option<Node>, name| holder?.value(name)?.parse().ok().filter(|it| *it <= MOST_COLUMNS);
    // For each column, the row and the place of the cell that a merged one continues.
    let (mut rows, mut above) = (Vec::<Vec<Cell>>::new(), HashMap::new());
    for row in outermost(table, &["tr"]).filter(|row| row.child("trPr").and_then(|it| it.child("del")).is_none()) {
        let mut column = count(row.child("trPr"), "gridBefore").unwrap_or(0);
        let mut cells = vec![Cell { content: None, width: 1, height: 1 }; column];
        for cell in outermost(row, &["tc"]) {
            let width = count(cell.child("tcPr"), "gridSpan").unwrap_or(1);
            let merge = cell.child("tcPr").and_then(|it| it.child("vMerge"));
            let start = merge.filter(|it| it.attr("val") != Some("restart")).and_then(|_| above.get(&column));
            match start.and_then(|&(row, place): &(usize, usize)| rows.get_mut(row)?.get_mut(place)) {
                Some(start) => start.height += 1,
                None => {
                    above.insert(column, (rows.len(), cells.len()));
                    cells.push(Cell { content: Some(cell), width, height: 1 });
                }
            }
            column += width;
        }
        rows.push(cells);
    }
    rows
}
