//! Saves an episode as a routine, and replays it with no model: on the same page, and on a changed one.

use anyhow::{Context, Result, bail};
use gannet::relay::{Engine, Events};
use gannet_protocol::{
    journal::{Ending, Record},
    link::{Command, Event, Response},
    routine::{Caller, Inputs, LibraryCommand, Mark, Replay, RowEnd},
};
use gannet_tests::{Changes, Score};
use serde_json::json;

use crate::site::Tasks;

/// A connection that has no model.
pub struct Replays {
    engine: Engine,
    events: Events,
    pub same: Score,
    pub changed: Score,
}

impl Replays {
    pub async fn new((engine, events): (Engine, Events)) -> Result<Self> {
        engine.call(Command::Override { settings: Box::default(), allow_cards: true }).await?;
        Ok(Self { engine, events, same: Score::default(), changed: Score::default() })
    }

    /// `recorded` has served the episode that is in `chat`.
    pub async fn play(&mut self, chat: &str, recorded: &Tasks, seed: usize, is_verbose: bool) -> Result<()> {
        let routine = match self.engine.call(Command::Library(LibraryCommand::Preview(chat.into()))).await {
            Ok(Response::Routines(saved)) => saved.first().and_then(|it| it.routine()).context("no routine")?.clone(),
            Ok(_) => bail!("the extension sent no routine"),
            Err(refusal) => {
                println!("    not saved: {refusal}");
                self.same.add(false, false, 0);
                self.changed.add(false, false, 0);
                return Ok(());
            }
        };
        // A routine stores no password. Each task that has one quotes it last.
        let password = recorded.instruction(seed).await?.rsplit('"').nth(1).unwrap_or_default().to_owned();
        let secrets: Inputs = routine.secrets.iter().map(|name| (name.clone(), password.clone())).collect();
        for change in [0, chat.bytes().map(u64::from).sum::<u64>() * 7] {
            let (tasks, chat) = (recorded.changed(change)?, format!("{chat}-replay-{change}"));
            let (start, rows) = (Some(tasks.url(seed).parse()?), vec![secrets.clone()]);
            let replay = Replay { routine: routine.clone(), start, rows, resumes: false, caller: Caller::User };
            self.engine.call(Command::Replay { chat: chat.clone(), replay: replay.into() }).await?;
            let trouble = self.await_end(&chat).await?;
            self.close_tabs_at(&chat, &tasks.url(seed)).await?;

            let score = if change == 0 { &mut self.same } else { &mut self.changed };
            let strays = Changes::strays(&recorded.site, &tasks.site);
            let result = score.add(tasks.reward(seed) == Some(1.0), trouble.is_none(), strays);
            if result != "pass" {
                println!("    {chat}: {result} {}", trouble.unwrap_or_default());
                is_verbose.then(|| eprintln!("{}", json!(routine)));
            }
        }
        Ok(())
    }

    async fn await_end(&mut self, own: &str) -> Result<Option<String>> {
        let mut trouble = None;
        loop {
            match self.events.recv().await.context("the browser has gone")? {
                Event::Appended { chat, entry, .. } if chat == own => match entry.record {
                    Record::Mark(Mark::Row(RowEnd { result: Err(stuck), .. })) => trouble = Some(stuck.to_string()),
                    Record::Card(_) => drop(self.engine.call(Command::Stop(chat)).await?),
                    Record::Ended(Ending::Replayed { .. }) => return Ok(trouble),
                    Record::Ended(other) => return Ok(Some(format!("{other:?}"))),
                    _ => {}
                },
                _ => {}
            }
        }
    }

    async fn close_tabs_at(&self, chat: &str, url: &str) -> Result<()> {
        let Response::Tabs(tabs) = self.engine.call(Command::Tabs(None)).await? else { return Ok(()) };
        for tab in tabs.iter().filter(|tab| tab.url.starts_with(url)) {
            let arguments = json!({"action": "close", "id": tab.id});
            self.engine.call(Command::CallTool { chat: chat.into(), name: "tab".into(), arguments }).await?;
        }
        Ok(())
    }
}
