//! Which of the tools a model is offered.

use gannet_llm::ToolSpec;
use gannet_protocol::call;

#[derive(Debug, Clone, Copy)]
pub struct Offer {
    pub task: bool,
    pub web: bool,
    pub search: bool,
    pub vision: bool,
    /// The user has attached a tab or a file to this chat.
    pub attachments: bool,
    /// The model is the user's own, and their memory holds facts.
    pub facts: bool,
}

impl Offer {
    pub const OVER_MCP: Self =
        Self { task: true, web: true, search: true, vision: true, attachments: false, facts: false };

    pub fn tools(self) -> Vec<ToolSpec> {
        let has_pages = self.web || self.task || self.attachments;
        let is_offered = |tool: &ToolSpec| match tool.name.as_str() {
            "web_search" => self.web && self.search,
            "save_image" => self.web,
            "read_page" | "table" => has_pages,
            "look" => has_pages && self.vision,
            "recall" => self.task && self.facts,
            _ => self.task,
        };
        call::specs().into_iter().filter(is_offered).map(|tool| self.narrow(tool)).collect()
    }

    /// Leaves out the kinds of page that there cannot be.
    fn narrow(self, mut tool: ToolSpec) -> ToolSpec {
        let is_first = tool.name == "read_page";
        let has_files = is_first && (self.attachments || self.task);
        let takes_page = matches!(tool.name.as_str(), "read_page" | "table" | "look");
        if let Some(parameters) = tool.parameters["properties"].as_object_mut().filter(|_| takes_page) {
            parameters.retain(|name, _| (name != "url" || self.web) && (name != "file" || has_files));
            // `read_page` has explained them.
            let repeats = parameters.values_mut().filter_map(|it| it.as_object_mut()).filter(|_| !is_first);
            repeats.for_each(|parameter| drop(parameter.remove("description")));
        }
        tool
    }
}
