//! The client against the scripted model's rules, over real HTTP and with no browser.

use std::{cell::RefCell, time::Duration};

use anyhow::Result;
use axum::body::{Body, BodyDataStream};
use futures::TryStreamExt;
use gannet_llm::{
    Blob, Client, Content, Disconnected, HttpRequest, HttpResponse, Message, Prompt, Provider, Reply, ToolSpec,
    Transport,
};
use gannet_tests::{Answer, Model};
use hyper_util::{client::legacy, rt::TokioExecutor};
use proptest::{
    collection::vec,
    strategy::{Strategy, ValueTree},
    test_runner::TestRunner,
};
use serde_json::json;

use super::extends;

#[tokio::test]
async fn no_provider_refuses_a_chat_that_is_edited_and_handed_from_model_to_model() -> Result<()> {
    let model = model()?;
    let mut runner = TestRunner::deterministic();
    for _ in 0..12 {
        let mut prompt = prompt();
        let steps = vec((0..Provider::ALL.len() * 3, 0..8), 16).new_tree(&mut runner).unwrap().current();
        let mut provider = Provider::Anthropic;
        for (choice, mishap) in steps {
            provider = Provider::ALL.get(choice).copied().unwrap_or(provider);
            let reply = Client::new(&Http::default(), &model.endpoint(provider)).reply(&prompt, drop).await?;
            add_turn(&mut prompt, reply);
            match mishap {
                0 => drop(prompt.messages.pop()),
                1 => drop(prompt.messages.remove(0)),
                2 => drop(prompt.tools.pop()),
                3 => prompt.system.push('!'),
                _ => {}
            }
        }
    }
    assert_eq!(model.refusals(), [""; 0]);
    Ok(())
}

#[tokio::test]
async fn each_request_extends_the_last_and_echoes_its_reasoning() -> Result<()> {
    for provider in Provider::ALL {
        let (model, mut prompt) = (model()?, prompt());
        for _ in 0..5 {
            let reply = Client::new(&Http::default(), &model.endpoint(provider)).reply(&prompt, drop).await?;
            add_turn(&mut prompt, reply);
        }
        let requests = model.requests();
        assert!(requests.is_sorted_by(|earlier, later| extends(later, earlier)), "{provider:?}");
        assert!(requests[4].turns[1].echo.is_some(), "{provider:?}");
        assert_eq!(model.refusals(), [""; 0]);
    }
    Ok(())
}

#[tokio::test]
async fn the_scripted_model_refuses_what_real_ones_refuse() -> Result<()> {
    for (provider, (from, to), refusal) in [
        (Provider::Anthropic, ("Begin.", "Edited."), "bound to a different conversation"),
        (Provider::Anthropic, ("\"signature\"", "\"other\""), "signature is required"),
        (Provider::Anthropic, ("\"tool_result\"", "\"other\""), "not answered"),
        (Provider::OpenAi, ("\"encrypted_content\":", "\"other\":"), "could not be verified"),
        (Provider::OpenAi, ("\"type\":\"function_call_output\"", "\"role\":\"user\""), "not answered"),
        (Provider::Gemini, ("thoughtSignature", "other"), "missing its thought_signature"),
        (Provider::Gemini, ("functionResponse", "other"), "not answered"),
        (Provider::DeepSeek, ("reasoning_content", "other"), "must be passed back"),
        (Provider::DeepSeek, ("\"role\":\"tool\"", "\"role\":\"user\""), "not answered"),
    ] {
        let (model, mut prompt, http) = (model()?, prompt(), Http::default());
        let endpoint = model.endpoint(provider);
        let reply = Client::new(&http, &endpoint).reply(&prompt, drop).await?;
        add_turn(&mut prompt, reply);
        http.tampering.replace(Some((from, to)));
        Client::new(&http, &endpoint).reply(&prompt, drop).await.ok();
        assert!(model.refusals().concat().contains(refusal), "{provider:?} took {to}: {:?}", model.refusals());
    }
    Ok(())
}

/// Gives every kind of turn in rotation.
fn model() -> Result<Model> {
    let click = || Answer::call("click", json!({"ref": "e1"}));
    let answers = [
        click().and_call("click", json!({})),
        Answer::text("So far so good."),
        click().cut_off(),
        click(),
        Answer::refusal(),
    ];
    let mut answers = answers.into_iter().cycle();
    Model::scripted(move |_| answers.next().unwrap().thinking("Hm."))
}

fn prompt() -> Prompt {
    let tool =
        |name: &str| ToolSpec { name: name.into(), description: String::new(), parameters: json!({"type": "object"}) };
    let begin = Message::User(Content { text: "Begin.".into(), images: Vec::new() });
    Prompt {
        system: "Be brief.".into(),
        tools: vec![tool("click"), tool("look")],
        messages: vec![begin],
        checkpoints: vec![1, 3],
    }
}

fn add_turn(prompt: &mut Prompt, reply: Reply) {
    let content =
        Content { text: "Here.".into(), images: vec![Blob { media_type: "image/png".into(), base64: "UE5H".into() }] };
    let result = |call: &gannet_llm::ToolCall| Message::Result {
        call: call.id.clone(),
        content: content.clone(),
        failed: false,
    };
    let results: Vec<_> = reply.calls.iter().map(result).collect();
    let follow_up = (!reply.text.is_empty()).then_some(Message::User(content));
    prompt.messages.extend([Message::Assistant(reply)].into_iter().chain(results).chain(follow_up));
}

#[derive(Default)]
struct Http {
    /// Replaces the one text by the other in the next request.
    tampering: RefCell<Option<(&'static str, &'static str)>>,
}

struct Streaming(http::Response<BodyDataStream>);

impl Transport for Http {
    type Response = Streaming;

    async fn send(&self, HttpRequest { url, headers, body }: HttpRequest) -> Result<Streaming, Disconnected> {
        let (from, to) = self.tampering.take().unwrap_or_default();
        let request = headers
            .into_iter()
            .fold(http::Request::post(url.as_str()), |request, (name, value)| request.header(name, value));
        let request = request.body(Body::from(body.unwrap_or_default().replace(from, to))).unwrap();
        let response = legacy::Client::builder(TokioExecutor::new()).build_http().request(request).await;
        Ok(Streaming(response.map_err(|_| Disconnected)?.map(|body| Body::new(body).into_data_stream())))
    }

    async fn pause(&self, _: Duration) {}
}

impl HttpResponse for Streaming {
    fn status(&self) -> u16 {
        self.0.status().as_u16()
    }

    fn header(&self, name: &str) -> Option<String> {
        Some(self.0.headers().get(name)?.to_str().ok()?.into())
    }

    async fn chunk(&mut self) -> Result<Option<Vec<u8>>, Disconnected> {
        Ok(self.0.body_mut().try_next().await.map_err(|_| Disconnected)?.map(Vec::from))
    }
}
