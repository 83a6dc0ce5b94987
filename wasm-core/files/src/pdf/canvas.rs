//! Follows the painting of a page, and keeps the glyphs that can be seen when it is done.

use hayro::{
    hayro_interpret::{
        BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps, InterpreterCache,
        InterpreterSettings, RectExt, SoftMask, font::GlyphRun, interpret,
    },
    hayro_syntax::{
        object::{self, Dict, ObjectIdentifier},
        page::Page,
    },
    kurbo::{Affine, BezPath, PathEl, Rect, Shape},
};

use super::{
    bounds::Bounds,
    glyphs::{self, Glyph},
    ink::{Grounds, Ink},
    rules::{self, Rules},
    strings,
    tiles::Tiles,
};

/// Smaller text, in points, cannot be read by a person.
const MIN_SIZE: f64 = 1.0;
/// In sizes of the text. A taller fill may be the paper of a scan, over the text that was recognised in it.
const TALLEST_STRIP: f64 = 3.0;
/// How far a string may run on past the edge of the paper or of its cell, in points.
const BLEED: f64 = 200.0;
/// Of one path, which are compared with one another.
const MOST_STRIPS: usize = 50;
/// In characters: a ligature with its vowel signs.
const LONGEST_SPELLING: usize = 8;

/// What a page shows.
#[derive(Default)]
pub struct Drawing {
    pub glyphs: Vec<Glyph>,
    pub rules: Rules,
    pub pictures: Vec<Picture>,
    /// The steps of all its paths.
    pub strokes: usize,
}

pub struct Picture {
    pub stream: ObjectIdentifier,
    pub pixels: u64,
}

#[derive(Default)]
struct Canvas {
    drawing: Drawing,
    /// The size of the largest glyph, which says what is too tall to be a strip.
    largest: f64,
    tiles: Tiles,
    grounds: Grounds,
    picture_grounds: Grounds,
    /// The glyphs that are not painted. A scan's own text is so, and may be put down before its picture.
    unpainted: Vec<usize>,
    /// The innermost is last. The first is the paper.
    clips: Vec<Bounds>,
    /// How each open group is laid onto what is behind it.
    groups: Vec<Ink>,
    /// For each open stretch of marked content, what its glyphs stand for. The first of them takes it all.
    spellings: Vec<Option<String>>,
    space_is_due: bool,
    draws_spaces: bool,
    /// Where the last string that left a mark began, since one that is filled and outlined is drawn twice.
    last_start: Option<Affine>,
}

impl Drawing {
    pub fn of<'p>(page: &Page<'p>, cache: &InterpreterCache<'p>) -> Self {
        let (whole, cropped) = (page.media_box().to_kurbo(), page.intersected_crop_box().to_kurbo());
        let paper = if cropped.area() > 0.0 { cropped } else { whole };
        let mut canvas = Canvas { clips: vec![paper.into()], ..Canvas::default() };
        let mut context = Context::new(Affine::IDENTITY, paper, cache, page.xref(), InterpreterSettings::default());
        interpret(page.typed_operations(), page.resources(), &mut context, &mut canvas);
        canvas.finish()
    }
}

impl Canvas {
    fn finish(self) -> Drawing {
        let Self { mut drawing, unpainted, picture_grounds, .. } = self;
        for index in unpainted {
            if !picture_grounds.lie_under(&drawing.glyphs[index]) {
                drawing.glyphs[index].text.clear();
            }
        }
        drawing.glyphs.retain(|glyph| !glyph.text.is_empty());
        drawing
    }

    fn clip(&self) -> Bounds {
        self.clips[self.clips.len() - 1]
    }

    fn ink(&self, props: &DrawProps) -> Ink {
        self.groups.last().map_or(Ink::of(props), |group| Ink::of(props).within(*group))
    }

    fn add(&mut self, mut glyph: Glyph, is_painted: bool) {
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
        let index = self.drawing.glyphs.len();
        self.largest = self.largest.max(glyph.size);
        self.tiles.add(index, glyph.middle);
        self.unpainted.extend((!is_painted).then_some(index));
        self.drawing.glyphs.push(Glyph { follows_space: std::mem::take(&mut self.space_is_due), ..glyph });
    }

