//! What the agent has typed into secret fields. Pages repeat it: in an error, an address or a "show password" field.

use gannet_protocol::journal::Outcome;

pub const HIDDEN: &str = "••••";

#[derive(Default)]
pub struct Secrets(Vec<String>);

impl Secrets {
    pub fn keep(&mut self, secret: &str) {
        // Anything shorter would blot out ordinary numbers.
        if secret.chars().count() >= 4 {
            let in_address = url::form_urlencoded::byte_serialize(secret.as_bytes()).collect();
            self.0.extend([secret.to_owned(), in_address]);
        }
    }

    pub fn hide_in_outcome(&self, outcome: &mut Outcome) {
        let states = outcome.change.iter_mut().flat_map(|(before, after)| [&mut before.url, &mut after.url]);
        let for_model = [&mut outcome.for_model.text].into_iter().chain(&mut outcome.for_model.folded);
        for_model.chain(&mut outcome.error).chain(states).for_each(|text| self.hide_in(text));
    }

    pub fn hide_in(&self, text: &mut String) {
        for secret in &self.0 {
            // A short one is also a part of other words and numbers.
            let is_it = |at: usize| {
                let (before, after) = (&text[..at], &text[at + secret.len()..]);
                secret.len() >= 8
                    || !(before.ends_with(char::is_alphanumeric) || after.starts_with(char::is_alphanumeric))
            };
            let places: Vec<usize> = text.match_indices(secret).map(|(at, _)| at).filter(|&at| is_it(at)).collect();
            places.into_iter().rev().for_each(|at| text.replace_range(at..at + secret.len(), HIDDEN));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_is_hidden_and_words_that_hold_it_are_not() {
        let mut secrets = Secrets::default();
        ["admin", "1234", "sea salt 9"].into_iter().for_each(|secret| secrets.keep(secret));
        let mut text = "Site administration, order 91234 [ref=e1234] /in?user=admin&pin=1234&p%3Dsea+salt+9".to_owned();
        secrets.hide_in(&mut text);
        assert_eq!(text, "Site administration, order 91234 [ref=e1234] /in?user=••••&pin=••••&p%3D••••");
    }
}
