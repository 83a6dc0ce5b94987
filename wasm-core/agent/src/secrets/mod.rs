//! A chat's secrets, which neither the model nor the journal may hold.
//!
//! One that the user writes becomes a placeholder. Pages repeat what was entered in them, in an error, an address
//! or a "show password" field, so it is also blotted out of all that comes back. They are kept in memory only.

mod spotting;

use std::collections::{BTreeMap, BTreeSet};

use gannet_page::{Document, secrets::is_secret_name};
use gannet_protocol::{
    journal::{Card, ModelInput, Outcome, Record},
    placeholder::{self, HIDDEN},
};
use serde::{Deserialize, Serialize};
pub use spotting::secrets_in;
use url::Url;

#[derive(Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Secrets {
    /// By placeholder.
    given: BTreeMap<String, Given>,
    hidden: BTreeSet<String>,
    /// The names of the secret fields that have been seen. A form that uses GET puts them into its address.
    fields: BTreeSet<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Given {
    pub value: String,
    /// `None` until the user has said which site it is for.
    pub site: Option<String>,
}

/// What is known of the words that may hold a secret.
#[derive(Default)]
pub struct Setting<'a> {
    /// The site that they are about, unless they name one.
    pub site: Option<String>,
    pub question: Option<&'a str>,
    /// The highest number of a placeholder in the chat.
    pub last_number: usize,
}

impl Secrets {
    /// The words, with a placeholder for each secret.
    pub fn conceal(&mut self, words: &str, setting: &Setting) -> String {
        let mut concealed = words.to_owned();
        let mut number = setting.last_number;
        let mut placed = Vec::new();
        for range in secrets_in(words, setting.question) {
            let site = spotting::site_for(words, &range, setting.site.as_deref());
            let given = Given { value: words[range.clone()].to_owned(), site };
            let known = self.given.iter().find(|(_, known)| **known == given).map(|(name, _)| name.clone());
            number += usize::from(known.is_none());
            let name = known.unwrap_or_else(|| placeholder::numbered(number));
            self.give(name.clone(), given);
            placed.push((range, name));
        }
        placed.into_iter().rev().for_each(|(range, name)| concealed.replace_range(range, &name));
        for (name, given) in self.given.iter().filter(|(_, given)| is_unmistakable(&given.value)) {
            replace_whole(&mut concealed, &given.value, name);
        }
        concealed
    }

    pub fn give(&mut self, placeholder: String, given: Given) {
        if is_unmistakable(&given.value) {
            self.hide(&given.value);
        }
        self.given.insert(placeholder, given);
    }

    pub fn given(&self, placeholder: &str) -> Option<&Given> {
        self.given.get(placeholder.trim())
    }

    pub fn was_given(&self, value: &str, site: &str) -> bool {
        self.given.values().any(|given| given.value == value && given.site.as_deref() == Some(site))
    }

    pub fn hide(&mut self, secret: &str) {
        // Anything shorter would blot out ordinary numbers.
        if secret.chars().count() >= 4 {
            let in_address = url::form_urlencoded::byte_serialize(secret.as_bytes()).collect();
            self.hidden.extend([secret.to_owned(), in_address]);
        }
    }

    pub fn note_fields(&mut self, page: &Document) {
        self.fields.extend(gannet_page::secrets::field_names(page).map(str::to_owned));
    }

    /// Learns what the address of a tab gives away, such as a password that the user filled in.
    pub fn note_address(&mut self, address: &str) {
        let Ok(url) = Url::parse(address) else { return };
        let is_secret = |pair: &&str| {
            let mut pairs = url::form_urlencoded::parse(pair.as_bytes());
            pairs.any(|(name, value)| !value.is_empty() && (self.fields.contains(&*name) || is_secret_name(&name)))
        };
        let pairs: Vec<&str> = url.query().unwrap_or_default().split('&').filter(is_secret).collect();
        self.hidden.extend(pairs.into_iter().chain(url.password()).map(str::to_owned));
    }

    pub fn hide_in_record(&self, record: &mut Record) {
        match record {
            Record::Message(message) => {
                message.tabs.iter_mut().flat_map(|tab| [&mut tab.url, &mut tab.title]).for_each(|it| self.hide_in(it));
            }
            Record::Briefing(for_model) => self.hide_in_input(for_model),
            Record::Outcome(outcome) => self.hide_in_outcome(outcome),
            Record::Intent(intent) => self.hide_in(&mut intent.step.subject),
            Record::Card(Card::Site { url, .. } | Card::Look { url, .. } | Card::Handover { url, .. }) => {
                self.hide_in(url)
            }
            Record::Card(Card::Transfer { text, .. }) => self.hide_in(text),
            Record::Page(reading) => {
                let mut address = reading.url.take().map(String::from).unwrap_or_default();
                [&mut address, &mut reading.title].into_iter().for_each(|text| self.hide_in(text));
                reading.url = address.parse().ok();
            }
            _ => {}
        }
    }

