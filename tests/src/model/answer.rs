//! What the scripted model does with a request, in no provider's format.

use std::sync::Arc;

use gannet_llm::Stop;
use serde_json::{Value, json};
use tokio::sync::SetOnce;

#[derive(Debug, Clone, Default)]
pub struct Answer {
    pub(super) text: String,
    pub(super) reasoning: String,
    pub(super) calls: Vec<(String, Value)>,
    /// Titles and addresses.
    pub(super) sources: Vec<(String, String)>,
    pub(super) stop: Stop,
    /// Input and output tokens. Without them, four bytes count as one.
    pub(super) usage: Option<(usize, usize)>,
    pub(super) error: Option<(u16, String)>,
    pub(super) headers: Vec<(&'static str, String)>,
    pub(super) gate: Option<Gate>,
    pub(super) broken: bool,
}

/// Holds an answer in mid-stream until the test opens it.
#[derive(Debug, Clone, Default)]
pub struct Gate(pub(super) Arc<SetOnce<()>>);

impl Gate {
    pub fn open(&self) {
        self.0.set(()).ok();
    }
}

impl Answer {
    /// Streamed word by word.
    pub fn text(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub fn call(tool: &str, arguments: Value) -> Self {
        Self::default().and_call(tool, arguments)
    }

    /// Ends a task with success.
    pub fn done(answer: &str) -> Self {
        Self::call("done", json!({"answer": answer, "success": true}))
    }

    /// An HTTP error, with this message in the format's own error body.
    pub fn error(status: u16, message: &str) -> Self {
        Self { error: Some((status, message.into())), ..Self::default() }
    }

    pub fn overflow(limit: usize) -> Self {
        Self::error(400, &format!("This model's maximum context length is {limit} tokens."))
    }

    pub fn refusal() -> Self {
        Self { stop: Stop::Refused, ..Self::default() }
    }

    pub fn and_call(mut self, tool: &str, arguments: Value) -> Self {
        self.calls.push((tool.into(), arguments));
        self
    }

    pub fn thinking(self, reasoning: &str) -> Self {
        Self { reasoning: reasoning.into(), ..self }
    }

    /// For the answer to a built-in search.
    pub fn citing(mut self, title: &str, url: &str) -> Self {
        self.sources.push((title.into(), url.into()));
        self
    }

    pub fn using(self, input_tokens: usize, output_tokens: usize) -> Self {
        Self { usage: Some((input_tokens, output_tokens)), ..self }
    }

    pub fn header(mut self, name: &'static str, value: &str) -> Self {
        self.headers.push((name, value.into()));
        self
    }

    /// Ends at the token limit: inside the last call, in the formats that stream arguments.
    pub fn cut_off(self) -> Self {
        Self { stop: Stop::CutOff, ..self }
    }

    /// The stream closes after the text, with no stop reason.
    pub fn broken(self) -> Self {
        Self { broken: true, ..self }
    }

    /// The text streams at once. The calls and the end wait for the gate.
    pub fn held(self, gate: &Gate) -> Self {
        Self { gate: Some(gate.clone()), ..self }
    }

    /// The text streams, and then nothing for ever.
    pub fn stalled(self) -> Self {
        self.held(&Gate::default())
    }
}
