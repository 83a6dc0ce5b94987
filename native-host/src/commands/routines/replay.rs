//! `gannet replay` and `gannet routines run`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use gannet_protocol::{
    journal::ChatId,
    link::Command,
    routine::{Caller, Inputs, LibraryCommand, Replay, Routine},
};
use url::Url;

use super::{describe, file};
use crate::{
    commands::{
        Common,
        report::Report,
        run::Run,
        session::{self, Connection},
        task,
    },
    relay::socket::Name,
    terminal,
};

#[derive(Args)]
pub struct Values {
    /// Give an input another value than the recorded one (repeatable)
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    set: Vec<(String, String)>,
    /// Run once for each row. The first line names the inputs. After a stop, the same command goes on
    #[arg(long, value_name = "CSV")]
    rows: Option<PathBuf>,
    /// Start at the first row, whatever the last run has done
    #[arg(long, requires = "rows")]
    restart: bool,
    /// Let the routine hold, in this profile, what you allow during this run
    #[arg(long)]
    keep: bool,
}

struct Plan {
    chat: ChatId,
    replay: Replay,
    keeps: bool,
}

pub(in crate::commands) async fn from_file(
    path: &Path,
    values: Values,
    options: task::Options,
    common: &Common,
) -> Result<()> {
    let routine = file::read(path)?;
    let plan = values.plan(routine, options.url, Name::of(&path.canonicalize()?).as_str())?;
    let work = async |connection| {
        let report = plan.run(connection).await?;
        match report.repaired.as_ref().map(|routine| file::write(path, routine)) {
            Some(Ok(())) => terminal::note(&format!("{} now has the repair.", path.display())),
            Some(Err(why)) => terminal::note(&format!("The repair is not saved: {why}")),
            None => {}
        }
        report.print(common)
    };
    options.browser.with_engine(common, work).await
}

pub(super) async fn stored(connection: Connection, name: &str, values: Values, common: &Common) -> Result<()> {
    let saved = super::named(&connection.engine, name).await?;
    let routine = saved.routine().context("that is no routine. A watch is checked with `gannet routines check`")?;
    values.plan(routine.clone(), None, &saved.id)?.run(connection).await?.print(common)
}

impl Values {
    /// A routine that is `known_as` the same, with the same file of rows, runs in one chat. Its journal tells what is done.
    fn plan(self, routine: Routine, start: Option<Url>, known_as: &str) -> Result<Plan> {
        let name_of = |name: String| routine.input_called(&name).cloned().unwrap_or(name);
        let given: Inputs = self.set.into_iter().map(|(name, value)| (name_of(name), value)).collect();
        let set = routine.inputs_with(given.clone())?;
        let (chat, rows) = match &self.rows {
            Some(path) => {
                let rows = file::read_rows(path, &routine, &given)?;
                (format!("rows-{known_as}-{}", Name::of(&path.canonicalize()?).as_str()), rows)
            }
            None => (session::new_chat(), vec![Inputs::new()]),
        };
        let rows = rows.into_iter().map(|row| set.clone().into_iter().chain(row).collect()).collect();
        Ok(Plan {
            chat,
            replay: Replay { routine, start, rows, resumes: !self.restart, caller: Caller::User },
            keeps: self.keep,
        })
    }
}

impl Plan {
    async fn run(self, Connection { engine, events, progress, .. }: Connection) -> Result<Report> {
        let Self { chat, replay, keeps } = self;
        let is_resumable = replay.rows.len() > 1;
        progress.status("Working");
        engine.call(Command::Replay { chat: chat.clone(), replay: replay.into() }).await?;
        let report = Run::new(engine.clone(), events, chat.clone()).in_terminal(&progress).await;
        drop(progress);
        if is_resumable && !report.success {
            terminal::note("Run this again, without --restart, for the rows of which nothing was done.");
        }
        if keeps && report.success {
            terminal::note(&describe::in_full(&super::one(&engine, LibraryCommand::Keep { chat, name: None }).await?));
        }
        Ok(report)
    }
}

fn assignment(typed: &str) -> Result<(String, String), &'static str> {
    let (name, value) = typed.split_once('=').ok_or("write it as NAME=VALUE")?;
    Ok((name.trim().to_owned(), value.to_owned()))
}
