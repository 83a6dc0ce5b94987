//! What came of an action, apart from what the page now shows.

use gannet_llm::Blob;
use gannet_protocol::{download::Download, tab::Tab};
use url::Url;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Reaction {
    /// Tabs that the action opened, loaded.
    pub opened: Vec<Tab>,
    /// The tab that has taken the place of one whose page was stuck, loaded.
    pub replacement: Option<Tab>,
    pub downloads: Vec<Download<Blob>>,
    /// A dialog that waits for `Action::Dialog`. The page cannot be captured meanwhile.
    pub dialog: Option<Dialog>,
    /// Alerts, and questions that were declined because the tab cannot hold one open.
    pub closed_dialogs: Vec<Dialog>,
    /// What the model should know about how it went. May quote the page.
    pub remarks: Vec<String>,
    /// The page has changed its markup or made a request, which a snapshot need not show.
    pub has_stirred: bool,
    /// A tool of the page's has given its result, which may be all that it does.
    pub has_result: bool,
    /// Nothing was done: the control had to be waited for, and may no longer be what the policy saw.
    pub was_put_off: bool,
}

impl Reaction {
    /// Adds what has happened since, but not the tabs that it has opened.
    pub fn add(&mut self, later: Self) {
        self.dialog = later.dialog;
        self.closed_dialogs.extend(later.closed_dialogs);
        self.remarks.extend(later.remarks);
        self.downloads.extend(later.downloads);
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Dialog {
    /// `alert`, `confirm`, `prompt` or `beforeunload`.
    pub kind: String,
    pub message: String,
    /// The frame that asks, or each that it may be.
    pub from: Vec<Url>,
}
