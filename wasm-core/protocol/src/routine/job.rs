//! What the journal keeps of recording a routine, and of running one.

use std::fmt;

use serde::{Deserialize, Serialize};
use url::Url;

use super::{Inputs, Routine, Step};

/// A call as a routine would repeat it, noted while its page was at hand.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Trace {
    /// It has no inputs yet. `None` for a call that takes a model to repeat.
    pub step: Option<Step>,
    /// The user's own words, as the page has them, that singled out its elements.
    pub picks: Vec<String>,
    /// Digests of the page before and after it.
    pub views: [u32; 2],
    /// The page neither changed nor asked its server for anything.
    pub is_idle: bool,
}

/// A routine to be run, once for each row.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Job {
    pub routine: Routine,
    pub start: Url,
    /// The user has given `start`, or the routine holds its site.
    pub is_start_allowed: bool,
    /// Placeholders stand for secrets.
    pub rows: Vec<Inputs>,
    /// The rows that an earlier run has dealt with.
    pub settled: Vec<RowEnd>,
    pub caller: Caller,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Caller {
    User,
    Schedule,
    /// Another program's model, which the routine's approvals were not given to.
    Program,
}

/// How far a job has come.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mark {
    /// Another program's calls from here on are for this request, and may be saved as a routine.
    Recording(String),
    /// The next `Intent` is this step's. Both count from 0.
    Step {
        row: usize,
        step: usize,
    },
    /// The run has paused, with all steps before this one done.
    Before {
        row: usize,
        step: usize,
    },
    /// The model takes over this row.
    Repairing(usize, Stuck),
    /// The routine as the model has mended it.
    Repaired(Box<Routine>),
    Row(RowEnd),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RowEnd {
    pub row: usize,
    /// What the page said last, if the row was done.
    pub result: Result<String, Stuck>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Stuck {
    /// Counts from 0. `None` is the opening of the first page.
    pub step: Option<usize>,
    pub action: String,
    pub why: Why,
    /// The step itself was carried out, or may have been.
    pub has_acted: bool,
    /// Something has been done for this row that must not be done twice.
    pub has_effects: bool,
}

#[derive(Debug, Clone, PartialEq, thiserror::Error, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Why {
    #[error("no element on the page fits")]
    Missing,
    #[error("more than one element on the page fits")]
    Ambiguous,
    #[error("it was done, but did not have the effect that was recorded")]
    NoEffect,
    #[error("it was done, and the page said: {0}")]
    Complaint(String),
    #[error("the page no longer shows \"{0}\", which a later step copies")]
    Outdated(String),
    #[error("it needs the secret \"{0}\", which is never stored")]
    NoSecret(String),
    #[error("it was not allowed")]
    Denied,
    #[error("the run was cut short there")]
    Interrupted,
    #[error("{0}")]
    Failed(String),
}

impl RowEnd {
    /// Whether running the row again could do something twice.
    pub fn is_settled(&self) -> bool {
        self.result.as_ref().err().is_none_or(|stuck| stuck.has_effects)
    }
}

impl fmt::Display for Stuck {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { step, action, why, .. } = self;
        match step {
            Some(step) => write!(formatter, "step {} ({action}): {why}", step + 1),
            None => write!(formatter, "the start ({action}): {why}"),
        }
    }
}
