//! The tools as the model is told of them. Every word here is paid for at every step.

use gannet_llm::ToolSpec;
use serde_json::{Map, Value, json};

/// What decides which tools there are.
#[derive(Debug, Clone, Copy)]
pub struct Offer {
    pub task: bool,
    pub web: bool,
    pub vision: bool,
    /// The user has attached a tab or a file to this chat.
    pub attachments: bool,
}

impl Offer {
    pub fn tools(self) -> Vec<ToolSpec> {
        let has_pages = self.web || self.task || self.attachments;
        let page = || {
            let url = self.web.then(|| text("url?", "Loaded without the user's logins"));
            url.into_iter().chain([of_type("integer", "tab?", "A tab's id, instead")])
        };
        let mut tools = Vec::new();
        if self.web {
            tools.push(tool("web_search", "Search the web.", [text("query", "")]));
        }
        if has_pages {
            let file = (self.attachments || self.task).then(|| text("file?", "An attached or downloaded file's name"));
            let parameters = page().chain(file).chain(paging());
            tools.push(tool("read_page", "Read a page or PDF as Markdown. Part 1 has the outline.", parameters));
        }
        if has_pages && self.vision {
            tools.push(tool("look", "See one screen of a page, when its text is not enough.", page()));
        }
        if self.web {
            tools.push(tool("save_image", "Fetch an image and show it to the user.", [text("url", "")]));
        }
        if self.task {
            tools.extend(task_tools());
        }
        tools
    }
}

/// The names of all the arguments that a tool can have.
pub fn parameters_of(tool: &str) -> Vec<String> {
    let tools = Offer { task: true, web: true, vision: true, attachments: true }.tools();
    let properties = tools.iter().find(|spec| spec.name == tool).and_then(|it| it.parameters["properties"].as_object());
    properties.into_iter().flat_map(Map::keys).cloned().collect()
}

fn task_tools() -> [ToolSpec; 16] {
    let element = || text("ref", "");
    let commits = || flag("consequential?", "True if this pays, sends, publishes or deletes");
    let number = |name| of_type("number", name, "");
    let place = || [text("ref?", ""), number("x?"), number("y?")].into_iter();
    let manner = [
        of_type("integer", "count?", ""),
        one_of("button?", &["left", "right", "middle"]),
        text("modifiers?", "Such as Control+Shift"),
        commits(),
    ];
    let directions = ["up", "down", "left", "right", "top", "bottom"];
    [
        tool("observe", "A fresh snapshot of the current tab. `find` gives plain text a ref too.", paging()),
        tool("navigate", "Go to an address.", [text("url", "Or back, forward, reload")]),
        tool(
            "click",
            "Click. x, y are pixels from ref's top left, or with no ref in the last picture. On another site's frame, asks into it.",
            place().chain(manner),
        ),
        tool("hover", "Move the pointer.", place()),
        tool(
            "type",
            "Replace a field's, editor's or slider's value. Dates are YYYY-MM-DD. For a file input, give attached files' names, one a line.",
            [element(), text("text", ""), flag("submit?", "Then press Enter"), commits()],
        ),
        tool("select", "Open any dropdown or menu, and choose from it.", [element(), text("option", "Its label")]),
        tool("press", "Press a key.", [text("key", "Such as Enter or Control+A"), text("ref?", ""), commits()]),
        tool("scroll", "Scroll the page, or the area at ref.", [one_of("direction", &directions), text("ref?", "")]),
        tool(
            "drag",
            "Drag. to_x, to_y are measured from `to`, or else as x, y are.",
            place().chain([text("to?", "A ref"), number("to_x?"), number("to_y?")]),
        ),
        tool("dialog", "Answer the page's confirm or prompt.", [flag("accept", ""), text("text?", "")]),
        tool(
            "tab",
            "Manage this task's tabs.",
            [one_of("action", &["list", "open", "switch", "close"]), of_type("integer", "id?", ""), text("url?", "")],
        ),
        tool("wait", "Wait for text to appear, or for a change.", [text("text?", ""), number("seconds?")]),
        tool("extract", "The current tab's passages and tables that match, as Markdown.", [text("query", "")]),
        tool("note", "Add to your scratchpad, which outlasts old results. Be brief.", [text("text", "")]),
        tool(
            "ask_user",
            "Ask the user, and wait.",
            [text("question", ""), flag("handover?", "True if they are to act in the tab: a login, a CAPTCHA")],
        ),
        tool("done", "End the task.", [text("answer", "For the user, in Markdown"), flag("success", "")]),
    ]
}

/// A name, which ends in `?` if it is optional, and a schema.
type Parameter = (&'static str, Value);

fn paging() -> [Parameter; 2] {
    [of_type("integer", "part?", ""), text("find?", "Words to look for in the whole page")]
}

fn tool(name: &str, description: &str, parameters: impl IntoIterator<Item = Parameter>) -> ToolSpec {
    let (mut properties, mut required) = (Map::new(), Vec::new());
    for (name, schema) in parameters {
        required.extend((!name.ends_with('?')).then_some(name));
        properties.insert(name.trim_end_matches('?').to_owned(), schema);
    }
    let parameters = json!({"type": "object", "properties": properties, "required": required});
    ToolSpec { name: name.to_owned(), description: description.to_owned(), parameters }
}

fn of_type(kind: &str, name: &'static str, description: &str) -> Parameter {
    (
        name,
        if description.is_empty() { json!({"type": kind}) } else { json!({"type": kind, "description": description}) },
    )
}

fn text(name: &'static str, description: &str) -> Parameter {
    of_type("string", name, description)
}

fn flag(name: &'static str, description: &str) -> Parameter {
    of_type("boolean", name, description)
}

fn one_of(name: &'static str, values: &[&str]) -> Parameter {
    (name, json!({"type": "string", "enum": values}))
}
