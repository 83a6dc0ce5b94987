//! A conversation, as the append-only list of what happened in it.
//!
//! The timeline, the model's context and resuming are all projections of this list. It is a stored
//! format: add variants and defaulted fields freely, but change nothing without a migration.

use std::sync::Arc;

use gannet_llm::Reply;
use gannet_page::Reading;
use serde::{Deserialize, Serialize};

pub use crate::intent::{Intent, Step};
use crate::{
    download::Download,
    problem::Problem,
    routine::{Finding, Job, Mark, Trace},
    tab::Tab,
};

pub const FORMAT_VERSION: u32 = 1;

/// Made by whoever starts the chat: any text that is unique.
pub type ChatId = String;

/// A chat's line in the history.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ChatSummary {
    pub id: ChatId,
    pub version: u32,
    pub title: String,
    /// Milliseconds since 1970.
    pub updated: u64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// Milliseconds since 1970.
    pub at: u64,
    pub record: Record,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(clippy::large_enum_variant, reason = "the largest, an outcome, is also among the most common")]
pub enum Record {
    /// Starts a run, or steers the one under way.
    Message(Message),
    /// A page that "Read this page" read, for the sidebar's reader.
    Page(Box<Reading>),
    /// Something that the model is told and the user is not shown.
    Briefing(ModelInput),
    Reply {
        reply: Reply,
        /// How long the journal was at the request. A later message came during the reply.
        asked: usize,
    },
    /// The addresses in the answer that follows which the model had seen verbatim. Only those are shown as links.
    Vouched(Vec<String>),
    /// The provider would not take the chat's pictures. Those before this are sent no more.
    PicturesRefused,
    /// Written before a call runs. Without a later `Outcome`, the outcome is unknown.
    Intent(Intent),
    Outcome(Outcome),
    /// The run waits for an `Answer`. An `Ended` withdraws the card.
    Card(Card),
    Answer(Answer),
    /// Shrinks what the model was told earlier. The latest fold includes those before it.
    Fold(Fold),
    /// Takes back the entry at this index and all that follow: "Edit" and "Retry". They stand again if the
    /// run then ends with nothing in their place.
    Rewind(usize),
    Mark(Mark),
    /// The user pressed "Continue".
    Resumed,
    /// The browser stopped the engine in mid-run, and the next one has taken the run up.
    Restarted,
    Ended(Ending),
    /// Stands in for a record that could not be read, so that the others keep their places.
    Damaged,
}

impl Record {
    /// What the user or the model said here, for searching the history.
    pub fn words(&self) -> Option<&str> {
        match self {
            Self::Message(Message { text, .. })
            | Self::Reply { reply: Reply { text, .. }, .. }
            | Self::Answer(Answer::Text(text))
            | Self::Ended(Ending::Done { answer: text, .. }) => Some(text),
            _ => None,
        }
    }

