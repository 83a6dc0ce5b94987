//! Which private pages and files a search would tell its service about.

use std::collections::BTreeSet;

use gannet_protocol::{
    call::{Call, Excerpt},
    journal::{Answer, Intent, Record},
};

use crate::records::Records;

/// The sites and files that hold a word of the query which neither the user nor the open web has said.
pub fn sole_sources<'j>(records: &Records<'j>, files: &BTreeSet<&'j str>, query: &str) -> BTreeSet<&'j str> {
    let query = query.to_lowercase();
    // Shorter words are in every text.
    let is_telling = |word: &&str| word.len() > 3 || word.bytes().filter(u8::is_ascii_digit).count() > 1;
    let mut words: Vec<&str> = query.split(|it: char| !it.is_alphanumeric()).filter(is_telling).collect();
    let (mut private, mut echoing) = (Vec::new(), Vec::new());
    for record in records.iter() {
        let public = match (record, record.for_model()) {
            (Record::Message(message), _) => &message.text,
            (Record::Answer(Answer::Text(text)), _) => text,
            (
                Record::Intent(Intent { call, parsed: Some(Call::ReadPage { excerpt: Excerpt::Find(_), .. }), .. }),
                _,
            ) => {
                echoing.push(call);
                continue;
            }
            (_, Some(input)) if !input.private_to.is_empty() => {
                private.push((input.text.to_lowercase(), input.private_to.iter().map(String::as_str).collect()));
                continue;
            }
            // A reading with no address is a file's.
            (_, Some(input)) if input.sources.is_empty() => {
                private.extend(input.folded.as_ref().map(|_| (input.text.to_lowercase(), files.clone())));
                continue;
            }
            // It repeats the words that were looked for.
            (Record::Outcome(outcome), _) if echoing.contains(&&outcome.call) => continue,
            (_, Some(input)) => &input.text,
            (_, None) => continue,
        };
        let public = public.to_lowercase();
        words.retain(|word| !public.contains(word));
    }
    private.retain(|(text, _)| words.iter().any(|word| text.contains(word)));
    private.into_iter().flat_map(|(_, sources)| sources).collect()
}
