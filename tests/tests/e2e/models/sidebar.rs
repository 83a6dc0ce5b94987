//! Changing the model, failures, retries and built-in search, as the sidebar shows them.

use anyhow::Result;
use gannet_llm::Secret;
use gannet_protocol::settings::{Connection, Settings};
use gannet_tests::{
    Answer, Browser, Gate, Key, Kind, Model,
    Provider::{self, *},
    in_both_browsers,
};
use serde_json::json;

use super::send;

in_both_browsers!(one_chat_goes_through_every_provider_and_its_own_search);

async fn one_chat_goes_through_every_provider_and_its_own_search(kind: Kind) -> Result<()> {
    const PROVIDERS: [Provider; 8] = [Anthropic, Gemini, Ollama, OpenAi, DeepSeek, Xai, Kimi, OpenRouter];
    let model = Model::scripted(|request| match request.news() {
        query if request.is_search() => {
            Answer::text("At six.").citing(&query, &format!("https://tides.example/{}", query.len()))
        }
        news => match news.split_once("Look up ") {
            Some((_, query)) => Answer::call("web_search", json!({"query": query.lines().next()})).thinking("Search."),
            None if news.contains("tides.example") => Answer::text("Found it.").thinking("Enough."),
            None => Answer::text("Hello.").thinking("Greet."),
        },
    })?;
    let browser = Browser::start(kind).await?;
    browser.configure(&settings(&model, &PROVIDERS)).await?;
    let sidebar = browser.open_sidebar().await?;

    for (index, provider) in PROVIDERS.into_iter().enumerate() {
        let endpoint = model.endpoint(provider);
        sidebar.select(".composer select", endpoint.model_name()).await?;
        let query = format!("tide{}", "s".repeat(index));
        let searches = endpoint.abilities().searches;
        send(&sidebar, &if searches { format!("Look up {query}") } else { "Hi".into() }).await?;

        let requests = model.requests();
        let last = requests.last().unwrap();
        assert!((last.visit.path.clone() + &last.visit.text()).contains(endpoint.model_name()), "{provider:?}");
        assert!(last.text().contains("Look up tide"), "{provider:?} was not sent the start of the chat");
        if searches {
            let search = &requests[requests.len() - 2];
            assert!(search.is_search() && search.text() == query, "{provider:?} searched with {}", search.text());
            sidebar
                .until(&format!(
                    "document.querySelector('.sources a[href=\"https://tides.example/{}\"]') != null",
                    query.len()
                ))
                .await?;
        }
    }
    // Among these would be Ollama's 403 for an extension's `Origin`.
    assert_eq!(model.refusals(), [""; 0]);
    assert!(!sidebar.has(".note.bad").await?);
    Ok(())
}

#[tokio::test]
async fn each_failure_has_its_own_message() -> Result<()> {
    let cases = [
        (Answer::error(400, "Your credit balance is too low"), "no credit left"),
        (Answer::error(404, "model: claude-sonnet-4-6"), "has no model “claude-sonnet-4-6”"),
        (Answer::error(429, "Slow down").header("retry-after", "3600"), "limiting requests"),
        (Answer::error(400, &format!("Odd header {}", Model::KEY)), "rejected the request (Odd header [key])"),
        (Answer::refusal(), "declined to answer"),
        (Answer::text("Let me").and_call("web_search", json!({"query": "tides"})).cut_off(), "was cut off"),
    ];
    let overflows = std::iter::repeat_n(Answer::overflow(10), 4);
    let model = Model::answering(cases.iter().map(|(answer, _)| answer.clone()).chain(overflows))?;
    let mut settings = settings(&model, &[Anthropic, Gemini]);
    settings.connections[1].endpoint.key = Secret::new("a-wrong-key");
    let browser = Browser::start(Kind::Chromium).await?;
    browser.configure(&settings).await?;
    let sidebar = browser.open_sidebar().await?;

    for message in cases.iter().map(|&(_, message)| message).chain(["no longer fits"]) {
        send(&sidebar, "Hi").await?;
        sidebar.shows(message).await?;
    }
    assert!(!model.requests().iter().any(|request| request.is_search()), "a cut-off call was run");
    assert_eq!(model.refusals(), [""; 0]);

    sidebar.select(".composer select", Gemini.default_model()).await?;
    send(&sidebar, "Hi").await?;
    sidebar.shows("refused the API key").await
}

#[tokio::test]
async fn a_retry_is_shown_and_leaves_nothing_of_the_broken_answer() -> Result<()> {
    let gate = Gate::default();
    let model = Model::answering([
        Answer::text("Half an ans").held(&gate).broken(),
        Answer::error(529, "Overloaded").header("retry-after", "1"),
        Answer::text("The whole answer."),
        Answer::error(429, "Slow down").header("retry-after", "60"),
    ])?;
    let browser = Browser::start(Kind::Chromium).await?;
    browser.configure(&model.settings(Anthropic)).await?;
    let sidebar = browser.open_sidebar().await?;

    sidebar.type_in("textarea", &format!("Hi{}", Key::Enter)).await?;
    sidebar.shows("Half an").await?;
    gate.open();
    sidebar.until("document.querySelector('.ending') != null").await?;
    let shown = sidebar.text(".column").await?;
    assert!(shown.contains("The whole answer.") && !shown.contains("Half an"), "{shown}");

    sidebar.type_in("textarea", &format!("More{}", Key::Enter)).await?;
    sidebar.shows("Trying again in 60 s").await?;
    sidebar.click("name=Stop").await?;
    sidebar.until("document.querySelectorAll('.ending').length === 2").await?;
    assert_eq!(model.requests().len(), 4);
    Ok(())
}

fn settings(model: &Model, providers: &[Provider]) -> Settings {
    let connection = |&provider| Connection { endpoint: model.endpoint(provider), ..Connection::default() };
    Settings { connections: providers.iter().map(connection).collect(), ..model.settings(providers[0]) }
}
