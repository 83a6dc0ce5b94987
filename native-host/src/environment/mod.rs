//! Settings from the environment, and then from `.env`.

mod dotenv;

use std::{collections::HashMap, env, fs, io};

use gannet_llm::{Endpoint, Provider, Secret};
use gannet_protocol::{
    settings::{Connection, Settings},
    web::{ReadingMode, SearchProvider, SearchService, WebSettings},
};

use crate::address::web_address;

#[derive(Clone, Copy)]
enum Search {
    Service(SearchProvider),
    Keyless,
    Off,
}

const SEARCH_PROVIDERS: [(&str, Search); 7] = [
    ("brave", Search::Service(SearchProvider::Brave)),
    ("tavily", Search::Service(SearchProvider::Tavily)),
    ("serper", Search::Service(SearchProvider::Serper)),
    ("exa", Search::Service(SearchProvider::Exa)),
    ("searxng", Search::Service(SearchProvider::Searxng)),
    ("keyless", Search::Keyless),
    ("none", Search::Off),
];

const READING_MODES: [(&str, ReadingMode); 3] =
    [("local", ReadingMode::Local), ("automatic", ReadingMode::Automatic), ("jina", ReadingMode::Jina)];

#[derive(Debug, Default)]
pub struct Environment(HashMap<String, Variable>);

#[derive(Debug, thiserror::Error)]
pub enum EnvironmentError {
    #[error(".env cannot be read ({0}). Fix its permissions, or remove it")]
    Unreadable(io::Error),
    #[error(".env is in UTF-16 with no byte-order mark, or is not text. Save it as UTF-8")]
    NotText,
    #[error("{name}{} {fault}", line.map(|line| format!(" (.env, line {line})")).unwrap_or_default())]
    Wrong { name: String, line: Option<usize>, fault: String },
}

type Result<T> = std::result::Result<T, EnvironmentError>;

#[derive(Debug)]
struct Variable {
    /// Where `.env` sets it.
    line: Option<usize>,
    value: std::result::Result<Secret, dotenv::Malformed>,
}

