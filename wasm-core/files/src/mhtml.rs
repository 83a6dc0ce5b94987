//! A page that a browser has saved as one file, with its style sheets.

use gannet_page::{html::Linked, reader};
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
    let page = parts("text/html").next().ok_or(FileError::Damaged)?;
    let (markup, content_type) =
        (page.get_body_raw().or(Err(FileError::Damaged))?, page.headers.get_first_value("Content-Type"));
    Ok(reader::open(&markup, content_type.as_deref(), address_of(page), &linked)?.into())
}

fn address_of(part: &ParsedMail) -> Option<Url> {
    let by_id = || Some(format!("cid:{}", part.headers.get_first_value("Content-ID")?.trim_matches(['<', '>'])));
    part.headers.get_first_value("Content-Location").or_else(by_id)?.parse().ok()
}
