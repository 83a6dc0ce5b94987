//! What the agent may do. It must hold against a model that obeys every instruction it reads, so
//! it rests on the user's words and on facts from the browser, never on the model's.

pub mod audience;
mod choices;
pub mod consequence;
mod provenance;
mod scope;
mod sighting;
mod site;
pub mod target;
#[cfg(test)]
mod tests;

use gannet_protocol::{
    address,
    address::is_web,
    journal::{Card, OWN_WORDS},
    link::WEB_UI_PATH,
};
pub use scope::Scope;
pub use sighting::{Sightings, addresses_in};
pub use site::{named_in, site_of};
use url::Url;

/// Something that a call would do.
#[derive(Debug, Clone, Copy)]
pub enum Effect<'a> {
    /// Reading or acting on a page in the user's browser.
    Use(&'a Url),
    /// Loading an address that the model chose in the user's browser. `Use` is judged as well.
    Navigate(&'a Url),
    /// Following a link or a redirect to another site that may be used.
    Follow(&'a Url),
    /// Loading an address that the model chose through the host, whose guard judges it as well.
    Fetch(&'a Url),
    /// Sending words to the search service or the provider of this name.
    Search {
        service: &'a str,
        query: &'a str,
    },
    /// Handing text to a page, by typing it or by submitting a form there.
    Write {
        to: &'a Url,
        text: &'a str,
    },
    /// Writing in a field that others can read. `Write` is judged as well.
    Publish {
        page: &'a Url,
        field: &'a str,
        text: &'a str,
        is_key: bool,
    },
    /// Using a control, which tells its site that it was this one.
    Choose {
        page: &'a Url,
        control: &'a str,
    },
    /// Filling in a secret field with what a placeholder stands for.
    Reveal {
        page: &'a Url,
        field: &'a str,
        given_for: Option<&'a str>,
    },
    /// Filling in a password, one-time-code or card field with the model's own text.
    FillSecret {
        page: &'a Url,
        field: &'a str,
        text: &'a str,
    },
    /// Paying, sending, publishing or deleting.
    Commit {
        page: &'a Url,
        control: &'a str,
        fields: &'a [(String, String)],
        amounts: &'a [String],
    },
    /// Calling a tool of a server or a page that does more than read.
    Tool {
        owner: &'a str,
        name: &'a str,
        arguments: &'a str,
    },
    /// Having a page checked on a schedule.
    Watch {
        page: &'a Url,
        words: &'a str,
    },
    Look {
        page: &'a Url,
        signed_in: bool,
    },
}

#[derive(Debug, Clone, PartialEq)]
pub enum Verdict {
    Allow,
    Ask(Card),
    Refuse(Refusal),
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Refusal {
    #[error("only http and https pages can be used, not files or the browser's own pages. Choose a web page")]
    NotWeb,
    #[error("that is Gannet's own interface, which only the user may use. Choose another page")]
    OwnInterface,
    #[error(
        "{0} is on this computer or a private network. The user can add it to \"Local servers the assistant may open\""
    )]
    Private(String),
    #[error("the user denied this. Do not try it another way: go on without it, or say what you need")]
    Denied,
    #[error("the user did not give you this secret. Hand over with `ask_user`, so that they enter it themselves")]
    SecretDenied,
    #[error("a placeholder is filled in only in a password field. Hand over with `ask_user` for any other place")]
    NoSecretField,
    #[error("that secret was given for {0}, and is filled in nowhere else. Hand over with `ask_user`")]
    SecretOfAnother(String),
    #[error("no secret is kept for that text. Type a placeholder alone, or hand over with `ask_user`")]
    SecretForgotten,
    #[error("the user gave no answer. Go on without it, or end with `done` and say what you need")]
    Unanswered,
}

/// How many choices a site is told of unasked, by a model that knows what the site does not.
const FREE_CHOICES: usize = 3;

pub fn judge(effect: Effect, scope: &Scope) -> Verdict {
    match card_for(effect, scope) {
        Err(refusal) => Verdict::Refuse(refusal),
        Ok(None) => Verdict::Allow,
        Ok(Some(_)) if scope.allows_cards => Verdict::Allow,
        Ok(Some(card)) if scope.has_denied(&card) => Verdict::Refuse(Refusal::of_denied(&card)),
        Ok(Some(card)) => Verdict::Ask(card),
    }
}

impl Refusal {
    pub fn of_denied(card: &Card) -> Self {
        if matches!(card, Card::Secret { .. }) { Self::SecretDenied } else { Self::Denied }
    }
}

/// Whether this is a page that the agent could ever work with.
pub fn check_web(url: &Url) -> Result<(), Refusal> {
    if !is_web(url) {
        Err(Refusal::NotWeb)
    } else if url.path().starts_with(WEB_UI_PATH) {
        Err(Refusal::OwnInterface)
    } else {
        Ok(())
    }
}

fn card_for(effect: Effect, scope: &Scope) -> Result<Option<Card>, Refusal> {
    Ok(match effect {
        Effect::Use(url) => {
            check_web(url)?;
            let site = site_of(url);
            if address::is_local(url) && !scope.may_be_local(url) {
                return Err(Refusal::Private(address::server_of(url)));
            }
            (!scope.may_use(&site)).then(|| Card::Site { site, url: url.to_string() })
        }
        Effect::Follow(_) if !scope.sightings().may_have_aimed() => None,
        Effect::Navigate(url) | Effect::Follow(url) | Effect::Fetch(url) if scope.sightings().has(url) => {
            check_web(url).map(|()| choice(url, url.as_str(), scope))?
        }
        Effect::Navigate(url) | Effect::Follow(url) | Effect::Fetch(url) => {
            check_web(url)?;
            let card = transfer(could_carry(url, scope), url, url.as_str(), scope);
            if card.is_some() && matches!(effect, Effect::Fetch(_)) {
                check_for_host(url, scope)?;
            }
            card
        }
        Effect::Search { service, query } => {
            let sources = scope.possible_sources_of(query).into_iter();
            let sources = sources.filter(|&from| from != service && !scope.may_carry(from, service));
            let from: Vec<String> = sources.map(str::to_owned).collect();
            (!from.is_empty()).then(|| Card::Transfer { from, to: service.to_owned(), text: query.to_owned() })
        }
        Effect::Write { to, text } => transfer(scope.foreign_to(to), to, text, scope),
        Effect::Publish { page, field, text, is_key } => {
            // A word can be spelled a key at a time.
            let is_private = is_key || !scope.possible_sources_of(text).is_empty();
            is_private.then(|| Card::Publish { site: site_of(page), field: field.to_owned(), text: text.to_owned() })
        }
        Effect::Choose { page, control } => choice(page, control, scope),
        Effect::Reveal { page, field, given_for } => match given_for {
            Some(site) if site == site_of(page) => None,
            // A site may sign people in at another, but only the user can say that it does.
            Some(site) if scope.allows_cards => return Err(Refusal::SecretOfAnother(site.to_owned())),
            _ => Some(Card::Secret { site: site_of(page), field: field.to_owned(), is_given: true }),
        },
        Effect::FillSecret { page, field, text } => (!scope.user_gave(text)).then(|| Card::Secret {
            site: site_of(page),
            field: field.to_owned(),
            is_given: false,
        }),
        Effect::Commit { page, control, fields, amounts } => Some(Card::Consequence {
            site: site_of(page),
            control: control.to_owned(),
            fields: fields.to_vec(),
            amounts: amounts.to_vec(),
        }),
        Effect::Tool { owner, name, arguments } => {
            Some(Card::Tool { owner: owner.to_owned(), name: name.to_owned(), arguments: arguments.to_owned() })
        }
        Effect::Watch { page, words } => Some(Card::Watch { url: page.to_string(), words: words.to_owned() }),
        Effect::Look { page, signed_in } => {
            if !signed_in {
                check_for_host(page, scope)?;
            }
            (!scope.may_look).then(|| Card::Look { url: page.to_string(), signed_in })
        }
    })
}

/// Spares the user a card for what the host's guard would refuse anyway.
fn check_for_host(url: &Url, scope: &Scope) -> Result<(), Refusal> {
    let is_shut = address::is_local(url) && !scope.is_listed(url);
    if is_shut { Err(Refusal::Private(address::server_of(url))) } else { Ok(()) }
}

/// What an address that the model composed could tell its site.
fn could_carry<'j>(url: &Url, scope: &Scope<'j>) -> Vec<&'j str> {
    // A site learns nothing from its own data, unless it is asked to pass it on.
    let passes_on = site::holds_address(url);
    let sources = if passes_on { scope.private_sources().collect() } else { scope.foreign_to(url) };
    let is_stranger = passes_on || !scope.may_use(&site_of(url));
    if sources.is_empty() && is_stranger && scope.has_read_the_web() { vec![OWN_WORDS] } else { sources }
}

fn choice(page: &Url, chosen: &str, scope: &Scope) -> Option<Card> {
    transfer(scope.foreign_to(page), page, chosen, scope).filter(|_| scope.choices_at(page) > FREE_CHOICES)
}

fn transfer(sources: Vec<&str>, page: &Url, text: &str, scope: &Scope) -> Option<Card> {
    let to = site_of(page);
    // What a site may be told of itself, it may not be asked to pass on.
    let is_allowed = |from: &str| scope.may_carry(from, &to) && !(from == to && site::holds_address(page));
    let from: Vec<String> = sources.into_iter().filter(|from| !is_allowed(from)).map(str::to_owned).collect();
    (!from.is_empty()).then(|| Card::Transfer { from, to, text: text.to_owned() })
}
