//! A workbook's visible sheets, with the values that were last calculated.

use std::{
    collections::{BTreeMap, BTreeSet},
    io::Cursor,
};

use calamine::{DataRef, ExcelDateTime, Hyperlink, Reader, SheetType, SheetVisible, Xlsx, XlsxError};
use roxmltree::Node;

use super::Relations;
use crate::{
    FileError,
    package::{self, Package, Xml},
    writer::Writer,
};

/// The filled cells of one row, by column.
type Row = BTreeMap<u32, String>;
type Workbook<'b> = Xlsx<Cursor<&'b [u8]>>;

/// A table with more empty cells than this for each filled one is printed as lines.
const MOST_GAPS: usize = 20;

pub fn write(
    root: Node,
    path: &str,
    package: &mut Package,
    bytes: &[u8],
    writer: &mut Writer,
) -> Result<(), FileError> {
    let (relations, mut workbook) =
        (Relations::of(package, path), Xlsx::new(Cursor::new(bytes)).or(Err(FileError::Damaged))?);
    let sheets = workbook.sheets_metadata().to_vec();
    for sheet in sheets.iter().filter(|it| it.visible == SheetVisible::Visible && it.typ == SheetType::WorkSheet) {
        let mut rows = rows_of(&mut workbook, &sheet.name).or(Err(FileError::Damaged))?;
        let listed = root.all("sheet").find(|it| it.attr("name") == Some(&sheet.name));
        let xml = listed.and_then(|it| package.text(relations.target(it.attr("id")?)?).ok()).unwrap_or_default();
        if xml.contains("hyperlink") {
            add_links(&workbook.hyperlinks_by_sheet_name(&sheet.name).unwrap_or_default(), &mut rows);
        }
        let hidden = remove_hidden(&xml, &mut rows)?;
        writer.line("h2", &sheet.name);
        write_rows(&rows.into_values().filter(|row| !row.is_empty()).collect::<Vec<_>>(), writer);
        if hidden > 0 {
            writer.line("p", &format!("(Cells left out, in hidden rows or columns: {hidden})"));
        }
    }
    Ok(())
}

/// Cell by cell, since a range would take memory for the empty ones between two corners.
fn rows_of(workbook: &mut Workbook, sheet: &str) -> Result<BTreeMap<u32, Row>, XlsxError> {
    let mut cells = workbook.worksheet_cells_reader(sheet)?;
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
    let mut formulas = workbook.worksheet_cells_reader(sheet)?;
    while !blanks.is_empty()
        && let Some(cell) = formulas.next_formula()?
    {
        let ((row, column), formula) = (cell.get_position(), cell.get_value());
        if blanks.contains(&(row, column)) && !formula.is_empty() {
            rows.entry(row).or_default().insert(column, format!("={formula}"));
        }
    }
    Ok(rows)
}

fn add_links(links: &[Hyperlink], rows: &mut BTreeMap<u32, Row>) {
    for Hyperlink { range, target, .. } in links {
        let cell = rows.get_mut(&range.start.0).and_then(|row| row.get_mut(&range.start.1));
        if let Some((text, target)) = cell.zip(target.as_ref()).filter(|(text, target)| !target.contains(&**text)) {
            *text += &format!(" ({target})");
        }
    }
}

/// Returns how many cells that were.
fn remove_hidden(xml: &str, rows: &mut BTreeMap<u32, Row>) -> Result<usize, FileError> {
    if !["hidden=\"1", "hidden=\"t"].iter().any(|mark| xml.contains(mark)) {
        return Ok(0);
    }
    let tree = package::parse(xml)?;
    let hidden = |name| tree.root().all(name).filter(|it| matches!(it.attr("hidden"), Some("1" | "true")));
    let place = |node: Node, name| node.attr(name)?.parse::<u32>().ok()?.checked_sub(1);
    let columns: Vec<_> = hidden("col").filter_map(|it| Some(place(it, "min")?..=place(it, "max")?)).collect();
    let count = |rows: &BTreeMap<u32, Row>| rows.values().map(Row::len).sum::<usize>();
    let before = count(rows);
    hidden("row").filter_map(|row| place(row, "r")).for_each(|row| drop(rows.remove(&row)));
    rows.values_mut().for_each(|row| row.retain(|column, _| !columns.iter().any(|hidden| hidden.contains(column))));
    Ok(before - count(rows))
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
    let (is_hidden, format) = (format == ";;;", format.split(';').next().unwrap_or_default());
    match value {
        _ if is_hidden => String::new(),
        DataRef::Float(number) if format.split('"').step_by(2).any(|code| code.contains('%')) => {
            format!("{}%", rounded(number * 100.0))
        }
        // As a postcode with its leading zeros.
        DataRef::Float(number) if format.len() > 1 && format.bytes().all(|digit| digit == b'0') => {
            format!("{:0width$}", rounded(*number), width = format.len())
        }
        DataRef::Float(number) => match currency_in(format) {
            Some(currency) => format!("{} {currency}", rounded(*number)),
            None => rounded(*number).to_string(),
        },
        DataRef::Int(number) => number.to_string(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.clone(),
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::Bool(is_true) => is_true.to_string().to_uppercase(),
        DataRef::DateTime(moment) => moment_of(moment),
        DataRef::Error(error) => error.to_string(),
        DataRef::Empty => String::new(),
    }
}

/// As in `[$€-407]`, or a bare `$`.
fn currency_in(format: &str) -> Option<&str> {
    let named = match format.split_once("[$") {
        Some((_, rest)) => rest.split(['-', ']']).next(),
        None => format.matches(['$', '€', '£', '¥', '₽', '₹']).next(),
    };
    named.filter(|name| !name.is_empty())
}

/// To the 15 digits that a spreadsheet shows, so that 0.1 + 0.2 is 0.3.
fn rounded(number: f64) -> f64 {
    format!("{number:.14e}").parse().unwrap_or(number)
}

pub(super) fn moment_of(moment: &ExcelDateTime) -> String {
    let seconds = (moment.as_f64().abs() * 86_400_000.0).round() as u64 / 1000;
    let clock = |seconds: u64| match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (hours, minutes, 0) => format!("{hours:02}:{minutes:02}"),
        (hours, minutes, seconds) => format!("{hours:02}:{minutes:02}:{seconds:02}"),
    };
    let (year, month, day, ..) = moment.to_ymd_hms_milli();
    match seconds % 86_400 {
        _ if moment.as_f64() < 0.0 => format!("-{}", clock(seconds)),
        _ if moment.is_duration() || seconds < 86_400 => clock(seconds),
        0 => format!("{year}-{month:02}-{day:02}"),
        time => format!("{year}-{month:02}-{day:02} {}", clock(time)),
    }
}
