//! A zip of XML parts, as office files and books are.

use std::io::{self, Cursor, Read};

use percent_encoding::percent_decode_str;
use roxmltree::{Node, ParsingOptions};
use url::Url;
use zip::ZipArchive;

use crate::FileError;

/// Of all but its pictures and media, which are never unpacked.
pub const MAX_UNPACKED_BYTES: u64 = 100 << 20;

const MEDIA: [&str; 16] =
    ["png", "jpg", "jpeg", "gif", "bmp", "tif", "tiff", "emf", "wmf", "webp", "mp3", "mp4", "wav", "mov", "ttf", "otf"];

pub struct Package<'b> {
    archive: ZipArchive<Cursor<&'b [u8]>>,
    /// One part may be asked for many times.
    allowance: u64,
}

impl<'b> Package<'b> {
    /// Measures each part, since the sizes that a zip states may be false.
    pub fn open(bytes: &'b [u8]) -> Result<Self, FileError> {
        let mut archive = ZipArchive::new(Cursor::new(bytes)).or(Err(FileError::Damaged))?;
        let mut left = MAX_UNPACKED_BYTES;
        for index in 0..archive.len() {
            let Ok(part) = archive.by_index(index) else { continue };
            if part.name().is_ok_and(|name| is_media(&name)) {
                continue;
            }
            let stated = part.size();
            let size = if stated > left {
                stated
            } else {
                io::copy(&mut part.take(left + 1), &mut io::sink()).unwrap_or(stated)
            };
            left = left.checked_sub(size).ok_or(FileError::UnpacksTooLarge)?;
        }
        Ok(Self { archive, allowance: MAX_UNPACKED_BYTES })
    }

    pub fn has(&self, path: &str) -> bool {
        self.archive.index_for_name(path).is_some()
    }

    pub fn bytes(&mut self, path: &str) -> Result<Vec<u8>, FileError> {
        let (part, mut bytes) = (self.archive.by_name(path).or(Err(FileError::Damaged))?, Vec::new());
        let size = part.take(self.allowance + 1).read_to_end(&mut bytes).or(Err(FileError::Damaged))?;
        self.allowance = self.allowance.checked_sub(size as u64).ok_or(FileError::UnpacksTooLarge)?;
        Ok(bytes)
    }

    pub fn text(&mut self, path: &str) -> Result<String, FileError> {
        Ok(gannet_page::html::encoding::decode(&self.bytes(path)?, None, None).into_owned())
    }
}

pub fn parse(xml: &str) -> Result<roxmltree::Document<'_>, FileError> {
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    roxmltree::Document::parse_with_options(xml, options).or(Err(FileError::Damaged))
}

/// An address for a part, against which the links in it resolve.
pub fn address_of(path: &str) -> Option<Url> {
    Url::parse("package:/").and_then(|root| root.join(path)).ok()
}

pub fn path_of(address: &Url) -> String {
    percent_decode_str(address.path().trim_start_matches('/')).decode_utf8_lossy().into_owned()
}

/// The path that a link in the part at `from` means.
pub fn resolve(from: &str, link: &str) -> Option<String> {
    Some(path_of(&address_of(from)?.join(link).ok()?))
}

/// By local names, since each format has several namespaces for the same thing.
pub trait Xml<'x>: Sized {
    fn name(self) -> &'x str;
    fn attr(self, name: &str) -> Option<&'x str>;
    fn child(self, name: &str) -> Option<Self>;
    fn all(self, name: &str) -> impl Iterator<Item = Self>;

    /// The `val` of the child with this name.
    fn value(self, name: &str) -> Option<&'x str> {
        self.child(name)?.attr("val")
    }
}

impl<'x> Xml<'x> for Node<'x, 'x> {
    fn name(self) -> &'x str {
        self.tag_name().name()
    }

    /// Where `id` and `r:id` stand together, the one with a namespace is the link.
    fn attr(self, name: &str) -> Option<&'x str> {
        let named = self.attributes().filter(|attribute| attribute.name() == name);
        named.max_by_key(|attribute| attribute.namespace().is_some()).map(|attribute| attribute.value())
    }

    fn child(self, name: &str) -> Option<Self> {
        self.children().find(|child| child.name() == name)
    }

    fn all(self, name: &str) -> impl Iterator<Item = Self> {
        self.descendants().filter(move |inner| inner.name() == name)
    }
}

fn is_media(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, ending)| MEDIA.iter().any(|kind| ending.eq_ignore_ascii_case(kind)))
}
