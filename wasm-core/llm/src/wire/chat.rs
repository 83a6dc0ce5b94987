//! Chat Completions, in the dialects of Kimi, DeepSeek, OpenRouter and self-hosted servers.

use serde_json::{Map, Value, json};

use super::{
    Format, Json, MOST_SEARCHES, PROBE_TOKENS, Purpose, Request, append, data_url, declaration, hit, inclusive_usage,
    without_blanks,
};
use crate::{
    Failure, Provider, Stop, ToolSpec,
    draft::{Draft, DraftCall},
    framing::DONE,
    history::{ModelTurn, Turn, UserTurn},
};

pub struct Completions;

impl Format for Completions {
    fn path(&self, _: &str) -> String {
        "/chat/completions".into()
    }

    fn body(&self, &Request { endpoint, history, purpose, extras }: &Request) -> Value {
        let tools = match purpose {
            Purpose::Search => json!([{"type": "openrouter:web_search", "parameters": {"max_uses": MOST_SEARCHES}}]),
            _ => tools(history.tools),
        };
        let turns = history.turns.iter().flat_map(|turn| match turn {
            Turn::User(turn) => user_messages(turn),
            Turn::Model(turn) => vec![model_message(turn, endpoint.provider)],
        });
        let routed_claude = endpoint.provider == Provider::OpenRouter && endpoint.model_name().contains("claude");
        // A custom endpoint may lead to OpenAI, which refuses `max_tokens`. Others ignore its successor.
        let limit = if endpoint.provider == Provider::Custom { "max_completion_tokens" } else { "max_tokens" };
        without_blanks(json!({
            "model": endpoint.model_name(),
            "stream": true,
            "stream_options": extras.then(|| json!({"include_usage": true})),
            limit: (purpose == Purpose::Probe).then_some(PROBE_TOKENS),
            "cache_control": (extras && routed_claude && purpose == Purpose::Reply).then(|| json!({"type": "ephemeral"})),
            "tools": tools,
            "messages": system_message(&history.system).into_iter().chain(turns).collect::<Value>(),
        }))
    }

    fn read(&self, event: &Value, draft: &mut Draft) -> Result<(), Failure> {
        if event == DONE {
            draft.stop.get_or_insert_default();
            draft.closed = true;
        }
        let choice = &event["choices"][0];
        read_delta(choice.get("delta").unwrap_or(&choice["message"]), draft);
        if let Some(usage) = [&event["usage"], &choice["usage"]].into_iter().find(|usage| usage.is_object()) {
            // Kimi puts `cached_tokens` beside the other counts.
            let details = usage.get("prompt_tokens_details").unwrap_or(usage);
            draft.usage = inclusive_usage(&usage["prompt_tokens"], details, &usage["completion_tokens"]);
            draft.cost = cost(usage);
        }
        draft.stop = match choice["finish_reason"].text() {
            "" => draft.stop,
            "error" | "insufficient_system_resource" => return Err(Failure::Broken),
            "length" => Some(Stop::CutOff),
            "content_filter" => Some(Stop::Refused),
            _ => draft.stop.or(Some(Stop::Finished)),
        };
        Ok(())
    }
}

pub fn tools(tools: &[ToolSpec]) -> Value {
    tools.iter().map(|tool| json!({"type": "function", "function": declaration(tool, "parameters")})).collect()
}

pub fn system_message(system: &str) -> Option<Value> {
    (!system.is_empty()).then(|| json!({"role": "system", "content": system}))
}

fn user_messages(turn: &UserTurn) -> Vec<Value> {
    let (text, images) = (&turn.said.text, turn.all_images());
    let content = match (text.is_empty(), images.is_empty()) {
        (true, true) => None,
        (false, true) => Some(json!(text)),
        (untitled, false) => {
            let text = (!untitled).then(|| json!({"type": "text", "text": text}));
            let images = images.iter().map(|image| json!({"type": "image_url", "image_url": {"url": data_url(image)}}));
            Some(text.into_iter().chain(images).collect())
        }
    };
    let results = turn
        .results
        .iter()
        .map(|result| json!({"role": "tool", "tool_call_id": result.id, "content": result.parts.text}));
    results.chain(content.map(|content| json!({"role": "user", "content": content}))).collect()
}

