//! Which fields hold a password, a one-time code or a card. No other code decides that.
//!
//! A live page sends the [`Clues`] of its fields, and keeps back each value until it has heard that it is no secret.

use serde::{Deserialize, Serialize};

use crate::{
    Document,
    aria::input_type,
    document::{Node, name},
    facts::Flags,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Secret {
    Password,
    OneTimeCode,
    Card,
}

/// What can be told of a field without its value.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Clues {
    /// An input's type, or `textarea` or `select`.
    pub kind: String,
    pub autocomplete: String,
    /// Its `name`, `id`, `aria-label`, `placeholder` and label.
    pub names: Vec<String>,
    /// It shows dots, or did before a "show" button was pressed.
    pub was_masked: bool,
    /// An earlier ruling on this very field.
    pub was_ruled: Option<Secret>,
    /// If it takes one character, how many such boxes stand together.
    pub boxes_in_row: usize,
    /// It holds what a password field of the page has held.
    pub repeats_password: bool,
    /// It holds 15 to 19 digits that start as a card's do, and have Luhn's checksum.
    pub holds_card_number: bool,
}

/// What such fields are called. Spaces do not count, `*` is any rest of a word, and `^` and `$` are a name's ends.
const NAMES: [(Secret, &str); 3] = [
    (
        Secret::OneTimeCode,
        "otp|totp|2fa|mfa|*onetimecode*|*onetimepass*|*verificationcode*|*authenticationcode*|*authenticatorcode*|\
        *smscode*|*recoverycode*|*backupcode*",
    ),
    (
        Secret::Card,
        "cvv|cvc|csc|ccv|cvv2|cvc2|cardnum|cardnumber|cardno|cardexp*|ccnum|ccnumber|ccno|ccexp*|*securitycode*|\
        *creditcard$|*debitcard$|номеркарты",
    ),
    (
        Secret::Password,
        "*password*|*passwd*|*passphrase*|*passcode*|*passwort*|pwd|pw|^pass$|pin|*contraseña*|motdepasse|*senha*|\
        *пароль*|*密码*|*パスワード*|*비밀번호*",
    ),
];
/// In characters. A longer label is a sentence, which may mention anything.
const LONGEST_NAME: usize = 40;

impl Clues {
    pub fn secret(&self) -> Option<Secret> {
        let takes_any_text = matches!(&*self.kind, "text" | "tel" | "number" | "month");
        let declared = self.declared().or(self.was_ruled).or(self.was_masked.then_some(Secret::Password));
        declared.or_else(|| takes_any_text.then(|| self.apparent()).flatten())
    }

    fn declared(&self) -> Option<Secret> {
        let says = |words: &[&str]| words.iter().any(|word| self.autocomplete.to_lowercase().contains(word));
        if says(&["one-time-code"]) {
            Some(Secret::OneTimeCode)
        } else if says(&["cc-number", "cc-csc", "cc-exp"]) {
            Some(Secret::Card)
        } else {
            // Sites put `new-password` on any field to switch autofill off, so that proves nothing.
            (self.kind == "password" || says(&["current-password"])).then_some(Secret::Password)
        }
    }

    fn apparent(&self) -> Option<Secret> {
        let names = self.names.iter().filter(|name| name.trim().chars().count() < LONGEST_NAME);
        let names: Vec<Vec<String>> = names.map(|name| words_of(name)).filter(|words| !words.is_empty()).collect();
        let is_named = |patterns: &str| patterns.split('|').any(|it| names.iter().any(|words| has_pattern(words, it)));
        let named = NAMES.iter().find(|(_, patterns)| is_named(patterns)).map(|(secret, _)| *secret);
        let is_password = self.repeats_password || (self.autocomplete == "new-password" && names.is_empty());
        ((4..=8).contains(&self.boxes_in_row).then_some(Secret::OneTimeCode))
            .or(named)
            .or(is_password.then_some(Secret::Password))
            .or(self.holds_card_number.then_some(Secret::Card))
    }
}

