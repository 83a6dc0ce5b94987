//! Tools that are not Gannet's: those of the user's MCP servers, and those that a page offers through WebMCP.

use std::{collections::HashSet, rc::Rc};

use gannet_llm::{ToolCall, ToolSpec};
use gannet_page::{Document, tokens};
use gannet_protocol::{
    address::is_web,
    call::{BadCall, Call},
    journal::{ModelInput, Outcome},
    settings::{OutsideTool, Settings, ToolServer},
    tab::TabError,
    web::WebError,
};
use gannet_services::mcp::{self, Session};
use serde_json::Value;

use super::{Performed, ToolError, Tools, outcome};
use crate::{
    policy::{Effect, named_in, site_of},
    world::{Action, World},
};

/// The longest that every provider takes.
const LONGEST_NAME: usize = 64;
const LONGEST_DESCRIPTION: usize = 300;
const MAY_HAVE_HAPPENED: &str = "\nThe call may have been carried out all the same. Check that before you repeat it.";

/// Each under the name that the model knows it by. A chat gets only those that read.
fn offered(settings: &Settings, is_task: bool) -> impl Iterator<Item = (String, &ToolServer, &OutsideTool)> {
    let all = settings.tool_servers.iter().flat_map(|server| server.tools.iter().map(move |tool| (server, tool)));
    let mut names = HashSet::new();
    let named = all.map(move |(server, tool)| {
        let plain = plain_name(server, tool);
        let mut name = format!("{plain:.LONGEST_NAME$}");
        for number in 2.. {
            if names.insert(name.clone()) {
                break;
            }
            let suffix = format!("_{number}");
            name = format!("{plain:.0$}{suffix}", LONGEST_NAME - suffix.len());
        }
        (name, server, tool)
    });
    named.filter(move |(_, _, tool)| is_task || tool.only_reads)
}

/// Providers take only ASCII in a name.
fn plain_name(server: &ToolServer, tool: &OutsideTool) -> String {
    format!("mcp_{}_{}", server.name, tool.spec.name).replace(|it: char| !it.is_ascii_alphanumeric(), "_")
}

/// The servers' tools, as the model is told of them.
pub fn specs(settings: &Settings, is_task: bool) -> impl Iterator<Item = ToolSpec> {
    offered(settings, is_task).map(|(name, server, tool)| {
        let spec = &tool.spec;
        let has_all_words = server.name.is_ascii() && spec.name.is_ascii() && name == plain_name(server, tool);
        let lead = if has_all_words { String::new() } else { format!("{} of {}. ", spec.name, server.name) };
        let description = tokens::clip(&(lead + &spec.description), LONGEST_DESCRIPTION).to_owned();
        ToolSpec { name, description, parameters: spec.parameters.clone() }
    })
}

pub fn offered_by(page: &Document) -> Rc<[OutsideTool]> {
    let listed = page.live.iter().flat_map(|live| serde_json::from_str::<Vec<Value>>(&live.tools));
    listed.flatten().filter_map(|tool| mcp::tool_of(&tool)).collect()
}

/// For the end of a snapshot.
pub fn listed(tools: &[OutsideTool], budget: usize) -> String {
    let line = |OutsideTool { spec, .. }: &OutsideTool| {
        format!("\n- {}: {} {}", spec.name, tokens::clip(&spec.description, 80), spec.parameters)
    };
    format!("\nFor `page_tool`:{}", tokens::clip(&tools.iter().map(line).collect::<String>(), budget))
}

impl<W: World> Tools<W> {
    pub(super) fn server_call(&self, made: &ToolCall) -> Option<Result<Call, ToolError>> {
        let (_, server, tool) = offered(&self.gate.settings, self.is_task()).find(|(name, ..)| *name == made.name)?;
        let (server, name) = (server.name.clone(), tool.spec.name.clone());
        Some(object(&made.arguments.to_string()).map(|it| Call::ServerTool { server, name, arguments: it.to_string() }))
    }

