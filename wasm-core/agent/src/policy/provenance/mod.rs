//! Which private pages and files a text that the model has written could give away.
//!
//! A secret can be retold in any words, so each word must be accounted for, and not merely absent from the secret.

mod known_words;

use std::collections::BTreeSet;

use gannet_protocol::{
    call::{Call, Excerpt},
    journal::{Answer, Intent, Record},
};
use url::{Position, Url};

use self::known_words::{KnownWords, words_of};
use crate::records::Records;

/// Shorter words turn up within others by chance.
const SHORTEST_WITHIN: usize = 6;

struct Private<'j> {
    /// Empty for a picture.
    text: &'j str,
    sources: BTreeSet<&'j str>,
}

/// All private sites and files, if the text has a word that neither the user nor the open web has said.
/// Otherwise those with a word that its pieces spell.
pub fn possible_sources<'j>(records: &Records<'j>, files: &BTreeSet<&'j str>, text: &str) -> BTreeSet<&'j str> {
    let (public, mut private) = sort_by_audience(records, files);
    let known = KnownWords::of(&public);
    if known.covers(text) {
        let joined: String = words_of(text).collect();
        let is_spelled =
            |word: String| word.chars().count() >= SHORTEST_WITHIN && joined.contains(&word) && !known.covers(&word);
        private.retain(|private| words_of(private.text).any(is_spelled));
    }
    private.into_iter().flat_map(|private| private.sources).collect()
}

fn sort_by_audience<'j>(records: &Records<'j>, files: &BTreeSet<&'j str>) -> (Vec<&'j str>, Vec<Private<'j>>) {
    let (mut public, mut private, mut echoing) = (Vec::<&str>::new(), Vec::new(), Vec::new());
    for record in records.iter() {
        match (record, record.for_model()) {
            (Record::Message(message), _) => {
                let pictures = message.files.iter().filter(|file| gannet_llm::is_picture(&file.media_type));
                private.push(Private { text: "", sources: pictures.map(|file| file.name.as_str()).collect() });
                public.push(&message.text);
            }
            (Record::Answer(Answer::Text(text)), _) => public.push(text),
            (Record::Intent(Intent { call: id, parsed: Some(call), .. }), _) => {
                let knows_more = private.iter().any(|private| !private.sources.is_empty());
                echoing.extend(may_echo(call, &public, knows_more).then_some(id));
            }
            (_, Some(input)) if !input.private_to.is_empty() => {
                let sources = input.private_to.iter().map(String::as_str).collect();
                private.push(Private { text: &input.text, sources });
            }
            // A reading with no address is a file's.
            (_, Some(input)) if input.sources.is_empty() => {
                private.extend(input.folded.is_some().then(|| Private { text: &input.text, sources: files.clone() }));
            }
            (Record::Outcome(outcome), _) if echoing.contains(&&outcome.call) => {}
            (_, Some(input)) => public.push(&input.text),
            (_, None) => {}
        }
    }
    (public, private)
}

/// A result repeats the words that were looked for, and its own address.
fn may_echo(call: &Call, public: &[&str], knows_more: bool) -> bool {
    let is_new =
        |url: &Url| !public.iter().any(|text| text.contains(url[Position::BeforeUsername..].trim_end_matches('/')));
    matches!(call, Call::ReadPage { excerpt: Excerpt::Find(_), .. })
        || (knows_more && call.address().is_some_and(is_new))
}
