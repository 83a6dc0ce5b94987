//! What the user has chosen. It stays on this device.

use gannet_llm::Endpoint;
use serde::{Deserialize, Serialize};

use crate::web::WebSettings;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub connections: Vec<Connection>,
    /// The index of the connection in use.
    pub active: usize,
    pub web: WebSettings,
    pub budget: Budget,
    /// The user's own instructions to the model.
    pub instructions: String,
    /// Sites that tasks may always use.
    pub granted_sites: Vec<String>,
    /// Whether `gannet mcp` may work in this browser.
    pub mcp_access: bool,
}

impl Settings {
    pub fn connection(&self) -> Option<&Connection> {
        self.connections.get(self.active).or(self.connections.first())
    }

    /// These settings, with each group that differs between `before` and `after` taken from `after`.
    pub fn with_changes(self, before: &Self, after: &Self) -> Self {
        fn pick<T: PartialEq + Clone>(own: T, before: &T, after: &T) -> T {
            if before == after { own } else { after.clone() }
        }
        Self {
            connections: pick(self.connections, &before.connections, &after.connections),
            active: pick(self.active, &before.active, &after.active),
            web: pick(self.web, &before.web, &after.web),
            budget: pick(self.budget, &before.budget, &after.budget),
            instructions: pick(self.instructions, &before.instructions, &after.instructions),
            granted_sites: pick(self.granted_sites, &before.granted_sites, &after.granted_sites),
            mcp_access: pick(self.mcp_access, &before.mcp_access, &after.mcp_access),
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Connection {
    pub endpoint: Endpoint,
    pub web_access: WebAccess,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum WebAccess {
    Off,
    #[default]
    Automatic,
}

/// What one message may spend before the agent stops and offers to continue.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Budget {
    pub max_steps: u32,
    pub max_cost_usd: f64,
}

impl Default for Budget {
    fn default() -> Self {
        Self { max_steps: 60, max_cost_usd: 2.0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn saving_one_change_does_not_store_a_connection_that_was_lent() {
        let lent = Settings { connections: vec![Connection::default()], ..Settings::default() };
        let edited = Settings { instructions: "Be brief.".into(), ..lent.clone() };
        let stored = Settings::default().with_changes(&lent, &edited);
        assert_eq!(stored, Settings { instructions: "Be brief.".into(), ..Settings::default() });
    }
}
