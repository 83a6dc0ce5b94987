//! Reads bytes that are text: HTML, plain text, Markdown and JSON.

use std::str::Utf8Chunk;

use encoding_rs::{Encoding, UTF_8};
use url::Url;

use super::{Reading, blocks::fence, cut};
use crate::{
    Document,
    html::{self, Linked, encoding},
};

/// The largest page that is read, after decompression.
pub const MAX_PAGE_BYTES: usize = 20 * MEGABYTE;
/// The largest file of any other kind that is read.
pub const MAX_FILE_BYTES: usize = 50 * MEGABYTE;

const MEGABYTE: usize = 1024 * 1024;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum ReadError {
    #[error("the page is larger than {} MB, the most that Gannet reads. Try a smaller page", MAX_PAGE_BYTES / MEGABYTE)]
    TooLarge,
    #[error("this is {kind}, not text. Gannet reads web pages, text, PDF, DOCX, XLSX, PPTX, EPUB and MHTML")]
    Binary { kind: String },
}

pub enum Opened {
    Page(Document),
    Text(Reading),
}

/// `content_type` is the HTTP header. Without it, the address and the bytes decide.
pub fn open(bytes: &[u8], content_type: Option<&str>, url: Option<Url>, linked: &Linked) -> Result<Opened, ReadError> {
    if bytes.len() > MAX_PAGE_BYTES {
        return Err(ReadError::TooLarge);
    }
    let essence = essence(content_type);
    let header = content_type.and_then(encoding::header_label);
    let start = encoding::decode(&bytes[..bytes.len().min(4096)], header, None);
    if let Some(kind) = binary_kind(bytes, &start, &essence) {
        return Err(ReadError::Binary { kind });
    }
    let format = Format::of(&essence, url.as_ref(), start.trim_start());
    let meta = || (format == Format::Html).then(|| meta_label(bytes, url.as_ref()))?;
    let text = encoding::decode(bytes, header.or_else(meta), url.as_ref());
    Ok(match format {
        Format::Html => Opened::Page(html::parse_with(&text, url, linked)),
        Format::Json => Opened::Text(Reading { url, content: fenced_json(&clean(&text)), ..Reading::default() }),
        Format::Text => Opened::Text(Reading::from_markdown(&text, url)),
    })
}

impl Reading {
    pub fn from_bytes(bytes: &[u8], content_type: Option<&str>, url: Option<Url>) -> Result<Self, ReadError> {
        Ok(match open(bytes, content_type, url, &Linked::new())? {
            Opened::Page(document) => Self::of(&document),
            Opened::Text(reading) => reading,
        })
    }

    /// Takes text as it is. A heading on its first line is the title.
    pub fn from_markdown(markdown: &str, url: Option<Url>) -> Self {
        let content = clean(markdown);
        let title =
            content.lines().next().and_then(|line| line.strip_prefix("# ")).map(|title| cut::plain(title.trim()));
        Self { url, title: title.unwrap_or_default(), content, ..Self::default() }
    }
}

/// An editor that saves a file to or from UTF-8 leaves its `<meta>` as it was.
fn meta_label(bytes: &[u8], url: Option<&Url>) -> Option<&'static Encoding> {
    let is_saved = url.is_none_or(|url| url.scheme() == "file");
    // A stray byte from a template does not make it another encoding.
    let balance = |chunk: Utf8Chunk| {
        (chunk.valid().len() - chunk.valid().chars().count()) as isize - 2 * chunk.invalid().len() as isize
    };
    let is_utf_8 = || bytes.utf8_chunks().map(balance).sum::<isize>() >= 0;
    encoding::meta_label(bytes).filter(|label| !is_saved || (*label == UTF_8) == is_utf_8())
}

#[derive(PartialEq)]
enum Format {
    Html,
    Json,
    Text,
}

impl Format {
    fn of(essence: &str, url: Option<&Url>, start: &str) -> Self {
        let extension = url.and_then(|url| url.path().rsplit_once('.')).map(|(_, end)| end.to_ascii_lowercase());
        match (essence, extension.as_deref().unwrap_or_default()) {
            _ if essence.contains("html") => Self::Html,
            _ if essence.ends_with("json") => Self::Json,
            _ if essence.starts_with("text/") || essence.ends_with("xml") => Self::Text,
            (_, "html" | "htm" | "xhtml") => Self::Html,
            (_, "md" | "markdown" | "txt" | "xml" | "rss" | "atom" | "csv" | "tsv") => Self::Text,
            (_, "json") => Self::Json,
            _ if start.starts_with("<?xml") && !has_page_tag(start) => Self::Text,
            _ if start.starts_with('<') || has_page_tag(start) => Self::Html,
            _ if is_start_of_json(start) => Self::Json,
            _ => Self::Text,
        }
    }
}

/// Some servers print a warning before the page.
fn has_page_tag(start: &str) -> bool {
    let start = start.to_ascii_lowercase();
    !start.contains('`') && ["<!doctype html", "<html", "<body"].iter().any(|tag| start.contains(tag))
}

fn is_start_of_json(start: &str) -> bool {
    start.starts_with(['{', '['])
        && serde_json::from_str::<serde::de::IgnoredAny>(start).err().is_none_or(|error| error.is_eof())
}

fn essence(content_type: Option<&str>) -> String {
    content_type.and_then(|header| header.split(';').next()).unwrap_or_default().trim().to_ascii_lowercase()
}

fn binary_kind(bytes: &[u8], start: &str, essence: &str) -> Option<String> {
    let is_media = ["image/", "audio/", "video/", "font/"].iter().any(|family| essence.starts_with(family));
    let controls = start.bytes().filter(|byte| matches!(byte, 0..=8 | 14..=26 | 28..=31)).count();
    Some(match bytes {
        [0x89, b'P', b'N', b'G', ..] | [0xff, 0xd8, 0xff, ..] | [b'G', b'I', b'F', b'8', _, b'a', ..] => {
            "an image".into()
        }
        [b'P', b'K', 3, 4, ..] => "a zip archive".into(),
        [0x1f, 0x8b, ..] => "a gzip archive".into(),
        _ if is_media && !essence.ends_with("xml") => format!("a file of type {essence}"),
        _ if controls > 2 + start.len() / 50 => "binary data".into(),
        _ => return None,
    })
}

/// One kind of line end, and no colour codes or other controls for a terminal to obey.
fn clean(text: &str) -> String {
    let mut text = text.replace("\r\n", "\n").replace(['\r', '\x0c'], "\n");
    if let Some((start, coloured)) = text.split_once("\x1b[") {
        let uncoloured = coloured.split("\x1b[").map(|run| {
            let rest = run.trim_start_matches(|each: char| each.is_ascii_digit() || each == ';');
            rest.strip_prefix('m').unwrap_or(run)
        });
        text = std::iter::once(start).chain(uncoloured).collect();
    }
    text.retain(|character| !character.is_control() || matches!(character, '\n' | '\t'));
    text.trim_start_matches('\n').trim_end().to_owned()
}

/// JSON is kept as it was written: parsing it would round numbers and drop repeated keys.
fn fenced_json(json: &str) -> String {
    let fence = fence(json, 3);
    format!("{fence}json\n{json}\n{fence}")
}
