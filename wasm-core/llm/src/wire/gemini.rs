//! Gemini's `generateContent`.

use serde_json::{Map, Value, json};

use super::{Format, Json, PROBE_TOKENS, Purpose, Request, append, declaration, hit, without_blanks};
use crate::{
    Failure, Stop, Usage,
    draft::{Draft, DraftCall},
    history::{ModelTurn, Turn, UserTurn},
};

/// Google's stand-in signature for a call that Gemini did not make.
const FOREIGN_SIGNATURE: &str = "skip_thought_signature_validator";

pub struct GenerateContent;

impl Format for GenerateContent {
    fn path(&self, model: &str) -> String {
        format!("/models/{}:streamGenerateContent?alt=sse", model.trim_start_matches("models/"))
    }

    fn body(&self, &Request { endpoint, history, purpose, extras }: &Request) -> Value {
        let functions: Vec<_> = history.tools.iter().map(|tool| declaration(tool, "parametersJsonSchema")).collect();
        let tools = match purpose {
            Purpose::Search => Some(json!({"googleSearch": {}})),
            _ => (!functions.is_empty()).then(|| json!({"functionDeclarations": functions})),
        };
        let config = match purpose {
            Purpose::Reply if extras && endpoint.thinks() => json!({"thinkingConfig": {"includeThoughts": true}}),
            Purpose::Probe => json!({"maxOutputTokens": PROBE_TOKENS}),
            _ => Value::Null,
        };
        let mut contents: Vec<Value> = Vec::new();
        for turn in &history.turns {
            let before = contents.last().map_or(&[][..], |content| content["parts"].items());
            match turn {
                // Gemini refuses, or answers with nothing, when anything follows a result in the same content.
                Turn::User(turn) => {
                    let groups = [result_parts(turn, before), user_parts(turn)];
                    let filled = groups.into_iter().filter(|parts| !parts.is_empty());
                    contents.extend(filled.map(|parts| json!({"role": "user", "parts": parts})));
                }
                Turn::Model(turn) => contents.push(json!({"role": "model", "parts": model_parts(turn)})),
            }
        }
        without_blanks(json!({
            "generationConfig": config,
            "tools": tools.as_slice(),
            "systemInstruction": (!history.system.is_empty()).then(|| json!({"parts": [{"text": history.system}]})),
            "contents": contents,
        }))
    }

    fn read(&self, event: &Value, draft: &mut Draft) -> Result<(), Failure> {
        let candidate = &event["candidates"][0];
        candidate["content"]["parts"].items().iter().for_each(|part| read_part(part, draft));
        read_grounding(&candidate["groundingMetadata"], draft);
        if let Some(usage) = event.get("usageMetadata") {
            let count = |field| usage[field].count();
            let cache_read = count("cachedContentTokenCount");
            let input = count("promptTokenCount").saturating_sub(cache_read) + count("toolUsePromptTokenCount");
            let output = count("candidatesTokenCount") + count("thoughtsTokenCount");
            draft.usage = Usage { input, cache_read, cache_write: 0, output };
        }
        // `STOP` may come more than once, so only the closing of the stream ends the reply.
        draft.stop = match candidate["finishReason"].text() {
            "" if event["promptFeedback"]["blockReason"].is_string() => Some(Stop::Refused),
            "" | "FINISH_REASON_UNSPECIFIED" => draft.stop,
            "STOP" => Some(Stop::Finished),
            "MAX_TOKENS" | "CONTINUATION" => Some(Stop::CutOff),
            "MALFORMED_FUNCTION_CALL" | "MALFORMED_RESPONSE" | "UNEXPECTED_TOOL_CALL" | "OTHER" => {
                return Err(Failure::Broken);
            }
            "MISSING_THOUGHT_SIGNATURE" => {
                return Err(Failure::Rejected { detail: "a thought signature is missing".into() });
            }
            _ => Some(Stop::Refused),
        };
        Ok(())
    }
}

/// A result carries an id only if its call, among the parts `before`, had one.
fn result_parts(turn: &UserTurn, before: &[Value]) -> Vec<Value> {
    let calls = before.iter().filter_map(|part| part.get("functionCall"));
    let results = turn.results.iter().zip(calls).map(|(result, call)| {
        let field = if result.failed { "error" } else { "output" };
        let response = json!({"id": call["id"], "name": call["name"], "response": {field: result.parts.text}});
        json!({"functionResponse": without_blanks(response)})
    });
    results.collect()
}

/// With the results' pictures, which Gemini 2.5 does not take inside a result.
fn user_parts(turn: &UserTurn) -> Vec<Value> {
    let images = turn.all_images();
    let images = images.iter().map(|image| json!({"inlineData": {"mimeType": image.media_type, "data": image.base64}}));
    images.chain(text_part(&turn.said.text)).collect()
}

fn model_parts(turn: &ModelTurn) -> Vec<Value> {
    let raw_calls = turn.raw.iter().filter(|part| part.get("functionCall").is_some()).count();
    if !turn.raw.is_empty() && raw_calls == turn.calls.len() {
        return turn.raw.to_vec();
    }
    let calls = turn.calls.iter().enumerate().map(|(index, call)| {
        let signature = (index == 0).then_some(FOREIGN_SIGNATURE);
        without_blanks(
            json!({"functionCall": {"name": call.name, "args": call.arguments}, "thoughtSignature": signature}),
        )
    });
    text_part(&turn.text).into_iter().chain(calls).collect()
}

fn text_part(text: &str) -> Option<Value> {
    (!text.is_empty()).then(|| json!({"text": text}))
}

fn read_part(part: &Value, draft: &mut Draft) {
    let Some(fields) = part.as_object() else { return };
    let (text, thought) = (part["text"].text(), part["thought"] == true);
    if thought {
        draft.think(text)
    } else {
        draft.say(text)
    }
    if let Some(call) = part.get("functionCall") {
        draft.calls.push(DraftCall::new(call["id"].text(), call["name"].text(), &call["args"]));
    }
    // A signature has to go back on the very part that bore it. Other text can be joined up.
    let is_bare_text = |part: &Map<String, Value>| part.len() == 1 && part.contains_key("text");
    match draft.raw.last_mut() {
        _ if thought && !fields.contains_key("thoughtSignature") => {}
        Some(last) if is_bare_text(last) && is_bare_text(fields) => append(last, "text", text),
        _ if is_bare_text(fields) && text.is_empty() => {}
        _ => draft.raw.push(fields.clone()),
    }
}

fn read_grounding(grounding: &Value, draft: &mut Draft) {
    draft.search.count = draft.search.count.max(grounding["webSearchQueries"].items().len() as u64);
    for (index, chunk) in grounding["groundingChunks"].items().iter().enumerate() {
        let supports = grounding["groundingSupports"].items();
        let support = supports.iter().find(|support| support["groundingChunkIndices"].items().contains(&index.into()));
        let mut source = hit(&chunk["web"], "");
        source.snippet = support.map_or("", |support| support["segment"]["text"].text()).into();
        draft.search.cited.push(source);
    }
}
