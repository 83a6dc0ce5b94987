//! Turns any prompt into a history that every provider accepts.
//!
//! User and model alternate, and the user comes first and last. No turn is empty. Every call has
//! one result, in the order of the calls. A turn depends only on what precedes it, so a longer
//! prompt gives the same turns and then more, and the provider's cache holds.

use std::{collections::HashSet, mem};

use serde_json::{Value, json};

use crate::{Blob, Content, Endpoint, Message, Prompt, Provider, Reply, ToolCall, ToolSpec, digest::Digest};

const CONTINUE: &str = "Continue.";
const NOT_RUN: &str = "Error: this call was not run.";
const NO_OUTPUT: &str = "(no output)";
const UNSEEN_PICTURE: &str = "[A picture was left out: this model cannot see pictures.]";
const NO_TOOLS: &str = "You have no tools here. If a request needs one, say that this model does not support tools.";

/// What to leave out after a server has refused it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Omit {
    pub tools: bool,
    /// That of earlier turns.
    pub reasoning: bool,
    /// Options that a reply can do without: thinking, cache markers and usage.
    pub extras: bool,
}

impl Omit {
    pub fn and(self, more: Self) -> Self {
        Self {
            tools: self.tools || more.tools,
            reasoning: self.reasoning || more.reasoning,
            extras: self.extras || more.extras,
        }
    }
}

pub struct History<'a> {
    pub system: String,
    pub tools: &'a [ToolSpec],
    pub turns: Vec<Turn<'a>>,
    /// Of all the above.
    pub digest: Digest,
}

pub enum Turn<'a> {
    User(UserTurn<'a>),
    Model(ModelTurn<'a>),
}

#[derive(Default)]
pub struct UserTurn<'a> {
    pub results: Vec<CallResult<'a>>,
    /// May be empty if there are results.
    pub said: Parts<'a>,
    /// The history up to here is worth caching by itself.
    pub is_checkpoint: bool,
}

pub struct CallResult<'a> {
    pub id: String,
    pub name: String,
    pub parts: Parts<'a>,
    pub failed: bool,
}

#[derive(Default)]
pub struct Parts<'a> {
    pub text: String,
    pub images: Vec<&'a Blob>,
}

pub struct ModelTurn<'a> {
    pub text: String,
    /// Their arguments are objects.
    pub calls: Vec<ToolCall>,
    /// The provider's own form of the turn. Empty unless it may be sent back.
    pub raw: &'a [Value],
}

impl<'a> History<'a> {
    pub fn new(prompt: &'a Prompt, endpoint: &Endpoint, omit: Omit) -> Self {
        let (system, tools) = match omit.tools {
            true => (format!("{}\n\n{NO_TOOLS}", prompt.system), &[][..]),
            false => (prompt.system.clone(), &prompt.tools[..]),
        };
        let digest = Digest::EMPTY.and(&system).and(&json!(tools).to_string());
        let mut builder = Builder {
            history: Self { system, tools, turns: Vec::new(), digest },
            endpoint,
            omit,
            vision: endpoint.abilities().vision,
            user: UserTurn::default(),
            awaited: Vec::new(),
            ids: HashSet::new(),
        };
        for (count, message) in (1..).zip(&prompt.messages) {
            match message {
                Message::User(content) => builder.user.said.add(content, builder.vision),
                Message::Assistant(reply) => builder.add_reply(reply),
                Message::Result { call, content, failed } => builder.add_result(call, content, *failed),
            }
            builder.user.is_checkpoint |= prompt.checkpoints.contains(&count);
        }
        builder.close_user_turn();
        builder.history
    }

    /// The same for every request of one conversation.
    pub fn cache_key(&self) -> String {
        let opening = match self.turns.first() {
            Some(Turn::User(turn)) => &turn.said.text[..],
            _ => "",
        };
        Digest::EMPTY.and(&self.system).and(opening).to_string()
    }
}

impl<'a> UserTurn<'a> {
    /// For formats whose results hold text only.
    pub fn all_images(&self) -> Vec<&'a Blob> {
        self.results.iter().flat_map(|result| &result.parts.images).chain(&self.said.images).copied().collect()
    }
}

impl<'a> Parts<'a> {
    pub fn is_empty(&self) -> bool {
        self.text.is_empty() && self.images.is_empty()
    }

    fn add(&mut self, content: &'a Content, vision: bool) {
        add_paragraph(&mut self.text, &content.text);
        if vision {
            self.images.extend(&content.images);
        } else if !content.images.is_empty() {
            add_paragraph(&mut self.text, UNSEEN_PICTURE);
        }
    }

