//! The native host's part in the relay: it keeps the door, or joins a runner page to its command.

use std::{env, io, time::Duration};

use gannet_protocol::relay::{DOOR_KEPT, Opening};
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    time::timeout,
};

use super::{
    Door,
    socket::{self, Listener, Name, Stream},
};
use crate::messaging::Channel;

/// Set for a browser that `gannet` starts, whose hosts inherit it.
pub const DOOR_VARIABLE: &str = "GANNET_DOOR";

pub async fn serve(mut channel: Channel) -> io::Result<()> {
    let Some(opening) = channel.incoming.recv().await else { return Ok(()) };
    match serde_json::from_str(&opening)? {
        Opening::Door { shared } => match env::var(DOOR_VARIABLE) {
            Ok(door) => keep_door(&Name::parse(&door)?, channel).await,
            Err(_) if shared => keep_door(&Door::of_own_browser().0, channel).await,
            Err(_) => Ok(()),
        },
        Opening::Runner { caller } => join(socket::connect(&Name::parse(&caller)?).await?, channel).await,
    }
}

async fn keep_door(name: &Name, mut channel: Channel) -> io::Result<()> {
    let mut door = Listener::bind(name)?;
    channel.outgoing.send(DOOR_KEPT.to_owned()).await.ok();
    loop {
        let knock = tokio::select! {
            knock = door.accept() => knock?,
            _ = channel.incoming.recv() => return Ok(()),
        };
        if let Some(caller) = caller(knock).await {
            channel.outgoing.send(serde_json::to_string(caller.as_str())?).await.ok();
        }
    }
}

async fn caller(knock: Stream) -> Option<Name> {
    let mut name = String::new();
    timeout(Duration::from_secs(2), knock.take(64).read_to_string(&mut name)).await.ok()?.ok()?;
    Name::parse(&name).ok()
}

/// Messages are JSON without line breaks, so on the socket each is a line.
async fn join(command: Stream, Channel { mut incoming, outgoing }: Channel) -> io::Result<()> {
    let (reader, mut writer) = tokio::io::split(command);
    let to_runner = async {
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
        ended = to_runner => ended,
        ended = to_command => ended,
    }
}
