//! Takes the commands of every view and every command line, and keeps the runs that they start.

mod library;
mod recovery;
mod runs;
mod schedules;
mod signing_in;
mod tool_sessions;

use std::{cell::RefCell, collections::HashMap, rc::Rc};

use futures::lock::Mutex;
use gannet_llm::{Client as Model, Provider, ToolCall, is_picture};
use gannet_protocol::{
    address,
    journal::ChatId,
    link::{Command, Draft, Event, File, Responded, Response, RunState, RunSummary},
    problem::{Problem, StoreError},
    settings::{Connection, Settings},
    tab::TabError,
    web::{SearchService, WebError, WebSettings},
};
use gannet_services::{
    mcp::{self, Session},
    search::search,
};

use self::{recovery::Finished, runs::Running, tool_sessions::ToolSession};
use crate::{
    archive,
    chat::{self, Chat},
    memory, secrets, sign_in,
    tools::{Leases, Tools},
    world::{Store, Tabs, Web, World},
};

/// Chosen by whoever connects clients to the engine.
pub type ClientId = u32;

/// The text of a draft that has a password in it, which never goes to the disk.
const WHOLE_DRAFT: &str = "whole_draft";
const ALLOWS_CARDS: &str = "allows_cards";

pub struct Engine<W: World> {
    world: Rc<W>,
    clients: RefCell<HashMap<ClientId, Client>>,
    runs: RefCell<HashMap<ChatId, Running<W>>>,
    /// The runs that ended while no view showed them.
    unseen: RefCell<Vec<Finished>>,
    tool_sessions: RefCell<HashMap<ChatId, Rc<ToolSession<W>>>>,
    leases: Leases,
    /// The site that the user is signing in to.
    signing_in: RefCell<Option<String>>,
    /// Held while a chat is opened for writing, so that none is opened twice.
    opening: Mutex<()>,
    saving_draft: Mutex<()>,
    running_due: Mutex<()>,
}

#[derive(Default)]
struct Client {
    /// The chat that it shows.
    watches: Option<ChatId>,
    /// A command line brings its own.
    rules: Option<Rules>,
}

#[derive(Clone)]
struct Rules {
    settings: Settings,
    allows_cards: bool,
}

impl<W: World> Engine<W> {
    pub fn new(world: W) -> Rc<Self> {
        let (clients, runs, unseen, tool_sessions, leases, signing_in, opening, saving_draft, running_due) =
            Default::default();
        Rc::new(Self {
            world: Rc::new(world),
            clients,
            runs,
            unseen,
            tool_sessions,
            leases,
            signing_in,
            opening,
            saving_draft,
            running_due,
        })
    }

    pub fn world(&self) -> &W {
        &self.world
    }

    /// Calls may overlap.
    pub async fn handle(self: &Rc<Self>, client: ClientId, command: Command) -> Responded {
        let name: &str = (&command).into();
        self.clients.borrow_mut().entry(client).or_default();
        let responded = self.carry_out(client, command).await;
        if let Err(problem) = &responded {
            tracing::warn!(client, command = name, problem = <&str>::from(problem), "command failed");
        }
        responded
    }

    /// A view leaves its runs going. A command line takes its own with it.
    pub async fn disconnect(&self, client: ClientId) {
        self.clients.borrow_mut().remove(&client);
        self.runs.borrow().values().filter(|it| it.owner == Some(client)).for_each(|it| it.run.stop());
        self.end_tool_sessions(client).await;
    }

    pub fn runs(&self) -> Vec<RunSummary> {
        let summary = |tools: &Tools<W>, is_followed: bool| {
            let chat = tools.chat().summary();
            let state = tools.gate.open_card().map_or(RunState::Running, |(index, _)| RunState::Waiting(index));
            RunSummary { is_watched: is_followed || self.is_watched(&chat.id), chat: chat.id, title: chat.title, state }
        };
        let (runs, sessions) = (self.runs.borrow(), self.tool_sessions.borrow());
        let running = runs.values().map(|it| summary(&it.run.tools, it.owner.is_some()));
        let calling = sessions.values().filter(|it| it.is_busy()).map(|it| summary(&it.tools, true));
        let mut all: Vec<_> =
            running.chain(calling).chain(self.unseen.borrow().iter().map(Finished::summary)).collect();
        all.sort_by(|one, other| other.state.cmp(&one.state).then_with(|| one.chat.cmp(&other.chat)));
        all
    }

