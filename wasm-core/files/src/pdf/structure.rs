//! Finds the headings and paragraphs in lines of text.

use super::{
    spans::Line,
    tables,
    wrapping::{Vocabulary, WRAP},
};
use crate::writer::Writer;

/// Sizes of text, relative to the body's, and the headings that they make.
const HEADINGS: [(f64, &str); 3] = [(1.7, "h1"), (1.35, "h2"), (1.15, "h3")];
/// A greater step between baselines, relative to the size of the text, starts a paragraph.
const MAX_LEADING: f64 = 1.6;

pub enum Page {
    Text(Vec<Line>),
    Scan {
        stamp: Vec<Line>,
        /// Its picture is within the limits, and in a format that is known.
        is_shown: bool,
    },
    Blank,
    Damaged,
}

impl Page {
    pub fn lines(&self) -> &[Line] {
        match self {
            Self::Text(lines) | Self::Scan { stamp: lines, .. } => lines,
            Self::Blank | Self::Damaged => &[],
        }
    }
}

/// What all the pages of a file have in common.
struct Setting {
    body_size: f64,
    vocabulary: Vocabulary,
}

pub fn write(pages: &[Page], writer: &mut Writer) {
    let lines = || pages.iter().flat_map(Page::lines);
    let setting = Setting { body_size: body_size(lines()), vocabulary: Vocabulary::of(lines()) };
    // Without headings of its own, a file's outline is its pages.
    let marker = if lines().any(|line| heading(line, setting.body_size).is_some()) { "p" } else { "h2" };
    let mut taken = vec![0; pages.len()];
    for (number, page) in (1..).zip(pages) {
        let remark = match page {
            Page::Damaged => " could not be read",
            Page::Blank => " has no text",
            Page::Scan { is_shown: true, .. } => " is a scan or a picture",
            Page::Scan { is_shown: false, .. } => " is a scan or a picture that Gannet cannot show",
            Page::Text(_) => "",
        };
        let is_all_joined = taken[number - 1] > 0 && taken[number - 1] == page.lines().len();
        if (pages.len() > 1 || !remark.is_empty()) && !is_all_joined {
            writer.line(marker, &format!("(Page {number}{remark})"));
        }
        let lines = &page.lines()[taken[number - 1]..];
        write_page(lines, &setting, writer, |rows| join_overleaf(rows, &pages[number..], &mut taken[number..]));
    }
}

/// The size that half of the text reaches.
fn body_size<'l>(lines: impl Iterator<Item = &'l Line>) -> f64 {
    let mut sizes: Vec<_> = lines.flat_map(|line| &line.spans).map(|span| (span.size, span.text.len())).collect();
    sizes.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut left = sizes.iter().map(|(_, length)| length).sum::<usize>() / 2;
    let middle = sizes.into_iter().find(|(_, length)| left.checked_sub(*length).map(|rest| left = rest).is_none());
    middle.map_or(0.0, |(size, _)| size)
}

/// Adds the rows with which the next pages go on, and notes how many lines that has `taken` from each.
fn join_overleaf(rows: &mut Vec<Vec<String>>, pages: &[Page], taken: &mut [usize]) {
    for (page, taken) in pages.iter().zip(taken) {
        let Some((more, length)) = tables::starting(page.lines()).filter(|(more, _)| more[0].len() == rows[0].len())
        else {
            break;
        };
        let repeats_header = more[0] == rows[0];
        rows.extend(more.into_iter().skip(repeats_header.into()));
        *taken = length;
        if length < page.lines().len() {
            break;
        }
    }
}

/// `go_on` gets the rows of a table that ends the page.
fn write_page(lines: &[Line], setting: &Setting, writer: &mut Writer, mut go_on: impl FnMut(&mut Vec<Vec<String>>)) {
    let (mut prose_from, mut index) = (0, 0);
    while index < lines.len() {
        match tables::starting(&lines[index..]) {
            Some((mut rows, length)) => {
                if index + length == lines.len() {
                    go_on(&mut rows);
                }
                write_prose(&lines[prose_from..index], setting, writer);
                writer.table(rows, |cell, writer| writer.text(&setting.vocabulary.unwrapped(&cell)));
                (prose_from, index) = (index + length, index + length);
            }
            None => index += 1,
        }
    }
    write_prose(&lines[prose_from..], setting, writer);
}

fn write_prose(lines: &[Line], setting: &Setting, writer: &mut Writer) {
    let is_next_line = |above: &Line, below: &Line| {
        // From the foot of one column to the head of the next.
        let turns = below.left() > above.right()
            && below.baseline > above.baseline
            && !above.text().ends_with(['.', '!', '?', ':']);
        ((0.0..MAX_LEADING).contains(&above.step_to(below)) || turns) && (above.size / below.size - 1.0).abs() < 0.1
    };
    for group in lines.chunk_by(is_next_line) {
        let (tag, text) = match heading(&group[0], setting.body_size).filter(|_| group.len() <= 3) {
            Some(tag) => (tag, group.iter().map(Line::text).collect::<Vec<_>>().join(WRAP)),
            None => ("p", paragraph(group)),
        };
        writer.line(tag, &setting.vocabulary.unwrapped(&text));
    }
}

fn heading(line: &Line, body_size: f64) -> Option<&'static str> {
    let has_words = line.spans.iter().any(|span| span.text.chars().filter(|each| each.is_alphabetic()).count() > 1);
    HEADINGS.iter().find(|(ratio, _)| has_words && line.size >= ratio * body_size).map(|(_, tag)| *tag)
}

/// A line that stops well short of the others was ended on purpose; the rest were only wrapped.
fn paragraph(lines: &[Line]) -> String {
    let width = |line: &Line| line.right() - line.left();
    let measure = lines.iter().map(width).fold(0.0, f64::max);
    let is_flush = |line: &Line| measure - width(line) < 0.1 * line.size && measure > 7.0 * line.size;
    let is_justified = lines.len() > 3 && 2 * lines.iter().filter(|line| is_flush(line)).count() > lines.len();
    let mut text = String::new();
    for (index, line) in lines.iter().enumerate() {
        text.push_str(&line.text());
        let next = lines.get(index + 1).map_or("", |next| &next.spans[0].text);
        let runs_on = next.starts_with(char::is_lowercase) && width(line) > 0.6 * measure && measure > 10.0 * line.size;
        let is_full = measure - width(line) < 6.0 * line.size && width(line) > 14.0 * line.size;
        let is_wrapped = runs_on || is_full || (is_justified && is_flush(line) && next.contains(char::is_lowercase));
        text.push_str(if is_wrapped && !next.starts_with(['•', '–', '-']) { WRAP } else { "\n" });
    }
    text
}
