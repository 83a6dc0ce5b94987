//! The client, against a server that plays back what each test gives it.

mod discovery;
mod failures;
mod forgiveness;
mod formats;
mod history;
mod recordings;
mod search;

use std::{cell::RefCell, collections::VecDeque, time::Duration};

use futures::executor::block_on;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use super::question;
use crate::{Provider::*, *};

const KEY: &str = "sk-test-0123456789abcdef";

/// One turn, with reasoning, text and two calls, in each format.
const FIXTURES: [(Provider, &str); 5] = [
    (Anthropic, include_str!("../../../fixtures/anthropic.sse")),
    (OpenAi, include_str!("../../../fixtures/responses.sse")),
    (OpenRouter, include_str!("../../../fixtures/chat.sse")),
    (Gemini, include_str!("../../../fixtures/gemini.sse")),
    (Ollama, include_str!("../../../fixtures/ollama.ndjson")),
];

/// Answers in order, and cannot be reached once its answers have run out.
#[derive(Default)]
struct Server {
    answers: RefCell<VecDeque<Canned>>,
    requests: RefCell<Vec<HttpRequest>>,
    pauses: RefCell<Vec<Duration>>,
}

#[derive(Clone)]
struct Canned {
    status: u16,
    headers: Vec<(&'static str, &'static str)>,
    chunks: VecDeque<Vec<u8>>,
}

impl Server {
    fn new(answers: impl IntoIterator<Item = Canned>) -> Self {
        Self { answers: RefCell::new(answers.into_iter().collect()), ..Self::default() }
    }

    fn reply(&self, endpoint: &Endpoint, prompt: &Prompt) -> (Result<Reply, Failure>, Vec<Delta>) {
        let mut deltas = Vec::new();
        (block_on(Client::new(self, endpoint).reply(prompt, |delta| deltas.push(delta))), deltas)
    }

    fn urls(&self) -> Vec<String> {
        self.requests.borrow().iter().map(|request| request.url.to_string()).collect()
    }

    fn body(&self, index: usize) -> Value {
        serde_json::from_str(self.requests.borrow()[index].body.as_ref().unwrap()).unwrap()
    }
}

impl Transport for Server {
    type Response = Canned;

    async fn send(&self, request: HttpRequest) -> Result<Canned, Disconnected> {
        self.requests.borrow_mut().push(request);
        self.answers.borrow_mut().pop_front().ok_or(Disconnected)
    }

    async fn pause(&self, length: Duration) {
        self.pauses.borrow_mut().push(length);
    }
}

impl Canned {
    fn new(status: u16, body: impl ToString) -> Self {
        Self { status, headers: Vec::new(), chunks: [body.to_string().into()].into() }
    }

    fn events(events: impl IntoIterator<Item = Value>) -> Self {
        Self::new(200, events.into_iter().map(|event| format!("data: {event}\n\n")).collect::<String>())
    }

    /// A Chat Completions stream.
    fn deltas(deltas: impl IntoIterator<Item = Value>, finish: &str) -> Self {
        let events = deltas.into_iter().map(|delta| json!({"choices": [{"delta": delta}]}));
        Self::events(events.chain([json!({"choices": [{"finish_reason": finish}]})]))
    }

    fn text(text: &str) -> Self {
        Self::deltas([json!({"content": text})], "stop")
    }

    fn header(mut self, name: &'static str, value: &'static str) -> Self {
        self.headers.push((name, value));
        self
    }

    /// In chunks of these sizes, over and over.
    fn cut(self, sizes: &[usize]) -> Self {
        let mut bytes = self.chunks.into_iter().flatten();
        let chunks = sizes.iter().cycle().map(|&size| bytes.by_ref().take(size).collect::<Vec<_>>());
        Self { chunks: chunks.take_while(|chunk| !chunk.is_empty()).collect(), ..self }
    }
}

impl HttpResponse for Canned {
    fn status(&self) -> u16 {
        self.status
    }

    fn header(&self, name: &str) -> Option<String> {
        self.headers.iter().find(|(own, _)| *own == name).map(|&(_, value)| value.into())
    }

    async fn chunk(&mut self) -> Result<Option<Vec<u8>>, Disconnected> {
        Ok(self.chunks.pop_front())
    }
}

fn endpoint(provider: Provider) -> Endpoint {
    let (base_url, model) = if provider.needs_key() { ("", "") } else { ("http://box:1", "small") };
    Endpoint { provider, base_url: base_url.into(), key: Secret::new(KEY), model: model.into(), ..Endpoint::default() }
}

/// A question, with the tools `click` and `observe`.
fn task() -> Prompt {
    let tool = |name: &str| ToolSpec {
        name: name.into(),
        description: "Does it.".into(),
        parameters: json!({"type": "object"}),
    };
    Prompt { tools: vec![tool("click"), tool("observe")], ..question("Be brief.", "Go.") }
}

fn reply(provider: Provider, answer: Canned) -> Result<Reply, Failure> {
    Server::new([answer]).reply(&endpoint(provider), &task()).0
}

/// The body that a prompt is sent as.
fn sent(endpoint: &Endpoint, prompt: &Prompt) -> Value {
    let server = Server::default();
    server.reply(endpoint, prompt).0.unwrap_err();
    server.body(0)
}

fn said(text: &str) -> Content {
    Content { text: text.into(), images: Vec::new() }
}

fn picture() -> Content {
    Content { images: vec![Blob { media_type: "image/png".into(), base64: "UE5H".into() }], ..said("Seen.") }
}

/// [`task`], then a fixture's turn and its results, the second with a picture.
fn second_step((provider, fixture): (Provider, &str)) -> Prompt {
    let reply = reply(provider, Canned::new(200, fixture)).unwrap();
    let results = [(said("Error: gone."), true), (picture(), false)];
    let results = reply.calls.iter().zip(results).map(|(call, (content, failed))| Message::Result {
        call: call.id.clone(),
        content,
        failed,
    });
    let mut prompt = task();
    prompt.messages.extend([Message::Assistant(reply.clone())].into_iter().chain(results));
    prompt
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Config::default() }
}
