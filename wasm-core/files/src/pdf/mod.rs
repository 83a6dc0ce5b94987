//! PDFs: their text in reading order, or pictures of the pages that have none.

mod bounds;
mod canvas;
mod columns;
mod direction;
mod fields;
mod grids;
mod ink;
mod labels;
mod layout;
mod lineage;
mod mending;
mod paper;
mod ruled;
mod rules;
mod salvage;
mod scans;
mod sections;
mod spans;
mod structure;
mod tables;
mod tiles;
mod vet;

use pdf_extract::{Document, Error, LoadOptions, decode_text_string};

use self::{canvas::Canvas, paper::Paper, structure::Page};
use crate::{Content, FileError, contain, writer::Writer};

/// In bytes. A scanning program signs its pages, and an archive numbers them.
const LONGEST_STAMP: usize = 100;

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
        salvage::notes(&mut pdf, bytes);
        Some(())
    });

    let (mut allowance, mut scans) = (vet::Allowance::default(), Vec::new());
    let mut read_page = |(number, page)| {
        let paper = Paper::of(&pdf, page);
        let (shown, mut canvas) = (paper.bounds, Canvas::new(paper));
        let drawn = allowance.admit(&pdf, page)?;
        pdf_extract::output_doc_page(&pdf, &mut canvas, number).ok()?;
        let lines = layout::lines(canvas.glyphs, &canvas.rules, fields::filled(&pdf, page, shown));
        let is_scan = lines.iter().flat_map(|line| &line.spans).map(|span| span.text.len()).sum::<usize>()
            < LONGEST_STAMP
            && pictures.has_page(&drawn, &pdf, lines.is_empty());
        let scan = is_scan.then(|| pictures.scan(number, &drawn, &pdf)).flatten();
        let is_shown = scan.is_some();
        scans.extend(scan);
        Some(match lines {
            stamp if is_scan => Page::Scan { stamp, is_shown },
            lines if lines.is_empty() => Page::Blank,
            lines => Page::Text(lines),
        })
    };
    let pages: Vec<_> =
        pdf.get_pages().into_iter().map(|page| contain::panics(|| read_page(page)).unwrap_or(Page::Damaged)).collect();
    if scans.is_empty() && pages.iter().all(|page| page.lines().is_empty()) {
        let is_sound = !pages.is_empty() && !pages.iter().any(|page| matches!(page, Page::Damaged));
        return Err(if is_sound { FileError::Scanned } else { FileError::DamagedPdf });
    }
    let mut writer = Writer::default();
    write_properties(&pdf, &mut writer);
    // With no text at all, the pictures are the whole of it.
    if pages.iter().any(|page| !page.lines().is_empty() || matches!(page, Page::Scan { is_shown: false, .. })) {
        structure::write(&pages, &mut writer);
    }
    Ok(Content::File(writer.finish(), scans))
}

/// A file that only restricts printing or copying opens with the empty password, as it does in any viewer.
fn load(bytes: &[u8], password: Option<&str>) -> Result<Document, FileError> {
    vet::indexes(bytes)?;
    match Document::load_mem_with_options(bytes, password.map(LoadOptions::with_password).unwrap_or_default()) {
        Ok(pdf) if pdf.is_encrypted() => Err(FileError::Locked),
        Ok(pdf) => password.map_or(Ok(()), |password| check_key(&pdf, bytes, password)).map(|()| pdf),
        Err(Error::Decryption(_) | Error::InvalidPassword) => Err(FileError::Locked),
        Err(_) => Err(FileError::DamagedPdf),
    }
}

/// In files from before AES-256, the library accepts two kinds of password from which it then makes a wrong key.
fn check_key(pdf: &Document, bytes: &[u8], password: &str) -> Result<(), FileError> {
    let is_old = pdf.encryption_state.as_ref().is_some_and(|state| state.revision() <= 4);
    match is_old.then(|| Document::load_mem(bytes).ok()).flatten().filter(Document::is_encrypted) {
        Some(locked) if locked.authenticate_raw_user_password(password).is_err() => Err(FileError::UnusablePassword),
        _ => Ok(()),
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
