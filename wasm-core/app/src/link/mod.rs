//! The way to the engine, which is either in this browser's background or behind `gannet serve`.

mod exchange;
mod port;
pub mod server;
mod socket;

use std::rc::Rc;

use futures::channel::mpsc::{UnboundedReceiver, unbounded};
use gannet_protocol::{
    link::{Command, Event, Responded},
    problem::Problem,
    web::WebError,
};
use leptos::prelude::*;

use self::{exchange::Exchange, port::Background};

#[derive(Clone, Copy)]
pub struct Link(StoredValue<Route, LocalStorage>);

pub enum News {
    Event(Event),
    /// Events may have been missed while the engine was not connected.
    Connected(bool),
}

#[derive(Clone)]
enum Route {
    Background(Rc<Background>),
    Server(Rc<Exchange>),
}

impl Link {
    pub fn to_background() -> (Self, UnboundedReceiver<News>) {
        let (sender, news) = unbounded();
        (Self(StoredValue::new_local(Route::Background(Background::connect(sender)))), news)
    }

    pub fn to_server() -> (Self, UnboundedReceiver<News>) {
        let (sender, news) = unbounded();
        (Self(StoredValue::new_local(Route::Server(socket::connect(sender)))), news)
    }

    /// A command is never sent twice: if the connection breaks, it fails.
    pub async fn call(self, command: Command) -> Responded {
        match self.0.get_value() {
            Route::Background(background) => background.call(command).await.unwrap_or(Err(Problem::EngineStopped)),
            Route::Server(exchange) if exchange.is_open() => {
                exchange.call(command).await.unwrap_or(Err(WebError::HostStopped.into()))
            }
            Route::Server(_) => Err(WebError::HostStopped.into()),
        }
    }
}
