//! Which column each cell of a table is in, and what that column is called.

use std::collections::HashMap;

use super::sight::HIDDEN;
use crate::{
    aria::{Role, Semantics, tidy},
    document::{Node, name},
    facts::Flags,
};

/// Wider spans are a way to say "the whole row".
const WIDEST_SPAN: usize = 20;

/// Follows the rows of a document's tables, in order.
#[derive(Default)]
pub struct Tables {
    /// By the index of the table's element.
    tables: HashMap<usize, Table>,
    /// By the index of the cell: its table, and its column.
    cells: HashMap<usize, (usize, usize)>,
}

#[derive(Default)]
struct Table {
    headers: Vec<String>,
    /// For each column, how many more rows a cell above reaches into.
    reaches: Vec<usize>,
}

impl Tables {
    pub fn enter_row<'d>(&mut self, semantics: &Semantics<'d>, row: Node<'d>) {
        let is_table = |node: &Node<'d>| matches!(semantics.role(*node), Role::Table | Role::Grid | Role::TreeGrid);
        let owner = row.ancestors().take(6).find(is_table).map_or(0, Node::index);
        let table = self.tables.entry(owner).or_default();
        let mut column = 0;
        for cell in row.descendants().filter(|node| node.tag().is_some() && semantics.role(*node).is_cell()) {
            while table.reaches.get(column).is_some_and(|&rows| rows > 0) {
                column += 1;
            }
            self.cells.insert(cell.index(), (owner, column));
            let span = |name| cell.attribute(&name).and_then(|span| span.parse().ok()).unwrap_or(1_usize).max(1);
            let end = column + span(name!("colspan")).min(WIDEST_SPAN);
            table.reaches.resize(table.reaches.len().max(end), 0);
            table.reaches[column..end].fill(span(name!("rowspan")));
            if semantics.role(cell) == Role::ColumnHeader {
                let seen = cell.descendants().filter(|node| !node.facts().flags.intersects(HIDDEN | Flags::ICON));
                table.headers.resize(table.headers.len().max(end), String::new());
                table.headers[column..end].fill(tidy(&seen.filter_map(Node::text).collect::<String>()));
            }
            column = end;
        }
        table.reaches.iter_mut().for_each(|rows| *rows = rows.saturating_sub(1));
    }

    pub fn column_of(&self, cell: Node<'_>) -> Option<usize> {
        self.cells.get(&cell.index()).map(|(_, column)| *column)
    }

    /// The heading of the column that a control is in.
    pub fn header_over(&self, control: Node<'_>) -> Option<&str> {
        let (table, column) = control.ancestors().take(6).find_map(|cell| self.cells.get(&cell.index()))?;
        self.tables.get(table)?.headers.get(*column).map(String::as_str).filter(|header| !header.is_empty())
    }
}
