//! Follows the painting of a page, and keeps the glyphs that can be seen when it is done.

use std::{f64::consts::FRAC_PI_2, ops::RangeInclusive};

use pdf_extract::{ColorSpace, MediaBox, OutputDev, OutputError, Path, PathOp, Transform};

use super::{
    ink::{Bounds, Grounds},
    mending::{BLOTS, FORM_BEGINS, FORM_ENDS, PALE_BEGINS, PALE_ENDS, WHITES_OUT},
};

/// Smaller text, in points, cannot be read by a person.
const MIN_SIZE: f64 = 1.0;
/// How far past the paper's edge text is still read, in points. Widths that are misjudged add up along a line.
const BLEED: f64 = 200.0;
/// In sizes of the text. A taller fill may be a page's worth of paint of which a clip lets little through.
const TALLEST_STRIP: f64 = 3.0;

/// It is measured along the text's own direction, which a turned page changes.
pub struct Glyph {
    pub text: String,
    pub left: f64,
    pub baseline: f64,
    pub size: f64,
    pub width: f64,
    /// In quarters of a circle.
    pub turn: u8,
    pub follows_space: bool,
    /// As the paper has it.
    middle: (f64, f64),
}

#[derive(Default)]
pub struct Canvas {
    pub glyphs: Vec<Glyph>,
    space_is_due: bool,
    /// Where on the page each of the forms that are being drawn is put.
    forms: Vec<Transform>,
    is_pale: bool,
    grounds: Grounds,
    /// From left to right, and from bottom to top.
    paper: Option<[RangeInclusive<f64>; 2]>,
}

impl Glyph {
    fn lies_under(&self, strip: Bounds) -> bool {
        strip.holds(self.middle) && (self.size * 0.7..=self.size * TALLEST_STRIP).contains(&strip.thickness())
    }
}

impl Canvas {
    fn on_page(&self, matrix: &Transform) -> Transform {
        self.forms.last().map_or(*matrix, |form| matrix.post_transform(form))
    }

    fn white_out(&mut self, strip: Bounds) {
        self.glyphs.retain(|glyph| !glyph.lies_under(strip));
    }

    fn blot(&mut self, strip: Bounds) {
        self.glyphs.iter_mut().filter(|glyph| glyph.lies_under(strip)).for_each(|glyph| glyph.text = "█".into());
    }
}

impl OutputDev for Canvas {
    fn output_character(
        &mut self,
        matrix: &Transform,
        width: f64,
        spacing: f64,
        size: f64,
        text: &str,
    ) -> Result<(), OutputError> {
        let matrix = self.on_page(matrix);
        let (x, y) = (matrix.m31, matrix.m32);
        let (stretch, height) = (matrix.m11.hypot(matrix.m12), size.abs() * matrix.m21.hypot(matrix.m22));
        let (cos, sin) = (matrix.m11 / stretch, matrix.m12 / stretch);
        let is_on_paper = self.paper.as_ref().is_none_or(|[across, up]| across.contains(&x) && up.contains(&y));
        if text.trim().is_empty() {
            self.space_is_due |= !text.is_empty();
        } else if height >= MIN_SIZE && is_on_paper && (!self.is_pale || self.grounds.lie_under(x, y, height)) {
            let tracking = spacing.clamp(0.0, 0.3 * size.abs());
            self.glyphs.push(Glyph {
                text: unligated(text).into(),
                left: x * cos + y * sin,
                baseline: y * cos - x * sin,
                size: height,
                width: (width * size + tracking) * stretch,
                turn: (sin.atan2(cos) / FRAC_PI_2).round().rem_euclid(4.0) as u8,
                follows_space: std::mem::take(&mut self.space_is_due),
                middle: matrix.transform_point((width * size / 2.0, size / 3.0).into()).to_tuple(),
            });
        }
        Ok(())
    }

    fn fill(&mut self, matrix: &Transform, _: &ColorSpace, _: &[f64], path: &Path) -> Result<(), OutputError> {
        let matrix = self.on_page(matrix);
        let (steps, mark) = match &path.ops[..] {
            [steps @ .., PathOp::MoveTo(mark, _)] => (steps, *mark as i32),
            steps => (steps, 0),
        };
        let bounds = Bounds::of(steps, &matrix);
        let strip = bounds.filter(|_| matches!(steps, [PathOp::Rect(..)]));
        match (mark, strip) {
            (FORM_BEGINS, _) => self.forms.push(matrix),
            (FORM_ENDS, _) => drop(self.forms.pop()),
            (PALE_BEGINS | PALE_ENDS, _) => self.is_pale = mark == PALE_BEGINS,
            (WHITES_OUT, Some(strip)) => self.white_out(strip),
            (BLOTS, Some(strip)) => self.blot(strip),
            _ => {}
        }
        if let Some(ground) = bounds.filter(|_| mark != WHITES_OUT) {
            self.grounds.add(ground);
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
