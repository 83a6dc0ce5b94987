//! Reads a provider's error: what it means, and whether and when to try again.

use std::time::Duration;

use serde_json::Value;

use crate::{Endpoint, Failure, HttpResponse, Secret, address::Base, history::Omit, wire::Json};

const LONGEST_DETAIL: usize = 300;
/// In place of Anthropic's own words, which ask for a header that the user cannot set.
const NO_WORKSPACE: &str =
    "this key belongs to no one workspace: in the Claude Console, make a key for a single workspace";

// Providers agree on neither statuses nor codes (a bad key is 400 at xAI and Google), so these
// phrases, in a message or a code, decide first.
const BAD_KEY: &[&str] = &["api_key_invalid", "invalid_api_key", "incorrect api key", "api key expired"];
const NO_CREDIT: &[&str] = &[
    "insufficient_quota",
    "exceeded_current_quota",
    "billing_error",
    "credit balance",
    "insufficient balance",
    "available credits",
    "any credits",
    "credits are depleted",
];
const OVERFLOW: &[&str] = &[
    "context_length",
    "context length",
    "context size",
    "context window",
    "context limit",
    "prompt is too long",
    "prompt too long",
    "maximum prompt length",
    "maximum number of tokens",
    "model token limit",
];
const NO_MODEL: &[&str] = &["model_not_found", "not a valid model", "model not exist", "model not found"];
const NO_TOOLS: &[&str] =
    &["does not support tools", "support tool use", "requires --jinja", "enable-auto-tool-choice"];
const STALE_REASONING: &[&str] =
    &["signature", "encrypted content", "encrypted_content", "different conversation", "cannot be modified"];
const UNWANTED_EXTRAS: &[&str] = &["stream_options", "cache_control", "thinking", "reasoning summar", "reasoning."];
/// Pieces of the codes with which OpenAI, in mid-stream, turns down the request itself.
const FINAL_CODES: [&str; 3] = ["policy", "image", "data_residency"];

/// The words after which an overflow message states the limit.
const BEFORE_LIMIT: [&str; 6] = ["length is ", "length of only ", "context size (", "allowed (", "limit: ", " > "];

/// A failure, with what might get past it.
#[derive(Debug)]
pub struct Complaint {
    pub failure: Failure,
    pub transient: bool,
    /// How long the provider asks us to wait.
    pub wait: Option<Duration>,
    /// The part of the request that the server cannot take.
    pub refused: Omit,
}

impl From<Failure> for Complaint {
    fn from(failure: Failure) -> Self {
        use Failure::{Broken, RateLimited, Unavailable, Unreachable};
        let transient = matches!(failure, Unreachable { .. } | RateLimited | Unavailable { .. } | Broken);
        Self { failure, transient, wait: None, refused: Omit::default() }
    }
}

impl Complaint {
    pub fn from_response(response: &impl HttpResponse, body: &[u8], endpoint: &Endpoint) -> Self {
        let body = serde_json::from_slice(body).unwrap_or_else(|_| match String::from_utf8_lossy(body).trim() {
            page if page.starts_with('<') => Value::Null,
            text => text.into(),
        });
        let mut complaint = Self::read(Some(response.status().into()), &body, endpoint);
        let header = |name, unit| response.header(name).and_then(|value| seconds(&value, unit));
        let until_date = || response.time("retry-after")?.duration_since(response.time("date")?).ok();
        complaint.wait =
            header("retry-after-ms", 0.001).or(header("retry-after", 1.0)).or_else(until_date).or(complaint.wait);
        if let Some(retry) = response.header("x-should-retry").and_then(|value| value.parse().ok()) {
            complaint.transient = retry;
        }
        complaint
    }

    /// The error that an event holds, although its stream began with status 200.
    pub fn from_event(event: &Value, endpoint: &Endpoint) -> Option<Self> {
        let is_error = |error: &Value| error.is_object() || !error.text().is_empty();
        // A response or a choice also holds the prompt or the reply, whose words must not count.
        let nested = [&event["response"]["error"], &event["choices"][0]["error"]];
        let body = match is_error(&event["error"]) {
            true => Some(event),
            false => nested.into_iter().find(|error| is_error(error)).or((event["type"] == "error").then_some(event)),
        };
        body.map(|body| Self::read(None, body, endpoint))
    }

