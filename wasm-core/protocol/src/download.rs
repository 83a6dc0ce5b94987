//! Files that a task's actions made the browser download.

use percent_encoding::percent_decode_str;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::journal::Stored;

/// The largest download that Gannet takes a copy of.
pub const MAX_DOWNLOAD_BYTES: usize = gannet_page::reader::MAX_PAGE_BYTES;

const LONGEST_NAME: usize = 160;

/// `Held` is how the bytes are had: in the journal, as a file beside it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Download<Held = Stored> {
    /// In the journal, unique within its chat.
    pub name: String,
    /// The address that gave it, or the page that made it. Its content is that site's.
    pub from: Url,
    pub content: Content<Held>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Content<Held = Stored> {
    Held(Held),
    /// The browser got it with a GET and shared no copy. It is loaded anew only if the model asks to read it.
    AtAddress,
    Missing(Missing),
}

/// Why Gannet has no copy.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Missing {
    #[error("it is larger than {} MB, the most that Gannet reads. Export less at a time", MAX_DOWNLOAD_BYTES >> 20)]
    TooLarge,
    #[error("Gannet reads only text, PDF, DOCX, XLSX, PPTX and EPUB files. Look for another format, such as CSV")]
    NotText,
    #[error("it answered a form, which Gannet never sends twice. If you need its content, ask the user to attach it")]
    Posted,
    #[error("the site does not give it out a second time. If you need its content, ask the user to attach it")]
    Withheld,
    #[error("the browser could not store a copy. Ask the user to free some disk space")]
    NotStored,
}

/// The headers of a response that may be a file.
#[derive(Debug, Clone, Default)]
pub struct Head {
    pub content_type: String,
    disposition: String,
    length: Option<u64>,
}

impl<Held> Download<Held> {
    pub fn held(&self) -> Option<&Held> {
        if let Content::Held(held) = &self.content { Some(held) } else { None }
    }
}

impl Head {
    pub fn of<'h>(headers: impl IntoIterator<Item = (&'h str, &'h str)>) -> Self {
        let mut head = Self::default();
        for (name, value) in headers {
            match name.to_ascii_lowercase().as_str() {
                "content-type" => head.content_type = value.to_owned(),
                "content-disposition" => head.disposition = value.to_owned(),
                "content-length" => head.length = value.trim().parse().ok(),
                _ => {}
            }
        }
        head
    }

    pub fn is_attachment(&self) -> bool {
        self.disposition.trim_start().to_ascii_lowercase().starts_with("attachment")
    }

    /// Whether a browser would show it as a web page.
    pub fn is_page(&self) -> bool {
        !self.is_attachment() && self.content_type.to_ascii_lowercase().contains("html")
    }

    /// Whether browsers are sure to save it, and not to show it.
    pub fn is_saved(&self) -> bool {
        let content_type = self.content_type.to_ascii_lowercase();
        self.is_attachment()
            || ["csv", "tab-separated", "octet-stream", "officedocument", "epub"]
                .iter()
                .any(|kind| content_type.contains(kind))
    }

    pub fn has_length(&self) -> bool {
        self.length.is_some()
    }

    /// Why the body is not worth copying, as far as that shows beforehand.
    pub fn obstacle(&self) -> Option<Missing> {
        let content_type = self.content_type.to_ascii_lowercase();
        let kinds = ["image/", "audio/", "video/", "application/zip", "x-zip", "gzip", "opendocument"];
        if self.length.is_some_and(|length| length > MAX_DOWNLOAD_BYTES as u64) {
            Some(Missing::TooLarge)
        } else {
            kinds.iter().any(|kind| content_type.contains(kind)).then_some(Missing::NotText)
        }
    }

    /// The name that the server gives it (RFC 6266).
    pub fn name(&self) -> Option<String> {
        let value = |key: &str| {
            let start = self.disposition.to_ascii_lowercase().find(key)? + key.len();
            let rest = self.disposition[start..].trim_start();
            rest.strip_prefix('"').map_or(rest.split(';').next(), |quoted| quoted.split('"').next())
        };
        let encoded = value("filename*=").and_then(|value| value.splitn(3, '\'').nth(2));
        encoded.or_else(|| value("filename=")).map(decoded).filter(|name| !name.is_empty())
    }
}

/// What a file is called when only its address says.
pub fn name_in(url: &Url) -> String {
    url.path_segments().and_then(|mut segments| segments.next_back()).map(decoded).unwrap_or_default()
}

/// A short name on one line, numbered as browsers do if it `is_taken`.
pub fn free_name(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let words: Vec<_> = wanted.split(|each: char| each.is_whitespace() || each.is_control()).collect();
    let name: String = words.join(" ").chars().take(LONGEST_NAME).collect();
    let name = Some(name.trim()).filter(|name| !name.is_empty()).unwrap_or("download");
    let (stem, ending) = name.split_at(name.rfind('.').filter(|&dot| dot > 0).unwrap_or(name.len()));
    let numbered = (2_usize..).map(|number| format!("{stem} ({number}){ending}"));
    std::iter::once(name.to_owned()).chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
}

fn decoded(text: &str) -> String {
    percent_decode_str(text.trim()).decode_utf8_lossy().into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_servers_name_for_a_file_is_read_in_each_spelling() {
        for (disposition, name) in [
            ("attachment; filename=a.csv; size=3", Some("a.csv")),
            (r#"Attachment; FileName="May; June.csv""#, Some("May; June.csv")),
            ("attachment; filename=x.csv; filename*=UTF-8''%C3%B5un.csv", Some("õun.csv")),
            ("attachment; filename=\"", None),
            ("attachment", None),
        ] {
            assert_eq!(Head::of([("Content-Disposition", disposition)]).name().as_deref(), name, "{disposition}");
        }
    }

    #[test]
    fn a_name_is_one_line_and_never_one_that_is_taken() {
        let is_taken = |name: &str| ["a.csv", "a (2).csv", "download"].contains(&name);
        let names = ["a.csv", "b\n.csv ", ""].map(|wanted| free_name(wanted, is_taken));
        assert_eq!(names, ["a (3).csv", "b .csv", "download (2)"]);
    }
}
