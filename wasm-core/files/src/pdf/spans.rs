//! Gathers the glyphs of a page into spans, and those into lines.

use std::{f64::consts::FRAC_PI_2, ops::RangeInclusive};

use pdf_extract::{ColorSpace, MediaBox, OutputDev, OutputError, Path, PathOp, Transform};

use super::{
    ink::Grounds,
    mending::{FORM_BEGINS, FORM_ENDS, PALE_BEGINS, PALE_ENDS},
};

/// Gaps, as parts of the font's size.
const WORD_GAP: f64 = 0.15;
const LATE_WORD_GAP: f64 = 0.6;
const COLUMN_GAP: f64 = 1.1;
const MARKER_GAP: f64 = 3.0;
/// Of the size of its line: the largest superscript or subscript.
const SCRIPT_SIZE: f64 = 0.85;
/// Smaller text, in points, cannot be read by a person.
const MIN_SIZE: f64 = 1.0;
/// How far past the paper's edge text is still read, in points. Widths that are misjudged add up along a line.
const BLEED: f64 = 200.0;

/// A stretch of text between wide gaps.
pub struct Span {
    pub text: String,
    /// Of its largest letters.
    pub size: f64,
    pub baseline: f64,
    pub left: f64,
    pub right: f64,
    /// In quarters of a circle.
    pub turn: u8,
    /// How many were drawn before it.
    pub drawn: usize,
}

/// Spans that stand side by side, from left to right. It has at least one.
pub struct Line {
    pub spans: Vec<Span>,
    pub size: f64,
    pub baseline: f64,
}

#[derive(Default)]
pub struct Typesetter {
    spans: Vec<Span>,
    space_is_due: bool,
    /// Where on the page each of the forms that are being drawn is put.
    forms: Vec<Transform>,
    /// The last glyph was a superscript.
    is_raised: bool,
    is_pale: bool,
    grounds: Grounds,
    /// From left to right, and from bottom to top.
    paper: Option<[RangeInclusive<f64>; 2]>,
}

impl Span {
    fn is_level_with(&self, baseline: f64, size: f64) -> bool {
        (self.baseline - baseline).abs() < 0.6 * self.size.min(size).max(0.8 * self.size.max(size))
    }

    /// A bullet or an item's number, which belongs to the text after it however far off that is.
    fn is_marker(&self) -> bool {
        let label = self.text.trim_start_matches('(').strip_suffix(['.', ')']);
        label.is_some_and(|label| label.len() <= 2) || matches!(&*self.text, "•" | "◦" | "▪" | "●" | "\u{f0b7}")
    }
}

impl Line {
    /// From the top down.
    pub fn gather(mut spans: Vec<Span>) -> Vec<Self> {
        spans.sort_by(|one, other| other.baseline.total_cmp(&one.baseline));
        let mut lines: Vec<Self> = Vec::new();
        for span in spans {
            match lines.last_mut().filter(|line| span.is_level_with(line.baseline, line.size)) {
                Some(line) => {
                    if span.size > line.size {
                        (line.size, line.baseline) = (span.size, span.baseline);
                    }
                    line.spans.push(span);
                }
                None => lines.push(Self { size: span.size, baseline: span.baseline, spans: vec![span] }),
            }
        }
        lines.iter_mut().for_each(Self::close_up);
        lines
    }

    pub fn left(&self) -> f64 {
        self.spans[0].left
    }

    pub fn right(&self) -> f64 {
        self.spans[self.spans.len() - 1].right
    }

    pub fn text(&self) -> String {
        self.spans.iter().map(|span| span.text.as_str()).collect::<Vec<_>>().join(" ")
    }

    /// How far below this line the next is, in sizes of its text.
    pub fn step_to(&self, next: &Self) -> f64 {
        (self.baseline - next.baseline) / self.size
    }

    /// Joins the words of a sentence that were drawn at different times.
    fn close_up(&mut self) {
        self.spans.sort_by(|one, other| one.left.total_cmp(&other.left));
        self.spans.dedup_by(|next, last| {
            let gap = (next.left - last.right) / last.size;
            // Bold is imitated by drawing a text twice.
            let is_echo = next.text == last.text && gap < 0.0;
            let joins = gap < LATE_WORD_GAP || (last.is_marker() && gap < MARKER_GAP);
            if joins && !is_echo {
                last.text.extend([if gap.abs() > WORD_GAP { " " } else { "" }, &next.text]);
                last.right = last.right.max(next.right);
            }
            joins
        });
    }
}

