//! Where a model is, and what is known about it.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Provider;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Endpoint {
    pub provider: Provider,
    /// As the user typed it. Empty means the provider's own.
    pub base_url: String,
    pub key: Secret,
    /// Empty means the provider's default.
    pub model: String,
    pub overrides: Overrides,
}

impl Endpoint {
    /// Empty where the server has to be asked which models it has.
    pub fn model_name(&self) -> &str {
        match self.model.trim() {
            "" => self.provider.default_model(),
            model => model,
        }
    }
}

/// What the user knows better than the catalogue.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Overrides {
    pub context: Option<usize>,
    pub vision: Option<bool>,
    pub price: Option<Price>,
}

impl Overrides {
    /// These, with the gaps filled from `others`.
    pub fn or(self, others: Self) -> Self {
        Self {
            context: self.context.or(others.context),
            vision: self.vision.or(others.vision),
            price: self.price.or(others.price),
        }
    }
}

/// US dollars for a million tokens.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Price {
    pub input: f64,
    pub cached: f64,
    pub output: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Abilities {
    pub context: usize,
    pub vision: bool,
    pub searches: bool,
    pub price: Option<Price>,
}

/// A model that a provider lists.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Listed {
    pub id: String,
    /// What the list itself says about it.
    pub facts: Overrides,
}

/// A key. It has no `Display`, and its `Debug` hides it, so that it cannot slip into a message.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Secret(String);

impl Secret {
    pub fn new(key: impl Into<String>) -> Self {
        Self(key.into())
    }

    pub fn reveal(&self) -> &str {
        self.0.trim()
    }

    pub fn is_empty(&self) -> bool {
        self.reveal().is_empty()
    }

    /// The text on one line, without any word that holds the key or a recognisable piece of it.
    pub(crate) fn hidden_in(&self, text: &str) -> String {
        const PIECE: usize = 8;
        let key = self.reveal();
        let reveals = |word: &str| match key.len() {
            0 => false,
            1..PIECE => word.split(|sign: char| !sign.is_alphanumeric() && !key.contains(sign)).any(|part| part == key),
            _ => word.as_bytes().windows(PIECE).any(|piece| key.as_bytes().windows(PIECE).any(|own| own == piece)),
        };
        text.split_whitespace().map(|word| if reveals(word) { "[key]" } else { word }).collect::<Vec<_>>().join(" ")
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Secret(..)")
    }
}
