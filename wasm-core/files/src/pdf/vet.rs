//! Finds what would take the PDF library all its time or memory, so that it is refused at once.

use std::io::{self, Read};

use flate2::{bufread::ZlibDecoder, read};
use hayro::hayro_syntax::{
    Filter, Pdf,
    content::{TypedIter, ops::TypedInstruction},
    object::{Name, Object, Stream},
    page::{Page, Resources},
    xref::XRef,
};
use memchr::memmem;

use super::canvas::Picture;
use crate::{FileError, package::MAX_UNPACKED_BYTES};

/// Bytes of instructions, counted each time that they are drawn.
const MAX_DRAWN: usize = 2 * MAX_UNPACKED_BYTES as usize;
const MAX_DEPTH: usize = 24;

/// Measures the streams of objects and of cross-references, which the library unpacks as it loads.
pub fn indexes(mut file: &[u8]) -> Result<(), FileError> {
    let mut left = MAX_UNPACKED_BYTES;
    while let Some(keyword) = memmem::find(file, b"stream") {
        let is_index =
            ["/ObjStm", "/XRef"].iter().any(|kind| memmem::find(&file[..keyword], kind.as_bytes()).is_some());
        file = file[keyword + b"stream".len()..].trim_ascii_start();
        if is_index {
            let mut unpacked = ZlibDecoder::new(file);
            measure(&mut unpacked, &mut left)?;
            file = unpacked.into_inner();
        }
    }
    Ok(())
}

/// Measures the fonts and the drawing instructions. Most pictures are never unpacked.
pub fn streams(pdf: &Pdf) -> Result<(), FileError> {
    let mut left = MAX_UNPACKED_BYTES;
    let mut streams = pdf.objects().into_iter().filter_map(Object::into_stream).filter(|stream| !is_picture(stream));
    streams.try_for_each(|stream| measure_stream(&stream, &mut left))
}

pub fn fits_its_size(picture: &Picture, xref: &XRef) -> bool {
    // Four inks of 16 bits, and a byte before each row.
    let mut left = picture.pixels.saturating_mul(10);
    xref.get::<Stream>(picture.stream).is_none_or(|stream| measure_stream(&stream, &mut left).is_ok())
}

fn is_picture(stream: &Stream) -> bool {
    stream.dict().get::<Name>("Subtype").is_some_and(|kind| &*kind == b"Image")
}

fn measure_stream(stream: &Stream, left: &mut u64) -> Result<(), FileError> {
    let packed = stream.raw_data();
    let packings = stream.filters().into_iter().take_while(|filter| *filter == Filter::FlateDecode).take(MAX_DEPTH);
    let unpacked = packings.fold(Box::new(&*packed) as Box<dyn Read>, |it, _| Box::new(read::ZlibDecoder::new(it)));
    measure(unpacked, left)
}

/// Takes what a stream unpacks to from `left`.
fn measure(unpacked: impl Read, left: &mut u64) -> Result<(), FileError> {
    let mut unpacked = unpacked.take(*left);
    // A damaged stream is for the library to judge.
    let _ = io::copy(&mut unpacked, &mut io::sink());
    *left = Some(unpacked.limit()).filter(|left| *left > 0).ok_or(FileError::UnpacksTooLarge)?;
    Ok(())
}

/// How much more may be drawn. A form can draw other forms, itself included.
pub struct Allowance(usize);

impl Default for Allowance {
    fn default() -> Self {
        Self(MAX_DRAWN)
    }
}

impl Allowance {
    /// `None` if the page's instructions are lost, or its forms go round in a circle or on for too long.
    pub fn admit(&mut self, page: &Page) -> Option<()> {
        let content = page.page_stream().or((!page.raw().contains_key("Contents")).then_some(&[]))?;
        self.draw(content, page.resources(), 0)
    }

    fn draw(&mut self, content: &[u8], resources: &Resources, depth: usize) -> Option<()> {
        /// What a form costs even when it is empty, in bytes' worth.
        const OVERHEAD: usize = 200;
        self.0 = self.0.checked_sub(content.len() + OVERHEAD).filter(|_| depth < MAX_DEPTH)?;
        let mut instructions = TypedIter::new(if memmem::find(content, b"Do").is_some() { content } else { b"" });
        while let Some(instruction) = instructions.next() {
            if let TypedInstruction::XObject(name) = instruction
                && let Some(form) = resources.get_x_object(name.0).filter(|stream| !is_picture(stream))
            {
                let own = form.dict().get("Resources").map(Resources::new);
                self.draw(&form.decoded_data().unwrap_or_default(), own.as_ref().unwrap_or(resources), depth + 1)?;
            }
        }
        Some(())
    }
}
