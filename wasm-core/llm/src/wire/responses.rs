//! The Responses API of OpenAI and xAI.

use serde_json::{Value, json};

use super::{
    Format, Json, MOST_SEARCHES, PROBE_TOKENS, Purpose, Request, data_url, hit, inclusive_usage, without_blanks,
};
use crate::{
    Failure, Provider, Stop, ToolCall, ToolSpec,
    draft::{Draft, DraftCall},
    history::{ModelTurn, Parts, Turn, UserTurn},
};

const NAMESPACE: &str = "gannet";
const TICKS_PER_DOLLAR: f64 = 1e10;

pub struct Responses;

impl Format for Responses {
    fn path(&self, _: &str) -> String {
        "/responses".into()
    }

    fn body(&self, &Request { endpoint, history, purpose, extras }: &Request) -> Value {
        let openai = endpoint.provider == Provider::OpenAi;
        let is_plan = endpoint.provider == Provider::ChatGpt;
        let (tools, include) = match purpose {
            _ if is_plan => (in_namespace(history.tools), None),
            Purpose::Search => (json!([{"type": "web_search"}]), openai.then_some("web_search_call.action.sources")),
            _ => (history.tools.iter().map(tool).collect(), endpoint.thinks().then_some("reasoning.encrypted_content")),
        };
        let reasoning = match purpose {
            Purpose::Reply => json!({"summary": "auto"}),
            Purpose::Search => json!({"effort": "low"}),
            Purpose::Probe => Value::Null,
        };
        let input = history.turns.iter().flat_map(|turn| match turn {
            Turn::User(turn) => user_items(turn),
            Turn::Model(turn) => model_items(turn, is_plan),
        });
        without_blanks(json!({
            "model": endpoint.model_name(),
            "stream": true,
            "store": false,
            "include": include.as_slice(),
            "reasoning": (extras && openai && endpoint.thinks()).then_some(reasoning),
            "max_output_tokens": (purpose == Purpose::Probe && !is_plan).then_some(PROBE_TOKENS),
            "max_tool_calls": (openai && purpose == Purpose::Search).then_some(MOST_SEARCHES),
            "prompt_cache_key": openai.then(|| history.cache_key()),
            "tools": tools,
            "instructions": history.system,
            "input": input.collect::<Value>(),
        }))
    }

    fn read(&self, event: &Value, draft: &mut Draft) -> Result<(), Failure> {
        let delta = event["delta"].text();
        match event["type"].text().trim_start_matches("response.") {
            "output_text.delta" => draft.say(delta),
            "reasoning_summary_text.delta" | "reasoning_text.delta" => draft.think(delta),
            "reasoning_summary_part.added" if !draft.reasoning.is_empty() => draft.think("\n\n"),
            "refusal.delta" => {
                draft.say(delta);
                draft.stop = Some(Stop::Refused);
            }
            "output_text.annotation.added" => draft.search.cited.push(hit(&event["annotation"], "")),
            "output_item.done" => read_item(&event["item"], draft),
            "completed" | "incomplete" => read_end(&event["response"], draft),
            _ => {}
        }
        Ok(())
    }
}

fn tool(tool: &ToolSpec) -> Value {
    let ToolSpec { name, description, parameters } = tool;
    json!({"type": "function", "name": name, "description": description, "parameters": parameters, "strict": false})
}

/// A ChatGPT plan takes functions in no other way.
fn in_namespace(tools: &[ToolSpec]) -> Value {
    let functions: Vec<Value> = tools.iter().map(tool).collect();
    let namespace = json!({"type": "namespace", "name": NAMESPACE, "description": "The browser", "tools": functions});
    (!tools.is_empty()).then_some(namespace).into_iter().collect()
}

fn user_items(turn: &UserTurn) -> Vec<Value> {
    let results = turn
        .results
        .iter()
        .map(|result| json!({"type": "function_call_output", "call_id": result.id, "output": content(&result.parts)}));
    let said = (!turn.said.is_empty()).then(|| json!({"role": "user", "content": content(&turn.said)}));
    results.chain(said).collect()
}

fn content(parts: &Parts) -> Value {
    if parts.images.is_empty() {
        return parts.text[..].into();
    }
    let text = (!parts.text.is_empty()).then(|| json!({"type": "input_text", "text": parts.text}));
    let images = parts.images.iter().map(|image| json!({"type": "input_image", "image_url": data_url(image)}));
    text.into_iter().chain(images).collect()
}

fn model_items(turn: &ModelTurn, is_plan: bool) -> Vec<Value> {
    if is_echoable(turn) {
        return turn.raw.to_vec();
    }
    let text = (!turn.text.is_empty()).then(|| json!({"role": "assistant", "content": turn.text}));
    text.into_iter().chain(turn.calls.iter().map(|call| call_item(call, is_plan))).collect()
}

/// Items go back all together or not at all. With `store: false`, reasoning has to carry its own
/// content and be followed by the item that it led to.
fn is_echoable(turn: &ModelTurn) -> bool {
    let of_type = |kind: &'static str| turn.raw.iter().filter(move |item| item["type"] == kind);
    turn.raw.last().is_some_and(|item| item["type"] != "reasoning" && item["status"] != "incomplete")
        && of_type("reasoning").all(|item| item["encrypted_content"].is_string())
        && of_type("function_call").map(|item| item["call_id"].text()).eq(turn.calls.iter().map(|call| &call.id))
}

fn call_item(ToolCall { id, name, arguments }: &ToolCall, is_plan: bool) -> Value {
    let (arguments, namespace) = (arguments.to_string(), is_plan.then_some(NAMESPACE));
    without_blanks(
        json!({"type": "function_call", "call_id": id, "name": name, "arguments": arguments, "namespace": namespace}),
    )
}

fn read_item(item: &Value, draft: &mut Draft) {
    match item["type"].text() {
        "function_call" => {
            draft.calls.push(DraftCall::new(item["call_id"].text(), item["name"].text(), &item["arguments"]));
        }
        "web_search_call" => {
            draft.search.count += 1;
            draft.search.retrieved.extend(item["action"]["sources"].items().iter().map(|source| hit(source, "")));
        }
        _ => {}
    }
    draft.raw.extend(item.as_object().cloned());
}

fn read_end(response: &Value, draft: &mut Draft) {
    let usage = &response["usage"];
    draft.usage = inclusive_usage(&usage["input_tokens"], &usage["input_tokens_details"], &usage["output_tokens"]);
    draft.cost = usage["cost_in_usd_ticks"].as_f64().map(|ticks| ticks / TICKS_PER_DOLLAR);
    draft.stop = match (response["status"].text(), response["incomplete_details"]["reason"].text()) {
        (_, "content_filter") => Some(Stop::Refused),
        ("incomplete", _) => Some(Stop::CutOff),
        _ => draft.stop.or(Some(Stop::Finished)),
    };
    draft.closed = true;
}
