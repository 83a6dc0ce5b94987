//! A user, a model, a browser, a host and a store, all on one thread and without a clock.

mod model;
mod store;
mod tabs;

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use futures::{
    executor::{LocalPool, LocalSpawner},
    task::LocalSpawnExt,
};
use gannet_agent::{
    ClientId, Engine,
    world::{Locale, Web, World},
};
use gannet_llm::{Blob, Endpoint, Provider};
use gannet_page::Reading;
use gannet_protocol::{
    host::HostState,
    journal::{Answer, Card, Ending, Mode, Record},
    link::{Command, Draft, Event, Responded, Response, RunSummary},
    settings::{Connection, Settings},
    web::{WebError, WebProgress, WebReply, WebRequest, WebSettings},
};
pub use model::{Say, call, done, text};
pub use tabs::SHOP;

pub const CHAT: &str = "chat";
pub const SIDEBAR: ClientId = 1;

/// All that outlasts an engine.
#[derive(Default)]
pub struct Outside {
    pub model: model::Model,
    pub tabs: tabs::Browser,
    pub host: Host,
    pub store: store::Memory,
    /// The clock, which each reading moves on by a millisecond.
    pub counter: Cell<u64>,
}

/// An engine, as its one open sidebar sees it.
pub struct Sidebar {
    pub outside: Rc<Outside>,
    engine: Rc<Engine<Background>>,
    events: Rc<RefCell<Vec<Event>>>,
    pool: RefCell<LocalPool>,
}

impl Sidebar {
    pub fn with_model(script: impl IntoIterator<Item = Say>) -> Self {
        let sidebar = Self::without_model();
        sidebar.outside.model.script.borrow_mut().extend(script);
        let base_url = "http://model.invalid/v1".to_owned();
        let endpoint = Endpoint { provider: Provider::Custom, base_url, model: "fake".into(), ..Endpoint::default() };
        sidebar.change(|settings| settings.connections.push(Connection { endpoint, ..Connection::default() }));
        sidebar
    }

    pub fn without_model() -> Self {
        Self::open(Rc::default())
    }

    /// Closes the browser with all that it was doing, and starts it again.
    pub fn reopen(self) -> Self {
        self.outside.store.session.take();
        self.restart_engine()
    }

    /// As when the browser stops the extension's worker, and starts another.
    pub fn restart_engine(self) -> Self {
        let outside = self.outside.clone();
        drop(self);
        Self::open(outside)
    }

    pub fn open(outside: Rc<Outside>) -> Self {
        let (pool, events) = (LocalPool::new(), Rc::<RefCell<_>>::default());
        let engine =
            Engine::new(Background { outside: outside.clone(), events: events.clone(), spawner: pool.spawner() });
        let sidebar = Self { outside, engine, events, pool: RefCell::new(pool) };
        sidebar.settle(sidebar.engine.recover());
        sidebar
    }

    pub fn change(&self, change: impl FnOnce(&mut Settings)) {
        change(&mut self.outside.store.settings.borrow_mut());
    }

    pub fn command(&self, command: Command) -> Responded {
        self.command_of(SIDEBAR, command)
    }

    pub fn command_of(&self, client: ClientId, command: Command) -> Responded {
        self.settle(self.engine.handle(client, command))
    }

    pub fn disconnect(&self, client: ClientId) {
        self.settle(self.engine.disconnect(client));
    }

    /// Moves the clock on, and rings the alarm.
    pub fn sleep(&self, minutes: u64) {
        self.outside.counter.update(|now| now + minutes * 60_000);
        self.settle(self.engine.run_due());
    }

    pub fn alerts(&self) -> Vec<Ending> {
        let events = self.events.borrow();
        events
            .iter()
            .filter_map(|it| if let Event::Alert { ending, .. } = it { Some(ending.clone()) } else { None })
            .collect()
    }

    pub fn runs(&self) -> Vec<RunSummary> {
        self.settle(async {});
        self.engine.runs()
    }

    /// Sends a message, with the shop's tab attached unless it is a plain chat.
    pub fn send(&self, mode: Mode, text: &str) {
        let tabs = if mode == Mode::Chat { Vec::new() } else { vec![self.outside.tabs.first()] };
        self.send_draft(Draft { mode, text: text.into(), tabs, files: Vec::new() }).unwrap();
    }

