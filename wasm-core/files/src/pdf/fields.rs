//! What has been filled into a page's form or typed onto it, which is no part of the page's own drawing.

use hayro::hayro_syntax::{
    object::{Array, Dict, Object, Rect},
    page::Page,
};

use super::{bounds::Bounds, canvas, strings};

/// Of a list's options and of those chosen, so that matching them stays cheap.
const MOST_OPTIONS: usize = 500;
/// A field's parents may go round in a circle.
const MOST_PARENTS: usize = 24;
/// Of an annotation's flags, and of a field's.
const HIDDEN: i32 = 1 << 1 | 1 << 5;
const PASSWORD: i32 = 1 << 13;
const PUSH_BUTTON: i32 = 1 << 16;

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

pub fn filled(page: &Page) -> Vec<Field> {
    let paper = Bounds::from(canvas::paper(page));
    let field = |note: Dict| {
        let place = note.get::<Rect>("Rect").map(Bounds::from).filter(|place| place.meets(paper))?;
        let (kind, value) = value_of(note)?;
        let text = value.split_whitespace().collect::<Vec<_>>().join(" ");
        (!text.is_empty()).then_some(Field { text, place, kind })
    };
    page.raw().get::<Array>("Annots").iter().flat_map(Array::filter_iter).filter_map(field).collect()
}

fn value_of(note: Dict) -> Option<(Kind, String)> {
    let lineage: Vec<Dict> = std::iter::successors(Some(note), |last| last.get("Parent")).take(MOST_PARENTS).collect();
    let inherited = |key: &str| lineage.iter().find_map(|node| node.get::<Object>(key));
    let name = |key| inherited(key)?.into_name();
    let has = |key, flags| inherited(key).and_then(Object::into_i32).is_some_and(|it| it & flags != 0);
    match (&*name("Subtype")?, name("FT").as_deref()) {
        _ if has("F", HIDDEN) || has("Ff", PASSWORD | PUSH_BUTTON) => None,
        (b"Widget", Some(b"Btn")) => {
            Some((Kind::Tick, if name("AS").is_some_and(|it| &*it != b"Off") { "☑" } else { "☐" }.into()))
        }
        (b"Widget", Some(b"Ch")) => Some((Kind::Entry, chosen(inherited("V")?, inherited("Opt")))),
        (b"Widget", _) => Some((Kind::Entry, text_of(inherited("V")?)?)),
        (b"FreeText", _) => Some((Kind::Note, text_of(inherited("Contents")?)?)),
        _ => None,
    }
}

/// An option may be a pair: the code that is stored, and the words that are shown.
fn chosen(value: Object, options: Option<Object>) -> String {
    let options = options.into_iter().flat_map(items);
    let pairs: Vec<Vec<String>> = options.map(|pair| items(pair).into_iter().filter_map(text_of).collect()).collect();
    let shown = |code: String| {
        let pair = pairs.iter().find(|pair| pair.first() == Some(&code));
        pair.and_then(|pair| pair.get(1).cloned()).unwrap_or(code)
    };
    items(value).into_iter().filter_map(text_of).map(shown).collect::<Vec<_>>().join(", ")
}

/// A list of one may be written as that one.
fn items(list: Object) -> Vec<Object> {
    match list {
        Object::Array(list) => list.iter().take(MOST_OPTIONS).collect(),
        one => vec![one],
    }
}

fn text_of(string: Object) -> Option<String> {
    strings::text_of(&string.into_string()?)
}
