//! Upright rectangles, in points.

use hayro::{hayro_syntax::object, kurbo};

#[derive(Clone, Copy)]
pub struct Bounds {
    pub left: f64,
    pub bottom: f64,
    pub right: f64,
    pub top: f64,
}

impl Bounds {
    pub const EVERYWHERE: Self = Self { left: -1e9, bottom: -1e9, right: 1e9, top: 1e9 };

    pub fn at((x, y): (f64, f64)) -> Self {
        Self { left: x, bottom: y, right: x, top: y }
    }

    pub fn holds(self, (x, y): (f64, f64)) -> bool {
        (self.left..=self.right).contains(&x) && (self.bottom..=self.top).contains(&y)
    }

    pub fn thickness(self) -> f64 {
        (self.right - self.left).min(self.top - self.bottom)
    }

    pub fn covers(self, other: Self) -> bool {
        self.holds((other.left, other.bottom)) && self.holds((other.right, other.top))
    }

    pub fn meets(self, other: Self) -> bool {
        self.within(other).thickness() >= 0.0
    }

    pub fn middle(self) -> (f64, f64) {
        (self.left.midpoint(self.right), self.bottom.midpoint(self.top))
    }

    pub fn grown(self, by: f64) -> Self {
        Self { left: self.left - by, bottom: self.bottom - by, right: self.right + by, top: self.top + by }
    }

    /// Measured along text that is turned by so many quarters of a circle.
    pub fn turned(self, turn: u8) -> Self {
        (0..turn).fold(self, |it, _| Self { left: it.bottom, bottom: -it.right, right: it.top, top: -it.left })
    }

    pub fn within(self, other: Self) -> Self {
        Self {
            left: self.left.max(other.left),
            bottom: self.bottom.max(other.bottom),
            right: self.right.min(other.right),
            top: self.top.min(other.top),
        }
    }

    pub fn around(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            bottom: self.bottom.min(other.bottom),
            right: self.right.max(other.right),
            top: self.top.max(other.top),
        }
    }
}

impl From<kurbo::Rect> for Bounds {
    fn from(rect: kurbo::Rect) -> Self {
        Self::at((rect.x0, rect.y0)).around(Self::at((rect.x1, rect.y1)))
    }
}

impl From<object::Rect> for Bounds {
    fn from(rect: object::Rect) -> Self {
        kurbo::Rect::new(rect.x0, rect.y0, rect.x1, rect.y1).into()
    }
}
