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

    /// These settings, with what the user has changed from `before` to `after`. The rest of those two was
    /// lent by a command, keys included, and must not be stored.
    pub fn with_changes(self, before: &Self, after: &Self) -> Self {
        let is_own = |connection: &&Connection| {
            self.connections.contains(connection) || !before.connections.contains(connection)
        };
        let hidden =
            self.connections.iter().filter(|own| !before.connections.contains(own) && !after.connections.contains(own));
        let connections: Vec<_> = after.connections.iter().filter(is_own).chain(hidden).cloned().collect();
        let chosen = [pick(self.connection(), &before.connection(), &after.connection()), self.connection()];
        let active = chosen.into_iter().find_map(|chosen| connections.iter().position(|one| Some(one) == chosen));
        let (web, was, is) = (self.web, &before.web, &after.web);
        Self {
            connections,
            active: active.unwrap_or_default(),
            web: WebSettings {
                search: pick(web.search, &was.search, &is.search),
                reading_mode: pick(web.reading_mode, &was.reading_mode, &is.reading_mode),
                jina_key: pick(web.jina_key, &was.jina_key, &is.jina_key),
                jina_base_url: pick(web.jina_base_url, &was.jina_base_url, &is.jina_base_url),
                background_browser: pick(web.background_browser, &was.background_browser, &is.background_browser),
                local_servers: web.local_servers.with_changes(&was.local_servers, &is.local_servers),
            },
            budget: pick(self.budget, &before.budget, &after.budget),
            instructions: pick(self.instructions, &before.instructions, &after.instructions),
            granted_sites: pick(self.granted_sites, &before.granted_sites, &after.granted_sites),
            mcp_access: pick(self.mcp_access, &before.mcp_access, &after.mcp_access),
        }
    }
}

fn pick<T: PartialEq + Clone>(own: T, before: &T, after: &T) -> T {
    if before == after { own } else { after.clone() }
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
    use gannet_llm::Secret;

    use super::*;

    #[test]
    fn saving_one_change_does_not_store_a_connection_that_was_lent() {
        let lent = Settings { connections: vec![Connection::default()], ..Settings::default() };
        let edited = Settings { instructions: "Be brief.".into(), ..lent.clone() };
        let stored = Settings::default().with_changes(&lent, &edited);
        assert_eq!(stored, Settings { instructions: "Be brief.".into(), ..Settings::default() });
    }

    #[test]
    fn editing_the_local_servers_does_not_store_one_that_was_lent() {
        let listing = |servers| {
            let local_servers = crate::address::LocalServers::parse(servers).unwrap();
            Settings { web: WebSettings { local_servers, ..WebSettings::default() }, ..Settings::default() }
        };
        let (lent, edited) = (listing("own:1\nold:2\nlent:3"), listing("own:1\nlent:3\nnew:4"));
        assert_eq!(listing("own:1\nold:2").with_changes(&lent, &edited), listing("own:1\nnew:4"));
    }

    #[test]
    fn a_change_beside_a_lent_key_does_not_store_that_key() {
        let with = |key| Connection {
            endpoint: Endpoint { key: Secret::new(key), ..Endpoint::default() },
            ..Connection::default()
        };
        let own = Settings { connections: vec![with("overlaid"), with("kept")], ..Settings::default() };
        let mut lent = Settings { connections: vec![with("lent"), with("kept")], ..Settings::default() };
        lent.web.jina_key = Secret::new("lent");
        let mut edited =
            Settings { connections: vec![with("lent"), with("kept"), with("new")], active: 2, ..lent.clone() };
        edited.web.background_browser = false;

        let stored = own.with_changes(&lent, &edited);
        assert_eq!((stored.connections, stored.active), (vec![with("kept"), with("new"), with("overlaid")], 1));
        assert_eq!(stored.web, WebSettings { background_browser: false, ..WebSettings::default() });
    }
}
