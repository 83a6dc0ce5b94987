//! Many reads, many steps, many tasks and many chats. `./build.sh bench` times them.

use anyhow::{Context, Result};
use axum::response::Html;
use gannet_protocol::web::WebRequest;
use gannet_tests::{
    Answer, Browser, Gannet, Gate, Kind, Model, Provider, Running, Site, answered, export_of, exported_chat,
    in_both_browsers,
};
use serde_json::json;

use super::{Tally, start_task};
use crate::{
    interface::{choose_file, click, ends_with, popup},
    web::{
        held::Held,
        host::{Host, markdown},
    },
};

in_both_browsers!(a_second_task_runs_beside_the_first_but_not_in_its_tab);

#[tokio::test]
async fn fifty_reads_at_once_each_get_their_own_page() -> Result<()> {
    let site = Held::start()?;
    let mut host = Host::listing(&[&site]).await?;
    // Every tenth needs the background browser, which takes three at a time.
    let address = |id: u32| site.url(&format!("/{}?{id}", if id.is_multiple_of(10) { "shell" } else { "held" }));
    for id in 0..50 {
        host.start(id, WebRequest::Read(address(id).parse()?)).await?;
    }
    site.holds(45 + 3).await?;
    site.release();

    let mut answered = Vec::new();
    for _ in 0..50 {
        let (id, reply) = host.next_done().await?;
        let page = markdown(reply)?;
        assert!(page.contains(&format!("{}\n", address(id))), "{page}");
        answered.push(id);
    }
    answered.sort_unstable();
    assert!(answered.into_iter().eq(0..50));
    Ok(())
}

#[tokio::test]
async fn five_hundred_reads_in_a_row_keep_nothing() -> Result<()> {
    let ballast = "x".repeat(100_000);
    let site = Site::answering(move |visit| Html(format!("<p title={ballast}>Sailing {}.", visit.query)))?;
    let mut host = Host::listing(&[&site]).await?;
    let mut footprints = Vec::new();
    for number in 1..=500 {
        assert!(host.read(&site.url(&format!("/?{number}"))).await?.contains(&format!("Sailing {number}.")));
        footprints.push(Running::footprint(host.process.id().context("the host has ended")?)?);
    }
    // Keeping any one copy of each page would add 40 MB, and each socket a file.
    let ((early_memory, early_files), (memory, files)) = (footprints[99], footprints[499]);
    assert!(memory < early_memory + 10_000 && files < early_files + 10, "{:?}", (footprints[99], footprints[499]));
    Ok(())
}

#[tokio::test]
async fn a_task_of_200_steps_presses_200_times_and_stays_within_its_context() -> Result<()> {
    const CONTEXT: usize = 12_000;
    let (tally, mut steps, mut button) = (Tally::start()?, 0, None);
    let model = Model::scripted(move |request| {
        steps += 1;
        button = button.take().or_else(|| request.find_ref("button", "Add one"));
        if steps <= 200 { Answer::call("click", json!({"ref": button})) } else { Answer::done("Counted.") }
    })?;
    let gannet = Gannet::new()?.model(&model, Provider::Custom).env("MAX_STEPS", "201").env("MAX_COST_USD", "100");
    let gannet = gannet.env("LLM_CONTEXT", CONTEXT.to_string());
    let run = gannet.command(&["run", "Count to 200", "--url", &tally.url("/ropes")]).spawn()?;
    for step in (0..=200).step_by(20) {
        model.request(step).await?;
    }

    assert_eq!((&run.wait_with_output().await?.stdout[..], tally.presses("ropes")), (&b"Counted.\n"[..], 200));
    let requests = model.requests();
    assert!(requests[200].text().contains("Count to 200") && requests[200].news().contains("200"));
    assert!(requests[200].step() < 200, "no turn was ever left out");
    assert!(requests.iter().all(|request| request.text().len() < 4 * CONTEXT));
    Ok(())
}

async fn a_second_task_runs_beside_the_first_but_not_in_its_tab(kind: Kind) -> Result<()> {
    let (tally, both_have_begun) = (Tally::start()?, Gate::default());
    let gate = both_have_begun.clone();
    let model = Model::scripted(move |request| {
        let presses = if request.text().contains("Count three nets") { 3 } else { 4 };
        if request.step() < presses {
            click(request, "button", "Add one").held(&gate)
        } else {
            Answer::done("Counted.")
        }
    })?;
    let browser = Browser::start(kind).await?;
    browser.configure(&model.settings(Provider::Anthropic)).await?;
    browser.open(&tally.url("/ropes")).await?;
    let sidebar = browser.open_sidebar().await?;
    start_task(&sidebar, "Count four ropes").await?;
    model.request(0).await?;

    let refused = popup(&browser).await?;
    refused.type_in("#box", "Count three nets").await?;
    refused.click("#task").await?;
    refused.shows("Another task is using this tab").await?;
    browser.open_tab(&tally.url("/nets")).await?;
    popup(&browser).await?.click("#task").await?;
    model.request(1).await?;
    both_have_begun.open();

    model.request(5 + 4 - 1).await?;
    ends_with(&sidebar, "Counted.").await?;
    assert_eq!((tally.presses("ropes"), tally.presses("nets")), (4, 3));
    assert!(model.requests().iter().all(|request| request.text().contains("ropes") != request.text().contains("nets")));
    assert!(!sidebar.text(".rows").await?.contains("nets"));
    Ok(())
}

#[tokio::test]
async fn one_chat_among_a_thousand_is_found_and_opened() -> Result<()> {
    let chat = |number: u64| {
        let records = answered(0, &format!("Question {number}"), &format!("It lies at berth-{number}."));
        exported_chat(&format!("Chat {number}"), number, records)
    };
    let browser = Browser::start(Kind::Chromium).await?;
    let sidebar = browser.open_sidebar().await?;
    sidebar.click("name=History").await?;
    choose_file(&sidebar, "chats.json", &export_of((1..=1000).map(chat))).await?;

    let titles = "[...document.querySelectorAll('.chats .open span')].map((title) => title.innerText)";
    sidebar.until(&format!("{titles}.length == 50 && {titles}[0] == 'Chat 1000'")).await?;
    sidebar.type_in("name=Search chats", "question BERTH-17.").await?;
    sidebar.until(&format!("{titles} == 'Chat 17'")).await?;
    sidebar.click("name=Chat 17").await?;
    ends_with(&sidebar, "It lies at berth-17.").await
}
