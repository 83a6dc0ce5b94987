//! The user's tabs, and what can go wrong in them.

use serde::{Deserialize, Serialize};

pub type TabId = i32;
pub type WindowId = i32;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tab {
    pub id: TabId,
    /// Text, because a browser's own pages have addresses that need not parse.
    pub url: String,
    pub title: String,
}

/// Each message names the cause and the remedy, for the model as much as for the user.
#[derive(Debug, Clone, PartialEq, thiserror::Error, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum TabError {
    #[error("the tab was closed. Open the page again")]
    Closed,
    #[error("the tab has crashed. Open the page again")]
    Crashed,
    #[error("the browser does not let extensions read this page. Switch to an ordinary web page")]
    Restricted,
    #[error("Gannet has no access to this site. Allow it in the extension's permissions")]
    NoAccess,
    #[error("another task is working in this tab. Let it finish or stop it, or use another tab")]
    Busy,
    #[error("the page does not answer. Reload it")]
    Unresponsive,
    #[error("{url} could not be loaded. Check the address")]
    NotLoaded { url: String },
    #[error("{reason}")]
    Unreadable { reason: String },
    #[error("the PDF needs its password, and the right one was not given")]
    Locked,
    #[error("the element is gone (stale ref). Go by the newest snapshot, or observe the page again")]
    Stale,
    #[error("the element is covered by {cover}. Dismiss that first")]
    Covered { cover: String },
    #[error("a dialog is open. Answer it with `dialog`")]
    DialogOpen,
    /// The element cannot take this action; `reason` ends with the remedy.
    #[error("{reason}")]
    Refused { reason: String },
}

impl TabError {
    pub fn refused(reason: impl ToString) -> Self {
        Self::Refused { reason: reason.to_string() }
    }
}
