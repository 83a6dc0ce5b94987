//! A request to the model, read from any format into one view.

use serde_json::Value;

use crate::Visit;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Anthropic,
    Responses,
    Chat,
    Gemini,
    Ollama,
    KimiSearch,
}

#[derive(Debug, Clone)]
pub struct Request {
    pub format: Format,
    pub visit: Visit,
    pub body: Value,
    pub system: String,
    /// The names of the function tools.
    pub tools: Vec<String>,
    /// Each result is a turn of its own.
    pub turns: Vec<Turn>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Turn {
    pub role: Role,
    pub text: String,
    /// In base64.
    pub images: Vec<String>,
    pub calls: Vec<Call>,
    /// The id of the call that a result answers.
    pub answers: String,
    /// What came back of the model's reasoning: its signature, or else its text.
    pub echo: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    User,
    Model,
    Result,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Call {
    pub id: String,
    pub name: String,
    pub arguments: Value,
}

impl Request {
    /// The results and messages since the model last spoke.
    pub fn news(&self) -> String {
        joined(self.turns.rsplit(|turn| turn.role == Role::Model).next().unwrap_or_default())
    }

    /// The text of every turn.
    pub fn text(&self) -> String {
        joined(&self.turns)
    }

    pub fn images(&self) -> Vec<&str> {
        self.turns.iter().flat_map(|turn| &turn.images).map(String::as_str).collect()
    }

    /// How many times the model has spoken in this conversation.
    pub fn step(&self) -> usize {
        self.turns.iter().filter(|turn| turn.role == Role::Model).count()
    }

    /// The ref of `role "name"` in the latest snapshot that shows one. `role` may be empty.
    pub fn find_ref(&self, role: &str, name: &str) -> Option<String> {
        let wanted = format!("{role} \"{name}\"");
        let lines = self.turns.iter().rev().flat_map(|turn| turn.text.lines());
        let mut named = lines.filter(|line| line.contains(&wanted));
        named.find_map(|line| Some(line.split_once("[ref=")?.1.split_once(']')?.0.to_owned()))
    }

    /// Whether this asks for the provider's own web search.
    pub fn is_search(&self) -> bool {
        let searches = |tool: &Value| text(&tool["type"]).contains("web_search") || tool.get("googleSearch").is_some();
        self.format == Format::KimiSearch || items(&self.body["tools"]).iter().any(searches)
    }

    /// "Test and save" is the only request with a limit of a few tokens.
    pub(super) fn is_probe(&self) -> bool {
        let limits = [
            "/max_tokens",
            "/max_completion_tokens",
            "/max_output_tokens",
            "/generationConfig/maxOutputTokens",
            "/options/num_predict",
        ];
        limits.iter().filter_map(|limit| self.body.pointer(limit)?.as_u64()).any(|limit| limit < 100)
    }

    pub(super) fn read(visit: &Visit) -> Option<Self> {
        let body = visit.json();
        let (format, system, list) = match &visit.path[..] {
            "/v1/messages" => (Format::Anthropic, &body["system"][0]["text"], "messages"),
            "/v1/responses" => (Format::Responses, &body["instructions"], "input"),
            "/v1/chat/completions" => (Format::Chat, system_message(&body), "messages"),
            "/api/chat" => (Format::Ollama, system_message(&body), "messages"),
            "/v1/tools/search" => (Format::KimiSearch, &Value::Null, "text_query"),
            path if path.starts_with("/v1/models/") && path.ends_with(":streamGenerateContent") => {
                (Format::Gemini, &body["systemInstruction"]["parts"][0]["text"], "contents")
            }
            _ => return None,
        };
        let mut turns = Turns::default();
        for message in items(&body[list]).iter().filter(|message| message["role"] != "system") {
            turns.add_message(message, format);
        }
        if format == Format::KimiSearch {
            turns.open(Role::User).add_content(&body[list]);
        }
        let tools = items(&body["tools"]);
        let tools = items(&body["tools"][0]["functionDeclarations"]).iter().chain(tools);
        let tools =
            tools.filter_map(|tool| tool.get("function").unwrap_or(tool)["name"].as_str()).map(Into::into).collect();
        Some(Self { format, visit: visit.clone(), system: text(system).into(), tools, turns: turns.0, body })
    }
}

#[derive(Default)]
struct Turns(Vec<Turn>);

impl Turns {
    /// The formats' names for things do not clash, so one reader serves them all.
    fn add_message(&mut self, message: &Value, format: Format) {
        let role = match (text(&message["role"]), text(&message["type"])) {
            ("user", _) => Role::User,
            ("tool", _) | (_, "function_call_output") => Role::Result,
            _ => Role::Model,
        };
        let content =
            ["content", "parts", "output"].iter().find_map(|field| message.get(field)).unwrap_or(&Value::Null);
        if role == Role::Result {
            return self.add_result(message.get("tool_call_id").unwrap_or(&message["call_id"]), content);
        }
        for part in content.as_array().map_or(std::slice::from_ref(content), Vec::as_slice) {
            if let Some(response) = part.get("functionResponse") {
                let outcome = &response["response"];
                self.add_result(&response["name"], outcome.get("output").unwrap_or(&outcome["error"]));
            } else if part["type"] == "tool_result" {
                self.add_result(&part["tool_use_id"], &part["content"]);
            } else {
                self.open(role).add_part(part);
            }
        }
        let turn = self.0.last_mut().filter(|turn| turn.role == role);
        if let Some(turn) = turn.filter(|_| !matches!(format, Format::Anthropic | Format::Gemini)) {
            turn.add_fields(message);
        }
    }

    fn add_result(&mut self, call: &Value, content: &Value) {
        let mut turn = Turn { role: Role::Result, answers: text(call).into(), ..Turn::default() };
        turn.add_content(content);
        self.0.push(turn);
    }

    fn open(&mut self, role: Role) -> &mut Turn {
        if self.0.last().is_none_or(|turn| turn.role != role) {
            self.0.push(Turn { role, ..Turn::default() });
        }
        self.0.last_mut().expect("one was just added")
    }
}

impl Turn {
    fn add_content(&mut self, content: &Value) {
        content
            .as_array()
            .map_or(std::slice::from_ref(content), Vec::as_slice)
            .iter()
            .for_each(|part| self.add_part(part));
    }

    fn add_part(&mut self, part: &Value) {
        self.text += part.as_str().unwrap_or(text(&part["text"]));
        let pictures =
            [&part["source"]["data"], &part["inlineData"]["data"], &part["image_url"], &part["image_url"]["url"]];
        let pictures = pictures.into_iter().filter_map(Value::as_str);
        self.images.extend(pictures.filter_map(|data| data.rsplit(',').next()).map(Into::into));
        if part["type"] == "tool_use" {
            self.add_call(&part["id"], &part["name"], &part["input"]);
        } else if let Some(call) = part.get("functionCall") {
            // Gemini matches results by name and order.
            self.add_call(&call["name"], &call["name"], &call["args"]);
        }
        self.add_echo(part, &["signature", "thoughtSignature"]);
    }

    /// What OpenAI's and Ollama's formats keep beside the content.
    fn add_fields(&mut self, message: &Value) {
        self.images.extend(items(&message["images"]).iter().map(|image| text(image).to_owned()));
        for call in items(&message["tool_calls"]) {
            self.add_call(&call["id"], &call["function"]["name"], &call["function"]["arguments"]);
        }
        if message["type"] == "function_call" {
            self.add_call(&message["call_id"], &message["name"], &message["arguments"]);
        }
        self.add_echo(message, &["encrypted_content", "reasoning_content", "thinking"]);
    }

    fn add_call(&mut self, id: &Value, name: &Value, arguments: &Value) {
        let arguments = serde_json::from_str(text(arguments)).unwrap_or_else(|_| arguments.clone());
        self.calls.push(Call { id: text(id).into(), name: text(name).into(), arguments });
    }

    fn add_echo(&mut self, holder: &Value, fields: &[&str]) {
        self.echo = self.echo.take().or(fields.iter().find_map(|field| holder[field].as_str()).map(Into::into));
    }
}

fn system_message(body: &Value) -> &Value {
    let first = &body["messages"][0];
    if first["role"] == "system" { &first["content"] } else { &Value::Null }
}

fn joined(turns: &[Turn]) -> String {
    turns.iter().map(|turn| &turn.text[..]).collect::<Vec<_>>().join("\n")
}

pub(super) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub(super) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
