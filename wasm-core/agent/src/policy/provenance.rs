//! Which private pages and files a text that the model has written would give away.

use std::collections::BTreeSet;

use gannet_protocol::{
    call::{Call, Excerpt},
    journal::{Answer, Intent, Record},
};

use crate::records::Records;

/// Shorter words turn up within others by chance.
const SHORTEST_WITHIN: usize = 6;

struct Private<'j> {
    /// In lower case. `None` for a picture, which may have said anything.
    text: Option<String>,
    sources: BTreeSet<&'j str>,
}

/// The sites and files that hold a word of the text which neither the user nor the open web has said.
pub fn sole_sources<'j>(records: &Records<'j>, files: &BTreeSet<&'j str>, text: &str) -> BTreeSet<&'j str> {
    let mut words = telling_words(text);
    let joined: String = text.to_lowercase().chars().filter(|it| it.is_alphanumeric()).collect();
    let mut public_texts = Vec::new();
    let (mut private, mut echoing) = (Vec::new(), Vec::new());
    for record in records.iter() {
        let public = match (record, record.for_model()) {
            (Record::Message(message), _) => {
                let pictures = message.files.iter().filter(|file| gannet_llm::is_picture(&file.media_type));
                private.push(Private { text: None, sources: pictures.map(|file| file.name.as_str()).collect() });
                &message.text
            }
            (Record::Answer(Answer::Text(text)), _) => text,
            (
                Record::Intent(Intent { call, parsed: Some(Call::ReadPage { excerpt: Excerpt::Find(_), .. }), .. }),
                _,
            ) => {
                echoing.push(call);
                continue;
            }
            (_, Some(input)) if !input.private_to.is_empty() => {
                let text = input.pictures.is_empty().then(|| input.text.to_lowercase());
                private.push(Private { text, sources: input.private_to.iter().map(String::as_str).collect() });
                continue;
            }
            // A reading with no address is a file's.
            (_, Some(input)) if input.sources.is_empty() => {
                let file = || Private { text: Some(input.text.to_lowercase()), sources: files.clone() };
                private.extend(input.folded.is_some().then(file));
                continue;
            }
            // It repeats the words that were looked for.
            (Record::Outcome(outcome), _) if echoing.contains(&&outcome.call) => continue,
            (_, Some(input)) => &input.text,
            (_, None) => continue,
        };
        let public = public.to_lowercase();
        words.retain(|word| !public.contains(&word.to_lowercase()));
        public_texts.push(public);
    }
    // A word may also be cut in two, or have something stuck to it.
    let is_hidden_in_it = |word: &str| {
        word.chars().count() >= SHORTEST_WITHIN
            && joined.contains(word)
            && !public_texts.iter().any(|text| text.contains(word))
    };
    let own_words = |private: &Private| private.text.iter().flat_map(|text| words_of(text)).any(is_hidden_in_it);
    private.retain(|private| words.iter().any(|word| private.may_have_said(word)) || own_words(private));
    private.into_iter().flat_map(|private| private.sources).collect()
}

impl Private<'_> {
    fn may_have_said(&self, word: &str) -> bool {
        let lower = word.to_lowercase();
        let backwards: String = lower.chars().rev().collect();
        looks_encoded(word) || self.text.as_ref().is_none_or(|text| text.contains(&lower) || text.contains(&backwards))
    }
}

/// Those that are not in every text. Letters that stand apart count as the word that they spell.
fn telling_words(text: &str) -> Vec<String> {
    let words: Vec<&str> = words_of(text).collect();
    let is_piece = |word: &str| word.chars().count() <= 2;
    let spelled = words.chunk_by(|one, next| is_piece(one) && is_piece(next)).filter(|run| run.len() > 2);
    // Chinese and Japanese set no spaces, so any three signs may be a word.
    let signs: Vec<char> = text.chars().collect();
    let unspaced = signs
        .windows(3)
        .filter(|run| run.iter().all(|&it| it.is_alphabetic() && it >= '\u{3000}'))
        .map(String::from_iter);
    let is_telling = |word: &String| word.chars().count() > 3 || word.bytes().filter(u8::is_ascii_digit).count() > 1;
    words
        .iter()
        .map(|&word| word.to_owned())
        .chain(spelled.map(<[_]>::concat))
        .filter(is_telling)
        .chain(unspaced)
        .collect()
}

fn words_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// As hexadecimal and base64 do, and no language's words.
fn looks_encoded(word: &str) -> bool {
    let kinds: Vec<_> = word.chars().map(|it| (it.is_ascii_digit(), it.is_uppercase())).collect();
    let changes = kinds.windows(2).filter(|pair| pair[0] != pair[1]).count();
    let digits = kinds.iter().filter(|(is_digit, _)| *is_digit).count();
    word.is_ascii()
        && (digits >= 5 || (word.len() >= 4 && changes * 2 >= word.len() && changes >= 3) || word.len() > 24)
}