impl Environment {
    pub fn load() -> Result<Self> {
        let file = match fs::read(".env") {
            // A Python virtual environment is often a folder of this name.
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::IsADirectory) => Vec::new(),
            read => read.map_err(EnvironmentError::Unreadable)?,
        };
        if gannet_page::html::encoding::decode(&file, None, None).contains('\0') {
            return Err(EnvironmentError::NotText);
        }
        let process = env::vars_os().filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
        Ok(Self::new(process, &file))
    }

    /// Finds the values that are wrong whatever is stored.
    pub fn check(&self) -> Result<()> {
        match self.apply(&mut Settings::default()) {
            Err(EnvironmentError::Wrong { name, .. }) if matches!(self.text(&name), Ok(None)) => Ok(()),
            checked => checked,
        }
    }

    /// Lays what is set here over `settings`.
    pub fn apply(&self, settings: &mut Settings) -> Result<()> {
        if let Some(endpoint) = self.endpoint(settings.connection().map(|connection| &connection.endpoint))? {
            activate(endpoint, settings);
        }
        let steps = self.parsed("MAX_STEPS", "a whole number from 1 up", |text| count(text)?.try_into().ok())?;
        let cost = self.parsed("MAX_COST_USD", "an amount above zero, such as 2.50", |text| {
            text.trim_start_matches('$').parse().ok().filter(|cost: &f64| cost.is_finite() && *cost > 0.0)
        })?;
        settings.budget.max_steps = steps.unwrap_or(settings.budget.max_steps);
        settings.budget.max_cost_usd = cost.unwrap_or(settings.budget.max_cost_usd);
        self.apply_reading(&mut settings.web)?;
        self.apply_search(&mut settings.web)
    }

    pub fn apply_reading(&self, web: &mut WebSettings) -> Result<()> {
        replace(&mut web.reading_mode, self.choice("READING_MODE", &READING_MODES)?);
        replace(&mut web.jina_key, self.key("JINA_API_KEY")?);
        replace(&mut web.jina_base_url, self.address("JINA_BASE_URL")?);
        Ok(())
    }

    pub fn apply_search(&self, web: &mut WebSettings) -> Result<()> {
        let (key, base_url) = (self.key("SEARCH_API_KEY")?, self.address("SEARCH_BASE_URL")?);
        let provider = match self.choice("SEARCH_PROVIDER", &SEARCH_PROVIDERS)? {
            None => return Ok(()),
            Some(Search::Service(provider)) => provider,
            Some(other) => {
                (web.search, web.keyless_search) = (None, matches!(other, Search::Keyless));
                web.keyless_base_url = base_url.unwrap_or_default();
                return Ok(());
            }
        };
        let stored = web.search.as_ref().is_some_and(|stored| stored.provider == provider);
        if stored && key.is_none() && base_url.is_none() {
            return Ok(());
        }
        match (provider, &key, &base_url) {
            (SearchProvider::Searxng, _, None) => {
                return Err(self.wrong("SEARCH_BASE_URL", "is not set. Set it to the address of your SearXNG"));
            }
            (_, None, None) => return Err(self.wrong("SEARCH_API_KEY", "is not set. Set it to your search key")),
            _ => {}
        }
        web.search =
            Some(SearchService { provider, key: key.unwrap_or_default(), base_url: base_url.unwrap_or_default() });
        Ok(())
    }

    /// Keys are never repeated in a message.
    pub fn key(&self, name: &str) -> Result<Option<Secret>> {
        match self.text(name)? {
            Some(key) if !key.chars().all(|character| character.is_ascii_graphic()) => {
                Err(self.wrong(name, "holds a space or a character that no key has. Copy it again"))
            }
            key => Ok(key.map(Secret::new)),
        }
    }

    pub fn parsed<T>(&self, name: &str, expected: &str, parse: impl Fn(&str) -> Option<T>) -> Result<Option<T>> {
        let wrong = |text| self.wrong(name, format!("is {text:?}. Set it to {expected}"));
        self.text(name)?.map(|text| parse(text).ok_or_else(|| wrong(text))).transpose()
    }

    fn new(process: impl Iterator<Item = (String, String)>, file: &[u8]) -> Self {
        let file = dotenv::parse(file).into_iter().map(|found| (found.name, Some(found.line), found.value));
        let process =
            process.filter(|(_, value)| !value.trim().is_empty()).map(|(name, value)| (name, None, Ok(value)));
        let variables = file.chain(process);
        Self(variables.map(|(name, line, value)| (name, Variable { line, value: value.map(Secret::new) })).collect())
    }

    fn endpoint(&self, stored: Option<&Endpoint>) -> Result<Option<Endpoint>> {
        let base_url = self.address("LLM_BASE_URL")?;
        let key = self.key("LLM_API_KEY")?;
        let provider = match (self.provider()?, stored) {
            (Some(named), _) => named,
            (None, _) if base_url.is_some() => Provider::Custom,
            (None, Some(stored)) => stored.provider,
            (None, None) if key.is_some() => Provider::default(),
            (None, None) => match self.provider_with_a_key() {
                Some(provider) => provider,
                None => return Ok(None),
            },
        };
        // A stored key goes only to the address that it was stored for.
        let same = |stored: &&Endpoint| {
            stored.provider == provider && base_url.as_ref().is_none_or(|url| *url == stored.base_url)
        };
        let mut endpoint = stored.filter(same).cloned().unwrap_or(Endpoint { provider, ..Endpoint::default() });
        replace(&mut endpoint.base_url, base_url);
        replace(&mut endpoint.model, self.text("LLM_MODEL")?.map(str::to_owned));
        let context = self.parsed("LLM_CONTEXT", "a number of tokens, such as 32768", count)?;
        replace(&mut endpoint.overrides.context, context.map(Some));
        replace(&mut endpoint.key, if key.is_some() { key } else { self.usual_key(provider)? });
        if provider == Provider::Custom && endpoint.base_url.is_empty() {
            return Err(
                self.wrong("LLM_BASE_URL", "is not set. Set it to the server, such as http://localhost:8080/v1")
            );
        }
        Ok(Some(endpoint))
    }

    fn provider(&self) -> Result<Option<Provider>> {
        let names = Provider::ALL.map(Provider::name).join(", ");
        self.parsed("LLM_PROVIDER", &format!("one of {names}"), |name| name.parse().ok())
    }

    fn provider_with_a_key(&self) -> Option<Provider> {
        // Only the first name: `GOOGLE_API_KEY` is as often for some other service.
        let first_name = |provider: &Provider| provider.key_variables().first().copied();
        Provider::ALL
            .into_iter()
            .find(|provider| first_name(provider).is_some_and(|name| !matches!(self.text(name), Ok(None))))
    }

    fn usual_key(&self, provider: Provider) -> Result<Option<Secret>> {
        provider.key_variables().iter().map(|name| self.key(name)).find_map(Result::transpose).transpose()
    }

    fn choice<T: Copy>(&self, name: &str, choices: &[(&str, T)]) -> Result<Option<T>> {
        let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
        self.parsed(name, &format!("one of {}", names.join(", ")), |text| {
            choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)).map(|(_, choice)| *choice)
        })
    }

    fn address(&self, name: &str) -> Result<Option<String>> {
        self.parsed(name, "a web address, such as http://localhost:8080/v1", |text| {
            // Kept as it was typed, since that is how stored addresses are compared with it.
            web_address(text).ok().map(|url| if text.contains("://") { text.to_owned() } else { url.into() })
        })
    }

    /// An empty variable counts as not set.
    fn text(&self, name: &str) -> Result<Option<&str>> {
        let Some(variable) = self.0.get(name) else { return Ok(None) };
        let text = variable.value.as_ref().map_err(|fault| self.wrong(name, fault))?.reveal();
        Ok(Some(text).filter(|text| !text.is_empty()))
    }

    fn wrong(&self, name: &str, fault: impl ToString) -> EnvironmentError {
        let line = self.0.get(name).and_then(|variable| variable.line);
        EnvironmentError::Wrong { name: name.to_owned(), line, fault: fault.to_string() }
    }
}

