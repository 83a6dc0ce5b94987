//! One request to a service, and what its failures mean.

use std::{pin::pin, time::Duration};

use futures::future::{Either, select};
use gannet_llm::{Framer, HttpRequest, HttpResponse, Secret, Transport};
use gannet_protocol::{
    address::{is_web, server_of},
    web::WebError,
};
use serde_json::Value;
use url::Url;

const MAX_MEGABYTES: usize = 20;

pub struct Answer {
    pub status: u16,
    /// Null if the body is not JSON. Of a stream of events, the one that answers.
    pub json: Value,
    pub(crate) session: Option<String>,
}

pub struct Service<'s> {
    pub name: &'s str,
    pub key: &'s Secret,
    pub time: Duration,
}

impl Service<'_> {
    /// Parses the address that the user gave, if any, and otherwise the service's own.
    pub(crate) fn base(&self, given: &str, own: &str) -> Result<Url, WebError> {
        let base = Url::parse(if given.trim().is_empty() { own } else { given.trim() }).ok();
        base.filter(is_web).ok_or(WebError::ServiceAddress { service: self.name.to_owned() })
    }

    pub async fn ask(&self, transport: &impl Transport, request: HttpRequest) -> Result<Answer, WebError> {
        if !self.key.reveal().chars().all(|letter| letter.is_ascii_graphic()) {
            return Err(self.bad_key());
        }
        match select(pin!(exchange(transport, request)), pin!(transport.pause(self.time))).await {
            Either::Left((answer, _)) => answer,
            Either::Right(_) => Err(WebError::TimedOut { seconds: self.time.as_secs() }),
        }
    }

    pub(crate) fn bearer(&self) -> Option<(&'static str, String)> {
        (!self.key.is_empty()).then(|| ("authorization", format!("Bearer {}", self.key.reveal())))
    }

    pub(crate) fn bad_key(&self) -> WebError {
        WebError::BadKey { service: self.name.to_owned() }
    }

    pub(crate) fn quota_spent(&self) -> WebError {
        WebError::QuotaSpent { service: self.name.to_owned() }
    }

    pub(crate) fn blocked(&self) -> WebError {
        WebError::Blocked { service: self.name.to_owned() }
    }

    /// What a status means where the service has no meaning of its own for it.
    pub fn failure(&self, answer: &Answer) -> WebError {
        match answer.status {
            401 => self.bad_key(),
            402 => self.quota_spent(),
            403 | 429 | 451 => self.blocked(),
            200..300 => self.failed("its answer is not in the expected format; check its address"),
            status => self.failed(format!("HTTP status {status} {}", answer.message()).trim_end()),
        }
    }

    pub fn failed(&self, reason: &str) -> WebError {
        WebError::ServiceFailed { service: self.name.to_owned(), reason: self.quoted(reason) }
    }

    /// A reason goes to the model, and some services have the key in theirs.
    pub(crate) fn quoted(&self, reason: &str) -> String {
        let reason = if self.key.is_empty() { reason.to_owned() } else { reason.replace(self.key.reveal(), "…") };
        reason.chars().take(200).collect()
    }
}

impl Answer {
    /// The service's own words for a failure.
    pub(crate) fn message(&self) -> &str {
        let places = ["/message", "/error", "/error/message", "/error/detail", "/detail/error", "/detail"];
        places.iter().find_map(|place| self.json.pointer(place)?.as_str()).unwrap_or_default()
    }
}

pub fn post(url: Url, headers: impl IntoIterator<Item = (&'static str, String)>, body: &Value) -> HttpRequest {
    let headers = headers.into_iter().chain([("content-type", "application/json".to_owned())]).collect();
    HttpRequest { url, headers, body: Some(body.to_string()) }
}

pub fn get(url: Url, headers: impl IntoIterator<Item = (&'static str, String)>) -> HttpRequest {
    let headers = headers.into_iter().chain([("accept", "application/json".to_owned())]).collect();
    HttpRequest { url, headers, body: None }
}

async fn exchange(transport: &impl Transport, request: HttpRequest) -> Result<Answer, WebError> {
    let lost = WebError::Unreachable { address: server_of(&request.url), reason: "no answer came".to_owned() };
    let mut response = transport.send(request).await.map_err(|_| lost.clone())?;
    let (status, session) = (response.status(), response.header("mcp-session-id"));
    let is_stream = response.header("content-type").is_some_and(|kind| kind.contains("event-stream"));
    let (mut body, mut events) = (Vec::new(), Framer::default());
    while let Some(chunk) = response.chunk().await.map_err(|_| lost.clone())? {
        // A server may hold its stream open after it has answered.
        let lines = chunk.split_inclusive(|&byte| byte == b'\n').filter(|_| is_stream);
        if let Some(json) = lines.filter_map(|line| events.push(line).ok()?).find(|it| it.get("method").is_none()) {
            return Ok(Answer { status, json, session });
        }
        body.extend(chunk);
        if body.len() > MAX_MEGABYTES << 20 {
            return Err(WebError::TooLarge { megabytes: MAX_MEGABYTES });
        }
    }
    let json = events.finish().or_else(|| serde_json::from_slice(&body).ok()).unwrap_or_default();
    Ok(Answer { status, json, session })
}