    pub fn hide_in_outcome(&self, Outcome { for_model, error, change, picture, table, trace, .. }: &mut Outcome) {
        if let Some(step) = trace.as_mut().and_then(|trace| trace.step.as_mut()) {
            // Its own text is a placeholder or dots already, if it is a secret.
            let arguments = std::mem::take(&mut step.arguments);
            step.edit_texts(&mut |text| self.hide_in(text));
            step.expect.says.retain(|text| !text.contains(HIDDEN));
            step.expect.view.retain(|text| !text.contains(HIDDEN));
            step.arguments = arguments;
        }
        self.hide_in_input(for_model);
        let cells = table.iter_mut().flat_map(|table| table.rows.iter_mut().flatten().chain(&mut table.columns));
        cells.for_each(|cell| self.hide_in(cell));
        let states = change.iter_mut().flat_map(|(before, after)| [before, after]);
        let texts = states.flat_map(|state| [&mut state.url, &mut state.title]);
        texts.chain(error).chain(picture.as_mut().map(|it| &mut it.name)).for_each(|text| self.hide_in(text));
    }

    pub fn hidden_in(&self, text: &str) -> String {
        let mut text = text.to_owned();
        self.hide_in(&mut text);
        text
    }

    fn hide_in(&self, text: &mut String) {
        // A pair from an address holds a secret that may be known too, and must go first.
        let mut longest_first = Vec::from_iter(&self.hidden);
        longest_first.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        longest_first.into_iter().for_each(|secret| replace_whole(text, secret, HIDDEN));
    }

    fn hide_in_input(&self, ModelInput { text, folded, sources, place, pictures, .. }: &mut ModelInput) {
        let tabs = place.iter_mut().flat_map(|place| &mut place.tabs).flat_map(|tab| [&mut tab.url, &mut tab.title]);
        let sources = sources.iter_mut().flat_map(|source| [&mut source.url, &mut source.title]);
        let names = pictures.iter_mut().map(|picture| &mut picture.name);
        [text].into_iter().chain(folded).chain(tabs).chain(sources).chain(names).for_each(|text| self.hide_in(text));
    }
}

/// For a text that is stored before it belongs to any chat.
pub fn dotted(words: &str) -> String {
    let mut dotted = words.to_owned();
    secrets_in(words, None).into_iter().rev().for_each(|range| dotted.replace_range(range, HIDDEN));
    dotted
}

/// Whether it is this secret wherever it stands, which a plain word or a short number is not.
fn is_unmistakable(secret: &str) -> bool {
    secret.len() >= 6 && !secret.chars().all(char::is_alphabetic)
}

fn replace_whole(text: &mut String, secret: &str, replacement: &str) {
    // A short one is also a part of other words and numbers.
    let is_it = |at: usize| {
        let (before, after) = (&text[..at], &text[at + secret.len()..]);
        (secret.len() >= 8 && is_unmistakable(secret))
            || !(before.ends_with(char::is_alphanumeric) || after.starts_with(char::is_alphanumeric))
    };
    let places: Vec<usize> = text.match_indices(secret).map(|(at, _)| at).filter(|&at| is_it(at)).collect();
    places.into_iter().rev().for_each(|at| text.replace_range(at..at + secret.len(), replacement));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_is_hidden_and_words_that_hold_it_are_not() {
        let mut secrets = Secrets::default();
        ["admin", "1234", "sea salt 9"].into_iter().for_each(|secret| secrets.hide(secret));
        let mut text = "Site administration, order 91234 [ref=e1234] /in?user=admin&pin=1234&p%3Dsea+salt+9".to_owned();
        secrets.hide_in(&mut text);
        assert_eq!(text, "Site administration, order 91234 [ref=e1234] /in?user=••••&pin=••••&p%3D••••");
    }

    #[test]
    fn a_password_that_the_user_filled_in_is_taken_out_of_the_address() {
        let mut secrets = Secrets { fields: ["k".to_owned()].into(), ..Secrets::default() };
        let mut address = "https://a.org/in?user=ann&pwd=one&k=two&page=two".to_owned();
        secrets.note_address(&address);
        secrets.hide_in(&mut address);
        assert_eq!(address, "https://a.org/in?user=ann&••••&••••&page=two");
    }

    #[test]
    fn each_secret_gets_its_own_placeholder_and_the_site_that_it_follows() {
        let (mut secrets, setting) = (Secrets::default(), Setting { last_number: 1, ..Setting::default() });
        let words = "On a.org the password is Gull-42x, again Gull-42x. For b.org use password: tern";
        let concealed =
            "On a.org the password is {{secret_2}}, again {{secret_2}}. For b.org use password: {{secret_3}}";
        assert_eq!(secrets.conceal(words, &setting), concealed);
        let given = |name| secrets.given(name).map(|it| (it.value.as_str(), it.site.as_deref()));
        assert_eq!(given("{{secret_2}}"), Some(("Gull-42x", Some("a.org"))));
        assert_eq!(given("{{secret_3}}"), Some(("tern", Some("b.org"))));
    }
}
