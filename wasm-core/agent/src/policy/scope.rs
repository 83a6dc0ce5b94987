//! What the user has allowed, and what the model has read, as the journal tells it.

use std::{cell::OnceCell, collections::BTreeSet};

use gannet_protocol::{
    journal::{Answer, Card, MEMORY, Mode, Record},
    settings::Settings,
};
use url::Url;

use super::{
    choices, provenance,
    sighting::Sightings,
    site::{named_in, site_of},
};
use crate::records::Records;

pub struct Scope<'j> {
    /// `--yes`: every card counts as allowed, and refusals stay.
    pub allows_cards: bool,
    /// "Allow for this chat" on a look, which the journal must not remember.
    pub may_look: bool,
    /// The sites that are allowed for good, which the user may revoke at any moment.
    pub granted: &'j [String],
    records: &'j Records<'j>,
    settings: &'j Settings,
    /// The sites of the tabs that the user handed over.
    home: BTreeSet<String>,
    allowed: BTreeSet<String>,
    /// Sites that were read in the user's browser.
    read: OnceCell<BTreeSet<&'j str>>,
    files: BTreeSet<&'j str>,
    routes: BTreeSet<(&'j str, &'j str)>,
    denied: Vec<&'j Card>,
    user_words: Vec<&'j str>,
    sightings: OnceCell<Sightings>,
}

impl<'j> Scope<'j> {
    pub fn new(records: &'j Records<'j>, settings: &'j Settings) -> Self {
        let mut scope = Self {
            allows_cards: false,
            may_look: false,
            granted: &settings.granted_sites,
            records,
            settings,
            home: BTreeSet::new(),
            allowed: BTreeSet::new(),
            read: OnceCell::new(),
            files: BTreeSet::new(),
            routes: BTreeSet::new(),
            denied: Vec::new(),
            user_words: Vec::new(),
            sightings: OnceCell::new(),
        };
        let answer_start = records.answer_start();
        let mut open_card = None;
        for (index, record) in records.indexed() {
            match record {
                Record::Message(message) => {
                    // The user has spoken since, and may have changed their mind.
                    (open_card, scope.denied) = (None, Vec::new());
                    let tabs = message.tabs.iter().flat_map(|tab| Url::parse(&tab.url));
                    let tabs =
                        tabs.chain(message.job.iter().filter(|job| job.is_start_allowed).map(|job| job.start.clone()));
                    scope.home.extend(tabs.map(|url| site_of(&url)));
                    scope.files.extend(message.files.iter().map(|file| file.name.as_str()));
                    // A chat message may quote a page, as "Explain" does, so it grants nothing.
                    scope.hear(&message.text, message.mode == Mode::Task);
                }
                Record::Card(card) => open_card = Some(card),
                Record::Answer(answer) => {
                    if let Some(card) = open_card.take() {
                        scope.settle(card, answer, index >= answer_start);
                    }
                }
                _ => {}
            }
        }
        scope
    }

    pub fn may_use(&self, site: &str) -> bool {
        self.home.contains(site) || self.allowed.contains(site) || self.granted.iter().any(|granted| granted == site)
    }

    /// A local address opens if it is listed, or within the site that the user started on.
    pub fn may_be_local(&self, url: &Url) -> bool {
        self.is_listed(url) || self.home.contains(&site_of(url))
    }

    pub fn is_listed(&self, url: &Url) -> bool {
        self.settings.web.local_servers.contains(url)
    }

    pub fn may_carry(&self, from: &str, to: &str) -> bool {
        self.routes.contains(&(from, to))
    }

    pub fn sightings(&self) -> &Sightings {
        self.sightings.get_or_init(|| Sightings::of(self.records))
    }

    pub fn choices_at(&self, page: &Url) -> usize {
        choices::made_at(self.records, &site_of(page))
    }

    /// The site that the task is on, if that is the one that the user handed over, or the only one that they named.
    pub fn own_site(&self) -> Option<String> {
        let tab = self.records.iter().rev().find_map(|record| record.for_model()?.place.as_ref()?.tabs.last())?;
        let site = site_of(&Url::parse(&tab.url).ok()?);
        let named: BTreeSet<String> =
            self.user_words.iter().flat_map(|words| named_in(words)).map(|url| site_of(&url)).collect();
        (self.home.contains(&site) || named == [site.clone()].into()).then_some(site)
    }

