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
    kurbo::{Affine, BezPath, Rect, Shape},
};

use super::{
    bounds::Bounds,
    glyphs::{self, Glyph},
    ink::{Grounds, Ink},
    rules::Rules,
    strings,
    tiles::Tiles,
};

/// Smaller text, in points, cannot be read by a person.
const MIN_SIZE: f64 = 1.0;
/// In sizes of the text. A taller fill may be the paper of a scan, over the text that was recognised in it.
const TALLEST_STRIP: f64 = 3.0;
/// How far a string may run on past the edge of the paper or of its cell, in points.
const BLEED: f64 = 200.0;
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
    /// The glyphs that are not painted. A scan's own text is so, and may be put down before its picture.
    unpainted: Vec<usize>,
    /// The innermost is last. The first is the paper.
    clips: Vec<Clip>,
    /// For each open group, whether what is behind it shows through.
    groups: Vec<bool>,
    /// For each open stretch of marked content, what its glyphs stand for. The first of them takes it all.
    spellings: Vec<Option<String>>,
    space_is_due: bool,
    /// Where the last string that left a mark began, since one that is filled and outlined is drawn twice.
    last_start: Option<Affine>,
}

#[derive(Clone, Copy)]
struct Clip {
    bounds: Bounds,
    /// It lets through all that is within its bounds.
    is_plain: bool,
}

impl Drawing {
    pub fn of<'p>(page: &Page<'p>, cache: &InterpreterCache<'p>) -> Self {
        let paper = page.intersected_crop_box().to_kurbo();
        let mut canvas = Canvas { clips: vec![Clip { bounds: paper.into(), is_plain: true }], ..Canvas::default() };
        let mut context = Context::new(Affine::IDENTITY, paper, cache, page.xref(), InterpreterSettings::default());
        interpret(page.typed_operations(), page.resources(), &mut context, &mut canvas);
        canvas.finish()
    }
}

impl Canvas {
    fn finish(self) -> Drawing {
        let Self { mut drawing, unpainted, grounds, .. } = self;
        for index in unpainted {
            if !grounds.lie_under(&drawing.glyphs[index]) {
                drawing.glyphs[index].text.clear();
            }
        }
        drawing.glyphs.retain(|glyph| !glyph.text.is_empty());
        drawing
    }

    fn clip(&self) -> Clip {
        self.clips[self.clips.len() - 1]
    }

    fn narrow(&mut self, rect: Rect, is_plain: bool) {
        let outer = self.clip();
        self.clips.push(Clip { bounds: outer.bounds.within(rect.into()), is_plain: is_plain && outer.is_plain });
    }

    fn add(&mut self, mut glyph: Glyph, is_painted: bool) {
        let spelling = self.spellings.iter_mut().flatten().next().map(std::mem::take);
        glyph.text = spelling.unwrap_or(glyph.text);
        if glyph.text.is_empty() {
            return self.widen_last(&glyph);
        }
        // A full stop that also serves in leaders may be named " .".
        glyph.text = glyph.text.trim().into();
        if glyph.text.is_empty() {
            self.space_is_due = true;
            return;
        }
        let index = self.drawing.glyphs.len();
        self.largest = self.largest.max(glyph.size);
        self.tiles.add(index, glyph.middle);
        self.unpainted.extend((!is_painted).then_some(index));
        self.drawing.glyphs.push(Glyph { follows_space: std::mem::take(&mut self.space_is_due), ..glyph });
    }

    /// For a glyph whose text was given with the last.
    fn widen_last(&mut self, glyph: &Glyph) {
        let is_near = |first: &&mut Glyph| glyph.width > 0.0 && (glyph.left - first.left).abs() < 3.0 * glyph.size;
        let Some(first) = self.drawing.glyphs.last_mut().filter(is_near) else { return };
        let right = (first.left + first.width).max(glyph.left + glyph.width);
        // The first may have been a vowel sign, which stands off the line.
        if first.width == 0.0 {
            (first.left, first.baseline) = (glyph.left, glyph.baseline);
        }
        first.width = right - first.left;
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
        let (ink, clip, count) = (Ink::of(&props), self.clip().bounds, self.drawing.glyphs.len());
        let is_painted = !ink.is_clear && !matches!(mode, DrawMode::Invisible);
        let mut is_within = false;
        for glyph in glyphs::of(run, props.transform, !is_painted) {
            is_within = clip.grown(if is_within { BLEED } else { 1.0 }).holds(glyph.middle);
            let stands_out = !is_painted || !ink.is_white || self.grounds.lie_under(&glyph);
            if is_within && stands_out && glyph.size >= MIN_SIZE {
                self.add(glyph, is_painted);
            }
        }
        self.last_start = start.filter(|_| is_painted && self.drawing.glyphs.len() > count);
    }

    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'p>, mode: &DrawMode) {
        let (ink, path) = (Ink::of(&props), props.transform * path);
        let shown = self.clip().bounds.within(path.control_box().into());
        if ink.is_clear || shown.thickness() < -1.0 {
            return;
        }
        self.drawing.strokes += path.elements().len();
        if matches!(mode, DrawMode::Stroke(_)) {
            self.drawing.rules.stroke(path.elements());
        } else if !ink.is_white {
            self.grounds.add(shown);
            self.drawing.rules.fill(path.elements());
        }
    }

    fn draw_rect(&mut self, rect: &Rect, props: DrawProps<'p>, mode: &DrawMode) {
        let (ink, clip) = (Ink::of(&props), self.clip());
        let strip = clip.bounds.within(props.transform.transform_rect_bbox(*rect).into());
        let hides = ink.is_opaque && clip.is_plain && !self.groups.contains(&true) && matches!(mode, DrawMode::Fill(_));
        if hides && (0.0..=TALLEST_STRIP * self.largest).contains(&strip.thickness()) {
            self.cover(strip, if ink.is_white { "" } else { "█" });
        }
        self.draw_path(&rect.to_path(0.1), props, mode);
    }

    fn draw_image(&mut self, image: Image<'p, '_>, props: ImageDrawProps<'p>) {
        let stream = match &image {
            Image::Stencil(image) => image.stream().obj_id(),
            Image::Raster(image) => image.stream().obj_id(),
        };
        let (width, height) = (image.width(), image.height());
        let place = props.transform.transform_rect_bbox(Rect::new(0.0, 0.0, width.into(), height.into()));
        self.grounds.add(place.into());
        self.drawing.pictures.push(Picture { stream, pixels: u64::from(width) * u64::from(height) });
    }

    fn push_clip_path(&mut self, clip: &ClipPath) {
        self.narrow(clip.path.bounding_box(), false);
    }

    fn push_clip_rect(&mut self, rect: &Rect) {
        self.narrow(*rect, true);
    }

    fn pop_clip(&mut self) {
        self.clips.truncate((self.clips.len() - 1).max(1));
    }

    fn push_transparency_group(&mut self, opacity: f32, mask: Option<SoftMask>, blend: BlendMode, _: bool, _: bool) {
        self.groups.push(opacity < 1.0 || mask.is_some() || blend != BlendMode::Normal);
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
