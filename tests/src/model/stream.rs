//! Writes an [`Answer`] in the format of the request.

use std::{
    convert::Infallible,
    sync::atomic::{AtomicUsize, Ordering},
};

use axum::{
    Json,
    body::Body,
    http::{StatusCode, header::CONTENT_TYPE},
    response::{AppendHeaders, IntoResponse, Response},
};
use futures::{StreamExt, stream};
use gannet_llm::Stop;
use serde_json::{Value, json};

use super::{Answer, Format, Request, rules};

pub fn respond(request: &Request, answer: Answer) -> Response {
    let format = request.format;
    if let Some((status, message)) = &answer.error {
        let status = StatusCode::from_u16(*status).expect("the script gave an HTTP status");
        let error = if format == Format::Ollama { json!(message) } else { json!({"message": message}) };
        return (status, AppendHeaders(answer.headers), Json(json!({"error": error}))).into_response();
    }
    let script = Script::new(request, &answer);
    let Events { start, end } = match format {
        Format::Anthropic => script.anthropic(),
        Format::Responses => script.responses(),
        Format::Chat => script.chat(),
        Format::Gemini => script.gemini(),
        Format::Ollama => script.ollama(),
        Format::KimiSearch => return Json(json!({"search_results": script.sources("url")})).into_response(),
    };
    let end = stream::once(async move {
        if let Some(gate) = answer.gate {
            gate.0.wait().await;
        }
        stream::iter(if answer.broken { Vec::new() } else { end })
    });
    let frames = stream::iter(start).chain(end.flatten()).map(move |event| Ok::<_, Infallible>(frame(format, &event)));
    let media_type = if format == Format::Ollama { "application/x-ndjson" } else { "text/event-stream" };
    ([(CONTENT_TYPE, media_type)], Body::from_stream(frames)).into_response()
}

fn frame(format: Format, event: &Value) -> String {
    match (format, event.as_str(), event["type"].as_str()) {
        (Format::Ollama, ..) => format!("{event}\n"),
        (Format::Gemini, ..) => format!("data: {event}\r\n\r\n"),
        (_, Some(word), _) => format!("data: {word}\n\n"),
        (_, _, Some(kind)) => format!("event: {kind}\ndata: {event}\n\n"),
        _ => format!("data: {event}\n\n"),
    }
}

struct Events {
    /// Up to the last word of the text.
    start: Vec<Value>,
    end: Vec<Value>,
}

struct Script<'a> {
    answer: &'a Answer,
    calls: Vec<Call<'a>>,
    signature: String,
    input_tokens: usize,
    output_tokens: usize,
}

struct Call<'a> {
    id: String,
    name: &'a str,
    arguments: &'a Value,
    /// The arguments as text. The second half is empty if the answer is cut off in them.
    halves: [String; 2],
}

impl<'a> Script<'a> {
    fn new(request: &Request, answer: &'a Answer) -> Self {
        static CALLS: AtomicUsize = AtomicUsize::new(0);
        let calls = answer.calls.iter().enumerate().map(|(index, (name, arguments))| {
            let text = arguments.to_string();
            let (first, second) = text.split_at(text.floor_char_boundary(text.len() / 2));
            let cut = answer.stop == Stop::CutOff && index + 1 == answer.calls.len();
            let id = format!("call_{}", CALLS.fetch_add(1, Ordering::Relaxed));
            Call { id, name, arguments, halves: [first.into(), if cut { "" } else { second }.into()] }
        });
        let estimate = (request.visit.body.len() / 4, 1 + answer.text.len() / 4);
        let (input_tokens, output_tokens) = answer.usage.unwrap_or(estimate);
        let signature = rules::signature(request, request.turns.len());
        Self { answer, calls: calls.collect(), signature, input_tokens, output_tokens }
    }

