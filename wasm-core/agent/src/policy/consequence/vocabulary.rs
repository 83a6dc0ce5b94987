//! The words by which a control is judged: in English, Russian, German, French and Spanish, and the plainest
//! in a few more languages. A long list starts a line for each language, in that order.

mod around;
mod deeds;
mod harmless;

pub use self::{around::*, deeds::*, harmless::*};

/// Phrases between bars, each of whole words. `*` stands for any beginning or ending.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Phrases(&'static str);

/// In lower case and with "е" for "ё", with one space before and after each word.
pub struct Text(String);

/// Those that have no sign of their own, or are also spelled out, and the tokens that sites sell.
const CURRENCIES: Phrases = Phrases(
    "usd|eur|gbp|chf|rub|cad|aud|mxn|ars|cop|jpy|sek|pln|zł|kr|\
    руб|рубл*|euro|euros|dollar*|dólares|pesos|coins|credits|монет*",
);

impl Text {
    pub fn new(text: &str) -> Self {
        let text = text.to_lowercase().replace('ё', "е");
        let words = text.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
        Self(words.fold(" ".to_owned(), |spaced, word| spaced + word + " "))
    }

    pub fn words(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.0.split_whitespace()
    }

    pub fn word_count(&self) -> usize {
        self.words().count()
    }

    /// As an order's or a booking's is.
    pub fn has_long_number(&self) -> bool {
        self.words().any(|word| word.bytes().filter(u8::is_ascii_digit).count() > 3)
    }

    pub fn has(&self, phrases: Phrases) -> bool {
        phrases.any(|pattern| self.0.contains(pattern))
    }

    pub fn starts_with(&self, phrases: Phrases) -> bool {
        phrases.any(|pattern| self.0.starts_with(pattern))
    }

    pub fn ends_with(&self, phrases: Phrases) -> bool {
        phrases.any(|pattern| self.0.ends_with(pattern))
    }

    /// Whether one of the phrases is all of it.
    pub fn is(&self, phrases: Phrases) -> bool {
        phrases.any(|pattern| self.0 == pattern)
    }

    /// Whether it has the same verb as `other`: the first word, or in German the last.
    pub fn echoes(&self, other: &Self) -> bool {
        let is_infinitive = |word: &&str| word.ends_with("en");
        self.words().next().is_some_and(|first| other.words().next() == Some(first))
            || self
                .words()
                .next_back()
                .filter(is_infinitive)
                .is_some_and(|last| other.words().next_back() == Some(last))
    }

    /// What follows its first "and", which may be a second command.
    pub fn after_and(&self) -> Option<Self> {
        [" and ", " и ", " und ", " et ", " y "].iter().find_map(|and| Some(Self::new(self.0.split_once(and)?.1)))
    }
}

impl Phrases {
    /// Tries each phrase, with a space at each end where a word must end.
    fn any(self, matches: impl Fn(&str) -> bool) -> bool {
        let mut pattern = String::new();
        self.0.split('|').any(|phrase| {
            // Chinese, Japanese and Korean set no space around a verb.
            let is_unspaced = phrase.starts_with(|letter| letter >= '\u{3000}');
            let edge = |is_open: bool| if is_open || is_unspaced { "" } else { " " };
            pattern.clear();
            pattern.extend([edge(phrase.starts_with('*')), phrase.trim_matches('*'), edge(phrase.ends_with('*'))]);
            matches(&pattern)
        })
    }
}

pub fn names_a_sum(text: &str) -> bool {
    text.contains(|character: char| character.is_ascii_digit())
        && (text.contains(['$', '€', '£', '¥', '₽', '₹', '₩', '₴', '₺', '元', '円']) || Text::new(text).has(CURRENCIES))
}
