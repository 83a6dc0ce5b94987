//! A model's response, in each wire format.

use std::{collections::VecDeque, time::Duration};

use futures::executor::block_on;
use gannet_llm::{
    Client, Content, Disconnected, Endpoint, HttpRequest, HttpResponse, Message, Prompt, Provider, Secret, ToolSpec,
    Transport,
};
use serde_json::json;

const FORMATS: [Provider; 5] =
    [Provider::Anthropic, Provider::OpenAi, Provider::Gemini, Provider::Ollama, Provider::Custom];

/// The reply is the same however the bytes arrive, and can be sent back as history.
pub fn event_stream(body: &[u8]) {
    let tool = ToolSpec { name: "click".into(), description: String::new(), parameters: json!({"type": "object"}) };
    let question = Message::User(Content { text: "Go".into(), images: Vec::new() });
    for provider in FORMATS {
        let (base_url, model) = ("http://model.example/v1".into(), "model".into());
        let endpoint = Endpoint { provider, base_url, model, key: Secret::new("key"), ..Endpoint::default() };
        let ask =
            |prompt: &Prompt, piece| block_on(Client::new(&Server { body, piece }, &endpoint).reply(prompt, drop));
        let mut prompt = Prompt { tools: vec![tool.clone()], messages: vec![question.clone()], ..Prompt::default() };

        let Ok(reply) = ask(&prompt, usize::MAX) else { continue };
        assert_eq!(ask(&prompt, 3).as_ref(), Ok(&reply), "{provider:?}");
        let result = |call: &gannet_llm::ToolCall| Message::Result {
            call: call.id.clone(),
            content: Content::default(),
            failed: false,
        };
        let results: Vec<_> = reply.calls.iter().map(result).collect();
        prompt.messages.extend([Message::Assistant(reply)].into_iter().chain(results).chain([question.clone()]));
        assert!(ask(&prompt, usize::MAX).is_ok(), "{provider:?}");
    }
}

/// Answers with the body, in pieces of this many bytes.
struct Server<'b> {
    body: &'b [u8],
    piece: usize,
}

struct Pieces(VecDeque<Vec<u8>>);

impl Transport for Server<'_> {
    type Response = Pieces;

    async fn send(&self, _: HttpRequest) -> Result<Pieces, Disconnected> {
        Ok(Pieces(self.body.chunks(self.piece).map(Vec::from).collect()))
    }

    async fn pause(&self, _: Duration) {}
}

impl HttpResponse for Pieces {
    fn status(&self) -> u16 {
        200
    }

    fn header(&self, name: &str) -> Option<String> {
        // Otherwise every broken stream would be read six times.
        (name == "content-type").then(|| "text/html".into())
    }

    async fn chunk(&mut self) -> Result<Option<Vec<u8>>, Disconnected> {
        Ok(self.0.pop_front())
    }
}
