//! The reader view: a page as Markdown, in parts.

use serde::{Deserialize, Serialize};
use url::Url;

/// A page that has been read. It travels from the host and is stored in journals.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    pub url: Option<Url>,
    pub title: String,
}