    pub(super) async fn use_server(&self, owner: &str, name: &str, arguments: &str) -> Performed {
        let mut all = offered(&self.gate.settings, self.is_task());
        let (_, server, tool) = all
            .find(|(_, server, tool)| server.name == owner && tool.spec.name == name)
            .ok_or(ToolError::NoSuchTool)?;
        let arguments = object(arguments)?;
        let words = words_in(&arguments, tool);
        // Set apart, so that a server which is named like a site is not taken for that site.
        let source = format!("{owner} (MCP)");
        self.gate.pass(Effect::Search { service: &source, query: &words }).await?;
        // A tool that only reads may still fetch what it is told to.
        for url in named_in(&words).filter(|url| tool.only_reads && is_web(url)) {
            self.gate.pass(Effect::Fetch(&url)).await?;
        }
        self.clear_use(owner, tool, &arguments).await?;

        let (transport, service) = (self.world.transport(), mcp::service(server));
        let known = self.sessions.borrow_mut().remove(owner);
        let session = match known {
            Some(session) => session,
            None => Session::with(transport, server).await?,
        };
        self.has_acted.set(true);
        let fence = self.fence();
        let text = match session.call(transport, &service, name, &arguments).await {
            Ok(text) => text,
            Err(error) => return Ok(self.server_failure(source, tool, error)),
        };
        self.sessions.borrow_mut().insert(owner.to_owned(), session);
        let kept = tokens::clip(&text, self.room.get().for_part());
        let rest = if kept.len() < text.len() { "\n[The rest was cut off. Ask for less.]" } else { "" };
        Ok(outcome(ModelInput {
            text: fence.block(kept) + rest,
            folded: Some("[An old result was shortened.]".to_owned()),
            private_to: vec![source],
            ..ModelInput::default()
        }))
    }

    /// Its words are the server's, and may be as private as a result.
    fn server_failure(&self, source: String, tool: &OutsideTool, error: WebError) -> Outcome {
        let is_unanswered = matches!(error, WebError::TimedOut { .. } | WebError::Unreachable { .. });
        let doubt = if is_unanswered && !tool.only_reads { MAY_HAVE_HAPPENED } else { "" };
        let text = format!("Error: {}{doubt}", self.fence().inline(&error.to_string()));
        let for_model = ModelInput { text, private_to: vec![source], ..ModelInput::default() };
        Outcome { error: Some(error.to_string()), problem: Some(error.into()), ..outcome(for_model) }
    }

    pub(super) async fn use_page_tool(&self, name: String, arguments: Option<&str>) -> Performed {
        let arguments = object(arguments.unwrap_or("{}"))?;
        let seen = self.capture().await?;
        let tool = seen.tools.iter().find(|it| it.spec.name == name);
        let (tool, page) = (tool.ok_or(ToolError::NoSuchTool)?, seen.state.url.parse().or(Err(TabError::Stale))?);
        self.gate.pass(Effect::Write { to: &page, text: &words_in(&arguments, tool) }).await?;
        self.gate.pass(Effect::Choose { page: &page, control: &name }).await?;
        self.clear_use(&site_of(&page), tool, &arguments).await?;
        self.act(seen.tab, &Action::PageTool { page, name, arguments }).await
    }

    async fn clear_use(&self, owner: &str, tool: &OutsideTool, arguments: &Value) -> Result<(), ToolError> {
        if tool.only_reads {
            return Ok(());
        }
        self.gate.pass(Effect::Tool { owner, name: &tool.spec.name, arguments: &format!("{arguments:#}") }).await
    }
}

fn object(arguments: &str) -> Result<Value, ToolError> {
    match serde_json::from_str(arguments) {
        Ok(Value::Null) => Ok(Value::Object(Default::default())),
        Ok(object @ Value::Object(_)) => Ok(object),
        _ => Err(BadCall::NotAnObject.into()),
    }
}

/// All that the model chose, which is everything but the names in the tool's schema.
fn words_in(arguments: &Value, tool: &OutsideTool) -> String {
    let words =
        |value: &Value| value.as_str().map_or_else(|| value.to_string().replace(['"', ','], " "), str::to_owned);
    let chosen = |(name, value): (&String, &Value)| {
        let own_name = tool.spec.parameters["properties"].get(name).is_none().then(|| name.clone());
        own_name.into_iter().chain((!value.is_boolean()).then(|| words(value)))
    };
    arguments.as_object().into_iter().flatten().flat_map(chosen).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn servers_whose_names_are_not_ascii_keep_their_tools_apart() {
        let tools = Vec::from_iter(mcp::tool_of(&json!({"name": "find", "description": "Finds."})));
        let server = |name: &str| ToolServer { name: name.into(), tools: tools.clone(), ..ToolServer::default() };
        let settings =
            Settings { tool_servers: ["メモ", "日記", "Notes"].map(server).into(), ..Settings::default() };
        let told: Vec<_> = specs(&settings, true).map(|spec| format!("{}: {}", spec.name, spec.description)).collect();
        assert_eq!(
            told,
            ["mcp____find: find of メモ. Finds.", "mcp____find_2: find of 日記. Finds.", "mcp_Notes_find: Finds."]
        );
    }
}
