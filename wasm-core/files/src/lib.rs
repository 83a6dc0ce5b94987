//! Reads files of every kind, apart from the code that starts with the sidebar.

mod contain;
mod epub;
mod mhtml;
mod office;
mod package;
mod pdf;
mod writer;

use gannet_page::{
    Document, Reading,
    html::{self, Linked},
    reader::{self, MAX_FILE_BYTES, Opened, ReadError, Scan, captions},
    records::{Listing, Shape},
};
use serde::{Deserialize, Serialize};
use url::Url;

use self::package::{MAX_UNPACKED_BYTES, Package};

/// What is known of some bytes, besides themselves.
#[derive(Debug, Default, Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct Source {
    pub content_type: Option<String>,
    pub url: Option<Url>,
    pub password: Option<String>,
    pub linked: Linked,
    /// Its list of records is wanted too, of this shape.
    pub list: Option<Shape>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Parsed {
    pub reading: Reading,
    pub listing: Option<Listing>,
    /// The style sheets and captions that would make a difference, and were not among the source's.
    pub missing: Vec<Url>,
    /// A part of the page is in a frame, which only a browser loads.
    pub lacks_frames: bool,
}

#[derive(Debug, Clone, PartialEq, thiserror::Error, Serialize, Deserialize)]
pub enum FileError {
    #[error("the file is larger than {} MB, the most that Gannet reads. Try a smaller file", MAX_FILE_BYTES >> 20)]
    TooLarge,
    #[error("the file unpacks to more than {} MB, the most that Gannet reads. Try a smaller file", MAX_UNPACKED_BYTES >> 20)]
    UnpacksTooLarge,
    #[error("the PDF needs its password")]
    Locked,
    #[error(
        "the PDF has no text: it is a scan. Give it to a model that sees, or run it through text recognition (OCR)"
    )]
    Scanned,
    #[error("the PDF's pages show no text and no picture. Check that it was saved whole")]
    BlankPdf,
    #[error("the PDF is damaged, or uses a feature that Gannet cannot read. Print it to a new PDF, and read that")]
    DamagedPdf,
    #[error("the file is damaged or incomplete. Save or download it again")]
    Damaged,
    #[error(
        "this is an Office file with a password, or in the format of 2003. Save it as DOCX, XLSX or PPTX without one"
    )]
    OldOffice,
    #[error("the book is locked by DRM. Read a copy without that")]
    Drm,
    #[error("this is a zip archive, and no DOCX, XLSX, PPTX or EPUB file. Unpack it, and read a file from it")]
    Archive,
    #[error("{0}")]
    Page(String),
}

#[derive(PartialEq)]
enum Format {
    Pdf,
    Zip,
    OldOffice,
    Mhtml,
    /// HTML, or text of any kind.
    Page,
}

enum Content {
    /// A web page, which has boilerplate.
    Page(Document),
    /// A saved page, and the Markdown of its frames.
    Framed(Document, Vec<String>),
    File(Document, Vec<Scan>),
    Text(Reading),
}

impl Source {
    /// Whether the bytes are HTML or text, which unpack to no more than they are.
    pub fn is_page(&self, bytes: &[u8]) -> bool {
        self.format(bytes) == Format::Page
    }

    pub fn read(&self, bytes: &[u8]) -> Result<Parsed, FileError> {
        let mut parsed = Parsed::default();
        let content = self.open(bytes)?;
        if let (Content::Page(document) | Content::Framed(document, _) | Content::File(document, _), Some(shape)) =
            (&content, &self.list)
        {
            parsed.listing = Listing::of(document, shape);
        }
        parsed.reading = match content {
            Content::Page(document) => {
                let (mut reading, tracks) = (Reading::of(&document), captions::tracks(&document));
                tracks.iter().filter_map(|track| self.linked.get(track)).for_each(|it| reading.add_transcript(it));
                parsed.lacks_frames = reader::lacks_own_frames(&document);
                parsed.missing = html::missing_sheets(&document, &self.linked);
                parsed.missing.extend(tracks.into_iter().filter(|track| !self.linked.contains_key(track)));
                reading
            }
            Content::Framed(document, frames) => {
                let reading = Reading::of(&document);
                Reading { content: [vec![reading.content], frames].concat().join("\n\n"), ..reading }
            }
            Content::File(document, scans) => Reading { scans, ..Reading::of_whole(&document) },
            Content::Text(reading) => reading,
        };
        // A saved page may claim any address, and what has one counts as public.
        parsed.reading.url.clone_from(&self.url);
        Ok(parsed)
    }

    fn open(&self, bytes: &[u8]) -> Result<Content, FileError> {
        match self.format(bytes) {
            Format::Page => {
                Ok(reader::open(bytes, self.content_type.as_deref(), self.url.clone(), &self.linked)?.into())
            }
            _ if bytes.len() > MAX_FILE_BYTES => Err(FileError::TooLarge),
            Format::Pdf => pdf::open(bytes, self.password.as_deref()),
            Format::Zip => contain::panics(|| Some(open_package(bytes))).unwrap_or(Err(FileError::Damaged)),
            Format::OldOffice => Err(FileError::OldOffice),
            Format::Mhtml => mhtml::open(bytes),
        }
    }

    /// By the bytes, since servers and systems mislabel files.
    fn format(&self, bytes: &[u8]) -> Format {
        match bytes {
            [b'P', b'K', 3, 4, ..] => Format::Zip,
            [0xd0, 0xcf, 0x11, 0xe0, ..] => Format::OldOffice,
            _ if mhtml::is_mhtml(bytes) => Format::Mhtml,
            _ if pdf::is_pdf(bytes, self.content_type.as_deref()) => Format::Pdf,
            _ => Format::Page,
        }
    }
}

fn open_package(bytes: &[u8]) -> Result<Content, FileError> {
    let mut package = Package::open(bytes)?;
    if epub::is_book(&package) {
        return epub::read(&mut package).map(Content::Text);
    }
    Ok(Content::File(office::open(&mut package, bytes)?, Vec::new()))
}

impl From<Opened> for Content {
    fn from(opened: Opened) -> Self {
        match opened {
            Opened::Page(document) => Self::Page(document),
            Opened::Text(reading) => Self::Text(reading),
        }
    }
}

impl From<ReadError> for FileError {
    fn from(error: ReadError) -> Self {
        Self::Page(error.to_string())
    }
}
