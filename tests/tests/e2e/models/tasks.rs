//! A task that is long enough to fold, in each format.

use anyhow::Result;
use axum::response::Html;
use gannet_tests::{Answer, Gannet, Kind, Model, Provider, Request, Site};
use serde_json::json;

use super::extends;

const LAST_PAGE: usize = 7;

#[tokio::test]
async fn a_task_passes_through_a_fold_in_every_format() -> Result<()> {
    let site = ledger()?;
    for provider in [Provider::Anthropic, Provider::OpenAi, Provider::Gemini, Provider::DeepSeek, Provider::Ollama] {
        let model = Model::scripted(|request| turn_pages(request).thinking("One more."))?;
        let gannet = Gannet::new()?.model(&model, provider).env("LLM_CONTEXT", "12000");
        let ran =
            gannet.run_in(Kind::Chromium, &[&site], &["run", "Turn every page.", "--url", &site.url("/1")]).await?;
        assert_eq!(ran.success()?.trim(), "Read it all.");
        assert_eq!(model.refusals(), [""; 0]);

        let requests = model.requests();
        let kept = requests.windows(2).filter(|pair| extends(&pair[1], &pair[0])).count();
        assert!((3..requests.len() - 1).contains(&kept), "{provider:?}: {kept} of {} requests extend", requests.len());
        let last = requests.last().unwrap();
        assert!(requests[0].text().contains("Entry 1.20") && !last.text().contains("Entry 1.20"), "{provider:?}");
        let latest_call = last.turns.iter().rfind(|turn| !turn.calls.is_empty()).unwrap();
        assert!(provider == Provider::Anthropic || latest_call.echo.is_some(), "{provider:?}");
    }
    Ok(())
}

#[tokio::test]
async fn an_overflow_folds_and_tries_again() -> Result<()> {
    const LIMIT: usize = 9000;
    let site = ledger()?;
    let fits = |request: &Request| request.visit.body.len() / 4 <= LIMIT;
    let model =
        Model::scripted(move |request| if fits(request) { turn_pages(request) } else { Answer::overflow(LIMIT) })?;
    let gannet = Gannet::new()?.model(&model, Provider::Anthropic);
    let ran = gannet.run_in(Kind::Chromium, &[&site], &["run", "Turn every page.", "--url", &site.url("/1")]).await?;
    assert_eq!(ran.success()?.trim(), "Read it all.");
    assert_eq!(model.requests().iter().filter(|request| !fits(request)).count(), 1);
    assert_eq!(model.refusals(), [""; 0]);
    Ok(())
}

fn ledger() -> Result<Site> {
    Site::answering(|visit| {
        let page: usize = visit.path[1..].parse().unwrap_or_default();
        let entry = |line| {
            format!(
                "<p>Entry {page}.{line}: herring, salt and rope were landed at the quay before the tide turned.</p>"
            )
        };
        Html(format!("<h1>Page {page}</h1><a href=/{}>Next</a>{}", page + 1, (0..60).map(entry).collect::<String>()))
    })
}

fn turn_pages(request: &Request) -> Answer {
    if request.text().contains(&format!("Page {LAST_PAGE}")) {
        return Answer::done("Read it all.");
    }
    Answer::call("click", json!({"ref": request.find_ref("link", "Next")}))
}
