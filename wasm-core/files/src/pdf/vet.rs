//! Finds what would exhaust the stack or the memory in the PDF library, since neither can be caught.

use std::io::{self, Read};

use flate2::bufread::ZlibDecoder;
use memchr::memmem;
use pdf_extract::{Dictionary, Document, ObjectId, content::Content};

use super::lineage;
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
            file = measure(file, &mut left)?;
        }
    }
    Ok(())
}

/// Measures the fonts and the drawing instructions.
pub fn streams(pdf: &mut Document) -> Result<(), FileError> {
    let mut left = MAX_UNPACKED_BYTES;
    for stream in pdf.objects.values_mut().filter_map(|object| object.as_stream_mut().ok()) {
        let packings = stream.filters().unwrap_or_default().iter().filter(|name| **name == b"FlateDecode").count();
        if packings > 1 {
            stream.set_plain_content(Vec::new());
        } else if packings == 1 {
            measure(&stream.content, &mut left)?;
        }
    }
    Ok(())
}

/// Takes what a stream unpacks to from `left`, and gives the bytes that follow the stream.
fn measure<'b>(packed: &'b [u8], left: &mut u64) -> Result<&'b [u8], FileError> {
    let mut unpacked = ZlibDecoder::new(packed).take(*left);
    // A damaged stream is for the library to judge.
    let _ = io::copy(&mut unpacked, &mut io::sink());
    *left = Some(unpacked.limit()).filter(|left| *left > 0).ok_or(FileError::UnpacksTooLarge)?;
    Ok(unpacked.into_inner().into_inner())
}

/// How much more may be drawn. A form can draw other forms, itself included.
pub struct Allowance(usize);

impl Default for Allowance {
    fn default() -> Self {
        Self(MAX_DRAWN)
    }
}

impl Allowance {
    /// The forms and pictures that the page draws. `None` if its parents or forms go round in a circle, or on for too long.
    pub fn admit(&mut self, pdf: &Document, page: ObjectId) -> Option<Vec<ObjectId>> {
        let lineage: Vec<_> = pdf.get_dictionary(page).into_iter().flat_map(|page| lineage::of(page, pdf)).collect();
        let resources = lineage.iter().find_map(|node| pdf.get_dict_in_dict(node, b"Resources").ok());
        (lineage.len() < lineage::LONGEST).then(|| self.draw(pdf, &pdf.get_page_content(page).ok()?, resources, 0))?
    }

    fn draw(
        &mut self,
        pdf: &Document,
        content: &[u8],
        resources: Option<&Dictionary>,
        depth: usize,
    ) -> Option<Vec<ObjectId>> {
        /// What a form costs even when it is empty, in bytes' worth.
        const OVERHEAD: usize = 200;
        self.0 = self.0.checked_sub(content.len() + OVERHEAD).filter(|_| depth < MAX_DEPTH)?;
        let mut drawn = Vec::new();
        if !content.windows(2).any(|pair| pair == b"Do") {
            return Some(drawn);
        }
        for operation in Content::decode(content).ok()?.operations.iter().filter(|operation| operation.operator == "Do")
        {
            let name = operation.operands.first()?.as_name().ok()?;
            let (id, form) =
                pdf.dereference(pdf.get_dict_in_dict(resources?, b"XObject").ok()?.get(name).ok()?).ok()?;
            let form = form.as_stream().ok()?;
            drawn.extend(id);
            let content = form.decompressed_content().unwrap_or_else(|_| form.content.clone());
            let resources = pdf.get_dict_in_dict(&form.dict, b"Resources").ok().or(resources);
            drawn.extend(self.draw(pdf, &content, resources, depth + 1)?);
        }
        Some(drawn)
    }
}