/// Whether a field of this name would hold one.
pub fn is_secret_name(name: &str) -> bool {
    Clues { kind: "text".into(), names: vec![name.into()], ..Clues::default() }.secret().is_some()
}

/// The names under which a page's forms send their secrets.
pub fn field_names(page: &Document) -> impl Iterator<Item = &str> {
    page.nodes().filter(|node| is_secret(*node)).filter_map(|node| node.attribute(&name!("name")))
}

pub fn has_secret_field(page: &Document) -> bool {
    page.nodes().any(is_secret)
}

/// For a field of a live page or a parsed one.
pub(crate) fn is_secret(node: Node<'_>) -> bool {
    if node.document().live.is_some() || !matches!(node.tag_name(), "input" | "select" | "textarea") {
        return node.facts().flags.contains(Flags::SECRET);
    }
    let text = |attribute| node.attribute(&attribute).unwrap_or_default().to_owned();
    let clues = Clues {
        kind: input_type(node).to_owned(),
        autocomplete: text(name!("autocomplete")),
        names: [name!("name"), name!("id"), name!("aria-label"), name!("placeholder")].map(text).into(),
        ..Clues::default()
    };
    clues.secret().is_some()
}

/// `cardNumber` and `card_number` are both `card` and `number`.
fn words_of(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for character in name.chars() {
        if character.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(character);
    }
    // In India, that is a postal code.
    let spaced = spaced.to_lowercase().replace(|it: char| !it.is_alphanumeric(), " ").replace("pin code", "pincode");
    spaced.split_whitespace().map(str::to_owned).collect()
}

fn has_pattern(words: &[String], pattern: &str) -> bool {
    let wanted = pattern.trim_matches(['*', '^', '$']);
    let fits = |start: usize, end: usize| {
        let run = words[start..end].concat();
        let is_placed = (start == 0 || !pattern.starts_with('^')) && (end == words.len() || !pattern.ends_with('$'));
        is_placed
            && match (pattern.starts_with('*'), pattern.ends_with('*')) {
                (true, true) => run.contains(wanted),
                (true, false) => run.ends_with(wanted),
                (false, true) => run.starts_with(wanted),
                (false, false) => run == wanted,
            }
    };
    (0..words.len()).any(|start| (start + 1..=words.len().min(start + 3)).any(|end| fits(start, end)))
}

#[cfg(test)]
mod tests {
    use super::{Secret::*, *};

    fn named(name: &str) -> Option<Secret> {
        Clues { kind: "text".into(), names: vec![name.into()], ..Clues::default() }.secret()
    }

    #[test]
    fn a_field_is_known_by_its_name_however_that_is_written() {
        for name in ["user_password", "Pass word", "pass", "Your PIN:", "Mot de passe", "Введите пароль", "登录密码"]
        {
            assert_eq!(named(name), Some(Password), "{name}");
        }
        for name in ["cardCvc", "cc-number", "Card no.", "cardExpiry", "Your credit card"] {
            assert_eq!(named(name), Some(Card), "{name}");
        }
        for name in ["OTP", "One-time code", "Verification code", "mfa[code]"] {
            assert_eq!(named(name), Some(OneTimeCode), "{name}");
        }
    }

    #[test]
    fn a_name_that_only_resembles_one_is_no_secret() {
        for name in ["passenger", "Pin code", "pincode", "Shipping", "Boarding pass", "Credit card holder", "Footprint"]
        {
            assert_eq!(named(name), None, "{name}");
        }
        assert_eq!(named("Tell us in your own words why you could not reset your password"), None);
    }

    #[test]
    fn what_the_markup_declares_holds_for_any_kind_of_field() {
        let declared = |kind: &str, autocomplete: &str| {
            let names = vec!["Name".into()];
            Clues { kind: kind.into(), autocomplete: autocomplete.into(), names, ..Clues::default() }.secret()
        };
        assert_eq!(declared("select", "billing cc-exp-month"), Some(Card));
        assert_eq!(declared("password", ""), Some(Password));
        assert_eq!(declared("text", "new-password"), None);
    }
}
