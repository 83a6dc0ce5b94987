//! The routines and watches that a browser keeps, with what the user has allowed each.

use serde::{Deserialize, Serialize};
use url::Url;

use super::{Caller, Condition, Finding, Inputs, Routine, Schedule, Watch};
use crate::journal::{Card, ChatId};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Saved {
    pub id: String,
    pub chore: Chore,
    pub schedule: Option<Schedule>,
    /// Milliseconds since 1970.
    pub due: Option<u64>,
    pub last: Option<LastRun>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Chore {
    Routine(Routine, Grants),
    Watch(Watch),
    /// The stored text, which could not be read.
    Damaged(String),
}

/// They stay in this browser. A routine's file has none.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Grants {
    pub sites: Vec<String>,
    pub approvals: Vec<Approval>,
}

/// A card that the user allowed at one step. Its texts may have inputs in them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Approval {
    pub step: usize,
    pub card: Card,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LastRun {
    pub at: u64,
    pub result: LastResult,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LastResult {
    Replay { chat: ChatId, success: bool },
    Check(Finding),
}

/// Each is answered with `Response::Routines`, which holds the one that it is about unless its comment says otherwise.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LibraryCommand {
    /// All of them.
    List,
    /// What `Keep` would store.
    Preview(ChatId),
    /// Saves the chat's last task. For a replay, that adds what the user has allowed during it.
    Keep {
        chat: ChatId,
        name: Option<String>,
    },
    /// A routine's file. One that is `replacing` another keeps the approvals of the steps that are unchanged.
    Import {
        text: String,
        replacing: Option<String>,
    },
    Watch {
        url: Url,
        words: String,
        condition: Condition,
        schedule: Schedule,
    },
    /// Checks a watch now.
    Check(String),
    Schedule {
        id: String,
        schedule: Option<Schedule>,
    },
    Remove(String),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Replay {
    pub routine: Routine,
    /// In place of the routine's own.
    pub start: Option<Url>,
    /// At least one. An input that a row leaves out has its recorded value.
    pub rows: Vec<Inputs>,
    /// If the chat's last job left rows undone, those that it dealt with are passed over.
    pub resumes: bool,
    pub caller: Caller,
}

impl Saved {
    pub fn name(&self) -> String {
        match &self.chore {
            Chore::Routine(routine, _) => routine.name.clone(),
            Chore::Watch(watch) if watch.words.is_empty() => watch.anchor.title.clone(),
            Chore::Watch(watch) => format!("{}: {}", watch.anchor.title, watch.words),
            Chore::Damaged(_) => self.id.clone(),
        }
    }

    pub fn routine(&self) -> Option<&Routine> {
        if let Chore::Routine(routine, _) = &self.chore { Some(routine) } else { None }
    }
}
