//! Reads PDF files, apart from the code that starts with the sidebar.

mod contain;
mod lines;
mod structure;
mod vet;

use gannet_page::{Reading, reader::MAX_PDF_BYTES};
use pdf_extract::{Document, Error, decode_text_string};
use url::Url;

use self::lines::Typesetter;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum PdfError {
    #[error("the PDF is larger than {} MB, the most that Gannet reads. Try a smaller file", MAX_PDF_BYTES >> 20)]
    TooLarge,
    #[error("the PDF is encrypted and needs a password. Save a copy without one, and read that")]
    Encrypted,
    #[error("the PDF has no text: it is probably scanned. Run it through text recognition (OCR) first")]
    Scanned,
    #[error("the PDF is damaged, or uses a feature that Gannet cannot read. Print it to a new PDF, and read that")]
    Damaged,
}

/// A page that cannot be read is named as such in the text, and the others are kept.
pub fn read(bytes: &[u8], url: Option<Url>) -> Result<Reading, PdfError> {
    if bytes.len() > MAX_PDF_BYTES {
        return Err(PdfError::TooLarge);
    }
    let pdf = contain::panics(|| Some(load(bytes))).unwrap_or(Err(PdfError::Damaged))?;
    let mut allowance = vet::Allowance::default();
    let read_page = |(number, page)| {
        contain::panics(|| {
            let mut typesetter = Typesetter::default();
            allowance.admit(&pdf, page)?;
            pdf_extract::output_doc_page(&pdf, &mut typesetter, number).ok()?;
            Some(typesetter.finish())
        })
    };
    let pages: Vec<_> = pdf.get_pages().into_iter().map(read_page).collect();
    if pages.iter().flatten().all(Vec::is_empty) {
        let is_sound = !pages.is_empty() && pages.iter().all(Option::is_some);
        return Err(if is_sound { PdfError::Scanned } else { PdfError::Damaged });
    }
    let mut document = structure::document(&pages, &properties(&pdf));
    document.url = url;
    Ok(Reading::of(&document))
}

/// A file that only restricts printing or copying opens with the empty password, as it does in any viewer.
fn load(bytes: &[u8]) -> Result<Document, PdfError> {
    vet::indexes(bytes)?;
    match Document::load_mem(bytes) {
        Ok(pdf) if pdf.is_encrypted() => Err(PdfError::Encrypted),
        Ok(mut pdf) => vet::streams(&mut pdf).map(|()| pdf),
        Err(Error::Decryption(_) | Error::InvalidPassword) => Err(PdfError::Encrypted),
        Err(_) => Err(PdfError::Damaged),
    }
}

/// The file's title, author, date and language, under the names that `<meta>` has for them.
fn properties(pdf: &Document) -> Vec<(&'static str, String)> {
    let info = pdf.get_dict_in_dict(&pdf.trailer, b"Info").ok();
    let text =
        |owner: Option<&pdf_extract::Dictionary>, key: &[u8]| decode_text_string(owner?.get_deref(key, pdf).ok()?).ok();
    let iso = |date: String| Some(format!("{}-{}-{}", date.get(2..6)?, date.get(6..8)?, date.get(8..10)?));
    let properties = [
        ("og:title", text(info, b"Title")),
        ("author", text(info, b"Author")),
        ("date", text(info, b"CreationDate").filter(|date| date.starts_with("D:")).and_then(iso)),
        ("content-language", text(pdf.catalog().ok(), b"Lang")),
    ];
    properties.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
}
