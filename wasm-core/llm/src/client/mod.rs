//! Asks a model, and tries again when that may help.

mod discovery;
mod exchange;
mod search;
#[cfg(test)]
mod tests;

use std::{borrow::Cow, time::Duration};

pub use discovery::find_local;

use crate::{
    Content, Delta, Endpoint, Failure, Message, Prompt, Reply, Transport,
    complaint::Complaint,
    digest::Digest,
    draft::Draft,
    history::{History, Omit},
    wire::{Purpose, Request},
};

const MOST_RETRIES: u32 = 5;
/// A server that is not there seldom turns up within seconds, and the user should hear of it.
const MOST_RECONNECTS: u32 = 2;
const FIRST_WAIT: Duration = Duration::from_millis(500);
/// If a provider asks for more, the user had better decide.
const LONGEST_WAIT: Duration = Duration::from_secs(60);

pub struct Client<'a, T> {
    transport: &'a T,
    endpoint: &'a Endpoint,
}

impl<'a, T: Transport> Client<'a, T> {
    pub fn new(transport: &'a T, endpoint: &'a Endpoint) -> Self {
        Self { transport, endpoint }
    }

    /// Streams one turn of the model. Dropping the future aborts it.
    pub async fn reply(&self, prompt: &Prompt, mut on_delta: impl FnMut(Delta)) -> Result<Reply, Failure> {
        let mut endpoint = Cow::Borrowed(self.endpoint);
        if endpoint.model_name().is_empty() {
            endpoint.to_mut().model = self.first_model().await?;
        }
        let (draft, after) =
            Client::new(self.transport, &endpoint).persist(prompt, Purpose::Reply, &mut on_delta).await?;
        Ok(draft.into_reply(prompt, &endpoint, after))
    }

    /// Returns the answer, and the digest of the history that it answers.
    async fn persist(
        &self,
        prompt: &Prompt,
        purpose: Purpose,
        on_delta: &mut dyn FnMut(Delta),
    ) -> Result<(Draft, Digest), Failure> {
        let (mut omit, mut retries) = (Omit::default(), 0);
        loop {
            let history = History::new(prompt, self.endpoint, omit);
            let request = Request { endpoint: self.endpoint, history: &history, purpose, extras: !omit.extras };
            let complaint = match self.stream(&request, on_delta).await {
                Ok(draft) => return Ok((draft, history.digest)),
                Err(complaint) => complaint,
            };
            if omit.and(complaint.refused) != omit {
                omit = omit.and(complaint.refused);
            } else if purpose == Purpose::Probe {
                return Err(complaint.failure);
            } else {
                retries += 1;
                self.back_off(complaint, retries, history.digest, on_delta).await?;
            }
        }
    }

    /// Waits before the retry numbered `attempt`, or gives up. `seed` spreads clients out in time.
    async fn back_off(
        &self,
        complaint: Complaint,
        attempt: u32,
        seed: Digest,
        on_delta: &mut dyn FnMut(Delta),
    ) -> Result<(), Failure> {
        let Complaint { failure, transient, wait, .. } = complaint;
        let most = if matches!(failure, Failure::Unreachable { .. }) { MOST_RECONNECTS } else { MOST_RETRIES };
        let jitter = 1.0 - (seed.and(&attempt.to_string()).0 % 256) as f64 / 1024.0;
        let wait = wait.unwrap_or_else(|| (FIRST_WAIT * 2u32.pow(attempt - 1)).mul_f64(jitter));
        if !transient || attempt > most || wait > LONGEST_WAIT {
            return Err(failure);
        }
        on_delta(Delta::Retrying { attempt, wait_ms: wait.as_millis() as u64, cause: failure });
        self.transport.pause(wait).await;
        Ok(())
    }
}

fn question(system: &str, text: &str) -> Prompt {
    let content = Content { text: text.into(), images: Vec::new() };
    Prompt { system: system.into(), messages: vec![Message::User(content)], ..Prompt::default() }
}
