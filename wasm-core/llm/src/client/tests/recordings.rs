//! Streams that real providers sent, from `services/streams` under `GANNET_TEST_DATA`.

use std::{env, fs, path::PathBuf};

use gannet_test_data::needs_test_data;
use proptest::{collection::vec, test_runner::TestRunner};

use super::*;
use crate::{
    history::{History, Omit},
    wire::{Json, Purpose, Request},
};

#[needs_test_data]
#[test]
fn every_recording_decodes_as_expected_however_it_is_cut() {
    let folder = PathBuf::from(env::var_os("GANNET_TEST_DATA").unwrap()).join("services/streams");
    let expected: Value = serde_json::from_slice(&fs::read(folder.join("expected.json")).unwrap()).unwrap();
    for (name, expected) in expected.as_object().unwrap() {
        let mut body = fs::read_to_string(folder.join(name)).unwrap();
        if name.ends_with(".jsonl") {
            body = body.lines().map(|line| format!("data: {line}\n\n")).collect();
        }
        let recording = Canned::new(expected["http_status"].count() as u16, body);
        check(name, recording.clone(), expected);
        check(name, recording.clone().cut(&[1]), expected);
        let cuts = TestRunner::new(seeded(12)).run(&vec(1..400usize, 1..20), |sizes| {
            check(name, recording.clone().cut(&sizes), expected);
            Ok(())
        });
        cuts.unwrap();
    }
}

fn check(name: &str, recording: Canned, expected: &Value) {
    let provider = match name.split('/').next().unwrap() {
        "openai-responses" => OpenAi,
        "openai-chat" | "ollama" => Custom,
        "moonshot" => Kimi,
        folder => folder.parse().unwrap(),
    };
    let (endpoint, prompt, server) = (endpoint(provider), task(), Server::new([recording]));
    let history = History::new(&prompt, &endpoint, Omit::default());
    let request = Request { endpoint: &endpoint, history: &history, purpose: Purpose::Reply, extras: true };
    let mut draft = match block_on(Client::new(&server, &endpoint).stream(&request, &mut |_| {})) {
        Ok(draft) => draft,
        Err(complaint) => return assert_eq!(Some(complaint.failure), expected_failure(&expected["error"]), "{name}"),
    };
    let search = std::mem::take(&mut draft.search);
    let reply = draft.into_reply(&prompt, &endpoint, history.digest);
    let urls: std::collections::HashSet<_> = search.cited.iter().map(|hit| &hit.url).collect();
    let found = json!({
        "error": null,
        "text_chars": reply.text.chars().count(),
        "text_bytes": reply.text.len(),
        "text_start": reply.text.chars().take(60).collect::<String>(),
        "reasoning_chars": reply.reasoning.chars().count(),
        "opaque_reasoning_count": reply.raw.as_ref().map_or(0, |raw| seals(&raw.turn)),
        "server_search_count": search.count + unanswered_searches(&reply),
        "citation_count": search.cited.len(),
        "citation_url_count": urls.len(),
    });
    for (field, value) in found.as_object().unwrap() {
        assert_eq!(value, &expected[field], "{field} of {name}");
    }

    let whole: Vec<_> = expected["tool_calls"].items().iter().filter(|call| !call["arguments"].is_null()).collect();
    assert_eq!(reply.calls.len(), whole.len(), "{name}");
    for (call, expected) in reply.calls.iter().zip(whole) {
        assert_eq!((&call.name[..], &call.arguments), (expected["name"].text(), &expected["arguments"]), "{name}");
        assert!(expected["id"].as_str().map_or(!call.id.is_empty(), |id| id == call.id), "{name}");
    }
    let stop = match expected["stop_reason"].text() {
        "length" => Stop::CutOff,
        "refusal" => Stop::Refused,
        _ => Stop::Finished,
    };
    assert_eq!((reply.stop, reply.usage), (stop, expected_usage(expected)), "{name}");
    let usage = &expected["usage"];
    if let Some(stated) = usage["cost"].as_f64().or(usage["cost_in_usd_ticks"].as_f64().map(|ticks| ticks / 1e10)) {
        assert_eq!(reply.cost, Some(stated), "{name}");
    }
}

fn expected_failure(error: &Value) -> Option<Failure> {
    let meanings = [
        ("API key", Failure::BadKey),
        ("insufficient_quota", Failure::NoCredit),
        ("rate-limited", Failure::RateLimited),
        ("exceed_context_size_error", Failure::Overflow { limit: error["n_ctx"].size() }),
        ("Token limit reached", Failure::Rejected { detail: "Token limit reached".into() }),
    ];
    meanings.into_iter().find(|(words, _)| error.to_string().contains(words)).map(|(_, failure)| failure)
}

fn expected_usage(expected: &Value) -> Usage {
    let sum =
        |fields: &[&str]| fields.iter().filter_map(|field| expected["usage"].pointer(field)).map(Json::count).sum();
    let within_input = sum(&["/input_tokens_details/cached_tokens", "/prompt_tokens_details/cached_tokens"]);
    Usage {
        input: sum(&["/input_tokens", "/prompt_tokens", "/promptTokenCount", "/toolUsePromptTokenCount"])
            - within_input,
        cache_read: within_input + sum(&["/cache_read_input_tokens"]),
        cache_write: sum(&["/cache_creation_input_tokens"]),
        output: sum(&["/output_tokens", "/completion_tokens", "/candidatesTokenCount", "/thoughtsTokenCount"]),
    }
}

/// Signatures and encrypted reasoning.
fn seals(value: &Value) -> usize {
    let is_seal = ["signature", "thoughtSignature"].iter().any(|field| !value[field].text().is_empty())
        || value["type"] == "redacted_thinking"
        || value["type"] == "reasoning" && value["encrypted_content"].is_string();
    usize::from(is_seal) + value.items().iter().chain(value["reasoning_details"].items()).map(seals).sum::<usize>()
}

/// A turn that Anthropic pauses ends in a search that is neither run nor billed.
fn unanswered_searches(reply: &Reply) -> u64 {
    let last = reply.raw.as_ref().and_then(|raw| raw.turn.items().last());
    last.is_some_and(|block| block["type"] == "server_tool_use").into()
}