    fn read(status: Option<u64>, body: &Value, endpoint: &Endpoint) -> Self {
        let body = body.get(0).unwrap_or(body);
        let error = body.get("error").unwrap_or(body);
        let message = [&error["metadata"]["raw"], &error["message"], &error["detail"], error]
            .into_iter()
            .find_map(Value::as_str)
            .unwrap_or_default();
        if status.is_none() && FINAL_CODES.iter().any(|piece| error["code"].text().contains(piece)) {
            return Failure::Rejected { detail: detail(message, 400, &endpoint.key) }.into();
        }
        let words = body.to_string().to_lowercase();
        let mentions = |phrases: &[&str]| phrases.iter().any(|phrase| words.contains(phrase));
        let status = status.or(error["code"].as_u64()).unwrap_or_else(|| status_of_event(&words));
        let detail = detail(message, status, &endpoint.key);
        let refuses = |phrases| matches!(status, 400 | 422) && mentions(phrases);
        let reasoning = refuses(STALE_REASONING);
        let refused = Omit { tools: mentions(NO_TOOLS), reasoning, extras: !reasoning && refuses(UNWANTED_EXTRAS) };

        let failure = match status {
            401 if mentions(&["cors requests"]) => Failure::Forbidden { detail },
            400 if mentions(&["anthropic-workspace-id is required"]) => {
                Failure::Forbidden { detail: NO_WORKSPACE.into() }
            }
            401 | 403 if endpoint.key.is_empty() && (status == 401 || endpoint.provider.needs_key()) => Failure::NoKey,
            _ if mentions(&["subscription_sharing_usage_limit", "subscription_sharing_user_not"]) => {
                Failure::Forbidden { detail }
            }
            _ if status == 401 || mentions(BAD_KEY) => Failure::BadKey,
            _ if status == 402 || mentions(NO_CREDIT) => Failure::NoCredit,
            429 => Failure::RateLimited,
            _ if status == 413 || mentions(OVERFLOW) => Failure::Overflow { limit: limit(error, message) },
            _ if refused.tools => Failure::Rejected { detail },
            _ if mentions(NO_MODEL) || status == 404 && names_a_model(message) => {
                Failure::NoSuchModel { model: endpoint.model_name().into() }
            }
            403 => Failure::Forbidden { detail },
            404 | 405 | 501 => not_an_api(endpoint),
            // Local servers answer a picture that they cannot take with 500.
            500 if mentions(&["image"]) => Failure::Rejected { detail },
            408 | 409 | 500.. => Failure::Unavailable { detail },
            _ => Failure::Rejected { detail },
        };
        let delay = error["details"].items().iter().find_map(|detail| detail["retryDelay"].as_str());
        let told = || message.split_once("ry again in ")?.1.split_whitespace().next();
        Self { wait: delay.or_else(told).and_then(span), refused, ..failure.into() }
    }
}

pub fn not_an_api(endpoint: &Endpoint) -> Failure {
    Base::of(endpoint).map_or_else(|failure| failure, |base| Failure::NotAnApi { address: base.shown() })
}

fn status_of_event(words: &str) -> u64 {
    let kinds = [("rate_limit", 429), ("authentication", 401), ("permission", 403), ("invalid_", 400)];
    kinds.into_iter().find(|(kind, _)| words.contains(kind)).map_or(500, |(_, status)| status)
}

/// As against a 404 for an unknown path, which may well be `/v1/models`.
fn names_a_model(message: &str) -> bool {
    message.to_lowercase().replace("/models", "").contains("model")
}

fn seconds(number: &str, unit: f64) -> Option<Duration> {
    Duration::try_from_secs_f64(number.trim().parse::<f64>().ok()? * unit).ok()
}

/// Reads `6ms`, `2.5s` or `1h2m3s`.
fn span(text: &str) -> Option<Duration> {
    let numbers = text.split(char::is_alphabetic).filter(|number| !number.is_empty());
    let units = text.split(|sign: char| !sign.is_alphabetic()).filter(|unit| !unit.is_empty());
    let term = |(number, unit)| match unit {
        "ms" => seconds(number, 0.001),
        "s" => seconds(number, 1.0),
        "m" => seconds(number, 60.0),
        "h" => seconds(number, 3600.0),
        _ => None,
    };
    numbers.zip(units).map(term).reduce(|sum, term| sum?.checked_add(term?))?
}

fn limit(error: &Value, message: &str) -> Option<usize> {
    let number_after = |words| {
        let (_, rest) = message.split_once(words)?;
        rest.split(|sign: char| !sign.is_ascii_digit()).next()?.parse().ok()
    };
    error["n_ctx"].size().or_else(|| BEFORE_LIMIT.into_iter().find_map(number_after))
}

fn detail(message: &str, status: u64, key: &Secret) -> String {
    // The cut comes after the hiding, so that it cannot leave a stump of the key.
    match key.hidden_in(message).trim_end_matches('.') {
        "" => format!("HTTP {status}"),
        line => line.chars().take(LONGEST_DETAIL).collect(),
    }
}
