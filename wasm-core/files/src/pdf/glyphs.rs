//! Measures the glyphs of a string as it is shown, and finds the text of each.

use std::f64::consts::FRAC_PI_2;

use hayro::{
    hayro_interpret::{
        font::{self, GlyphRun, PositionedGlyph},
        hayro_cmap::{BfString, WritingMode},
    },
    kurbo::{Affine, Point, Vec2},
};

/// What stands for a glyph that its font does not name.
pub const UNNAMED: &str = "\u{fffd}";

/// The units of a glyph's own space.
const EM: f64 = 1000.0;
/// In sizes of the text: the most that the letters of one word are set apart, and the most that a pair is kerned.
const WIDEST_TRACKING: f64 = 0.3;
const WIDEST_KERN: f64 = 0.12;
const NARROWEST_SPACE: f64 = 0.2;

/// It is measured along the text's own direction, which a turned page changes.
pub struct Glyph {
    pub text: String,
    pub left: f64,
    pub baseline: f64,
    pub size: f64,
    pub width: f64,
    /// In quarters of a circle.
    pub turn: u8,
    pub follows_space: bool,
    /// As a watermark is.
    pub is_askew: bool,
    /// As the paper has it.
    pub middle: (f64, f64),
}

/// Spaces too. A page that `draws_spaces` does not part its words by gaps alone, as TeX does.
pub fn of(run: &GlyphRun, to_paper: Affine, draws_spaces: bool) -> Vec<Glyph> {
    let is_vertical = run.writing_mode() == WritingMode::Vertical;
    let stretch = |glyph: &PositionedGlyph| axes(glyph.transform()).0.length();
    // A font that stands in for a missing one stretches each glyph to a width that its advance already has.
    let is_stand_in = run.glyphs().windows(2).any(|pair| stretch(&pair[0]) != stretch(&pair[1]));
    let may_be_stand_in = matches!(run.glyphs(), [only] if !has_font_file(only));
    let is_latin = 2 * run.glyphs().iter().filter(|glyph| glyph.char_code() < 128).count() >= run.glyphs().len();
    let measured = |glyph: &PositionedGlyph| {
        let matrix = to_paper * glyph.transform();
        let ((along, up), origin) = (axes(matrix), matrix * Point::ZERO);
        let (origin, advance, up) = match advance_of(glyph) {
            _ if is_vertical => (origin + up * EM, -up * EM, along * EM),
            advance if is_stand_in || (may_be_stand_in && along.length() < up.length()) => {
                (origin, along.normalize() * up.length() * advance, up * EM)
            }
            advance => (origin, along * advance, up * EM),
        };
        let forward = if is_vertical { advance } else { along }.normalize();
        Glyph {
            text: text_of(glyph, is_latin),
            left: forward.dot(origin.to_vec2()),
            baseline: forward.cross(origin.to_vec2()),
            size: up.length(),
            width: advance.length(),
            turn: (forward.atan2() / FRAC_PI_2).round().rem_euclid(4.0) as u8,
            follows_space: false,
            is_askew: (forward.x * forward.y).abs() > 0.1,
            middle: (origin + advance / 2.0 + up / 3.0).into(),
        }
    };
    let mut glyphs: Vec<_> = run.glyphs().iter().map(measured).collect();
    let tracking = tracking(&glyphs, draws_spaces);
    glyphs.iter_mut().for_each(|glyph| glyph.width += tracking);
    glyphs
}

fn has_font_file(glyph: &font::Glyph) -> bool {
    !matches!(glyph, font::Glyph::Outline(shape) if shape.font_data().is_none())
}

fn axes(matrix: Affine) -> (Vec2, Vec2) {
    let [a, b, c, d, ..] = matrix.as_coeffs();
    (Vec2::new(a, b), Vec2::new(c, d))
}

fn advance_of(glyph: &font::Glyph) -> f64 {
    match glyph {
        font::Glyph::Outline(glyph) => glyph.advance_width(),
        font::Glyph::Type3(glyph) => glyph.advance_width(),
    }
    .map_or(0.0, f64::from)
}

fn text_of(glyph: &font::Glyph, is_latin: bool) -> String {
    match (glyph.as_unicode(), glyph) {
        (Some(BfString::String(text)), _) => text,
        (Some(BfString::Char(letter)), _) if !matches!(letter, '\0' | '\u{fffe}' | '\u{ffff}') => spelt_out(letter),
        (_, font::Glyph::Outline(shape)) => if shape.outline().is_empty() { " " } else { UNNAMED }.into(),
        (_, font::Glyph::Type3(_)) => tex_letter(glyph.char_code(), is_latin).map_or(UNNAMED.into(), spelt_out),
    }
}

/// TeX's bitmap fonts name no glyph. Those for other alphabets use the codes of the accented letters for theirs.
fn tex_letter(code: u32, is_latin: bool) -> Option<char> {
    match char::from_u32(code)? {
        '\x0b'..='\x0f' => char::from_u32('ﬀ' as u32 + code - 0x0b),
        '\x1b'..='\x1f' => char::from_u32('ﬀ' as u32 + code - 0x1b),
        letter @ ' '..='~' => Some(letter),
        'ÿ' => is_latin.then_some('ß'),
        letter @ 'À'..='þ' => is_latin.then_some(letter),
        _ => None,
    }
}

fn spelt_out(letter: char) -> String {
    match letter {
        'ﬀ' => "ff".into(),
        'ﬁ' => "fi".into(),
        'ﬂ' => "fl".into(),
        'ﬃ' => "ffi".into(),
        'ﬄ' => "ffl".into(),
        // A soft hyphen that is drawn has become a hard one.
        '\u{ad}' => "-".into(),
        _ => letter.into(),
    }
}

/// The gap that nearly every two glyphs have between them, if they are spaced out.
fn tracking(glyphs: &[Glyph], draws_spaces: bool) -> f64 {
    let mut gaps: Vec<_> = glyphs.windows(2).map(|pair| pair[1].left - pair[0].left - pair[0].width).collect();
    gaps.sort_by(f64::total_cmp);
    let Some(&usual) = gaps.get(gaps.len().saturating_sub(1) / 2) else { return 0.0 };
    let size = glyphs[0].size;
    let is_even = usual - gaps[gaps.len() / 5] < WIDEST_KERN * size;
    let letters = glyphs.iter().filter(|glyph| glyph.text.starts_with(char::is_alphabetic)).count();
    let widest = match letters {
        _ if draws_spaces || glyphs.iter().any(|glyph| glyph.text == " ") => 1.5 * WIDEST_TRACKING,
        4.. if 4 * letters >= 3 * glyphs.len() => WIDEST_TRACKING,
        _ if gaps.len() > 1 => NARROWEST_SPACE,
        _ => 0.0,
    };
    if is_even && (0.0..=widest * size).contains(&usual) { usual.min(WIDEST_TRACKING * size) } else { 0.0 }
}
