//! Starts, steers and ends runs.

use std::rc::Rc;

use futures::{
    FutureExt,
    channel::oneshot,
    future::{Shared, try_join_all},
};
use gannet_protocol::{
    call::Call,
    download::free_name,
    journal::{Answer, ChatId, Ending, Intent, Message, Mode, Record},
    link::{Draft, File},
    problem::{Problem, StoreError},
    routine::Caller,
    tab::TabId,
};
use url::Url;

use super::{ClientId, Engine, Rules, recovery::Finished};
use crate::{chat::Chat, policy::site_of, records::Records, run::Run, world::World};

pub struct Running<W: World> {
    pub run: Rc<Run<W>>,
    /// The command line that it ends with.
    pub owner: Option<ClientId>,
    /// Resolves once it has let go of its chat.
    ended: Shared<oneshot::Receiver<()>>,
}

impl<W: World> Engine<W> {
    pub(super) async fn send(
        self: &Rc<Self>,
        client: ClientId,
        id: ChatId,
        draft: Draft,
        replacing: Option<usize>,
    ) -> Result<(), Problem> {
        let _opening = self.opening.lock().await;
        if replacing.is_some() {
            self.stop(&id).await;
        }
        if let Some(run) = self.run_of(&id) {
            if let Some((index, _)) = run.tools.gate.open_card().filter(|(_, card)| card.takes_text())
                && draft.files.is_empty()
                && !run.is_over()
            {
                run.tools.gate.answer(index, Answer::Text(draft.text));
                return Ok(());
            }
            let message = message_of(&run.chat, &draft, None).await?;
            if !run.is_over() {
                return steer(&run, message).await;
            }
        }
        let chat = self.open_once_ended(id).await?;
        // What was done in a page cannot be taken back, and must not be forgotten.
        let replacing = replacing.filter(|&index| !chat.read(|records| has_acted_since(records, index)));
        let message = message_of(&chat, &draft, replacing).await?;
        if let Some(index) = replacing {
            chat.push(Record::Rewind(index));
        }
        if chat.read(|records| records.is_interrupted()) {
            chat.push(Record::Ended(Ending::Paused));
        }
        self.start(Some(client), chat, Record::Message(message)).await
    }

    pub(super) async fn resume(self: &Rc<Self>, client: ClientId, id: ChatId) -> Result<(), Problem> {
        let _opening = self.opening.lock().await;
        if self.run_of(&id).is_some_and(|run| !run.is_over()) {
            return Ok(());
        }
        let chat = self.open_once_ended(id).await?;
        chat.read(|records| records.request().map(drop)).ok_or(StoreError::Missing)?;
        self.start(Some(client), chat, Record::Resumed).await
    }

    /// Stores nothing unless the run can start.
    pub(super) async fn start(
        self: &Rc<Self>,
        client: Option<ClientId>,
        chat: Chat<W>,
        first: Record,
    ) -> Result<(), Problem> {
        self.check_not_signing_in()?;
        let Rules { settings, allows_cards } = self.rules(client).await?;
        let owner = client.filter(|&client| self.own_rules(client).is_some());
        let lease = self.leases.new_lease();
        chat.push(first);
        chat.read(starting_tab).map_or(Ok(()), |tab| lease.claim(tab))?;
        chat.flush().await?;

        let (run, abort) = Run::new(self.world.clone(), Rc::new(chat), settings, allows_cards, lease);
        let (run, (end, ended)) = (Rc::new(run), oneshot::channel());
        tracing::info!(client, is_task = run.tools.is_task(), "run started");
        self.runs.borrow_mut().insert(run.chat.id.clone(), Running { run: run.clone(), owner, ended: ended.shared() });
        // Its command may have left while the message was being stored.
        if owner.is_some_and(|owner| self.own_rules(owner).is_none()) {
            run.stop();
        }
        self.save_roster().await;
        let engine = self.clone();
        self.world.spawn(async move {
            let ending = run.drive(abort).await;
            engine.finish(&run, ending, owner.is_some()).await;
            let release = run.tools.release_tabs();
            run.tools.lease.give_up();
            drop(end);
            futures::join!(release, engine.save_roster());
        });
        Ok(())
    }

    pub(super) async fn stop(&self, id: &str) {
        self.run_of(id).inspect(|run| run.stop());
        self.await_end(id).await;
        self.stop_tool_session(id).await;
    }

