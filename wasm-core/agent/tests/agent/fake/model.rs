//! A Chat Completions server that follows a script.

use std::{cell::RefCell, collections::VecDeque, time::Duration};

use futures::channel::oneshot;
use gannet_llm::{Disconnected, HttpRequest, HttpResponse, Transport};
use serde_json::{Value, json};

#[derive(Default)]
pub struct Model {
    pub script: RefCell<VecDeque<Say>>,
    pub requests: RefCell<Vec<Value>>,
}

#[derive(Default)]
pub struct Say {
    text: String,
    calls: Vec<(&'static str, Value)>,
    error: Option<Value>,
    gate: Option<oneshot::Receiver<()>>,
}

pub fn text(text: &str) -> Say {
    Say { text: text.into(), ..Say::default() }
}

pub fn call(tool: &'static str, arguments: Value) -> Say {
    Say::default().and(tool, arguments)
}

pub fn done() -> Say {
    call("done", json!({"answer": "Finished.", "success": true}))
}

impl Say {
    pub fn and(mut self, tool: &'static str, arguments: Value) -> Self {
        self.calls.push((tool, arguments));
        self
    }

    pub fn overflow(limit: usize) -> Self {
        let error = json!({"type": "exceed_context_size_error", "message": "exceeds the available context size", "n_ctx": limit});
        Self { error: Some(json!({"error": error})), ..Self::default() }
    }

    pub fn rejection() -> Self {
        Self { error: Some(json!({"error": {"message": "that will not do"}})), ..Self::default() }
    }

    /// The text streams at once, and the rest when the sender is dropped.
    pub fn held(self) -> (Self, oneshot::Sender<()>) {
        let (opener, gate) = oneshot::channel();
        (Self { gate: Some(gate), ..self }, opener)
    }
}

impl Model {
    pub fn messages(&self, request: usize) -> Vec<Value> {
        self.requests.borrow()[request]["messages"].as_array().unwrap().clone()
    }

    pub fn news(&self, request: usize) -> String {
        let messages = self.messages(request);
        let news =
            messages.rsplit(|message| message["role"] == "assistant" || message["role"] == "system").next().unwrap();
        let words =
            |message: &Value| message["content"].as_str().map_or_else(|| message["content"].to_string(), str::to_owned);
        news.iter().map(words).collect::<Vec<_>>().join("\n")
    }

    pub fn tools(&self, request: usize) -> Vec<String> {
        let requests = self.requests.borrow();
        let tools = requests[request]["tools"].as_array().into_iter().flatten();
        tools.map(|tool| tool["function"]["name"].as_str().unwrap().to_owned()).collect()
    }
}

pub struct Stream {
    status: u16,
    first: Option<String>,
    gate: Option<oneshot::Receiver<()>>,
    rest: Option<String>,
}

impl Transport for Model {
    type Response = Stream;

    async fn send(&self, request: HttpRequest) -> Result<Stream, Disconnected> {
        if request.url.domain() == Some("api.tavily.com") {
            let found = json!({"results": [{"title": "Birds", "url": "https://birds.org/"}]});
            return Ok(Stream { status: 200, first: Some(found.to_string()), gate: None, rest: None });
        }
        self.requests.borrow_mut().push(serde_json::from_str(&request.body.unwrap()).unwrap());
        let say = self.script.borrow_mut().pop_front().expect("the script has ended");
        if let Some(error) = say.error {
            return Ok(Stream { status: 400, first: Some(error.to_string()), gate: None, rest: None });
        }
        let turn = self.requests.borrow().len();
        let calls = say.calls.iter().enumerate().map(|(index, (name, arguments))| {
            json!({"index": index, "id": format!("c{turn}_{index}"), "function": {"name": name, "arguments": arguments.to_string()}})
        });
        let first = json!({"choices": [{"delta": {"content": say.text}}]});
        let rest = json!({
            "choices": [{"delta": {"tool_calls": calls.collect::<Vec<_>>()}, "finish_reason": "stop"}],
            "usage": {"prompt_tokens": 1000, "completion_tokens": 100},
        });
        let (first, rest) = (format!("data: {first}\n\n"), format!("data: {rest}\n\ndata: [DONE]\n\n"));
        Ok(Stream { status: 200, first: Some(first), gate: say.gate, rest: Some(rest) })
    }

    async fn pause(&self, _: Duration) {}
}

impl HttpResponse for Stream {
    fn status(&self) -> u16 {
        self.status
    }

    fn header(&self, _: &str) -> Option<String> {
        None
    }

    async fn chunk(&mut self) -> Result<Option<Vec<u8>>, Disconnected> {
        if let Some(first) = self.first.take() {
            return Ok(Some(first.into()));
        }
        if let Some(gate) = self.gate.take() {
            gate.await.ok();
        }
        Ok(self.rest.take().map(Vec::from))
    }
}
