//! Runs the routines and checks the watches that are due. However long the computer has slept, each is due once.

use std::rc::Rc;

use gannet_protocol::{
    journal::{ChatId, Ending},
    problem::Problem,
    routine::{Caller, Chore, Finding, Inputs, LastResult, LastRun, Replay, RoutineError, Saved, Schedule},
};

use super::{Engine, recovery::Finished};
use crate::{chat::Chat, watch, world::World};

/// A watch that cannot read its page says so once, after this many checks.
const MOST_MISSES: u32 = 3;

impl<W: World> Engine<W> {
    /// When to call [`Self::run_due`] next, in milliseconds since 1970.
    pub async fn next_due(&self) -> Option<u64> {
        self.library().all().await.ok()?.iter().filter_map(|saved| saved.due).min()
    }

    pub async fn run_due(self: &Rc<Self>) {
        let Some(_running) = self.running_due.try_lock() else { return };
        if self.signing_in.borrow().is_some() {
            return;
        }
        for saved in self.library().all().await.unwrap_or_default() {
            if let Err(problem) = self.run_if_due(saved).await {
                tracing::warn!(problem = <&str>::from(&problem), "a scheduled run did not start");
            }
        }
    }

    pub(super) async fn check_watch(&self, id: &str) -> Result<Saved, Problem> {
        self.check_not_signing_in()?;
        let saved = self.library().get(id).await?;
        let Chore::Watch(mut watch) = saved.chore.clone() else { return Err(RoutineError::Unknown.into()) };
        let finding = watch::check(&*self.world, &mut watch).await;
        let is_news = matches!(finding, Finding::Met(_) | Finding::Changed { .. }) || watch.misses == MOST_MISSES;
        // The news is stored first, so that a stop in between tells it twice rather than never.
        if is_news {
            self.tell(&saved, Ending::Watched { url: watch.url.to_string(), finding: finding.clone() }).await?;
        }
        let last = Some(LastRun { at: self.world.now(), result: LastResult::Check(finding) });
        self.library().update(id, |saved| (saved.chore, saved.last) = (Chore::Watch(watch), last)).await
    }

    async fn run_if_due(self: &Rc<Self>, saved: Saved) -> Result<(), Problem> {
        let Some((schedule, due)) = saved.schedule.as_ref().zip(saved.due) else { return Ok(()) };
        let (next, is_due) = (self.library().next_time(schedule), due <= self.world.now());
        // The user may have moved to another time zone.
        if is_due || (matches!(schedule, Schedule::At { .. }) && next != Some(due)) {
            self.library().update(&saved.id, |saved| saved.due = next).await?;
        }
        let is_running = self.runs.borrow().keys().any(|chat| chat.starts_with(&chat_prefix(&saved)));
        match saved.chore.clone() {
            Chore::Routine(routine, _) if is_due && !is_running => {
                let replay = Replay {
                    routine,
                    start: None,
                    rows: vec![Inputs::new()],
                    resumes: false,
                    caller: Caller::Schedule,
                };
                match self.replay(None, self.new_chat(&saved), replay).await {
                    Err(problem) => self.tell(&saved, Ending::Failed(problem)).await,
                    started => started,
                }
            }
            Chore::Watch(_) if is_due => self.check_watch(&saved.id).await.map(drop),
            _ => Ok(()),
        }
    }

    /// In the history, on the badge and in a notification.
    async fn tell(&self, saved: &Saved, ending: Ending) -> Result<(), Problem> {
        let chat = Chat::open(self.world.clone(), self.new_chat(saved)).await?;
        chat.entitle(&saved.name());
        self.unseen.borrow_mut().push(Finished::new(chat.summary(), &ending));
        chat.close(ending.clone(), || ()).await;
        self.library().alert(chat.id.clone(), saved.name(), ending);
        self.save_roster().await;
        Ok(())
    }

    fn new_chat(&self, saved: &Saved) -> ChatId {
        format!("{}{:x}", chat_prefix(saved), self.world.random())
    }
}

fn chat_prefix(saved: &Saved) -> String {
    format!("scheduled-{}-", saved.id)
}
