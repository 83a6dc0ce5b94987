//! The text of a string that is no part of a page's drawing, such as a title or a field's value.

use lopdf::{Object, decode_text_string};

/// The library drops the line breaks of a plain string, which would glue its words.
pub fn text_of(string: &[u8]) -> Option<String> {
    let is_plain = !string.starts_with(b"\xfe\xff");
    let spaced = string.iter().map(|&byte| if is_plain && byte.is_ascii_whitespace() { b' ' } else { byte });
    decode_text_string(&Object::string_literal(Vec::from_iter(spaced))).ok()
}
