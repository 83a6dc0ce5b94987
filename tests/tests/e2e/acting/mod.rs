//! Acting: the pages in `tests/sites/act`, each a way in which agents fail, worked in one task.
//!
//! A page has its steps in a comment, and sets its title to PASS when they had their effect.
//! `GANNET_CASES=drag,keys` runs only the pages whose names contain one of those words.

mod apps;
mod batches;
mod puppet;
mod sidebar;
mod tabs;

use std::{
    env, fs,
    io::{self, Write},
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use axum::{
    Router,
    extract::{Path, RawQuery},
    http::StatusCode,
    response::Html,
    routing::get,
};
use gannet_tests::{Kind, Site, in_both_browsers, project};
use serde_json::json;
use tokio::time::sleep;

use self::puppet::Puppet;

in_both_browsers!(every_page_is_worked_as_a_person_would);

async fn every_page_is_worked_as_a_person_would(kind: Kind) -> Result<()> {
    let site = Site::routing(Router::new().route("/{file}", get(serve)))?;
    let (home, cases) = (site.url("/"), cases()?);
    puppet::run(kind, &site.url("/hidden_text.html"), move |puppet| {
        let (behind, in_front): (Vec<_>, Vec<_>) = cases.iter().partition(|(name, _)| is_worked_behind(name));
        let mut failures = work_all(puppet, &home, &in_front);
        // A headless browser puts the tabs of the `tab` tool in front, and only a page's own behind.
        puppet.visit(&format!("{home}click_for_a_new_tab.html"))?;
        puppet.play(r#"click | link "Tides" | | {"modifiers": "Control"} => A new tab opened"#)?;
        failures.extend(work_all(puppet, &home, &behind));
        ensure!(failures.is_empty(), "these pages failed, as told above: {}", failures.join(", "));
        Ok(())
    })
    .await
}

/// A tab that is not in front has no focus, late timers and no frames. `GANNET_BEHIND=1` puts every page there.
fn is_worked_behind(name: &str) -> bool {
    let usual = ["autocomplete", "fields_of_one_code", "fields_under_labels", "new_tabs", "scrolling", "virtual"];
    env::var_os("GANNET_BEHIND").is_some() || usual.iter().any(|start| name.starts_with(start))
}

fn work_all(puppet: &mut Puppet, home: &str, cases: &[&(String, String)]) -> Vec<String> {
    let failure = |(name, steps): &&(String, String)| {
        let error = work(puppet, &format!("{home}{name}"), steps).err()?;
        // Past the test's capture, so that a log which is cut short has the cause beside the failure.
        writeln!(io::stderr(), "{name}: {error:#}\n").ok();
        Some(name.clone())
    };
    cases.iter().filter_map(failure).collect()
}

fn work(puppet: &mut Puppet, url: &str, steps: &str) -> Result<()> {
    puppet.visit(url)?;
    puppet.play(steps)?;
    let has_passed = |puppet: &Puppet| puppet.last_result().contains("Page: PASS");
    let last = puppet.last_result().to_owned();
    if !has_passed(puppet) {
        puppet.call("observe", json!({}))?;
    }
    ensure!(has_passed(puppet), "the page did not pass:\n{last}\n{}", puppet.last_result());
    Ok(())
}

/// Each page's name and steps.
fn cases() -> Result<Vec<(String, String)>> {
    let wanted = env::var("GANNET_CASES").unwrap_or_default();
    let mut cases = Vec::new();
    for entry in fs::read_dir(project("tests/sites/act"))? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.ends_with(".html") && wanted.split(',').any(|word| name.contains(word)) {
            let page = fs::read_to_string(entry.path())?;
            let steps = page.split_once("<!-- steps").and_then(|(_, rest)| rest.split_once("-->"));
            cases.push((name.clone(), steps.with_context(|| format!("{name} has no steps"))?.0.to_owned()));
        }
    }
    ensure!(!cases.is_empty(), "no page matches GANNET_CASES");
    cases.sort();
    Ok(cases)
}

/// `?slow` stands for a server that takes its time. `?slower` outlasts the 2 s for which Firefox draws a hidden tab.
async fn serve(Path(file): Path<String>, RawQuery(query): RawQuery) -> (StatusCode, Html<String>) {
    match query.as_deref() {
        Some("slow") => sleep(Duration::from_millis(300)).await,
        Some("slower") => sleep(Duration::from_millis(2300)).await,
        _ => {}
    }
    match fs::read_to_string(project("tests/sites/act").join(file)) {
        Ok(text) => (StatusCode::OK, Html(text)),
        Err(_) => (StatusCode::NOT_FOUND, Html("<h1>Not found</h1>".to_owned())),
    }
}
