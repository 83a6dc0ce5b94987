//! Model lists, "Test and save", and finding local servers.

use super::*;

fn ok(document: Value) -> Canned {
    Canned::new(200, document)
}

fn missing() -> Canned {
    Canned::new(404, "")
}

fn typed(base_url: &str, model: &str) -> Endpoint {
    Endpoint { provider: Custom, base_url: base_url.into(), model: model.into(), ..Endpoint::default() }
}

fn test(server: &Server, endpoint: &Endpoint) -> Result<Endpoint, Failure> {
    block_on(Client::new(server, endpoint).test())
}

#[test]
fn lists_give_chat_models_with_what_they_say_about_them() {
    let routed = json!({
        "id": "m",
        "context_length": 9,
        "architecture": {"input_modalities": ["text", "image"]},
        "pricing": {"prompt": "0.000003", "completion": "0.000015", "input_cache_read": "0.0000003"},
    });
    let gemini = json!([
        {"name": "models/aqa", "supportedGenerationMethods": ["generateAnswer"]},
        {"name": "models/m", "inputTokenLimit": 9, "supportedGenerationMethods": ["generateContent"]},
    ]);
    let anthropic = json!({"id": "m", "max_input_tokens": 9, "capabilities": {"image_input": {"supported": true}}});
    let price = Some(Price { input: 3.0, cached: 0.3, output: 15.0 });
    for (provider, list, (context, vision, price)) in [
        (OpenRouter, json!({"data": [routed]}), (Some(9), Some(true), price)),
        (
            OpenRouter,
            json!({"data": [{"id": "m", "pricing": {"prompt": "-1", "completion": "-1"}}]}),
            (None, None, None),
        ),
        (Gemini, json!({"models": gemini}), (Some(9), None, None)),
        (Anthropic, json!({"data": [anthropic]}), (Some(9), Some(true), None)),
        (Ollama, json!({"models": [{"name": "nomic-embed-text"}, {"name": "m"}]}), (None, None, None)),
    ] {
        let listed = block_on(Client::new(&Server::new([ok(list)]), &endpoint(provider)).models());
        assert_eq!(listed, Ok(vec![Listed { id: "m".into(), facts: Overrides { context, vision, price } }]));
    }
}

#[test]
fn a_test_tidies_the_endpoint_and_keeps_the_users_overrides() {
    let props = json!({"default_generation_settings": {"n_ctx": 4096}, "modalities": {"vision": false}});
    let server =
        Server::new([ok(json!({"data": [{"id": "m", "owned_by": "llamacpp"}]})), ok(props), Canned::text("OK")]);
    let overrides = Overrides { vision: Some(true), ..Overrides::default() };
    let tested = test(&server, &Endpoint { key: Secret::new(" k "), overrides, ..typed("box:1", "") });
    let overrides = Overrides { context: Some(4096), ..overrides };
    assert_eq!(
        tested,
        Ok(Endpoint { provider: LlamaCpp, key: Secret::new("k"), overrides, ..typed("http://box:1/v1", "m") })
    );
    assert_eq!(
        server.urls(),
        ["http://box:1/v1/models", "http://box:1/props?model=m", "http://box:1/v1/chat/completions"]
    );
}

#[test]
fn ollama_behind_a_custom_endpoint_gets_its_own_api_and_a_context_that_its_model_has() {
    for (trained, asked) in [(8192, 8192), (262_144, 16_384)] {
        let shown = json!({"model_info": {"general.architecture": "q", "q.context_length": trained}});
        let list = json!({"data": [{"id": "m", "owned_by": "library"}]});
        let server = Server::new([ok(list), ok(shown), ok(json!({"done": true}))]);
        assert_eq!(test(&server, &typed("http://box:1/v1", "m")).unwrap().provider, Ollama);
        assert_eq!(server.urls()[2], "http://box:1/api/chat");
        assert_eq!(server.body(2)["options"]["num_ctx"], asked);
    }
}

