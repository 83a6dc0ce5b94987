//! What has been filled into a page's form, which is no part of the page's own drawing.

use pdf_extract::{Dictionary, Document, Object, ObjectId, decode_text_string};

use super::spans::Span;

const SIZE: f64 = 10.0;
const MAX_DEPTH: usize = 16;
/// Of an annotation's flags, and of a field's.
const HIDDEN: i64 = 1 << 1 | 1 << 5;
const PASSWORD: i64 = 1 << 13;
const PUSH_BUTTON: i64 = 1 << 16;

/// As if drawn after so many others.
pub fn filled(pdf: &Document, page: ObjectId, drawn: usize) -> Vec<Span> {
    let span = |note: &Dictionary| {
        let corners = note.get_deref(b"Rect", pdf).ok()?.as_array().ok()?;
        let corner = |index: usize| corners.get(index)?.as_float().ok().map(f64::from);
        let (left, bottom, top) = (corner(0)?.min(corner(2)?), corner(1)?.min(corner(3)?), corner(1)?.max(corner(3)?));
        let text = value_of(note, pdf)?.split_whitespace().collect::<Vec<_>>().join(" ");
        let right = (left + 0.5 * SIZE * text.chars().count() as f64).min(corner(0)?.max(corner(2)?));
        let baseline = ((top + bottom) / 2.0).max(top - 2.0 * SIZE) - 0.35 * SIZE;
        (!text.is_empty()).then_some(Span { text, size: SIZE, baseline, left, right, turn: 0, drawn })
    };
    pdf.get_page_annotations(page).unwrap_or_default().into_iter().filter_map(span).collect()
}

fn value_of(note: &Dictionary, pdf: &Document) -> Option<String> {
    let lineage = || std::iter::successors(Some(note), |last| pdf.get_dict_in_dict(last, b"Parent").ok());
    let inherited = |key: &[u8]| lineage().take(MAX_DEPTH).find_map(|field| field.get_deref(key, pdf).ok());
    let name = |key| inherited(key)?.as_name().ok();
    let has = |key, flags| inherited(key).and_then(|it: &Object| it.as_i64().ok()).is_some_and(|it| it & flags != 0);
    match (name(b"Subtype")?, name(b"FT")) {
        _ if has(b"F", HIDDEN) || has(b"Ff", PASSWORD | PUSH_BUTTON) => None,
        (b"Widget", Some(b"Btn")) => Some(if name(b"AS").is_some_and(|it| it != b"Off") { "☑" } else { "☐" }.into()),
        (b"Widget", _) => decode_text_string(inherited(b"V")?).ok(),
        (b"FreeText", _) => decode_text_string(inherited(b"Contents")?).ok(),
        _ => None,
    }
}
