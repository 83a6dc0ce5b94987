//! Recovers the annotations that the library drops for a stray word in them, which viewers pass over.

use memchr::memmem;
use pdf_extract::{Dictionary, Document, Object, content::Content, xref::XrefEntry};

/// In bytes.
const LONGEST_NOTE: usize = 8192;
const MOST_NOTES: usize = 1000;
const KEYS: [&str; 4] = ["Subtype", "Rect", "Contents", "F"];

pub fn notes(pdf: &mut Document, file: &[u8]) {
    let lost = pdf.reference_table.entries.iter().filter_map(|(number, entry)| match *entry {
        XrefEntry::Normal { offset, generation } => Some(((*number, generation), offset as usize)),
        _ => None,
    });
    // The strings of an encrypted file would be noise.
    let lost = lost.filter(|(id, _)| pdf.encryption_state.is_none() && !pdf.objects.contains_key(id)).take(MOST_NOTES);
    let found: Vec<_> = lost.filter_map(|(id, offset)| Some((id, note(file.get(offset..)?)?.into()))).collect();
    pdf.objects.extend(found);
}

/// Read as drawing instructions, the stray words are operators, and the keys and values their operands.
fn note(object: &[u8]) -> Option<Dictionary> {
    let object = &object[..memmem::find(&object[..object.len().min(LONGEST_NOTE)], b"endobj")?];
    let entries = object.get(memmem::find(object, b"<<")? + 2..memmem::rfind(object, b">>")?)?;
    let operations = Content::decode(&[entries, b" end"].concat()).ok()?.operations;
    let words: Vec<Object> = operations.into_iter().flat_map(|operation| operation.operands).collect();
    let entry = |key: &'static str| Some((key, words.windows(2).find(|pair| pair[0] == key.into())?[1].clone()));
    let note: Dictionary = KEYS.into_iter().filter_map(entry).collect();
    note.get(b"Subtype").is_ok_and(|kind| *kind == "FreeText".into()).then_some(note)
}
