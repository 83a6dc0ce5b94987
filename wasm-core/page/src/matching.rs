//! Finds words in text whatever their case, accents and endings, also in scripts without spaces.

use unicode_normalization::char::{decompose_compatible, is_combining_mark};

/// The words that someone is looking for.
#[derive(Debug, Clone)]
pub struct Query {
    phrase: String,
    terms: Vec<String>,
}

/// More would cost time and change no ranking.
const MAX_TERMS: usize = 48;

impl Query {
    pub fn new(words: &str) -> Self {
        let phrase = fold(words);
        let mut terms = Vec::new();
        for term in phrase.split(' ').flat_map(terms_of) {
            if terms.len() < MAX_TERMS && !terms.contains(&term) {
                terms.push(term);
            }
        }
        Self { phrase, terms }
    }

    /// Whether `text` holds every word.
    pub fn matches(&self, text: &str) -> bool {
        let text = fold(text);
        !self.terms.is_empty() && self.terms.iter().all(|term| occurrences(&text, term) > 0)
    }

    /// The positions of the texts that hold any of the words, best first. Rare words count for more,
    /// and the exact phrase for most.
    pub fn rank(&self, texts: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<usize> {
        let count = |text: &str| -> (Vec<usize>, bool) {
            (self.terms.iter().map(|term| occurrences(text, term)).collect(), occurrences(text, &self.phrase) > 0)
        };
        let counts: Vec<_> = texts.into_iter().map(|text| count(&fold(text.as_ref()))).collect();
        let rarity = |term: usize| {
            let holders = counts.iter().filter(|(counts, _)| counts[term] > 0).count();
            (1.0 + counts.len() as f32 / (holders as f32 + 0.5)).ln()
        };
        let rarities: Vec<f32> = (0..self.terms.len()).map(rarity).collect();
        let score = |(counts, has_phrase): &(Vec<usize>, bool)| {
            let words = counts.iter().zip(&rarities).map(|(&n, rarity)| rarity * n as f32 / (n as f32 + 0.3));
            words.sum::<f32>() * if *has_phrase { 2.0 } else { 1.0 }
        };
        let mut scored: Vec<_> = counts.iter().map(score).enumerate().filter(|(_, score)| *score > 0.0).collect();
        scored.sort_by(|a, b| b.1.total_cmp(&a.1));
        scored.into_iter().map(|(position, _)| position).collect()
    }
}

/// Lower case, without accents, with one space for each run of punctuation and spaces.
pub fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_ascii() {
            push_folded(&mut folded, character.to_ascii_lowercase());
        } else {
            decompose_compatible(character, |piece| {
                piece.to_lowercase().for_each(|lower| push_folded(&mut folded, lower));
            });
        }
    }
    folded.truncate(folded.trim_end().len());
    folded
}

/// Whether the character belongs to a script that puts no spaces between words.
pub fn is_unspaced(character: char) -> bool {
    matches!(character, '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}')
}

fn push_folded(folded: &mut String, character: char) {
    match character {
        'a'..='z' | '0'..='9' => folded.push(character),
        'ß' => folded.push_str("ss"),
        'æ' => folded.push_str("ae"),
        'œ' => folded.push_str("oe"),
        'ø' => folded.push('o'),
        'ł' => folded.push('l'),
        'đ' | 'ð' => folded.push('d'),
        'ı' => folded.push('i'),
        'ς' => folded.push('σ'),
        '\u{ad}' | '\u{640}' | '\u{200b}'..='\u{200f}' | '\u{2060}' => {}
        _ if is_combining_mark(character) => {}
        _ if character.is_alphanumeric() => folded.push(character),
        _ if folded.is_empty() || folded.ends_with(' ') => {}
        _ => folded.push(' '),
    }
}

/// A word's stem, or each pair of neighbouring characters where there are no words to see.
fn terms_of(word: &str) -> Vec<String> {
    let characters: Vec<char> = word.chars().collect();
    let runs = characters.chunk_by(|a, b| is_unspaced(*a) == is_unspaced(*b));
    runs.flat_map(|run| match run {
        [first, _, ..] if is_unspaced(*first) => run.windows(2).map(String::from_iter).collect(),
        _ => vec![stem(&String::from_iter(run)).to_owned()],
    })
    .collect()
}

/// Drops a common English or Russian ending, so that the rest starts the word's other forms.
fn stem(word: &str) -> &str {
    const ENDINGS: &str = "ing ies es ed s ами ями ого его ому ему ыми ими ать ить ая яя ое ее ые ие ыи ии ои еи ов ев ам ям \
                           ах ях ом ем ую ых их ия а я о е ы и у ю ь";
    let shortest = if word.is_ascii() { 4 } else { 3 };
    let mut stems = ENDINGS.split(' ').filter_map(|ending| word.strip_suffix(ending));
    stems.find(|stem| stem.chars().count() >= shortest).unwrap_or(word)
}

/// A short term counts only at the start of a word, or "art" would be found in "start".
fn occurrences(text: &str, term: &str) -> usize {
    let anywhere = term.chars().count() > 4 || term.starts_with(is_unspaced);
    let starts_word = |at: usize| text[..at].chars().next_back().is_none_or(|last| last == ' ' || is_unspaced(last));
    text.match_indices(term).filter(|(at, _)| anywhere || starts_word(*at)).count()
}

#[cfg(test)]
mod tests {
    use super::Query;

    #[test]
    fn case_accents_and_endings_do_not_matter() {
        for (words, text) in [
            ("creme brulee", "Our CRÈME BRÛLÉE"),
            ("strasse lodz", "Straße in Łódź"),
            ("елочка", "Причал «Ёлочка»"),
            ("расписание паромов", "В расписании парома"),
            ("河面结冰", "冬天河面结冰以后"),
            ("usb接口", "两个ＵＳＢ接口"),
            ("repairs", "A repair takes a week"),
        ] {
            assert!(Query::new(words).matches(text), "{words} in {text}");
        }
    }

    #[test]
    fn other_words_and_empty_queries_match_nothing() {
        assert!(!Query::new("art").matches("start"));
        assert!(!Query::new("ferry fare").matches("ferry times"));
        assert!(Query::new(" ?! ").rank(["anything"]).is_empty());
    }

    #[test]
    fn the_phrase_ranks_above_its_words_and_rare_words_above_common_ones() {
        let texts = ["the boat", "nothing", "ferry of the night", "the night ferry", "a ferry", "the oar", "the end"];
        assert_eq!(Query::new("the night ferry").rank(texts)[..3], [3, 2, 4]);
    }
}
