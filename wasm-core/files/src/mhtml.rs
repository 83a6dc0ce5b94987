//! A page that a browser has saved as one file, with its style sheets and frames.

use std::collections::HashSet;

use gannet_page::{
    Reading,
    document::Node,
    facts::Flags,
    html::Linked,
    reader::{self, Opened},
};
use mailparse::{MailHeaderMap, ParsedMail};
use url::Url;

use crate::{Content, FileError};

const LONGEST_HEAD: usize = 8192;

pub fn is_mhtml(bytes: &[u8]) -> bool {
    let head = mailparse::parse_headers(&bytes[..bytes.len().min(LONGEST_HEAD)]);
    let content_type = head.ok().and_then(|(headers, _)| headers.get_first_value("Content-Type"));
    bytes.first().is_some_and(u8::is_ascii_alphabetic)
        && content_type.is_some_and(|kind| kind.to_ascii_lowercase().starts_with("multipart/related"))
}

pub fn open(bytes: &[u8]) -> Result<Content, FileError> {
    let file = mailparse::parse_mail(bytes).or(Err(FileError::Damaged))?;
    let parts = |kind: &'static str| file.parts().filter(move |part| part.ctype.mimetype == kind);
    let linked: Linked =
        parts("text/css").filter_map(|part| Some((address_of(part)?, part.get_body().ok()?))).collect();
    let open = |part: &ParsedMail| {
        let (markup, kind) =
            (part.get_body_raw().or(Err(FileError::Damaged))?, part.headers.get_first_value("Content-Type"));
        Ok::<_, FileError>(reader::open(&markup, kind.as_deref(), address_of(part), &linked)?)
    };
    let page = match open(parts("text/html").next().ok_or(FileError::Damaged)?)? {
        Opened::Page(page) => page,
        text => return Ok(text.into()),
    };
    let is_seen = |node: &Node| !node.facts().flags.intersects(Flags::UNRENDERED | Flags::INVISIBLE);
    let frames = page.nodes().filter(|node| matches!(node.tag_name(), "iframe" | "frame")).filter(is_seen);
    let shown: HashSet<_> = frames.filter_map(|frame| frame.attribute_named("src")).collect();
    let is_shown = |part: &&ParsedMail| id_of(part).is_some_and(|id| shown.contains(&*id));
    let frames = parts("text/html").skip(1).filter(is_shown).filter_map(|part| match open(part) {
        Ok(Opened::Page(frame)) => Some(Reading::of(&frame).content).filter(|content| !content.is_empty()),
        _ => None,
    });
    let frames = frames.collect();
    Ok(Content::Framed(page, frames))
}

fn id_of(part: &ParsedMail) -> Option<String> {
    Some(format!("cid:{}", part.headers.get_first_value("Content-ID")?.trim_matches(['<', '>'])))
}

fn address_of(part: &ParsedMail) -> Option<Url> {
    part.headers.get_first_value("Content-Location").or_else(|| id_of(part))?.parse().ok()
}
