//! The user's browser. It decides nothing: the policy has been asked before any of this is called.

use std::time::Duration;

use gannet_llm::Blob;
use gannet_page::{Document, Handle, Reading};
use gannet_protocol::{
    link::File,
    tab::{Tab, TabError, TabId},
};
use url::Url;

pub trait Tabs {
    /// The active tab of this window first. Gannet's own pages are left out.
    async fn list(&self) -> Vec<Tab>;
    async fn get(&self, tab: TabId) -> Result<Tab, TabError>;
    /// Opens a tab for a task, without taking the user's focus, and waits for its page.
    async fn open(&self, url: &Url) -> Result<Tab, TabError>;
    /// Opens a tab in front, and waits for its page. Only for one that the user asked to open.
    async fn show(&self, url: &Url) -> Result<Tab, TabError>;
    async fn close(&self, tab: TabId) -> Result<(), TabError>;

    /// The live page. A frame that `may_enter` refuses is left as one line.
    async fn capture(&self, tab: TabId, may_enter: &dyn Fn(&Url) -> bool) -> Result<Document, TabError>;
    /// The reader's view of the same, or of the PDF that the tab shows.
    async fn read(&self, tab: TabId, may_enter: &dyn Fn(&Url) -> bool) -> Result<Reading, TabError>;
    /// One screen, with secret fields, and the frames that `may_enter` refuses, masked.
    async fn screenshot(&self, tab: TabId, may_enter: &dyn Fn(&Url) -> bool) -> Result<Blob, TabError>;
    /// Reads a PDF or a text file that the user attached.
    async fn read_file(&self, file: &File) -> Result<Reading, TabError>;

    /// What the policy needs to know about an element, or about the one that has the focus.
    async fn inspect(&self, tab: TabId, element: Option<Handle>) -> Result<Target, TabError>;
    /// Acts, then waits for the page's reaction.
    async fn act(&self, tab: TabId, action: &Action) -> Result<Reaction, TabError>;
    /// The task is over: detaches the debugger, and undoes all that was put into the page.
    async fn release(&self, tab: TabId);
}

#[derive(Debug, Clone, PartialEq)]
pub enum Action {
    Go(Url),
    Back,
    Forward,
    Reload,
    Click(Handle),
    Hover(Handle),
    Type {
        element: Handle,
        text: String,
        submit: bool,
    },
    Upload {
        element: Handle,
        files: Vec<File>,
    },
    Select {
        element: Handle,
        option: String,
    },
    /// `key` is as the model wrote it: `Enter`, `a`, `Control+A`.
    Press {
        element: Option<Handle>,
        key: String,
    },
    Scroll {
        element: Option<Handle>,
        direction: Direction,
    },
    Drag {
        element: Handle,
        to: Handle,
    },
    Dialog {
        accept: bool,
        text: Option<String>,
    },
    /// Waits until the page has changed and settled, for this long at most. May return sooner.
    AwaitChange(Duration),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Up,
    Down,
    Left,
    Right,
    Top,
    Bottom,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Reaction {
    /// Tabs that the action opened, loaded.
    pub opened: Vec<Tab>,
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

#[derive(Debug, Clone, Default, PartialEq, serde::Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Target {
    /// The address of its document. For `srcdoc` and `about:blank`, that of the one that made it.
    pub frame_url: Option<Url>,
    /// Its visible text or label.
    pub label: String,
    pub kind: TargetKind,
    /// Where the link that it is in leads, or what the frame that it is shows.
    pub leads_to: Option<Url>,
    pub form: Option<Form>,
    /// The field inside it that typing would reach, if it is not one itself.
    pub field: Option<Box<Target>>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum TargetKind {
    Link,
    /// A button that submits its form.
    Submit,
    /// A checkbox, radio button, switch, select, option or tab.
    Choice,
    /// One line of text, in which Enter submits.
    Field,
    /// A text area or a rich editor.
    Editor,
    /// A password, one-time-code or card field.
    Secret,
    FileInput,
    Frame,
    #[default]
    Other,
}

#[derive(Debug, Clone, Default, PartialEq, serde::Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Form {
    pub posts: bool,
    pub action: Option<Url>,
    /// The label of its default button.
    pub submit_label: String,
    /// Its visible fields.
    pub fields: Vec<Field>,
}

#[derive(Debug, Clone, Default, PartialEq, serde::Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Field {
    pub label: String,
    /// An input's `type`, or `textarea`, `select`, `card` or `one-time-code`.
    pub kind: String,
    /// Empty for a secret.
    pub value: String,
}
