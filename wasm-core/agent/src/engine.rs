//! Takes an interface's commands, and keeps the runs that they start.

use std::{cell::RefCell, collections::HashMap, rc::Rc};

use futures::{FutureExt, future::try_join_all, lock::Mutex};
use gannet_llm::{Client, ToolCall};
use gannet_protocol::{
    address,
    journal::{Answer, Card, ChatId, Ending, Message, Record},
    link::{Command, Draft, Responded, Response},
    problem::{Problem, StoreError},
    settings::Settings,
    tab::TabError,
    web::{SearchService, WebError, WebRequest, WebSettings},
};

use crate::{
    archive,
    chat::{self, Chat},
    records::Records,
    run::Run,
    tools::{Offer, Tools},
    world::{Store, Tabs, Web, World},
};

const ALLOWS_CARDS: &str = "allows_cards";

pub struct Engine<W: World> {
    world: Rc<W>,
    runs: Rc<RefCell<HashMap<ChatId, Running<W>>>>,
    /// Chats in which a caller with a model of its own makes the calls, one at a time.
    callers: Mutex<HashMap<ChatId, Rc<Tools<W>>>>,
    calling: RefCell<Option<Rc<Tools<W>>>>,
    overridden: RefCell<Option<(Settings, bool)>>,
}

struct Running<W: World> {
    run: Rc<Run<W>>,
    /// Locked until the run has ended and let go of its chat.
    busy: Rc<Mutex<()>>,
}

impl<W: World> Engine<W> {
    pub fn new(world: W) -> Self {
        let (runs, callers, calling, overridden) = Default::default();
        Self { world: Rc::new(world), runs, callers, calling, overridden }
    }

    pub async fn handle(&self, command: Command) -> Responded {
        let (world, store) = (&*self.world, self.world.store());
        Ok(match command {
            Command::Send { chat, draft, replacing } => self.send(chat, draft, replacing).await.map(done)?,
            Command::Continue(chat) => self.resume(chat).await.map(done)?,
            Command::Pause(chat) => done(self.run_of(&chat).inspect(|run| run.pause())),
            Command::Stop(chat) => self.stop(&chat).map(done).await,
            Command::Answer { chat, answer } => {
                self.answer(&chat, answer);
                Response::Done
            }

            Command::Open(chat) => self.open(&chat).await?,
            Command::History(words) => Response::Chats(archive::search(world, &words).await?),
            Command::Rename { chat, title } => self.rename(chat, &title).await.map(done)?,
            Command::Delete(chat) => self.delete(&chat).await.map(done)?,
            Command::Export { chats, format } => Response::Text(archive::export(world, &chats, format).await?),
            Command::Import(export) => Response::Chats(archive::import(world, &export).await?),
            Command::Blob { chat, id } => Response::Blob(store.blob(&chat, &id).await?),

            Command::Settings => Response::Settings(Box::new(self.settings().await?.0)),
            Command::SaveSettings(settings) => store.save_settings(&settings).await.map(done)?,
            Command::Override { settings, allow_cards } => {
                done(self.overridden.replace(Some((*settings, allow_cards))))
            }
            Command::LendSettings { settings, allow_cards } => {
                store.set_flag(ALLOWS_CARDS, allow_cards).await;
                store.lend_settings(&settings).await.map(done)?
            }
            Command::ListModels(endpoint) => {
                Response::Models(Client::new(world.transport(), &endpoint).models().await?)
            }
            Command::TestModel(endpoint) => {
                Response::Endpoints(vec![Client::new(world.transport(), &endpoint).test().await?])
            }
            Command::TestSearch(service) => self.test_search(service).await.map(done)?,
            Command::CheckHost => Response::Host(world.web().state().await),

            Command::Tabs => Response::Tabs(world.tabs().list().await),
            Command::OpenTab(address) => {
                let url = address::typed(address.trim()).ok_or(TabError::NotLoaded { url: address })?;
                Response::Tabs(vec![world.tabs().show(&url).await?])
            }

            Command::Tools => {
                Response::Tools(Offer { task: true, web: true, vision: true, attachments: false }.tools())
            }
            Command::CallTool { chat, name, arguments } => {
                let id = format!("call_{:x}", world.random());
                self.call_tool(chat, ToolCall { id, name, arguments }).await?
            }
        })
    }

    async fn send(&self, id: ChatId, draft: Draft, replacing: Option<usize>) -> Result<(), Problem> {
        if replacing.is_some() {
            self.stop(&id).await;
        }
        if let Some(run) = self.run_of(&id) {
            let message = message_of(&run.chat, &draft).await?;
            if !run.is_over() {
                return steer(&run, message).await;
            }
        }
        self.await_end(&id).await;
        let chat = Chat::open(self.world.clone(), id).await?;
        let message = message_of(&chat, &draft).await?;
        if let Some(index) = replacing {
            chat.push(Record::Rewind(index));
        }
        if chat.read(|records| records.is_interrupted()) {
            chat.push(Record::Ended(Ending::Paused));
        }
        self.start(chat, Record::Message(message)).await
    }

    async fn resume(&self, id: ChatId) -> Result<(), Problem> {
        if self.run_of(&id).is_some_and(|run| !run.is_over()) {
            return Ok(());
        }
        self.await_end(&id).await;
        let chat = Chat::open(self.world.clone(), id).await?;
        chat.read(|records| records.request().map(drop)).ok_or(StoreError::Missing)?;
        self.start(chat, Record::Resumed).await
    }

