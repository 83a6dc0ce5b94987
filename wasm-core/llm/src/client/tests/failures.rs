//! What errors mean, and which are tried again.

use super::*;
use crate::Failure::*;

fn error(status: u16, message: &str) -> Canned {
    Canned::new(status, json!({"error": {"message": message}}))
}

/// The failure and the pauses, from a server that always answers so.
fn outcome(endpoint: &Endpoint, answer: Canned) -> (Failure, Vec<Duration>) {
    let server = Server::new(vec![answer; 10]);
    (server.reply(endpoint, &task()).0.unwrap_err(), server.pauses.take())
}

#[test]
fn final_errors_are_named_and_not_tried_again() {
    let coded = |status, code: &str| Canned::new(status, json!({"error": {"message": "No.", "type": code}}));
    let overflow = |limit| Overflow { limit: Some(limit) };
    let not_an_api = NotAnApi { address: "http://box:1/v1".into() };
    let cors = "CORS requests are not allowed for this Organization";
    for (answer, failure) in [
        (error(401, "Who?"), BadKey),
        (Canned::new(400, json!({"error": "Incorrect API key provided."})), BadKey),
        (error(401, cors), Forbidden { detail: cors.into() }),
        (Canned::new(403, ""), Forbidden { detail: "HTTP 403".into() }),
        (error(402, "Pay."), NoCredit),
        (error(400, "Your credit balance is too low"), NoCredit),
        (coded(429, "insufficient_quota"), NoCredit),
        (coded(429, "exceeded_current_quota_error"), NoCredit),
        (error(400, "prompt is too long: 210000 tokens > 200000 maximum"), overflow(200_000)),
        (error(400, "This model's maximum context length is 8192 tokens"), overflow(8192)),
        (error(400, "The input token count (9) exceeds the maximum number of tokens allowed (8)."), overflow(8)),
        (Canned::new(400, json!({"error": "the input length exceeds the context length"})), Overflow { limit: None }),
        (Canned::new(413, "<html>"), Overflow { limit: None }),
        (Canned::new(404, json!({"error": "model 'small' not found"})), NoSuchModel { model: "small".into() }),
        (Canned::new(404, "404 page not found"), not_an_api.clone()),
        (Canned::new(200, "<html>Welcome</html>").header("content-type", "text/html"), not_an_api),
        (Canned::new(422, json!({"detail": "Odd\n field."})), Rejected { detail: "Odd field".into() }),
        (error(500, "Bug").header("x-should-retry", "false"), Unavailable { detail: "Bug".into() }),
        (error(429, "Tomorrow").header("retry-after", "86400"), RateLimited),
    ] {
        assert_eq!(outcome(&endpoint(Custom), answer), (failure, Vec::new()));
    }
}

#[test]
fn a_missing_key_is_told_from_a_wrong_one() {
    let with = |key| outcome(&Endpoint { key: Secret::new(key), ..endpoint(OpenAi) }, error(401, "Who?")).0;
    assert_eq!([with(" "), with("sk-1"), with("ключ")], [NoKey, BadKey, BadKey]);
}

#[test]
fn no_error_repeats_the_key() {
    for key in [KEY, "pass1"] {
        let endpoint = Endpoint { key: Secret::new(format!(" {key}\n")), ..endpoint(Custom) };
        let message = format!("Header 'Bearer {key}', or {}***, is odd", &key[..key.len().min(12)]);
        let (failure, _) = outcome(&endpoint, error(400, &message));
        assert_eq!(failure, Rejected { detail: "Header 'Bearer [key] or [key] is odd".into() });
        let misplaced = Endpoint { base_url: format!("my key: {key}"), ..endpoint.clone() };
        assert_eq!(outcome(&misplaced, error(400, "")).0, BadAddress { address: "my key: [key]".into() });
        assert!(!format!("{endpoint:?}").contains(key));
    }
}

#[test]
fn waits_grow_until_the_client_gives_up() {
    let (failure, pauses) = outcome(&endpoint(Anthropic), error(529, "Overloaded"));
    assert_eq!((failure, pauses.len()), (Unavailable { detail: "Overloaded".into() }, 5));
    assert!(pauses.is_sorted_by(|first, second| first < second) && pauses[4] <= Duration::from_secs(8));
}

#[test]
fn a_providers_hint_sets_the_wait() {
    let gemini = json!({"error": {"message": "You exceeded your current quota", "details": [{"retryDelay": "7s"}]}});
    for answer in [
        error(429, "").header("retry-after", "7"),
        error(429, "").header("retry-after", "9").header("retry-after-ms", "7000"),
        error(429, "")
            .header("retry-after", "Fri, 01 Jan 2027 00:00:05 GMT")
            .header("date", "Thu, 31 Dec 2026 23:59:58 GMT"),
        Canned::new(429, gemini),
    ] {
        let server = Server::new([answer, Canned::text("Yes")]);
        let (_, deltas) = server.reply(&endpoint(Custom), &task());
        assert_eq!(
            deltas,
            [Delta::Retrying { attempt: 1, wait_ms: 7000, cause: RateLimited }, Delta::Text("Yes".into())]
        );
        assert_eq!(server.pauses.take(), [Duration::from_secs(7)]);
    }
}

