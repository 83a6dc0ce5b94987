//! A run in the browser, followed to its end.

use std::{pin::pin, time::Duration};

use anyhow::Result;
use futures::{
    FutureExt,
    future::{Fuse, FusedFuture},
};
use gannet_llm::Delta;
use gannet_protocol::{
    journal::{Answer, Card, ChatId, Record},
    link::{Command, Event},
};

use super::{interrupted, report::Report};
use crate::{
    relay::{Engine, Events},
    terminal::{self, Progress},
};

pub struct Run {
    engine: Engine,
    events: Events,
    chat: ChatId,
    report: Report,
}

impl Run {
    /// The command that starts it has been sent on this connection.
    pub fn new(engine: Engine, events: Events, chat: ChatId) -> Self {
        Self { engine, events, chat, report: Report::default() }
    }

    pub async fn in_terminal(self, progress: &Progress) -> Report {
        self.until(interrupted(), progress, |card| async move { terminal::ask(&card).await }).await
    }

    pub async fn until<F: Future<Output = Answer>>(
        mut self,
        cancelled: impl Future<Output = ()>,
        progress: &Progress,
        ask: impl Fn(Card) -> F,
    ) -> Report {
        let followed = tokio::select! {
            biased;
            () = cancelled => Err(anyhow::anyhow!("stopped")),
            followed = self.follow(progress, &ask) => followed,
        };
        if let Err(error) = followed {
            // The journal should say that the run was stopped, not that it was cut off.
            let stop = async {
                self.engine.call(Command::Stop(self.chat.clone())).await?;
                self.follow(progress, &ask).await
            };
            tokio::time::timeout(Duration::from_secs(2), stop).await.ok();
            if !self.report.success {
                self.report.answer.clear();
                self.report.error = Some(error.to_string());
            }
        }
        self.report.sum_up_rows();
        self.report
    }

    async fn follow<F: Future<Output = Answer>>(
        &mut self,
        progress: &Progress,
        ask: &impl Fn(Card) -> F,
    ) -> Result<()> {
        // The card that the terminal is asking about. It may be answered in the browser first.
        let mut asking = pin!(Fuse::terminated());
        loop {
            let event = tokio::select! {
                event = self.events.recv() => event.ok_or_else(|| self.engine.why_closed())?,
                (card, answer) = &mut asking, if !asking.is_terminated() => {
                    self.engine.call(Command::Answer { chat: self.chat.clone(), card, answer }).await?;
                    continue;
                }
            };
            match event {
                _ if event.chat() != Some(&self.chat) => {}
                Event::Appended { index, entry, .. } => match entry.record {
                    Record::Ended(ending) => {
                        self.report.end(ending);
                        return Ok(());
                    }
                    Record::Card(card) => {
                        progress.pause();
                        asking.set(ask(card).map(move |answer| (index, answer)).fuse());
                    }
                    Record::Answer(_) => {
                        asking.set(Fuse::terminated());
                        progress.resume();
                    }
                    record => self.report.add(record, progress),
                },
                Event::Streamed { delta: Delta::Retrying { cause, wait_ms, .. }, .. } => {
                    progress.line(&format!("Trying again in {} s: {cause}", wait_ms.div_ceil(1000)));
                }
                Event::Streamed { delta: Delta::Text(_), .. } => progress.status("Writing"),
                Event::Waiting { progress: waiting, .. } => progress.status(&waiting.to_string()),
                _ => {}
            }
        }
    }
}
