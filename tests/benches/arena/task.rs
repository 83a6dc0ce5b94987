//! The tasks of a folder of apps, and their verifiers.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use tokio::process::Command;

#[derive(Debug)]
pub struct Task {
    /// Such as `gmail:task_h1`.
    pub name: String,
    pub instruction: String,
    /// The app's folder.
    pub app: PathBuf,
    verifier: PathBuf,
}

#[derive(Deserialize)]
struct Listed {
    id: String,
    difficulty: String,
    instruction: String,
    verify: PathBuf,
}

const LIST: &str = "real-tasks.json";
/// A verifier is a Python file with `verify(server_url) -> (passed, why)`.
const CALL_VERIFIER: &str =
    "import json, runpy, sys; print(json.dumps(runpy.run_path(sys.argv[1])['verify'](sys.argv[2])))";

/// Each of `wanted` is `APP:TASK`, or `APP` for that app's hard tasks. None stands for all hard tasks.
pub fn choose(arena: &Path, wanted: &[String]) -> Result<Vec<Task>> {
    let wanted = if wanted.is_empty() { apps_in(arena)? } else { wanted.to_vec() };
    let mut tasks = Vec::new();
    for name in &wanted {
        let (app, id) = name.split_once(':').map_or((name.as_str(), None), |(app, id)| (app, Some(id)));
        let folder = arena.join(app);
        let list = folder.join(LIST);
        let text = fs::read(&list).with_context(|| format!("cannot read {}. Check the app's name", list.display()))?;
        let mut listed: Vec<Listed> = serde_json::from_slice(&text).with_context(|| list.display().to_string())?;
        listed.retain(|task| id.map_or(task.difficulty == "hard", |id| task.id == id));
        ensure!(!listed.is_empty(), "{name} names no task. See {}", list.display());
        tasks.extend(listed.into_iter().map(|task| Task {
            name: format!("{app}:{}", task.id),
            instruction: task.instruction,
            app: folder.clone(),
            verifier: folder.join(task.verify),
        }));
    }
    Ok(tasks)
}

impl Task {
    /// Whether the app at `origin` is in the state that the task asks for, and why.
    pub async fn verify(&self, origin: &str) -> Result<(bool, String)> {
        let mut python = Command::new("python3");
        python.args(["-B", "-c", CALL_VERIFIER]).arg(&self.verifier).arg(origin).env("no_proxy", "127.0.0.1");
        let output = python.output().await.context("the verifiers need python3. Install it")?;
        let errors = String::from_utf8_lossy(&output.stderr);
        let error = errors.lines().last().unwrap_or_default();
        ensure!(!error.starts_with("ModuleNotFoundError"), "{error}. Install it for python3");
        // A verifier can trip over a state that it did not expect, which is then not the right one.
        let verdict =
            String::from_utf8_lossy(&output.stdout).lines().last().and_then(|line| serde_json::from_str(line).ok());
        Ok(verdict.unwrap_or_else(|| (false, format!("the verifier failed: {error}"))))
    }
}

fn apps_in(arena: &Path) -> Result<Vec<String>> {
    let entries = fs::read_dir(arena).into_iter().flatten().flatten();
    let apps = entries.filter(|entry| entry.path().join(LIST).is_file());
    let mut names: Vec<String> = apps.map(|entry| entry.file_name().to_string_lossy().into()).collect();
    ensure!(!names.is_empty(), "{} holds no apps. Check GANNET_TEST_DATA", arena.display());
    names.sort();
    Ok(names)
}
