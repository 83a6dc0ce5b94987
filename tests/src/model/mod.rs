//! A scripted model behind every provider's API.
//!
//! It shares no wire code with `gannet-llm`, so that the two check each other.

mod answer;
mod request;
mod rules;
mod stream;

use std::sync::{Arc, Mutex};

pub use answer::{Answer, Gate};
use anyhow::Result;
use axum::{
    Json,
    http::StatusCode,
    response::{IntoResponse, Response},
};
use gannet_llm::{Endpoint, Secret};
use gannet_protocol::{
    settings::{Connection, Settings},
    web::WebSettings,
};
pub use request::{Call, Format, Request, Role, Turn};
use serde_json::json;

use crate::{Provider, Site, Visit, eventually};

pub struct Model {
    site: Site,
    state: Arc<Mutex<State>>,
}

type Script = Box<dyn FnMut(&Request) -> Answer + Send>;

#[derive(Default)]
struct State {
    requests: Vec<Request>,
    refusals: Vec<String>,
}

impl Model {
    /// The only key that it accepts. Chat Completions and Ollama also answer without one.
    pub const KEY: &str = "sk-scripted-7f3a9c51e8d24b60";
    /// The one model that it lists. It answers to any name.
    pub const NAME: &str = "scripted";

    /// Gives these answers in turn, and an error after the last.
    pub fn answering(answers: impl IntoIterator<Item = Answer>) -> Result<Self> {
        let mut answers = answers.into_iter().collect::<Vec<_>>().into_iter();
        Self::scripted(move |_| answers.next().unwrap_or_else(|| Answer::error(400, "the script has no more answers")))
    }

    /// The script is not asked about model lists, "Test and save", or requests that are refused.
    pub fn scripted(script: impl FnMut(&Request) -> Answer + Send + 'static) -> Result<Self> {
        let state = Arc::<Mutex<State>>::default();
        let (shared, script) = (state.clone(), Mutex::new(Box::new(script) as Script));
        Ok(Self { site: Site::answering(move |visit| respond(visit, &shared, &script))?, state })
    }

    /// With its version segment.
    pub fn base_url(&self) -> String {
        self.site.url("/v1")
    }

    /// The provider's default model, with its price and vision, or else [`Model::NAME`].
    pub fn endpoint(&self, provider: Provider) -> Endpoint {
        let model = if provider.default_model().is_empty() { Self::NAME } else { provider.default_model() };
        let key = Secret::new(if provider.needs_key() { Self::KEY } else { "" });
        Endpoint { provider, base_url: self.base_url(), key, model: model.into(), ..Endpoint::default() }
    }

    /// The defaults, with this model as the one connection.
    pub fn settings(&self, provider: Provider) -> Settings {
        let connection = Connection { endpoint: self.endpoint(provider), ..Connection::default() };
        let web = WebSettings { keyless_search: false, ..WebSettings::default() };
        Settings { connections: vec![connection], web, ..Settings::default() }
    }

    /// The server itself, whose log has every visit.
    pub fn site(&self) -> &Site {
        &self.site
    }

    /// Those that reached the script.
    pub fn requests(&self) -> Vec<Request> {
        self.state.lock().unwrap().requests.clone()
    }

    /// Waits for the request with this index.
    pub async fn request(&self, index: usize) -> Result<Request> {
        eventually(&format!("request {index} to the model"), async || Ok(self.requests().into_iter().nth(index))).await
    }

    /// Why it turned requests away, as the real provider would have.
    pub fn refusals(&self) -> Vec<String> {
        self.state.lock().unwrap().refusals.clone()
    }
}

fn respond(visit: &Visit, state: &Mutex<State>, script: &Mutex<Script>) -> Response {
    let Some(request) = Request::read(visit) else { return describe(visit) };
    let answer = match rules::check(&request) {
        Err((status, reason)) => {
            state.lock().unwrap().refusals.push(reason.clone());
            Answer::error(status, &reason)
        }
        Ok(()) if request.is_probe() => Answer::text("OK"),
        Ok(()) => {
            state.lock().unwrap().requests.push(request.clone());
            script.lock().unwrap()(&request)
        }
    };
    stream::respond(&request, answer)
}

/// The calls that tell what a server has.
fn describe(visit: &Visit) -> Response {
    let name = Model::NAME;
    let document = match &visit.path[..] {
        "/v1/models" if rules::key(visit).is_some_and(|key| key != Model::KEY) => {
            return (StatusCode::UNAUTHORIZED, Json(json!({"error": {"message": "invalid key"}}))).into_response();
        }
        "/v1/models" => json!({"data": [{"id": name}], "models": [{"name": format!("models/{name}")}]}),
        "/api/tags" => json!({"models": [{"name": name}]}),
        "/api/show" => json!({
            "capabilities": ["completion", "tools"],
            "model_info": {"general.architecture": "llama", "llama.context_length": 131_072},
        }),
        _ => return StatusCode::NOT_FOUND.into_response(),
    };
    Json(document).into_response()
}