    async fn start(&self, chat: Chat<W>, first: Record) -> Result<(), Problem> {
        let (settings, allows_cards) = self.settings().await?;
        chat.append(first).await?;
        let (run, abort) = Run::new(self.world.clone(), Rc::new(chat), settings, allows_cards);
        let (run, busy) = (Rc::new(run), Rc::new(Mutex::new(())));
        let runs = self.runs.clone();
        runs.borrow_mut().insert(run.chat.id.clone(), Running { run: run.clone(), busy: busy.clone() });
        self.world.spawn(async move {
            let busy = busy.lock().await;
            let ending = run.drive(abort).await;
            run.chat.close(ending, || drop(runs.borrow_mut().remove(&run.chat.id))).await;
            let release = run.tools.release_tabs();
            drop((run, busy));
            release.await;
        });
        Ok(())
    }

    async fn stop(&self, id: &str) {
        self.run_of(id).inspect(|run| run.stop());
        self.await_end(id).await;
    }

    async fn await_end(&self, id: &str) {
        let busy = || self.runs.borrow().get(id).map(|running| running.busy.clone());
        if let Some(busy) = busy() {
            busy.lock().await;
        }
    }

    fn run_of(&self, id: &str) -> Option<Rc<Run<W>>> {
        self.runs.borrow().get(id).map(|running| running.run.clone())
    }

    fn answer(&self, id: &str, answer: Answer) {
        match (self.run_of(id), &*self.calling.borrow()) {
            (Some(run), _) => run.tools.gate.answer(answer),
            (None, Some(tools)) => tools.gate.answer(answer),
            (None, None) => {}
        }
    }

    async fn open(&self, id: &str) -> Responded {
        if let Some(run) = self.run_of(id) {
            return Ok(Response::Chat { summary: run.chat.summary(), entries: run.chat.announced(), running: true });
        }
        let (summary, entries) = chat::load(&*self.world, id).await?;
        let running = Records::of(&entries).is_interrupted() && self.world.store().lock(id).await.is_none();
        Ok(Response::Chat { summary, entries, running })
    }

    async fn rename(&self, id: ChatId, title: &str) -> Result<(), Problem> {
        let chat = match self.run_of(&id) {
            Some(run) => run.chat.clone(),
            None => Rc::new(Chat::open(self.world.clone(), id).await?),
        };
        if chat.entries().is_empty() {
            return Err(StoreError::Missing.into());
        }
        Ok(chat.rename(title).await?)
    }

    async fn delete(&self, id: &str) -> Result<(), Problem> {
        self.stop(id).await;
        let _lock = self.world.store().lock(id).await.ok_or(Problem::RunningElsewhere)?;
        Ok(self.world.store().delete(id).await?)
    }

    /// The settings in force, and whether every card counts as allowed.
    async fn settings(&self) -> Result<(Settings, bool), StoreError> {
        let overridden = self.overridden.borrow().clone();
        match overridden {
            Some(overridden) => Ok(overridden),
            None => Ok((self.world.store().settings().await?, self.world.store().flag(ALLOWS_CARDS).await)),
        }
    }

    async fn test_search(&self, service: SearchService) -> Result<(), Problem> {
        let settings = WebSettings { search: Some(service), ..WebSettings::default() };
        match self.world.web().request(WebRequest::Search("northern gannet".to_owned()), &settings, |_| ()).await {
            Ok(_) | Err(WebError::NoResults) => Ok(()),
            Err(error) => Err(error.into()),
        }
    }

    async fn call_tool(&self, id: ChatId, call: ToolCall) -> Responded {
        let mut callers = self.callers.lock().await;
        let tools = match callers.get(&id) {
            Some(tools) => tools.clone(),
            None => {
                let (settings, allows_cards) = self.settings().await?;
                let chat = Rc::new(Chat::open(self.world.clone(), id.clone()).await?);
                chat.rename("MCP").await?;
                let tools = Rc::new(Tools::new(self.world.clone(), chat, settings, allows_cards, None));
                tools.take_up_tabs().await;
                callers.entry(id.clone()).or_insert(tools).clone()
            }
        };
        self.calling.replace(Some(tools.clone()));
        let outcome = tools.perform_alone(&call).await?;
        if call.name == "done" {
            tools.release_tabs().await;
        }
        let images =
            try_join_all(outcome.told.pictures.iter().map(|picture| self.world.store().blob(&id, &picture.id)));
        Ok(Response::ToolResult { images: images.await?, text: outcome.told.text, failed: outcome.error.is_some() })
    }
}

fn done<T>(_: T) -> Response {
    Response::Done
}

async fn message_of<W: World>(chat: &Chat<W>, draft: &Draft) -> Result<Message, StoreError> {
    let files = try_join_all(draft.files.iter().map(|file| chat.keep(&file.name, &file.content))).await?;
    Ok(Message { mode: draft.mode, text: draft.text.clone(), tabs: draft.tabs.clone(), files })
}

/// Words sent to an open question answer it. Any other card they deny, as the user has moved on.
async fn steer<W: World>(run: &Run<W>, message: Message) -> Result<(), Problem> {
    let gate = &run.tools.gate;
    if matches!(gate.open_card(), Some(Card::Question { .. } | Card::Handover { .. })) && message.files.is_empty() {
        gate.answer(Answer::Text(message.text));
    } else {
        run.chat.push(Record::Message(message));
        gate.answer(Answer::Deny);
        run.chat.flush().await?;
    }
    Ok(())
}
