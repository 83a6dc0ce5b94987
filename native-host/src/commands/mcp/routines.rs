//! The `routine` tool. The approvals that a routine holds are its user's, so a run from here asks at every card.

use anyhow::{Context as _, Result, anyhow, ensure};
use gannet_llm::ToolSpec;
use gannet_protocol::{
    journal::Answer,
    link::Command,
    routine::{Caller, Inputs, LibraryCommand, Replay, Routine, Saved},
};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{
    Context, cards,
    tabs::{NOBODY_TO_ASK, Session},
};
use crate::{
    commands::{
        routines::{
            self, describe,
            when::{self, When},
        },
        run::Run,
        session::{self, Overlay},
    },
    terminal::Progress,
};

pub const TOOL: &str = "routine";

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "lowercase", deny_unknown_fields)]
pub enum Request {
    List {},
    Show {
        name: String,
    },
    Record {
        request: String,
    },
    Save {
        name: Option<String>,
    },
    Run {
        name: String,
        #[serde(default)]
        rows: Vec<Map<String, Value>>,
    },
    Schedule {
        name: String,
        every: Option<String>,
        at: Option<String>,
        on: Option<String>,
    },
    Check {
        name: String,
    },
    Remove {
        name: String,
    },
    Export {
        name: String,
    },
    Import {
        file: String,
        name: Option<String>,
    },
}

pub fn spec() -> ToolSpec {
    let text = |description: &str| json!({"type": "string", "description": description});
    let actions = ["list", "show", "record", "save", "run", "schedule", "check", "remove", "export", "import"];
    ToolSpec {
        name: TOOL.into(),
        description: "Routines repeat a chore with no model. To make one: record, navigate to its first page, do the chore, save. \
            check is for a watch. schedule with no time ends a schedule. import with a name replaces that routine. \
            After a stop, the same run goes on with the rows that are left."
            .into(),
        parameters: json!({"type": "object", "required": ["action"], "properties": {
            "action": {"type": "string", "enum": actions},
            "name": text("A name or an id from list"),
            "request": text("For record: the chore in a sentence. The values in it become inputs"),
            "rows": {"type": "array", "items": {"type": "object"}, "description": "For run: the inputs of each run"},
            "file": text("For import: a routine as export gives it"),
            "every": text("Such as 30m"),
            "at": text("Local time, such as 9:30"),
            "on": text("With at, such as mon-fri"),
        }}),
    }
}

impl Session {
    /// The result's text, and whether all went well.
    pub(super) async fn manage(
        &self,
        request: Request,
        overlay: &Overlay,
        context: &Context,
    ) -> Result<(String, bool)> {
        let (engine, chat) = (&self.engine, self.chat.clone());
        let confirm = async |question: &str, saved: &Saved| {
            let question = format!("{question}\n{}", describe::in_full(saved));
            let is_allowed = if overlay.allows_cards() { Some(true) } else { cards::confirm(&question, context).await };
            ensure!(is_allowed.context(NOBODY_TO_ASK)?, "the user said no");
            Ok(saved.id.clone())
        };
        let command = match request {
            Request::List {} => return Ok((describe::list(&routines::all(engine, LibraryCommand::List).await?), true)),
            Request::Show { name } => return Ok((describe::in_full(&routines::named(engine, &name).await?), true)),
            Request::Record { request } => {
                engine.call(Command::Record { chat, request }).await?;
                return Ok(("Recording.".to_owned(), true));
            }
            Request::Run { name, rows } => return self.replay(&name, rows, overlay, context).await,
            Request::Save { name } => {
                confirm("Save this routine?", &routines::one(engine, LibraryCommand::Preview(chat.clone())).await?)
                    .await?;
                LibraryCommand::Keep { chat, name }
            }
            Request::Schedule { name, every, at, on } => {
                ensure!(at.is_some() || on.is_none(), "`on` needs `at`");
                ensure!(at.is_none() || every.is_none(), "give `every` or `at`, not both");
                let when = When {
                    every: parsed(every, when::interval)?,
                    at: parsed(at, when::time)?,
                    on: parsed(on, when::days)?,
                };
                let schedule = when.schedule();
                let question = schedule.as_ref().map_or("End its schedule?".to_owned(), |it| format!("Run this {it}?"));
                LibraryCommand::Schedule {
                    id: confirm(&question, &routines::named(engine, &name).await?).await?,
                    schedule,
                }
            }
            Request::Export { name } => {
                let saved = routines::named(engine, &name).await?;
                return Ok((saved.routine().context("only a routine has a file")?.to_file(), true));
            }
            Request::Import { file, name: None } => LibraryCommand::Import { text: file, replacing: None },
            Request::Import { file, name: Some(name) } => {
                let question = format!("{}\nPut that in place of this routine?", Routine::parse(&file)?.to_file());
                let id = confirm(&question, &routines::named(engine, &name).await?).await?;
                LibraryCommand::Import { text: file, replacing: Some(id) }
            }
            Request::Check { name } => LibraryCommand::Check(routines::named(engine, &name).await?.id),
            Request::Remove { name } => {
                LibraryCommand::Remove(confirm("Delete this?", &routines::named(engine, &name).await?).await?)
            }
        };
        Ok((describe::in_full(&routines::one(engine, command).await?), true))
    }

    async fn replay(
        &self,
        name: &str,
        rows: Vec<Map<String, Value>>,
        overlay: &Overlay,
        context: &Context,
    ) -> Result<(String, bool)> {
        let saved = routines::named(&self.engine, name).await?;
        let routine = saved.routine().context("that is no routine")?.clone();
        let text =
            |(name, value): (String, Value)| (name, value.as_str().map_or_else(|| value.to_string(), str::to_owned));
        let mut rows: Vec<Inputs> = rows.into_iter().map(|row| row.into_iter().map(text).collect()).collect();
        rows.resize(rows.len().max(1), Inputs::new());

        let chat = if rows.len() > 1 { format!("rows-{}-{}", saved.id, self.chat) } else { session::new_chat() };
        let (engine, events) = self.socket.connect().await?;
        overlay.apply(&engine).await?;
        let replay = Replay { routine, start: None, rows, resumes: true, caller: Caller::Program };
        engine.call(Command::Replay { chat: chat.clone(), replay: replay.into() }).await?;
        let ask = |card| async move { self.answer(&card, context).await.unwrap_or(Answer::Deny) };
        let report = Run::new(engine, events, chat).until(context.ct.cancelled(), &Progress::start(""), ask).await;
        Ok((format!("{}\n{}", report.answer, report.error.unwrap_or_default()).trim().to_owned(), report.success))
    }
}

fn parsed<T>(typed: Option<String>, parse: fn(&str) -> Result<T, &'static str>) -> Result<Option<T>> {
    typed.map(|typed| parse(&typed).map_err(|why| anyhow!("{typed:?}: {why}"))).transpose()
}
