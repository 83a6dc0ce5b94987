//! The way to the agent, which runs either in this page or behind `gannet serve`.

pub mod server;
mod socket;

use futures::channel::mpsc::{UnboundedReceiver, unbounded};
use gannet_browser::Core;
use gannet_protocol::link::{Command, Event, Responded};
use leptos::prelude::*;

use self::socket::Socket;

#[derive(Clone, Copy)]
pub struct Link(StoredValue<Agent, LocalStorage>);

pub enum News {
    Event(Event),
    /// Whether the server can be reached. Events may have been missed while it could not.
    Connected(bool),
}

#[derive(Clone)]
enum Agent {
    InPage(Core),
    OnServer(Socket),
}

impl Link {
    pub fn in_page() -> (Self, UnboundedReceiver<News>) {
        let (sender, news) = unbounded();
        let core = gannet_browser::start(move |event| drop(sender.unbounded_send(News::Event(event))));
        (Self(StoredValue::new_local(Agent::InPage(core))), news)
    }

    pub fn to_server() -> (Self, UnboundedReceiver<News>) {
        let (sender, news) = unbounded();
        (Self(StoredValue::new_local(Agent::OnServer(Socket::open(sender)))), news)
    }

    pub async fn call(self, command: Command) -> Responded {
        match self.0.get_value() {
            Agent::InPage(core) => core.call(command).await,
            Agent::OnServer(socket) => socket.call(command).await,
        }
    }
}
