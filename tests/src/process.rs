//! Programs that cannot outlive their test.

use std::{
    env,
    ffi::{OsStr, OsString},
    fs::{self, File},
    os::unix::process::CommandExt,
    path::Path,
    process::{Child, Command, Stdio},
};

use anyhow::{Context, Result};
use tempfile::NamedTempFile;

use crate::{eventually, project};

/// Ends its own process group when the program ends or its input closes. The second happens on
/// drop, and also when the test is killed.
const TETHER: &str = r#"{ "$@"; kill -KILL 0; } </dev/null & read -r _; kill -KILL 0"#;

/// A program in a process group of its own, which ends with it.
pub struct Process {
    shell: Child,
    log: NamedTempFile,
}

impl Process {
    /// `prepare` adds arguments and variables to a clean environment.
    pub fn start(program: impl AsRef<OsStr>, home: &Path, prepare: impl FnOnce(&mut Command)) -> Result<Self> {
        let log = NamedTempFile::new()?;
        let output = File::options().append(true).open(log.path())?;
        let mut shell = isolated("sh", home);
        prepare(shell.args(["-c", TETHER, "sh"]).arg(program));
        shell.process_group(0).stdin(Stdio::piped()).stdout(output.try_clone()?).stderr(output);
        Ok(Self { shell: shell.spawn()?, log })
    }

    /// All that it has printed.
    pub fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.log.path()).unwrap_or_default()).into()
    }

    /// For a server that chose its own port, and prints it after these words.
    pub async fn port_after(&mut self, words: &str) -> Result<u16> {
        let announced = eventually("a port", async || {
            let ended = self.shell.try_wait()?.is_some();
            let log = self.log();
            let rest = log.split_once(words).and_then(|(_, rest)| rest.split_once(|sign: char| !sign.is_ascii_digit()));
            let port = rest.and_then(|(port, _)| port.parse().ok());
            Ok((port.is_some() || ended).then_some(port))
        });
        announced.await.ok().flatten().with_context(|| format!("the server did not start: {}", self.log()))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Waiting closes the shell's input first.
        self.shell.wait().ok();
    }
}

/// A command that sees none of the developer's settings, keys or files.
pub fn isolated(program: impl AsRef<OsStr>, home: &Path) -> Command {
    let mut command = Command::new(program);
    command.env_clear().env("HOME", home).env("PATH", search_path()).env("LANG", "C.UTF-8").current_dir(home);
    // No test may reach the services that need no key.
    command.env("SEARCH_PROVIDER", "none");
    command
}

/// `PATH`, and then the tools that `./build.sh test` installs.
pub fn search_path() -> OsString {
    let mut path = env::var_os("PATH").unwrap_or_default();
    path.push(":");
    path.push(project("target/tools/bin"));
    path
}
