//! Text from models and pages, made safe to show and to save.

pub mod csv;
mod formula;
mod highlight;
mod links;
mod tree;

pub use highlight::Token;
pub use links::{citations, web_address};
pub use tree::{Align, Node, Tag, doubt_links, mark, parse, text_of};
