//! Bytes as text. `encoding_rs` decodes by the byte order mark or a label, and `chardetng` guesses without one.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, WINDOWS_1252, X_USER_DEFINED, mem::decode_latin1};
use html5ever::{
    TokenizerResult,
    buffer_queue::BufferQueue,
    tokenizer::{Token, TokenSink, TokenSinkResult, Tokenizer},
    tree_builder::TreeBuilder,
};
use mime::Mime;
use url::Url;

use super::tree::{Id, Tree};
use crate::document::name;

/// How far to look for a `<meta>`, and how much the detector reads after the leading ASCII.
const SAMPLE: usize = 64 * 1024;

/// The country in `url` helps the guess.
pub fn decode<'b>(bytes: &'b [u8], label: Option<&'static Encoding>, url: Option<&Url>) -> Cow<'b, str> {
    label.unwrap_or_else(|| guess(bytes, url)).decode(bytes).0
}

pub fn header_label(content_type: &str) -> Option<&'static Encoding> {
    let mime: Mime = content_type.trim().parse().ok()?;
    Encoding::for_label(mime.get_param(mime::CHARSET)?.as_str().as_bytes())
}

/// The first encoding that `html5ever` reports from a `<meta>`.
pub fn meta_label(bytes: &[u8]) -> Option<&'static Encoding> {
    let input = BufferQueue::default();
    input.push_back(decode_latin1(&bytes[..bytes.len().min(SAMPLE)]).as_ref().into());
    let tokenizer = Tokenizer::new(MetaOnly(TreeBuilder::new(Tree::new(""), Default::default())), Default::default());
    while let TokenizerResult::EncodingIndicator(label) = tokenizer.feed(&input) {
        if let Some(encoding) = Encoding::for_label(label.as_bytes()) {
            // What the HTML standard takes these labels to mean: a `<meta>` that reads as ASCII is not in UTF-16.
            return Some(if encoding == X_USER_DEFINED { WINDOWS_1252 } else { encoding.output_encoding() });
        }
    }
    None
}

fn guess(bytes: &[u8], url: Option<&Url>) -> &'static Encoding {
    let sample = &bytes[..bytes.len().min(Encoding::iso_2022_jp_ascii_valid_up_to(bytes) + SAMPLE)];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Allow);
    detector.feed(sample, sample.len() == bytes.len());
    let country = url.and_then(Url::domain).and_then(|domain| domain.rsplit('.').next());
    let country = country.filter(|label| label.bytes().all(|byte| byte.is_ascii_lowercase()));
    detector.guess(country.map(str::as_bytes), Utf8Detection::Allow)
}

/// Spares the tree builder the rest of the page, where it would also report `<link charset>`.
struct MetaOnly(TreeBuilder<Id, Tree>);

impl TokenSink for MetaOnly {
    type Handle = Id;

    fn process_token(&self, token: Token, line: u64) -> TokenSinkResult<Id> {
        match &token {
            Token::TagToken(tag) if tag.name == name!("meta") => self.0.process_token(token, line),
            _ => TokenSinkResult::Continue,
        }
    }
}
