//! The native-messaging link between the engine and the host.
//!
//! The engine sends a [`Hello`] and the host answers with its own. If they agree, [`ToHost`] and
//! [`FromHost`] follow, or the relay's messages. All of it is JSON, in [chunks](crate::chunk).

use serde::{Deserialize, Serialize};

use crate::web::{WebError, WebProgress, WebReply, WebRequest, WebSettings};

pub const HOST_NAME: &str = "app.gannet.host";

/// Raised whenever a message after the hello changes so that an older side would misread it.
const PROTOCOL: u32 = 3;

/// Every version must be able to read this, so its fields never change.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hello {
    pub protocol: u32,
    /// The sender's release, for telling the user what to update.
    pub version: String,
    pub purpose: Purpose,
}

impl Hello {
    pub fn new(purpose: Purpose) -> Self {
        Self { protocol: PROTOCOL, version: env!("CARGO_PKG_VERSION").to_owned(), purpose }
    }

    pub fn is_compatible(&self) -> bool {
        self.protocol == PROTOCOL
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    /// Carries the command line's messages to the engine and back.
    Relay,
    #[serde(other)]
    Web,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ToHost {
    /// The host stores nothing, so each request brings the settings.
    Request {
        id: u32,
        request: WebRequest,
        settings: Box<WebSettings>,
    },
    Cancel {
        id: u32,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FromHost {
    Progress { id: u32, progress: WebProgress },
    Done { id: u32, result: Result<WebReply, WebError> },
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum HostState {
    #[default]
    Connecting,
    Ready,
    /// Not installed, or not registered for this browser.
    Missing,
    /// It speaks another version of this protocol.
    Mismatched {
        version: String,
    },
}
