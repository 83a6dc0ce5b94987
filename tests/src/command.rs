//! Runs `dist/gannet` as a user would.

use std::{ffi::OsString, path::Path, process::Stdio};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;
use tokio::{io::AsyncWriteExt, process::Command, time::timeout};

use crate::{Kind, Model, PATIENCE, Provider, Site, process::isolated, project};

/// A user with an empty home, which is also the working directory, and no variables but those given.
pub struct Gannet {
    home: TempDir,
    variables: Vec<(String, OsString)>,
}

#[derive(Debug)]
pub struct Ran {
    /// `None` if a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Gannet {
    pub fn new() -> Result<Self> {
        ensure!(project("dist/gannet").is_file(), "dist/gannet is missing. Run ./build.sh first");
        Ok(Self { home: TempDir::new()?, variables: Vec::new() })
    }

    pub fn home(&self) -> &Path {
        self.home.path()
    }

    pub fn env(mut self, name: &str, value: impl Into<OsString>) -> Self {
        self.variables.push((name.into(), value.into()));
        self
    }

    pub fn without_variables(self) -> Self {
        Self { variables: Vec::new(), ..self }
    }

    /// Sets the `LLM_` variables, so that `model` stands in for this provider.
    pub fn model(self, model: &Model, provider: Provider) -> Self {
        let endpoint = model.endpoint(provider);
        self.env("LLM_PROVIDER", provider.name())
            .env("LLM_BASE_URL", endpoint.base_url)
            .env("LLM_MODEL", endpoint.model)
            .env("LLM_API_KEY", endpoint.key.reveal())
    }

    /// For a command that the test talks to while it runs. Its streams are piped.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::from(isolated(project("dist/gannet"), self.home()));
        command.args(arguments).envs(self.variables.iter().cloned()).kill_on_drop(true);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub async fn run(&self, arguments: &[&str]) -> Result<Ran> {
        self.run_with_input(arguments, b"").await
    }

    pub async fn run_with_input(&self, arguments: &[&str], input: &[u8]) -> Result<Ran> {
        let mut child = self.command(arguments).spawn()?;
        let mut stdin = child.stdin.take().context("no standard input")?;
        let feed = async move { stdin.write_all(input).await };
        let finished = timeout(PATIENCE * 3, async { tokio::join!(feed, child.wait_with_output()).1 }).await;
        let output = finished.with_context(|| format!("gannet {arguments:?} did not finish"))??;
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Ok(Ran { code: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) })
    }

    /// Runs `ask` or `run` in a headless browser, with `sites` listed as local servers.
    pub async fn run_in(&self, kind: Kind, sites: &[&Site], arguments: &[&str]) -> Result<Ran> {
        let profile = self.home().join(format!("{}-profile", kind.name())).display().to_string();
        let listed: Vec<_> =
            sites.iter().flat_map(|site| [site.address(), format!("localhost:{}", site.port())]).collect();
        let mut arguments = [arguments, &["--browser", kind.name(), "--headless", "--profile", &profile]].concat();
        arguments.extend(listed.iter().flat_map(|address| ["--local", address]));
        self.run(&arguments).await
    }
}

impl Ran {
    /// Standard output, provided that the command succeeded.
    pub fn success(self) -> Result<String> {
        ensure!(self.code == Some(0), "gannet ended with {:?}:\n{}{}", self.code, self.stdout, self.stderr);
        Ok(self.stdout)
    }
}