    pub fn send_draft(&self, draft: Draft) -> Responded {
        self.command(Command::Send { chat: CHAT.into(), draft, replacing: None })
    }

    pub fn answer(&self, answer: Answer) {
        let card = self.journal().iter().rposition(|record| matches!(record, Record::Card(_))).unwrap();
        self.command(Command::Answer { chat: CHAT.into(), card, answer }).unwrap();
    }

    pub fn resume(&self) {
        self.command(Command::Continue(CHAT.into())).unwrap();
    }

    pub fn journal(&self) -> Vec<Record> {
        let Ok(Response::Chat { entries, .. }) = self.command(Command::Open(CHAT.into())) else { panic!("no chat") };
        entries.into_iter().map(|entry| entry.record).collect()
    }

    pub fn ending(&self) -> Ending {
        match self.last_heard() {
            Record::Ended(ending) => ending,
            other => panic!("the run is at {other:?}"),
        }
    }

    pub fn card(&self) -> Card {
        match self.last_heard() {
            Record::Card(card) => card,
            other => panic!("the run is at {other:?}"),
        }
    }

    /// What the model was told in this request since it last spoke.
    pub fn news(&self, request: usize) -> String {
        self.outside.model.news(request)
    }

    /// Returns when nothing more can happen without the user.
    fn settle<T>(&self, work: impl Future<Output = T>) -> T {
        let mut pool = self.pool.borrow_mut();
        let result = pool.run_until(work);
        pool.run_until_stalled();
        result
    }

    fn last_heard(&self) -> Record {
        let events = self.events.borrow();
        let last = events.iter().rev().find_map(|event| match event {
            Event::Appended { entry, .. } => Some(entry.record.clone()),
            _ => None,
        });
        last.expect("nothing was appended")
    }
}

#[derive(Default)]
pub struct Host {
    pub requests: RefCell<Vec<WebRequest>>,
}

impl Web for Host {
    async fn request(
        &self,
        request: WebRequest,
        _: &WebSettings,
        _: impl Fn(WebProgress),
    ) -> Result<WebReply, WebError> {
        self.requests.borrow_mut().push(request.clone());
        let picture = Blob { media_type: "image/png".into(), base64: "UElDVFVSRQ==".into() };
        Ok(match request {
            WebRequest::Read(url) => {
                let section = |number| format!("## Section {number}\n\n{}\n\n", "Gannets dive. ".repeat(400));
                WebReply::Reading(Box::new(Reading::from_markdown(
                    &(1..12).map(section).collect::<String>(),
                    Some(url),
                )))
            }
            WebRequest::Plan { .. } => return Err(WebError::SignedOut),
            WebRequest::Shot(_) | WebRequest::Image(_) => WebReply::Picture { original: picture, for_model: None },
            WebRequest::List { .. } => return Err(WebError::NoList),
            WebRequest::Check(url) if url.domain() == Some("rebound.net") => {
                return Err(WebError::Private { address: "rebound.net:443".into() });
            }
            WebRequest::Check(_) => WebReply::Cleared,
        })
    }

    async fn state(&self) -> HostState {
        HostState::Ready
    }
}

struct Background {
    outside: Rc<Outside>,
    events: Rc<RefCell<Vec<Event>>>,
    spawner: LocalSpawner,
}

impl World for Background {
    type Transport = model::Model;
    type Tabs = tabs::Browser;
    type Web = Host;
    type Store = store::Memory;

    fn transport(&self) -> &Self::Transport {
        &self.outside.model
    }

    fn tabs(&self) -> &Self::Tabs {
        &self.outside.tabs
    }

    fn web(&self) -> &Host {
        &self.outside.host
    }

    fn store(&self) -> &Self::Store {
        &self.outside.store
    }

    fn emit(&self, event: Event) {
        self.events.borrow_mut().push(event);
    }

    fn spawn(&self, task: impl Future<Output = ()> + 'static) {
        self.spawner.spawn_local(task).unwrap();
    }

    fn now(&self) -> u64 {
        self.outside.counter.replace(self.outside.counter.get() + 1)
    }

    fn locale(&self) -> Locale {
        Locale { date: "2026-12-25".into(), language: "en".into() }
    }

    fn utc_offset(&self, _: u64) -> i32 {
        120
    }

    fn log(&self) -> String {
        String::new()
    }

    fn random(&self) -> u64 {
        self.now().wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }
}
