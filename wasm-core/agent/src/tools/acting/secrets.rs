//! Typing a secret: one that the user gave is filled in for its placeholder, and any other needs their leave.

use gannet_protocol::placeholder;
use url::Url;

use crate::{
    policy::{
        Effect, Refusal, site_of,
        target::{Target, TargetKind},
    },
    routine::words,
    secrets::Given,
    tools::{ToolError, Tools},
    world::World,
};

pub fn has_placeholder(text: &str) -> bool {
    placeholder::numbers_in(text).next().is_some()
}

impl<W: World> Tools<W> {
    pub(super) async fn clear_placeholder(&self, page: &Url, target: &Target, text: &str) -> Result<(), ToolError> {
        if target.kind != TargetKind::Secret {
            return Err(Refusal::NoSecretField.into());
        }
        let Given { value, site } = self.chat.secrets().given(text).cloned().ok_or(Refusal::SecretForgotten)?;
        self.gate.pass(Effect::Reveal { page, field: &target.words.label(), given_for: site.as_deref() }).await?;
        self.hide_unless_known(&value);
        self.chat.secrets().give(text.trim().to_owned(), Given { value, site: Some(site_of(page)) });
        Ok(())
    }

    /// For a secret field, and text that is no placeholder.
    pub(super) async fn clear_secret(&self, page: &Url, target: &Target, text: &str) -> Result<(), ToolError> {
        // A model that guesses the user's secret has not made it up.
        if !self.chat.secrets().was_given(text, &site_of(page)) {
            self.gate.pass(Effect::FillSecret { page, field: &target.words.label(), text }).await?;
        }
        self.chat.secrets().hide(text);
        Ok(())
    }

    /// Where "admin" is the user's name too, dots for it would only spoil the page, and show what they stand for.
    fn hide_unless_known(&self, secret: &str) {
        let is_known = self.chat.read(|records| {
            let (said, shown) = (records.messages().map(|it| &it.text), records.iter().filter_map(|it| it.for_model()));
            said.chain(shown.map(|it| &it.text)).any(|text| words::has(text, secret))
        });
        if !is_known {
            self.chat.secrets().hide(secret);
        }
    }

    /// What is really typed, once the call has been cleared.
    pub(super) fn filled_in(&self, text: String) -> String {
        self.chat.secrets().given(&text).map_or(text.clone(), |given| given.value.clone())
    }
}