#[test]
fn an_error_in_mid_stream_voids_the_text_and_sends_the_same_request_again() {
    let overloaded = json!({"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}});
    let begun = json!({"type": "content_block_start", "content_block": {"type": "text", "text": "Void"}});
    let server = Server::new([Canned::events([begun, overloaded]), Canned::new(200, FIXTURES[0].1)]);
    assert_eq!(server.reply(&endpoint(Anthropic), &task()).0.unwrap().text, "Иду 🐦");
    assert_eq!(server.body(0), server.body(1));
}

#[test]
fn a_server_that_is_not_there_is_named_soon() {
    let server = Server::default();
    assert_eq!(server.reply(&endpoint(Ollama), &task()).0, Err(Unreachable { address: "http://box:1".into() }));
    assert!(server.pauses.take().iter().sum::<Duration>() < Duration::from_secs(2));
}

#[test]
fn reasoning_that_the_provider_no_longer_takes_is_left_out() {
    let server =
        Server::new([error(400, "The encrypted content could not be verified"), Canned::new(200, FIXTURES[1].1)]);
    server.reply(&endpoint(OpenAi), &second_step(FIXTURES[1])).0.unwrap();
    assert_eq!([0, 1].map(|index| server.body(index).to_string().contains("SEAL")), [true, false]);
}

#[test]
fn an_option_that_the_server_refuses_is_left_out() {
    for (fixture, option, complaint) in [
        (0, "thinking", "adaptive thinking is not supported on this model"),
        (1, "reasoning", "Your organization must be verified to generate reasoning summaries"),
        (2, "stream_options", "Unrecognized request argument supplied: stream_options"),
        (3, "generationConfig", "Thinking is not enabled for this model"),
    ] {
        let (provider, stream) = FIXTURES[fixture];
        let server = Server::new([error(400, complaint), Canned::new(200, stream)]);
        server.reply(&endpoint(provider), &task()).0.unwrap();
        assert_eq!([0, 1].map(|index| server.body(index).get(option).is_some()), [true, false]);
        assert_eq!(outcome(&endpoint(provider), error(400, complaint)).0, Rejected { detail: complaint.into() });
    }
}

#[test]
fn a_request_that_is_blocked_in_mid_stream_is_sent_once() {
    let message = "Blocked for its reasoning. Ask otherwise";
    for code in ["bio_policy", "misalignment_policy_violation", "image_too_large", "data_residency_mismatch"] {
        let error = json!({"code": code, "message": message, "type": null});
        for event in [
            json!({"type": "response.failed", "response": {"error": error}}),
            json!({"type": "error", "error": error}),
            json!({"type": "error", "code": code, "message": message}),
        ] {
            let server = Server::new([Canned::events([event])]);
            assert_eq!(server.reply(&endpoint(OpenAi), &task()).0, Err(Rejected { detail: message.into() }));
            assert_eq!(server.urls().len(), 1);
        }
    }
}

#[test]
fn the_words_of_a_prompt_or_a_reply_are_not_taken_for_the_errors() {
    let (error, words) = (json!({"code": "server_error", "message": "Bug"}), "Ask permission. Mind my credit balance.");
    for (provider, event) in [
        (OpenAi, json!({"type": "response.failed", "response": {"error": error, "instructions": words}})),
        (OpenRouter, json!({"choices": [{"error": error, "delta": {"content": words}}]})),
    ] {
        let (failure, pauses) = outcome(&endpoint(provider), Canned::events([event]));
        assert_eq!((failure, pauses.len()), (Unavailable { detail: "Bug".into() }, 5));
    }
}

#[test]
fn a_wait_that_is_named_only_in_the_message_is_kept() {
    let first_pause = |wait: &str| {
        let message = format!("Rate limit reached. Please try again in {wait}. Visit the site.");
        let event = json!({"type": "error", "error": {"code": "rate_limit_exceeded", "message": message}});
        let (failure, pauses) = outcome(&endpoint(OpenAi), Canned::events([event]));
        assert_eq!(failure, RateLimited);
        pauses.first().map(Duration::as_millis)
    };
    assert_eq!(
        ["2.5s", "750ms", "1m0s", "1m1s", "114h18m0s"].map(first_pause),
        [Some(2500), Some(750), Some(60_000), None, None]
    );
    for unreadable in ["a while", "20", "-3s", "9d", "99999999999999999999999h"] {
        assert!(first_pause(unreadable).is_some_and(|pause| (375..=500).contains(&pause)), "{unreadable}");
    }
}

#[test]
fn a_key_without_a_workspace_is_met_with_what_to_do() {
    let message = "anthropic-workspace-id is required when authenticating with an identity-linked API key";
    let (failure, pauses) = outcome(&endpoint(Anthropic), error(400, message));
    assert!(matches!(&failure, Forbidden { detail } if detail.contains("make a key for a single workspace")));
    assert!(pauses.is_empty());
}
