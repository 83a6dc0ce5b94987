//! Why a call failed. Every message ends with what the model can do about it.

use gannet_llm::Failure;
use gannet_page::Ref;
use gannet_protocol::{
    call::BadCall,
    download::Missing,
    journal::Slip,
    problem::{Problem, StoreError},
    tab::TabError,
    web::WebError,
};

use super::batch::Halt;
use crate::{fence::Fence, policy::Refusal};

#[derive(Debug, Clone, thiserror::Error, strum::IntoStaticStr)]
pub enum ToolError {
    #[error(transparent)]
    BadCall(#[from] BadCall),
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error(transparent)]
    Tab(#[from] TabError),
    #[error(transparent)]
    Web(#[from] WebError),
    #[error(transparent)]
    Model(#[from] Failure),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("the tab is now on {site}, and that cannot be used: {why}. `navigate` back, or close the tab if it is new")]
    Strayed { site: String, why: Refusal },
    #[error("the page led on to {site}, which was not loaded: {why}")]
    HeldBack { site: String, why: Refusal },
    #[error("the sites keep sending the tab on to one another. Use another address")]
    EndlessRedirects,
    #[error("{then}. The action itself was carried out, so do not repeat it. {done}")]
    Afterwards { done: String, then: Box<Self> },
    #[error("{0} is not on the page now, or more than one element could be meant (stale ref). Use a newer ref")]
    UnknownRef(Ref),
    #[error("{0}")]
    NoSuchPart(String),
    #[error("{0}")]
    Unwatched(String),
    #[error(
        "the routine has done this, or may have, so it is not done again. Check the page, and go on or ask the user"
    )]
    Repeat,
    #[error("no tool of that name is on offer now. Observe the page for those that are")]
    NoSuchTool,
    #[error("the task has no tab. Use `navigate` to open one")]
    NoTab,
    #[error("the user has not attached that tab. Ask them to add it with @")]
    NotAttached,
    #[error("that is not one of this task's tabs. Use `tab` with `list`")]
    NotOurs,
    #[error("that tab is the user's own. Leave it open")]
    UsersTab,
    #[error("no attached file has that name. Ask the user to attach it")]
    NoSuchFile,
    #[error("no attached or downloaded file has that name. Give it exactly as you were told it")]
    NoSuchDownload,
    #[error("that download cannot be read: {0}")]
    Download(#[from] Missing),
    #[error("that chooses a file. Use `type` on it, with an attached file's name")]
    FileInput,
    #[error("web access is off for this model. The user can switch it on under Models")]
    WebOff,
    #[error("one answer can save {0} images. Offer the rest in the next")]
    TooManyImages(usize),
    #[error("the text has not appeared. Observe the page, or wait longer")]
    NeverAppeared,
    #[error(transparent)]
    Halted(#[from] Halt),
}

impl ToolError {
    /// As the model is told it, with a page's words fenced.
    pub fn for_model(&self, fence: Fence) -> String {
        let message = match self.clone() {
            Self::Tab(TabError::Covered { cover }) => TabError::Covered { cover: fence.inline(&cover) }.to_string(),
            Self::Tab(TabError::Refused { reason }) => fence.inline(&reason),
            other => other.to_string(),
        };
        format!("Error: {message}")
    }

    /// For the log, which must hold none of its words.
    pub fn kind(&self) -> &'static str {
        if let Self::Tab(error) = self { error.into() } else { self.into() }
    }

    pub fn slip(&self) -> Option<Slip> {
        Some(match self {
            Self::BadCall(_) | Self::NoSuchPart(_) | Self::NoSuchTool | Self::NoTab | Self::NotOurs => Slip::BadCall,
            Self::NoSuchFile | Self::NoSuchDownload | Self::FileInput => Slip::BadCall,
            Self::UnknownRef(_) => Slip::Gone,
            Self::NotAttached => Slip::NotAttached,
            Self::NeverAppeared => Slip::NeverAppeared,
            Self::Halted(_) => Slip::Skipped,
            _ => return None,
        })
    }

    pub fn problem(&self) -> Option<Problem> {
        match self.clone() {
            Self::Tab(error) => Some(error.into()),
            Self::Web(error) => Some(error.into()),
            Self::Model(error) => Some(error.into()),
            Self::Store(error) => Some(error.into()),
            _ => None,
        }
    }
}
