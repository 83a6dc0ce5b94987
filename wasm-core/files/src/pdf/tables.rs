//! Finds tables by how their text lines up, where no rules mark their cells.

use super::{
    spans::{Line, Span},
    wrapping::WRAP,
};

/// Steps between baselines, relative to the size of the text: the most within a cell, and between rows.
const WRAPPED: f64 = 1.35;
const NEXT_ROW: f64 = 3.6;
const MOST_CELL_LINES: usize = 6;

/// The rows of the table that starts at the first line, and how many lines it takes.
pub fn starting(lines: &[Line]) -> Option<(Vec<Vec<String>>, usize)> {
    if let Some(ruled) = lines.first().and_then(Line::table) {
        return Some((ruled.clone(), 1));
    }
    let mut columns: Vec<(f64, f64)> = Vec::new();
    let has_header = lines.first()?.spans.last()?.has_letters();
    let mut length = 0;
    for (index, line) in lines.iter().enumerate() {
        let above = index.checked_sub(1).map(|above| &lines[above]);
        let most = if line.spans.len() > 1 || is_of_a_cell(lines, index, &columns) { NEXT_ROW } else { WRAPPED };
        let follows = above.map_or(line.spans.len() > 1, |above| (0.0..most).contains(&above.step_to(line)));
        match widened(&columns, line, has_header).filter(|_| follows && line.table().is_none()) {
            Some(wider) => (columns, length) = (wider, index + 1),
            None => break,
        }
    }
    let lines = &lines[..length];
    let column_of = |span: &Span| columns.iter().rposition(|(left, _)| *left <= span.left).unwrap_or(0);
    let rows = rows_as_drawn(lines, &column_of).unwrap_or_else(|| rows_by_spacing(lines, &column_of));
    let cells = |row: Vec<&Span>| {
        let mut cells = vec![String::new(); columns.len()];
        for span in row {
            let cell = &mut cells[column_of(span)];
            cell.extend([if cell.is_empty() { "" } else { WRAP }, &span.text]);
        }
        cells
    };
    let rows: Vec<_> = rows.into_iter().map(cells).collect();
    let full_rows = rows.iter().filter(|row| row.iter().filter(|cell| !cell.is_empty()).count() > 1).count();
    (full_rows > 1).then_some((rows, length))
}

/// Whether a line of one span is part of a wrapped cell whose neighbours stand lower or higher.
fn is_of_a_cell(lines: &[Line], index: usize, columns: &[(f64, f64)]) -> bool {
    let (span, Some((_, first_column_end))) = (&lines[index].spans[0], columns.first()) else { return false };
    let is_indented = span.left > *first_column_end;
    let goes_on = |above: &Span| above.drawn + 1 == span.drawn && (above.left - span.left).abs() < 1.0;
    let is_near = |pair: &&[Line]| pair[0].step_to(&pair[1]) < if is_indented { NEXT_ROW } else { WRAPPED };
    (is_indented && lines[index - 1].spans.iter().any(goes_on))
        || lines[index..].windows(2).take(MOST_CELL_LINES).take_while(is_near).any(|pair| pair[1].spans.len() > 1)
}

/// `None` unless the table was drawn cell by cell, which shows where the pen goes back up for a row's next cell.
fn rows_as_drawn<'l>(lines: &'l [Line], column_of: &dyn Fn(&Span) -> usize) -> Option<Vec<Vec<&'l Span>>> {
    let mut spans: Vec<&Span> = lines.iter().flat_map(|line| &line.spans).collect();
    spans.sort_by_key(|span| span.drawn);
    let rows: Vec<_> = spans.chunk_by(|one, next| column_of(one) <= column_of(next)).map(<[_]>::to_vec).collect();
    let goes_up = spans.windows(2).any(|pair| pair[1].baseline > pair[0].baseline + pair[0].size / 4.0);
    let is_above =
        |row: &[&Span], next: &[&Span]| row.iter().all(|one| next.iter().all(|it| it.baseline < one.baseline));
    (goes_up && rows.len() > 1 && rows.windows(2).all(|pair| is_above(&pair[0], &pair[1]))).then_some(rows)
}

fn rows_by_spacing<'l>(lines: &'l [Line], column_of: &dyn Fn(&Span) -> usize) -> Vec<Vec<&'l Span>> {
    let wide_steps = lines.windows(2).filter(|pair| pair[0].step_to(&pair[1]) >= WRAPPED).count();
    let is_loose = wide_steps > 1 && 4 * wide_steps >= lines.len();
    let mut rows: Vec<Vec<&Span>> = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        // Where rows are set as close as lines, only an empty first cell shows that a line goes on with the last.
        let is_close = index > 0 && lines[index - 1].step_to(line) < WRAPPED;
        let is_another_number = |span: &Span| {
            !span.has_letters() && rows.last().into_iter().flatten().any(|it| column_of(it) == column_of(span))
        };
        // As a payment on the day of the last, with its sum in another column.
        let ends_in_number = |line: &Line| matches!(&line.spans[..], [_, .., last] if !last.has_letters());
        let goes_on = is_close && (is_loose || column_of(&line.spans[0]) > 0);
        if !goes_on
            || line.spans.iter().any(is_another_number)
            || (ends_in_number(line) && ends_in_number(&lines[index - 1]))
        {
            rows.push(Vec::new());
        }
        rows.last_mut().into_iter().for_each(|row| row.extend(&line.spans));
    }
    rows
}

/// The columns with the line's spans added, unless one would join two of them, or two would share one.
fn widened(columns: &[(f64, f64)], line: &Line, has_header: bool) -> Option<Vec<(f64, f64)>> {
    let (mut wider, mut taken) = (columns.to_vec(), Vec::new());
    for span in &line.spans {
        let mut met = (0..columns.len()).filter(|&index| columns[index].0 < span.right && span.left < columns[index].1);
        // A heading may be set to the left where its numbers are to the right.
        let by_place = (has_header && line.spans.len() == columns.len()).then_some(taken.len());
        match (met.next().or(by_place), met.next()) {
            (Some(index), None) if !taken.contains(&index) => {
                wider[index] = (wider[index].0.min(span.left), wider[index].1.max(span.right));
                taken.push(index);
            }
            (None, _) => wider.push((span.left, span.right)),
            _ => return None,
        }
    }
    wider.sort_by(|one, other| one.0.total_cmp(&other.0));
    (columns.is_empty() || 2 * taken.len() >= line.spans.len()).then_some(wider)
}
