//! Saves, edits and starts routines.

use std::{rc::Rc, sync::Arc};

use gannet_protocol::{
    journal::{ChatId, Ending, Message, Mode, Record},
    placeholder,
    problem::Problem,
    routine::{
        Approval, Caller, Chore, Grants, Job, LibraryCommand, Replay, Routine, RoutineError, Saved, rows::MOST_ROWS,
    },
};

use super::{ClientId, Engine};
use crate::{
    chat,
    library::Library,
    policy::site_of,
    records::Records,
    routine::{compile, grants, progress::Progress},
    secrets::Given,
    world::World,
};

impl<W: World> Engine<W> {
    pub(super) fn library(&self) -> Library<'_, W> {
        Library(&self.world)
    }

    pub(super) async fn manage_library(&self, command: LibraryCommand) -> Result<Vec<Saved>, Problem> {
        let library = self.library();
        let saved = match command {
            LibraryCommand::List => return Ok(library.all().await?),
            LibraryCommand::Preview(chat) => self.routine_of(&chat, None).await?,
            LibraryCommand::Keep { chat, name } => library.put(self.routine_of(&chat, name).await?).await?,
            LibraryCommand::Import { text, replacing: None } => {
                let routine = Routine::parse(&text)?;
                match library.twin_of(&routine).await? {
                    Some((id, _)) => library.get(&id).await?,
                    None => library.put(library.unsaved(Chore::Routine(routine, Grants::default()))).await?,
                }
            }
            LibraryCommand::Import { text, replacing: Some(id) } => {
                let new = Routine::parse(&text)?;
                let edit = |saved: &mut Saved| {
                    let kept = if let Chore::Routine(old, held) = &saved.chore {
                        grants::carried_over(held, old, &new)
                    } else {
                        Grants::default()
                    };
                    saved.chore = Chore::Routine(new, kept);
                };
                library.update(&id, edit).await?
            }
            LibraryCommand::Watch { url, words, condition, schedule } => {
                self.check_not_signing_in()?;
                library.watch(url, words, condition, schedule).await?
            }
            LibraryCommand::Check(id) => self.check_watch(&id).await?,
            LibraryCommand::Schedule { id, schedule } => {
                let due = schedule.as_ref().and_then(|schedule| library.next_time(schedule));
                library.update(&id, |saved| (saved.schedule, saved.due) = (schedule, due)).await?
            }
            LibraryCommand::Remove(id) => library.remove(&id).await?,
        };
        Ok(vec![saved])
    }

    pub(super) async fn replay(
        self: &Rc<Self>,
        client: Option<ClientId>,
        id: ChatId,
        replay: Replay,
    ) -> Result<(), Problem> {
        let Replay { routine, start, rows, resumes, caller } = replay;
        let routine = Routine::parse(&routine.to_file())?;
        if !(1..=MOST_ROWS).contains(&rows.len()) {
            return Err(RoutineError::Rows(format!("there must be 1 to {MOST_ROWS}")).into());
        }
        let mut rows = rows.into_iter().map(|row| routine.inputs_with(row)).collect::<Result<Vec<_>, _>>()?;
        let held = self.library().twin_of(&routine).await?.map(|(_, grants)| grants.sites).unwrap_or_default();
        let is_start_allowed =
            caller != Caller::Program && (start.is_some() || held.contains(&site_of(&routine.start)));
        let start = start.unwrap_or_else(|| routine.start.clone());

        let _opening = self.opening.lock().await;
        let chat = self.open_once_ended(id).await?;
        let secrets =
            rows.iter_mut().flatten().filter(|(name, value)| routine.secrets.contains(name) && !value.is_empty());
        let mut values: Vec<String> = Vec::new();
        for (_, value) in secrets {
            let known = values
                .iter()
                .position(|it| it == value)
                .unwrap_or_else(|| (values.push(value.clone()), values.len() - 1).1);
            let given = Given {
                value: std::mem::replace(value, placeholder::numbered(known + 1)),
                site: is_start_allowed.then(|| site_of(&start)),
            };
            chat.secrets().give(value.clone(), given);
        }
        let earlier = chat.read(Progress::of).filter(|earlier| resumes && earlier.job.start == start);
        let settled = earlier.map(|earlier| earlier.settled_among(&rows)).unwrap_or_default();
        if chat.read(|records| records.is_interrupted()) {
            chat.push(Record::Ended(Ending::Paused));
        }
        chat.entitle(&routine.name);
        let job = Job { routine, start, is_start_allowed, rows, settled, caller };
        self.start(
            client,
            chat,
            Record::Message(Message { mode: Mode::Task, job: Some(Arc::new(job)), ..Message::default() }),
        )
        .await
    }

    /// It takes the place of a stored routine that is the same.
    async fn routine_of(&self, chat: &str, name: Option<String>) -> Result<Saved, Problem> {
        let (_, entries) = chat::load(&*self.world, chat).await?;
        let records = Records::of(&entries);
        let is_replay = records.request().is_some_and(|(_, message)| message.job.is_some());
        let (mut routine, mut given) = match Progress::of(&records).filter(|_| is_replay) {
            Some(progress) => (progress.routine.clone(), given_during(&progress, &records)),
            None => compile::routine(&records)?,
        };
        let twin = self.library().twin_of(&routine).await?;
        routine.name = name.filter(|name| !name.trim().is_empty()).unwrap_or(routine.name);
        let Some((id, held)) = twin else { return Ok(self.library().unsaved(Chore::Routine(routine, given))) };
        given.sites.extend(held.sites);
        given.sites.sort();
        given.sites.dedup();
        let is_replaced = |old: &Approval| {
            given.approvals.iter().any(|new| new.step == old.step && grants::is_same_kind(&new.card, &old.card))
        };
        let kept: Vec<Approval> = held.approvals.into_iter().filter(|old| !is_replaced(old)).collect();
        given.approvals.extend(kept);
        Ok(Saved { chore: Chore::Routine(routine, given), ..self.library().get(&id).await? })
    }
}

/// Of the approvals for one step, the last.
fn given_during(progress: &Progress, records: &Records) -> Grants {
    let mut approvals: Vec<Approval> = Vec::new();
    for (row, allowed) in progress.allowed.iter().filter(|_| progress.routine == progress.job.routine) {
        approvals.retain(|it| it.step != allowed.step || !grants::is_same_kind(&it.card, &allowed.card));
        approvals.extend(progress.job.rows.get(*row).and_then(|inputs| compile::approval(allowed, inputs)));
    }
    Grants { sites: grants::sites_given(records, records.answer_start()), approvals }
}
