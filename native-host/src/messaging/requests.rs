//! Runs the extension's web requests side by side, until each is done or cancelled.

use std::{collections::HashMap, io, panic::AssertUnwindSafe, sync::Arc};

use futures::FutureExt;
use gannet_protocol::{
    host::{FromHost, ToHost},
    web::{WebError, WebRequest, WebSettings},
};
use tokio::{
    sync::mpsc,
    task::{AbortHandle, JoinSet},
};

use super::Channel;
use crate::web::Web;

pub async fn serve(channel: Channel) -> io::Result<()> {
    let mut requests =
        Requests { web: Arc::default(), outgoing: channel.outgoing, tasks: JoinSet::new(), running: HashMap::new() };
    let ended = requests.take(channel.incoming).await;
    requests.tasks.shutdown().await;
    requests.web.close().await;
    ended
}

struct Requests {
    web: Arc<Web>,
    outgoing: mpsc::Sender<String>,
    tasks: JoinSet<()>,
    running: HashMap<u32, AbortHandle>,
}

impl Requests {
    async fn take(&mut self, mut incoming: mpsc::Receiver<String>) -> io::Result<()> {
        loop {
            tokio::select! {
                Some(_) = self.tasks.join_next() => self.running.retain(|_, task| !task.is_finished()),
                message = incoming.recv() => match message.as_deref().map(serde_json::from_str).transpose()? {
                    Some(ToHost::Request { id, request, settings }) => self.start(id, request, settings),
                    Some(ToHost::Cancel { id }) => self.running.remove(&id).iter().for_each(AbortHandle::abort),
                    None => return Ok(()),
                },
            }
        }
    }

    fn start(&mut self, id: u32, request: WebRequest, settings: Box<WebSettings>) {
        let (web, outgoing) = (Arc::clone(&self.web), self.outgoing.clone());
        let task = self.tasks.spawn(async move {
            // Progress is only a status line, so it may be lost when the pipe is full.
            let progress = |progress| drop(outgoing.try_send(json(&FromHost::Progress { id, progress })));
            // Even a bug must be answered, or the page would wait for ever.
            let result = AssertUnwindSafe(web.answer(request, &settings, &progress)).catch_unwind().await;
            let result = result.unwrap_or(Err(WebError::HostStopped));
            outgoing.send(json(&FromHost::Done { id, result })).await.ok();
        });
        self.running.insert(id, task);
    }
}

fn json(message: &FromHost) -> String {
    serde_json::to_string(message).expect("no message has a map with keys that are not strings")
}
