//! One model of a web page, and its two views.
//!
//! Fetched bytes, a live tab and a background render all become a [`Document`]. The [`reader`]
//! prints it as Markdown, and the [`snapshot`] as an accessibility tree with refs.

pub mod aria;
pub mod capture;
pub mod document;
pub mod facts;
pub mod html;
pub mod matching;
pub mod passages;
pub mod reader;
pub mod secrets;
pub mod snapshot;
pub mod tokens;

pub use document::Document;
pub use reader::{Reading, records};
pub use snapshot::{Handle, Locator, Recollection, Ref, Refs, Snapshot};
