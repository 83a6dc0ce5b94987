//! Built-in search.

use super::*;

fn search(provider: Provider, answer: Canned) -> Result<Searched, Failure> {
    block_on(Client::new(&Server::new([answer]), &endpoint(provider)).search("tides"))
}

fn anthropic(content: Value) -> Canned {
    let block = |block| json!({"type": "content_block_start", "content_block": block});
    let citation = json!({"url": "https://b.example/", "title": "B", "cited_text": "At six."});
    Canned::events([
        block(json!({"type": "web_search_tool_result", "content": content})),
        block(json!({"type": "text", "text": "High tide is at six."})),
        json!({"type": "content_block_delta", "delta": {"type": "citations_delta", "citation": content.get(0).map(|_| citation)}}),
        json!({"type": "message_delta", "delta": {"stop_reason": "pause_turn"}, "usage": {"server_tool_use": {"web_search_requests": 2}}}),
    ])
}

#[test]
fn cited_pages_come_first_and_each_search_is_paid_for() {
    let pages =
        json!([{"url": "https://a.example"}, {"url": "javascript:0"}, {"url": "https://b.example/", "title": "B"}]);
    let Searched { summary, hits, cost, .. } = search(Anthropic, anthropic(pages)).unwrap();
    let expected = json!([
        {"title": "B", "url": "https://b.example/", "snippet": "At six."},
        {"title": "a.example", "url": "https://a.example/", "snippet": ""},
    ]);
    assert_eq!((&summary[..], json!(hits), cost), ("High tide is at six.", expected, Some(0.02)));
}

#[test]
fn an_answer_without_sources_is_no_finding() {
    assert_eq!(search(Anthropic, anthropic(json!([]))), Ok(Searched { cost: Some(0.02), ..Searched::default() }));
}

#[test]
fn a_search_that_fails_inside_a_reply_is_a_failure() {
    assert_eq!(search(Anthropic, anthropic(json!({"error_code": "too_many_requests"}))), Err(Failure::RateLimited));
}

#[test]
fn only_some_models_search() {
    let searching = Provider::ALL.into_iter().filter(|&provider| endpoint(provider).abilities().searches);
    assert_eq!(searching.collect::<Vec<_>>(), [Anthropic, OpenAi, Gemini, Xai, Kimi, OpenRouter]);
    assert!(!Endpoint { model: "meta-llama/llama-4".into(), ..endpoint(OpenRouter) }.abilities().searches);
}
