//! What a command-line process and the runner page say to each other.
//!
//! The host of a browser that takes commands listens at a *door*. A command listens on a socket
//! of its own and *knocks*: it sends that socket's name to the door. The background page then opens
//! a runner page for it, and a second host joins the two. The Web UI's WebSocket carries the same
//! [`Request`]s and [`Notice`]s.

use serde::{Deserialize, Serialize};

use crate::link::{Command, Event, Responded};

/// Tells the background page that the door is worth opening again if it is lost.
pub const DOOR_KEPT: &str = "true";

/// The extension's first message on a relay port.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Opening {
    /// From the background page. `shared` says that the user lets `gannet mcp` into this browser.
    Door { shared: bool },
    /// From a runner page, with the name that was sent to the door.
    Runner { caller: String },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Request {
    pub id: u64,
    pub command: Command,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Notice {
    Responded { id: u64, responded: Responded },
    Event { event: Event },
}
