//! Decides a page's encoding as browsers do: byte order mark, header, `<meta>`, then detection.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252, X_USER_DEFINED};
use url::Url;

/// How far to look for a `<meta>`, and how much the detector reads.
const SAMPLE: usize = 64 * 1024;

/// The encoding that the bytes or their header state, which overrides anything in the markup.
pub fn stated(bytes: &[u8], content_type: Option<&str>) -> Option<&'static Encoding> {
    let mark = Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
    mark.or_else(|| charset_parameter(content_type?.as_bytes())).or_else(|| unmarked_utf16(bytes))
}

/// The encoding that a `<meta>` or an XML declaration names.
pub fn declared(bytes: &[u8]) -> Option<&'static Encoding> {
    let sample = &bytes[..bytes.len().min(SAMPLE)];
    let encoding = Prescan(sample).run().or_else(|| xml_declaration(sample))?;
    // A declaration that could be read as ASCII is not in UTF-16.
    Some(if encoding == X_USER_DEFINED { WINDOWS_1252 } else { encoding.output_encoding() })
}

/// A guess from the bytes, helped by the site's country.
pub fn detected(bytes: &[u8], url: Option<&Url>) -> &'static Encoding {
    if is_utf8(bytes) && !bytes.contains(&0x1b) {
        return UTF_8;
    }
    let rest = &bytes[Encoding::iso_2022_jp_ascii_valid_up_to(bytes)..];
    let sample = &bytes[..bytes.len() - rest.len().saturating_sub(SAMPLE)];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Allow);
    detector.feed(sample, sample.len() == bytes.len());
    let country = url.and_then(Url::domain).and_then(|domain| domain.rsplit('.').next());
    let country = country.filter(|label| label.bytes().all(|byte| byte.is_ascii_lowercase()));
    detector.guess(country.map(str::as_bytes), Utf8Detection::Allow)
}

/// An editor that saves a file in another encoding leaves its `<meta>` as it was.
pub(crate) fn is_stale(declared: &'static Encoding, bytes: &[u8]) -> bool {
    !bytes.is_ascii() && (declared == UTF_8) != is_utf8(bytes)
}

/// Allows for a few damaged characters among many sound ones.
fn is_utf8(bytes: &[u8]) -> bool {
    if std::str::from_utf8(bytes).is_ok() {
        return true;
    }
    let (mut sound, mut damaged) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        sound += chunk.valid().bytes().filter(|byte| *byte >= 0xc0).count();
        damaged += usize::from(!chunk.invalid().is_empty());
    }
    sound > 4 * damaged
}

/// Markup and Latin text in UTF-16 have a zero in every other byte.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let pairs = || bytes.chunks_exact(2).take(64);
    let zeros = |side: usize| pairs().filter(|pair| pair[side] == 0).count();
    match (zeros(0), zeros(1)) {
        (0, odd) if odd * 2 > pairs().count() => Some(UTF_16LE),
        (even, 0) if even * 2 > pairs().count() => Some(UTF_16BE),
        _ => None,
    }
}

fn xml_declaration(bytes: &[u8]) -> Option<&'static Encoding> {
    parameter(bytes.strip_prefix(b"<?xml")?.split(|byte| *byte == b'>').next()?, b"encoding")
}

fn charset_parameter(value: &[u8]) -> Option<&'static Encoding> {
    parameter(value, b"charset")
}

fn parameter(mut text: &[u8], name: &[u8]) -> Option<&'static Encoding> {
    let value = loop {
        text = after(text, name)?.trim_ascii_start();
        if let Some(value) = text.strip_prefix(b"=") {
            break value.trim_ascii_start();
        }
    };
    Encoding::for_label(match value {
        [quote @ (b'"' | b'\''), rest @ ..] => &rest[..memchr::memchr(*quote, rest)?],
        _ => value.split(|byte| byte.is_ascii_whitespace() || *byte == b';').next()?,
    })
}

fn after<'b>(bytes: &'b [u8], wanted: &[u8]) -> Option<&'b [u8]> {
    let start = bytes.windows(wanted.len()).position(|window| window.eq_ignore_ascii_case(wanted))?;
    Some(&bytes[start + wanted.len()..])
}

/// The HTML standard's "prescan a byte stream to determine its encoding".
struct Prescan<'b>(&'b [u8]);

impl<'b> Prescan<'b> {
    fn run(mut self) -> Option<&'static Encoding> {
        loop {
            self.0 = after(self.0, b"<")?;
            match self.0 {
                [b'!', b'-', b'-', ..] => self.0 = after(self.0, b"-->")?,
                [first, ..] | [b'/', first, ..] if first.is_ascii_alphabetic() => {
                    let tag = self.take(|byte| !byte.is_ascii_whitespace() && byte != b'>');
                    let attributes: Vec<_> = std::iter::from_fn(|| self.attribute()).collect();
                    self.0.first()?;
                    if let Some(encoding) = meta(&attributes).filter(|_| tag.eq_ignore_ascii_case(b"meta")) {
                        return Some(encoding);
                    }
                }
                [b'!' | b'/' | b'?', ..] => self.0 = after(self.0, b">")?,
                _ => {}
            }
        }
    }

    fn attribute(&mut self) -> Option<(&'b [u8], &'b [u8])> {
        self.take(|byte| byte.is_ascii_whitespace() || byte == b'/');
        self.0.first().filter(|byte| **byte != b'>')?;
        let name = self.take(|byte| !byte.is_ascii_whitespace() && !b"=/>".contains(&byte));
        self.0 = self.0.trim_ascii_start();
        let Some(rest) = self.0.strip_prefix(b"=") else { return Some((name, b"")) };
        self.0 = rest.trim_ascii_start();
        let [quote @ (b'"' | b'\''), rest @ ..] = self.0 else {
            return Some((name, self.take(|byte| !byte.is_ascii_whitespace() && byte != b'>')));
        };
        self.0 = rest;
        let value = self.take(|byte| byte != *quote);
        self.0 = self.0.get(1..)?;
        Some((name, value))
    }

    fn take(&mut self, wanted: impl Fn(u8) -> bool) -> &'b [u8] {
        let taken;
        (taken, self.0) = self.0.split_at(self.0.iter().take_while(|byte| wanted(**byte)).count());
        taken
    }
}

fn meta(attributes: &[(&[u8], &[u8])]) -> Option<&'static Encoding> {
    let value =
        |wanted: &[u8]| attributes.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|pair| pair.1);
    match value(b"charset") {
        Some(label) => Encoding::for_label(label),
        None if value(b"http-equiv")?.eq_ignore_ascii_case(b"content-type") => charset_parameter(value(b"content")?),
        None => None,
    }
}
