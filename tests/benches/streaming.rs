//! What a frame of a streaming answer costs the sidebar, in an empty chat and in one of 1,000 messages.

use std::{convert::Infallible, time::Duration};

use anyhow::{Context, Result};
use axum::body::Body;
use futures::{StreamExt, stream};
use gannet_llm::Endpoint;
use gannet_protocol::settings::{Connection, Settings};
use gannet_tests::{Browser, Key, Kind, Provider, Site, View, answered, export_of, exported_chat};
use serde_json::{Value, json};

const MESSAGES: usize = 1000;
const WORDS: usize = 200;
const ROUNDS: usize = 3;

/// A message that is posted from a frame's callback arrives once that frame is laid out and painted.
const TIME_FRAMES: &str = "const request = requestAnimationFrame;
    window.requestAnimationFrame = (draw) => request((time) => {
        const [start, {port1, port2}] = [performance.now(), new MessageChannel()];
        port1.onmessage = () => window.frameTimes?.push(performance.now() - start);
        port2.postMessage(0);
        draw(time);
    });";

#[tokio::main]
async fn main() -> Result<()> {
    let model = Site::answering(|_| ([("content-type", "text/event-stream")], paced_answer()))?;
    let mut endpoint = Endpoint { provider: Provider::Custom, base_url: model.url("/v1"), ..Endpoint::default() };
    endpoint.model = "paced".into();
    endpoint.overrides.context = Some(1_000_000);
    let browser = Browser::start(Kind::Chromium).await?;
    let connections = vec![Connection { endpoint, ..Connection::default() }];
    browser.configure(&Settings { connections, ..Settings::default() }).await?;
    let sidebar = browser.open_sidebar().await?;
    sidebar.run(TIME_FRAMES).await?;
    sidebar.click("name=History").await?;
    sidebar.choose_file(".toolbar [type=file]", "long.json", &long_chat()).await?;
    sidebar.shows("Long chat").await?;

    let (mut empty, mut long) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        sidebar.click("name=New chat").await?;
        empty.extend(stream_an_answer(&sidebar).await?);
        sidebar.click("name=History").await?;
        sidebar.click("name=Long chat").await?;
        long.extend(stream_an_answer(&sidebar).await?);
    }
    let (empty, long) = (median(empty)?, median(long)?);
    println!("A frame of streaming takes {empty:.1} ms in an empty chat, and {long:.1} ms after {MESSAGES} messages.");
    println!("Ratio: {:.2}", long / empty);
    Ok(())
}

fn paced_answer() -> Body {
    let chunk = |delta: Value, stop: Value| {
        format!("data: {}\n\n", json!({"choices": [{"delta": delta, "finish_reason": stop}]}))
    };
    let word = |index| if index % 25 == 24 { "**end**.\n\n" } else { "word " };
    let words = (0..WORDS).map(|index| chunk(json!({"content": word(index)}), Value::Null));
    let chunks: Vec<_> = words.chain([chunk(json!({}), "stop".into()), "data: [DONE]\n\n".into()]).collect();
    Body::from_stream(stream::iter(chunks).then(async |chunk| {
        tokio::time::sleep(Duration::from_millis(20)).await;
        Ok::<_, Infallible>(chunk)
    }))
}

fn long_chat() -> String {
    let answer = "An answer with **emphasis**.\n\n- and a list\n- of two items";
    let records = (0..MESSAGES / 2).flat_map(|index| answered(index, &format!("Question {index}"), answer));
    export_of([exported_chat("Long chat", 0, records)])
}

async fn stream_an_answer(sidebar: &View<'_>) -> Result<Vec<f64>> {
    sidebar.type_in("#box", &format!("Go on{}", Key::Enter)).await?;
    sidebar.text(".column > .reply p").await?;
    // Waiting inside the page, since polling it would add work of its own.
    let wait = "window.frameTimes = [];
        while (document.querySelector('.column > .reply')) await new Promise((wake) => setTimeout(wake, 500));
        return frameTimes";
    Ok(serde_json::from_value(sidebar.run(wait).await?)?)
}

fn median(mut times: Vec<f64>) -> Result<f64> {
    times.sort_by(f64::total_cmp);
    times.get(times.len() / 2).copied().context("no frame was drawn")
}
