//! The glyphs that have been put on a page so far, and what later paint does to them.

use hayro::kurbo::{PathEl, Shape};

use super::{bounds::Bounds, glyphs::Glyph, ink::Grounds, rules, tiles::Tiles};

/// In sizes of the text. A taller fill may be the paper of a scan, over the text that was recognised in it.
const TALLEST_STRIP: f64 = 3.0;
/// Of one path, which are compared with one another.
const MOST_STRIPS: usize = 50;

#[derive(Default)]
pub struct Lettering {
    /// For each open stretch of marked content, what its glyphs stand for. The first of them takes it all.
    pub spellings: Vec<Option<String>>,
    pub draws_spaces: bool,
    glyphs: Vec<Glyph>,
    /// The size of the largest glyph, which says what is too tall to be a strip.
    largest: f64,
    tiles: Tiles,
    /// The glyphs that are not painted. A scan's own text is so, and may be put down before its picture.
    unpainted: Vec<usize>,
    space_is_due: bool,
}

impl Lettering {
    pub fn finish(mut self, pictures: &Grounds) -> Vec<Glyph> {
        for index in self.unpainted {
            if !pictures.lie_under(&self.glyphs[index]) {
                self.glyphs[index].text.clear();
            }
        }
        self.glyphs.retain(|glyph| !glyph.text.is_empty());
        self.glyphs
    }

    pub fn add(&mut self, mut glyph: Glyph, is_painted: bool) {
        // Plain letters and figures say what they are themselves.
        let spelling = self.spellings.last_mut().and_then(Option::as_mut).filter(|_| !glyph.text.is_ascii());
        let spelling = spelling.map(std::mem::take);
        if (glyph.text.is_empty() || spelling.as_deref() == Some("")) && self.widen_last(&glyph) {
            return;
        }
        glyph.text = spelling.filter(|it| !it.is_empty()).unwrap_or(glyph.text);
        // A full stop that also serves in leaders may be named " .".
        glyph.text = glyph.text.trim().into();
        if glyph.text.is_empty() {
            (self.space_is_due, self.draws_spaces) = (true, true);
            return;
        }
        let index = self.glyphs.len();
        self.largest = self.largest.max(glyph.size);
        self.tiles.add(index, glyph.middle);
        self.unpainted.extend((!is_painted).then_some(index));
        self.glyphs.push(Glyph { follows_space: std::mem::take(&mut self.space_is_due), ..glyph });
    }

    /// For a glyph whose text may have been given with the last. Returns whether they stand close enough for that.
    fn widen_last(&mut self, glyph: &Glyph) -> bool {
        let is_near = |first: &&mut Glyph| (glyph.left - first.left).abs() < 3.0 * glyph.size;
        let Some(first) = self.glyphs.last_mut().filter(is_near) else { return false };
        if glyph.width == 0.0 {
            return true;
        }
        let right = (first.left + first.width).max(glyph.left + glyph.width);
        // The first may have been a vowel sign, which stands off the line.
        if first.width == 0.0 {
            (first.left, first.baseline) = (glyph.left, glyph.baseline);
        }
        first.width = right - first.left;
        true
    }

    /// A shape within another may be a hole in it.
    pub fn cover_with_strips(&mut self, path: &[PathEl], clip: Bounds, with: &str) {
        if rules::shapes(path).count() > MOST_STRIPS {
            return;
        }
        let shapes: Vec<_> = rules::shapes(path).map(|shape| (shape.bounding_box(), shape.area().abs())).collect();
        for (rect, area) in &shapes {
            let strip = clip.within((*rect).into());
            let is_strip =
                *area >= 0.9 * rect.area() && (0.0..=TALLEST_STRIP * self.largest).contains(&strip.thickness());
            if is_strip
                && shapes.iter().filter(|(other, _)| other.intersect(*rect).area() > rect.area() / 2.0).count() == 1
            {
                self.cover(strip, with);
            }
        }
    }

    /// What is whited out is left with no text until the page ends, so that the indexes hold.
    fn cover(&mut self, strip: Bounds, with: &str) {
        for index in self.tiles.near(strip) {
            let glyph = &mut self.glyphs[index];
            let fits = (glyph.size * 0.7..=glyph.size * TALLEST_STRIP).contains(&strip.thickness());
            if fits && strip.holds(glyph.middle) && !glyph.text.is_empty() {
                glyph.text = with.into();
            }
        }
    }
}