/// Puts `endpoint` to use, in place of an earlier version of itself.
fn activate(endpoint: Endpoint, settings: &mut Settings) {
    let identity = |endpoint: &Endpoint| (endpoint.provider, endpoint.base_url.clone(), endpoint.model.clone());
    let known = settings.connections.iter().position(|known| identity(&known.endpoint) == identity(&endpoint));
    settings.active = known.unwrap_or_else(|| {
        settings.connections.push(Connection::default());
        settings.connections.len() - 1
    });
    settings.connections[settings.active].endpoint = endpoint;
}

fn replace<T>(setting: &mut T, value: Option<T>) {
    if let Some(value) = value {
        *setting = value;
    }
}

fn count(text: &str) -> Option<usize> {
    text.replace('_', "").parse().ok().filter(|&count| count > 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn over(mut settings: Settings, process: &[(&str, &str)], file: &str) -> std::result::Result<Settings, String> {
        let process = process.iter().map(|&(name, value)| (name.to_owned(), value.to_owned()));
        Environment::new(process, file.as_bytes()).apply(&mut settings).map_err(|error| error.to_string())?;
        Ok(settings)
    }

    fn read(file: &str) -> std::result::Result<Settings, String> {
        over(Settings::default(), &[], file)
    }

    fn endpoint(settings: std::result::Result<Settings, String>) -> Endpoint {
        settings.unwrap().connection().unwrap().endpoint.clone()
    }

    #[test]
    fn the_environment_comes_before_the_file_unless_it_is_empty() {
        let process = [("MAX_STEPS", "7"), ("MAX_COST_USD", "")];
        let budget = over(Settings::default(), &process, "MAX_STEPS=9\nMAX_COST_USD=0.5").unwrap().budget;
        assert_eq!((budget.max_steps, budget.max_cost_usd), (7, 0.5));
    }

    #[test]
    fn a_providers_usual_key_is_enough() {
        let endpoint = endpoint(read("MOONSHOT_API_KEY=k"));
        assert_eq!((endpoint.provider, endpoint.key.reveal()), (Provider::Kimi, "k"));
    }

    #[test]
    fn a_key_never_goes_to_another_provider_or_address() {
        assert!(endpoint(read("OPENAI_API_KEY=k\nLLM_BASE_URL=http://localhost:8080/v1")).key.is_empty());

        let stored = read("LLM_API_KEY=stored").unwrap();
        let moved = "LLM_PROVIDER=anthropic\nLLM_BASE_URL=http://localhost:8080/v1";
        assert!(endpoint(over(stored.clone(), &[], moved)).key.is_empty());
        assert_eq!(endpoint(over(stored, &[], "LLM_MODEL=other")).key.reveal(), "stored");
    }

    #[test]
    fn a_local_address_needs_no_scheme() {
        assert_eq!(endpoint(read("LLM_BASE_URL=127.0.0.1:8080/v1")).base_url, "http://127.0.0.1:8080/v1");
    }

    #[test]
    fn applying_twice_adds_one_connection() {
        let once = read("LLM_PROVIDER=Ollama\nLLM_MODEL=m").unwrap();
        assert_eq!(over(once.clone(), &[], "LLM_PROVIDER=ollama\nLLM_MODEL=m").unwrap(), once);
    }

    #[test]
    fn a_wrong_value_names_its_variable() {
        for (file, message) in [
            ("\nMAX_STEPS=ten", "MAX_STEPS (.env, line 2) is \"ten\". Set it to a whole number from 1 up"),
            (
                "MAX_COST_USD=1,5",
                "MAX_COST_USD (.env, line 1) is \"1,5\". Set it to an amount above zero, such as 2.50",
            ),
            ("READING_MODE=x", "READING_MODE (.env, line 1) is \"x\". Set it to one of local, automatic, jina"),
            (
                "LLM_API_KEY=sk a",
                "LLM_API_KEY (.env, line 1) holds a space or a character that no key has. Copy it again",
            ),
            ("SEARCH_PROVIDER=brave", "SEARCH_API_KEY is not set. Set it to your search key"),
        ] {
            assert_eq!(read(file).unwrap_err(), message);
        }
    }

    #[test]
    fn another_programs_lines_are_ignored() {
        assert_eq!(read("OTHER=\"open\nnot an assignment").unwrap(), Settings::default());
    }
}
