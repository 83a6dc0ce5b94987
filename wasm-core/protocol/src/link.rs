//! How an interface talks to the agent: it sends commands and receives events.
//!
//! The sidebar, the popup, the command line, the MCP server and the Web UI all use this alone.

use gannet_llm::{Blob, Delta, Endpoint, Listed};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    host::HostState,
    journal::{Answer, ChatId, ChatSummary, Ending, Entry, Mode},
    problem::Problem,
    routine::{LibraryCommand, Replay, Saved},
    settings::{OutsideTool, Settings, ToolServer},
    tab::{Tab, WindowId},
    web::{SearchService, WebProgress},
};

/// Where `gannet serve` puts the Web UI, on any host, so that the agent knows it and keeps out.
pub const WEB_UI_PATH: &str = "/gannet-ui/";

/// Each command is answered once, with the [`Response`] that its comment names, or else `Done`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
pub enum Command {
    /// Starts a run, creating the chat if need be, or steers the run under way. Answered as soon
    /// as the draft is safe. `replacing` is the index of an earlier message: "Edit" and "Retry".
    Send {
        chat: ChatId,
        draft: Draft,
        replacing: Option<usize>,
    },
    /// Goes on after a pause, a budget, a failure or an interruption.
    Continue(ChatId),
    /// Ends the run after the step under way.
    Pause(ChatId),
    /// Ends the run at once.
    Stop(ChatId),
    /// `card` is its index in the journal, so that a late answer from another window meets no later card.
    Answer {
        chat: ChatId,
        card: usize,
        answer: Answer,
    },

    /// → `Runs`
    Runs,
    /// Says which chat this view shows, which then needs no badge or notification.
    Watch(Option<ChatId>),
    /// → `Draft` that was left in the box.
    Draft,
    /// Files that another window attached stay in it, so those that this one has removed are named.
    SaveDraft {
        draft: Draft,
        removed: Vec<File>,
    },
    /// Fails if this file is neither a whole picture nor readable as text.
    CheckFile(File),
    /// → `Text`: what the engine has done of late, for a bug report.
    Log,

    /// → `Chat`
    Open(ChatId),
    /// → `Chats` that match these words, or all of them, newest first.
    History(String),
    Rename {
        chat: ChatId,
        title: String,
    },
    Delete(ChatId),
    /// → `Text`
    Export {
        chats: Vec<ChatId>,
        format: ExportFormat,
    },
    /// → `Chats` that were added.
    Import(String),
    /// → `Blob`
    Blob {
        chat: ChatId,
        id: String,
    },

    /// → `Settings`
    Settings,
    SaveSettings(Box<Settings>),
    /// Uses these settings for this client, without storing them. Its runs then end when it leaves.
    Override {
        settings: Box<Settings>,
        allow_cards: bool,
    },
    /// Puts these in force in every page of the browser until it restarts, without storing them.
    LendSettings {
        settings: Box<Settings>,
        allow_cards: bool,
    },
    /// → `Models`
    ListModels(Endpoint),
    /// → `Endpoints` holding this one, tidied and with what the server says about its limits.
    TestModel(Endpoint),
    /// → `Endpoints`, as for `TestModel`, once the user has signed in to its provider in a new tab.
    Authorize(Endpoint),
    TestSearch(SearchService),
    /// → `Tools` that it has.
    TestTools(ToolServer),
    /// → `Host`, after trying to connect.
    CheckHost,

    /// → `Tabs`: the active one of this window first, or of the window that last had the focus.
    Tabs(Option<WindowId>),
    /// → `Tabs` holding the new one, once it has loaded. For an address that the user gave.
    OpenTab(String),
    /// Says that the user is signing in to this site, or is done. No run starts meanwhile.
    SignIn(Option<String>),
    /// → `Text`: that site, or nothing.
    SigningIn,

    Library(LibraryCommand),
    /// Starts a routine in this chat. Answered as soon as it has begun.
    Replay {
        chat: ChatId,
        replay: Box<Replay>,
    },

    /// Says what the `CallTool`s that follow are for, so that they can be saved as a routine.
    Record {
        chat: ChatId,
        request: String,
    },
    /// → `ToolResult`. Runs one tool under the policy, as a step of this chat.
    CallTool {
        chat: ChatId,
        name: String,
        arguments: Value,
    },
}

/// A run that is under way, or that has ended while no view showed it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct RunSummary {
    pub chat: ChatId,
    pub title: String,
    pub state: RunState,
    /// A view shows it, or a command follows it.
    pub is_watched: bool,
}

/// In rising order of how much it needs the user.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RunState {
    Done,
    /// It ended without the answer or the result that was asked for.
    Unfinished,
    Running,
    /// At the card that has this index in the journal.
    Waiting(usize),
}

impl RunState {
    pub fn is_under_way(self) -> bool {
        self >= Self::Running
    }
}

/// A message that has not been sent yet.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Draft {
    pub mode: Mode,
    pub text: String,
    pub tabs: Vec<Tab>,
    pub files: Vec<File>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct File {
    pub name: String,
    pub content: Blob,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ExportFormat {
    Markdown,
    Json,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Response {
    Done,
    /// A journal that does not close with `Ended` and is not `running` was interrupted.
    Chat {
        summary: ChatSummary,
        entries: Vec<Entry>,
        running: bool,
        /// The words so far of the reply under way.
        streamed: String,
    },
    Chats(Vec<ChatSummary>),
    Text(String),
    Blob(Blob),
    Settings(Box<Settings>),
    Models(Vec<Listed>),
    Endpoints(Vec<Endpoint>),
    Tools(Vec<OutsideTool>),
    Host(HostState),
    Tabs(Vec<Tab>),
    Runs(Vec<RunSummary>),
    Draft(Draft),
    Routines(Vec<Saved>),
    ToolResult {
        text: String,
        images: Vec<Blob>,
        table: Option<gannet_page::records::Table>,
        failed: bool,
    },
}

pub type Responded = Result<Response, Problem>;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    /// Every run closes with an `Ended` entry, which is sent even if it could not be stored.
    Appended {
        chat: ChatId,
        index: usize,
        entry: Box<Entry>,
    },
    /// More of the reply under way. Its `Reply` entry then replaces what has streamed.
    Streamed {
        chat: ChatId,
        delta: Delta,
    },
    /// For the status line, until the next entry.
    Waiting {
        chat: ChatId,
        progress: WebProgress,
    },
    Titled {
        chat: ChatId,
        title: String,
    },
    Deleted(ChatId),
    Runs(Vec<RunSummary>),
    SettingsChanged,
    Host(HostState),
    SigningIn(Option<String>),
    LibraryChanged,
    /// A scheduled routine has failed, or a watch has news. The user is to be notified.
    Alert {
        chat: ChatId,
        title: String,
        ending: Ending,
    },
}

impl Event {
    /// The chat that it is about. Every client hears of every chat.
    pub fn chat(&self) -> Option<&ChatId> {
        match self {
            Self::Appended { chat, .. } | Self::Streamed { chat, .. } | Self::Waiting { chat, .. } => Some(chat),
            Self::Titled { chat, .. } | Self::Deleted(chat) => Some(chat),
            Self::Runs(_)
            | Self::SettingsChanged
            | Self::Host(_)
            | Self::SigningIn(_)
            | Self::LibraryChanged
            | Self::Alert { .. } => None,
        }
    }
}
