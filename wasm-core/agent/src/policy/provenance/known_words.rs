//! The words that say nothing new: those of the user and the open web, and those that any query has.

use std::collections::HashSet;

/// A line or two for each of English, Russian, German, French and Spanish. None names a topic.
const COMMON: &str = "\
    a an the of in on at to for from by with without about near and or not no is are was were be do does can i my it \
    this that how what when where which who why much many more most vs versus best top good new latest current today \
    now official site online free price cost review compare comparison difference guide example list meaning news \
    в во на о об от до по из за для с со без и или не это как что где когда кто почему сколько какой лучший новый \
    сегодня официальный сайт цена стоимость отзыв обзор сравнение пример список новости \
    der die das ein eine im am von zu für mit ohne und oder nicht ist sind wie wo wann wer warum beste neue heute \
    preis kosten test vergleich \
    le la les un une de du des à au en pour avec sans et ou est comment quoi où quand qui pourquoi quel meilleur \
    prix avis comparatif \
    el los las una del para con sin y o es cómo qué dónde cuándo quién cuál mejor hoy precio opiniones";

/// Longest first within each script.
const ENDINGS: &str = "ing es ed er en s e ами ями ого ему ая ие ий ой ом ов ей ые ый ах а е и о у ы ю я ь";
/// Other signs, or longer rows of these, can spell as letters do.
const PUNCTUATION: &str = "–—‘’“”„«»…¿¡°€£¥₽、。，！？：「」";
const LONGEST_PUNCTUATION: usize = 3;
const SHORTEST_STEM: usize = 3;
const YEARS_IN_QUERIES: std::ops::RangeInclusive<u16> = 2020..=2039;

pub struct KnownWords<'t> {
    stems: HashSet<String>,
    texts: &'t [&'t str],
}

impl<'t> KnownWords<'t> {
    pub fn of(texts: &'t [&'t str]) -> Self {
        let words = texts.iter().chain(&[COMMON]).flat_map(|text| words_of(text));
        Self { stems: words.flat_map(|word| [stem(&word).to_owned(), word]).collect(), texts }
    }

    /// Letters and digits that stand apart count as the word that they spell.
    pub fn covers(&self, text: &str) -> bool {
        let words: Vec<String> = words_of(text).collect();
        let is_piece = |word: &String| word.chars().count() <= 2;
        let is_common = |word: &String| COMMON.split(' ').any(|common| common == word);
        let runs = words.chunk_by(|one, next| is_piece(one) && is_piece(next));
        let mut spelled = runs.filter(|run| run.len() > 2 && !run.iter().all(is_common));
        words.iter().all(|word| self.has(word))
            && spelled.all(|run| self.has(&run.concat()))
            && text.split(char::is_alphanumeric).all(|between| self.has_signs(between.trim()))
    }

    fn has_signs(&self, signs: &str) -> bool {
        let marks = || signs.chars().filter(|sign| !sign.is_ascii_whitespace());
        let is_ordinary = |sign: char| sign.is_ascii_punctuation() || PUNCTUATION.contains(sign);
        (marks().count() <= LONGEST_PUNCTUATION && marks().all(is_ordinary))
            || self.texts.iter().any(|text| text.contains(signs))
    }

    fn has(&self, word: &str) -> bool {
        let signs: Vec<char> = word.chars().collect();
        // Chinese and Japanese set no spaces, so any two signs may be a word.
        if signs.iter().any(|&sign| sign >= '\u{3000}') {
            let is_said = |pair: String| self.texts.iter().any(|text| text.to_lowercase().contains(&pair));
            return signs.windows(signs.len().min(2)).map(String::from_iter).all(is_said);
        }
        self.stems.contains(word)
            || self.stems.contains(stem(word))
            || word.parse().is_ok_and(|year| YEARS_IN_QUERIES.contains(&year))
    }
}

/// In lower case.
pub fn words_of(text: &str) -> impl Iterator<Item = String> {
    text.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase)
}

fn stem(word: &str) -> &str {
    let mut stems = ENDINGS.split(' ').filter_map(|ending| word.strip_suffix(ending));
    stems.find(|stem| stem.chars().count() >= SHORTEST_STEM).unwrap_or(word)
}
