//! The link to the native host.

mod port;
mod unaided;

use std::{
    cell::{Cell, RefCell},
    collections::HashMap,
    rc::{Rc, Weak},
};

use futures::{
    FutureExt, StreamExt,
    channel::mpsc::{self, UnboundedSender},
    future::{LocalBoxFuture, Shared},
};
use gannet_agent::world::Web;
use gannet_protocol::{
    host::{FromHost, HostState, Purpose, ToHost},
    web::{WebError, WebProgress, WebReply, WebRequest, WebSettings},
};
use gloo::timers::future::TimeoutFuture;
pub use port::{Incoming, Port};
use wasm_bindgen_futures::spawn_local;

/// Keeps a host that dies as it starts from being restarted in a tight loop.
const RECONNECT_DELAY_MS: u32 = 1_000;

/// Connects when it is first needed, and again whenever the host has stopped or was missing.
pub struct Host(Rc<Link>);

impl Host {
    /// `on_state` hears of every change of state.
    pub fn new(on_state: impl Fn(HostState) + 'static) -> Self {
        Self(Rc::new(Link { on_state: Box::new(on_state), state: RefCell::default(), attempt: RefCell::default() }))
    }

    /// Ends the host, whose open port would keep the browser from ever stopping the engine.
    pub fn rest(&self) {
        self.0.attempt.take();
    }
}

impl Web for Host {
    async fn request(
        &self,
        request: WebRequest,
        settings: &WebSettings,
        progress: impl Fn(WebProgress),
    ) -> Result<WebReply, WebError> {
        match (self.0.connect().await, request) {
            (Ok(connection), request) => connection.request(request, settings, progress).await,
            (Err(HostState::Mismatched { version }), _) => Err(WebError::HostMismatched { version }),
            (Err(_), WebRequest::Read(url)) => {
                Ok(WebReply::Reading(Box::pin(unaided::read(url, settings)).await?.into()))
            }
            (Err(_), _) => Err(WebError::HostMissing),
        }
    }

    async fn state(&self) -> HostState {
        self.0.connect().await.err().unwrap_or(HostState::Ready)
    }
}

struct Link {
    on_state: Box<dyn Fn(HostState)>,
    state: RefCell<HostState>,
    /// The connection, or the attempt at one that all callers are waiting for.
    attempt: RefCell<Option<Attempt>>,
}

type Attempt = Shared<LocalBoxFuture<'static, Result<Rc<Connection>, HostState>>>;

impl Link {
    fn connect(self: &Rc<Self>) -> Attempt {
        let start = || {
            let attempt = Self::open(Rc::clone(self)).boxed_local().shared();
            // The state is reported even if every caller gives up.
            spawn_local(attempt.clone().map(drop));
            attempt
        };
        self.attempt.borrow_mut().get_or_insert_with(start).clone()
    }

    async fn open(self: Rc<Self>) -> Result<Rc<Connection>, HostState> {
        let (port, incoming) = Port::open(Purpose::Web).await.inspect_err(|state| self.lose(state.clone()))?;
        let connection = Rc::new(Connection { port, last_id: Cell::new(0), waiting: RefCell::default() });
        spawn_local(Self::listen(Rc::downgrade(&self), Rc::downgrade(&connection), incoming));
        self.report(HostState::Ready);
        Ok(connection)
    }

    /// Holds nothing alive, so that dropping the [`Host`] closes the port.
    async fn listen(link: Weak<Self>, connection: Weak<Connection>, mut incoming: Incoming) {
        while let Some(Ok(message)) = incoming.next().await.map(|json| serde_json::from_str(&json)) {
            connection.upgrade().inspect(|connection| connection.deliver(message));
        }
        // Without a connection, it was we who hung up.
        let Some(connection) = connection.upgrade() else { return };
        tracing::warn!("the host stopped");
        connection.waiting.borrow_mut().clear();
        drop(connection);
        link.upgrade().inspect(|link| link.lose(HostState::Connecting));
        TimeoutFuture::new(RECONNECT_DELAY_MS).await;
        link.upgrade().inspect(|link| drop(link.connect()));
    }

    fn lose(&self, state: HostState) {
        self.attempt.take();
        self.report(state);
    }

    fn report(&self, state: HostState) {
        if self.state.replace(state.clone()) != state {
            (self.on_state)(state);
        }
    }
}

struct Connection {
    port: Port,
    last_id: Cell<u32>,
    waiting: RefCell<HashMap<u32, UnboundedSender<FromHost>>>,
}

impl Connection {
    async fn request(
        &self,
        request: WebRequest,
        settings: &WebSettings,
        report: impl Fn(WebProgress),
    ) -> Result<WebReply, WebError> {
        let id = self.last_id.get().wrapping_add(1);
        self.last_id.set(id);
        let (sender, mut messages) = mpsc::unbounded();
        self.waiting.borrow_mut().insert(id, sender);
        let _cancel = CancelOnDrop { connection: self, id };
        self.port.send(&ToHost::Request { id, request, settings: Box::new(settings.clone()) });
        loop {
            match messages.next().await.ok_or(WebError::HostStopped)? {
                FromHost::Progress { progress, .. } => report(progress),
                FromHost::Done { result, .. } => {
                    self.waiting.borrow_mut().remove(&id);
                    return result;
                }
            }
        }
    }

    fn deliver(&self, message: FromHost) {
        let (FromHost::Progress { id, .. } | FromHost::Done { id, .. }) = message;
        if let Some(sender) = self.waiting.borrow().get(&id) {
            sender.unbounded_send(message).ok();
        }
    }
}

struct CancelOnDrop<'c> {
    connection: &'c Connection,
    id: u32,
}

impl Drop for CancelOnDrop<'_> {
    fn drop(&mut self) {
        if self.connection.waiting.borrow_mut().remove(&self.id).is_some() {
            self.connection.port.send(&ToHost::Cancel { id: self.id });
        }
    }
}
