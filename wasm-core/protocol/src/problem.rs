//! Everything that can go wrong in front of the user.

use gannet_llm::Failure;
use serde::{Deserialize, Serialize};

use crate::{routine::RoutineError, tab::TabError, web::WebError};

/// The messages here are English, for the command line. The sidebar words each variant itself.
#[derive(Debug, Clone, PartialEq, thiserror::Error, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
pub enum Problem {
    #[error(transparent)]
    Model(#[from] Failure),
    #[error(transparent)]
    Web(#[from] WebError),
    #[error(transparent)]
    Tab(#[from] TabError),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Routine(#[from] RoutineError),
    #[error("no model is set up. Add one under Models")]
    NoModel,
    #[error("the model sent an empty answer. Try again, or choose another model")]
    EmptyReply,
    #[error("an MCP client is using this chat. Close that client, or start a new chat")]
    RunningElsewhere,
    #[error("the browser stopped Gannet before it answered. Try again")]
    EngineStopped,
    #[error("not done, because the run was ended while its card was open")]
    EndedAtCard,
    #[error("someone is signing in to a site in this browser. Press \"Done\" in the Web UI first")]
    SigningIn,
    #[error("a chat or a task is under way. Let it finish or stop it, then sign in")]
    AgentAtWork,
    #[error("this seems to hold a password, and the memory goes to your model. Give it in the task that needs it")]
    SecretInMemory,
    #[error("this is not a Gannet export ({0}). Choose a file made by \"Export as JSON\"")]
    BadImport(String),
}

#[derive(Debug, Clone, PartialEq, thiserror::Error, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StoreError {
    #[error("the disk is full, so this could not be saved. Delete some chats, or free some space")]
    Full,
    #[error("this was saved by a newer Gannet, in format {0}. Update Gannet to open it")]
    Newer(u32),
    #[error("this is no longer stored. It may have been deleted in another window")]
    Missing,
    #[error("the browser's storage failed ({0}). Restart the browser, then try again")]
    Failed(String),
}
