//! Which addresses the model has seen verbatim. Loading one of those tells its site nothing that
//! the model knows, except that it was chosen.
//!
//! The model must not be able to vouch for an address by having it echoed: not by an error, a
//! search, a `find`, a field that it typed into or an address that it composed.

use std::collections::HashSet;

use gannet_protocol::{
    call::Call,
    journal::{Answer, Intent, ModelInput, Record},
};
use url::{Position, Url};

use super::site;
use crate::records::Records;

#[derive(Default)]
pub struct Sightings {
    seen: HashSet<String>,
    /// The model has put words of its own into a tab, which may show them again.
    pub has_written: bool,
    has_composed: bool,
    /// All that it has typed, also key by key.
    typed: String,
}

impl Sightings {
    pub fn of(records: &Records) -> Self {
        let mut sightings = Self::default();
        let mut echoing = Vec::new();
        for record in records.iter() {
            match record {
                Record::Message(message) => {
                    sightings.see(site::named_in(&message.text));
                    sightings.see(message.job.iter().filter(|job| job.is_start_allowed).map(|job| job.start.clone()));
                    sightings.see(message.tabs.iter().flat_map(|tab| Url::parse(&tab.url)));
                }
                Record::Answer(Answer::Text(text)) => sightings.see(site::named_in(text)),
                Record::Briefing(for_model) => sightings.read(for_model, true),
                Record::Outcome(outcome) if outcome.error.is_none() => {
                    // A search's summary is another model's answer to this one's words.
                    sightings.read(&outcome.for_model, outcome.spent.is_none() && !echoing.contains(&&outcome.call));
                }
                Record::Intent(Intent { call: id, parsed: Some(call), .. }) => {
                    sightings.note(call);
                    // A result may quote the words that were looked for, in whatever spelling they had.
                    echoing.extend(call.query().filter(|query| query.to_lowercase().contains("http")).map(|_| id));
                }
                _ => {}
            }
        }
        sightings
    }

    pub fn has(&self, url: &Url) -> bool {
        self.seen.contains(url.as_str())
    }

    /// Those of the addresses in an answer that may be links.
    pub fn among(&self, text: &str) -> Vec<String> {
        addresses_in(text).filter(|url| self.has(url)).map(String::from).collect()
    }

    /// Whether a link or a redirect could be of the model's making.
    pub fn may_have_aimed(&self) -> bool {
        self.has_composed
            || ["//", "](", "href"].iter().any(|mark| self.typed.contains(mark))
            || site::named_in(&self.typed).next().is_some()
    }

    fn note(&mut self, call: &Call) {
        if let Some(text) = call.query().filter(|_| call.writes_text()) {
            self.typed += &if text.chars().count() == 1 { text.to_owned() } else { format!(" {text} ") };
        }
        let composed = call.address().filter(|url| !self.has(url) && !call.is_for_host());
        self.has_composed |= composed.is_some_and(|url| url.query().is_some() || !is_plain(url.path()));
        self.has_written |= call.writes_text() || composed.is_some_and(|url| url.query().is_some());
    }

    fn read(&mut self, for_model: &ModelInput, is_page: bool) {
        let is_public = for_model.private_to.is_empty();
        self.see(for_model.sources.iter().filter(|_| is_public).flat_map(|source| Url::parse(&source.url)));
        if is_page && (is_public || !self.has_written) {
            self.see(addresses_in(&for_model.text));
        }
    }

    fn see(&mut self, addresses: impl Iterator<Item = Url>) {
        self.seen.extend(addresses.flat_map(|url| [url[..Position::AfterQuery].to_owned(), url.into()]));
    }
}

/// A path of a few short words, such as `/account/login`, has no room for another address.
fn is_plain(path: &str) -> bool {
    path.len() <= 24 && path.chars().all(|it| it.is_ascii_lowercase() || "/-_".contains(it))
}

/// Each address with and without the punctuation that may follow it in prose.
pub fn addresses_in(text: &str) -> impl Iterator<Item = Url> {
    text.match_indices("http").flat_map(|(start, _)| {
        let whole = up_to_delimiter(&text[start..]);
        [whole, whole.trim_end_matches(['.', ',', ';', ':', '!', '?'])].into_iter().flat_map(Url::parse)
    })
}

fn up_to_delimiter(text: &str) -> &str {
    const LONGEST: usize = 4096;
    let mut depth = 0;
    let end = text.char_indices().find(|&(index, character)| {
        match character {
            '(' | '[' => depth += 1,
            ')' | ']' => depth -= 1,
            _ => {}
        }
        depth < 0 || index > LONGEST || character.is_whitespace() || "\"<>`".contains(character)
    });
    end.map_or(text, |(index, _)| &text[..index])
}
