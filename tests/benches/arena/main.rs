//! Runs tasks in whole web apps against the configured model, and has each app's verifier judge them.

mod episode;
mod replays;
mod table;
mod task;

use std::{
    env,
    fs::{self, File},
    io::Write,
    path::PathBuf,
    process::Stdio,
};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use gannet_tests::project;
use tokio::process::Command;

/// Paths are relative to the project's root, where `.env` is read too.
#[derive(Parser)]
struct Options {
    /// `APP:TASK`, or `APP` for that app's hard tasks. By default, the hard tasks of every app
    tasks: Vec<String>,
    /// A file with more of them. `#` starts a comment
    #[arg(long)]
    list: Option<PathBuf>,
    #[arg(long, default_value = "chromium", value_parser = ["chromium", "firefox"])]
    browser: String,
    #[arg(long, default_value = "dist/gannet")]
    gannet: PathBuf,
    /// Append each result to this file, as a line of JSON
    #[arg(long)]
    log: Option<PathBuf>,
    /// Save each task as a routine in this folder, unless it is there, and replay it with no model
    #[arg(long, value_name = "DIR")]
    replay: Option<PathBuf>,
    /// Show each step as it is taken
    #[arg(long)]
    verbose: bool,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

#[tokio::main]
async fn main() -> Result<()> {
    let options = Options::parse();
    env::set_current_dir(project(""))?;
    let data = env::var_os("GANNET_TEST_DATA").context("set GANNET_TEST_DATA to the folder that holds corpus/arena")?;
    let tasks = task::choose(&PathBuf::from(data).join("corpus/arena"), &options.wanted()?)?;
    let program = || {
        let mut gannet = Command::new(std::path::absolute(&options.gannet)?);
        gannet.stderr(if options.verbose { Stdio::inherit() } else { Stdio::null() });
        anyhow::Ok(gannet)
    };
    if let Some(folder) = &options.replay {
        fs::create_dir_all(folder)?;
        let mut replays = replays::Replays::default();
        for task in &tasks {
            replays.play(task, program, &options.browser, folder).await?;
        }
        println!("Replayed: {}\nUnder changes: {}", replays.same, replays.changed);
        return Ok(());
    }
    let log = options.log.as_ref().map(|path| File::options().create(true).append(true).open(path));
    let mut log = log.transpose().context("cannot write to the file that --log names")?;

    println!("{}", table::heading());
    let mut episodes = Vec::new();
    for task in &tasks {
        let episode =
            episode::play(task, program()?, &options.browser, &episode::Setting::new(task, None)?, None).await?;
        println!("{}", table::row(&episode));
        if let Some(log) = &mut log {
            writeln!(log, "{}", serde_json::to_string(&episode)?)?;
        }
        episodes.push(episode);
    }
    println!("{}", table::medians(&episodes));
    Ok(())
}

impl Options {
    fn wanted(&self) -> Result<Vec<String>> {
        let Some(list) = &self.list else { return Ok(self.tasks.clone()) };
        let text = fs::read_to_string(list).with_context(|| format!("cannot read {}", list.display()))?;
        let listed = text.lines().flat_map(|line| line.split('#').next().unwrap_or_default().split_whitespace());
        let wanted: Vec<String> = self.tasks.iter().cloned().chain(listed.map(String::from)).collect();
        // Or else every hard task would run, at the user's expense.
        ensure!(!wanted.is_empty(), "{} names no task. Write one on each line", list.display());
        Ok(wanted)
    }
}
