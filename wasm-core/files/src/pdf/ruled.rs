//! Makes a table of the text in a grid, where the rules can be trusted to part its rows.

use super::{
    direction::Direction,
    grids::{Cell, Grid, Grids},
    spans::{Line, Span},
    wrapping::{WRAP, starts_in_mid_sentence},
};

/// In bytes. A longer cell is a column of a framed page.
const LONGEST_CELL: usize = 2500;
/// In bytes. A merged cell is repeated, so that each row stands alone, but only while that stays cheap.
const LONGEST_REPEATED: usize = 200;
const MOST_REPEATS: usize = 64;
/// Of a table whose rows are told apart by its text, which bounds the empty cells that makes.
const MOST_COLUMNS: usize = 64;
/// With no more rows than a header, a body and a total, the body's own rows may have no rules.
const FEW_ROWS: usize = 3;
const TALLEST_HEADER: usize = 4;

/// One line of a cell.
struct Entry {
    text: String,
    baseline: f64,
    size: f64,
}

/// Puts one span in the place of those of each table.
pub fn gather(spans: Vec<Span>, grids: &Grids, direction: Direction) -> Vec<Span> {
    let (mut loose, mut held) = (Vec::new(), vec![Vec::new(); grids.all.len()]);
    for span in spans {
        span.cell.map_or(&mut loose, |id| &mut held[id.grid]).push(span);
    }
    for (grid, spans) in grids.all.iter().zip(held) {
        match table(grid, &spans, grids.turn, direction) {
            Some(table) => loose.push(table),
            None => loose.extend(spans),
        }
    }
    loose.sort_by_key(|span| span.drawn);
    loose
}

fn table(grid: &Grid, spans: &[Span], turn: u8, direction: Direction) -> Option<Span> {
    let mut cells = vec![Vec::new(); grid.cells.len()];
    for span in spans {
        cells[span.cell?.cell].push(span.clone());
    }
    let cells: Vec<Vec<Line>> = cells.into_iter().map(Line::gather).collect();
    if cells.iter().any(|lines| holds_columns(lines)) {
        return None;
    }
    let cells: Vec<Vec<Entry>> = cells.into_iter().map(|lines| entries(lines, direction)).collect();
    let rows = holds_data(grid, &cells).then(|| rows(grid, &cells))?;
    let first = spans.iter().min_by_key(|span| span.drawn)?;
    let size = Span::usual_size(spans)?;
    Some(Span {
        text: spans.iter().map(|span| span.text.as_str()).collect::<Vec<_>>().join(" "),
        size,
        baseline: -grid.down[0] - size,
        left: grid.across[0],
        right: grid.across[grid.across.len() - 1],
        turn,
        drawn: first.drawn,
        cell: None,
        is_field: false,
        table: Some(rows),
    })
}

/// A table of figures may rule only between its groups of columns.
fn holds_columns(cell: &[Line]) -> bool {
    let are_figures = |line: &&Line| line.spans.iter().filter(|span| is_figure(&span.text)).count() > 1;
    cell.iter().filter(are_figures).count() > FEW_ROWS
}

fn is_figure(text: &str) -> bool {
    text.contains(char::is_numeric) && text.matches(char::is_alphabetic).count() <= 3
}

fn entries(lines: Vec<Line>, direction: Direction) -> Vec<Entry> {
    let entry = |line: Line| {
        let mut text = line.text();
        direction.read(&mut text);
        Entry { text, baseline: line.baseline, size: line.size }
    };
    lines.into_iter().map(entry).collect()
}

/// A chart's grid is mostly empty, and a page's frame holds far too much.
fn holds_data(grid: &Grid, cells: &[Vec<Entry>]) -> bool {
    let is_full = |row: &&Vec<usize>| row.chunk_by(usize::eq).filter(|it| !cells[it[0]].is_empty()).count() > 1;
    let (filled, full_rows) =
        (cells.iter().filter(|cell| !cell.is_empty()).count(), grid.slots.iter().filter(is_full).count());
    let has_header = grid.slots[0].iter().all(|&cell| !cells[cell].is_empty());
    let is_short = |cell: &Vec<Entry>| cell.iter().map(|entry| entry.text.len()).sum::<usize>() <= LONGEST_CELL;
    let is_dense = full_rows > 1 && 4 * filled >= cells.len();
    (is_dense || (has_header && filled > grid.slots[0].len())) && cells.iter().all(is_short)
}

