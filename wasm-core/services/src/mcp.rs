//! A client of MCP's Streamable HTTP, for tools alone. It speaks the protocol with and without a handshake.

use std::{
    sync::atomic::{AtomicU32, Ordering},
    time::Duration,
};

use gannet_llm::{ToolSpec, Transport};
use gannet_protocol::{
    settings::{OutsideTool, ToolServer},
    web::WebError,
};
use serde_json::{Value, json};
use url::Url;

use crate::service::{Answer, Service, post};

const WITH_HANDSHAKE: &str = "2025-11-25";
const STATELESS: &str = "2026-07-28";
const MOST_PAGES: usize = 10;
/// In bytes. A schema is paid for at every step, and cannot be cut.
const LARGEST_SCHEMA: usize = 16_000;

pub struct Session {
    url: Url,
    version: String,
    id: Option<String>,
    requests: AtomicU32,
}

pub fn service(server: &ToolServer) -> Service<'_> {
    Service { name: &server.name, key: &server.key, time: Duration::from_secs(120) }
}

impl Session {
    pub async fn with(transport: &impl Transport, server: &ToolServer) -> Result<Self, WebError> {
        let service = service(server);
        Self::open(transport, &service, service.base(&server.url, "")?).await
    }

    pub(crate) async fn open(transport: &impl Transport, service: &Service<'_>, url: Url) -> Result<Self, WebError> {
        let greeting = Self { url, version: WITH_HANDSHAKE.into(), id: None, requests: AtomicU32::new(1) };
        let offer = json!({ "protocolVersion": WITH_HANDSHAKE, "capabilities": {}, "clientInfo": client() });
        let answer = greeting.send(transport, service, "initialize", offer).await?;
        match (answer.json["result"]["protocolVersion"].as_str(), answer.status) {
            (Some(version), _) => {
                let session = Self { version: version.into(), id: answer.session, ..greeting };
                session.send(transport, service, "notifications/initialized", json!({})).await?;
                Ok(session)
            }
            (None, 200 | 400 | 404) if answer.json["error"].is_object() => {
                Ok(Self { version: STATELESS.into(), ..greeting })
            }
            (None, 200 | 404 | 405) => Err(WebError::NotMcp { service: service.name.to_owned() }),
            (None, _) => Err(service.failure(&answer)),
        }
    }

    pub async fn tools(&self, transport: &impl Transport, service: &Service<'_>) -> Result<Vec<OutsideTool>, WebError> {
        let (mut tools, mut page) = (Vec::new(), json!({}));
        for _ in 0..MOST_PAGES {
            let listed = self.request(transport, service, "tools/list", page).await?;
            tools.extend(listed["tools"].as_array().into_iter().flatten().filter_map(tool_of));
            let Some(cursor) = listed["nextCursor"].as_str() else { break };
            page = json!({ "cursor": cursor });
        }
        match tools.iter().find(|tool| tool.spec.parameters.to_string().len() > LARGEST_SCHEMA) {
            Some(OutsideTool { spec, .. }) => {
                Err(service.failed(&format!("the schema of {} is over 16 KB", spec.name)))
            }
            None => Ok(tools),
        }
    }

    /// The result's text. It is never tried twice, since it may have been carried out.
    pub async fn call(
        &self,
        transport: &impl Transport,
        service: &Service<'_>,
        tool: &str,
        arguments: &Value,
    ) -> Result<String, WebError> {
        let result =
            self.request(transport, service, "tools/call", json!({ "name": tool, "arguments": arguments })).await?;
        match text_of(&result) {
            _ if result["resultType"] == "input_required" => {
                Err(service.failed("it has questions that Gannet cannot put"))
            }
            text if result["isError"] == true => {
                Err(WebError::ToolFailed { service: service.name.to_owned(), reason: service.quoted(&text) })
            }
            text => Ok(text),
        }
    }

    async fn request(
        &self,
        transport: &impl Transport,
        service: &Service<'_>,
        method: &str,
        parameters: Value,
    ) -> Result<Value, WebError> {
        let answer = self.send(transport, service, method, parameters).await?;
        match (answer.json.get("result"), answer.message()) {
            (Some(result), _) => Ok(result.clone()),
            (None, words) if answer.status == 200 && !words.is_empty() => Err(service.failed(words)),
            (None, _) => Err(service.failure(&answer)),
        }
    }

    async fn send(
        &self,
        transport: &impl Transport,
        service: &Service<'_>,
        method: &str,
        mut parameters: Value,
    ) -> Result<Answer, WebError> {
        let mut headers = vec![("accept", "application/json, text/event-stream".to_owned())];
        headers.extend((method != "initialize").then(|| ("mcp-protocol-version", self.version.clone())));
        headers.extend(self.id.clone().map(|id| ("mcp-session-id", id)).into_iter().chain(service.bearer()));
        if self.version == STATELESS {
            headers.push(("mcp-method", method.to_owned()));
            headers.extend(parameters["name"].as_str().map(|name| ("mcp-name", name.to_owned())));
            parameters["_meta"] = json!({
                "io.modelcontextprotocol/protocolVersion": STATELESS,
                "io.modelcontextprotocol/clientInfo": client(),
                "io.modelcontextprotocol/clientCapabilities": {},
            });
        }
        let mut message = json!({ "jsonrpc": "2.0", "method": method, "params": parameters });
        if !method.starts_with("notifications/") {
            message["id"] = self.requests.fetch_add(1, Ordering::Relaxed).into();
        }
        service.ask(transport, post(self.url.clone(), headers, &message)).await
    }
}

/// As a server or a page lists it.
pub fn tool_of(listed: &Value) -> Option<OutsideTool> {
    let schema = Some(&listed["inputSchema"]).filter(|schema| schema["type"] == "object");
    let spec = ToolSpec {
        name: listed["name"].as_str()?.to_owned(),
        description: listed["description"].as_str().unwrap_or_default().to_owned(),
        parameters: schema.cloned().unwrap_or_else(|| json!({ "type": "object", "properties": {} })),
    };
    let hints = &listed["annotations"];
    Some(OutsideTool { spec, only_reads: hints["readOnlyHint"] == true && hints["consequentialHint"] != true })
}

fn text_of(result: &Value) -> String {
    let text = |block: &Value| match block["text"].as_str().or(block["resource"]["text"].as_str()) {
        Some(text) => text.to_owned(),
        None => block["uri"].as_str().unwrap_or("(Something that is not text was left out)").to_owned(),
    };
    let blocks: Vec<String> = result["content"].as_array().into_iter().flatten().map(text).collect();
    result.get("structuredContent").filter(|_| blocks.is_empty()).map_or_else(|| blocks.join("\n"), Value::to_string)
}

fn client() -> Value {
    json!({ "name": "gannet", "version": env!("CARGO_PKG_VERSION") })
}