impl Typesetter {
    pub fn finish(self) -> Vec<Span> {
        self.spans
    }

    fn on_page(&self, matrix: &Transform) -> Transform {
        self.forms.last().map_or(*matrix, |form| matrix.post_transform(form))
    }

    fn place(&mut self, glyph: &str, (x, y): (f64, f64), turn: u8, size: f64, width: f64) {
        let (space_is_due, drawn) = (std::mem::take(&mut self.space_is_due), self.spans.len());
        let is_script = |span: &Span| size < SCRIPT_SIZE * span.size && (span.baseline - y).abs() < 0.7 * span.size;
        let continues = |span: &&mut Span| {
            span.turn == turn
                && (span.is_level_with(y, size) || (is_script(span) && x > span.right - size))
                && (span.left - size..span.right + COLUMN_GAP * size).contains(&x)
        };
        let Some(span) = self.spans.last_mut().filter(continues) else {
            let span = Span { text: glyph.into(), size, baseline: y, left: x, right: x + width, turn, drawn };
            return self.spans.push(span);
        };
        let is_raised = is_script(span) && y - span.baseline > 0.2 * span.size;
        if !std::mem::replace(&mut self.is_raised, is_raised)
            && is_raised
            && glyph.starts_with(|it: char| it.is_ascii_digit() || "-−".contains(it))
        {
            span.text.push('^');
        }
        span.text.extend([if space_is_due || (x - span.right) / size > WORD_GAP { " " } else { "" }, glyph]);
        span.right = x + width;
        if glyph.starts_with(char::is_alphabetic) && size > span.size {
            (span.size, span.baseline) = (size, y);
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
        let matrix = self.on_page(matrix);
        // Measure along the text's own direction, which a turned page changes.
        let (stretch, height) = (matrix.m11.hypot(matrix.m12), matrix.m21.hypot(matrix.m22));
        let (cos, sin) = (matrix.m11 / stretch, matrix.m12 / stretch);
        let place = (matrix.m31 * cos + matrix.m32 * sin, matrix.m32 * cos - matrix.m31 * sin);
        let is_on_paper =
            |[across, up]: &[RangeInclusive<f64>; 2]| across.contains(&matrix.m31) && up.contains(&matrix.m32);
        let stands_out = || !self.is_pale || self.grounds.lie_under(matrix.m31, matrix.m32, size.abs() * height);
        if glyph.trim().is_empty() {
            self.space_is_due |= !glyph.is_empty();
        } else if size.abs() * height >= MIN_SIZE && self.paper.as_ref().is_none_or(is_on_paper) && stands_out() {
            let tracking = spacing.clamp(0.0, 0.3 * size.abs());
            let turn = (sin.atan2(cos) / FRAC_PI_2).round().rem_euclid(4.0) as u8;
            self.place(unligated(glyph), place, turn, size.abs() * height, (width * size + tracking) * stretch);
        }
        Ok(())
    }

    fn fill(&mut self, matrix: &Transform, _: &ColorSpace, _: &[f64], path: &Path) -> Result<(), OutputError> {
        match path.ops.last() {
            Some(&PathOp::MoveTo(x, _)) if x == f64::from(FORM_BEGINS) => self.forms.push(self.on_page(matrix)),
            Some(&PathOp::MoveTo(x, _)) if x == f64::from(FORM_ENDS) => drop(self.forms.pop()),
            Some(&PathOp::MoveTo(x, _)) if x == f64::from(PALE_BEGINS) => self.is_pale = true,
            Some(&PathOp::MoveTo(x, _)) if x == f64::from(PALE_ENDS) => self.is_pale = false,
            _ => self.grounds.add(&path.ops, &self.on_page(matrix)),
        }
        Ok(())
    }

    fn begin_page(&mut self, _: u32, paper: &MediaBox, _: Option<(f64, f64, f64, f64)>) -> Result<(), OutputError> {
        let side = |one: f64, other: f64| one.min(other) - BLEED..=one.max(other) + BLEED;
        self.paper = Some([side(paper.llx, paper.urx), side(paper.lly, paper.ury)]);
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
