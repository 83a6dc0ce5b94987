//! Whole JSON messages over standard input and output, however large.

use gannet_protocol::chunk::{self, Joiner};
use native_messaging::host::{MAX_FROM_BROWSER, encode_message, spawn_reader, spawn_writer};
use tokio::sync::mpsc;

const BACKLOG: usize = 32;

/// `incoming` ends when the browser closes the port.
pub struct Channel {
    pub incoming: mpsc::Receiver<String>,
    pub outgoing: mpsc::Sender<String>,
}

impl Channel {
    pub(super) fn stdio() -> Self {
        let (received, incoming) = mpsc::channel(BACKLOG);
        let (outgoing, to_send) = mpsc::channel(BACKLOG);
        tokio::spawn(join(received));
        tokio::spawn(split(to_send));
        Self { incoming, outgoing }
    }
}

async fn join(messages: mpsc::Sender<String>) -> Option<()> {
    let (mut chunks, mut joiner) = (spawn_reader(MAX_FROM_BROWSER), Joiner::default());
    loop {
        let chunk = serde_json::from_str(&chunks.recv().await?.ok()?).ok()?;
        if let Some(message) = joiner.push(chunk) {
            messages.send(message).await.ok()?;
        }
    }
}

async fn split(mut messages: mpsc::Receiver<String>) -> Option<()> {
    let frames = spawn_writer();
    loop {
        for chunk in chunk::split(&messages.recv().await?) {
            frames.send(encode_message(&chunk).ok()?).await.ok()?;
        }
    }
}
