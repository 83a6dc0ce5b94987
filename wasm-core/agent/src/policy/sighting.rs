//! Which addresses the model has seen verbatim. Loading one of those tells its site nothing that
//! the model knows, so it needs no card.
//!
//! The model must not be able to vouch for an address by having it echoed: not by an error, a
//! search, a `find`, or a field that it typed into.

use gannet_protocol::journal::{Answer, Intent, ModelInput, Record};
use url::Url;

use super::site;
use crate::records::Records;

pub fn has_seen(records: &Records, url: &Url) -> bool {
    let is_it = |seen: Url| seen == *url || (url.fragment().is_none() && seen[..url::Position::AfterQuery] == url[..]);
    let listed = |address: &str| Url::parse(address).is_ok_and(is_it);
    let mut has_typed = false;
    let mut echoing = Vec::new();
    records.iter().any(|record| {
        let vouches = |for_model: &ModelInput, is_page: bool| {
            let may_echo = has_typed && !for_model.private_to.is_empty();
            let is_source =
                for_model.private_to.is_empty() && for_model.sources.iter().any(|source| listed(&source.url));
            is_source || (is_page && !may_echo && addresses_in(&for_model.text).any(is_it))
        };
        match record {
            Record::Message(message) => {
                site::named_in(&message.text).any(is_it) || message.tabs.iter().any(|tab| listed(&tab.url))
            }
            Record::Answer(Answer::Text(text)) => site::named_in(text).any(is_it),
            Record::Briefing(for_model) => vouches(for_model, true),
            Record::Outcome(outcome) if outcome.error.is_none() => {
                // A search's summary is another model's answer to this one's words.
                vouches(&outcome.for_model, outcome.spent.is_none() && !echoing.contains(&&outcome.call))
            }
            Record::Intent(Intent { call: id, parsed: Some(call), .. }) => {
                has_typed |= call.writes_text();
                // A result may quote the words that were looked for, in whatever spelling they had.
                echoing.extend(call.query().filter(|query| query.to_lowercase().contains("http")).map(|_| id));
                false
            }
            _ => false,
        }
    })
}

/// Each address with and without the punctuation that may follow it in prose.
fn addresses_in(text: &str) -> impl Iterator<Item = Url> {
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
