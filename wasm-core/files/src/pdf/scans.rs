//! Pictures of the pages whose words are not there as text.

use base64::{Engine, prelude::BASE64_STANDARD};
use gannet_page::reader::{MAX_SCANS, Scan};
use hayro::{
    PixmapSettings, RenderCache, RenderSettings, hayro_interpret::InterpreterSettings, hayro_syntax::page::Page,
    vello_cpu::color::palette::css::WHITE,
};
use image::{ImageBuffer, Rgba, codecs::jpeg::JpegEncoder};

use super::{canvas::Drawing, glyphs::UNNAMED, vet};

/// In glyphs. A scanning program signs its pages, and an archive numbers them.
const LONGEST_STAMP: usize = 90;
/// A smaller picture is a logo.
const PIXELS_BESIDE_TEXT: u64 = 480_000;
/// Those of a line of text that has been turned into outlines.
const STROKES_ALONE: usize = 500;
/// A page at 600 dots an inch has 35 million.
const MOST_PIXELS: u64 = 50_000_000;
/// Sixty pages at 300 dots an inch, which are drawn well before the worker is ended.
const MOST_PIXELS_IN_ALL: u64 = 550_000_000;
/// Of what the model gets: A4 at 150 dots an inch, or a till's receipt.
const PIXELS_SHOWN: f32 = 1240.0 * 1754.0;
const LONGEST_SIDE: f32 = 4000.0;
const QUALITY: u8 = 75;
/// For all of a file's scans, which travel in one message.
const MOST_BYTES: usize = 30 << 20;

#[derive(Default)]
pub struct Scans {
    pub all: Vec<Scan>,
    pixels: u64,
    bytes: usize,
}

/// Whether a person would read more on the page than its text says.
pub fn is_scan(drawing: &Drawing) -> bool {
    let unnamed = drawing.glyphs.iter().filter(|glyph| glyph.text == UNNAMED).count();
    match drawing.glyphs.len() {
        0 => !drawing.pictures.is_empty() || drawing.strokes >= STROKES_ALONE,
        all => 2 * unnamed > all || (all < LONGEST_STAMP && pixels(drawing) >= PIXELS_BESIDE_TEXT),
    }
}

impl Scans {
    /// `None` if it is past a limit.
    pub fn add<'p>(&mut self, number: u32, page: &'p Page<'p>, drawing: &Drawing) -> Option<()> {
        let are_sound = || drawing.pictures.iter().all(|picture| vet::fits_its_size(picture, page.xref()));
        let pixels = Some(pixels(drawing)).filter(|it| *it <= MOST_PIXELS && self.all.len() < MAX_SCANS)?;
        self.pixels = Some(self.pixels + pixels).filter(|sum| *sum <= MOST_PIXELS_IN_ALL && are_sound())?;
        let file = as_jpeg(page)?;
        self.bytes = Some(self.bytes + file.len()).filter(|sum| *sum <= MOST_BYTES)?;
        self.all.push(Scan { page: number, media_type: "image/jpeg".into(), base64: BASE64_STANDARD.encode(file) });
        Some(())
    }
}

fn pixels(drawing: &Drawing) -> u64 {
    drawing.pictures.iter().fold(0, |sum, picture| sum.saturating_add(picture.pixels))
}

fn as_jpeg<'p>(page: &'p Page<'p>) -> Option<Vec<u8>> {
    let (width, height) = page.render_dimensions();
    let scale = (PIXELS_SHOWN / (width * height)).sqrt().min(LONGEST_SIDE / width.max(height));
    let size = PixmapSettings { x_scale: scale, y_scale: scale, bg_color: WHITE };
    let settings = RenderSettings { force_image_interpolation: true, ..RenderSettings::default() };
    let picture = hayro::render(page, &RenderCache::new(), &InterpreterSettings::default(), &settings, &size);
    let (width, height, mut file) = (picture.width().into(), picture.height().into(), Vec::new());
    let picture = ImageBuffer::<Rgba<u8>, _>::from_raw(width, height, picture.data_as_u8_slice())?;
    JpegEncoder::new_with_quality(&mut file, QUALITY).encode_image(&picture).ok()?;
    Some(file)
}
