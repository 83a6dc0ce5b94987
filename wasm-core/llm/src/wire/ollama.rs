//! Ollama's own chat API. Its compatible one cannot set the context, and silently drops old messages.

use serde_json::{Value, json};

use super::{Format, Json, PROBE_TOKENS, Purpose, Request, chat, without_blanks};
use crate::{
    Failure, Stop, Usage,
    draft::{Draft, DraftCall},
    history::{ModelTurn, Turn, UserTurn},
};

pub struct NativeChat;

impl Format for NativeChat {
    fn path(&self, _: &str) -> String {
        "/api/chat".into()
    }

    fn body(&self, &Request { endpoint, history, purpose, .. }: &Request) -> Value {
        let turns = history.turns.iter().flat_map(|turn| match turn {
            Turn::User(turn) => user_messages(turn),
            Turn::Model(turn) => vec![model_message(turn)],
        });
        let limit = (purpose == Purpose::Probe).then_some(PROBE_TOKENS);
        without_blanks(json!({
            "model": endpoint.model_name(),
            "stream": true,
            // Either would make room by forgetting: before the answer, or during it.
            "truncate": false,
            "shift": false,
            "options": without_blanks(json!({"num_ctx": endpoint.abilities().context, "num_predict": limit})),
            "tools": chat::tools(history.tools),
            "messages": chat::system_message(&history.system).into_iter().chain(turns).collect::<Value>(),
        }))
    }

    fn read(&self, event: &Value, draft: &mut Draft) -> Result<(), Failure> {
        let message = &event["message"];
        draft.think(message["thinking"].text());
        draft.say(message["content"].text());
        draft.calls.extend(message["tool_calls"].items().iter().map(|call| {
            DraftCall::new(call["id"].text(), call["function"]["name"].text(), &call["function"]["arguments"])
        }));
        if event["done"] == true {
            let (input, output) = (event["prompt_eval_count"].count(), event["eval_count"].count());
            draft.usage = Usage { input, output, ..Usage::default() };
            draft.stop = Some(if event["done_reason"] == "length" { Stop::CutOff } else { Stop::Finished });
            draft.raw.extend(without_blanks(json!({"thinking": draft.reasoning})).as_object().cloned());
            draft.closed = true;
        }
        Ok(())
    }
}

fn user_messages(turn: &UserTurn) -> Vec<Value> {
    let results = turn.results.iter().map(|result| {
        json!({"role": "tool", "tool_call_id": result.id, "tool_name": result.name, "content": result.parts.text})
    });
    let images: Vec<_> = turn.all_images().iter().map(|image| &image.base64).collect();
    let said = (!turn.said.is_empty() || !images.is_empty())
        .then(|| without_blanks(json!({"role": "user", "content": turn.said.text, "images": images})));
    results.chain(said).collect()
}

fn model_message(turn: &ModelTurn) -> Value {
    let calls = turn
        .calls
        .iter()
        .map(|call| json!({"id": call.id, "function": {"name": call.name, "arguments": call.arguments}}));
    without_blanks(json!({
        "role": "assistant",
        "content": turn.text,
        "thinking": turn.raw.first().map(|raw| &raw["thinking"]),
        "tool_calls": calls.collect::<Value>(),
    }))
}
