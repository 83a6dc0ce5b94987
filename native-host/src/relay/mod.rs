//! Sends commands to the agent in a browser. [`gannet_protocol::relay`] describes the route.

pub(crate) mod host;
pub(crate) mod socket;

use std::{
    collections::HashMap,
    io,
    path::Path,
    sync::{Arc, OnceLock},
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

/// A runner page starts in well under a second, unless the machine is very busy.
const RUNNER_PATIENCE: Duration = Duration::from_secs(60);

/// Where a browser takes commands.
#[derive(Debug, Clone)]
pub struct Door(pub(crate) Name);

/// One runner page. Calls may overlap. The page closes when the last clone is dropped.
#[derive(Clone)]
pub struct Runner {
    calls: mpsc::UnboundedSender<Call>,
    farewell: Arc<OnceLock<String>>,
}

/// Ends when the runner page has gone.
pub type Events = mpsc::UnboundedReceiver<Event>;

#[derive(Debug, thiserror::Error)]
pub enum RelayError {
    #[error("no browser is taking commands")]
    NoDoor,
    #[error("the extension did not answer. Run `gannet doctor`")]
    NoAnswer,
    #[error(
        "the browser, Gannet's tab in it or its native host was closed. What was done so far is in the browser's History. \
         Check that before you try again"
    )]
    Closed,
    #[error("the extension failed: {0}")]
    Failed(String),
    #[error(transparent)]
    Problem(#[from] Problem),
    #[error("the relay failed: {0}")]
    Io(#[from] io::Error),
}

type Call = (Command, oneshot::Sender<Responded>);

impl Door {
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

    /// Opens a new runner page.
    pub async fn knock(&self) -> Result<(Runner, Events), RelayError> {
        let name = Name::random();
        let mut listener = Listener::bind(&name)?;
        let mut door = socket::connect(&self.0).await.map_err(|_| RelayError::NoDoor)?;
        door.write_all(name.as_str().as_bytes()).await?;
        drop(door);
        let stream = timeout(RUNNER_PATIENCE, listener.accept()).await.map_err(|_| RelayError::NoAnswer)??;
        Ok(Runner::over(stream))
    }
}

impl Runner {
    pub async fn call(&self, command: Command) -> Result<Response, RelayError> {
        let (respond, responded) = oneshot::channel();
        self.calls.send((command, respond)).ok();
        Ok(responded.await.map_err(|_| self.why_closed())??)
    }

    /// Why the [`Events`] have ended.
    pub fn why_closed(&self) -> RelayError {
        self.farewell.get().cloned().map_or(RelayError::Closed, RelayError::Failed)
    }

    fn over(stream: Stream) -> (Self, Events) {
        let (calls, queue) = mpsc::unbounded_channel();
        let (announce, events) = mpsc::unbounded_channel();
        let farewell = Arc::<OnceLock<String>>::default();
        tokio::spawn(exchange(stream, queue, announce, farewell.clone()));
        (Self { calls, farewell }, events)
    }
}

async fn exchange(
    stream: Stream,
    mut queue: mpsc::UnboundedReceiver<Call>,
    events: mpsc::UnboundedSender<Event>,
    farewell: Arc<OnceLock<String>>,
) -> Option<()> {
    let (reader, mut writer) = tokio::io::split(stream);
    let mut lines = BufReader::new(reader).lines();
    let mut waiting = HashMap::new();
    for id in 0.. {
        tokio::select! {
            call = queue.recv() => {
                let (command, respond) = call?;
                waiting.insert(id, respond);
                let line = serde_json::to_string(&Request { id, command }).ok()? + "\n";
                writer.write_all(line.as_bytes()).await.ok()?;
            }
            line = lines.next_line() => match notice(&line.ok()??) {
                Ok(Notice::Event { event }) => drop(events.send(event)),
                Ok(Notice::Responded { id, responded }) => drop(waiting.remove(&id)?.send(responded)),
                Err(cause) => return farewell.set(cause).ok(),
            }
        }
    }
    None
}

/// A bare string is the runner's reason for giving up.
fn notice(line: &str) -> Result<Notice, String> {
    serde_json::from_str(line).map_err(|_| {
        serde_json::from_str(line).unwrap_or_else(|_| "it is of another version than this command".to_owned())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn overlapping_calls_each_get_their_own_response() {
        let (near, far) = tokio::io::duplex(1 << 16);
        let (runner, _events) = Runner::over(Box::new(near));
        tokio::spawn(async move {
            let mut lines = BufReader::new(far).lines();
            let requests = [lines.next_line().await, lines.next_line().await];
            for line in requests.into_iter().rev() {
                let Request { id, command } = serde_json::from_str(&line.unwrap().unwrap()).unwrap();
                let notice = Notice::Responded { id, responded: Ok(Response::Text(format!("{command:?}"))) };
                lines.get_mut().write_all((serde_json::to_string(&notice).unwrap() + "\n").as_bytes()).await.unwrap();
            }
        });

        let (tabs, tools) = tokio::join!(runner.call(Command::Tabs), runner.call(Command::Tools));
        assert_eq!(tabs.unwrap(), Response::Text("Tabs".into()));
        assert_eq!(tools.unwrap(), Response::Text("Tools".into()));
    }

    #[tokio::test]
    async fn a_runner_that_gives_up_fails_the_call_with_its_reason() {
        let (near, mut far) = tokio::io::duplex(1 << 16);
        let (runner, _events) = Runner::over(Box::new(near));
        far.write_all(b"\"out of memory\"\n").await.unwrap();

        let error = runner.call(Command::Tabs).await.unwrap_err();
        assert_eq!(error.to_string(), "the extension failed: out of memory");
    }
}
