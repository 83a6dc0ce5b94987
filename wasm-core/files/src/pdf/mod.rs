//! PDFs: their text in reading order, or pictures of the pages that have none.

mod accents;
mod bounds;
mod canvas;
mod columns;
mod direction;
mod fields;
mod glyphs;
mod grids;
mod ink;
mod labels;
mod layout;
mod lettering;
mod ruled;
mod rules;
mod scans;
mod sections;
mod spans;
mod strings;
mod structure;
mod tables;
mod tiles;
mod vet;
mod wrapping;

use hayro::{
    hayro_interpret::InterpreterCache,
    hayro_syntax::{
        DecryptionError, LoadPdfError, Pdf,
        object::{self, Dict},
    },
};

use self::{canvas::Drawing, scans::Scans, structure::Page};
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
    let pdf = contain::panics(|| Some(load(bytes, password))).unwrap_or(Err(FileError::DamagedPdf))?;
    let (cache, mut allowance, mut scans) = (InterpreterCache::new(), vet::Allowance::default(), Scans::default());
    let mut read_page = |(number, page)| {
        allowance.admit(page)?;
        let mut drawing = Drawing::of(page, &cache);
        let is_shown = scans::is_scan(&drawing).then(|| scans.add(number, page, &drawing).is_some());
        drawing.glyphs.retain(|glyph| is_shown.is_none() || glyph.text != glyphs::UNNAMED);
        Some(match (layout::lines(drawing.glyphs, &drawing.rules, fields::filled(page)), is_shown) {
            (stamp, Some(is_shown)) => Page::Scan { stamp, is_shown },
            (lines, None) if lines.is_empty() => Page::Blank,
            (lines, None) => Page::Text(lines),
        })
    };
    let pages = (1..).zip(pdf.pages().iter()).map(|page| contain::panics(|| read_page(page)).unwrap_or(Page::Damaged));
    let (pages, scans) = (pages.collect::<Vec<_>>(), scans.all);
    if scans.is_empty() && pages.iter().all(|page| page.lines().is_empty()) {
        return Err(match &pages[..] {
            pages if pages.iter().any(|page| matches!(page, Page::Scan { .. })) => FileError::Scanned,
            [_, ..] if pages.iter().all(|page| matches!(page, Page::Blank)) => FileError::BlankPdf,
            _ => FileError::DamagedPdf,
        });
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
fn load(bytes: &[u8], password: Option<&str>) -> Result<Pdf, FileError> {
    vet::indexes(bytes)?;
    match Pdf::new_with_password(bytes.to_vec(), password.unwrap_or_default()) {
        Ok(pdf) => vet::streams(&pdf).map(|()| pdf),
        Err(LoadPdfError::Decryption(DecryptionError::PasswordProtected)) => Err(FileError::Locked),
        Err(_) => Err(FileError::DamagedPdf),
    }
}

fn write_properties(pdf: &Pdf, writer: &mut Writer) {
    let (about, catalog) = (pdf.metadata(), pdf.xref().get::<Dict>(pdf.xref().root_id()));
    for (name, value) in [
        ("og:title", about.title.as_deref().and_then(strings::text_of)),
        ("author", about.author.as_deref().and_then(strings::text_of)),
        ("date", about.creation_date.map(|it| format!("{:04}-{:02}-{:02}", it.year, it.month, it.day))),
        ("content-language", catalog.and_then(|it| strings::text_of(&it.get::<object::String>("Lang")?))),
    ] {
        value.inspect(|value| writer.property(name, value));
    }
}
