//! Right-to-left text, which a PDF holds as it is shown. It is kept so until its lines are complete.

use unicode_bidi::{BidiClass, Level, ParagraphBidiInfo, bidi_class};
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use super::{glyphs::Glyph, spans::Span};

/// In characters. Longer text is reordered in pieces, which bounds the algorithm's time.
const LONGEST_LINE: usize = 1000;
/// On one letter.
const MOST_SIGNS: usize = 4;
const MIRRORED: [(char, char); 8] =
    [('(', ')'), ('[', ']'), ('{', '}'), ('<', '>'), ('«', '»'), ('‹', '›'), ('≤', '≥'), ('⟨', '⟩')];

/// In which most of a page is written.
#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    LeftToRight,
    RightToLeft,
}

impl Direction {
    pub fn of(glyphs: &[Glyph]) -> Self {
        let share = right_to_left_share(glyphs.iter().flat_map(|glyph| glyph.text.chars()));
        if share > 0.5 { Self::RightToLeft } else { Self::LeftToRight }
    }

    /// Shows a right-to-left page in a mirror, so that its columns and cells are found as any others are.
    pub fn face(self, span: &mut Span) {
        if self == Self::RightToLeft {
            (span.left, span.right, span.text) = (-span.right, -span.left, span.text.chars().rev().collect());
        }
    }

    /// The text of a span that has been faced, in the order in which it is read.
    pub fn read(self, text: &mut String) {
        match self {
            Self::LeftToRight if !has_right_to_left(text) => {}
            Self::LeftToRight => *text = logical(text, right_to_left_share(text.chars()) > 0.5),
            Self::RightToLeft => {
                let shown: String = text.chars().rev().collect();
                let ends_at_left = shown.starts_with(['.', ',', ':', '!', '?', '،', '؟']);
                let mut letters = shown.chars().filter(|it| it.is_alphabetic());
                let has_such_an_end = [letters.next(), letters.next_back()].into_iter().flatten().any(is_right_to_left);
                *text = logical(&shown, ends_at_left || has_such_an_end || right_to_left_share(shown.chars()) > 0.5);
            }
        }
    }
}

pub fn has_right_to_left(text: &str) -> bool {
    text.chars().any(is_right_to_left)
}

/// Typed text, such as a field's, in the order that drawn text has.
pub fn as_shown(text: &str) -> String {
    if has_right_to_left(text) { reordered(text, right_to_left_share(text.chars()) > 0.5) } else { text.into() }
}

/// Puts the glyphs of right-to-left words in order from the left, whichever way they were drawn.
pub fn line_up(glyphs: Vec<Glyph>) -> Vec<Glyph> {
    if !glyphs.iter().any(|glyph| has_right_to_left(&glyph.text)) {
        return glyphs;
    }
    let mut glyphs = with_marks_joined(glyphs);
    let adjoin = |one: &Glyph, next: &Glyph| {
        let gap = (next.left - one.left - one.width).max(one.left - next.left - next.width);
        one.turn == next.turn && (one.baseline - next.baseline).abs() < 0.3 * one.size && gap < 0.6 * one.size
    };
    for run in glyphs.chunk_by_mut(adjoin) {
        let goes_back = run.windows(2).any(|pair| pair[1].left + 0.1 * pair[1].size < pair[0].left);
        if goes_back && run.iter().any(|glyph| has_right_to_left(&glyph.text)) {
            run.sort_by(|one, other| one.left.total_cmp(&other.left));
            run.iter_mut().for_each(|glyph| glyph.follows_space = false);
        }
    }
    // A ligature's letters are given as they are read, and will be reversed with the rest.
    for glyph in glyphs.iter_mut().filter(|glyph| has_right_to_left(&glyph.text)) {
        glyph.text = glyph.text.chars().rev().collect();
    }
    glyphs
}

