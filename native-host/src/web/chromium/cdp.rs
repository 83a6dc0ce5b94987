//! The DevTools protocol: chromiumoxide's typed commands, as NUL-separated JSON on a pipe.

use std::{
    collections::HashMap,
    io::{self, BufRead, BufReader, PipeReader, PipeWriter, Write},
    sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc::Receiver},
    thread,
};

use chromiumoxide::{Command, cdp::browser_protocol::target::AttachToTargetParams};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::{
    process::Child,
    sync::{mpsc, oneshot},
};
use tokio_util::sync::CancellationToken;

use super::pipe;

/// Talks to a browser, or to one of its pages. The browser exits when the last clone is dropped.
#[derive(Clone)]
pub struct Cdp {
    outgoing: std::sync::mpsc::Sender<String>,
    routes: Arc<Routes>,
    session: Option<String>,
}

/// Left untyped, because each release of Chromium adds values that a typed event would refuse.
#[derive(Debug)]
pub struct Event {
    pub method: String,
    pub params: Value,
}

pub type Events = mpsc::UnboundedReceiver<Event>;

#[derive(Debug, thiserror::Error)]
pub enum CdpError {
    #[error("the browser closed")]
    Closed,
    #[error("{method}: {message}")]
    Refused { method: String, message: String },
    #[error("unexpected answer: {0}")]
    Garbled(#[from] serde_json::Error),
}

impl Cdp {
    pub fn spawn(command: tokio::process::Command) -> io::Result<(Child, Self)> {
        let (browser_reads, we_write) = io::pipe()?;
        let (we_read, browser_writes) = io::pipe()?;
        let child = pipe::spawn(command, browser_reads, browser_writes)?;

        let (outgoing, queued) = std::sync::mpsc::channel();
        let cdp = Self { outgoing, routes: Arc::default(), session: None };
        let routes = Arc::clone(&cdp.routes);
        thread::spawn(move || write_all(queued, we_write));
        thread::spawn(move || routes.serve(we_read));
        Ok((child, cdp))
    }

    pub async fn call<C: Command>(&self, command: C) -> Result<C::Response, CdpError> {
        let answer = self.call_raw(&command.identifier(), serde_json::to_value(&command)?).await?;
        Ok(C::response_from_value(answer)?)
    }

    pub async fn call_raw(&self, method: &str, params: Value) -> Result<Value, CdpError> {
        let answer = tokio::select! {
            biased;
            answer = self.post(method, params) => answer.map_err(|_| CdpError::Closed)?,
            () = self.closed() => return Err(CdpError::Closed),
        };
        answer.map_err(|message| CdpError::Refused { method: method.to_owned(), message })
    }

    /// Sends a command whose answer does not matter.
    pub fn send(&self, command: impl Command) {
        drop(self.post(&command.identifier(), command));
    }

    /// Talks to one page, and hears its events.
    pub async fn attach(&self, target: String) -> Result<(Self, Events), CdpError> {
        let attach = AttachToTargetParams { target_id: target.into(), flatten: Some(true) };
        let session = String::from(self.call(attach).await?.session_id);
        let (sender, events) = mpsc::unbounded_channel();
        let mut table = self.routes.table();
        table.sessions.retain(|_, sender| !sender.is_closed());
        table.sessions.insert(session.clone(), sender);
        Ok((Self { session: Some(session), ..self.clone() }, events))
    }

    /// Waits for the browser to exit.
    pub async fn closed(&self) {
        self.routes.closed.cancelled().await;
    }

    pub fn is_closed(&self) -> bool {
        self.routes.closed.is_cancelled()
    }

    fn post(&self, method: &str, params: impl Serialize) -> oneshot::Receiver<Answer> {
        let (sender, answer) = oneshot::channel();
        let mut table = self.routes.table();
        table.last_id += 1;
        let id = table.last_id;
        table.calls.retain(|_, sender| !sender.is_closed());
        table.calls.insert(id, sender);

        let mut message = json!({ "id": id, "method": method, "params": params });
        if let Some(session) = &self.session {
            message["sessionId"] = json!(session);
        }
        self.outgoing.send(format!("{message}\0")).ok();
        answer
    }
}

type Answer = Result<Value, String>;

/// Who is waiting for what.
#[derive(Default)]
struct Routes {
    table: Mutex<Table>,
    closed: CancellationToken,
}

#[derive(Default)]
struct Table {
    last_id: u64,
    calls: HashMap<u64, oneshot::Sender<Answer>>,
    sessions: HashMap<String, mpsc::UnboundedSender<Event>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Message {
    id: Option<u64>,
    result: Value,
    error: Value,
    session_id: String,
    method: String,
    params: Value,
}

impl Routes {
    fn serve(&self, pipe: PipeReader) {
        let messages = BufReader::with_capacity(1 << 16, pipe).split(0).map_while(Result::ok);
        messages.filter_map(|json| serde_json::from_slice(&json).ok()).for_each(|message| self.deliver(message));
        self.closed.cancel();
        self.table().sessions.clear();
    }

    fn deliver(&self, Message { id, result, error, session_id, method, params }: Message) {
        let mut table = self.table();
        if let Some(caller) = id.and_then(|id| table.calls.remove(&id)) {
            caller.send(error["message"].as_str().map_or(Ok(result), |message| Err(message.to_owned()))).ok();
        } else if let (None, Some(listener)) = (id, table.sessions.get(&session_id)) {
            listener.send(Event { method, params }).ok();
        }
    }

    fn table(&self) -> MutexGuard<'_, Table> {
        self.table.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn write_all(queued: Receiver<String>, mut pipe: PipeWriter) -> io::Result<()> {
    queued.iter().try_for_each(|message| pipe.write_all(message.as_bytes()))
}
