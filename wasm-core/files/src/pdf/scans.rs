//! The picture that a scanned page consists of, as a JPEG or a PNG.

use std::{collections::HashMap, io::Read};

use base64::{Engine, prelude::BASE64_STANDARD};
use flate2::bufread::ZlibDecoder;
use gannet_page::reader::{MAX_SCANS, Scan};
use pdf_extract::{Dictionary, Document, Object, ObjectId, Stream};
use png::{BitDepth, ColorType};

/// A smaller picture is a logo. A page at 600 dots an inch has 35 million pixels.
const PIXELS: std::ops::RangeInclusive<u64> = 90_000..=40_000_000;
const PIXELS_BESIDE_TEXT: u64 = 480_000;
/// For all of a file's scans, which travel in one message.
const MOST_BYTES: usize = 30 << 20;

pub struct Pictures {
    all: HashMap<ObjectId, Stream>,
    bytes_left: usize,
    scans_left: usize,
}

impl Pictures {
    /// Leaves them empty in the file, since the library would unpack them and read them as instructions.
    pub fn take_from(pdf: &mut Document) -> Self {
        let mut all = HashMap::new();
        for (id, object) in &mut pdf.objects {
            if let Ok(stream) = object.as_stream_mut()
                && stream.dict.get(b"Subtype").and_then(Object::as_name).is_ok_and(|kind| kind == b"Image")
            {
                all.insert(*id, Stream::new(stream.dict.clone(), std::mem::take(&mut stream.content)));
                stream.set_plain_content(Vec::new());
            }
        }
        Self { all, bytes_left: MOST_BYTES, scans_left: MAX_SCANS }
    }

    /// Whether one of the pictures that a page has `drawn` is large enough to be a page itself.
    pub fn has_page(&self, drawn: &[ObjectId], pdf: &Document, stands_alone: bool) -> bool {
        let least = if stands_alone { *PIXELS.start() } else { PIXELS_BESIDE_TEXT };
        drawn.iter().filter_map(|id| self.all.get(id)).any(|picture| area(picture, pdf) >= least)
    }

    /// The largest of them.
    pub fn scan(&mut self, page: u32, drawn: &[ObjectId], pdf: &Document) -> Option<Scan> {
        let picture = drawn.iter().filter_map(|id| self.all.get(id)).max_by_key(|picture| area(picture, pdf))?;
        self.scans_left = self.scans_left.checked_sub(1).filter(|_| PIXELS.contains(&area(picture, pdf)))?;
        let (media_type, bytes) = encoded(picture, pdf)?;
        self.bytes_left = self.bytes_left.checked_sub(bytes.len())?;
        Some(Scan { page, media_type: media_type.to_owned(), base64: BASE64_STANDARD.encode(bytes) })
    }
}

fn area(picture: &Stream, pdf: &Document) -> u64 {
    size_of(&picture.dict, pdf).map_or(0, |(width, height)| u64::from(width) * u64::from(height))
}

fn size_of(picture: &Dictionary, pdf: &Document) -> Option<(u32, u32)> {
    let side = |name| picture.get_deref(name, pdf).ok()?.as_i64().ok()?.try_into().ok();
    side(b"Width").zip(side(b"Height"))
}

fn encoded(picture: &Stream, pdf: &Document) -> Option<(&'static str, Vec<u8>)> {
    let (width, height) = size_of(&picture.dict, pdf)?;
    let (mut filters, most) = (picture.filters().unwrap_or_default(), 4 * u64::from(width + 1) * u64::from(height));
    let codec = filters.pop_if(|filter| matches!(*filter, b"DCTDecode" | b"CCITTFaxDecode"));
    let data = unpacked(picture, &filters, most)?;
    let mut samples = match codec {
        Some(b"DCTDecode") => return Some(("image/jpeg", data)),
        Some(_) => from_fax(&data, width, height)?,
        None => data,
    };
    if is_negative(&picture.dict, pdf) {
        samples.iter_mut().for_each(|sample| *sample = !*sample);
    }
    let bits = picture.dict.get(b"BitsPerComponent").and_then(Object::as_i64).unwrap_or(1);
    let depth = BitDepth::from_u8(bits.try_into().ok()?)?;
    let row = |channels: usize| (width as usize * channels * bits as usize).div_ceil(8);
    let (colour, channels) = match samples.len() / height as usize {
        length if length == row(1) => (ColorType::Grayscale, 1),
        length if length == row(3) => (ColorType::Rgb, 3),
        _ => return None,
    };
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    if let Some(palette) = palette_of(&picture.dict, pdf) {
        encoder.set_color(ColorType::Indexed);
        encoder.set_palette(palette);
    }
    encoder.write_header().ok()?.write_image_data(&samples[..row(channels) * height as usize]).ok()?;
    Some(("image/png", file))
}

/// Undoes these filters, unless that would give more than `most` bytes.
fn unpacked(picture: &Stream, filters: &[&[u8]], most: u64) -> Option<Vec<u8>> {
    let mut data = picture.content.clone();
    for filter in filters {
        let fits = || {
            std::io::copy(&mut ZlibDecoder::new(&data[..]).take(most), &mut std::io::sink())
                .is_ok_and(|size| size < most)
        };
        (*filter == b"ASCII85Decode" || (*filter == b"FlateDecode" && fits())).then_some(())?;
        let mut step = Stream::new(picture.dict.clone(), data);
        step.dict.set("Filter", Object::Name(filter.to_vec()));
        data = step.decompressed_content().ok()?;
    }
    Some(data)
}

fn from_fax(data: &[u8], width: u32, height: u32) -> Option<Vec<u8>> {
    let mut samples = Vec::new();
    fax::decoder::decode_g4(data.iter().copied(), width, Some(height), |changes| {
        let dots: Vec<_> = fax::decoder::pels(changes, width).collect();
        let byte = |dots: &[fax::Color]| {
            (0..).zip(dots).map(|(at, dot)| u8::from(*dot == fax::Color::White) << (7 - at)).sum::<u8>()
        };
        samples.extend(dots.chunks(8).map(byte));
    })?;
    Some(samples)
}

/// Two settings can each swap black and white.
fn is_negative(picture: &Dictionary, pdf: &Document) -> bool {
    let items = |name| {
        picture.get_deref(name, pdf).map_or(&[][..], |it| it.as_array().map_or(std::slice::from_ref(it), Vec::as_slice))
    };
    let is_black_one = |parameters: &Object| pdf.dereference(parameters)?.1.as_dict()?.get(b"BlackIs1")?.as_bool();
    let is_reversed = items(b"Decode").first().is_some_and(|start| start.as_float().is_ok_and(|start| start > 0.0));
    is_reversed != items(b"DecodeParms").iter().any(|parameters| is_black_one(parameters).unwrap_or(false))
}

fn palette_of(picture: &Dictionary, pdf: &Document) -> Option<Vec<u8>> {
    let [_, _, last, table] = &picture.get_deref(b"ColorSpace", pdf).ok()?.as_array().ok()?[..] else { return None };
    let table = pdf.dereference(table).ok()?.1;
    let table = table.as_str().map(<[u8]>::to_vec).or_else(|_| table.as_stream()?.get_plain_content()).ok()?;
    let is_grey = table.len() as i64 == last.as_i64().ok()? + 1;
    Some(if is_grey { table.into_iter().flat_map(|grey| [grey; 3]).collect() } else { table })
}
