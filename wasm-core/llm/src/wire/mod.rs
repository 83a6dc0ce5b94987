//! The wire formats. Each encodes a history and reads events, and does nothing else.

mod anthropic;
mod built_in;
mod chat;
mod gemini;
mod ollama;
mod responses;

use serde_json::{Map, Value, json};

use crate::{Blob, Endpoint, Failure, Hit, Provider, ToolSpec, Usage, draft::Draft, history::History};

/// A built-in search may run this many queries. Their results are billed as input.
const MOST_SEARCHES: u32 = 2;
/// The least that the Responses API accepts.
const PROBE_TOKENS: u32 = 16;

pub trait Format {
    /// The call's path below the base.
    fn path(&self, model: &str) -> String;

    fn body(&self, request: &Request) -> Value;

    /// Events and fields that it does not know are ignored. Errors were picked out before.
    fn read(&self, event: &Value, draft: &mut Draft) -> Result<(), Failure>;
}

pub struct Request<'a> {
    pub endpoint: &'a Endpoint,
    pub history: &'a History<'a>,
    pub purpose: Purpose,
    /// Whether to ask for thinking, caching and usage, which a reply can do without.
    pub extras: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Reply,
    /// With the provider's own search as the only tool.
    Search,
    /// A few tokens, to see that the connection works.
    Probe,
}

pub fn format(provider: Provider) -> &'static dyn Format {
    use Provider::*;
    match provider {
        Anthropic => &anthropic::Messages,
        BuiltIn => &built_in::PromptApi,
        OpenAi | Xai | ChatGpt => &responses::Responses,
        Gemini => &gemini::GenerateContent,
        Ollama => &ollama::NativeChat,
        Kimi | OpenRouter | DeepSeek | LlamaCpp | LmStudio | Custom => &chat::Completions,
    }
}

pub fn headers(endpoint: &Endpoint) -> Vec<(&'static str, String)> {
    let key = endpoint.key.reveal();
    let (credential, others): (_, &[_]) = match endpoint.provider {
        Provider::Anthropic => (
            ("x-api-key", key.into()),
            &[("anthropic-version", "2023-06-01"), ("anthropic-dangerous-direct-browser-access", "true")],
        ),
        Provider::Gemini => (("x-goog-api-key", key.into()), &[]),
        _ => (("authorization", format!("Bearer {}", key.trim_start_matches("Bearer "))), &[]),
    };
    let others = others.iter().map(|&(name, value)| (name, value.to_owned()));
    others.chain((!key.is_empty()).then_some(credential)).collect()
}

/// Reads a value of any shape as the type that was hoped for, or as that type's nothing.
pub trait Json {
    fn text(&self) -> &str;
    fn items(&self) -> &[Value];
    fn count(&self) -> u64;
    fn size(&self) -> Option<usize>;
}

impl Json for Value {
    fn text(&self) -> &str {
        self.as_str().unwrap_or_default()
    }

    fn items(&self) -> &[Value] {
        self.as_array().map_or(&[], Vec::as_slice)
    }

    /// Capped, so that no sum of counts overflows.
    fn count(&self) -> u64 {
        self.as_u64().unwrap_or_default().min(u32::MAX.into())
    }

    fn size(&self) -> Option<usize> {
        usize::try_from(self.count()).ok().filter(|&size| size > 0)
    }
}

/// `snippet` names the field that holds one, which is all that providers disagree on.
pub fn hit(source: &Value, snippet: &str) -> Hit {
    let url = source.get("url").unwrap_or(&source["uri"]);
    Hit { title: source["title"].text().into(), url: url.text().into(), snippet: source[snippet].text().into() }
}

/// The usage of OpenAI's two formats, whose input count includes what `details` lists.
fn inclusive_usage(input: &Value, details: &Value, output: &Value) -> Usage {
    let (cache_read, cache_write) = (details["cached_tokens"].count(), details["cache_write_tokens"].count());
    Usage {
        input: input.count().saturating_sub(cache_read + cache_write),
        cache_read,
        cache_write,
        output: output.count(),
    }
}

/// Leaves out the fields that are null, or an empty list or string.
fn without_blanks(mut body: Value) -> Value {
    if let Some(fields) = body.as_object_mut() {
        fields.retain(|_, value| !value.is_null() && *value != "" && *value != json!([]));
    }
    body
}

fn append(object: &mut Map<String, Value>, field: &str, more: &str) {
    match object.get_mut(field) {
        Some(Value::String(text)) => text.push_str(more),
        _ => drop(object.insert(field.into(), more.into())),
    }
}

fn data_url(image: &Blob) -> String {
    format!("data:{};base64,{}", image.media_type, image.base64)
}

/// `schema` names the field for the parameters.
fn declaration(tool: &ToolSpec, schema: &str) -> Value {
    json!({"name": tool.name, "description": tool.description, schema: tool.parameters})
}
