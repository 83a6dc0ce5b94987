//! The Web UI's WebSocket, which reconnects for as long as the page is open.

use std::{cell::RefCell, collections::HashMap, rc::Rc};

use futures::channel::{mpsc::UnboundedSender, oneshot};
use gannet_protocol::{
    link::{Command, Responded},
    relay::{Notice, Request},
    web::WebError,
};
use gloo::{events::EventListener, timers::future::TimeoutFuture};
use leptos::prelude::window;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{MessageEvent, WebSocket};

use super::{News, server};

const FIRST_WAIT_MS: u32 = 250;
const LONGEST_WAIT_MS: u32 = 4000;

#[derive(Clone)]
pub struct Socket {
    state: Rc<RefCell<State>>,
    news: UnboundedSender<News>,
}

#[derive(Default)]
struct State {
    open: Option<WebSocket>,
    last_id: u64,
    awaited: HashMap<u64, oneshot::Sender<Responded>>,
}

impl Socket {
    pub fn open(news: UnboundedSender<News>) -> Self {
        let socket = Self { state: Rc::default(), news };
        spawn_local(socket.clone().stay_connected());
        socket
    }

    /// A command is never sent twice: if the connection breaks, it fails.
    pub async fn call(&self, command: Command) -> Responded {
        let (sender, response) = oneshot::channel();
        self.send(command, sender);
        response.await.unwrap_or(Err(WebError::HostStopped.into()))
    }

    fn send(&self, command: Command, sender: oneshot::Sender<Responded>) -> Option<()> {
        let mut state = self.state.borrow_mut();
        state.last_id += 1;
        let id = state.last_id;
        state.open.as_ref()?.send_with_str(&serde_json::to_string(&Request { id, command }).ok()?).ok()?;
        state.awaited.insert(id, sender);
        Some(())
    }

    async fn stay_connected(self) {
        let mut wait = FIRST_WAIT_MS;
        loop {
            self.connect().await;
            let was_open = {
                let mut state = self.state.borrow_mut();
                state.awaited.clear();
                state.open.take().is_some()
            };
            self.tell(News::Connected(false));
            wait = if was_open { FIRST_WAIT_MS } else { LONGEST_WAIT_MS.min(wait * 2) };
            TimeoutFuture::new(wait).await;
            if server::admission().await == server::Admission::Refused {
                // The secret has changed, and a fresh page asks for it.
                window().location().reload().ok();
            }
        }
    }

    /// Returns when the connection has closed.
    async fn connect(&self) {
        let Ok(connection) = WebSocket::new(&server::socket_address()) else { return };
        let (socket, opened) = (self.clone(), connection.clone());
        let _on_open = EventListener::once(&connection, "open", move |_| {
            socket.state.borrow_mut().open = Some(opened);
            socket.tell(News::Connected(true));
        });
        let socket = self.clone();
        let _on_message = EventListener::new(&connection, "message", move |event| {
            socket.receive(&event.unchecked_ref::<MessageEvent>().data().as_string().unwrap_or_default());
        });
        let (close, closed) = oneshot::channel::<()>();
        let _on_close = EventListener::once(&connection, "close", move |_| drop(close));
        closed.await.ok();
    }

    fn receive(&self, frame: &str) {
        match serde_json::from_str(frame) {
            Ok(Notice::Event { event }) => self.tell(News::Event(event)),
            Ok(Notice::Responded { id, responded }) => {
                self.state.borrow_mut().awaited.remove(&id).and_then(|sender| sender.send(responded).ok());
            }
            Err(error) => leptos::logging::error!("unreadable frame from the server: {error}"),
        }
    }

    fn tell(&self, news: News) {
        self.news.unbounded_send(news).ok();
    }
}
