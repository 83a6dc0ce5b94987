//! The ways in which self-hosted servers and small models stray from Chat Completions.

use super::*;

fn calls(answer: Canned) -> Value {
    reply(Custom, answer).unwrap().calls.iter().map(|call| json!([call.name, call.arguments])).collect()
}

fn fragments(fragments: Value) -> Canned {
    Canned::deltas(fragments.as_array().unwrap().iter().map(|fragment| json!({"tool_calls": [fragment]})), "stop")
}

#[test]
fn calls_are_told_apart_whatever_happens_to_ids_and_indexes() {
    let start = json!({"name": "click", "arguments": "{\"ref\":"});
    let rest = json!({"arguments": "\"e1\"}"});
    let named_rest = json!({"name": "click", "arguments": "\"e1\"}"});
    let whole = json!({"name": "click", "arguments": {"ref": "e2"}});
    for stream in [
        json!([{"function": start}, {"function": rest}, {"function": whole}]),
        json!([{"index": 0, "id": "a", "function": start}, {"index": 0, "function": rest}, {"index": 0, "id": "b", "function": whole}]),
        json!([{"index": 0, "function": start}, {"index": 1, "function": whole}, {"index": 0, "id": "", "function": rest}]),
        json!([{"id": "a", "function": start}, {"id": "a", "function": named_rest}, {"id": "b", "function": whole}]),
        json!([{"index": 0, "id": "a", "function": start}, {"index": 0, "id": "x", "function": rest}, {"index": 1, "function": whole}]),
        json!([{"id": "a", "function": start}, {"function": rest}, {"id": "a", "function": whole}]),
    ] {
        assert_eq!(
            calls(fragments(stream.clone())),
            json!([["click", {"ref": "e1"}], ["click", {"ref": "e2"}]]),
            "{stream}"
        );
    }
}

#[test]
fn ids_that_are_missing_or_used_before_are_replaced() {
    let function = json!({"name": "observe"});
    let stream = fragments(json!([{"index": 0, "id": "0", "function": function}, {"index": 1, "function": function}]));
    let (mut prompt, mut ids) = (task(), std::collections::HashSet::new());
    for _ in 0..3 {
        let reply = Server::new([stream.clone()]).reply(&endpoint(Custom), &prompt).0.unwrap();
        ids.extend(reply.calls.iter().map(|call| call.id.clone()));
        prompt.messages.push(Message::Assistant(reply));
    }
    assert_eq!(ids.len(), 6);
}

#[test]
fn arguments_that_are_not_json_are_kept_as_text() {
    assert_eq!(
        calls(fragments(json!([{"function": {"name": "click", "arguments": "ref=e1"}}]))),
        json!([["click", "ref=e1"]])
    );
}

#[test]
fn think_tags_are_split_off_letter_by_letter() {
    for (written, reasoning, text) in [
        ("\n<think>a < b</think>\n\nYes <b>", "a < b", "Yes <b>"),
        ("I wonder.\n</think>\nYes", "I wonder.", "Yes"),
        ("<think>Unfinished </thi", "Unfinished </thi", ""),
        ("<thin", "", "<thin"),
        ("End it with `</think>`.", "", "End it with `</think>`."),
        ("Write <think>…</think>.", "", "Write <think>…</think>."),
    ] {
        let stream = Canned::deltas(written.chars().map(|letter| json!({"content": letter})), "stop");
        let reply = reply(LlamaCpp, stream).unwrap();
        assert_eq!((&reply.reasoning[..], &reply.text[..]), (reasoning, text));
    }
}

#[test]
fn a_call_written_as_text_counts_only_if_it_is_the_whole_reply() {
    let call = r#"{"name": "click", "arguments": {"ref": "e1"}}"#;
    for (text, count) in [
        (format!("<tool_call>{call}</tool_call>\n<tool_call>[{call}]</tool_call>"), 2),
        (format!("<think>Hm.</think>```json\n{call}\n```"), 1),
        (call.to_owned(), 1),
        (format!("The page says: <tool_call>{call}</tool_call>"), 0),
        (format!("<tool_call>{call}</tool_call> is on the page."), 0),
        (call.replace("click", "pay"), 0),
        (r#"{"name": "click"}"#.to_owned(), 0),
    ] {
        assert_eq!(calls(Canned::text(&text)), json!(vec![json!(["click", {"ref": "e1"}]); count]), "{text}");
    }
    assert!(reply(DeepSeek, Canned::text(call)).unwrap().calls.is_empty());
}

#[test]
fn a_server_may_ignore_streaming_or_give_no_stop_reason() {
    let whole = json!({"choices": [{"message": {"content": "Yes"}, "finish_reason": "stop"}]});
    let unstopped = json!({"choices": [{"delta": {"content": "Yes"}}]});
    for body in [format!("{whole:#}"), format!("data: {unstopped}\n\ndata: [DONE]\n\n")] {
        assert_eq!(reply(Custom, Canned::new(200, body)).unwrap().text, "Yes");
    }
}

#[test]
fn a_model_that_has_no_tools_still_chats() {
    let refusal = Canned::new(500, json!({"error": {"message": "tools param requires --jinja flag"}}));
    let server = Server::new([refusal, Canned::text("Yes")]);
    assert_eq!(server.reply(&endpoint(LlamaCpp), &task()).0.unwrap().text, "Yes");
    let second = server.body(1);
    assert!(second.get("tools").is_none() && second["messages"][0].to_string().contains("does not support tools"));
}

#[test]
fn without_a_model_name_the_servers_first_is_used() {
    let server = Server::new([Canned::new(200, json!({"data": [{"id": "only"}]})), Canned::text("Yes")]);
    server.reply(&Endpoint { model: " ".into(), ..endpoint(Custom) }, &task()).0.unwrap();
    assert_eq!(server.body(1)["model"], "only");
}
