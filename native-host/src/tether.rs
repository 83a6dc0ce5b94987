//! Ties a program's life to ours, however we end.
//!
//! The program runs under `gannet tether`, which holds a pipe from us. When the pipe closes, be it
//! by a crash or `kill -9`, the tether asks the program to quit, and kills it if it does not.

use std::{
    ffi::OsString,
    io,
    path::Path,
    process::{ExitStatus, Stdio},
    time::Duration,
};

use tokio::{
    process::{Child, ChildStdin, Command},
    sync::oneshot,
    time::timeout,
};

const GRACE: Duration = Duration::from_secs(10);

/// The signal on which a program saves its state and quits.
#[derive(Debug, Clone, Copy, clap::ValueEnum)]
pub enum Quit {
    Interrupt,
    Terminate,
}

/// A running program. Dropping this ends it.
pub struct Tethered {
    tether: Child,
    lifeline: Option<ChildStdin>,
}

impl Tethered {
    /// Takes a child made from [`wrap`].
    pub fn new(mut tether: Child) -> Self {
        Self { lifeline: tether.stdin.take(), tether }
    }

    pub async fn exited(&mut self) -> io::Result<ExitStatus> {
        self.tether.wait().await
    }

    #[cfg(unix)]
    pub fn has_exited(&mut self) -> bool {
        !matches!(self.tether.try_wait(), Ok(None))
    }

    pub async fn stop(mut self) {
        self.lifeline.take();
        self.exited().await.ok();
    }
}

/// The same program, arguments and environment, under the tether of this `gannet`.
pub fn wrap(gannet: &Path, program: &Command, quit: Quit) -> Command {
    let program = program.as_std();
    let quit = match quit {
        Quit::Interrupt => "interrupt",
        Quit::Terminate => "terminate",
    };
    let mut tether = Command::new(gannet);
    tether.args(["tether", quit, "--"]).arg(program.get_program()).args(program.get_args()).stdin(Stdio::piped());
    for (name, value) in program.get_envs() {
        match value {
            Some(value) => tether.env(name, value),
            None => tether.env_remove(name),
        };
    }
    leave_process_group(&mut tether);
    tether
}

/// The body of `gannet tether`, which also lets go when it is itself `interrupted`.
pub async fn hold(
    quit: Quit,
    program: OsString,
    arguments: Vec<OsString>,
    interrupted: impl Future,
) -> io::Result<ExitStatus> {
    let mut command = Command::new(program);
    leave_process_group(command.args(arguments).stdin(Stdio::null()));
    let mut child = command.spawn()?;
    let id = child.id().unwrap_or_default();

    // A thread of our own, because the runtime would wait at exit for a read of standard input.
    let (cut, lifeline) = oneshot::channel();
    std::thread::spawn(move || cut.send(io::copy(&mut io::stdin(), &mut io::sink())));
    tokio::select! {
        status = child.wait() => {
            // What a crashed browser leaves running would keep its profile's files locked.
            if !status.as_ref().is_ok_and(ExitStatus::success) {
                kill_group(id);
            }
            return status;
        }
        _ = lifeline => (),
        _ = interrupted => (),
    }
    ask_to_quit(id, quit);
    if timeout(GRACE, child.wait()).await.is_err() {
        kill_group(id);
        child.start_kill().ok();
    }
    child.wait().await
}

/// Ctrl-C then reaches only the command, which stops its run before the browser goes.
fn leave_process_group(command: &mut Command) {
    #[cfg(unix)]
    command.process_group(0);
    #[cfg(windows)]
    command.creation_flags(0x200);
}

#[cfg_attr(not(unix), expect(unused_variables, reason = "only Unix has process groups"))]
fn kill_group(id: u32) {
    #[cfg(unix)]
    pid(id).map(|group| rustix::process::kill_process_group(group, rustix::process::Signal::KILL));
}

#[cfg(unix)]
fn ask_to_quit(id: u32, quit: Quit) {
    use rustix::process::{Signal, kill_process};
    let signal = match quit {
        Quit::Interrupt => Signal::INT,
        Quit::Terminate => Signal::TERM,
    };
    pid(id).map(|process| kill_process(process, signal));
}

#[cfg(unix)]
fn pid(id: u32) -> Option<rustix::process::Pid> {
    rustix::process::Pid::from_raw(id.try_into().ok()?)
}

#[cfg(windows)]
fn ask_to_quit(id: u32, _: Quit) {
    std::process::Command::new("taskkill").args(["/pid", &id.to_string()]).output().ok();
}
