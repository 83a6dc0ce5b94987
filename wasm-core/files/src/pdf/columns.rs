//! Puts a page's text in the order in which a person reads it, however it was drawn.

use std::ops::Range;

use super::{
    sections,
    spans::{Line, Span},
    wrapping::starts_in_mid_sentence,
};

/// Columns within sections within columns.
const MAX_DEPTH: usize = 12;
const FEWEST_LINES: usize = 2;
/// In lines.
const TALLEST_ROW: usize = 5;
/// Gutters are looked for beside each span, so a map's thousands of labels are left in rows.
const MOST_SPANS: usize = 3000;
/// A line of prose, in sizes of its font.
const PROSE_WIDTH: f64 = 10.0;
/// So many lines of it show that a column is prose, whatever formulas and tables it also holds.
const ENOUGH_PROSE: usize = 6;

/// A gap that runs down between two columns.
struct Gutter {
    x: f64,
    lines: Range<usize>,
}

/// Text that is turned, such as a stamp in the margin, follows that which was drawn first.
pub fn in_reading_order(mut spans: Vec<Span>) -> Vec<Line> {
    let mut lines = Vec::new();
    while let Some(turn) = spans.first().map(|span| span.turn) {
        let alike: Vec<Span> = spans.extract_if(.., |span| span.turn == turn).collect();
        let depth = if alike.len() > MOST_SPANS { MAX_DEPTH } else { 0 };
        arrange(Line::gather(alike), depth, &mut lines);
    }
    lines
}

fn arrange(lines: Vec<Line>, depth: usize, ordered: &mut Vec<Line>) {
    let Some(gutter) = (depth < MAX_DEPTH).then(|| longest_gutter(&lines)).flatten() else {
        return ordered.extend(lines.into_iter().flat_map(Line::with_tables_apart));
    };
    for part in divided(lines, &gutter) {
        arrange(part, depth + 1, ordered);
    }
}

/// The sections that share a gutter, or else its two columns and what is above and below them.
fn divided(mut lines: Vec<Line>, gutter: &Gutter) -> Vec<Vec<Line>> {
    let Range { start, end } = gutter.lines;
    let starts = gutter.sections_crossed(&lines);
    if starts.is_empty() {
        let below = lines.split_off(end);
        let (left, right) =
            lines.split_off(start).into_iter().flat_map(|line| line.spans).partition(|it| it.left < gutter.x);
        return vec![lines, Line::gather(left), Line::gather(right), below];
    }
    let mut sections: Vec<_> = starts.into_iter().rev().chain([0]).map(|start| lines.split_off(start)).collect();
    sections.reverse();
    sections
}

fn longest_gutter(lines: &[Line]) -> Option<Gutter> {
    // A column's left edge is straight, where its right may be ragged.
    let edges = lines.iter().flat_map(|line| &line.spans).map(|span| (span.left - 0.4 * span.size).round() as i64);
    let mut best: Option<Gutter> = None;
    for x in edges.collect::<std::collections::BTreeSet<_>>().into_iter().map(|x| x as f64) {
        let is_clear = |line: &Line| line.spans.iter().all(|span| span.right < x || span.left > x);
        let mut start = 0;
        for run in lines.chunk_by(|above, below| is_clear(above) && is_clear(below)) {
            let gutter = Gutter { x, lines: start..start + run.len() }.trimmed(lines);
            start += run.len();
            let to_beat = best.as_ref().map_or(0, |best| best.lines.len());
            if gutter.lines.len() <= to_beat {
                continue;
            }
            let is_sound = gutter.parts_columns(&lines[gutter.lines.clone()]);
            let sound = if is_sound { Some(gutter) } else { gutter.longest_section(lines) };
            best = sound.filter(|gutter| gutter.lines.len() > to_beat).or(best);
        }
    }
    best
}

impl Gutter {
    /// Leaves out a running head and a page's number, which stand apart from the columns.
    fn trimmed(mut self, all: &[Line]) -> Self {
        let is_apart = |above: usize| {
            all[above].baseline - all[above + 1].baseline > 2.5 * all[above].size.min(all[above + 1].size)
        };
        if self.lines.len() > FEWEST_LINES && is_apart(self.lines.start) {
            self.lines.start += 1;
        }
        if self.lines.len() > FEWEST_LINES && is_apart(self.lines.end - 2) {
            self.lines.end -= 1;
        }
        // A table's row may stand right above or below them.
        let Range { start, end } = self.lines;
        let shorter = [(0, 0), (0, 1), (1, 0), (1, 1), (0, 2), (2, 0)]
            .map(|(top, bottom)| start + top..end.saturating_sub(bottom));
        let mut shorter = shorter.into_iter().filter(|lines| lines.len() > FEWEST_LINES);
        let lines = shorter.find(|lines| self.are_drawn_apart(&all[lines.clone()])).unwrap_or(start..end);
        Self { lines, ..self }
    }

    /// Where the sections start that it runs on into. There are none if one column was drawn whole before the other.
    fn sections_crossed(&self, all: &[Line]) -> Vec<usize> {
        let lines = &all[self.lines.clone()];
        if self.are_drawn_apart(lines) && self.sides(lines).iter().all(|side| long_lines(side) >= ENOUGH_PROSE) {
            return Vec::new();
        }
        // It may reach a short line of a section that has other columns, which only the whole page shows.
        let mut starts = sections::starts(all);
        starts.retain(|line| (self.lines.start + 1..self.lines.end).contains(line));
        if starts.is_empty() { self.section_starts(all) } else { starts }
    }

