//! The port to this browser's background. An idle background is left to sleep, and woken by the next command.

use std::{cell::Cell, rc::Rc};

use futures::{StreamExt, channel::mpsc::UnboundedSender};
use gannet_protocol::{
    link::{Command, Responded},
    relay::ENGINE_STARTED,
};
use gannet_webext::{self as api, Listener, Port};
use wasm_bindgen_futures::spawn_local;

use super::{Exchange, News};

pub struct Background {
    exchange: Exchange,
    has_port: Cell<bool>,
}

impl Background {
    pub fn connect(news: UnboundedSender<News>) -> Rc<Self> {
        let background = Rc::new(Self { exchange: Exchange::new(news), has_port: Cell::default() });
        let this = background.clone();
        std::mem::forget(Listener::new(api::lookup("runtime.onMessage"), move |message, _, _| {
            if message == ENGINE_STARTED {
                this.wake();
            }
        }));
        background.wake();
        background
    }

    pub async fn call(self: &Rc<Self>, command: Command) -> Option<Responded> {
        self.wake();
        self.exchange.call(command).await
    }

    fn wake(self: &Rc<Self>) {
        if !self.has_port.replace(true) {
            spawn_local(self.clone().converse());
        }
    }

    async fn converse(self: Rc<Self>) {
        // With no port to be had, nothing is heard, and the commands fail.
        let (port, messages) = api::start("runtime.connect", [(); 0]).ok().map(Port::new).unzip();
        let messages = futures::stream::iter(messages).flatten().map(|text| text.as_string().unwrap_or_default());
        let send = move |text: &str| _ = port.as_ref().map(|port| port.post(&text.into()));
        let was_ready = self.exchange.converse(send, messages).await;
        self.has_port.set(false);
        if was_ready {
            self.exchange.tell(News::Connected(false));
        }
    }
}