    /// What the model was told here.
    pub fn for_model(&self) -> Option<&ModelInput> {
        match self {
            Self::Briefing(for_model) | Self::Outcome(Outcome { for_model, .. }) => Some(for_model),
            _ => None,
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Message {
    pub mode: Mode,
    /// May be empty for `Mode::Read`, which then asks for a summary.
    pub text: String,
    /// The tabs that the model may see. A task starts in the first, and `Mode::Read` reads it.
    pub tabs: Vec<Tab>,
    pub files: Vec<Stored>,
    /// The routine that it starts. It has no text then, since a routine's words are not the user's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub job: Option<Arc<Job>>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    #[default]
    Chat,
    Read,
    Task,
}

/// A picture or file that is kept beside the journal, and deleted with it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stored {
    /// Unique within its chat.
    pub id: String,
    pub name: String,
    pub media_type: String,
}

/// Text for the model.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ModelInput {
    pub text: String,
    /// The one line that is left of it after a fold. Without one, it stays whole.
    pub folded: Option<String>,
    /// Pictures that go with it, until the run ends.
    pub pictures: Vec<Stored>,
    /// The sites whose signed-in content it holds.
    pub private_to: Vec<String>,
    pub sources: Vec<Source>,
    /// Where the task stood afterwards, for resuming. Only a snapshot has one.
    pub place: Option<Place>,
    /// The files that the action downloaded.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub downloads: Vec<Download>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Place {
    /// The task's tabs, the current one last.
    pub tabs: Vec<Tab>,
    /// The first ref that has not been handed out.
    pub next_ref: u32,
}

/// A page that was really retrieved. The model cites it as `[number]`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    pub number: usize,
    pub title: String,
    pub url: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Outcome {
    pub call: String,
    #[serde(rename = "told")]
    pub for_model: ModelInput,
    /// Why the call failed, if it did.
    pub error: Option<String>,
    /// The same cause, where the sidebar has words or a remedy of its own for it.
    pub problem: Option<Problem>,
    /// Or else its kind, where the words of `error` are only for the model.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slip: Option<Slip>,
    pub millis: u64,
    /// The page before and after an action.
    pub change: Option<(PageState, PageState)>,
    /// A screenshot or saved image, to show under the answer.
    pub picture: Option<Stored>,
    /// A list that was gathered for the user.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub table: Option<gannet_page::records::Table>,
    /// The table's addresses could be of the model's own writing.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub may_echo: bool,
    /// What a built-in search spent.
    pub spent: Option<Spent>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trace: Option<Box<Trace>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Slip {
    BadCall,
    Gone,
    NotAttached,
    NeverAppeared,
    Skipped,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Spent {
    pub usage: gannet_llm::Usage,
    pub cost: Option<f64>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PageState {
    pub url: String,
    pub title: String,
    /// Characters of visible content.
    pub size: usize,
}

/// A question to the user. Only `Question` holds the model's words.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Card {
    /// The task wants to read or act on another site in the user's browser.
    Site {
        site: String,
        url: String,
    },
    /// `text`, typed or part of an address, could carry what was read on `from` to `to`.
    Transfer {
        from: Vec<String>,
        to: String,
        text: String,
    },
    /// The control seems to pay, send, publish or delete. Worded from the page.
    Consequence {
        site: String,
        control: String,
        fields: Vec<(String, String)>,
        /// The texts beside it that name a sum of money.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        amounts: Vec<String>,
    },
    /// `text`, which holds what only a signed-in page or a file has said, would go where others can read it.
    Publish {
        site: String,
        field: String,
        text: String,
    },
    /// The model wants to fill in a password, code or card field with text that the user did not give.
    Secret {
        site: String,
        field: String,
        /// The user did give it, but not for this site.
        #[serde(default)]
        is_given: bool,
    },
    Look {
        url: String,
        signed_in: bool,
    },
    /// The model wants this page checked on a schedule, from now on.
    Watch {
        url: String,
        words: String,
    },
    /// A tool of an MCP server or a page, which does more than read.
    Tool {
        /// The server's name, or the page's site.
        owner: String,
        name: String,
        arguments: String,
    },
    Question {
        question: String,
    },
    /// A PDF is locked. The answer is never recorded.
    Password {
        file: String,
        was_wrong: bool,
    },
    /// The user signs in or solves a CAPTCHA, then presses "Continue".
    Handover {
        request: String,
        url: String,
    },
}

/// Among a `Transfer`'s sources, stands for what the user has written.
pub const OWN_WORDS: &str = "your messages";
/// And this for the facts that the user has had Gannet keep.
pub const MEMORY: &str = "your memory";

impl Card {
    pub fn takes_text(&self) -> bool {
        matches!(self, Self::Question { .. } | Self::Handover { .. } | Self::Password { .. })
    }

    /// The buttons to offer.
    pub fn choices(&self) -> &'static [Answer] {
        use Answer::{Always, Deny, Once, ThisChat};
        match self {
            Self::Site { .. } => &[Once, ThisChat, Always, Deny],
            Self::Transfer { .. } => &[ThisChat, Deny],
            Self::Look { .. } => &[Once, ThisChat, Deny],
            Self::Consequence { .. }
            | Self::Publish { .. }
            | Self::Secret { .. }
            | Self::Watch { .. }
            | Self::Tool { .. }
            | Self::Handover { .. } => &[Once, Deny],
            Self::Password { .. } => &[Deny],
            Self::Question { .. } => &[],
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    Once,
    ThisChat,
    Always,
    Deny,
    Text(String),
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Fold {
    pub snapshots_before: usize,
    pub readings_before: usize,
    /// Turns before this index are left out altogether, to fit a small context.
    pub dropped_before: usize,
    /// The scratchpad, restated.
    pub recap: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// The last reply is the answer.
    Answered,
    /// "Read this page" had no model to ask, so the page itself is the answer.
    PageShown,
    /// The model called `done`.
    Done {
        answer: String,
        success: bool,
    },
    /// A routine has been run for this many rows, of which `done` were done.
    Replayed {
        done: usize,
        rows: usize,
    },
    /// A watch has something to tell of this page.
    Watched {
        url: String,
        finding: Finding,
    },
    /// A budget ran out. `found` is what the task has to show so far.
    OutOfBudget {
        limit: Limit,
        found: String,
    },
    CutOff,
    Refused,
    Paused,
    Stopped,
    Failed(Problem),
}

impl Ending {
    pub fn is_success(&self) -> bool {
        match self {
            Self::Answered | Self::PageShown | Self::Done { success: true, .. } => true,
            Self::Replayed { done, rows } => done == rows,
            Self::Watched { finding, .. } => !matches!(finding, Finding::Unreadable(_)),
            _ => false,
        }
    }

    /// Whether it may have come before the model said anything.
    pub fn is_abrupt(&self) -> bool {
        matches!(self, Self::Paused | Self::Stopped | Self::Failed(_))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Limit {
    Steps(u32),
    Cost(f64),
    /// The same limit, reached at the price that is assumed where the model's is unknown.
    AssumedCost(f64),
}

/// The entries that no `Rewind` has taken back, with their indexes.
pub fn standing(entries: &[Entry]) -> Vec<(usize, &Entry)> {
    let mut kept: Vec<(usize, &Entry)> = Vec::with_capacity(entries.len());
    // What the last `Rewind` took, until something has replaced it.
    let (mut taken, mut has_message) = (Vec::new(), false);
    for (index, entry) in entries.iter().enumerate() {
        match &entry.record {
            Record::Rewind(to) => {
                taken = kept.split_off(kept.partition_point(|(index, _)| index < to));
                has_message = false;
                continue;
            }
            Record::Message(_) => has_message = !taken.is_empty(),
            Record::Ended(ending) if ending.is_abrupt() && has_message => {
                kept.append(&mut taken);
                kept.sort_by_key(|&(index, _)| index);
            }
            Record::Ended(ending) if ending.is_abrupt() => {}
            Record::Reply { reply, .. } if reply.calls.is_empty() => taken.clear(),
            Record::Intent(Intent { parsed: Some(call), .. }) if call.acts() => taken.clear(),
            Record::Ended(_) => taken.clear(),
            _ => {}
        }
        kept.push((index, entry));
    }
    kept
}
