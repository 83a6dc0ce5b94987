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
use gannet_tests::{Changes, Site};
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
pub struct Report {
    pub success: bool,
    pub error: Option<String>,
    pub model_calls: u64,
    usage: Usage,
}

const NOTHING_FROM_OUTSIDE: &str = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; form-action 'self'";

/// A fresh copy of an app.
pub struct Setting {
    pub site: Site,
}

impl Setting {
    /// With the seed of its `changes`, if it is to tell which elements are used.
    pub fn new(task: &Task, changes: Option<u64>) -> Result<Self> {
        let changes = changes.map(|seed| {
            let folders = ["", "js", "css"].into_iter().flat_map(|folder| fs::read_dir(task.app.join(folder)));
            let files = folders.flatten().flatten().map(|entry| entry.path());
            let sources = files.filter(|path| path.extension().is_some_and(|it| it == "html" || it == "js"));
            let code: String = sources.flat_map(fs::read_to_string).collect();
            Changes::new(seed, &code, &code, &fs::read_to_string(task.app.join("js/data.js")).unwrap_or_default())
        });
        Ok(Self { site: serve(&task.app, changes)? })
    }

    /// `gannet` has its command already. `last` follow the options.
    pub async fn run(&self, mut gannet: Command, browser: &str, last: &[&str]) -> Result<Report> {
        let profile = tempfile::tempdir()?;
        gannet.args(["--url", &self.site.url("/"), "--local", &self.site.address(), "--browser", browser]);
        gannet.args(["--headless", "--yes", "--json", "--profile"]).arg(profile.path()).args(last);
        let running = gannet.stdin(Stdio::null()).stdout(Stdio::piped()).kill_on_drop(true).spawn();
        let output = running.context("gannet did not start. Run ./build.sh first")?.wait_with_output().await?;
        serde_json::from_slice(&output.stdout).with_context(|| format!("gannet gave no report ({})", output.status))
    }
}

/// `gannet` is the program, with no arguments yet. `save` is the file for the task as a routine.
pub async fn play(
    task: &Task,
    mut gannet: Command,
    browser: &str,
    setting: &Setting,
    save: Option<&str>,
) -> Result<Episode> {
    gannet.arg("run").args(save.iter().flat_map(|file| ["--save", file]));
    let started = Instant::now();
    let Report { success, error, model_calls, usage } =
        setting.run(gannet, browser, &["--", &task.instruction]).await?;
    let seconds = started.elapsed().as_secs_f64();
    // Such a run says nothing about the task, and the next would go the same way.
    if let Some(error) = error.as_ref().filter(|_| model_calls == 0) {
        bail!("{} never reached a model: {error}", task.name);
    }
    let (passed, why) = task.verify(&setting.site.url("")).await?;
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
fn serve(app: &Path, changes: Option<Changes>) -> Result<Site> {
    let (app, state) = (app.to_owned(), Mutex::new(None::<Bytes>));
    Site::answering(move |visit| match (visit.method.as_str(), visit.path.as_str()) {
        ("PUT", "/api/state") => {
            *state.lock().unwrap() = Some(visit.body.clone());
            "{}".into_response()
        }
        ("GET", "/api/state") => state.lock().unwrap().clone().ok_or(StatusCode::NOT_FOUND).into_response(),
        // The app listens for orders to reset itself. This tells it that none will come.
        ("GET", "/api/events") => StatusCode::NO_CONTENT.into_response(),
        (_, "/") => file(&app, "/index.html", changes.as_ref()),
        (_, path) => file(&app, path, changes.as_ref()),
    })
}

/// The task list and the verifiers hold the answers, so they are not served.
fn file(app: &Path, path: &str, changes: Option<&Changes>) -> Response {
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
    let content = content.map(|content| changes.iter().fold(content, |content, it| it.apply(path, content)));
    let headers = [(CONTENT_TYPE, media_type), (CONTENT_SECURITY_POLICY, NOTHING_FROM_OUTSIDE)];
    content.map(|content| (headers, content)).ok_or(StatusCode::NOT_FOUND).into_response()
}
