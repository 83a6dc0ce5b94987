//! What the engine and its clients say to each other.
//!
//! A view connects by a port of the extension's. A command line goes through the host: one host listens on a socket
//! that is named after the browser's profile, and the command sends it the name of a socket of its own. The engine
//! then starts a second host, which joins the two. The Web UI's WebSocket carries the same messages.

use serde::{Deserialize, Serialize};

use crate::link::{Command, Event, Responded};

/// What a new engine tells any view that is still open.
pub const ENGINE_STARTED: &str = "engine started";

/// The engine's first message to a host that relays.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Opening {
    /// `shared` says that the user lets `gannet mcp` into this browser.
    Listen {
        shared: bool,
    },
    Join {
        caller: String,
    },
}

/// From the host that listens.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Listening {
    Begun,
    /// `gannet` has started this browser with no window.
    Headless,
    /// The name of a command's socket.
    Caller(String),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Request {
    pub id: u64,
    pub command: Command,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Notice {
    /// The engine has been loaded, and hears requests from now on.
    Ready,
    Responded {
        id: u64,
        responded: Responded,
    },
    Event {
        event: Event,
    },
    /// The last request was of another version. The engine then hangs up.
    Misunderstood,
}