    fn digest(&self, before: Digest) -> Digest {
        self.images.iter().fold(before.and(&self.text), |digest, image| digest.and(&image.base64))
    }
}

struct Builder<'a, 'e> {
    history: History<'a>,
    endpoint: &'e Endpoint,
    omit: Omit,
    vision: bool,
    /// The turn that is being gathered.
    user: UserTurn<'a>,
    /// For each of its results, the id under which the prompt may still give it.
    awaited: Vec<Option<&'a str>>,
    ids: HashSet<String>,
}

impl<'a> Builder<'a, '_> {
    fn add_reply(&mut self, reply: &'a Reply) {
        if reply.text.trim().is_empty() && reply.calls.is_empty() {
            return;
        }
        self.close_user_turn();
        let mut turn = ModelTurn { text: String::new(), calls: Vec::new(), raw: self.echo(reply) };
        add_paragraph(&mut turn.text, &reply.text);
        for call in &reply.calls {
            // Some servers refuse calls in a request that declares no tools.
            if self.history.tools.is_empty() {
                add_paragraph(&mut turn.text, &format!("[Called {} with {}]", call.name, call.arguments));
                turn.raw = &[];
            } else {
                turn.calls.push(self.await_result(call));
            }
        }
        let echoed = if turn.raw.is_empty() { "" } else { "echoed" };
        self.history.digest = self.history.digest.and(&turn.text).and(&json!(turn.calls).to_string()).and(echoed);
        self.history.turns.push(Turn::Model(turn));
    }

    fn echo(&self, reply: &'a Reply) -> &'a [Value] {
        let Some(raw) = reply.raw.as_ref().filter(|_| !self.omit.reasoning) else { return &[] };
        let own = raw.provider == self.endpoint.provider && raw.model == self.endpoint.model_name();
        // Claude refuses a thinking block once anything before it has changed.
        let bound = raw.provider == Provider::Anthropic || raw.model.contains("claude");
        let valid = own && (!bound || raw.after == self.history.digest.to_string());
        raw.turn.as_array().filter(|_| valid).map_or(&[], Vec::as_slice)
    }

    fn await_result(&mut self, call: &'a ToolCall) -> ToolCall {
        // Kimi's models work better with their own ids, such as `functions.click:3`.
        let acceptable = is_plain(&call.id, 40) || self.endpoint.provider == Provider::Kimi;
        let id = match acceptable && !self.ids.contains(&call.id) {
            true => call.id.clone(),
            false => format!("call_{}", Digest::EMPTY.and(&call.id).and(&self.ids.len().to_string())),
        };
        let name = if is_plain(&call.name, 64) { &call.name } else { "unknown_tool" };
        let arguments = if call.arguments.is_object() { call.arguments.clone() } else { json!({}) };
        let parts = Parts { text: NOT_RUN.into(), images: Vec::new() };
        self.user.results.push(CallResult { id: id.clone(), name: name.into(), parts, failed: true });
        self.awaited.push(Some(&call.id));
        self.ids.insert(id.clone());
        ToolCall { id, name: name.into(), arguments }
    }

    fn add_result(&mut self, call: &str, content: &'a Content, failed: bool) {
        let Some(index) = self.awaited.iter().position(|&awaited| awaited == Some(call)) else {
            add_paragraph(&mut self.user.said.text, "[Result of a call]");
            return self.user.said.add(content, self.vision);
        };
        self.awaited[index] = None;
        let result = &mut self.user.results[index];
        (result.parts, result.failed) = (Parts::default(), failed);
        result.parts.add(content, self.vision);
        if result.parts.text.is_empty() {
            result.parts.text = NO_OUTPUT.into();
        }
    }

    fn close_user_turn(&mut self) {
        let mut turn = mem::take(&mut self.user);
        self.awaited.clear();
        if turn.results.is_empty() && turn.said.is_empty() {
            turn.said.text = CONTINUE.into();
        }
        let all_parts = turn.results.iter().map(|result| &result.parts).chain([&turn.said]);
        self.history.digest = all_parts.fold(self.history.digest, |digest, parts| parts.digest(digest));
        self.history.turns.push(Turn::User(turn));
    }
}

fn add_paragraph(text: &mut String, paragraph: &str) {
    if !paragraph.trim().is_empty() {
        text.push_str(if text.is_empty() { "" } else { "\n\n" });
        text.push_str(paragraph);
    }
}

/// Whether every provider takes this as an id or a name.
fn is_plain(word: &str, longest: usize) -> bool {
    (1..=longest).contains(&word.len())
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
}
