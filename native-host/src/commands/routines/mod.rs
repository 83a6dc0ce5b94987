//! `gannet routines` and `gannet watch`: what a browser profile keeps.

pub mod describe;
pub mod file;
pub mod replay;
pub mod when;

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::{Args, Subcommand};
use gannet_protocol::{
    link::{Command, Response},
    number,
    routine::{Condition, LibraryCommand, RoutineError, Saved, Schedule},
};
use url::Url;

use self::when::When;
use super::{
    Common,
    session::{BrowserOptions, Connection},
    unless_interrupted, web_address,
};
use crate::{relay::Engine, terminal};

const WHILE_OPEN: &str = "Schedules run while this profile is open in `gannet open` or `gannet serve`.";

#[derive(Args)]
pub struct Routines {
    #[command(subcommand)]
    action: Option<Action>,
    #[command(flatten)]
    browser: BrowserOptions,
}

/// NAME is a name or an id from the list.
#[derive(Subcommand)]
enum Action {
    /// List the routines and watches [default]
    List,
    /// Print one's inputs and steps, and what it may do unasked
    Show { name: String },
    /// Run a routine
    Run {
        name: String,
        #[command(flatten)]
        values: replay::Values,
    },
    /// Say when one runs. With no time, it runs only when you start it
    Schedule {
        name: String,
        #[command(flatten)]
        when: When,
    },
    /// Check a watch now
    Check { name: String },
    /// Add a routine from its file. It holds no sites and no approvals
    Import { file: PathBuf },
    /// Write a routine to a file
    Export { name: String, file: PathBuf },
    /// Delete a routine or a watch
    Remove { name: String },
}

#[derive(Args)]
pub struct Watch {
    /// The page, which is loaded with the profile's logins
    #[arg(value_parser = web_address)]
    url: Url,
    /// Words that stand in the part to watch, or just before it [default: the whole page]
    words: Option<String>,
    /// Alert when the number there is below this, and not at every change
    #[arg(long, value_name = "NUMBER", value_parser = limit, conflicts_with = "above")]
    below: Option<f64>,
    /// Alert when the number there is above this
    #[arg(long, value_name = "NUMBER", value_parser = limit)]
    above: Option<f64>,
    #[command(flatten)]
    when: When,
    #[command(flatten)]
    browser: BrowserOptions,
}

impl Routines {
    pub(super) async fn run(self, common: &Common) -> Result<()> {
        let action = self.action.unwrap_or(Action::List);
        let work = async |connection: Connection| {
            if let Action::Run { name, values } = action {
                return replay::stored(connection, &name, values, common).await;
            }
            let is_list = matches!(action, Action::List);
            let all = unless_interrupted(action.apply(&connection.engine)).await?;
            drop(connection);
            let text = if is_list { describe::list(&all) } else { all.iter().map(describe::in_full).collect() };
            let json: Vec<_> = all.iter().map(describe::json).collect();
            if is_list { common.print(&text, &json) } else { common.print(&text, &json.first()) }
        };
        self.browser.with_engine(common, work).await
    }
}

impl Action {
    async fn apply(self, engine: &Engine) -> Result<Vec<Saved>> {
        let command = match self {
            Self::List => LibraryCommand::List,
            Self::Show { name } | Self::Run { name, .. } => return Ok(vec![named(engine, &name).await?]),
            Self::Schedule { name, when } => {
                let (id, schedule) = (named(engine, &name).await?.id, when.schedule());
                schedule.iter().for_each(|_| terminal::note(WHILE_OPEN));
                LibraryCommand::Schedule { id, schedule }
            }
            Self::Check { name } => LibraryCommand::Check(named(engine, &name).await?.id),
            Self::Import { file } => LibraryCommand::Import { text: file::read(&file)?.to_file(), replacing: None },
            Self::Export { name, file } => {
                let saved = named(engine, &name).await?;
                file::write(&file, saved.routine().context("only a routine has a file")?)?;
                return Ok(vec![saved]);
            }
            Self::Remove { name } => LibraryCommand::Remove(named(engine, &name).await?.id),
        };
        all(engine, command).await
    }
}

impl Watch {
    pub(super) async fn run(self, common: &Common) -> Result<()> {
        let command = LibraryCommand::Watch {
            url: self.url,
            words: self.words.unwrap_or_default(),
            condition: Condition::between(self.below, self.above),
            schedule: self.when.schedule().unwrap_or(Schedule::USUAL),
        };
        let work = async |connection: Connection| {
            connection.progress.status("Reading the page");
            let saved = unless_interrupted(one(&connection.engine, command)).await?;
            drop(connection);
            terminal::note(WHILE_OPEN);
            common.print(&describe::in_full(&saved), &describe::json(&saved))
        };
        self.browser.with_engine(common, work).await
    }
}

pub async fn all(engine: &Engine, command: LibraryCommand) -> Result<Vec<Saved>> {
    let Response::Routines(all) = engine.call(Command::Library(command)).await? else {
        bail!("the extension sent no routines");
    };
    Ok(all)
}

pub async fn one(engine: &Engine, command: LibraryCommand) -> Result<Saved> {
    Ok(all(engine, command).await?.pop().ok_or(RoutineError::Unknown)?)
}

pub async fn named(engine: &Engine, name: &str) -> Result<Saved> {
    let mut found = all(engine, LibraryCommand::List).await?;
    found.retain(|saved| saved.id == name || saved.name().to_lowercase() == name.trim().to_lowercase());
    if found.len() > 1 {
        bail!("several have that name. Give one's id:\n{}", describe::list(&found));
    }
    Ok(found.pop().ok_or(RoutineError::Unknown)?)
}

fn limit(typed: &str) -> Result<f64, &'static str> {
    number::amount(typed).ok_or("give a number such as 49.90, with no mark between its thousands")
}
