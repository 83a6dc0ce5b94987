//! Reasoning and calls that a self-hosted model wrote into its text.

use serde_json::Value;

use crate::{Delta, ToolSpec, draft::DraftCall};

const OPEN: &str = "<think>";
const CLOSE: &str = "</think>";

/// Splits a leading `<think>…</think>` off streaming text.
#[derive(Default)]
pub struct ThinkTags {
    place: Place,
    /// What may yet turn out to be a tag.
    held: String,
}

#[derive(Default, Clone, Copy, PartialEq)]
enum Place {
    #[default]
    Start,
    Thinking,
    AfterThinking,
    Answer,
}

impl ThinkTags {
    pub fn push(&mut self, text: &str) -> Vec<Delta> {
        self.held.push_str(text);
        let mut deltas = Vec::new();
        if self.place == Place::Start {
            match self.held.trim_start() {
                start if start.starts_with(OPEN) => {
                    (self.place, self.held) = (Place::Thinking, start[OPEN.len()..].into())
                }
                start if OPEN.starts_with(start) => {}
                _ => self.place = Place::Answer,
            }
        }
        if self.place == Place::Thinking {
            let could_close = |&at: &usize| CLOSE.starts_with(&self.held[at..]);
            let end = self.held.find(CLOSE).or(self.held.rfind('<').filter(could_close)).unwrap_or(self.held.len());
            deltas.push(Delta::Reasoning(self.held.drain(..end).collect()));
            if let Some(rest) = self.held.strip_prefix(CLOSE) {
                (self.place, self.held) = (Place::AfterThinking, rest.into());
            }
        }
        if self.place == Place::AfterThinking && !self.held.trim_start().is_empty() {
            (self.place, self.held) = (Place::Answer, self.held.trim_start().into());
        }
        if self.place == Place::Answer {
            deltas.push(Delta::Text(std::mem::take(&mut self.held)));
        }
        deltas
    }

    pub fn finish(self) -> Option<Delta> {
        match self.place {
            Place::Start => Some(Delta::Text(self.held)),
            Place::Thinking => Some(Delta::Reasoning(self.held)),
            Place::AfterThinking | Place::Answer => None,
        }
    }
}

/// The reasoning and the answer, where the chat template wrote the opening tag itself.
pub fn split_unopened(text: &str) -> Option<(&str, &str)> {
    let (reasoning, answer) = text.split_once(CLOSE)?;
    let quoted = reasoning.contains(OPEN) || reasoning.matches('`').count() % 2 == 1;
    (!quoted).then(|| (reasoning.trim(), answer.trim_start()))
}

/// Models also quote pages, so this accepts only a text that is nothing but calls of declared tools.
pub fn written_calls(text: &str, tools: &[ToolSpec]) -> Option<Vec<DraftCall>> {
    const WRAPPERS: [(&str, &str); 3] = [("<tool_call>", "</tool_call>"), ("```json", "```"), ("```", "```")];
    let mut calls = Vec::new();
    let mut rest = text.trim();
    while !rest.is_empty() {
        let (open, close) = WRAPPERS.into_iter().find(|(open, _)| rest.starts_with(open)).unwrap_or_default();
        let inside = &rest[open.len()..];
        let mut values = serde_json::Deserializer::from_str(inside).into_iter::<Value>();
        let value = values.next()?.ok()?;
        rest = inside[values.byte_offset()..].trim_start().strip_prefix(close)?.trim_start();
        for call in value.as_array().map_or(std::slice::from_ref(&value), Vec::as_slice) {
            let tool = tools.iter().find(|tool| call["name"] == *tool.name)?;
            calls.push(DraftCall::new("", &tool.name, call.get("arguments").or(call.get("parameters"))?));
        }
    }
    (!calls.is_empty()).then_some(calls)
}
