//! The native host's part in the relay: it listens for commands, or joins one to the engine.

use std::{env, io, time::Duration};

use gannet_protocol::relay::{Listening, Opening};
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    time::timeout,
};

use super::{
    CommandSocket,
    socket::{self, Listener, Name, Stream},
};
use crate::messaging::Channel;

/// Set for a browser that `gannet` starts, whose hosts inherit it.
pub const SOCKET_VARIABLE: &str = "GANNET_SOCKET";
/// Set beside it if that browser has no window.
pub const HEADLESS_VARIABLE: &str = "GANNET_IS_HEADLESS";

pub async fn serve(mut channel: Channel) -> io::Result<()> {
    let Some(opening) = channel.incoming.recv().await else { return Ok(()) };
    match serde_json::from_str(&opening)? {
        Opening::Listen { shared } => match env::var(SOCKET_VARIABLE) {
            Ok(name) => listen(&Name::parse(&name)?, channel).await,
            Err(_) if shared => listen(&CommandSocket::of_own_browser().0, channel).await,
            Err(_) => Ok(()),
        },
        Opening::Join { caller } => join(socket::connect(&Name::parse(&caller)?).await?, channel).await,
    }
}

async fn listen(name: &Name, mut channel: Channel) -> io::Result<()> {
    let mut listener = Listener::bind(name)?;
    for news in [Listening::Begun].into_iter().chain(env::var_os(HEADLESS_VARIABLE).map(|_| Listening::Headless)) {
        channel.outgoing.send(serde_json::to_string(&news)?).await.ok();
    }
    loop {
        let caller = tokio::select! {
            caller = listener.accept() => caller?,
            _ = channel.incoming.recv() => return Ok(()),
        };
        if let Some(name) = name_of(caller).await {
            channel.outgoing.send(serde_json::to_string(&Listening::Caller(name.as_str().into()))?).await.ok();
        }
    }
}

async fn name_of(caller: Stream) -> Option<Name> {
    let mut name = String::new();
    timeout(Duration::from_secs(2), caller.take(64).read_to_string(&mut name)).await.ok()?.ok()?;
    Name::parse(&name).ok()
}

/// Messages are JSON without line breaks, so on the socket each is a line.
async fn join(command: Stream, Channel { mut incoming, outgoing }: Channel) -> io::Result<()> {
    let (reader, mut writer) = tokio::io::split(command);
    let to_engine = async {
        let mut lines = BufReader::new(reader).lines();
        while let Some(line) = lines.next_line().await? {
            outgoing.send(line).await.ok();
        }
        Ok(())
    };
    let to_command = async {
        while let Some(message) = incoming.recv().await {
            writer.write_all((message + "\n").as_bytes()).await?;
        }
        Ok(())
    };
    tokio::select! {
        ended = to_engine => ended,
        ended = to_command => ended,
    }
}