    /// Whether the model knows anything private, or has had the chance to be instructed by a stranger.
    pub fn knows_anything(&self) -> bool {
        self.private_sources().next().is_some() || self.has_read_the_web()
    }

    /// Whether a stranger's page or a search result has had the chance to instruct the model.
    pub fn has_read_the_web(&self) -> bool {
        self.records.sources().next().is_some()
    }

    pub fn possible_sources_of(&self, text: &str) -> BTreeSet<&'j str> {
        // "Weather near me" needs no card, until a page has had its say.
        let is_untouched = self.private_sources().eq([MEMORY]) && !self.has_read_the_web();
        if is_untouched { BTreeSet::new() } else { provenance::possible_sources(self.records, &self.files, text) }
    }

    /// Whether the user wrote this as a secret, and not just as one of their words.
    pub fn user_gave(&self, secret: &str) -> bool {
        self.user_words.iter().any(|words| gives(words, secret))
    }

    /// All that the model knows and the public does not.
    pub fn private_sources(&self) -> impl Iterator<Item = &'j str> {
        self.read().iter().chain(&self.files).copied()
    }

    /// The same, less what this page's site has already. Files are meant for the task's own site.
    pub fn foreign_to(&self, page: &Url) -> Vec<&'j str> {
        let site = site_of(page);
        let files = self.files.iter().filter(|_| !self.home.contains(&site));
        self.read().iter().filter(|&&read| read != site).chain(files).copied().collect()
    }

    /// A denial lasts until the user's next message, so that a model cannot wear the user down.
    pub fn has_denied(&self, card: &Card) -> bool {
        self.denied.iter().any(|&denied| match (denied, card) {
            (Card::Site { site: denied, .. }, Card::Site { site, .. })
            | (Card::Publish { site: denied, .. }, Card::Publish { site, .. })
            | (Card::Transfer { to: denied, .. }, Card::Transfer { to: site, .. }) => denied == site,
            (Card::Look { .. }, Card::Look { .. }) | (Card::Password { .. }, Card::Password { .. }) => true,
            _ => denied == card,
        })
    }

    fn read(&self) -> &BTreeSet<&'j str> {
        let inputs = || self.records.iter().filter_map(Record::for_model);
        self.read.get_or_init(|| inputs().flat_map(|input| &input.private_to).map(String::as_str).collect())
    }

    fn hear(&mut self, words: &'j str, grants_sites: bool) {
        self.user_words.push(words);
        if grants_sites {
            self.allowed.extend(named_in(words).map(|url| site_of(&url)));
        }
    }

    fn settle(&mut self, card: &'j Card, answer: &'j Answer, in_this_answer: bool) {
        match (card, answer) {
            (_, Answer::Text(words)) => self.hear(words, true),
            (_, Answer::Deny) => self.denied.push(card),
            // "Always" lives in the settings, where the user can revoke it.
            (Card::Site { .. }, Answer::Always) => {}
            (Card::Site { site, .. }, _) if in_this_answer || *answer == Answer::ThisChat => {
                self.allowed.insert(site.clone());
            }
            (Card::Transfer { from, to, .. }, _) => {
                self.routes.extend(from.iter().map(|from| (from.as_str(), to.as_str())));
            }
            _ => {}
        }
    }
}

/// A plain word is a secret only if it stands alone, in quotes, after a colon or slash, or after a secret's name.
fn gives(words: &str, secret: &str) -> bool {
    const NAMES: [&str; 9] = ["password", "pass", "pin", "code", "пароль", "passwort", "passe", "contraseña", "clave"];
    let is_plain = secret.starts_with(char::is_alphabetic) && secret.chars().skip(1).all(char::is_lowercase);
    words.match_indices(secret).any(|(at, _)| {
        let (before, after) = (&words[..at], &words[at + secret.len()..]);
        let lead = before.trim_end().to_lowercase();
        let is_named = NAMES.iter().any(|name| lead.trim_end_matches(" is").ends_with(name));
        let is_marked = lead.ends_with([':', '/', '=', '"', '\'', '«', '“', '`']) || words.trim() == secret;
        let is_whole = !before.ends_with(char::is_alphanumeric) && !after.starts_with(char::is_alphanumeric);
        is_whole && (!is_plain || is_named || is_marked)
    })
}
