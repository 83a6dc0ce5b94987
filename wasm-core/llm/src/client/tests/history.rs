//! What goes back to a provider, after edits and changes of model.

use super::*;

fn is_sealed(endpoint: &Endpoint, prompt: &Prompt) -> bool {
    sent(endpoint, prompt).to_string().contains("SEAL")
}

fn messages(provider: Provider, messages: Vec<Message>) -> Value {
    sent(&endpoint(provider), &Prompt { system: String::new(), messages, ..task() })["messages"].take()
}

fn answer(text: &str, calls: &[&str]) -> Message {
    let call = |id: &&str| ToolCall { id: (*id).into(), name: "click".into(), arguments: json!({}) };
    Message::Assistant(Reply { text: text.into(), calls: calls.iter().map(call).collect(), ..Reply::default() })
}

#[test]
fn reasoning_goes_back_only_to_the_model_that_wrote_it() {
    for fixture @ (author, _) in &FIXTURES[..4] {
        let prompt = second_step(*fixture);
        for reader in Provider::ALL {
            assert_eq!(is_sealed(&endpoint(reader), &prompt), reader == *author, "{author:?} to {reader:?}");
        }
        assert!(!is_sealed(&Endpoint { model: "other".into(), ..endpoint(*author) }, &prompt));
    }
}

#[test]
fn only_claudes_reasoning_is_dropped_when_what_preceded_it_changes() {
    let edits: [fn(&mut Prompt); 3] = [
        |prompt| prompt.system.push('!'),
        |prompt| drop(prompt.tools.pop()),
        |prompt| prompt.messages[0] = Message::User(said("Went.")),
    ];
    for edit in edits {
        for fixture @ (provider, _) in &FIXTURES[..4] {
            let mut prompt = second_step(*fixture);
            edit(&mut prompt);
            assert_eq!(is_sealed(&endpoint(*provider), &prompt), matches!(provider, OpenAi | Gemini), "{provider:?}");
        }
    }
}

#[test]
fn deepseek_gets_reasoning_on_every_turn() {
    let thought = Canned::deltas([json!({"reasoning_content": "Hm.", "content": "Yes."})], "stop");
    let own = Message::Assistant(reply(DeepSeek, thought).unwrap());
    let sent = messages(DeepSeek, vec![answer("Foreign.", &[]), own]);
    assert_eq!([&sent[1]["reasoning_content"], &sent[3]["reasoning_content"]], ["", "Hm."]);
}

#[test]
fn a_ragged_history_is_made_to_alternate() {
    let user = |text| Message::User(said(text));
    let result = |call: &str| Message::Result { call: call.into(), content: said(""), failed: false };
    let ragged =
        vec![user("A"), answer(" ", &[]), user("B"), answer("", &["a", "b"]), user("C"), result("b"), answer("D", &[])];
    let shown: Vec<_> =
        messages(Custom, ragged).as_array().unwrap().iter().map(|one| json!([one["role"], one["content"]])).collect();
    let expected = json!([
        ["user", "A\n\nB"],
        ["assistant", ""],
        ["tool", "Error: this call was not run."],
        ["tool", "(no output)"],
        ["user", "C"],
        ["assistant", "D"],
        ["user", "Continue."],
    ]);
    assert_eq!(json!(shown), expected);
}

#[test]
fn kimis_call_ids_are_kept_for_kimi_and_replaced_for_others() {
    let id = |provider| messages(provider, vec![answer("", &["functions.click:0"])])[2]["tool_call_id"].take();
    assert_eq!(id(Kimi), "functions.click:0");
    assert!(id(DeepSeek).as_str().unwrap().starts_with("call_"));
}

#[test]
fn a_model_without_vision_is_told_of_the_picture_that_it_lacks() {
    let sent = messages(Custom, vec![Message::User(picture())]);
    assert_eq!(sent[0]["content"], "Seen.\n\n[A picture was left out: this model cannot see pictures.]");
}

#[test]
fn deepseeks_default_model_gets_pictures() {
    let sent = messages(DeepSeek, vec![Message::User(picture())]);
    assert_eq!(sent[0]["content"][1]["image_url"]["url"], "data:image/png;base64,UE5H");
}

#[test]
fn without_tools_earlier_calls_become_text() {
    let sent = sent(&endpoint(Anthropic), &Prompt { tools: Vec::new(), ..second_step(FIXTURES[0]) }).to_string();
    assert!(sent.contains("[Called observe with {}]") && sent.contains("Error: gone.") && !sent.contains("tool_use"));
}

#[test]
fn gemini_gets_results_in_a_turn_that_holds_nothing_else() {
    let mut steered = second_step(FIXTURES[3]);
    steered.messages.push(Message::User(said("Stop.")));
    let plain = Prompt { messages: vec![answer("", &["a"])], ..task() };
    for model in ["gemini-2.5-flash", "gemini-3.8-flash"] {
        let after_calls = |prompt| -> Value {
            let body = sent(&Endpoint { model: model.into(), ..endpoint(Gemini) }, prompt);
            let kind = |part: &Value| part.as_object().unwrap().keys().next().cloned();
            let kinds = |turn: &Value| turn["parts"].as_array().unwrap().iter().map(kind).collect::<Value>();
            body["contents"].as_array().unwrap()[2..].iter().map(|turn| json!([turn["role"], kinds(turn)])).collect()
        };
        assert_eq!(
            after_calls(&steered),
            json!([["user", ["functionResponse", "functionResponse"]], ["user", ["inlineData", "text"]]])
        );
        assert_eq!(after_calls(&plain), json!([["user", ["functionResponse"]]]));
    }
}

#[test]
fn a_checkpoint_is_marked_for_claudes_cache() {
    let mut prompt = second_step(FIXTURES[0]);
    prompt.checkpoints = vec![1];
    let sent = sent(&endpoint(Anthropic), &prompt);
    let is_marked = |turn: usize| sent["messages"][turn].to_string().contains("cache_control");
    assert_eq!([0, 1, 2].map(is_marked), [true, false, false]);
}
