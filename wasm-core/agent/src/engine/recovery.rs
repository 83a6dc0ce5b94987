//! A browser stops its extensions' workers when it likes. The next engine takes up the runs of the last.

use std::rc::Rc;

use gannet_llm::Stop;
use gannet_protocol::{
    call::Call,
    journal::{ChatId, ChatSummary, Ending, Intent, Record},
    link::{RunState, RunSummary},
    problem::Problem,
};
use serde::{Deserialize, Serialize};

use super::Engine;
use crate::{
    chat::Chat,
    records::Records,
    world::{Store, World},
};

/// What one engine leaves for the next. It goes with the browser, whose next start must not act unasked.
#[derive(Default, Serialize, Deserialize)]
struct Roster {
    running: Vec<ChatId>,
    unseen: Vec<Finished>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Finished {
    pub chat: ChatId,
    title: String,
    state: RunState,
}

const ROSTER: &str = "roster";
/// With no step in between. Past this, it may be the run that brings the engine down.
const MOST_RESTARTS: usize = 3;

impl Finished {
    pub fn new(ChatSummary { id, title, .. }: ChatSummary, ending: &Ending) -> Self {
        Self { chat: id, title, state: if ending.is_success() { RunState::Done } else { RunState::Unfinished } }
    }

    pub fn summary(&self) -> RunSummary {
        RunSummary { chat: self.chat.clone(), title: self.title.clone(), state: self.state, is_watched: false }
    }
}

impl<W: World> Engine<W> {
    /// Call this before any command.
    pub async fn recover(self: &Rc<Self>) {
        self.recall_signing_in().await;
        let roster = self.world.store().recall(ROSTER).await.and_then(|text| serde_json::from_str(&text).ok());
        let Roster { running, unseen } = roster.unwrap_or_default();
        self.unseen.replace(unseen);
        for chat in running {
            let problem = self.take_up(chat).await.err();
            tracing::warn!(problem = problem.map(<&str>::from), "took up a run of the last engine");
        }
        self.save_roster().await;
    }

    /// A command line's runs are left out: their settings and their terminal went with the connection.
    pub(super) async fn save_roster(&self) {
        let running =
            self.runs.borrow().iter().filter(|(_, it)| it.owner.is_none()).map(|(id, _)| id.clone()).collect();
        let roster = Roster { running, unseen: self.unseen.borrow().clone() };
        self.world.store().remember(ROSTER, &serde_json::to_string(&roster).unwrap_or_default()).await;
    }

    pub(super) async fn mark_seen(&self, chat: &ChatId) {
        let was_unseen = self.unseen.borrow_mut().extract_if(.., |run| run.chat == *chat).count() > 0;
        if was_unseen {
            self.save_roster().await;
        }
    }

    async fn take_up(self: &Rc<Self>, id: ChatId) -> Result<(), Problem> {
        let chat = Chat::open(self.world.clone(), id).await?;
        let (is_interrupted, ending) = chat.read(|records| (records.is_interrupted(), ending_reached(records)));
        match ending {
            None if is_interrupted => return self.start(None, chat, Record::Restarted).await,
            Some(ending) if is_interrupted => chat.close(ending, || ()).await,
            _ => {}
        }
        if let Some(Record::Ended(ending)) = chat.entries().last().map(|entry| &entry.record) {
            self.unseen.borrow_mut().push(Finished::new(chat.summary(), ending));
        }
        Ok(())
    }
}

/// How the run ends without the model being asked again, if it does.
fn ending_reached(records: &Records) -> Option<Ending> {
    let since_step = records.iter().rev().take_while(|it| !matches!(it, Record::Outcome(_) | Record::Resumed));
    if since_step.filter(|record| matches!(record, Record::Restarted)).count() >= MOST_RESTARTS {
        return Some(Ending::Failed(Problem::EngineStopped));
    }
    // A model that has mended one row of a routine has not ended its job.
    records.request().filter(|(_, message)| message.job.is_none())?;
    let mut latest = records.iter().rev();
    match (latest.next()?, latest.next()) {
        (Record::Reply { reply, .. }, _) if reply.calls.is_empty() && reply.stop == Stop::Finished => {
            Some(Ending::Answered)
        }
        (
            Record::Outcome(outcome),
            Some(Record::Intent(Intent { parsed: Some(Call::Done { answer, success }), .. })),
        ) if outcome.error.is_none() => Some(Ending::Done { answer: answer.clone(), success: *success }),
        _ => None,
    }
}
