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
    lettering::Lettering,
    rules::Rules,
    strings,
};

/// Smaller text, in points, cannot be read by a person.
const MIN_SIZE: f64 = 1.0;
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
    lettering: Lettering,
    grounds: Grounds,
    picture_grounds: Grounds,
    /// The innermost is last. The first is the paper.
    clips: Vec<Bounds>,
    /// How each open group is laid onto what is behind it.
    groups: Vec<Ink>,
    /// Where the last string that left a mark began, since one that is filled and outlined is drawn twice.
    last_start: Option<Affine>,
}

impl Drawing {
    pub fn of<'p>(page: &Page<'p>, cache: &InterpreterCache<'p>) -> Self {
        let paper = paper(page);
        let mut canvas = Canvas { clips: vec![paper.into()], ..Canvas::default() };
        let mut context = Context::new(Affine::IDENTITY, paper, cache, page.xref(), InterpreterSettings::default());
        interpret(page.typed_operations(), page.resources(), &mut context, &mut canvas);
        Self { glyphs: canvas.lettering.finish(&canvas.picture_grounds), ..canvas.drawing }
    }
}

/// The part of the page that a viewer shows.
pub fn paper(page: &Page) -> Rect {
    let cropped = page.intersected_crop_box().to_kurbo();
    if cropped.area() > 0.0 { cropped } else { page.media_box().to_kurbo() }
}

impl Canvas {
    fn clip(&self) -> Bounds {
        self.clips[self.clips.len() - 1]
    }

    fn in_group(&self, ink: Ink) -> Ink {
        self.groups.last().map_or(ink, |group| ink.within(*group))
    }
}

impl<'p> Device<'p> for Canvas {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'p>, props: DrawProps<'p>, mode: &DrawMode) {
        let start = run.glyphs().first().map(|glyph| props.transform * glyph.transform());
        if matches!(mode, DrawMode::Stroke(_)) && start == self.last_start {
            return;
        }
        let (ink, clip) = (self.in_group(Ink::of(&props)), self.clip());
        self.last_start = None;
        let is_painted = !ink.is_clear && !matches!(mode, DrawMode::Invisible);
        let glyphs = glyphs::of(run, props.transform, self.lettering.draws_spaces || !is_painted);
        // A number that is cut short would be another number.
        let shows = glyphs.iter().any(|glyph| clip.grown(1.0).holds(glyph.middle));
        for glyph in glyphs.into_iter().filter(|glyph| shows && clip.grown(BLEED).holds(glyph.middle)) {
            let stands_out = !is_painted || !ink.is_white || self.grounds.lie_under(&glyph);
            if stands_out && glyph.size >= MIN_SIZE {
                self.lettering.add(glyph, is_painted);
                self.last_start = start.filter(|_| is_painted);
            }
        }
    }

    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'p>, mode: &DrawMode) {
        let (ink, path) = (self.in_group(Ink::of(&props)), props.transform * path);
        let shown = self.clip().within(path.control_box().into());
        if ink.is_clear || shown.thickness() < -1.0 {
            return;
        }
        self.drawing.strokes += path.elements().len();
        if matches!(mode, DrawMode::Stroke(_)) {
            return self.drawing.rules.stroke(path.elements());
        }
        if ink.is_opaque {
            self.lettering.cover_with_strips(path.elements(), self.clip(), if ink.is_white { "" } else { "█" });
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
        self.groups.push(self.in_group(Ink::laid(opacity, mask.is_some(), blend)));
    }

    fn pop_transparency_group(&mut self) {
        self.groups.pop();
    }

    /// The joined shapes of letters often have no code in their font, and are named only here.
    fn begin_marked_content(&mut self, _: &[u8], properties: Option<&Dict>) {
        let text = properties.and_then(|it| strings::text_of(&it.get::<object::String>("ActualText")?));
        let is_spelling =
            |text: &String| text.contains(char::is_alphabetic) && text.chars().count() <= LONGEST_SPELLING;
        self.lettering.spellings.push(text.filter(is_spelling));
    }

    fn end_marked_content(&mut self) {
        self.lettering.spellings.pop();
    }
}