fn model_message(turn: &ModelTurn, provider: Provider) -> Value {
    let mut message = json!({"role": "assistant", "content": turn.text});
    // Both refuse a message without the field, also one that another model wrote. Kimi counts an empty one as missing.
    match provider {
        Provider::DeepSeek => message["reasoning_content"] = "".into(),
        Provider::Kimi => message["reasoning_content"] = " ".into(),
        _ => {}
    }
    let opaque = turn.raw.first().unwrap_or(&Value::Null);
    for field in ["reasoning_content", "reasoning_details"] {
        if let Some(value) = opaque.get(field) {
            message[field] = value.clone();
        }
    }
    let calls = turn.calls.iter().enumerate().map(|(index, call)| {
        let function = json!({"name": call.name, "arguments": call.arguments.to_string()});
        let extra = opaque.get("extra_content").filter(|_| index == 0);
        without_blanks(json!({"id": call.id, "type": "function", "function": function, "extra_content": extra}))
    });
    if !turn.calls.is_empty() {
        message["tool_calls"] = calls.collect();
    }
    message
}

/// With the user's own provider key at OpenRouter, `cost` is its fee alone. Otherwise it includes the provider's.
fn cost(usage: &Value) -> Option<f64> {
    let charged = usage["cost"].as_f64();
    match usage["is_byok"] == true {
        true => Some(usage["cost_details"]["upstream_inference_cost"].as_f64()? + charged.unwrap_or_default()),
        false => charged,
    }
}

fn read_delta(delta: &Value, draft: &mut Draft) {
    match delta["reasoning_content"].text() {
        "" => draft.think(delta["reasoning"].text()),
        reasoning => {
            draft.think(reasoning);
            append(opaque(draft), "reasoning_content", reasoning);
        }
    }
    for fragment in delta["reasoning_details"].items().iter().filter_map(Value::as_object) {
        if let Value::Array(details) = opaque(draft).entry("reasoning_details").or_insert(json!([])) {
            merge_detail(details, fragment);
        }
    }
    draft.say(delta["content"].text());
    delta["content"].items().iter().for_each(|part| draft.say(part["text"].text()));
    if !delta["refusal"].text().is_empty() {
        draft.say(delta["refusal"].text());
        draft.stop = Some(Stop::Refused);
    }
    delta["tool_calls"].items().iter().for_each(|fragment| read_call(fragment, draft));
    draft.search.cited.extend(delta["annotations"].items().iter().map(|note| hit(&note["url_citation"], "content")));
}

/// The fields that go back to the provider with this turn.
fn opaque(draft: &mut Draft) -> &mut Map<String, Value> {
    draft.raw.resize_with(1, Map::new);
    &mut draft.raw[0]
}

/// OpenRouter streams each of its reasoning details in fragments, and the signature last.
fn merge_detail(details: &mut Vec<Value>, fragment: &Map<String, Value>) {
    let continues = |detail: &&mut Map<String, Value>| {
        ["type", "index"].iter().all(|&field| detail.get(field) == fragment.get(field)) && !detail.contains_key("data")
    };
    let Some(detail) = details.last_mut().and_then(Value::as_object_mut).filter(continues) else {
        return details.push(fragment.clone().into());
    };
    for (field, value) in fragment.iter().filter(|(_, value)| !value.is_null() && *value != "") {
        match &field[..] {
            "text" | "summary" => append(detail, field, value.text()),
            _ => drop(detail.insert(field.clone(), value.clone())),
        }
    }
}

/// Servers leave out or repeat ids and indexes. So a name starts a new call, unless it only repeats
/// that of a call whose arguments are still coming.
fn read_call(fragment: &Value, draft: &mut Draft) {
    let (index, id) = (fragment["index"].as_u64(), fragment["id"].text());
    let (name, arguments) = (fragment["function"]["name"].text(), &fragment["function"]["arguments"]);
    // Gemini's own compatible endpoint signs the first call.
    if let Some(extra) = fragment.get("extra_content").filter(|extra| extra.is_object()) {
        opaque(draft).entry("extra_content").or_insert_with(|| extra.clone());
    }
    let latest = draft.calls.iter_mut().rfind(|call| index.is_none() || call.index == index);
    let continued = latest.filter(|call| {
        let named_again = !name.is_empty() && !call.name.is_empty();
        let repeated = name == call.name && (id.is_empty() || id == call.id);
        let adds_nothing = !id.is_empty() && (arguments.is_null() || arguments == "");
        !named_again || repeated && (adds_nothing || !call.is_whole())
    });
    match continued {
        Some(call) => {
            if call.name.is_empty() {
                call.name = name.into();
            }
            call.add_arguments(arguments);
        }
        None => draft.calls.push(DraftCall { index, ..DraftCall::new(id, name, arguments) }),
    }
}
