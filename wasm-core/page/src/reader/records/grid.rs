//! A table that has a header, as records with a field for each column.

use std::collections::BTreeMap;

use super::{Candidate, Record, fields};
use crate::{
    document::{Node, name},
    reader::blocks::{Survey, table},
};

const MOST_COLUMNS: usize = 200;

pub fn candidates<'d>(survey: &Survey<'d>) -> Vec<Candidate<'d>> {
    let tables = crate::reader::blocks::shown(survey.document.root()).filter(|node| table::is_table(*node));
    let mut found: Vec<Candidate> = Vec::new();
    for node in tables {
        if found.last().is_none_or(|outer| !outer.first.contains(node)) {
            found.extend(records(node, survey).map(|records| Candidate { first: node, end: node.end(), records }));
        }
    }
    found
}

fn records(node: Node, survey: &Survey) -> Option<Vec<Record>> {
    let rows = table::rows(node);
    let header_rows = rows.iter().take_while(|row| row.is_header()).count();
    let slots = laid_out(&rows);
    let (header, body) = slots.split_at_checked(header_rows).filter(|(header, _)| !header.is_empty())?;
    let name_of = |column: usize| {
        let mut levels: Vec<_> =
            header.iter().filter_map(|row| row.get(&column)).map(|it| fields::text_of(*it)).collect();
        levels.dedup();
        levels.join(" / ").trim_matches([' ', '/']).to_owned()
    };
    let names: Vec<String> = (0..MOST_COLUMNS).map(name_of).collect();
    let is_record = |(row, _): &(&table::Row, _)| {
        // A cell across the table is a heading within it.
        row.cells.len() > 1 && !row.is_header() && !row.node.parent().is_some_and(|it| it.is(&name!("tfoot")))
    };
    let record = |(_, slots): (_, &BTreeMap<usize, Node>)| {
        let field = |(&column, &cell): (&usize, &Node)| {
            fields::cell(cell, fields::digest((column, &names[column])), names[column].clone(), survey)
        };
        slots.iter().map(field).collect()
    };
    Some(rows[header_rows..].iter().zip(body).filter(is_record).map(record).collect())
}

/// For each row, its cells by column. A merged cell is in each place that it covers.
fn laid_out<'d>(rows: &[table::Row<'d>]) -> Vec<BTreeMap<usize, Node<'d>>> {
    // For each column, a cell and the row at which it ends.
    let mut open = BTreeMap::<usize, (Node, usize)>::new();
    let lay_out = |(top, row): (usize, &table::Row<'d>)| {
        open.retain(|_, (_, end)| *end > top);
        let mut free = (0..MOST_COLUMNS).filter(|column| !open.contains_key(column)).collect::<Vec<_>>().into_iter();
        for &cell in &row.cells {
            let end = top.saturating_add(table::span(cell, "rowspan").max(1));
            open.extend(free.by_ref().take(table::span(cell, "colspan").max(1)).map(|column| (column, (cell, end))));
        }
        open.iter().map(|(column, (cell, _))| (*column, *cell)).collect()
    };
    rows.iter().enumerate().map(lay_out).collect()
}