    /// For a glyph whose text may have been given with the last. Returns whether they stand close enough for that.
    fn widen_last(&mut self, glyph: &Glyph) -> bool {
        let is_near = |first: &&mut Glyph| (glyph.left - first.left).abs() < 3.0 * glyph.size;
        let Some(first) = self.drawing.glyphs.last_mut().filter(is_near) else { return false };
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
    fn cover_with_strips(&mut self, path: &[PathEl], with: &str) {
        let shapes: Vec<_> = rules::shapes(path).map(|shape| (shape.bounding_box(), shape.area().abs())).collect();
        for (rect, area) in shapes.iter().filter(|_| shapes.len() <= MOST_STRIPS) {
            let strip = self.clip().within((*rect).into());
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
            let glyph = &mut self.drawing.glyphs[index];
            let fits = (glyph.size * 0.7..=glyph.size * TALLEST_STRIP).contains(&strip.thickness());
            if fits && strip.holds(glyph.middle) && !glyph.text.is_empty() {
                glyph.text = with.into();
            }
        }
    }
}

impl<'p> Device<'p> for Canvas {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'p>, props: DrawProps<'p>, mode: &DrawMode) {
        let start = run.glyphs().first().map(|glyph| props.transform * glyph.transform());
        if matches!(mode, DrawMode::Stroke(_)) && start == self.last_start {
            return;
        }
        let (ink, clip, count) = (self.ink(&props), self.clip(), self.drawing.glyphs.len());
        let is_painted = !ink.is_clear && !matches!(mode, DrawMode::Invisible);
        let glyphs = glyphs::of(run, props.transform, self.draws_spaces || !is_painted);
        // A number that is cut short would be another number.
        let shows = glyphs.iter().any(|glyph| clip.grown(1.0).holds(glyph.middle));
        for glyph in glyphs.into_iter().filter(|glyph| shows && clip.grown(BLEED).holds(glyph.middle)) {
            let stands_out = !is_painted || !ink.is_white || self.grounds.lie_under(&glyph);
            if stands_out && glyph.size >= MIN_SIZE {
                self.add(glyph, is_painted);
            }
        }
        self.last_start = start.filter(|_| is_painted && self.drawing.glyphs.len() > count);
    }

    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'p>, mode: &DrawMode) {
        let (ink, path) = (self.ink(&props), props.transform * path);
        let shown = self.clip().within(path.control_box().into());
        if ink.is_clear || shown.thickness() < -1.0 {
            return;
        }
        self.drawing.strokes += path.elements().len();
        if matches!(mode, DrawMode::Stroke(_)) {
            return self.drawing.rules.stroke(path.elements());
        }
        if ink.is_opaque {
            self.cover_with_strips(path.elements(), if ink.is_white { "" } else { "█" });
        }
        if !ink.is_white {
            self.grounds.add(shown);
            self.drawing.rules.fill(path.elements());
        }
    }

    fn draw_image(&mut self, image: Image<'p, '_>, props: ImageDrawProps<'p>) {
        let stream = match &image {
            Image::Stencil(image) => image.stream().obj_id(),
            Image::Raster(image) => image.stream().obj_id(),
        };
        let (width, height) = (image.width(), image.height());
        let place = props.transform.transform_rect_bbox(Rect::new(0.0, 0.0, width.into(), height.into()));
        let place = self.clip().within(place.into());
        self.grounds.add(place);
        self.picture_grounds.add(place);
        self.drawing.pictures.push(Picture { stream, pixels: u64::from(width) * u64::from(height) });
    }

    fn push_clip_path(&mut self, clip: &ClipPath) {
        self.clips.push(self.clip().within(clip.path.bounding_box().into()));
    }

    fn pop_clip(&mut self) {
        self.clips.truncate((self.clips.len() - 1).max(1));
    }

    fn push_transparency_group(&mut self, opacity: f32, mask: Option<SoftMask>, blend: BlendMode, _: bool, _: bool) {
        let group = Ink::laid(opacity, mask.is_some(), blend);
        self.groups.push(self.groups.last().map_or(group, |outer| group.within(*outer)));
    }

    fn pop_transparency_group(&mut self) {
        self.groups.pop();
    }

    /// The joined shapes of letters often have no code in their font, and are named only here.
    fn begin_marked_content(&mut self, _: &[u8], properties: Option<&Dict>) {
        let text = properties.and_then(|it| strings::text_of(&it.get::<object::String>("ActualText")?));
        let is_spelling =
            |text: &String| text.contains(char::is_alphabetic) && text.chars().count() <= LONGEST_SPELLING;
        self.spellings.push(text.filter(is_spelling));
    }

    fn end_marked_content(&mut self) {
        self.spellings.pop();
    }
}
