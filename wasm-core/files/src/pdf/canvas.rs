//! Follows the painting of a page, and keeps the glyphs that can be seen when it is done.

use std::f64::consts::FRAC_PI_2;

use pdf_extract::{ColorSpace, MediaBox, OutputDev, OutputError, Path, PathOp, Transform};

use super::{
    bounds::Bounds,
    ink::Grounds,
    mending::{
        BLOTS, FORM_BEGINS, FORM_ENDS, OUTLINED, PALE_BEGINS, PALE_ENDS, SPELLING_BEGINS, SPELLING_ENDS, WHITES_OUT,
    },
    paper::Paper,
    rules::Rules,
    tiles::Tiles,
};

/// Smaller text, in points, cannot be read by a person.
const MIN_SIZE: f64 = 1.0;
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
    /// As a watermark is.
    pub is_askew: bool,
    /// As the paper has it.
    pub middle: (f64, f64),
}

pub struct Canvas {
    pub glyphs: Vec<Glyph>,
    pub rules: Rules,
    /// The size of the largest glyph, which says what is too tall to be a strip.
    largest: f64,
    tiles: Tiles,
    /// What the glyphs that are being drawn stand for. The first of them takes it all.
    spelling: Option<String>,
    space_is_due: bool,
    /// Where on the page each of the forms that are being drawn is put.
    forms: Vec<Transform>,
    is_pale: bool,
    grounds: Grounds,
    paper: Paper,
}

impl Glyph {
    fn lies_under(&self, strip: Bounds) -> bool {
        strip.holds(self.middle) && (self.size * 0.7..=self.size * TALLEST_STRIP).contains(&strip.thickness())
    }
}

impl Canvas {
    pub fn new(paper: Paper) -> Self {
        Self {
            glyphs: Vec::new(),
            rules: Rules::default(),
            largest: 0.0,
            tiles: Tiles::default(),
            spelling: None,
            space_is_due: false,
            forms: Vec::new(),
            is_pale: false,
            grounds: Grounds::default(),
            paper,
        }
    }

    fn on_page(&self, matrix: &Transform) -> Transform {
        self.forms.last().map_or(*matrix, |form| matrix.post_transform(form))
    }

    /// What is whited out is left with no text until the page ends, so that the indexes hold.
    fn cover(&mut self, strip: Bounds, with: &str) {
        for index in self.tiles.near(strip) {
            let glyph = &mut self.glyphs[index];
            if !glyph.text.is_empty() && glyph.lies_under(strip) {
                glyph.text = with.into();
            }
        }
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
        let middle = matrix.transform_point((width * size / 2.0, size / 3.0).into()).to_tuple();
        let (left, is_on_paper) = (x * cos + y * sin, self.paper.takes(middle));
        let spelling = self.spelling.as_mut().map(std::mem::take);
        let text = spelling.as_deref().unwrap_or(text);
        if spelling.as_deref() == Some("") {
            if let Some(first) =
                self.glyphs.last_mut().filter(|first| width > 0.0 && (left - first.left).abs() < 3.0 * height)
            {
                let right = (first.left + first.width).max(left + width * size * stretch);
                // The first may have been a vowel sign, which stands off the line.
                if first.width == 0.0 {
                    (first.left, first.baseline) = (left, y * cos - x * sin);
                }
                first.width = right - first.left;
            }
        } else if text.trim().is_empty() {
            self.space_is_due |= !text.is_empty();
        } else if height >= MIN_SIZE && is_on_paper && (!self.is_pale || self.grounds.lie_under(x, y, height)) {
            let tracking = spacing.clamp(0.0, 0.3 * size.abs());
            self.glyphs.push(Glyph {
                text: unligated(text).into(),
                left,
                baseline: y * cos - x * sin,
                size: height,
                width: (width * size + tracking) * stretch,
                turn: (sin.atan2(cos) / FRAC_PI_2).round().rem_euclid(4.0) as u8,
                follows_space: std::mem::take(&mut self.space_is_due),
                is_askew: (sin * cos).abs() > 0.1,
                middle,
            });
            self.largest = self.largest.max(height);
            self.tiles.add(self.glyphs.len() - 1, middle);
        }
        Ok(())
    }

    fn fill(&mut self, matrix: &Transform, _: &ColorSpace, _: &[f64], path: &Path) -> Result<(), OutputError> {
        let matrix = self.on_page(matrix);
        let (steps, mark) = match &path.ops[..] {
            [steps @ .., PathOp::MoveTo(mark, _)] => (steps, *mark as i32),
            steps => (steps, 0),
        };
        if matches!(mark, SPELLING_BEGINS | SPELLING_ENDS) {
            self.spelling = (mark == SPELLING_BEGINS).then(|| steps.iter().filter_map(spelt).collect());
            return Ok(());
        }
        let steps = match steps {
            [steps @ .., PathOp::MoveTo(mark, _)] if *mark as i32 == OUTLINED => {
                self.rules.stroke(steps, &matrix);
                steps
            }
            steps => steps,
        };
        let bounds = Bounds::of(steps, &matrix);
        let strip =
            bounds.filter(|it| matches!(steps, [PathOp::Rect(..)]) && it.thickness() <= TALLEST_STRIP * self.largest);
        match (mark, strip) {
            (FORM_BEGINS, _) => self.forms.push(matrix),
            (FORM_ENDS, _) => drop(self.forms.pop()),
            (PALE_BEGINS | PALE_ENDS, _) => self.is_pale = mark == PALE_BEGINS,
            (WHITES_OUT, Some(strip)) => self.cover(strip, ""),
            (BLOTS, Some(strip)) => self.cover(strip, "█"),
            _ => {}
        }
        if let Some(ground) = bounds.filter(|_| mark != WHITES_OUT) {
            self.grounds.add(ground);
            self.rules.fill(steps, &matrix);
        }
        Ok(())
    }

    fn stroke(&mut self, matrix: &Transform, _: &ColorSpace, _: &[f64], path: &Path) -> Result<(), OutputError> {
        self.rules.stroke(&path.ops, &self.on_page(matrix));
        Ok(())
    }

    fn begin_page(&mut self, _: u32, _: &MediaBox, _: Option<(f64, f64, f64, f64)>) -> Result<(), OutputError> {
        Ok(())
    }

    fn end_page(&mut self) -> Result<(), OutputError> {
        self.glyphs.retain(|glyph| !glyph.text.is_empty());
        Ok(())
    }

    fn begin_word(&mut self) -> Result<(), OutputError> {
        Ok(())
    }

    fn end_word(&mut self) -> Result<(), OutputError> {
        Ok(())
    }

    fn end_line(&mut self) -> Result<(), OutputError> {
        self.paper.lift_pen();
        Ok(())
    }
}

fn spelt(step: &PathOp) -> Option<char> {
    match step {
        PathOp::LineTo(code, _) => char::from_u32(*code as u32),
        _ => None,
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
