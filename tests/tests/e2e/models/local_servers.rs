//! A real Ollama and a real llama.cpp answer in the sidebar. See "Testing" in `docs/models.md`.

use std::{env, fs, path::PathBuf};

use anyhow::{Context, Result, ensure};
use gannet_tests::{Browser, Kind, Process, project};
use tempfile::TempDir;

use super::send;

#[tokio::test]
#[ignore = "needs ollama and GANNET_GGUF"]
async fn ollama_answers() -> Result<()> {
    let home = TempDir::new()?;
    let mut server = Process::start("ollama", home.path(), |command| {
        command.arg("serve").env("OLLAMA_HOST", "127.0.0.1:0").env("OLLAMA_NO_CLOUD", "1");
    })?;
    let address = format!("127.0.0.1:{}", server.port_after("Listening on 127.0.0.1:").await?);

    let recipe = format!("FROM {}\nPARAMETER num_thread 1\nPARAMETER num_predict 80\n", weights()?.display());
    fs::write(home.path().join("Modelfile"), recipe)?;
    let mut create = tokio::process::Command::new("ollama");
    create.args(["create", "small"]).env("OLLAMA_HOST", &address).env("HOME", home.path()).current_dir(home.path());
    let created = create.output().await?;
    ensure!(created.status.success(), "{}", String::from_utf8_lossy(&created.stderr));
    answers_in_both_browsers("Ollama", &address).await
}

#[tokio::test]
#[ignore = "needs llama-server and GANNET_GGUF"]
async fn llama_cpp_answers() -> Result<()> {
    let (home, weights) = (TempDir::new()?, weights()?);
    let mut server = Process::start("llama-server", home.path(), |command| {
        command.arg("--model").arg(weights).env("OMP_NUM_THREADS", "1").env("MKL_NUM_THREADS", "1");
        command
            .args("--host 127.0.0.1 --port 0 --threads 1 --ctx-size 4096 --parallel 1 --predict 80 --jinja".split(' '));
    })?;
    let port = server.port_after("server is listening on http://127.0.0.1:").await?;
    answers_in_both_browsers("llama.cpp", &format!("127.0.0.1:{port}")).await
}

fn weights() -> Result<PathBuf> {
    Ok(fs::canonicalize(env::var_os("GANNET_GGUF").context("set GANNET_GGUF to a small chat model")?)?)
}

/// From the first run's screen, with no scheme, `/v1`, key or model name given.
async fn answers_in_both_browsers(provider: &str, address: &str) -> Result<()> {
    for kind in [Kind::Chromium, Kind::Firefox] {
        let browser = Browser::start(kind).await?;
        let sidebar = browser.open_sidebar().await?;
        sidebar.select("[name=provider]", provider).await?;
        sidebar.fill("[name=address]", address).await?;
        sidebar.click("name=Test and save").await?;
        sidebar.until("document.querySelector('.composer select') != null").await?;

        send(&sidebar, "What is the capital of France?").await?;
        sidebar.screenshot(project(format!("target/screenshots/{provider}-{}.png", kind.name()))).await?;
        ensure!(!sidebar.has(".note.bad").await?, "{}", sidebar.text(".note.bad").await?);
        let answer = sidebar.text(".reply").await?;
        ensure!(!answer.trim().is_empty(), "the answer is empty");
        println!("{provider} in {kind:?}: {answer}");
    }
    Ok(())
}