    fn anthropic(&self) -> Events {
        let block = |index: usize, block: Value, deltas: Vec<Value>| {
            let start = json!({"type": "content_block_start", "index": index, "content_block": block});
            let deltas = deltas
                .into_iter()
                .map(move |delta| json!({"type": "content_block_delta", "index": index, "delta": delta}));
            [start].into_iter().chain(deltas).chain([json!({"type": "content_block_stop", "index": index})])
        };
        let mut start =
            vec![json!({"type": "message_start", "message": {"usage": {"input_tokens": self.input_tokens}}})];
        let thoughts = vec![
            json!({"type": "thinking_delta", "thinking": self.answer.reasoning}),
            json!({"type": "signature_delta", "signature": self.signature}),
        ];
        start.extend(block(0, json!({"type": "thinking", "thinking": "", "signature": ""}), thoughts));
        let words = self.words(|word| json!({"type": "text_delta", "text": word}));
        start.extend(block(1, json!({"type": "text", "text": ""}), words));

        let calls = self.calls.iter().map(|call| {
            let deltas = call.halves.iter().map(|half| json!({"type": "input_json_delta", "partial_json": half}));
            (json!({"type": "tool_use", "id": call.id, "name": call.name, "input": {}}), deltas.collect())
        });
        let found =
            self.search(|| (json!({"type": "web_search_tool_result", "content": self.sources("url")}), Vec::new()));
        let searches = usize::from(found.is_some());
        let mut end: Vec<_> =
            calls.chain(found).zip(2..).flat_map(|((own, deltas), index)| block(index, own, deltas)).collect();
        let usage = json!({"output_tokens": self.output_tokens, "server_tool_use": {"web_search_requests": searches}});
        let stop = self.stop(["end_turn", "tool_use", "max_tokens", "refusal"]);
        end.push(json!({"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage}));
        end.push(json!({"type": "message_stop"}));
        Events { start, end }
    }

    fn responses(&self) -> Events {
        let done = |item: Value| json!({"type": "response.output_item.done", "item": item});
        let Answer { text, reasoning, .. } = self.answer;
        let mut start = vec![
            json!({"type": "response.reasoning_summary_text.delta", "delta": reasoning}),
            done(json!({"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": self.signature})),
        ];
        start.extend(self.words(|word| json!({"type": "response.output_text.delta", "delta": word})));

        let content = json!([{"type": "output_text", "text": text, "annotations": []}]);
        let message = json!({"type": "message", "id": "msg_1", "role": "assistant", "content": content});
        let calls = self.calls.iter().map(|Call { id, name, halves, .. }| {
            json!({"type": "function_call", "id": format!("fc_{id}"), "call_id": id, "name": name, "arguments": halves.concat()})
        });
        let search = self.search(|| json!({"type": "web_search_call", "id": "ws_1"}));
        let mut end: Vec<_> =
            (!text.is_empty()).then_some(message).into_iter().chain(calls).chain(search).map(done).collect();
        let cite = |source| json!({"type": "response.output_text.annotation.added", "annotation": source});
        end.extend(self.sources("url").into_iter().map(cite));
        let status = if self.answer.stop == Stop::Finished { "completed" } else { "incomplete" };
        let response = json!({
            "status": status,
            "incomplete_details": {"reason": self.stop(["", "", "max_output_tokens", "content_filter"])},
            "usage": {"input_tokens": self.input_tokens, "output_tokens": self.output_tokens},
        });
        end.push(json!({"type": format!("response.{status}"), "response": response}));
        Events { start, end }
    }

    fn chat(&self) -> Events {
        let chunk = |delta: Value| json!({"choices": [{"index": 0, "delta": delta}]});
        let mut start = vec![chunk(json!({"role": "assistant", "reasoning_content": self.answer.reasoning}))];
        start.extend(self.words(|word| chunk(json!({"content": word}))));

        let fragments = self.calls.iter().enumerate().flat_map(|(index, Call { id, name, halves: [first, second], .. })| {
            [
                json!({"index": index, "id": id, "type": "function", "function": {"name": name, "arguments": first}}),
                json!({"index": index, "function": {"arguments": second}}),
            ]
        });
        let mut end: Vec<_> = fragments.map(|fragment| chunk(json!({"tool_calls": [fragment]}))).collect();
        let cite = |source| chunk(json!({"annotations": [{"type": "url_citation", "url_citation": source}]}));
        end.extend(self.sources("url").into_iter().map(cite));
        let stop = self.stop(["stop", "tool_calls", "length", "content_filter"]);
        end.extend([
            json!({"choices": [{"index": 0, "delta": {}, "finish_reason": stop}]}),
            json!({"choices": [], "usage": {"prompt_tokens": self.input_tokens, "completion_tokens": self.output_tokens}}),
            json!("[DONE]"),
        ]);
        Events { start, end }
    }

    fn gemini(&self) -> Events {
        let chunk = |part: Value| json!({"candidates": [{"content": {"role": "model", "parts": [part]}}]});
        let mut start = vec![chunk(json!({"text": self.answer.reasoning, "thought": true}))];
        start.extend(self.words(|word| chunk(json!({"text": word}))));

        let mut calls: Vec<_> = self
            .whole_calls()
            .map(|call| json!({"functionCall": {"name": call.name, "args": call.arguments}}))
            .collect();
        if let Some(first) = calls.first_mut() {
            first["thoughtSignature"] = json!(self.signature);
        }
        let chunks: Vec<_> = self.sources("uri").into_iter().map(|source| json!({"web": source})).collect();
        let last = json!({
            "candidates": [{
                "content": {"role": "model", "parts": calls},
                "finishReason": self.stop(["STOP", "STOP", "MAX_TOKENS", "SAFETY"]),
                "groundingMetadata": self.search(|| json!({"webSearchQueries": ["query"], "groundingChunks": chunks})),
            }],
            "usageMetadata": {"promptTokenCount": self.input_tokens, "candidatesTokenCount": self.output_tokens},
        });
        Events { start, end: vec![last] }
    }

    fn ollama(&self) -> Events {
        let line = |message: Value| json!({"message": message, "done": false});
        let mut start = vec![line(json!({"role": "assistant", "content": "", "thinking": self.answer.reasoning}))];
        start.extend(self.words(|word| line(json!({"role": "assistant", "content": word}))));

        let calls =
            self.whole_calls().map(|call| json!({"function": {"name": call.name, "arguments": call.arguments}}));
        let last = json!({
            "done": true,
            "done_reason": self.stop(["stop", "stop", "length", "stop"]),
            "prompt_eval_count": self.input_tokens,
            "eval_count": self.output_tokens,
        });
        Events { start, end: vec![line(json!({"role": "assistant", "tool_calls": calls.collect::<Value>()})), last] }
    }

    fn words(&self, event: impl Fn(&str) -> Value) -> Vec<Value> {
        self.answer.text.split_inclusive(' ').map(event).collect()
    }

    fn whole_calls(&self) -> impl Iterator<Item = &Call<'a>> {
        self.calls.iter().filter(|call| !call.halves[1].is_empty())
    }

    /// `address` is the format's name for that field.
    fn sources(&self, address: &str) -> Vec<Value> {
        self.answer.sources.iter().map(|(title, url)| json!({"title": title, address: url})).collect()
    }

    fn search<T>(&self, trace: impl FnOnce() -> T) -> Option<T> {
        (!self.answer.sources.is_empty()).then(trace)
    }

    fn stop(&self, [finished, called, cut_off, refused]: [&'static str; 4]) -> &'static str {
        match self.answer.stop {
            Stop::Finished if self.calls.is_empty() => finished,
            Stop::Finished => called,
            Stop::CutOff => cut_off,
            Stop::Refused => refused,
        }
    }
}
