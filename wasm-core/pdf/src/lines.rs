//! Gathers the glyphs of a page into lines, in the order in which they are drawn.

use pdf_extract::{MediaBox, OutputDev, OutputError, Transform};

/// Gaps, as parts of the font's size.
const WORD_GAP: f64 = 0.15;
const COLUMN_GAP: f64 = 1.5;
/// Smaller text, in points, cannot be read by a person.
const MIN_SIZE: f64 = 1.0;

pub struct Line {
    /// The stretches of text between wide gaps.
    pub cells: Vec<String>,
    /// Of its largest letters.
    pub size: f64,
    pub baseline: f64,
    pub left: f64,
    pub right: f64,
}

#[derive(Default)]
pub struct Typesetter {
    lines: Vec<Line>,
    space_is_due: bool,
}

impl Typesetter {
    pub fn finish(self) -> Vec<Line> {
        self.lines
    }

    fn place(&mut self, glyph: &str, (x, y): (f64, f64), size: f64, width: f64) {
        let space_is_due = std::mem::take(&mut self.space_is_due);
        let continues =
            |line: &&mut Line| (line.baseline - y).abs() < 0.6 * line.size.max(size) && x > line.left - size;
        let Some(line) = self.lines.last_mut().filter(continues) else {
            return self.lines.push(Line { cells: vec![glyph.into()], size, baseline: y, left: x, right: x + width });
        };
        let gap = (x - line.right) / size;
        match line.cells.last_mut() {
            Some(cell) if gap < COLUMN_GAP => {
                cell.extend([if space_is_due || gap > WORD_GAP { " " } else { "" }, glyph])
            }
            _ => line.cells.push(glyph.into()),
        }
        line.right = x + width;
        if glyph.starts_with(char::is_alphabetic) {
            line.size = line.size.max(size);
        }
    }
}

impl OutputDev for Typesetter {
    fn output_character(
        &mut self,
        matrix: &Transform,
        width: f64,
        spacing: f64,
        size: f64,
        glyph: &str,
    ) -> Result<(), OutputError> {
        // Measure along the text's own direction, which a turned page changes.
        let (stretch, height) = (matrix.m11.hypot(matrix.m12), matrix.m21.hypot(matrix.m22));
        let (cos, sin) = (matrix.m11 / stretch, matrix.m12 / stretch);
        let place = (matrix.m31 * cos + matrix.m32 * sin, matrix.m32 * cos - matrix.m31 * sin);
        if glyph.trim().is_empty() {
            self.space_is_due |= !glyph.is_empty();
        } else if size.abs() * height >= MIN_SIZE {
            let tracking = spacing.clamp(0.0, 0.3 * size.abs());
            self.place(unligated(glyph), place, size.abs() * height, (width * size + tracking) * stretch);
        }
        Ok(())
    }

    fn begin_page(&mut self, _: u32, _: &MediaBox, _: Option<(f64, f64, f64, f64)>) -> Result<(), OutputError> {
        Ok(())
    }

    fn end_page(&mut self) -> Result<(), OutputError> {
        Ok(())
    }

    fn begin_word(&mut self) -> Result<(), OutputError> {
        Ok(())
    }

    fn end_word(&mut self) -> Result<(), OutputError> {
        Ok(())
    }

    fn end_line(&mut self) -> Result<(), OutputError> {
        Ok(())
    }
}

fn unligated(glyph: &str) -> &str {
    match glyph {
        "ﬀ" => "ff",
        "ﬁ" => "fi",
        "ﬂ" => "fl",
        "ﬃ" => "ffi",
        "ﬄ" => "ffl",
        _ => glyph,
    }
}
