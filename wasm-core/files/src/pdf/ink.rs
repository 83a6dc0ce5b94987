//! Tells text that nobody sees, because it is white or unpainted with nothing behind it. The library knows no colours.

use pdf_extract::{PathOp, Transform, content::Operation};

/// Of a colour's strongest ink, from 0 to 1.
const FAINTEST: f32 = 0.03;
/// Past this many, the last grows to hold the rest.
const MOST_GROUNDS: usize = 1000;

/// The state of one content stream.
#[derive(Default)]
pub struct Ink {
    now: Pen,
    saved: Vec<Pen>,
}

#[derive(Default, Clone, Copy)]
struct Pen {
    is_white: bool,
    /// As `Tr` sets it.
    mode: i64,
}

/// The boxes around all that has been painted in another colour than the paper's: left, bottom, right and top.
#[derive(Default)]
pub struct Grounds(Vec<[f64; 4]>);

impl Ink {
    pub fn follow(&mut self, Operation { operator, operands }: &Operation) {
        let parts = || operands.iter().map(|part| part.as_float().unwrap_or(0.5));
        match (&**operator, operands.len()) {
            ("q", _) => self.saved.push(self.now),
            ("Q", _) => self.now = self.saved.pop().unwrap_or_default(),
            ("Tr", 1) => self.now.mode = operands[0].as_i64().unwrap_or_default(),
            ("g", 1) | ("rg" | "sc" | "scn", 3) => self.now.is_white = parts().all(|light| light >= 1.0 - FAINTEST),
            ("k", 4) => self.now.is_white = parts().all(|ink| ink <= FAINTEST),
            ("cs" | "sc" | "scn", _) => self.now.is_white = false,
            _ => {}
        }
    }

    pub fn is_white(&self) -> bool {
        self.now.is_white
    }

    /// A scan's own text is unpainted, and may be put down before its picture.
    pub fn leaves_no_mark(&self, has_pictures: bool) -> bool {
        (self.now.mode == 0 && self.now.is_white) || (self.now.mode == 3 && !has_pictures)
    }
}

impl Grounds {
    pub fn add(&mut self, path: &[PathOp], matrix: &Transform) {
        let corners = |step: &PathOp| match *step {
            PathOp::MoveTo(x, y) | PathOp::LineTo(x, y) => vec![(x, y)],
            PathOp::CurveTo(x1, y1, x2, y2, x, y) => vec![(x1, y1), (x2, y2), (x, y)],
            PathOp::Rect(x, y, width, height) => vec![(x, y), (x + width, y), (x, y + height), (x + width, y + height)],
            PathOp::Close => Vec::new(),
        };
        let points = path.iter().flat_map(corners).map(|point| matrix.transform_point(point.into()));
        let crowded_out = if self.0.len() == MOST_GROUNDS { self.0.pop() } else { None };
        let around = |a: [f64; 4], b: [f64; 4]| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])];
        self.0.extend(points.map(|it| [it.x, it.y, it.x, it.y]).chain(crowded_out).reduce(around));
    }

    /// Whether any reaches a letter that stands here.
    pub fn lie_under(&self, x: f64, y: f64, size: f64) -> bool {
        self.0.iter().any(|&[left, bottom, right, top]| {
            top - bottom >= size / 2.0 && (left - size..=right).contains(&x) && (bottom - size..=top).contains(&y)
        })
    }
}
