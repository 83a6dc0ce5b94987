//! A conversation in no provider's format.

use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Prompt {
    pub system: String,
    pub tools: Vec<ToolSpec>,
    pub messages: Vec<Message>,
    /// At most two counts of leading messages that later prompts will share, even once the rest has been edited.
    pub checkpoints: Vec<usize>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ToolSpec {
    pub name: String,
    pub description: String,
    /// A JSON Schema with an object at its root.
    pub parameters: Value,
}

/// Any order is allowed, except that a reply's calls are all answered right after it.
#[derive(Debug, Clone, PartialEq)]
pub enum Message {
    User(Content),
    Assistant(Reply),
    Result { call: String, content: Content, failed: bool },
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Content {
    pub text: String,
    pub images: Vec<Blob>,
}

/// A picture or a file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Blob {
    pub media_type: String,
    pub base64: String,
}

/// The kinds that every provider takes. Unlike SVG, none of them can run a script when it is opened.
pub fn is_picture(media_type: &str) -> bool {
    matches!(media_type, "image/png" | "image/jpeg" | "image/webp" | "image/gif")
}

/// One finished turn of the model. Journals store it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Reply {
    pub text: String,
    pub reasoning: String,
    /// Whole calls only: one that was cut off is never here.
    pub calls: Vec<ToolCall>,
    pub stop: Stop,
    pub usage: Usage,
    /// In US dollars, or `None` when the price is unknown.
    pub cost: Option<f64>,
    /// The turn as the provider sent it, to echo back. Without it, reasoning is not echoed.
    pub raw: Option<Raw>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Raw {
    pub provider: crate::Provider,
    pub model: String,
    pub turn: Value,
    /// A digest of the conversation before the turn, to which Claude's thinking is bound.
    #[serde(default)]
    pub after: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ToolCall {
    pub id: String,
    pub name: String,
    /// A string, holding the text as it came, when the model did not write JSON.
    pub arguments: Value,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stop {
    #[default]
    Finished,
    CutOff,
    Refused,
}

/// Token counts that do not overlap.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Usage {
    pub input: u64,
    pub cache_read: u64,
    pub cache_write: u64,
    pub output: u64,
}

/// News of a reply that is still coming.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Delta {
    Text(String),
    Reasoning(String),
    /// What has streamed so far is void.
    Retrying {
        attempt: u32,
        wait_ms: u64,
        cause: crate::Failure,
    },
}

/// What a provider's own web search found.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Searched {
    /// The model's account of the hits. Empty if there are none.
    pub summary: String,
    pub hits: Vec<Hit>,
    pub usage: Usage,
    /// Tokens and search fees, in US dollars.
    pub cost: Option<f64>,
}

/// One result of a web search.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hit {
    pub title: String,
    pub url: String,
    pub snippet: String,
}
