//! A workbook's visible sheets, with the values that were last calculated.

use std::{
    collections::{BTreeMap, BTreeSet},
    io::Cursor,
};

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx, XlsxError};

use crate::writer::Writer;

/// The filled cells of one row, by column.
type Row = BTreeMap<u32, String>;

/// A table with more empty cells than this for each filled one is printed as lines.
const MOST_GAPS: usize = 20;

pub fn write(bytes: &[u8], writer: &mut Writer) -> Result<(), XlsxError> {
    let mut workbook = Xlsx::new(Cursor::new(bytes))?;
    let sheets = workbook.sheets_metadata().to_vec();
    for sheet in sheets.iter().filter(|it| it.visible == SheetVisible::Visible && it.typ == SheetType::WorkSheet) {
        // Cell by cell, since a range would take memory for the empty ones between two corners.
        let mut cells = workbook.worksheet_cells_reader(&sheet.name)?;
        let (mut rows, mut blanks) = (BTreeMap::<u32, Row>::new(), BTreeSet::new());
        while let Some((cell, style)) = cells.next_cell_with_style_id()? {
            let format = cells.styles().get(style).and_then(|style| style.number_format.as_ref());
            let text = text_of(cell.get_value(), format.map_or("", |format| &format.format_code));
            let (row, column) = cell.get_position();
            if *cell.get_value() == DataRef::Empty {
                blanks.insert((row, column));
            } else if !text.trim().is_empty() {
                rows.entry(row).or_default().insert(column, text);
            }
        }
        drop(cells);
        // A program that writes a workbook often leaves the calculating to whoever opens it.
        let mut formulas = workbook.worksheet_cells_reader(&sheet.name)?;
        while !blanks.is_empty()
            && let Some(cell) = formulas.next_formula()?
        {
            let ((row, column), formula) = (cell.get_position(), cell.get_value());
            if blanks.contains(&(row, column)) && !formula.is_empty() {
                rows.entry(row).or_default().insert(column, format!("={formula}"));
            }
        }
        writer.line("h2", &sheet.name);
        write_rows(&rows.into_values().collect::<Vec<_>>(), writer);
    }
    Ok(())
}

fn write_rows(rows: &[Row], writer: &mut Writer) {
    let titles = rows.iter().take_while(|row| row.len() == 1).count();
    let columns: BTreeSet<u32> = rows[titles..].iter().flat_map(Row::keys).copied().collect();
    let is_sparse = columns.len().saturating_mul(rows.len()) > MOST_GAPS * rows.iter().map(Row::len).sum::<usize>();
    let (lines, table) = rows.split_at(if is_sparse { rows.len() } else { titles });
    for row in lines {
        writer.line("p", &row.values().map(String::as_str).collect::<Vec<_>>().join("; "));
    }
    writer.table(
        table.iter().map(|row| columns.iter().map(|it| row.get(it).cloned().unwrap_or_default()).collect::<Vec<_>>()),
    );
}

fn text_of(value: &DataRef, format: &str) -> String {
    match value {
        DataRef::Float(number) if format.ends_with('%') => format!("{}%", rounded(number * 100.0)),
        // As a postcode with its leading zeros.
        DataRef::Float(number) if format.len() > 1 && format.bytes().all(|digit| digit == b'0') => {
            format!("{:0width$}", rounded(*number), width = format.len())
        }
        DataRef::Float(number) => rounded(*number).to_string(),
        DataRef::Int(number) => number.to_string(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.clone(),
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::Bool(is_true) => is_true.to_string().to_uppercase(),
        DataRef::DateTime(moment) => moment_of(moment),
        DataRef::Error(error) => error.to_string(),
        DataRef::Empty => String::new(),
    }
}

/// To the 15 digits that a spreadsheet shows, so that 0.1 + 0.2 is 0.3.
fn rounded(number: f64) -> f64 {
    format!("{number:.14e}").parse().unwrap_or(number)
}

fn moment_of(moment: &ExcelDateTime) -> String {
    let seconds = (moment.as_f64() * 86_400.0).round() as u64;
    let clock = |seconds: u64| match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (hours, minutes, 0) => format!("{hours:02}:{minutes:02}"),
        (hours, minutes, seconds) => format!("{hours:02}:{minutes:02}:{seconds:02}"),
    };
    let (year, month, day, ..) = moment.to_ymd_hms_milli();
    match seconds % 86_400 {
        _ if moment.is_duration() || seconds < 86_400 => clock(seconds),
        0 => format!("{year}-{month:02}-{day:02}"),
        time => format!("{year}-{month:02}-{day:02} {}", clock(time)),
    }
}
