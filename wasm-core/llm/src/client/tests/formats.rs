//! What each format reads and writes.

use expect_test::expect_file;
use proptest::{collection::vec, prelude::*, sample::select};

use super::*;

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn every_format_gives_the_same_reply_however_it_is_cut(
        (provider, fixture) in select(&FIXTURES),
        sizes in vec(1..40usize, 1..8),
    ) {
        let (reply, deltas) = Server::new([Canned::new(200, fixture).cut(&sizes)]).reply(&endpoint(provider), &task());
        let Reply { text, reasoning, calls, stop, usage, .. } = reply.unwrap();
        prop_assert_eq!((&text[..], &reasoning[..], stop), ("Иду 🐦", "Two steps.", Stop::Finished));
        prop_assert!(deltas.ends_with(&[Delta::Text("Иду ".into()), Delta::Text("🐦".into())]));
        let calls: Value = calls.iter().map(|call| json!([call.name, call.arguments])).collect();
        prop_assert_eq!(calls, json!([["click", {"ref": "e1"}], ["observe", {}]]));
        prop_assert_eq!((usage.input + usage.cache_read, usage.output), (100, 20));
    }

    #[test]
    fn a_stream_that_ends_early_is_never_taken_for_a_reply((provider, fixture) in select(&FIXTURES), share in 0.0..0.8) {
        let start = &fixture[..fixture.floor_char_boundary((fixture.len() as f64 * share) as usize)];
        let (_, deltas) = Server::new([Canned::new(200, start)]).reply(&endpoint(provider), &task());
        let is_broken = |delta: &Delta| matches!(delta, Delta::Retrying { cause: Failure::Broken, .. });
        prop_assert!(deltas.iter().any(is_broken));
    }
}

#[test]
fn a_value_of_the_wrong_type_anywhere_in_a_stream_never_panics() {
    for (provider, fixture) in FIXTURES {
        let mut framer = framing::Framer::default();
        let events: Value =
            fixture.split_inclusive('\n').filter_map(|line| framer.push(line.as_bytes()).unwrap()).collect();
        for (pointer, odd) in pointers(&events).iter().flat_map(|pointer| {
            [json!(null), json!(u64::MAX), json!("x"), json!([[]]), json!({})].map(|odd| (pointer, odd))
        }) {
            let mut events = events.clone();
            *events.pointer_mut(pointer).unwrap() = odd;
            let Ok(reply) = reply(provider, Canned::events(events.as_array().unwrap().clone())) else { continue };
            let mut prompt = task();
            prompt.messages.push(Message::Assistant(reply));
            assert!(sent(&endpoint(provider), &prompt).to_string().contains("Go."));
        }
    }
}

/// To everything within `value`.
fn pointers(value: &Value) -> Vec<String> {
    let fields = value.as_object().into_iter().flatten().map(|(name, value)| (name.clone(), value));
    let items = value.as_array().into_iter().flatten().enumerate().map(|(index, value)| (index.to_string(), value));
    let below =
        |(name, value)| pointers(value).into_iter().chain([String::new()]).map(move |rest| format!("/{name}{rest}"));
    fields.chain(items).flat_map(below).collect()
}

#[test]
fn the_next_request_echoes_the_turn_and_carries_its_results() {
    for fixture @ (provider, _) in FIXTURES {
        let endpoint =
            Endpoint { overrides: Overrides { vision: Some(true), ..Overrides::default() }, ..endpoint(provider) };
        let server = Server::default();
        server.reply(&endpoint, &second_step(fixture)).0.unwrap_err();
        let request = &server.requests.borrow()[0];
        let headers: String = request.headers.iter().map(|(name, value)| format!("{name}: {value}\n")).collect();
        let text = format!("POST {}\n{headers}\n{:#}\n", request.url, server.body(0));
        expect_file![format!("{}/fixtures/{}.request", env!("CARGO_MANIFEST_DIR"), provider.name())].assert_eq(&text);
    }
}

#[test]
fn a_cut_off_call_is_dropped_and_not_echoed() {
    let anthropic = FIXTURES[0].1.replace(r#""stop_reason":"tool_use""#, r#""stop_reason":"max_tokens""#);
    let responses = FIXTURES[1].1.replace(r#""{}""#, r#""{""#).replace("completed", "incomplete");
    let chat = FIXTURES[2].1.replace(r#""finish_reason":"tool_calls""#, r#""finish_reason":"length""#);
    for (provider, stream) in [(Anthropic, anthropic), (OpenAi, responses), (OpenRouter, chat)] {
        let reply = reply(provider, Canned::new(200, &stream)).unwrap();
        assert_eq!((reply.stop, reply.calls.iter().map(|call| &call.id[..]).collect()), (Stop::CutOff, vec!["one"]));
        let next = sent(&endpoint(provider), &second_step((provider, &stream))).to_string();
        assert!(next.contains(r#""one""#) && !next.contains(r#""two""#), "{next}");
    }
}

#[test]
fn a_refusal_is_known_in_every_format() {
    let ended = json!({"type": "response.completed", "response": {"status": "completed"}});
    for (provider, answer) in [
        (
            Anthropic,
            Canned::new(200, FIXTURES[0].1.replace(r#""stop_reason":"tool_use""#, r#""stop_reason":"refusal""#)),
        ),
        (OpenAi, Canned::events([json!({"type": "response.refusal.delta", "delta": "No."}), ended])),
        (Kimi, Canned::deltas([], "content_filter")),
        (Custom, Canned::deltas([json!({"refusal": "No."})], "stop")),
        (Gemini, Canned::events([json!({"promptFeedback": {"blockReason": "SAFETY"}})])),
    ] {
        let reply = reply(provider, answer).unwrap();
        assert_eq!((reply.stop, reply.calls.len()), (Stop::Refused, 0), "{provider:?}");
    }
}

#[test]
fn cost_comes_from_the_price_where_the_provider_states_none() {
    let cost = |provider, fixture| reply(provider, Canned::new(200, fixture)).unwrap().cost;
    assert_eq!(cost(Anthropic, FIXTURES[0].1), Some((70.0 * 3.0 + 30.0 * 0.3 + 20.0 * 15.0) / 1e6));
    assert_eq!(cost(Ollama, FIXTURES[4].1), Some(0.0));
    assert_eq!(cost(Custom, FIXTURES[2].1), None);
}

#[test]
fn the_providers_bill_is_added_only_for_the_users_own_key_at_openrouter() {
    let cost = |own_key: bool, upstream: Option<f64>| {
        let details = json!({"upstream_inference_cost": upstream});
        let usage = json!({"prompt_tokens": 1_000_000, "cost": 0.25, "is_byok": own_key, "cost_details": details});
        let event = json!({"choices": [{"finish_reason": "stop"}], "usage": usage});
        reply(OpenRouter, Canned::events([event])).unwrap().cost
    };
    assert_eq!([cost(false, Some(0.25)), cost(true, Some(5.0)), cost(true, None)], [Some(0.25), Some(5.25), Some(3.0)]);
}
