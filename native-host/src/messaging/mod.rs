//! The host's end of native messaging.

mod channel;
mod requests;

use std::io;

pub use channel::Channel;
use gannet_protocol::host::{Hello, Purpose};

/// Serves the browser on standard input and output until it closes the port. A port that was
/// opened for the command line goes to `relay`.
pub async fn serve(relay: impl AsyncFnOnce(Channel) -> io::Result<()>) -> io::Result<()> {
    let mut channel = Channel::stdio();
    let Some(hello) = channel.incoming.recv().await else { return Ok(()) };
    let hello: Hello = serde_json::from_str(&hello)?;
    channel.outgoing.send(serde_json::to_string(&Hello::new(hello.purpose))?).await.map_err(io::Error::other)?;

    if !hello.is_compatible() {
        // The page reads our version, and hangs up.
        while channel.incoming.recv().await.is_some() {}
        return Ok(());
    }
    match hello.purpose {
        Purpose::Relay => relay(channel).await,
        Purpose::Web => requests::serve(channel).await,
    }
}
