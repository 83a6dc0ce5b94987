//! The command line: its grammar, and how a command's end becomes an exit status.

mod doctor;
mod host;
mod install;
mod log;
mod mcp;
mod open;
mod report;
mod routines;
mod run;
#[cfg(unix)]
mod serve;
mod session;
mod task;
mod web;

use std::{env, ffi::OsString, io, path::PathBuf, process::ExitCode};

use anyhow::Result;
use clap::{Args, CommandFactory, Parser, Subcommand};
use gannet_protocol::{address::LocalServers, journal::Mode};
use serde_json::json;
use url::Url;

use crate::{address::web_address, registration, terminal, tether};

const AFTER_HELP: &str = "\
Examples:
  gannet open
  gannet read https://example.org --find \"opening hours\"
  gannet ask \"What is this about?\" --url https://example.org
  gannet run \"Find the cheapest kettle\" --url https://shop.example
  gannet replay invoice.json --rows customers.csv

Settings come from the environment, then from .env in this folder:
  Model    LLM_PROVIDER, LLM_MODEL, LLM_BASE_URL, LLM_API_KEY, LLM_CONTEXT
  Budget   MAX_STEPS, MAX_COST_USD
  Search   SEARCH_PROVIDER, SEARCH_API_KEY, SEARCH_BASE_URL
  Reading  READING_MODE, JINA_API_KEY, JINA_BASE_URL

Exit status: 0 for success, 2 for wrong usage, 1 for any other failure.";

/// A browser assistant that chats, reads the web, and carries out tasks in your tabs.
#[derive(Parser)]
#[command(name = "gannet", version, after_help = AFTER_HELP)]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    common: Common,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Global options")]
struct Common {
    /// Print the result as JSON
    #[arg(long, global = true)]
    json: bool,
    /// Let the assistant open this local server (repeatable)
    #[arg(long, global = true, value_name = "HOST:PORT", value_parser = local_server)]
    local: Vec<String>,
}

#[derive(Subcommand)]
enum Command {
    /// Print a page, a PDF or a file as Markdown
    Read(web::Read),
    /// Print a page as a task's model sees it: a tree of its text and controls
    Snapshot {
        /// The page, which is loaded without your logins
        #[arg(value_parser = web_address)]
        url: Url,
        #[command(flatten)]
        view: web::View,
    },
    /// Save a page's first screen as a PNG picture
    Shot {
        /// The page, which is loaded without your logins
        #[arg(value_parser = web_address)]
        url: Url,
        /// The file to write
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
    },
    /// Search the web, with the service in SEARCH_PROVIDER
    Search {
        /// The words to search for
        #[arg(required = true, value_parser = words)]
        query: Vec<String>,
    },
    /// Ask the model one question, and print its answer
    Ask {
        /// What to ask, in quotes
        #[arg(value_parser = words)]
        question: String,
        #[command(flatten)]
        options: task::Options,
    },
    /// Carry out one task in a browser, and print the answer
    Run {
        /// What to do, in quotes
        #[arg(value_parser = words)]
        task: String,
        /// Also save the finished task as a routine, in the profile and in this file
        #[arg(long, value_name = "FILE")]
        save: Option<PathBuf>,
        #[command(flatten)]
        options: task::Options,
    },
    /// Run a routine from its file, with no model unless a step needs repair
    Replay {
        /// As `gannet run --save` has written it
        file: PathBuf,
        #[command(flatten)]
        values: routines::replay::Values,
        #[command(flatten)]
        options: task::Options,
    },
    /// List, run, schedule and remove a profile's routines and watches
    Routines(routines::Routines),
    /// Check a page on a schedule, and alert when a part changes or its number passes a limit
    Watch(routines::Watch),
    /// Open a browser with Gannet in it
    Open(open::Open),
    /// Run a browser and its agent on this computer, to be watched from a web page
    #[cfg(unix)]
    Serve(serve::Serve),
    /// Offer Gannet's tools to another agent, by MCP on standard input and output
    Mcp(session::BrowserOptions),
    /// Register the native host with Chrome, Chromium, Edge, Brave and Firefox
    Install,
    /// Undo `install`. Profiles and chats stay
    Uninstall,
    /// Find faults in the installation, and print their fixes
    Doctor,
    /// Print the extension's log, for a bug report. It holds no addresses, keys or page text
    Log(session::BrowserOptions),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    #[command(hide = true)]
    Tether { quit: tether::Quit, program: OsString, arguments: Vec<OsString> },
    #[command(hide = true)]
    Parse,
}

