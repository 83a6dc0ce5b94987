//! Matches responses to requests, over one connection after another.

use std::{cell::RefCell, collections::HashMap};

use futures::{
    Stream, StreamExt,
    channel::{mpsc::UnboundedSender, oneshot},
};
use gannet_protocol::{
    link::{Command, Responded},
    relay::{Notice, Request},
};

use super::News;

pub struct Exchange {
    connection: RefCell<Connection>,
    news: UnboundedSender<News>,
}

#[derive(Default)]
struct Connection {
    /// `None` until the engine is ready.
    send: Option<Sender>,
    unsent: Vec<String>,
    last_id: u64,
    awaited: HashMap<u64, oneshot::Sender<Responded>>,
}

type Sender = Box<dyn Fn(&str)>;

impl Exchange {
    pub fn new(news: UnboundedSender<News>) -> Self {
        Self { connection: RefCell::default(), news }
    }

    pub fn is_open(&self) -> bool {
        self.connection.borrow().send.is_some()
    }

    /// `None` if the connection ends first.
    pub async fn call(&self, command: Command) -> Option<Responded> {
        let (sender, response) = oneshot::channel();
        self.connection.borrow_mut().request(command, sender);
        response.await.ok()
    }

    /// Returns, when `messages` end, whether the engine had been ready.
    pub async fn converse(
        &self,
        send: impl Fn(&str) + 'static,
        mut messages: impl Stream<Item = String> + Unpin,
    ) -> bool {
        let mut send = Some(Box::new(send) as Sender);
        while let Some(message) = messages.next().await {
            let mut connection = self.connection.borrow_mut();
            match serde_json::from_str(&message) {
                Ok(Notice::Ready) => {
                    connection.send = send.take();
                    connection.flush();
                    self.tell(News::Connected(true));
                }
                Ok(Notice::Event { event }) => self.tell(News::Event(event)),
                Ok(Notice::Responded { id, responded }) => {
                    connection.awaited.remove(&id).and_then(|sender| sender.send(responded).ok());
                }
                Ok(Notice::Misunderstood) | Err(_) => break,
            }
        }
        self.connection.take().send.is_some()
    }

    pub fn tell(&self, news: News) {
        self.news.unbounded_send(news).ok();
    }
}

impl Connection {
    fn request(&mut self, command: Command, sender: oneshot::Sender<Responded>) {
        self.last_id += 1;
        if let Ok(request) = serde_json::to_string(&Request { id: self.last_id, command }) {
            self.awaited.insert(self.last_id, sender);
            self.unsent.push(request);
            self.flush();
        }
    }

    fn flush(&mut self) {
        if let Some(send) = &self.send {
            self.unsent.drain(..).for_each(|request| send(&request));
        }
    }
}
