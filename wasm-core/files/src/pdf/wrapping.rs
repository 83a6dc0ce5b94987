//! Joins the lines of wrapped text. The rest of the file tells a hyphen that broke a word from one that is part of it.

use std::collections::HashSet;

use gannet_page::matching::is_unspaced;

use super::spans::Line;

/// Stands where a line was wrapped, until the text is written.
pub const WRAP: &str = "\r";

/// A file that hyphenates breaks a word in at least one of so many lines.
const LINES_PER_BREAK: usize = 25;

pub struct Vocabulary {
    /// In lower case, without the pieces of broken ones.
    words: HashSet<String>,
    hyphenates: bool,
}

impl Vocabulary {
    pub fn of<'l>(lines: impl Iterator<Item = &'l Line>) -> Self {
        let lines: Vec<_> = lines.map(Line::text).collect();
        let breaks: Vec<_> = lines.windows(2).filter_map(|pair| broken_word(&pair[0], &pair[1])).collect();
        let text = lines.join(WRAP).replace(&format!("-{WRAP}"), "--").to_lowercase();
        let words: HashSet<_> = text.split(|it: char| !it.is_alphabetic() && it != '-').map(str::to_owned).collect();
        let is_known = |(start, end): &(String, String)| words.contains(&format!("{start}{end}"));
        Self { hyphenates: breaks.len() * LINES_PER_BREAK > lines.len() || breaks.iter().any(is_known), words }
    }

    pub fn unwrapped(&self, wrapped: &str) -> String {
        let mut text = String::new();
        for line in wrapped.split(WRAP) {
            match broken_word(&text, line) {
                Some((start, end)) if self.is_one_word(&start, &end) => drop(text.pop()),
                _ if runs_on(&text, line) => {}
                _ => text.push(' '),
            }
            text.push_str(line);
        }
        text
    }

    fn is_one_word(&self, start: &str, end: &str) -> bool {
        let is_word = |word: &str| word.chars().count() > 3 && self.words.contains(word);
        let is_compound = self.words.contains(&format!("{start}-{end}")) || (is_word(start) && is_word(end));
        self.words.contains(&format!("{start}{end}")) || (self.hyphenates && !is_compound)
    }
}

pub fn starts_in_mid_sentence(line: &str) -> bool {
    line.starts_with(|letter: char| letter.is_alphabetic() && !letter.is_uppercase())
}

/// Its two pieces, in lower case.
fn broken_word(line: &str, next: &str) -> Option<(String, String)> {
    let is_edge = |it: char| !it.is_alphabetic();
    let start = line.strip_suffix('-')?.rsplit(is_edge).next().filter(|it| it.ends_with(char::is_lowercase))?;
    let end = next.split(is_edge).next().filter(|it| it.starts_with(char::is_lowercase))?;
    Some((start.to_lowercase(), end.to_lowercase()))
}

fn runs_on(line: &str, next: &str) -> bool {
    let (Some(last), Some(first)) = (line.chars().next_back(), next.chars().next()) else { return true };
    let ends_in_hyphen = line.strip_suffix('-').is_some_and(|word| word.ends_with(char::is_alphanumeric));
    ends_in_hyphen || (!last.is_ascii() && !first.is_ascii() && (is_unspaced(last) || is_unspaced(first)))
}