    async fn carry_out(self: &Rc<Self>, client: ClientId, command: Command) -> Responded {
        let (world, store) = (&*self.world, self.world.store());
        Ok(match command {
            Command::Send { chat, draft, replacing } => self.send(client, chat, draft, replacing).await.map(done)?,
            Command::Continue(chat) => self.resume(client, chat).await.map(done)?,
            Command::Pause(chat) => done(self.run_of(&chat).inspect(|run| run.pause())),
            Command::Stop(chat) => {
                self.stop(&chat).await;
                Response::Done
            }
            Command::Answer { chat, card, answer } => {
                done(self.with_tools(&chat, |tools| tools.gate.answer(card, answer.clone())))
            }

            Command::Runs => Response::Runs(self.runs()),
            Command::Watch(chat) => {
                self.clients.borrow_mut().entry(client).or_default().watches.clone_from(&chat);
                self.mark_seen(&chat.unwrap_or_default()).await;
                Response::Done
            }
            Command::Draft => Response::Draft(self.draft().await?),
            Command::SaveDraft { draft, removed } => self.save_draft(draft, &removed).await.map(done)?,
            Command::CheckFile(File { content, .. }) if is_picture(&content.media_type) => {
                world.tabs().fit_picture(content).await.map(done)?
            }
            Command::CheckFile(file) => match world.tabs().read_file(&file, None).await {
                // Its password is asked for when it is sent.
                Err(gannet_protocol::tab::TabError::Locked) => Response::Done,
                read => read.map(done)?,
            },
            Command::Log => Response::Text(world.log()),

            Command::Open(chat) => self.open(&chat).await?,
            Command::History(words) => Response::Chats(archive::search(world, &words).await?),
            Command::Rename { chat, title } => self.rename(chat, &title).await.map(done)?,
            Command::Delete(chat) => self.delete(chat).await.map(done)?,
            Command::Export { chats, format } => Response::Text(archive::export(world, &chats, format).await?),
            Command::Import(export) => Response::Chats(archive::import(world, &export).await?),
            Command::Blob { chat, id } => Response::Blob(store.blob(&chat, &id).await?),

            Command::Settings => Response::Settings(Box::new(self.rules(Some(client)).await?.settings)),
            Command::SaveSettings(settings) => self.save_settings(&settings).await.map(done)?,
            Command::Override { settings, allow_cards } => {
                let rules = Rules { settings: *settings, allows_cards: allow_cards };
                self.clients.borrow_mut().entry(client).or_default().rules = Some(rules);
                Response::Done
            }
            Command::LendSettings { settings, allow_cards } => {
                store.remember(ALLOWS_CARDS, &allow_cards.to_string()).await;
                store.lend_settings(&settings).await?;
                world.emit(Event::SettingsChanged);
                Response::Done
            }
            Command::ListModels(endpoint) => {
                let endpoint = sign_in::with_token(world, &endpoint).await?;
                Response::Models(Model::new(world.transport(), &endpoint).models().await?)
            }
            Command::TestModel(endpoint) => Response::Endpoints(vec![Box::pin(sign_in::test(world, &endpoint)).await?]),
            Command::Authorize(endpoint) => {
                Response::Endpoints(vec![Box::pin(sign_in::authorize(world, endpoint)).await?])
            }
            Command::TestSearch(service) => Box::pin(self.test_search(service)).await.map(done)?,
            Command::TestTools(server) => {
                let session = Box::pin(Session::with(world.transport(), &server)).await?;
                Response::Tools(Box::pin(session.tools(world.transport(), &mcp::service(&server))).await?)
            }
            Command::CheckHost => Response::Host(world.web().state().await),

            Command::Tabs(window) => Response::Tabs(world.tabs().list(window).await),
            Command::OpenTab(address) => {
                let url = address::typed(address.trim()).ok_or(TabError::NotLoaded { url: address })?;
                Response::Tabs(vec![world.tabs().show(&url).await?])
            }
            Command::SignIn(site) => self.set_signing_in(site).await.map(done)?,
            Command::SigningIn => Response::Text(self.signing_in.borrow().clone().unwrap_or_default()),

            Command::Library(command) => Response::Routines(Box::pin(self.manage_library(command)).await?),
            Command::Replay { chat, replay } => Box::pin(self.replay(Some(client), chat, *replay)).await.map(done)?,

            Command::Record { chat, request } => self.begin_recording(client, &chat, &request).await.map(done)?,
            Command::CallTool { chat, name, arguments } => {
                let id = format!("call_{:x}", world.random());
                self.call_tool(client, chat, ToolCall { id, name, arguments }).await?
            }
        })
    }

    fn is_watched(&self, chat: &ChatId) -> bool {
        self.clients.borrow().values().any(|client| client.watches.as_ref() == Some(chat))
    }

