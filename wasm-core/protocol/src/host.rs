//! The native-messaging link between an extension page and the host.

use serde::{Deserialize, Serialize};

pub const HOST_NAME: &str = "app.gannet.host";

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
