//! A reply while it streams in. The formats fill it; it then settles into a [`Reply`].

use std::{collections::HashSet, mem, time::SystemTime};

use serde_json::{Map, Value};

use crate::{
    Delta, Endpoint, Failure, Hit, Message, Prompt, Raw, Reply, Stop, ToolCall, ToolSpec, Usage,
    digest::Digest,
    markup::{self, ThinkTags},
};

#[derive(Default)]
pub struct Draft {
    pub text: String,
    pub reasoning: String,
    pub calls: Vec<DraftCall>,
    /// The provider's own blocks, items or parts, to be sent back.
    pub raw: Vec<Map<String, Value>>,
    /// A stream that closes without one has failed.
    pub stop: Option<Stop>,
    /// Nothing more will come, even if the server keeps the connection open.
    pub closed: bool,
    pub usage: Usage,
    /// As the provider states it.
    pub cost: Option<f64>,
    /// By the provider's clock.
    sent: Option<SystemTime>,
    pub search: SearchTrail,
    think_tags: Option<ThinkTags>,
    unsent: Vec<Delta>,
}

#[derive(Default)]
pub struct DraftCall {
    /// The provider's number for it, by which later fragments find it.
    pub index: Option<u64>,
    pub id: String,
    pub name: String,
    pub arguments: String,
}

/// What built-in search left in the stream.
#[derive(Default)]
pub struct SearchTrail {
    pub count: u64,
    pub cited: Vec<Hit>,
    pub retrieved: Vec<Hit>,
    pub failure: Option<Failure>,
}

impl Draft {
    pub fn new(endpoint: &Endpoint, sent: Option<SystemTime>) -> Self {
        Self { sent, think_tags: endpoint.provider.is_self_hosted().then(ThinkTags::default), ..Self::default() }
    }

    pub fn say(&mut self, text: &str) {
        match &mut self.think_tags {
            Some(tags) => tags.push(text).into_iter().for_each(|delta| self.add(delta)),
            None => self.add(Delta::Text(text.into())),
        }
    }

    pub fn think(&mut self, text: &str) {
        self.add(Delta::Reasoning(text.into()));
    }

    pub fn take_deltas(&mut self) -> Vec<Delta> {
        mem::take(&mut self.unsent)
    }

    /// At the stream's end, moves what a self-hosted model wrote as markup to where it belongs.
    pub fn read_markup(&mut self, tools: &[ToolSpec]) {
        let Some(tags) = self.think_tags.take() else { return };
        if let Some(delta) = tags.finish() {
            self.add(delta);
        }
        if let Some((reasoning, answer)) = markup::split_unopened(&self.text).filter(|_| self.reasoning.is_empty()) {
            (self.reasoning, self.text) = (reasoning.into(), answer.into());
        }
        if let Some(calls) = markup::written_calls(&self.text, tools).filter(|_| self.calls.is_empty()) {
            (self.calls, self.text) = (calls, String::new());
        }
    }

    /// `after` is the digest of the history that this answers.
    pub fn into_reply(mut self, prompt: &Prompt, endpoint: &Endpoint, after: Digest) -> Reply {
        let stop = self.stop.unwrap_or_default();
        match stop {
            Stop::Finished => {}
            Stop::CutOff => self.calls.truncate(self.calls.iter().take_while(|call| call.is_whole()).count()),
            Stop::Refused => self.calls.clear(),
        }
        let raw = (!self.raw.is_empty() && stop != Stop::Refused).then(|| Raw {
            provider: endpoint.provider,
            model: endpoint.model_name().into(),
            turn: self.raw.into_iter().collect(),
            after: after.to_string(),
        });
        Reply {
            text: self.text,
            reasoning: self.reasoning,
            calls: with_unique_ids(self.calls, prompt, after),
            stop,
            usage: self.usage,
            cost: self.cost.or_else(|| endpoint.cost(self.usage, self.search.count, self.sent)),
            raw,
        }
    }

    fn add(&mut self, delta: Delta) {
        match &delta {
            Delta::Text(text) if !text.is_empty() => self.text.push_str(text),
            Delta::Reasoning(text) if !text.is_empty() => self.reasoning.push_str(text),
            _ => return,
        }
        self.unsent.push(delta);
    }
}

impl DraftCall {
    pub fn new(id: &str, name: &str, arguments: &Value) -> Self {
        let mut call = Self { id: id.into(), name: name.into(), ..Self::default() };
        call.add_arguments(arguments);
        call
    }

    /// Takes a fragment of JSON text, or the whole value.
    pub fn add_arguments(&mut self, arguments: &Value) {
        match arguments {
            Value::Null => {}
            Value::String(fragment) => self.arguments.push_str(fragment),
            whole => self.arguments = whole.to_string(),
        }
    }

    pub fn is_whole(&self) -> bool {
        serde_json::from_str::<Map<String, Value>>(&self.arguments).is_ok()
    }

    fn parsed_arguments(&self) -> Value {
        match self.arguments.trim() {
            "" | "null" => Map::new().into(),
            text => serde_json::from_str(text).unwrap_or_else(|_| text.into()),
        }
    }
}

/// Some servers give no ids, and some number each turn's calls from zero.
fn with_unique_ids(calls: Vec<DraftCall>, prompt: &Prompt, after: Digest) -> Vec<ToolCall> {
    let earlier = prompt.messages.iter().flat_map(|message| match message {
        Message::Assistant(reply) => &reply.calls[..],
        _ => &[],
    });
    let mut taken: HashSet<_> = earlier.map(|call| call.id.clone()).chain([String::new()]).collect();
    let name = |(index, call): (usize, DraftCall)| {
        let arguments = call.parsed_arguments();
        let id = if taken.insert(call.id.clone()) { call.id } else { format!("call_{after}_{index}") };
        ToolCall { id, name: call.name, arguments }
    };
    calls.into_iter().enumerate().map(name).collect()
}
