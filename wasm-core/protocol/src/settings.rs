//! What the user has chosen. It stays on this device.

use gannet_llm::{Endpoint, Provider, Secret, ToolSpec};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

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
    pub memory: Vec<Memory>,
    pub tool_servers: Vec<ToolServer>,
    /// The user has been told where searches without a key go.
    pub knows_of_keyless: bool,
    /// Stays until the user has been told.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub damage: Option<Damage>,
}

/// Something that the user has written for every later chat. No tool can write one.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Memory {
    pub text: String,
    /// The site that it is an instruction for. A fact about the user has none.
    pub site: String,
}

/// An MCP server that the user has added.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ToolServer {
    pub name: String,
    pub url: String,
    pub key: Secret,
    /// As they were when the user saved it, so that the server cannot change what the model is told.
    pub tools: Vec<OutsideTool>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct OutsideTool {
    pub spec: ToolSpec,
    pub only_reads: bool,
}

/// The stored settings could not all be read.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Damage {
    /// Paths such as `budget.max_steps`. None if nothing could be read.
    pub lost: Vec<String>,
    /// The settings as they were stored, keys included.
    pub original: Secret,
}

impl Settings {
    /// Keeps all of the stored text that can be read, and notes the rest as `damage`.
    pub fn salvage(stored: &str) -> Self {
        serde_json::from_str(stored).unwrap_or_else(|_| {
            let (mut kept, mut lost) = (json!({}), Vec::new());
            if let Ok(Value::Object(parts)) = serde_json::from_str(stored) {
                parts.into_iter().for_each(|(name, part)| keep_readable(&mut kept, "", Some(name), part, &mut lost));
            }
            let damage = Some(Damage { lost, original: Secret::new(stored) });
            Self { damage, ..serde_json::from_value(kept).unwrap_or_default() }
        })
    }

    pub fn connection(&self) -> Option<&Connection> {
        self.connections.get(self.active).or(self.connections.first())
    }

    /// The model's provider, if that is asked first. Google's terms restrict what is done with Gemini's results.
    pub fn own_search(&self) -> Option<&Endpoint> {
        let is_barred = |it: &Endpoint| it.provider == Provider::Gemini && self.web.search_service().is_some();
        Some(&self.connection()?.endpoint).filter(|it| it.abilities().searches && !is_barred(it))
    }

    /// Whether the model's searches would go to the services that need no key.
    pub fn searches_keyless(&self) -> bool {
        let has_web = self.connection().is_some_and(|it| it.web_access != WebAccess::Off);
        has_web && self.own_search().is_none() && self.web.search.is_none() && self.web.keyless_search
    }

    pub fn facts(&self) -> impl Iterator<Item = &str> {
        self.memory.iter().filter(|it| it.site.is_empty()).map(|it| it.text.as_str())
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
                keyless_search: pick(web.keyless_search, &was.keyless_search, &is.keyless_search),
                keyless_base_url: web.keyless_base_url,
                reading_mode: pick(web.reading_mode, &was.reading_mode, &is.reading_mode),
                jina_key: pick(web.jina_key, &was.jina_key, &is.jina_key),
                jina_base_url: pick(web.jina_base_url, &was.jina_base_url, &is.jina_base_url),
                background_browser: pick(web.background_browser, &was.background_browser, &is.background_browser),
                local_servers: web.local_servers.with_changes(&was.local_servers, &is.local_servers),
                confined_to: None,
                password: None,
            },
            budget: pick(self.budget, &before.budget, &after.budget),
            instructions: pick(self.instructions, &before.instructions, &after.instructions),
            granted_sites: pick(self.granted_sites, &before.granted_sites, &after.granted_sites),
            mcp_access: pick(self.mcp_access, &before.mcp_access, &after.mcp_access),
            memory: pick(self.memory, &before.memory, &after.memory),
            tool_servers: pick(self.tool_servers, &before.tool_servers, &after.tool_servers),
            knows_of_keyless: pick(self.knows_of_keyless, &before.knows_of_keyless, &after.knows_of_keyless),
            damage: pick(self.damage, &before.damage, &after.damage),
        }
    }
}

/// Adds `part` to the object or list at `pointer` if the whole still reads as settings, and else its own parts.
fn keep_readable(kept: &mut Value, pointer: &str, name: Option<String>, part: Value, lost: &mut Vec<String>) {
    let with = |part: Value| {
        let mut whole = kept.clone();
        match (whole.pointer_mut(pointer)?, &name) {
            (Value::Object(fields), Some(name)) => drop(fields.insert(name.clone(), part)),
            (Value::Array(items), None) => items.push(part),
            _ => return None,
        }
        Settings::deserialize(&whole).is_ok().then_some(whole)
    };
    let position = || kept.pointer(pointer).and_then(Value::as_array).map_or(0, Vec::len).to_string();
    let place = format!("{pointer}/{}", name.clone().unwrap_or_else(position));
    // A connection is kept whole or not at all, as half of one could send its key to another provider.
    let (whole, parts): (_, Vec<_>) = match (with(part.clone()), part) {
        (Some(whole), _) => (Some(whole), Vec::new()),
        (None, Value::Object(fields)) if name.is_some() => {
            (with(json!({})), fields.into_iter().map(|(name, part)| (Some(name), part)).collect())
        }
        (None, Value::Array(items)) => (with(json!([])), items.into_iter().map(|item| (None, item)).collect()),
        (None, _) => (None, Vec::new()),
    };
    let Some(whole) = whole else { return lost.push(place[1..].replace('/', ".")) };
    *kept = whole;
    parts.into_iter().for_each(|(name, part)| keep_readable(kept, &place, name, part, lost));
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
    use super::*;

    #[test]
    fn damaged_settings_keep_all_that_can_be_read_and_name_the_rest() {
        let stored = r#"{"instructions": "Be brief.", "budget": {"max_steps": "many", "max_cost_usd": 0.5},
            "connections": [{"endpoint": {"provider": 7, "key": "k"}}, {"endpoint": {"model": "kept"}}]}"#;
        let Settings { instructions, budget, connections, damage, .. } = Settings::salvage(stored);
        assert_eq!((instructions.as_str(), budget), ("Be brief.", Budget { max_steps: 60, max_cost_usd: 0.5 }));
        assert_eq!(connections.iter().map(|it| it.endpoint.model.as_str()).collect::<Vec<_>>(), ["kept"]);
        let Damage { mut lost, original } = damage.unwrap();
        lost.sort();
        assert_eq!((lost, original.reveal()), (vec!["budget.max_steps".into(), "connections.0".into()], stored));

        assert!(Settings::salvage(&stored[..40]).damage.is_some_and(|damage| damage.lost.is_empty()));
        assert_eq!(Settings::salvage("{}"), Settings::default());
    }

    #[test]
    fn any_service_comes_before_geminis_search_and_after_any_other() {
        let searches = |provider, keyless_search| {
            let connection =
                Connection { endpoint: Endpoint { provider, ..Endpoint::default() }, ..Connection::default() };
            let web = WebSettings { keyless_search, ..WebSettings::default() };
            Settings { connections: vec![connection], web, ..Settings::default() }.own_search().is_some()
        };
        assert!(searches(Provider::Anthropic, true) && searches(Provider::Gemini, false));
        assert!(!searches(Provider::Gemini, true));
    }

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
