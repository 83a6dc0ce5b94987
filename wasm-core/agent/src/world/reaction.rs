//! What came of an action, apart from what the page now shows.

use gannet_llm::Blob;
use gannet_protocol::{download::Download, tab::Tab};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Reaction {
    /// Tabs that the action opened, loaded.
    pub opened: Vec<Tab>,
    /// The tab that has taken the place of one whose page was stuck, loaded.
    pub replacement: Option<Tab>,
    pub downloads: Vec<Download<Blob>>,
    /// A dialog that waits for `Action::Dialog`. The page cannot be captured meanwhile.
    pub dialog: Option<Dialog>,
    /// What the model should know about how it went. May quote the page.
    pub remarks: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Dialog {
    /// `alert`, `confirm`, `prompt` or `beforeunload`.
    pub kind: String,
    pub message: String,
}