fn rows(grid: &Grid, cells: &[Vec<Entry>]) -> Vec<Vec<String>> {
    let texts: Vec<String> = cells.iter().map(wrapped).collect();
    let text_at = |row: usize, column: usize| {
        let cell = grid.slots[row][column];
        let Cell { rows, columns } = &grid.cells[cell];
        let is_subheading = columns.len() == grid.slots[row].len();
        let is_repeated =
            !is_subheading && rows.len() * columns.len() <= MOST_REPEATS && texts[cell].len() <= LONGEST_REPEATED;
        if is_repeated || (row, column) == (rows.start, columns.start) { texts[cell].as_str() } else { "" }
    };
    let (columns, header) = (0..grid.slots[0].len(), header_height(grid, &texts));
    let title = |column| {
        let mut levels: Vec<_> = (0..header).map(|row| text_at(row, column)).filter(|it| !it.is_empty()).collect();
        levels.dedup();
        levels.join(" / ")
    };
    let mut rows = Vec::from_iter((header > 0).then(|| columns.clone().map(title).collect()));
    for row in header..grid.slots.len() {
        let whole = || vec![columns.clone().map(|column| text_at(row, column).into()).collect()];
        rows.extend(unruled_rows(grid, row, cells).unwrap_or_else(whole));
    }
    rows
}

/// How many rows a header of several levels takes, or else none.
fn header_height(grid: &Grid, texts: &[String]) -> usize {
    let tops = || grid.slots[0].iter().map(|&cell| &grid.cells[cell]);
    let is_divided = |cell: &Cell| {
        grid.slots.get(cell.rows.end).is_some_and(|below| below[cell.columns.start] != below[cell.columns.end - 1])
    };
    let has_bare_corner = grid.slots[..2].iter().any(|row| texts[row[0]].is_empty());
    let height = match tops().map(|cell| cell.rows.end).max().unwrap_or(1) {
        1 if has_bare_corner || tops().all(is_divided) => 2,
        height => height,
    };
    let has_levels = tops().any(|cell| cell.rows.end < height && is_divided(cell));
    if has_levels && height <= TALLEST_HEADER && height < grid.slots.len() { height } else { 0 }
}

/// A statement rules its columns, but not each payment.
fn unruled_rows(grid: &Grid, row: usize, cells: &[Vec<Entry>]) -> Option<Vec<Vec<String>>> {
    let slots = &grid.slots[row];
    if slots.len() > MOST_COLUMNS
        || slots.iter().any(|&cell| grid.cells[cell].rows.len() > 1 || grid.cells[cell].columns.len() > 1)
    {
        return None;
    }
    let columns: Vec<&[Entry]> = slots.iter().map(|&cell| &cells[cell][..]).collect();
    let has_few_rules = grid.slots.len() <= FEW_ROWS;
    let first = columns.iter().position(|column| !column.is_empty())?;
    let runs_on = |it: &Entry| starts_in_mid_sentence(&it.text);
    let is_level =
        |one: &Entry, column: &[Entry]| column.iter().any(|it| (it.baseline - one.baseline).abs() < 0.3 * it.size);
    let starts_rows = |(index, column): &(usize, &&[Entry])| {
        let are_numbers =
            column.len() >= if has_few_rules { 2 } else { 3 } && column.iter().all(|it| is_figure(&it.text));
        let are_names = has_few_rules && *index == first && column.len() > 2 && !column.iter().any(runs_on);
        // What a row is about stands in one of its first columns.
        let mut others = columns.iter().enumerate().skip(first).take(3).filter(|(other, _)| other != index);
        (are_numbers || are_names) && others.any(|(_, other)| column.iter().all(|entry| is_level(entry, other)))
    };
    let keys = columns.iter().enumerate().filter(starts_rows).flat_map(|(_, column)| column.iter());
    let mut tops: Vec<f64> = keys.map(|entry| entry.baseline + 0.5 * entry.size).collect();
    tops.sort_by(|one, other| other.total_cmp(one));
    tops.dedup_by(|next, last| *last - *next < 3.0);
    let row_of = |entry: &Entry| tops.partition_point(|top| *top > entry.baseline).saturating_sub(1);
    let mut rows = (!tops.is_empty()).then(|| vec![vec![String::new(); columns.len()]; tops.len()])?;
    for (index, column) in columns.iter().enumerate() {
        for cell in column.chunk_by(|one, next| row_of(one) == row_of(next)) {
            rows[row_of(&cell[0])][index] = wrapped(cell);
        }
    }
    Some(rows)
}

fn wrapped<'e>(entries: impl IntoIterator<Item = &'e Entry>) -> String {
    entries.into_iter().map(|entry| &*entry.text).collect::<Vec<_>>().join(WRAP)
}