    /// The tools that are at work in a chat, for a run or for another program's model.
    fn with_tools<T>(&self, id: &str, work: impl Fn(&Tools<W>) -> T) -> Option<T> {
        let of_session = || self.tool_sessions.borrow().get(id).map(|session| work(&session.tools));
        self.run_of(id).map(|run| work(&run.tools)).or_else(of_session)
    }

    /// The chat, if something is writing to it.
    fn open_chat(&self, id: &str) -> Option<Rc<Chat<W>>> {
        self.with_tools(id, |tools| tools.chat().clone())
    }

    async fn open(&self, id: &str) -> Responded {
        if let Some(chat) = self.open_chat(id) {
            let streamed = self.run_of(id).map(|run| run.streamed()).unwrap_or_default();
            return Ok(Response::Chat { summary: chat.summary(), entries: chat.announced(), running: true, streamed });
        }
        let (summary, entries) = chat::load(&*self.world, id).await?;
        Ok(Response::Chat { summary, entries, running: false, streamed: String::new() })
    }

    async fn rename(&self, id: ChatId, title: &str) -> Result<(), StoreError> {
        let _opening = self.opening.lock().await;
        let chat = match self.open_chat(&id) {
            Some(chat) => chat,
            None => Rc::new(Chat::open(self.world.clone(), id).await?),
        };
        if chat.entries().is_empty() {
            return Err(StoreError::Missing);
        }
        chat.rename(title).await
    }

    async fn save_draft(&self, mut draft: Draft, removed: &[File]) -> Result<(), StoreError> {
        let _saving = self.saving_draft.lock().await;
        let mut others = self.world.store().draft().await.unwrap_or_default().files;
        others.retain(|file| !removed.contains(file) && !draft.files.contains(file));
        draft.files.extend(others);
        let stored = secrets::dotted(&draft.text);
        self.world.store().remember(WHOLE_DRAFT, if stored == draft.text { "" } else { &draft.text }).await;
        self.world.store().save_draft(&Draft { text: stored, ..draft }).await
    }

    async fn draft(&self) -> Result<Draft, StoreError> {
        let (store, draft) = (self.world.store(), self.world.store().draft().await?);
        let whole = store.recall(WHOLE_DRAFT).await.filter(|text| !text.is_empty());
        Ok(Draft { text: whole.unwrap_or(draft.text), ..draft })
    }

    async fn delete(&self, id: ChatId) -> Result<(), Problem> {
        let _opening = self.opening.lock().await;
        self.stop(&id).await;
        self.check_free(&id)?;
        chat::delete(&*self.world, &id).await?;
        self.mark_seen(&id).await;
        self.world.emit(Event::Deleted(id));
        Ok(())
    }

    /// A run keeps the settings that it began with, except for the sites that are revoked.
    async fn save_settings(&self, settings: &Settings) -> Result<(), Problem> {
        let old = self.world.store().settings().await?;
        memory::check(settings, &old)?;
        let Settings { granted_sites: mut revoked, connections, .. } = old;
        let is_plan = |it: &&Connection| it.endpoint.provider == Provider::ChatGpt;
        if let Some(plan) =
            connections.iter().find(is_plan).filter(|_| !settings.connections.iter().any(|it| is_plan(&it)))
        {
            sign_in::sign_out(&*self.world, &plan.endpoint).await;
        }
        revoked.retain(|site| !settings.granted_sites.contains(site));
        self.world.store().save_settings(settings).await?;
        self.runs.borrow().values().for_each(|running| running.run.tools.gate.revoke(&revoked));
        self.tool_sessions.borrow().values().for_each(|session| session.tools.gate.revoke(&revoked));
        self.world.emit(Event::SettingsChanged);
        Ok(())
    }

    fn check_free(&self, id: &str) -> Result<(), Problem> {
        if self.open_chat(id).is_some() { Err(Problem::RunningElsewhere) } else { Ok(()) }
    }

    fn own_rules(&self, client: ClientId) -> Option<Rules> {
        self.clients.borrow().get(&client)?.rules.clone()
    }

    async fn rules(&self, client: Option<ClientId>) -> Result<Rules, StoreError> {
        if let Some(rules) = client.and_then(|client| self.own_rules(client)) {
            return Ok(rules);
        }
        let store = self.world.store();
        let allows_cards = store.recall(ALLOWS_CARDS).await.is_some_and(|allows| allows == "true");
        Ok(Rules { settings: store.settings().await?, allows_cards })
    }

    async fn test_search(&self, service: SearchService) -> Result<(), Problem> {
        let settings = WebSettings { search: Some(service), ..WebSettings::default() };
        match search(self.world.transport(), "northern gannet", &settings).await {
            Ok(_) | Err(WebError::NoResults) => Ok(()),
            Err(error) => Err(error.into()),
        }
    }
}

fn done<T>(_: T) -> Response {
    Response::Done
}
