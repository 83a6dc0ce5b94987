//! Finds the headings, paragraphs and tables in lines of text, and makes a document of them for the reader.

use gannet_page::{
    Document,
    document::{Builder, name},
    facts::{Facts, Flags},
};

use crate::lines::Line;

/// Sizes of text, relative to the body's, and the headings that they make.
const HEADINGS: [(f64, &str); 3] = [(1.7, "h1"), (1.35, "h2"), (1.15, "h3")];
/// A greater step between baselines, relative to the size of the text, starts a paragraph.
const MAX_LEADING: f64 = 1.6;

/// A page is `None` if it could not be read.
pub fn document(pages: &[Option<Vec<Line>>], properties: &[(&str, String)]) -> Document {
    let lines = || pages.iter().flatten().flatten();
    let mut writer = Writer { builder: Builder::new(), body_size: body_size(lines()) };
    for (name, value) in properties {
        writer.builder.open(name!("meta"), [(name!("name"), *name), (name!("content"), value)], Facts::default());
        writer.builder.close();
    }
    // Without headings of its own, a file's outline is its pages.
    let marker = if lines().any(|line| writer.heading(line).is_some()) { "p" } else { "h2" };
    for (number, page) in (1..).zip(pages) {
        match page.as_deref() {
            None => writer.text(marker, &format!("(Page {number} could not be read)")),
            Some([]) => writer.text(marker, &format!("(Page {number} has no text)")),
            Some(lines) => {
                if pages.len() > 1 {
                    writer.text(marker, &format!("(Page {number})"));
                }
                writer.page(lines);
            }
        }
    }
    writer.builder.finish()
}

/// The size that half of the text reaches.
fn body_size<'l>(lines: impl Iterator<Item = &'l Line>) -> f64 {
    let mut sizes: Vec<_> = lines.map(|line| (line.size, line.cells.iter().map(String::len).sum::<usize>())).collect();
    sizes.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut left = sizes.iter().map(|(_, length)| length).sum::<usize>() / 2;
    let middle = sizes.into_iter().find(|(_, length)| left.checked_sub(*length).map(|rest| left = rest).is_none());
    middle.map_or(0.0, |(size, _)| size)
}

struct Writer {
    builder: Builder,
    body_size: f64,
}

impl Writer {
    fn page(&mut self, lines: &[Line]) {
        for group in lines.chunk_by(|above, below| is_next_row(above, below) || is_next_line(above, below)) {
            match self.heading(&group[0]).filter(|_| group.len() <= 3) {
                Some(tag) => {
                    self.text(tag, &group.iter().map(|line| line.cells.join(" ")).collect::<Vec<_>>().join(" "))
                }
                None => {
                    for run in group.chunk_by(|above, below| above.cells.len() == below.cells.len()) {
                        if run.len() > 1 && run[0].cells.len() > 1 { self.table(run) } else { self.paragraph(run) }
                    }
                }
            }
        }
    }

    fn heading(&self, line: &Line) -> Option<&'static str> {
        let has_words = line.cells.iter().any(|cell| cell.chars().filter(|each| each.is_alphabetic()).count() > 1);
        HEADINGS.iter().find(|(ratio, _)| has_words && line.size >= ratio * self.body_size).map(|(_, tag)| *tag)
    }

    /// A line that stops well short of the others was ended on purpose; the rest were only wrapped.
    fn paragraph(&mut self, lines: &[Line]) {
        let margin = lines.iter().map(|line| line.right).fold(f64::MIN, f64::max);
        let mut text = String::new();
        for (index, line) in lines.iter().enumerate() {
            text.push_str(&line.cells.join(" "));
            let next = lines.get(index + 1).map_or("", |next| &next.cells[0]);
            let is_wrapped = margin - line.right < 6.0 * line.size && line.right - line.left > 14.0 * line.size;
            let is_hyphenated = text.strip_suffix('-').is_some_and(|word| word.ends_with(char::is_lowercase));
            if !is_wrapped || next.starts_with(['•', '–', '-']) {
                text.push('\n');
            } else if is_hyphenated && next.starts_with(char::is_lowercase) {
                text.pop();
            } else {
                text.push(' ');
            }
        }
        self.text("p", &text);
    }

    fn table(&mut self, rows: &[Line]) {
        self.open("table");
        for row in rows {
            self.open("tr");
            row.cells.iter().for_each(|cell| self.text("td", cell));
            self.builder.close();
        }
        self.builder.close();
    }

    fn text(&mut self, tag: &str, text: &str) {
        self.open(tag);
        self.builder.text(text);
        self.builder.close();
    }

    fn open(&mut self, tag: &str) {
        self.builder.open(tag.into(), [], Facts { flags: Flags::BLOCK | Flags::PREFORMATTED, ..Facts::default() });
    }
}

fn is_next_line(above: &Line, below: &Line) -> bool {
    let step = (above.baseline - below.baseline) / above.size;
    (0.0..MAX_LEADING).contains(&step) && (above.size / below.size - 1.0).abs() < 0.1
}

fn is_next_row(above: &Line, below: &Line) -> bool {
    let step = (above.baseline - below.baseline) / above.size;
    above.cells.len() > 1 && above.cells.len() == below.cells.len() && (0.0..2.0 * MAX_LEADING).contains(&step)
}
