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
            *text = text.replace(secret, HIDDEN);
        }
    }
}
