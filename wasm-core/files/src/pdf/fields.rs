//! What has been filled into a page's form or typed onto it, which is no part of the page's own drawing.

use pdf_extract::{Dictionary, Document, Object, ObjectId, decode_text_string};

use super::{bounds::Bounds, lineage};

/// Of a list's options and of those chosen, so that matching them stays cheap.
const MOST_OPTIONS: usize = 500;
/// Of an annotation's flags, and of a field's.
const HIDDEN: i64 = 1 << 1 | 1 << 5;
const PASSWORD: i64 = 1 << 13;
const PUSH_BUTTON: i64 = 1 << 16;

pub struct Field {
    pub text: String,
    pub place: Bounds,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Entry,
    Tick,
    Note,
}

pub fn filled(pdf: &Document, page: ObjectId, paper: Bounds) -> Vec<Field> {
    let field = |note: &Object| {
        let note = pdf.dereference(note).ok()?.1.as_dict().ok()?;
        let place = Bounds::listed(note.get_deref(b"Rect", pdf).ok()?).filter(|place| place.meets(paper))?;
        let (kind, value) = value_of(note, pdf)?;
        let text = value.split_whitespace().collect::<Vec<_>>().join(" ");
        (!text.is_empty()).then_some(Field { text, place, kind })
    };
    // The library's own list leaves out those that are written in place.
    let notes = pdf.get_dictionary(page).and_then(|page| page.get_deref(b"Annots", pdf)?.as_array());
    notes.into_iter().flatten().filter_map(field).collect()
}

fn value_of(note: &Dictionary, pdf: &Document) -> Option<(Kind, String)> {
    let inherited = |key: &[u8]| lineage::inherited(key, note, pdf);
    let name = |key| inherited(key)?.as_name().ok();
    let has = |key, flags| inherited(key).and_then(|it: &Object| it.as_i64().ok()).is_some_and(|it| it & flags != 0);
    match (name(b"Subtype")?, name(b"FT")) {
        _ if has(b"F", HIDDEN) || has(b"Ff", PASSWORD | PUSH_BUTTON) => None,
        (b"Widget", Some(b"Btn")) => {
            Some((Kind::Tick, if name(b"AS").is_some_and(|it| it != b"Off") { "☑" } else { "☐" }.into()))
        }
        (b"Widget", Some(b"Ch")) => Some((Kind::Entry, chosen(inherited(b"V")?, inherited(b"Opt")))),
        (b"Widget", _) => Some((Kind::Entry, text_of(inherited(b"V")?)?)),
        (b"FreeText", _) => Some((Kind::Note, text_of(inherited(b"Contents")?)?)),
        _ => None,
    }
}

/// An option may be a pair: the code that is stored, and the words that are shown.
fn chosen(value: &Object, options: Option<&Object>) -> String {
    let options = options.and_then(|it| it.as_array().ok()).map_or(&[][..], Vec::as_slice);
    let shown = |code: &Object| {
        let mut pairs = options.iter().take(MOST_OPTIONS).filter_map(|option| option.as_array().ok());
        let pair = pairs.find(|pair| pair.first().is_some_and(|it| it.as_str().ok() == code.as_str().ok()));
        text_of(pair.and_then(|pair| pair.get(1)).unwrap_or(code))
    };
    let codes = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    codes.iter().take(MOST_OPTIONS).filter_map(shown).collect::<Vec<_>>().join(", ")
}

/// The library drops the line breaks of a plain string, which would glue its words.
fn text_of(string: &Object) -> Option<String> {
    let bytes = string.as_str().ok()?;
    if bytes.starts_with(b"\xfe\xff") {
        return decode_text_string(string).ok();
    }
    let spaced: Vec<u8> = bytes.iter().map(|byte| if byte.is_ascii_whitespace() { b' ' } else { *byte }).collect();
    decode_text_string(&Object::string_literal(spaced)).ok()
}
