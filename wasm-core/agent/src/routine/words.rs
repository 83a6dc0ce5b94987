//! Texts compared as people read them: by whole words.

use std::ops::Range;

/// Where each word is.
pub fn spans(text: &str) -> Vec<Range<usize>> {
    let mut spans: Vec<Range<usize>> = Vec::new();
    for (at, letter) in text.char_indices().filter(|(_, letter)| letter.is_alphanumeric()) {
        match spans.last_mut() {
            Some(last) if last.end == at && !is_unspaced(letter) && !text[..at].ends_with(is_unspaced) => {
                last.end += letter.len_utf8()
            }
            _ => spans.push(at..at + letter.len_utf8()),
        }
    }
    spans
}

/// In lower case.
pub fn list(text: &str) -> Vec<String> {
    spans(text).into_iter().map(|span| text[span].to_lowercase()).collect()
}

/// Where the phrase stands in the text as whole words, in any case.
pub fn places(text: &str, phrase: &str) -> Vec<Range<usize>> {
    let (spans, words, wanted) = (spans(text), list(text), list(phrase));
    if wanted.is_empty() {
        return Vec::new();
    }
    let starts = words.windows(wanted.len()).enumerate().filter(|(_, run)| *run == wanted);
    starts.map(|(first, _)| spans[first].start..spans[first + wanted.len() - 1].end).collect()
}

pub fn has(text: &str, phrase: &str) -> bool {
    !places(text, phrase).is_empty()
}

/// `phrases` are between bars.
pub fn has_any(text: &str, phrases: &str) -> bool {
    let text = format!(" {} ", list(text).join(" "));
    phrases.split('|').any(|phrase| text.contains(&format!(" {phrase} ")))
}

pub fn is_any(text: &str, phrases: &str) -> bool {
    let text = list(text).join(" ");
    phrases.split('|').any(|phrase| phrase == text)
}

pub fn are_same(one: &str, other: &str) -> bool {
    one.trim().to_lowercase() == other.trim().to_lowercase()
}

/// With `#` for each number, however it is written.
pub fn numberless(text: &str) -> String {
    let mut masked = String::new();
    let mut letters = text.chars().peekable();
    while let Some(letter) = letters.next() {
        let is_within =
            masked.ends_with('#') && ".,:".contains(letter) && letters.peek().is_some_and(char::is_ascii_digit);
        if !(letter.is_ascii_digit() || letter == '#' || is_within) {
            masked.push(letter);
        } else if !masked.ends_with('#') {
            masked.push('#');
        }
    }
    masked
}

/// Each Chinese or Japanese sign is a word.
fn is_unspaced(letter: char) -> bool {
    matches!(letter, '\u{3040}'..='\u{9fff}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_phrase_is_found_as_whole_words() {
        assert_eq!(places("Ann Lee's, Anna Lee, ANN  LEE", "ann lee"), [0..7, 21..29]);
        assert!(has("删除王伟的订单", "王伟") && !has("INV-12", "INV-1") && !has("a", "…"));
    }

    #[test]
    fn any_number_is_one_sign() {
        assert_eq!(numberless("Order #12: 1,299.00 at 9:30."), "Order #: # at #.");
    }
}
