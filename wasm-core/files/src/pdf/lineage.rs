//! Pages and form fields take what they do not say themselves from their parents.

use pdf_extract::{Dictionary, Document, Object};

/// Parents may go round in a circle.
pub const LONGEST: usize = 24;

/// The node itself comes first.
pub fn of<'p>(node: &'p Dictionary, pdf: &'p Document) -> impl Iterator<Item = &'p Dictionary> {
    std::iter::successors(Some(node), |last| pdf.get_dict_in_dict(last, b"Parent").ok()).take(LONGEST)
}

pub fn inherited<'p>(key: &[u8], node: &'p Dictionary, pdf: &'p Document) -> Option<&'p Object> {
    of(node, pdf).find_map(|node| node.get_deref(key, pdf).ok())
}
