//! Sends commands to the engine in a browser. [`gannet_protocol::relay`] describes the route.

pub(crate) mod host;
pub(crate) mod socket;

use std::{
    collections::HashMap,
    io,
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use gannet_protocol::{
    link::{Command, Event, Responded, Response},
    problem::Problem,
    relay::{Notice, Request},
};
pub use host::serve;
use socket::{Listener, Name, Stream};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    sync::{mpsc, oneshot},
    time::timeout,
};

/// An engine starts in well under a second, unless the machine is very busy.
const ENGINE_PATIENCE: Duration = Duration::from_secs(60);

/// Where a browser takes commands.
#[derive(Debug, Clone)]
pub struct CommandSocket(pub(crate) Name);

/// A connection to a browser's engine. Calls may overlap. It closes when the last clone is dropped.
#[derive(Clone)]
pub struct Engine {
    calls: mpsc::UnboundedSender<Call>,
    is_misunderstood: Arc<AtomicBool>,
}

/// Those of every chat in the browser. Ends when the engine has gone.
pub type Events = mpsc::UnboundedReceiver<Event>;

#[derive(Debug, thiserror::Error)]
pub enum RelayError {
    #[error("no browser is taking commands")]
    NoBrowser,
    #[error("the extension did not answer. Run `gannet doctor`")]
    NoAnswer,
    #[error(
        "the browser, Gannet's extension or its native host was closed. What was done so far is in the browser's History. \
         Check that before you try again"
    )]
    Closed,
    #[error("the extension is of another version than this command. Update the older one")]
    OtherVersion,
    #[error(transparent)]
    Problem(#[from] Problem),
    #[error("the relay failed: {0}")]
    Io(#[from] io::Error),
}

type Call = (Command, oneshot::Sender<Responded>);

impl CommandSocket {
    /// Of a browser that `gannet` started on this profile.
    pub(crate) fn of_profile(profile: &Path) -> Self {
        Self(Name::of(profile))
    }

    /// Of the user's everyday browser, once they have switched that on in its settings.
    pub fn of_own_browser() -> Self {
        Self(Name::of(&dirs::home_dir().unwrap_or_default().join("own browser")))
    }

    pub(crate) async fn is_open(&self) -> bool {
        socket::connect(&self.0).await.is_ok()
    }

    pub async fn connect(&self) -> Result<(Engine, Events), RelayError> {
        let name = Name::random();
        let mut listener = Listener::bind(&name)?;
        let mut listening = socket::connect(&self.0).await.map_err(|_| RelayError::NoBrowser)?;
        listening.write_all(name.as_str().as_bytes()).await?;
        drop(listening);
        let stream = timeout(ENGINE_PATIENCE, listener.accept()).await.map_err(|_| RelayError::NoAnswer)??;
        Ok(Engine::over(stream))
    }
}

impl Engine {
    pub async fn call(&self, command: Command) -> Result<Response, RelayError> {
        let (respond, responded) = oneshot::channel();
        self.calls.send((command, respond)).ok();
        Ok(responded.await.map_err(|_| self.why_closed())??)
    }

    /// Why the [`Events`] have ended.
    pub fn why_closed(&self) -> RelayError {
        if self.is_misunderstood.load(Ordering::Relaxed) { RelayError::OtherVersion } else { RelayError::Closed }
    }

    fn over(stream: Stream) -> (Self, Events) {
        let (calls, queue) = mpsc::unbounded_channel();
        let (announce, events) = mpsc::unbounded_channel();
        let is_misunderstood = Arc::<AtomicBool>::default();
        tokio::spawn(exchange(stream, queue, announce, is_misunderstood.clone()));
        (Self { calls, is_misunderstood }, events)
    }
}

async fn exchange(
    stream: Stream,
    mut queue: mpsc::UnboundedReceiver<Call>,
    events: mpsc::UnboundedSender<Event>,
    is_misunderstood: Arc<AtomicBool>,
) -> Option<()> {
    let (reader, mut writer) = tokio::io::split(stream);
    let mut lines = BufReader::new(reader).lines();
    let (mut waiting, mut is_ready) = (HashMap::new(), false);
    for id in 0.. {
        tokio::select! {
            call = queue.recv(), if is_ready => {
                let (command, respond) = call?;
                waiting.insert(id, respond);
                let line = serde_json::to_string(&Request { id, command }).ok()? + "\n";
                writer.write_all(line.as_bytes()).await.ok()?;
            }
            line = lines.next_line() => match serde_json::from_str(&line.ok()??) {
                Ok(Notice::Ready) => is_ready = true,
                Ok(Notice::Event { event }) => drop(events.send(event)),
                Ok(Notice::Responded { id, responded }) => drop(waiting.remove(&id)?.send(responded)),
                Ok(Notice::Misunderstood) | Err(_) => {
                    is_misunderstood.store(true, Ordering::Relaxed);
                    break;
                }
            }
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn overlapping_calls_each_get_their_own_response() {
        let (near, far) = tokio::io::duplex(1 << 16);
        let (engine, _events) = Engine::over(Box::new(near));
        tokio::spawn(async move {
            let mut lines = BufReader::new(far).lines();
            lines.get_mut().write_all(b"\"ready\"\n").await.unwrap();
            let requests = [lines.next_line().await, lines.next_line().await];
            for line in requests.into_iter().rev() {
                let Request { id, command } = serde_json::from_str(&line.unwrap().unwrap()).unwrap();
                let notice = Notice::Responded { id, responded: Ok(Response::Text(format!("{command:?}"))) };
                lines.get_mut().write_all((serde_json::to_string(&notice).unwrap() + "\n").as_bytes()).await.unwrap();
            }
        });

        let (runs, log) = tokio::join!(engine.call(Command::Runs), engine.call(Command::Log));
        assert_eq!(runs.unwrap(), Response::Text("Runs".into()));
        assert_eq!(log.unwrap(), Response::Text("Log".into()));
    }

    #[tokio::test]
    async fn an_engine_of_another_version_fails_the_call_and_says_so() {
        let (near, mut far) = tokio::io::duplex(1 << 16);
        let (engine, _events) = Engine::over(Box::new(near));
        far.write_all(b"\"misunderstood\"\n").await.unwrap();

        let error = engine.call(Command::Runs).await.unwrap_err();
        assert!(matches!(error, RelayError::OtherVersion), "{error}");
    }
}
