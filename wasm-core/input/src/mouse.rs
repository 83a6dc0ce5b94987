//! A click as a model describes it.

use serde::{Deserialize, Serialize};

use crate::key::Key;

/// In CSS pixels, unless it is a point of a picture.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Click {
    pub button: Button,
    /// 2 is a double click.
    pub count: u8,
    /// Modifier keys, in the order in which they go down.
    pub held: Vec<Key>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Button {
    #[default]
    Left,
    Middle,
    Right,
}

impl Default for Click {
    fn default() -> Self {
        Self { button: Button::Left, count: 1, held: Vec::new() }
    }
}

impl Click {
    /// The keys that are held, such as `Control+Shift`.
    pub fn keys(&self) -> String {
        self.held.iter().map(|key| key.key.as_str()).collect::<Vec<_>>().join("+")
    }
}

impl Button {
    /// Its part in an event's `buttons`.
    pub fn bit(self) -> u8 {
        match self {
            Self::Left => 1,
            Self::Right => 2,
            Self::Middle => 4,
        }
    }
}
