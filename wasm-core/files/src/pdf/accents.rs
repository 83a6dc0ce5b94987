//! Joins an accent that is drawn as a glyph of its own, as TeX draws them, to the letter that it stands over.

use unicode_normalization::UnicodeNormalization;

use super::glyphs::Glyph;

/// Each as it stands alone, and as it combines.
const ACCENTS: [(&str, char); 13] = [
    ("`", '\u{300}'),
    ("´", '\u{301}'),
    ("ˆ", '\u{302}'),
    ("˜", '\u{303}'),
    ("¯", '\u{304}'),
    ("˘", '\u{306}'),
    ("˙", '\u{307}'),
    ("¨", '\u{308}'),
    ("˚", '\u{30a}'),
    ("˝", '\u{30b}'),
    ("ˇ", '\u{30c}'),
    ("¸", '\u{327}'),
    ("˛", '\u{328}'),
];

pub fn set_on_letters(mut glyphs: Vec<Glyph>) -> Vec<Glyph> {
    glyphs.dedup_by(|next, last| {
        if let Some(text) = accented(next, last) {
            (last.left, last.baseline, last.width, last.size) = (next.left, next.baseline, next.width, next.size);
            last.text = text;
            return true;
        }
        accented(last, next).map(|text| last.text = text).is_some()
    });
    glyphs
}

fn accented(letter: &Glyph, accent: &Glyph) -> Option<String> {
    let (_, mark) = ACCENTS.iter().find(|(alone, _)| *alone == accent.text)?;
    let is_over = (letter.left..letter.left + letter.width).contains(&(accent.left + accent.width / 2.0))
        && (accent.baseline - letter.baseline).abs() < 0.7 * letter.size;
    // An i gives up its dot for an accent.
    (is_over && letter.text.starts_with(char::is_alphabetic))
        .then(|| letter.text.replace('ı', "i").chars().chain([*mark]).nfc().collect())
}