/// A failure that the command has already told of, in its own way.
#[derive(Debug, thiserror::Error)]
#[error("already reported")]
struct Reported;

pub fn main() -> ExitCode {
    if registration::is_browser_calling(&env::args_os().skip(1).collect::<Vec<_>>()) {
        return finish(host::serve(), false);
    }
    let CommandLine { command, common } = CommandLine::parse();
    finish(command.run(&common), common.json)
}

impl Command {
    async fn run(self, common: &Common) -> Result<()> {
        match self {
            Self::Read(read) => read.run(common).await,
            Self::Snapshot { url, view } => web::snapshot(url, &view, common).await,
            Self::Shot { url, output } => web::shot(url, &output, common).await,
            Self::Search { query } => web::search(&query.join(" "), common).await,
            Self::Ask { question, options } => task::run(Mode::Chat, question, options, None, common).await,
            Self::Run { task, save, options } => task::run(Mode::Task, task, options, save, common).await,
            Self::Replay { file, values, options } => routines::replay::from_file(&file, values, options, common).await,
            Self::Routines(routines) => routines.run(common).await,
            Self::Watch(watch) => watch.run(common).await,
            Self::Open(open) => open.run(common).await,
            #[cfg(unix)]
            Self::Serve(serve) => serve.run(common).await,
            Self::Mcp(options) => mcp::run(options, common).await,
            Self::Install => install::install(common),
            Self::Uninstall => install::uninstall(common),
            Self::Doctor => doctor::run(common).await,
            Self::Log(options) => log::run(&options, common).await,
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut CommandLine::command(), "gannet", &mut script);
                Ok(terminal::print(&String::from_utf8(script)?)?)
            }
            Self::Tether { quit, program, arguments } => {
                let status = tether::hold(quit, program, arguments, interrupted()).await?;
                if status.success() { Ok(()) } else { Err(Reported.into()) }
            }
            Self::Parse => Ok(crate::web::parser::serve()?),
        }
    }
}

impl Common {
    fn list_local_servers(&self, servers: &mut LocalServers) -> Result<()> {
        Ok(self.local.iter().try_for_each(|server| servers.add(server))?)
    }

    fn print(&self, text: &str, json: &impl serde::Serialize) -> Result<()> {
        Ok(if self.json { terminal::print_json(json) } else { terminal::print(text) }?)
    }
}

fn finish(work: impl Future<Output = Result<()>>, json: bool) -> ExitCode {
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build();
    let result = runtime.map_err(Into::into).and_then(|runtime| {
        let result = runtime.block_on(work);
        // Dropping it would wait for a read of standard input that may never return.
        runtime.shutdown_background();
        result
    });
    let Err(error) = result else { return ExitCode::SUCCESS };
    if !error.is::<Reported>() {
        terminal::note(&format!("error: {error}"));
        if json {
            terminal::print_json(&json!({"error": error.to_string()})).ok();
        }
    }
    ExitCode::FAILURE
}

/// Ctrl-C, or the system's request to end. From its first poll on, neither ends us by itself.
async fn interrupted() {
    #[cfg(unix)]
    {
        use tokio::signal::unix::{SignalKind, signal};
        if let Ok(mut terminate) = signal(SignalKind::terminate()) {
            return tokio::select! {
                _ = terminate.recv() => (),
                _ = tokio::signal::ctrl_c() => (),
            };
        }
    }
    tokio::signal::ctrl_c().await.ok();
}

async fn unless_interrupted<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    tokio::select! {
        biased;
        () = interrupted() => Err(anyhow::anyhow!("stopped")),
        result = work => result,
    }
}

/// The program that is running, with links followed, so that the files beside it are found.
fn own_path() -> io::Result<PathBuf> {
    let path = env::current_exe()?;
    if cfg!(windows) { Ok(path) } else { path.canonicalize() }
}

fn local_server(text: &str) -> Result<String> {
    LocalServers::default().add(text)?;
    Ok(text.to_owned())
}

fn words(text: &str) -> Result<String, &'static str> {
    if text.trim().is_empty() { Err("it is empty") } else { Ok(text.to_owned()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_grammar_is_consistent() {
        CommandLine::command().debug_assert();
    }
}
