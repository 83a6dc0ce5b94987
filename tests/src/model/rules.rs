//! Refuses what the real providers refuse.

use std::{
    collections::HashSet,
    hash::{DefaultHasher, Hash, Hasher},
};

use super::{
    Format, Model, Request, Role,
    request::{items, text},
};
use crate::Visit;

/// A status and a message.
type Verdict = Result<(), (u16, String)>;

pub fn check(request: &Request) -> Verdict {
    check_access(request)?;
    check_calls(request)?;
    match request.format {
        Format::Anthropic => check_anthropic(request),
        Format::Responses => check_responses(request),
        Format::Gemini => check_gemini(request),
        Format::Chat => check_chat(request),
        Format::Ollama | Format::KimiSearch => Ok(()),
    }
}

/// Binds the reasoning of a turn to the system prompt, the tools and the turns `before` it.
pub fn signature(request: &Request, before: usize) -> String {
    let mut hasher = DefaultHasher::new();
    (&request.system, request.body["tools"].to_string(), format!("{:?}", &request.turns[..before])).hash(&mut hasher);
    format!("signed-{:016x}", hasher.finish())
}

pub fn key(visit: &Visit) -> Option<&str> {
    let bearer = visit.header("authorization").and_then(|value| value.strip_prefix("Bearer "));
    bearer.or(visit.header("x-api-key")).or(visit.header("x-goog-api-key"))
}

fn require(holds: bool, otherwise: &str) -> Verdict {
    if holds { Ok(()) } else { Err((400, otherwise.into())) }
}

fn check_access(&Request { format, ref visit, .. }: &Request) -> Verdict {
    let origin = visit.header("origin");
    match (format, key(visit)) {
        (Format::Ollama, _) if origin.is_some_and(|origin| origin.contains("-extension://")) => {
            Err((403, String::new()))
        }
        (Format::Anthropic, _)
            if origin.is_some() && visit.header("anthropic-dangerous-direct-browser-access").is_none() =>
        {
            Err((401, "CORS requests must set 'anthropic-dangerous-direct-browser-access'".into()))
        }
        (_, Some(Model::KEY)) | (Format::Chat | Format::Ollama, None) => Ok(()),
        (Format::Gemini, _) => Err((400, "API key not valid (API_KEY_INVALID)".into())),
        (_, key) => Err((401, format!("Incorrect API key provided: {}", key.unwrap_or_default()))),
    }
}

fn check_calls(request: &Request) -> Verdict {
    let (mut open, mut seen) = (Vec::<&String>::new(), HashSet::new());
    for turn in &request.turns {
        if turn.role == Role::Result {
            let call = open.iter().position(|&id| *id == turn.answers);
            open.remove(call.ok_or((400, "a tool result answers no call".into()))?);
            continue;
        }
        require(open.is_empty(), "a tool call was not answered")?;
        for call in &turn.calls {
            require(request.format == Format::Gemini || seen.insert(&call.id), "tool call ids must be unique")?;
            require(call.arguments.is_object(), "a tool call's arguments must be an object")?;
            open.push(&call.id);
        }
    }
    require(open.is_empty(), "a tool call was not answered")?;
    require(request.turns.last().is_some_and(|turn| turn.role != Role::Model), "the user must speak last")
}

fn check_anthropic(request: &Request) -> Verdict {
    let body = &request.body;
    require(request.visit.header("anthropic-version").is_some(), "anthropic-version is required")?;
    require(body["max_tokens"].is_u64(), "max_tokens is required")?;
    require(body.get("temperature").is_none(), "temperature is not supported")?;
    for message in items(&body["messages"]) {
        require(!items(&message["content"]).is_empty(), "messages must have non-empty content")?;
        for block in items(&message["content"]) {
            let is_plain = text(&block["id"]).chars().all(|sign| sign.is_ascii_alphanumeric() || "_-".contains(sign));
            require(is_plain, "tool_use.id must match ^[a-zA-Z0-9_-]+$")?;
            require(
                block["type"] != "text" || !text(&block["text"]).trim().is_empty(),
                "text blocks must be non-empty",
            )?;
            require(block["type"] != "tool_use" || !request.tools.is_empty(), "tool_use blocks need tools")?;
            require(block["type"] != "thinking" || block["signature"].is_string(), "thinking.signature is required")?;
        }
    }
    request.turns.iter().enumerate().try_for_each(|(index, turn)| {
        let holds = turn.echo.as_ref().is_none_or(|echo| *echo == signature(request, index));
        require(holds, "a thinking block is bound to a different conversation")
    })
}

fn check_responses(request: &Request) -> Verdict {
    let input = items(&request.body["input"]);
    let mut reasoned = false;
    for (index, item) in input.iter().enumerate() {
        if item["type"] == "reasoning" {
            require(
                text(&item["encrypted_content"]).starts_with("signed-"),
                "encrypted content could not be verified",
            )?;
            let followed = input.get(index + 1).is_some_and(|next| next["id"].is_string());
            require(followed, "a reasoning item was provided without its required following item")?;
        }
        reasoned = item["type"] == "reasoning" || reasoned && item["id"].is_string();
        require(reasoned || !item["id"].is_string(), "an item was provided without its required reasoning item")?;
    }
    Ok(())
}

fn check_gemini(request: &Request) -> Verdict {
    let mut callers = request.turns.iter().filter(|turn| !turn.calls.is_empty());
    let is_valid = |echo: &String| echo.starts_with("signed-") || echo == "skip_thought_signature_validator";
    require(
        callers.all(|turn| turn.echo.as_ref().is_some_and(is_valid)),
        "a function call is missing its thought_signature",
    )
}

fn check_chat(request: &Request) -> Verdict {
    let strict = text(&request.body["model"]).starts_with("deepseek") && !request.tools.is_empty();
    let echoed = request.turns.iter().all(|turn| turn.role != Role::Model || turn.echo.is_some());
    require(!strict || echoed, "reasoning_content must be passed back")
}