    pub(super) fn run_of(&self, id: &str) -> Option<Rc<Run<W>>> {
        self.runs.borrow().get(id).map(|running| running.run.clone())
    }

    async fn finish(&self, run: &Run<W>, ending: Ending, is_followed: bool) {
        let problem = if let Ending::Failed(problem) = &ending { Some(<&str>::from(problem)) } else { None };
        tracing::info!(ending = <&str>::from(&ending), problem, "run ended");
        let job = run.chat.read(|records| records.request()?.1.job.clone());
        let is_scheduled = job.is_some_and(|job| job.caller == Caller::Schedule);
        let is_expected = matches!(ending, Ending::Stopped | Ending::Paused) || (is_scheduled && ending.is_success());
        let is_news = !is_followed && !is_expected;
        if is_scheduled && is_news {
            self.library().alert(run.chat.id.clone(), run.chat.summary().title, ending.clone());
        }
        let finished = Finished::new(run.chat.summary(), &ending);
        let release = || {
            self.runs.borrow_mut().remove(&finished.chat);
            if is_news && !self.is_watched(&finished.chat) {
                self.unseen.borrow_mut().push(finished);
            }
        };
        run.chat.close(ending, release).await;
    }

    async fn await_end(&self, id: &str) {
        let ended = self.runs.borrow().get(id).map(|running| running.ended.clone());
        if let Some(ended) = ended {
            ended.await.ok();
        }
    }

    pub(super) async fn open_once_ended(&self, id: ChatId) -> Result<Chat<W>, Problem> {
        self.await_end(&id).await;
        self.check_free(&id)?;
        self.mark_seen(&id).await;
        Ok(Chat::open(self.world.clone(), id).await?)
    }
}

fn has_acted_since(records: &Records, start: usize) -> bool {
    let acts = |call: &Call| call.acts() || matches!(call, Call::ServerTool { .. });
    records.since(start).any(|record| matches!(record, Record::Intent(Intent { parsed: Some(call), .. }) if acts(call)))
}

/// The tab that a task would work in first: where it stood, unless its message hands it another.
fn starting_tab(records: &Records) -> Option<TabId> {
    let (start, message) = records.request().filter(|(_, message)| message.mode == Mode::Task)?;
    let last_place =
        |from| records.since(from).rev().find_map(|record| record.for_model()?.place.as_ref()?.tabs.last());
    last_place(start).or(message.tabs.first()).map(|tab| tab.id)
}

async fn message_of<W: World>(chat: &Chat<W>, draft: &Draft, replacing: Option<usize>) -> Result<Message, StoreError> {
    let names = chat.read(|records| free_names(&draft.files, records, replacing));
    let files = try_join_all(names.iter().zip(&draft.files).map(|(name, file)| chat.keep(name, &file.content))).await?;
    draft.tabs.iter().for_each(|tab| chat.secrets().note_address(&tab.url));
    let site = draft.tabs.first().and_then(|tab| Url::parse(&tab.url).ok()).map(|url| site_of(&url));
    // The last answer may have asked for a password.
    let last_said = chat.read(|records| {
        records.iter().rev().find_map(|it| it.words().filter(|words| !words.is_empty()).map(str::to_owned))
    });
    Ok(Message {
        mode: draft.mode,
        text: chat.conceal(&draft.text, site, last_said.as_deref()),
        tabs: draft.tabs.clone(),
        files,
        job: None,
    })
}

/// The model asks for a file by its name, so each in a chat needs its own.
fn free_names(files: &[File], records: &Records, replacing: Option<usize>) -> Vec<String> {
    let earlier = records.indexed().take_while(|(index, _)| Some(*index) != replacing);
    let earlier = earlier.flat_map(|(_, record)| if let Record::Message(it) = record { &it.files[..] } else { &[] });
    let mut taken: Vec<String> = earlier.map(|file| file.name.clone()).collect();
    let first = taken.len();
    for File { name, .. } in files {
        taken.push(free_name(name, |choice| taken.iter().any(|it| it.eq_ignore_ascii_case(choice))));
    }
    taken.split_off(first)
}

/// A message denies the open card, as the user has moved on.
async fn steer<W: World>(run: &Run<W>, message: Message) -> Result<(), Problem> {
    let gate = &run.tools.gate;
    run.chat.push(Record::Message(message));
    gate.open_card().inspect(|(index, _)| gate.answer(*index, Answer::Deny));
    Ok(run.chat.flush().await?)
}
