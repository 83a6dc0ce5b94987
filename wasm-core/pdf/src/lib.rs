//! Reads PDF files, apart from the code that starts with the sidebar.

mod contain;

use gannet_page::{Reading, reader::MAX_PDF_BYTES};
use pdf_extract::{Document, PlainTextOutput};
use url::Url;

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

pub fn read(bytes: &[u8], url: Option<Url>) -> Result<Reading, PdfError> {
    if bytes.len() > MAX_PDF_BYTES {
        return Err(PdfError::TooLarge);
    }
    let document = contain::panics(|| Document::load_mem(bytes).ok()).ok_or(PdfError::Damaged)?;
    if document.is_encrypted() {
        return Err(PdfError::Encrypted);
    }
    let mut text = String::new();
    contain::panics(|| pdf_extract::output_doc(&document, &mut PlainTextOutput::new(&mut text)).ok())
        .ok_or(PdfError::Damaged)?;
    if text.trim().is_empty() {
        return Err(PdfError::Scanned);
    }
    Ok(Reading::from_markdown(&text, url))
}