    fn section_starts(&self, all: &[Line]) -> Vec<usize> {
        sections::starts(&all[self.lines.clone()]).into_iter().map(|start| self.lines.start + start).collect()
    }

    /// Columns of prose may share their gutter with a list or a table further on.
    fn longest_section(&self, all: &[Line]) -> Option<Self> {
        let starts = self.section_starts(all);
        let cuts: Vec<_> = [self.lines.start].into_iter().chain(starts).chain([self.lines.end]).collect();
        let is_in_columns = |section: &Range<usize>| {
            let lines = &all[section.clone()];
            // A table's row may hold prose too, but is short, or starts with a narrow cell.
            let margin = lines.iter().map(Line::left).fold(f64::INFINITY, f64::min);
            let first: Vec<_> =
                lines.iter().map(|line| &line.spans[0]).filter(|it| it.left < margin + it.size).collect();
            let has_heading = all[section.start.saturating_sub(1)..=section.start]
                .iter()
                .any(|line| matches!(&line.spans[..], [only] if !is_prose(&[only], true)));
            (has_heading || lines.len() > TALLEST_ROW)
                && is_prose(&first, true)
                && self.sides(lines).iter().all(|side| is_prose(side, true))
                && self.parts_columns(lines)
        };
        let longest = cuts.windows(2).map(|pair| pair[0]..pair[1]).filter(is_in_columns).max_by_key(Range::len)?;
        Some(Self { x: self.x, lines: longest })
    }

    /// The spans that border on it, on the left and on the right.
    fn sides<'l>(&self, lines: &'l [Line]) -> [Vec<&'l Span>; 2] {
        let left = lines.iter().filter_map(|line| line.spans.iter().rfind(|it| it.left < self.x));
        let right = lines.iter().filter_map(|line| line.spans.iter().find(|it| it.left > self.x));
        [left.collect(), right.collect()]
    }

    fn are_drawn_apart(&self, lines: &[Line]) -> bool {
        let order =
            |spans: Vec<&Span>| spans.iter().map(|it| it.drawn).min().zip(spans.iter().map(|it| it.drawn).max());
        let [left, right] = self.sides(lines).map(order);
        left.zip(right).is_some_and(|(left, right)| left.1 < right.0 || right.1 < left.0)
    }

    /// Whether it parts two texts, and not the cells of a table.
    fn parts_columns(&self, lines: &[Line]) -> bool {
        let [left, right] = self.sides(lines);
        let is_table = |side: &[&Span]| matches!(side, [only] if only.table.is_some());
        if (is_table(&left) && is_prose(&right, true)) || (is_table(&right) && is_prose(&left, true)) {
            return true;
        }
        if left.len().min(right.len()) < FEWEST_LINES {
            // The last section may leave its second column a single line.
            return left.len() >= FEWEST_LINES
                && self.are_drawn_apart(lines)
                && is_prose(&left, true)
                && is_prose(&right, false);
        }
        let is_level = |one: &Span| right.iter().any(|other| (one.baseline - other.baseline).abs() < 0.1 * one.size);
        let has_rows = 2 * left.iter().filter(|span| is_level(span)).count() > left.len().min(right.len());
        let are_drawn_apart = self.are_drawn_apart(lines);
        let is_narrow_prose = left.len() >= ENOUGH_PROSE && [&left, &right].iter().all(|side| runs_on(side));
        (is_prose(&left, are_drawn_apart) && is_prose(&right, are_drawn_apart))
            || (are_drawn_apart && (is_narrow_prose || !has_rows || self.parts_tables(lines)))
    }

    /// Whether each side is a table by itself.
    fn parts_tables(&self, lines: &[Line]) -> bool {
        [true, false].into_iter().all(|is_left| {
            let is_on_side = |span: &&Span| (span.left < self.x) == is_left;
            let rows = lines.iter().map(|line| Vec::from_iter(line.spans.iter().filter(is_on_side)));
            // Its title or a paragraph's last words may stand above it.
            is_whole_table(&Vec::from_iter(rows.filter(|row| !row.is_empty()).skip_while(|row| row.len() == 1)))
        })
    }
}

/// It was drawn row by row, has a header, and leads from names to figures. One table's halves do not both.
fn is_whole_table(rows: &[Vec<&Span>]) -> bool {
    let [header, body @ ..] = rows else { return false };
    let records =
        body.iter().filter(|row| matches!(row[..], [first, .., last] if first.has_letters() && !last.has_letters()));
    header.last().is_some_and(|last| last.has_letters())
        && body.last().is_some_and(|row| row.len() > 1)
        && records.count() >= FEWEST_LINES.max(body.len().div_ceil(2))
        && rows.iter().flatten().is_sorted_by_key(|span| span.drawn)
}

/// Many of its lines are long. If it was drawn row by row, as tables are, most must be, and its sentences run on.
fn is_prose(spans: &[&Span], is_drawn_apart: bool) -> bool {
    let long = long_lines(spans);
    let is_mostly_long = 2 * long > spans.len();
    if is_drawn_apart { is_mostly_long || long >= ENOUGH_PROSE } else { is_mostly_long && runs_on(spans) }
}

fn long_lines(spans: &[&Span]) -> usize {
    spans.iter().filter(|span| span.right - span.left > PROSE_WIDTH * span.size).count()
}

/// Many of the lines start in mid-sentence.
fn runs_on(spans: &[&Span]) -> bool {
    3 * spans.iter().filter(|span| starts_in_mid_sentence(&span.text)).count() >= spans.len()
}
