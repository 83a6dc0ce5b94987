//! The part of a page that a viewer shows, and whether a letter is on it.

use pdf_extract::{Document, ObjectId};

use super::{bounds::Bounds, lineage};

/// How far a string may run on past the edge, in points. Widths that are misjudged add up along a line.
const BLEED: f64 = 200.0;

pub struct Paper {
    pub bounds: Bounds,
    /// The pen has only moved on by the widths of letters since it was last on the paper.
    runs_on: bool,
}

impl Paper {
    pub fn of(pdf: &Document, page: ObjectId) -> Self {
        let inherited = |key: &[u8]| {
            Bounds::listed(lineage::inherited(key, pdf.get_dictionary(page).ok()?, pdf)?)
                .filter(|it| it.thickness() > 0.0)
        };
        let whole = inherited(b"MediaBox").unwrap_or(Bounds::EVERYWHERE);
        let cropped = inherited(b"CropBox").filter(|crop| crop.meets(whole)).map(|crop| crop.within(whole));
        Self { bounds: cropped.unwrap_or(whole), runs_on: false }
    }

    /// It is asked about each letter's middle in turn.
    pub fn takes(&mut self, middle: (f64, f64)) -> bool {
        self.runs_on = self.bounds.grown(if self.runs_on { BLEED } else { 1.0 }).holds(middle);
        self.runs_on
    }

    pub fn lift_pen(&mut self) {
        self.runs_on = false;
    }
}
