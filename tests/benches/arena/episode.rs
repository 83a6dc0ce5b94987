//! One task, in a fresh copy of its app and a fresh browser.

use std::{fs, path::Path, process::Stdio, sync::Mutex, time::Instant};

use anyhow::{Context, Result, bail};
use axum::{
    body::Bytes,
    http::{
        StatusCode,
        header::{CONTENT_SECURITY_POLICY, CONTENT_TYPE},
    },
    response::{IntoResponse, Response},
};
use gannet_llm::Usage;
use gannet_tests::Site;
use serde::{Deserialize, Serialize};
use tokio::process::Command;

use super::task::Task;

#[derive(Debug, Serialize)]
pub struct Episode {
    pub task: String,
    /// The verifier's verdict, and its reason.
    pub passed: bool,
    pub why: String,
    /// Whether the model said that it had succeeded.
    pub claimed: bool,
    pub error: Option<String>,
    pub model_calls: u64,
    /// Cached ones included.
    pub input_tokens: u64,
    pub output_tokens: u64,
    pub seconds: f64,
}

/// The output of `gannet run --json`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Report {
    success: bool,
    error: Option<String>,
    model_calls: u64,
    usage: Usage,
}

const NOTHING_FROM_OUTSIDE: &str = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; form-action 'self'";

/// `gannet` is the program, with no arguments yet.
pub async fn play(task: &Task, mut gannet: Command, browser: &str) -> Result<Episode> {
    let (site, profile) = (serve(&task.app)?, tempfile::tempdir()?);
    gannet.args(["run", "--url", &site.url("/"), "--local", &site.address(), "--browser", browser]);
    gannet.args(["--headless", "--yes", "--json", "--profile"]).arg(profile.path()).args(["--", &task.instruction]);
    let started = Instant::now();
    let running = gannet.stdin(Stdio::null()).stdout(Stdio::piped()).kill_on_drop(true).spawn();
    let output = running.context("gannet did not start. Run ./build.sh first")?.wait_with_output().await?;
    let seconds = started.elapsed().as_secs_f64();

    let Report { success, error, model_calls, usage } =
        serde_json::from_slice(&output.stdout).with_context(|| format!("gannet gave no report ({})", output.status))?;
    // Such a run says nothing about the task, and the next would go the same way.
    if let Some(error) = error.as_ref().filter(|_| model_calls == 0) {
        bail!("{} never reached a model: {error}", task.name);
    }
    let (passed, why) = task.verify(&site.url("")).await?;
    Ok(Episode {
        task: task.name.clone(),
        passed,
        why,
        claimed: success,
        error,
        model_calls,
        input_tokens: usage.input + usage.cache_read + usage.cache_write,
        output_tokens: usage.output,
        seconds,
    })
}

/// Stands in for the app's own server, which would listen on every interface. The page puts its whole state
/// there after each change, and the verifier gets it.
fn serve(app: &Path) -> Result<Site> {
    let (app, state) = (app.to_owned(), Mutex::new(None::<Bytes>));
    Site::answering(move |visit| match (visit.method.as_str(), visit.path.as_str()) {
        ("PUT", "/api/state") => {
            *state.lock().unwrap() = Some(visit.body.clone());
            "{}".into_response()
        }
        ("GET", "/api/state") => state.lock().unwrap().clone().ok_or(StatusCode::NOT_FOUND).into_response(),
        // The app listens for orders to reset itself. This tells it that none will come.
        ("GET", "/api/events") => StatusCode::NO_CONTENT.into_response(),
        (_, "/") => file(&app, "/index.html"),
        (_, path) => file(&app, path),
    })
}

/// The task list and the verifiers hold the answers, so they are not served.
fn file(app: &Path, path: &str) -> Response {
    let media_type = match path.rsplit('.').next().unwrap_or_default() {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css",
        "js" => "text/javascript",
        "json" => "application/json",
        "svg" => "image/svg+xml",
        _ => "application/octet-stream",
    };
    let is_served = !path.contains("..") && !path.contains("real-tasks");
    let content = is_served.then(|| fs::read(app.join(path.trim_start_matches('/'))).ok()).flatten();
    let headers = [(CONTENT_TYPE, media_type), (CONTENT_SECURITY_POLICY, NOTHING_FROM_OUTSIDE)];
    content.map(|content| (headers, content)).ok_or(StatusCode::NOT_FOUND).into_response()
}