/// A vowel sign is drawn before its letter by most programs, and after it by some.
fn with_marks_joined(glyphs: Vec<Glyph>) -> Vec<Glyph> {
    let (mut joined, mut marks) = (Vec::<Glyph>::new(), Vec::<Glyph>::new());
    for mut glyph in glyphs {
        // Some programs name a sign and its letter alike, by both.
        if glyph.width == 0.0 && has_right_to_left(&glyph.text) && glyph.text.contains(is_combining_mark) {
            glyph.text.retain(is_combining_mark);
        }
        if glyph.text.chars().all(is_combining_mark) {
            marks.push(glyph);
            continue;
        }
        for mark in marks.drain(..).rev() {
            let is_over = (glyph.left - 0.25 * glyph.size..glyph.left + glyph.width).contains(&mark.left);
            glyph.follows_space |= mark.follows_space;
            match joined.last_mut().filter(|_| !(is_over && has_right_to_left(&glyph.text))) {
                Some(last) => {
                    last.text.push_str(&mark.text);
                    // The vowel signs of Indian scripts take room.
                    last.width += mark.width;
                }
                None if glyph.text.chars().rev().take(MOST_SIGNS).any(|it| mark.text.starts_with(it)) => {}
                None => glyph.text.push_str(&mark.text),
            }
        }
        joined.push(glyph);
    }
    if let Some(last) = joined.last_mut() {
        last.text.extend(marks.into_iter().map(|mark| mark.text));
    }
    joined
}

fn is_right_to_left(letter: char) -> bool {
    letter >= '\u{590}' && matches!(bidi_class(letter), BidiClass::R | BidiClass::AL)
}

fn right_to_left_share(text: impl Iterator<Item = char>) -> f64 {
    let letters = text.filter(|it| it.is_alphabetic() && !is_combining_mark(*it));
    let (theirs, all) =
        letters.fold((0_u32, 0_u32), |(theirs, all), it| (theirs + u32::from(is_right_to_left(it)), all + 1));
    f64::from(theirs) / f64::from(all.max(1))
}

fn logical(shown: &str, starts_at_right: bool) -> String {
    let mut plain = String::new();
    for letter in reordered(shown, starts_at_right).chars() {
        match letter {
            // The shapes that Hebrew and Arabic letters take within a word.
            '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}' => plain.extend(letter.nfkc()),
            _ => plain.push(letter),
        }
    }
    plain
}

/// Unicode's algorithm for showing text also undoes itself, but for rare runs of numbers beside Latin words.
fn reordered(text: &str, starts_at_right: bool) -> String {
    let letters: Vec<char> = text.chars().collect();
    let mut pieces: Vec<_> =
        letters.chunks(LONGEST_LINE).map(|piece| reordered_piece(piece, starts_at_right)).collect();
    if starts_at_right {
        pieces.reverse();
    }
    let pieces = pieces.concat();
    let as_named: String = pieces.iter().map(|(letter, _)| letter).collect();
    let mirrored: String = pieces.iter().map(|&(it, is_reversed)| if is_reversed { mirror(it) } else { it }).collect();
    // Most programs name a bracket by its shape, and some by its meaning.
    if unpaired_brackets(&as_named) < unpaired_brackets(&mirrored) { as_named } else { mirrored }
}

/// Each letter, and whether it is in a run that was reversed.
fn reordered_piece(letters: &[char], starts_at_right: bool) -> Vec<(char, bool)> {
    // Digits bind to signs differently after Arabic, which here may stand on their other side.
    let is_arabic = starts_at_right && letters.iter().any(|it| bidi_class(*it) == BidiClass::AL);
    let lead = if is_arabic { "\u{61c}" } else { "" };
    // A sign stands before its letter here, and would take the direction of whatever is before that.
    let stand_in =
        |it: &char| if is_combining_mark(*it) && ('\u{590}'..'\u{900}').contains(it) { '\u{200f}' } else { *it };
    let text: String = lead.chars().chain(letters.iter().map(stand_in)).collect();
    let levels = ParagraphBidiInfo::new(&text, Some(if starts_at_right { Level::rtl() } else { Level::ltr() })).levels;
    let levels: Vec<_> = text.char_indices().skip(is_arabic.into()).map(|(at, _)| levels[at]).collect();
    ParagraphBidiInfo::reorder_visual(&levels).into_iter().map(|at| (letters[at], levels[at].is_rtl())).collect()
}

fn mirror(sign: char) -> char {
    let mut both_ways = MIRRORED.into_iter().flat_map(|(one, other)| [(one, other), (other, one)]);
    both_ways.find(|(one, _)| *one == sign).map_or(sign, |(_, other)| other)
}

fn unpaired_brackets(text: &str) -> usize {
    let (mut open, mut stray) = (0, 0);
    for sign in text.chars() {
        match sign {
            '(' | '[' | '{' => open += 1,
            ')' | ']' | '}' if open > 0 => open -= 1,
            ')' | ']' | '}' => stray += 1,
            _ => {}
        }
    }
    open + stray
}
