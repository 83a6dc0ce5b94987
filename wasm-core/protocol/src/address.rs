//! Which addresses are public, and the list of local servers that may be opened all the same.

use serde::{Deserialize, Serialize};

/// "Local servers the assistant may open".
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct LocalServers(Vec<String>);
