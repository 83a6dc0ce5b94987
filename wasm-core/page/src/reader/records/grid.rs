//! A table that has a header, as records with a field for each column.

use std::collections::{BTreeMap, HashMap};

use super::{
    Candidate, Record,
    columns::MOST_COLUMNS,
    fields::{self, Field},
};
use crate::{
    document::{Node, name},
    reader::blocks::{Survey, table},
    tokens,
};

/// What merged cells may add to a page: so many more cells, of so many tokens each.
const MOST_REPEATS: usize = 100_000;
const LONGEST_REPEAT: usize = 100;

pub fn candidates<'d>(survey: &Survey<'d>) -> Vec<Candidate<'d>> {
    let tables = crate::reader::blocks::shown(survey.document.root()).filter(|node| table::is_table(*node));
    let (mut found, mut repeats) = (Vec::<Candidate>::new(), MOST_REPEATS);
    for node in tables {
        if found.last().is_none_or(|outer| !outer.first.contains(node)) {
            found.extend(candidate(node, survey, &mut repeats));
        }
    }
    found
}

/// Tables in a row with the same header, such as one for each day, are one list.
pub fn joined(mut grids: Vec<Candidate>) -> Vec<Candidate> {
    let places = |grid: &Candidate| Some(grid.records.first()?.iter().map(|field| field.place).collect::<Vec<_>>());
    grids.dedup_by(|next, last| {
        let is_same = places(next).is_some() && places(next) == places(last);
        if is_same {
            last.records.append(&mut next.records);
            last.extents.append(&mut next.extents);
            last.end = next.end;
        }
        is_same
    });
    grids
}

fn candidate<'d>(node: Node<'d>, survey: &Survey, repeats: &mut usize) -> Option<Candidate<'d>> {
    let rows = table::rows(node);
    let header_rows = table::marked_header_rows(&rows);
    let slots = laid_out(&rows, repeats);
    let (header, body) = slots.split_at_checked(header_rows).filter(|(header, _)| !header.is_empty())?;
    let mut known = HashMap::<usize, Field>::new();
    let mut field_of = |cell: Node| {
        known.get(&cell.index()).cloned().unwrap_or_else(|| {
            let field = fields::cell(cell, survey);
            let text = tokens::clip(&field.text, LONGEST_REPEAT).to_owned();
            known.insert(cell.index(), Field { text, ..field.clone() });
            field
        })
    };
    let name_of = |column: usize| {
        let mut levels: Vec<_> =
            header.iter().filter_map(|row| row.get(&column)).map(|it| field_of(*it).text).collect();
        levels.dedup();
        tokens::clip(levels.join(" / ").trim_matches([' ', '/']), LONGEST_REPEAT).to_owned()
    };
    let names: Vec<String> = (0..MOST_COLUMNS).map(name_of).collect();
    let is_record = |(row, _): &(&table::Row, _)| {
        // A cell across the table is a heading within it.
        row.cells.len() > 1 && !row.is_header() && !row.node.parent().is_some_and(|it| it.is(&name!("tfoot")))
    };
    let record = |(row, slots): (&table::Row, &BTreeMap<usize, Node>)| {
        let field = |(&column, &cell): (&usize, &Node)| {
            let (place, name) = (fields::digest((column, &names[column])), names[column].clone());
            Field { place, family: place, name, ..field_of(cell) }
        };
        (Record::from_iter(slots.iter().map(field)), row.node.index()..row.node.end())
    };
    let (records, extents) = rows[header_rows..].iter().zip(body).filter(is_record).map(record).unzip();
    Some(Candidate { first: node, end: node.end(), records, extents })
}

/// For each row, its cells by column. A merged cell is in each place that it covers.
fn laid_out<'d>(rows: &[table::Row<'d>], repeats: &mut usize) -> Vec<BTreeMap<usize, Node<'d>>> {
    // For each column, a cell and the row at which it ends.
    let mut open = BTreeMap::<usize, (Node, usize)>::new();
    let lay_out = |(top, row): (usize, &table::Row<'d>)| {
        open.retain(|_, (_, end)| *end > top);
        let mut free = (0..MOST_COLUMNS).filter(|column| !open.contains_key(column)).collect::<Vec<_>>().into_iter();
        for &cell in &row.cells {
            let span = |name, most| table::span(cell, name).clamp(1, most);
            let mut size = (span("colspan", MOST_COLUMNS), span("rowspan", rows.len() - top));
            match repeats.checked_sub(size.0 * size.1 - 1) {
                Some(left) => *repeats = left,
                None => size = (1, 1),
            }
            open.extend(free.by_ref().take(size.0).map(|column| (column, (cell, top + size.1))));
        }
        open.iter().map(|(column, (cell, _))| (*column, *cell)).collect()
    };
    rows.iter().enumerate().map(lay_out).collect()
}
