//! A workbook's visible sheets, with the values that were last calculated.

mod codes;
mod formats;
mod moments;
mod remarks;
mod rich;

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    io::Cursor,
};

use calamine::{DataRef, Hyperlink, Reader, SheetType, SheetVisible, Xlsx, XlsxError};
use roxmltree::Node;

pub use self::formats::Format;
use self::rich::RichStrings;
use super::{
    Relations,
    line::{Line, Look},
    symbols::{Font, Fonts},
    tree::is_set,
};
use crate::{
    FileError,
    package::{self, Package, Xml},
    writer::Writer,
};

/// The filled cells of one row, by column.
type Row = BTreeMap<u32, Line>;
type Workbook<'b> = Xlsx<Cursor<&'b [u8]>>;

/// What a cell's style means for its text.
struct CellStyle {
    format: Format,
    font: Font,
    is_struck: bool,
}

#[derive(Default)]
struct Hidden {
    rows: BTreeSet<u32>,
    /// The last column of each stretch, by its first.
    columns: BTreeMap<u32, u32>,
}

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
    let rich = RichStrings::of(&relations.text_of("sharedStrings", package).unwrap_or_default());
    for sheet in sheets.iter().filter(|it| it.visible == SheetVisible::Visible && it.typ == SheetType::WorkSheet) {
        let mut rows = rows_of(&mut workbook, &sheet.name).or(Err(FileError::Damaged))?;
        let listed = root.all("sheet").find(|it| it.attr("name") == Some(&sheet.name));
        let path = listed.and_then(|it| relations.target(it.attr("id")?)).unwrap_or_default();
        let xml = package.text(path).unwrap_or_default();
        rich.restore(&xml, &mut rows);
        if xml.contains("hyperlink") {
            add_links(&workbook.hyperlinks_by_sheet_name(&sheet.name).unwrap_or_default(), &mut rows);
        }
        let hidden = Hidden::of(&xml)?;
        let left_out = hidden.remove_from(&mut rows);
        let remarks = remarks::of(path, &rows, &hidden, package);
        writer.line("h2", &sheet.name);
        write_rows(&rows.into_values().filter(|row| !row.is_empty()).collect::<Vec<_>>(), writer);
        if left_out > 0 {
            writer.line("p", &format!("(Cells left out, in hidden rows or columns: {left_out})"));
        }
        if !remarks.is_empty() {
            writer.remarks(remarks, |remark, writer| remark.write(writer));
        }
    }
    Ok(())
}

/// Cell by cell, since a range would take memory for the empty ones between two corners.
fn rows_of(workbook: &mut Workbook, sheet: &str) -> Result<BTreeMap<u32, Row>, XlsxError> {
    let mut cells = workbook.worksheet_cells_reader(sheet)?;
    let (mut rows, mut blanks) = (BTreeMap::<u32, Row>::new(), BTreeSet::new());
    let mut styles = HashMap::new();
    while let Some((cell, style)) = cells.next_cell_with_style_id()? {
        let style = styles.entry(style).or_insert_with(|| CellStyle::of(cells.styles().get(style)));
        let text = style.printed(cell.get_value());
        let (row, column) = cell.get_position();
        if *cell.get_value() == DataRef::Empty {
            blanks.insert((row, column));
        } else if !text.is_blank() {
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
            rows.entry(row).or_default().insert(column, Line::of(format!("={formula}"), Look::default()));
        }
    }
    Ok(rows)
}

fn add_links(links: &[Hyperlink], rows: &mut BTreeMap<u32, Row>) {
    for Hyperlink { range, target, .. } in links {
        let cell = rows.get_mut(&range.start.0).and_then(|row| row.get_mut(&range.start.1));
        // A cell is told from its address by its start, since it may be long and have many links.
        let is_news = |(text, target): &(&mut Line, &String)| {
            !target.contains(&text.characters().take(target.len() + 1).collect::<String>())
        };
        if let Some((text, target)) = cell.zip(target.as_ref()).filter(is_news) {
            text.push_plain(&format!(" ({target})"));
        }
    }
}

