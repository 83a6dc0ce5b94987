//! Tables of data, HTML or ARIA, as Markdown tables. One that only lays out a page is left to be read as prose.

use super::{
    Block, Kind, Tally, icon,
    line::{escaped, mid_line},
    survey::{Survey, is_unrendered, role},
    walk::{self, Room},
};
use crate::document::{Node, name};

/// Merged cells are repeated, so that each row stands alone, but only while that stays cheap.
const MAX_REPEATED: usize = 200;
const MAX_COLUMN_SPAN: usize = 64;
const SLOTS_PER_CELL: usize = 8;

/// The table, after its caption if it has one.
pub fn blocks<'d>(node: Node<'d>, survey: &Survey<'d>) -> Option<Vec<Block>> {
    let rows = is_table(node).then(|| rows(node))?;
    if !holds_data(node, &rows, survey) {
        return None;
    }
    let caption = node.children().find(|child| child.is(&name!("caption")) && !is_unrendered(*child));
    let mut blocks = caption.map_or(Vec::new(), |caption| walk::blocks(survey, caption, Room::Cell).all);
    let mut table = Block { kind: Kind::Table, anchor: node.index(), ..Block::default() };
    let contents: Vec<Vec<String>> =
        rows.iter().map(|row| row.cells.iter().map(|cell| content(*cell, survey, &mut table)).collect()).collect();
    let grid = merged(&rows, &contents)
        .unwrap_or_else(|| contents.iter().map(|row| row.iter().map(String::as_str).collect()).collect());
    table.markdown = print(grid, header_rows(&rows));
    for block in &mut blocks {
        (block.nest, block.anchor) = (None, node.index());
    }
    blocks.extend((!table.markdown.is_empty()).then_some(table));
    Some(blocks)
}

pub struct Row<'d> {
    pub node: Node<'d>,
    pub cells: Vec<Node<'d>>,
}

pub fn is_table(node: Node) -> bool {
    is_aria(node) || (node.is(&name!("table")) && !matches!(role(node), "presentation" | "none"))
}

fn is_aria(node: Node) -> bool {
    matches!(role(node), "table" | "grid" | "treegrid")
}

pub fn rows(table: Node<'_>) -> Vec<Row<'_>> {
    let is_row = |node: Node| node.is(&name!("tr")) || role(node) == "row";
    let is_cell = |node: Node| {
        matches!(node.tag_name(), "td" | "th")
            || matches!(role(node), "cell" | "gridcell" | "columnheader" | "rowheader")
    };
    let rows = outermost(table, is_row).into_iter().map(|node| Row { node, cells: outermost(node, is_cell) });
    let mut rows: Vec<_> = rows.filter(|row| !row.cells.is_empty()).collect();
    rows.sort_by_key(|row| row.node.parent().is_some_and(|group| group.is(&name!("tfoot"))));
    rows
}

/// The shown descendants that are `wanted`, without looking inside them or inside other tables.
fn outermost<'d>(within: Node<'d>, wanted: impl Fn(Node) -> bool) -> Vec<Node<'d>> {
    let mut found = Vec::new();
    let mut index = within.index() + 1;
    while index < within.end() {
        let node = within.document().node(index);
        let is_found = !is_unrendered(node) && wanted(node);
        found.extend(is_found.then_some(node));
        index = if is_found || is_unrendered(node) || is_aria(node) { node.end() } else { index + 1 };
    }
    found
}

fn holds_data(table: Node, rows: &[Row], survey: &Survey) -> bool {
    let cells = || rows.iter().flat_map(|row| &row.cells);
    let widest = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    let in_cells: usize = cells().map(|cell| survey.size(*cell)).sum();
    let has_headers = is_aria(table) || cells().any(|cell| cell.is(&name!("th"))) || rows.iter().any(Row::is_header);
    let caption: usize =
        table.children().filter(|child| child.is(&name!("caption"))).map(|node| survey.size(node)).sum();
    // An ARIA table may hold text outside its cells, which would be lost.
    if widest < 2 || in_cells + caption + 40 < survey.size(table) {
        return false;
    }
    let inside =
        |cell: &Node, tags: &[&str]| cell.descendants().take(40).filter(|node| tags.contains(&node.tag_name())).count();
    if has_headers {
        return !cells().any(|cell| survey.size(*cell) > 3000 || inside(cell, &["h1"]) > 0);
    }
    let is_layout_cell = |cell: &Node| {
        let paragraphs = inside(cell, &["p", "div", "br", "li"]);
        inside(cell, &["table", "h1", "h2", "h3", "form", "pre"]) > 0
            || survey.size(*cell) > if paragraphs > 1 { 300 } else { 800 }
    };
    let filled = rows.iter().filter(|row| row.cells.iter().filter(|cell| survey.size(**cell) > 0).count() > 1).count();
    filled >= 2 && filled * 2 > rows.len() && !cells().any(is_layout_cell)
}

impl Row<'_> {
    pub fn is_header(&self) -> bool {
        let heads = |cell: &Node| cell.is(&name!("th")) || role(*cell) == "columnheader";
        // The corner above a column of row headers is often an empty `<td>`.
        let is_corner = self.cells.len() > 1 && self.cells[0].children().next().is_none();
        self.node.parent().is_some_and(|group| group.is(&name!("thead")))
            || self.cells[usize::from(is_corner)..].iter().all(heads)
    }
}

