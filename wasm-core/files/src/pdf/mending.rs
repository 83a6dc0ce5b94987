//! Rewrites what the PDF library gets wrong into what it gets right.

use pdf_extract::{
    Dictionary, Document, Object, Stream,
    content::{Content, Operation},
};

/// The library draws each form as if it stood alone. A path to one of these points tells the typesetter
/// where a form is put, and that it has ended.
pub const FORM_BEGINS: i32 = -9_000_001;
pub const FORM_ENDS: i32 = -9_000_002;

const MOST_GLYPHS: i64 = 1 << 16;

pub fn mend(pdf: &mut Document) {
    list_widths(pdf);
    let has_text = |form: &Stream| form.get_plain_content().is_ok_and(|it| memchr::memmem::find(&it, b"BT").is_some());
    let marks_forms = forms(pdf).any(|form| has_text(form));
    for form in forms(pdf) {
        let content = form.get_plain_content().unwrap_or_default();
        let matrix = form.dict.get(b"Matrix").and_then(Object::as_array).ok().filter(|it| marks_forms && it.len() == 6);
        let placing = Content { operations: Vec::from_iter(matrix.map(|it| Operation::new("cm", it.clone()))) };
        let content = rewritten(&content, marks_forms).unwrap_or(content);
        form.set_plain_content([placing.encode().unwrap_or_default(), content].join(&b'\n'));
    }
    for page in pdf.get_pages().into_values() {
        if let Some(content) = pdf.get_page_content(page).ok().and_then(|content| rewritten(&content, marks_forms)) {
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

/// It passes over `'` and `"` in silence. `None` if there is nothing to rewrite.
fn rewritten(content: &[u8], marks_forms: bool) -> Option<Vec<u8>> {
    (marks_forms || memchr::memchr2(b'\'', b'"', content).is_some()).then_some(())?;
    let operations = Content::decode(content).ok()?.operations;
    operations.iter().find(|it| matches!(&*it.operator, "'" | "\"") || (marks_forms && it.operator == "Do"))?;
    let with = |operator, operand: &Object| Operation::new(operator, vec![operand.clone()]);
    let bare = |operator| Operation::new(operator, Vec::new());
    let mark = |point: i32| Operation::new("m", vec![point.into(), 0.into()]);
    let mended = |Operation { operator, operands }| match (&*operator, &operands[..]) {
        ("'", [text]) => vec![bare("T*"), with("Tj", text)],
        ("\"", [words, letters, text]) => vec![with("Tw", words), with("Tc", letters), bare("T*"), with("Tj", text)],
        ("Do", [name]) => vec![mark(FORM_BEGINS), bare("f"), with("Do", name), mark(FORM_ENDS), bare("f")],
        // An inline picture would not be written back as it was read.
        ("BI", _) => Vec::new(),
        _ => vec![Operation { operator, operands }],
    };
    Content { operations: operations.into_iter().flat_map(mended).collect::<Vec<_>>() }.encode().ok()
}