fn write_rows(rows: &[Row], writer: &mut Writer) {
    let titles = rows.iter().take_while(|row| row.len() == 1).count();
    let columns: BTreeSet<u32> = rows[titles..].iter().flat_map(Row::keys).copied().collect();
    let is_sparse = columns.len().saturating_mul(rows.len()) > MOST_GAPS * rows.iter().map(Row::len).sum::<usize>();
    let (lines, table) = rows.split_at(if is_sparse { rows.len() } else { titles });
    for row in lines {
        writer.block("p", |writer| {
            for (index, cell) in row.values().enumerate() {
                writer.text(if index == 0 { "" } else { "; " });
                cell.write(writer);
            }
        });
    }
    let empty = Line::default();
    writer.table(table.iter().map(|row| columns.iter().map(|it| row.get(it).unwrap_or(&empty))), Line::write);
}

/// The row and the column of an address such as `B3`, from 0.
fn position(address: &str) -> Option<(u32, u32)> {
    let (letters, digits) = address.split_at(address.find(|sign: char| !sign.is_ascii_uppercase())?);
    let add = |column: u32, letter: u8| column.checked_mul(26)?.checked_add(u32::from(letter - b'A') + 1);
    Some((digits.parse::<u32>().ok()?.checked_sub(1)?, letters.bytes().try_fold(0, add)?.checked_sub(1)?))
}

impl CellStyle {
    fn of(style: Option<&calamine::Style>) -> Self {
        let (format, font) = (style.and_then(|it| it.number_format.as_ref()), style.and_then(|it| it.font.as_ref()));
        Self {
            format: Format::of(format.map_or("", |format| &format.format_code)),
            font: font.and_then(|font| font.name.as_deref()).map(Font::named).unwrap_or_default(),
            is_struck: font.is_some_and(|font| font.strikethrough),
        }
    }

    fn printed(&self, value: &DataRef) -> Line {
        let words = |text: &str| self.format.text(&Fonts::all(self.font).printed(text));
        let text = match value {
            DataRef::Float(number) => self.format.number(*number),
            DataRef::Int(number) => self.format.number(*number as f64),
            DataRef::String(text) => words(text),
            DataRef::SharedString(text) => words(text),
            DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.clone(),
            DataRef::Bool(is_true) => self.format.text(&is_true.to_string().to_uppercase()),
            DataRef::DateTime(moment) => self.format.moment(moment),
            DataRef::Error(error) => error.to_string(),
            DataRef::Empty => String::new(),
        };
        Line::of(text, Look { is_struck: self.is_struck, ..Look::default() })
    }
}

impl Hidden {
    fn of(xml: &str) -> Result<Self, FileError> {
        if !["hidden=\"1", "hidden=\"t"].iter().any(|mark| xml.contains(mark)) {
            return Ok(Self::default());
        }
        let tree = package::parse(xml)?;
        let hidden = |name| tree.root().all(name).filter(|it| is_set(it.attr("hidden")));
        let place = |node: Node, name| node.attr(name)?.parse::<u32>().ok()?.checked_sub(1);
        let stretches: BTreeSet<_> = hidden("col").filter_map(|it| place(it, "min").zip(place(it, "max"))).collect();
        // A stretch may lie within an earlier one.
        let reaches = stretches.into_iter().scan(0, |reach, (first, last)| {
            *reach = last.max(*reach);
            Some((first, *reach))
        });
        Ok(Self { rows: hidden("row").filter_map(|row| place(row, "r")).collect(), columns: reaches.collect() })
    }

    fn covers(&self, row: u32, column: u32) -> bool {
        self.rows.contains(&row) || self.columns.range(..=column).next_back().is_some_and(|(_, last)| column <= *last)
    }

    /// Returns how many cells that were.
    fn remove_from(&self, rows: &mut BTreeMap<u32, Row>) -> usize {
        let count = |rows: &BTreeMap<u32, Row>| rows.values().map(Row::len).sum::<usize>();
        let before = count(rows);
        rows.iter_mut().for_each(|(row, cells)| cells.retain(|column, _| !self.covers(*row, *column)));
        before - count(rows)
    }
}