#[test]
fn a_test_finds_out_whether_the_address_wants_v1() {
    for (address, found) in
        [("http://box:1/openai", "http://box:1/openai/v1"), ("box:1", "http://box:1/chat/completions")]
    {
        let server = Server::new([missing(), missing(), missing(), Canned::text("OK")]);
        assert_eq!(test(&server, &typed(address, "m")), Ok(typed(found, "m")));
    }
    let failure = test(&Server::new([missing(), missing()]), &typed("box:1", ""));
    assert_eq!(failure, Err(Failure::NotAnApi { address: "http://box:1/v1".into() }));
}

#[test]
fn a_test_fails_at_once_and_says_why() {
    assert_eq!(test(&Server::new([ok(json!({"data": null}))]), &typed("box:1", "")), Err(Failure::NoModels));
    let server = Server::new([ok(json!({"data": []})), Canned::new(429, "")]);
    assert_eq!(test(&server, &endpoint(OpenAi)), Err(Failure::RateLimited));
    assert!(server.pauses.take().is_empty());
}

#[test]
fn only_servers_with_a_model_are_found() {
    let server = Server::new([Canned::new(200, "<html>"), ok(json!({"data": []})), ok(json!({"data": [{"id": "m"}]}))]);
    let found = block_on(find_local(&server, &["box:1", "box:2", "box:3", "box:4"].map(|address| typed(address, ""))));
    assert_eq!(found, [typed("http://box:3/v1", "m")]);
}

#[test]
fn llama_cpp_is_looked_for_on_both_of_its_ports() {
    let server = Server::default();
    block_on(find_local(&server, &Endpoint::local_defaults()));
    let ports: Vec<_> = server.requests.take().iter().filter_map(|request| request.url.port()).collect();
    assert_eq!(ports, [11434, 9931, 8080, 1234]);
}

#[test]
fn a_test_of_llama_cpp_moves_to_the_newer_port_only_if_no_address_was_given_and_the_older_has_none() {
    let preset = Endpoint { provider: LlamaCpp, ..Endpoint::default() };
    let running = || [ok(json!({"data": [{"id": "m"}]})), missing(), Canned::text("OK")];
    let address = |server: &Server, endpoint: &Endpoint| test(server, endpoint).map(|tested| tested.base_url);

    let older = Server::new(running());
    assert_eq!(address(&older, &preset), Ok(String::new()));
    assert_eq!(older.urls()[2], "http://localhost:8080/v1/chat/completions");
    let newer = Server::new([missing(), missing()].into_iter().chain(running()));
    assert_eq!(address(&newer, &preset), Ok("http://localhost:9931/v1".into()));

    for (base_url, requests) in [("", 2), ("localhost:8080", 1)] {
        let neither = Server::default();
        let failure = address(&neither, &Endpoint { base_url: base_url.into(), ..preset.clone() });
        assert_eq!(failure, Err(Failure::Unreachable { address: "http://localhost:8080/v1".into() }));
        assert_eq!(neither.urls().len(), requests);
    }
}

#[test]
fn a_llama_cpp_router_is_asked_about_the_model_and_loads_it_only_for_a_test() {
    let router = || {
        let props = json!({"default_generation_settings": {"n_ctx": 32_768}});
        Server::new([ok(json!({"data": [{"id": "org/m:Q4", "owned_by": "llamacpp"}]})), ok(props), Canned::text("OK")])
    };
    let (tested, searched) = (router(), router());
    assert_eq!(test(&tested, &typed("box:1", "")).unwrap().abilities().context, 32_768);
    assert_eq!(tested.urls()[1], "http://box:1/props?model=org%2Fm%3AQ4");
    block_on(find_local(&searched, &[typed("box:1", "")]));
    assert_eq!(searched.urls()[1..], ["http://box:1/props?model=org%2Fm%3AQ4&autoload=false"]);
}
