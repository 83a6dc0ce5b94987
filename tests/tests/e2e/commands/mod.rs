//! The command line, as people and scripts meet it.

mod installing;
mod manners;
mod mcp;
mod running;
mod server;

use std::{
    fs,
    path::Path,
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};
use gannet_tests::{Gannet, PATIENCE, eventually};
use tokio::{
    io::{AsyncBufReadExt, AsyncRead, BufReader, Lines},
    time::timeout,
};

/// Another program, in the home and with the variables that `gannet` would get.
fn as_user(gannet: &Gannet, program: impl AsRef<Path>) -> tokio::process::Command {
    let model = gannet.command(&[]);
    let variables = model.as_std().get_envs().filter_map(|(name, value)| Some((name, value?)));
    let mut command = tokio::process::Command::new(program.as_ref());
    command.env_clear().envs(variables).current_dir(gannet.home()).kill_on_drop(true);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

pub fn lines_of<R: AsyncRead>(stream: &mut Option<R>) -> Result<Lines<BufReader<R>>> {
    Ok(BufReader::new(stream.take().context("the stream is not piped")?).lines())
}

pub async fn next_line(lines: &mut Lines<BufReader<impl AsyncRead + Unpin>>) -> Result<String> {
    timeout(PATIENCE * 2, lines.next_line()).await??.context("the program ended without printing")
}

fn signal(name: &str, process: Option<u32>) -> Result<()> {
    let process = process.context("the process has ended")?;
    ensure!(Command::new("sh").args(["-c", &format!("kill -{name} {process}")]).status()?.success());
    Ok(())
}

/// The process that has this Chromium profile open. Its lock points to `HOST-PID`.
fn chromium_of(profile: &Path) -> Option<u32> {
    fs::read_link(profile.join("SingletonLock")).ok()?.to_str()?.rsplit('-').next()?.parse().ok()
}

async fn gone(process: Option<u32>) -> Result<()> {
    let process = process.context("no process was running")?.to_string();
    eventually("the process to end", async || {
        let state = fs::read_to_string(format!("/proc/{process}/stat")).unwrap_or_default();
        Ok((state.is_empty() || state.contains(") Z ")).then_some(()))
    })
    .await
}
