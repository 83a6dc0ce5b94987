//! Anthropic's Messages API.

use serde_json::{Value, json};

use super::{Format, Json, MOST_SEARCHES, PROBE_TOKENS, Purpose, Request, append, declaration, hit, without_blanks};
use crate::{
    Failure, Stop, ToolCall,
    draft::{Draft, DraftCall},
    history::{ModelTurn, Parts, Turn, UserTurn},
};

/// Includes the thinking. Every current model allows at least twice this.
const REPLY_TOKENS: u32 = 32_000;

pub struct Messages;

impl Format for Messages {
    fn path(&self, _: &str) -> String {
        "/messages".into()
    }

    fn body(&self, &Request { endpoint, history, purpose, extras }: &Request) -> Value {
        let tools: Vec<_> = match purpose {
            Purpose::Search => {
                vec![json!({"type": "web_search_20250305", "name": "web_search", "max_uses": MOST_SEARCHES})]
            }
            _ => history.tools.iter().map(|tool| declaration(tool, "input_schema")).collect(),
        };
        // Four markers are allowed. The top-level one follows the last block, and the others outlive a fold.
        let cache = (extras && purpose == Purpose::Reply).then(|| json!({"type": "ephemeral"}));
        let messages = history.turns.iter().map(|turn| match turn {
            Turn::User(turn) => json!({"role": "user", "content": user_blocks(turn, cache.as_ref())}),
            Turn::Model(turn) => json!({"role": "assistant", "content": model_blocks(turn)}),
        });
        let system = without_blanks(json!({"type": "text", "text": history.system, "cache_control": cache}));
        let thinks = extras && purpose == Purpose::Reply && endpoint.thinks();
        without_blanks(json!({
            "model": endpoint.model_name(),
            "stream": true,
            "max_tokens": if purpose == Purpose::Probe { PROBE_TOKENS } else { REPLY_TOKENS },
            "thinking": thinks.then(|| json!({"type": "adaptive", "display": "summarized"})),
            "cache_control": cache,
            "tools": tools,
            "system": (!history.system.trim().is_empty()).then_some([system]),
            "messages": messages.collect::<Value>(),
        }))
    }

    fn read(&self, event: &Value, draft: &mut Draft) -> Result<(), Failure> {
        match event["type"].text() {
            "message_start" => read_usage(&event["message"]["usage"], draft),
            "content_block_start" => start_block(&event["content_block"], draft),
            "content_block_delta" => extend_block(&event["delta"], draft),
            "message_delta" => {
                read_usage(&event["usage"], draft);
                draft.stop = match event["delta"]["stop_reason"].text() {
                    "" => draft.stop,
                    "model_context_window_exceeded" => return Err(Failure::Overflow { limit: None }),
                    "max_tokens" => Some(Stop::CutOff),
                    "refusal" => Some(Stop::Refused),
                    // Only a search can end in `pause_turn`, and what it has found by then will do.
                    _ => Some(Stop::Finished),
                };
            }
            "message_stop" => draft.closed = true,
            _ => {}
        }
        Ok(())
    }
}

fn user_blocks(turn: &UserTurn, cache: Option<&Value>) -> Vec<Value> {
    let results = turn.results.iter().map(|result| {
        let content = blocks(&result.parts);
        json!({"type": "tool_result", "tool_use_id": result.id, "content": content, "is_error": result.failed})
    });
    let mut blocks: Vec<Value> = results.chain(blocks(&turn.said)).collect();
    if let Some((last, cache)) = blocks.last_mut().zip(cache).filter(|_| turn.is_checkpoint) {
        last["cache_control"] = cache.clone();
    }
    blocks
}

fn blocks(parts: &Parts) -> Vec<Value> {
    let images = parts.images.iter().map(|image| {
        json!({"type": "image", "source": {"type": "base64", "media_type": image.media_type, "data": image.base64}})
    });
    images.chain(text_block(&parts.text)).collect()
}

fn model_blocks(turn: &ModelTurn) -> Vec<Value> {
    let mut calls = turn.calls.iter().map(call_block);
    if turn.raw.is_empty() {
        return text_block(&turn.text).into_iter().chain(calls).collect();
    }
    let echo = |block: &Value| match block["type"].text() {
        "tool_use" => calls.next(),
        "text" => text_block(block["text"].text()),
        "thinking" if block["signature"].text().is_empty() => None,
        _ => Some(block.clone()),
    };
    turn.raw.iter().filter_map(echo).collect()
}

fn text_block(text: &str) -> Option<Value> {
    (!text.trim().is_empty()).then(|| json!({"type": "text", "text": text}))
}

fn call_block(call: &ToolCall) -> Value {
    json!({"type": "tool_use", "id": call.id, "name": call.name, "input": call.arguments})
}

fn start_block(block: &Value, draft: &mut Draft) {
    // A call without arguments streams nothing. That another block follows shows it to be whole.
    if let Some(call) = draft.calls.last_mut().filter(|call| call.arguments.is_empty()) {
        call.arguments = "{}".into();
    }
    match block["type"].text() {
        "text" => draft.say(block["text"].text()),
        "tool_use" => draft.calls.push(DraftCall::new(block["id"].text(), block["name"].text(), &Value::Null)),
        "web_search_tool_result" => match block["content"]["error_code"].as_str() {
            None => draft.search.retrieved.extend(block["content"].items().iter().map(|page| hit(page, "page_age"))),
            Some("too_many_requests") => draft.search.failure = Some(Failure::RateLimited),
            Some(code) => draft.search.failure = Some(Failure::Unavailable { detail: code.replace('_', " ") }),
        },
        _ => {}
    }
    draft.raw.extend(block.as_object().cloned());
}

fn extend_block(delta: &Value, draft: &mut Draft) {
    let Some(block) = draft.raw.last_mut() else { return };
    match delta["type"].text() {
        "text_delta" => {
            append(block, "text", delta["text"].text());
            draft.say(delta["text"].text());
        }
        "thinking_delta" => {
            append(block, "thinking", delta["thinking"].text());
            draft.think(delta["thinking"].text());
        }
        "signature_delta" => append(block, "signature", delta["signature"].text()),
        "input_json_delta" if block.get("type").is_some_and(|kind| kind == "tool_use") => {
            if let Some(call) = draft.calls.last_mut() {
                call.add_arguments(&delta["partial_json"]);
            }
        }
        "citations_delta" => draft.search.cited.push(hit(&delta["citation"], "cited_text")),
        _ => {}
    }
}

/// Counts are cumulative, and a later event may leave some out.
fn read_usage(usage: &Value, draft: &mut Draft) {
    for (count, stated) in [
        (&mut draft.usage.input, &usage["input_tokens"]),
        (&mut draft.usage.cache_read, &usage["cache_read_input_tokens"]),
        (&mut draft.usage.cache_write, &usage["cache_creation_input_tokens"]),
        (&mut draft.usage.output, &usage["output_tokens"]),
        (&mut draft.search.count, &usage["server_tool_use"]["web_search_requests"]),
    ] {
        if stated.is_number() {
            *count = stated.count();
        }
    }
}
