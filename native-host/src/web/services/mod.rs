//! Services that the user chose. They may be local, so the guard has no say in them.

pub mod jina;
pub mod search;

use std::time::Duration;

use gannet_llm::Secret;
use gannet_protocol::{
    address::{is_local, is_web},
    web::WebError,
};
use reqwest::{Client, RequestBuilder, header::ACCEPT};
use serde_json::Value;
use url::Url;

use super::http;

const MAX_MEGABYTES: usize = 20;

struct Answer {
    status: u16,
    /// Null if the body is not JSON.
    json: Value,
}

/// One of the user's services.
struct Service<'s> {
    name: &'static str,
    key: &'s Secret,
    time: Duration,
}

impl Service<'_> {
    /// Parses the address that the user gave, if any, and otherwise the service's own.
    fn base(&self, given: &str, own: &str) -> Result<Url, WebError> {
        let base = Url::parse(if given.trim().is_empty() { own } else { given.trim() }).ok();
        base.filter(is_web).ok_or(WebError::ServiceAddress { service: self.name.to_owned() })
    }

    /// Follows no redirect, which would take the key to another server.
    async fn ask(&self, url: &Url, request: impl FnOnce(Client) -> RequestBuilder) -> Result<Answer, WebError> {
        if !self.key.reveal().chars().all(|letter| letter.is_ascii_graphic()) {
            return Err(self.bad_key());
        }
        let client = if is_local(url) { http::client_for(url).no_proxy() } else { http::client_for(url) };
        let exchange = async {
            let sent = async { request(client.build()?).header(ACCEPT, "application/json").send().await };
            let response = sent.await.map_err(|error| http::failure(url, &error))?;
            let status = response.status().as_u16();
            let body = http::body(response, MAX_MEGABYTES).await?;
            Ok(Answer { status, json: serde_json::from_slice(&body).unwrap_or_default() })
        };
        http::within(self.time, exchange).await
    }

    fn bad_key(&self) -> WebError {
        WebError::BadKey { service: self.name.to_owned() }
    }

    fn quota_spent(&self) -> WebError {
        WebError::QuotaSpent { service: self.name.to_owned() }
    }

    fn blocked(&self) -> WebError {
        WebError::Blocked { service: self.name.to_owned() }
    }

    /// What a status means where the service has no meaning of its own for it.
    fn failure(&self, answer: &Answer) -> WebError {
        match answer.status {
            401 => self.bad_key(),
            402 => self.quota_spent(),
            403 | 429 | 451 => self.blocked(),
            200..300 => self.failed("its answer is not in the expected format; check its address"),
            status => self.failed(format!("HTTP status {status} {}", answer.message()).trim_end()),
        }
    }

    /// The reason goes to the model, and some services quote the key in theirs.
    fn failed(&self, reason: &str) -> WebError {
        let reason = if self.key.is_empty() { reason.to_owned() } else { reason.replace(self.key.reveal(), "…") };
        WebError::ServiceFailed { service: self.name.to_owned(), reason: reason.chars().take(200).collect() }
    }
}

impl Answer {
    /// The service's own words for a failure.
    fn message(&self) -> &str {
        let places = ["/message", "/error", "/error/message", "/error/detail", "/detail/error", "/detail"];
        places.iter().find_map(|place| self.json.pointer(place)?.as_str()).unwrap_or_default()
    }
}
