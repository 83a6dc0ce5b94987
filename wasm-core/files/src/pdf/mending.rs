//! Rewrites what the PDF library gets wrong into what it gets right.

use pdf_extract::{
    Dictionary, Document, Object, Stream,
    content::{Content, Operation},
    decode_text_string,
};

use super::{
    direction::has_right_to_left,
    ink::{Ink, SolidStates},
};

/// What the library does not tell, the canvas learns from a filled path to one of these points.
/// A form is put here, since the library draws each as if it stood alone.
pub const FORM_BEGINS: i32 = -9_000_001;
pub const FORM_ENDS: i32 = -9_000_002;
/// The text between these shows only on a ground.
pub const PALE_BEGINS: i32 = -9_000_003;
pub const PALE_ENDS: i32 = -9_000_004;
/// The path up to one of these hides what is under it, in white or in a colour.
pub const WHITES_OUT: i32 = -9_000_005;
pub const BLOTS: i32 = -9_000_006;
/// The path up to this is stroked as well as filled.
pub const OUTLINED: i32 = -9_000_007;
/// The glyphs between these stand for the characters whose codes the path up to the first passes through.
pub const SPELLING_BEGINS: i32 = -9_000_008;
pub const SPELLING_ENDS: i32 = -9_000_009;

/// In characters: a ligature with its vowel signs.
const LONGEST_SPELLING: usize = 8;
const MOST_GLYPHS: i64 = 1 << 16;
/// A shading fills all that is not clipped.
const EVERYWHERE: [i32; 4] = [-1_000_000, -1_000_000, 2_000_000, 2_000_000];

pub fn mend(pdf: &mut Document) {
    list_widths(pdf);
    let solid_states = SolidStates::of(pdf);
    for form in forms(pdf) {
        let content = form.get_plain_content().unwrap_or_default();
        let matrix = form.dict.get(b"Matrix").and_then(Object::as_array).ok().filter(|it| it.len() == 6);
        let placing = Content { operations: Vec::from_iter(matrix.map(|it| Operation::new("cm", it.clone()))) };
        let content = rewritten(&content, true, &solid_states).unwrap_or(content);
        form.set_plain_content([placing.encode().unwrap_or_default(), content].join(&b'\n'));
    }
    for page in pdf.get_pages().into_values() {
        let content = pdf.get_page_content(page).ok();
        if let Some(content) = content.and_then(|content| rewritten(&content, false, &solid_states)) {
            let stream = pdf.add_object(Stream::new(Dictionary::new(), content));
            pdf.get_dictionary_mut(page).map(|page| page.set("Contents", stream)).ok();
        }
    }
}

fn forms(pdf: &mut Document) -> impl Iterator<Item = &mut Stream> {
    let streams = pdf.objects.values_mut().filter_map(|object| object.as_stream_mut().ok());
    streams.filter(|stream| stream.dict.get(b"Subtype").and_then(Object::as_name).is_ok_and(|kind| kind == b"Form"))
}

/// It misreads a width that is given for a range of glyphs, which puts spaces into words.
fn list_widths(pdf: &mut Document) {
    let listed = |font: &Object| {
        let mut rest = &font.as_dict().ok()?.get_deref(b"W", pdf).ok()?.as_array().ok()?[..];
        let (mut lists, mut left) = (Vec::new(), MOST_GLYPHS);
        while let [first, second, after @ ..] = rest {
            let (widths, more) = match (pdf.dereference(second).ok()?.1, after) {
                (Object::Integer(last), [width, more @ ..]) => {
                    let count = last.checked_sub(first.as_i64().ok()?)?.saturating_add(1).clamp(0, left);
                    left -= count;
                    (vec![width.clone(); count as usize].into(), more)
                }
                (widths, more) => (widths.clone(), more),
            };
            lists.extend([first.clone(), widths]);
            rest = more;
        }
        Some(lists)
    };
    let fonts: Vec<_> = pdf.objects.iter().filter_map(|(id, font)| Some((*id, listed(font)?))).collect();
    for (id, widths) in fonts {
        pdf.get_dictionary_mut(id).map(|font| font.set("W", widths)).ok();
    }
}

/// The joined shapes of Arabic letters often have no code in their font, and are named only here.
fn spelling(properties: &Object) -> Option<String> {
    let text = decode_text_string(properties.as_dict().ok()?.get(b"ActualText").ok()?).ok()?;
    (has_right_to_left(&text) && text.chars().count() <= LONGEST_SPELLING).then_some(text)
}

/// It passes over `'` and `"` in silence, and reports no fill but `f`. Afterwards every `f` is a mark or a ground.
fn rewritten(content: &[u8], is_form: bool, solid_states: &SolidStates) -> Option<Vec<u8>> {
    let operations = Content::decode(content).ok()?.operations;
    // A scan's text may be a form of its own, beside the picture.
    let has_pictures = is_form || operations.iter().any(|it| matches!(&*it.operator, "Do" | "BI"));
    let with = |operator, operand: &Object| Operation::new(operator, vec![operand.clone()]);
    let bare = |operator| Operation::new(operator, Vec::new());
    let ground = |place: [i32; 4]| vec![Operation::new("re", place.map(Object::from).into()), bare("f")];
    let point = |operator, x: i32| Operation::new(operator, vec![x.into(), 0.into()]);
    let mark = |x| vec![point("m", x), bare("f")];
    let (mut ink, mut is_spelling) = (Ink::new(solid_states, is_form), false);
    let mended = |operation: Operation| {
        ink.follow(&operation);
        let inked = |text: Vec<Operation>| {
            if ink.leaves_no_mark(has_pictures) { [mark(PALE_BEGINS), text, mark(PALE_ENDS)].concat() } else { text }
        };
        match (&*operation.operator, &operation.operands[..]) {
            ("Tj" | "TJ", _) => inked(vec![operation]),
            ("'", [text]) => inked(vec![bare("T*"), with("Tj", text)]),
            ("\"", [words, letters, text]) => {
                inked(vec![with("Tw", words), with("Tc", letters), bare("T*"), with("Tj", text)])
            }
            (paint @ ("f" | "F" | "f*" | "B" | "B*" | "b" | "b*"), _) => {
                let outline = Vec::from_iter(paint.starts_with(['B', 'b']).then(|| point("m", OUTLINED)));
                match (ink.is_opaque(), ink.is_white()) {
                    (true, true) => [outline, mark(WHITES_OUT)].concat(),
                    (true, false) => [outline, mark(BLOTS)].concat(),
                    (false, true) => vec![bare(if outline.is_empty() { "n" } else { "S" })],
                    (false, false) => [outline, mark(0)].concat(),
                }
            }
            ("s", _) => vec![bare("h"), bare("S")],
            ("BDC", [_, properties]) => spelling(properties).map_or(Vec::new(), |text| {
                is_spelling = true;
                text.chars().map(|letter| point("l", letter as i32)).chain(mark(SPELLING_BEGINS)).collect()
            }),
            ("EMC", _) if std::mem::take(&mut is_spelling) => mark(SPELLING_ENDS),
            ("sh", _) => ground(EVERYWHERE),
            ("Do", _) => [ground([0, 0, 1, 1]), mark(FORM_BEGINS), vec![operation], mark(FORM_ENDS)].concat(),
            // An inline picture would not be written back as it was read.
            ("BI", _) => ground([0, 0, 1, 1]),
            _ => vec![operation],
        }
    };
    Content { operations: operations.into_iter().flat_map(mended).collect::<Vec<_>>() }.encode().ok()
}
