//! PDFs: their text in reading order, or pictures of the pages that have none.

mod columns;
mod mending;
mod scans;
mod spans;
mod structure;
mod tables;
mod vet;

use pdf_extract::{Document, Error, LoadOptions, decode_text_string};

use self::{spans::Typesetter, structure::Page};
use crate::{Content, FileError, contain, writer::Writer};

/// The first kilobyte is enough to tell.
pub fn is_pdf(bytes: &[u8], content_type: Option<&str>) -> bool {
    let start = bytes[..bytes.len().min(1024)].trim_ascii_start();
    // A server may label its error page as the PDF that was asked for.
    let labelled =
        content_type.is_some_and(|kind| kind.to_ascii_lowercase().contains("pdf")) && !start.starts_with(b"<");
    labelled || start.strip_prefix(b"\xef\xbb\xbf").unwrap_or(start).starts_with(b"%PDF-")
}

/// A page that cannot be read is named as such in the text, and the others are kept.
pub fn open(bytes: &[u8], password: Option<&str>) -> Result<Content, FileError> {
    let mut pdf = contain::panics(|| Some(load(bytes, password))).unwrap_or(Err(FileError::DamagedPdf))?;
    let mut pictures = scans::Pictures::take_from(&mut pdf);
    vet::streams(&mut pdf)?;
    contain::panics(|| {
        mending::mend(&mut pdf);
        Some(())
    });

    let (mut allowance, mut scans) = (vet::Allowance::default(), Vec::new());
    let mut read_page = |(number, page)| {
        let mut typesetter = Typesetter::default();
        let drawn = allowance.admit(&pdf, page)?;
        pdf_extract::output_doc_page(&pdf, &mut typesetter, number).ok()?;
        let spans = typesetter.finish();
        if !spans.is_empty() {
            return Some(Page::Text(columns::in_reading_order(spans)));
        }
        let scan = pictures.scan(number, &drawn, &pdf);
        let page = if scan.is_some() { Page::Scan } else { Page::Blank };
        scans.extend(scan);
        Some(page)
    };
    let pages: Vec<_> =
        pdf.get_pages().into_iter().map(|page| contain::panics(|| read_page(page)).unwrap_or(Page::Damaged)).collect();
    if !pages.iter().any(|page| matches!(page, Page::Text(_) | Page::Scan)) {
        let is_sound = !pages.is_empty() && pages.iter().all(|page| matches!(page, Page::Blank));
        return Err(if is_sound { FileError::Scanned } else { FileError::DamagedPdf });
    }
    let mut writer = Writer::default();
    write_properties(&pdf, &mut writer);
    // With no text at all, the pictures are the whole of it.
    if pages.iter().any(|page| matches!(page, Page::Text(_))) {
        structure::write(&pages, &mut writer);
    }
    Ok(Content::File(writer.finish(), scans))
}

/// A file that only restricts printing or copying opens with the empty password, as it does in any viewer.
fn load(bytes: &[u8], password: Option<&str>) -> Result<Document, FileError> {
    vet::indexes(bytes)?;
    match Document::load_mem_with_options(bytes, password.map(LoadOptions::with_password).unwrap_or_default()) {
        Ok(pdf) if pdf.is_encrypted() => Err(FileError::Locked),
        Ok(pdf) => Ok(pdf),
        Err(Error::Decryption(_) | Error::InvalidPassword) => Err(FileError::Locked),
        Err(_) => Err(FileError::DamagedPdf),
    }
}

fn write_properties(pdf: &Document, writer: &mut Writer) {
    let info = pdf.get_dict_in_dict(&pdf.trailer, b"Info").ok();
    let text =
        |owner: Option<&pdf_extract::Dictionary>, key: &[u8]| decode_text_string(owner?.get_deref(key, pdf).ok()?).ok();
    let iso = |date: String| Some(format!("{}-{}-{}", date.get(2..6)?, date.get(6..8)?, date.get(8..10)?));
    for (name, value) in [
        ("og:title", text(info, b"Title")),
        ("author", text(info, b"Author")),
        ("date", text(info, b"CreationDate").filter(|date| date.starts_with("D:")).and_then(iso)),
        ("content-language", text(pdf.catalog().ok(), b"Lang")),
    ] {
        value.inspect(|value| writer.property(name, value));
    }
}