/// A cell across the table below the titles of its columns heads only the first group of rows.
pub fn marked_header_rows(rows: &[Row]) -> usize {
    let marked = &rows[..rows.iter().take_while(|row| row.is_header()).count()];
    marked.iter().rposition(|row| row.cells.len() > 1).map_or(marked.len(), |last| last + 1)
}

/// Where nothing is marked as a header, the first row serves, unless the table is a list of pairs.
fn header_rows(rows: &[Row]) -> usize {
    let marked = marked_header_rows(rows).min(4);
    let is_pairs = rows.iter().all(|row| row.cells.len() <= 2) || rows[0].cells[0].is(&name!("th"));
    if marked == rows.len() || (marked == 0 && !is_pairs) { 1 } else { marked }
}

/// One cell on one line. Its words are also added to `table`.
fn content<'d>(cell: Node<'d>, survey: &Survey<'d>, table: &mut Block) -> String {
    let mut line = String::new();
    let mut tally = Tally::default();
    for block in walk::blocks(survey, cell, Room::Cell).all {
        if !line.is_empty() {
            line.push_str(if line.ends_with(['.', ',', ';', ':', '!', '?']) { " " } else { "; " });
        }
        line.push_str(&mid_line(&block.markdown).replace('|', "\\|"));
        table.text.extend([&block.text, " "]);
        tally += block.tally;
    }
    table.tally += tally;
    if line.is_empty() { icon::in_cell(cell).map_or(line, |name| escaped(&name).replace('|', "\\|")) } else { line }
}

/// Lays cells out by their spans, unless those would make the table many times larger.
fn merged<'c>(rows: &[Row], contents: &'c [Vec<String>]) -> Option<Vec<Vec<&'c str>>> {
    let mut slots = SLOTS_PER_CELL * contents.iter().map(Vec::len).sum::<usize>() + 4 * MAX_COLUMN_SPAN;
    let mut grid: Vec<Vec<Option<&str>>> = vec![Vec::new(); rows.len()];
    let mut starts = Vec::new();
    for (top, row) in rows.iter().enumerate() {
        let mut left = 0;
        for (cell, content) in row.cells.iter().zip(&contents[top]) {
            left += grid[top].iter().skip(left).take_while(|slot| slot.is_some()).count();
            let width = span(*cell, "colspan").clamp(1, MAX_COLUMN_SPAN);
            let height = Some(span(*cell, "rowspan")).filter(|height| *height > 0).unwrap_or(usize::MAX);
            let group = row.node.parent().map(Node::index);
            let covered = rows[top..].iter().take(height).take_while(|row| row.node.parent().map(Node::index) == group);
            let echo = if content.len() <= MAX_REPEATED { content } else { "(as before)" };
            // A cell that is a row to itself is a heading within the table.
            let sideways = if row.cells.len() == 1 { "" } else { echo };
            for (down, line) in grid[top..].iter_mut().take(covered.count()).enumerate() {
                slots = slots.checked_sub((left + width).saturating_sub(line.len()).max(width))?;
                line.resize(line.len().max(left + width), None);
                line[left..left + width].fill(Some(sideways));
                line[left] = Some(if down == 0 { content } else { echo });
            }
            starts.resize(starts.len().max(left + 1), false);
            starts[left] = true;
            left += width;
        }
    }
    let needed = |line: Vec<Option<&'c str>>| {
        line.into_iter().zip(&starts).filter(|(_, starts)| **starts).map(|(slot, _)| slot.unwrap_or_default()).collect()
    };
    Some(grid.into_iter().map(needed).collect())
}

pub fn span(cell: Node, name: &str) -> usize {
    let is_it = |attribute: &str| attribute.strip_prefix("aria-").unwrap_or(attribute) == name;
    cell.attributes()
        .find(|(attribute, _)| is_it(attribute))
        .and_then(|(_, span)| span.trim().parse().ok())
        .unwrap_or(1)
}

fn print(grid: Vec<Vec<&str>>, header_rows: usize) -> String {
    let mut used = vec![false; grid.iter().map(Vec::len).max().unwrap_or(0)];
    for (column, _) in grid.iter().flat_map(|row| row.iter().enumerate()).filter(|(_, cell)| !cell.is_empty()) {
        used[column] = true;
    }
    let width = used.iter().filter(|used| **used).count();
    if width == 0 {
        return String::new();
    }
    let (header, body) = grid.split_at(header_rows);
    let title = |column: usize| {
        let mut levels: Vec<_> =
            header.iter().filter_map(|row| row.get(column).copied()).filter(|cell| !cell.is_empty()).collect();
        levels.dedup();
        levels.join(" / ")
    };
    let titles: Vec<_> = (0..used.len()).map(title).collect();
    let line = |row: &Vec<&str>| {
        let mut cells: Vec<_> = row.iter().zip(&used).filter(|(_, used)| **used).map(|(cell, _)| *cell).collect();
        cells.resize(cells.len().max(width.min(MAX_COLUMN_SPAN)), "");
        format!("| {} |", cells.join(" | "))
    };
    let top = [titles.iter().map(String::as_str).collect(), vec!["---"; used.len()]];
    let body = body.iter().filter(|row| row.iter().any(|cell| !cell.is_empty()));
    top.iter().chain(body).map(line).collect::<Vec<_>>().join("\n")
}
