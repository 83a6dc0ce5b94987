//! Starts a browser in a home of its own, with no way out to the network.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use axum::http::StatusCode;
use gannet_llm::Endpoint;
use gannet_protocol::host::HOST_NAME;
use serde_json::{Map, Value};
use tempfile::TempDir;

use super::{Browser, Session, chromium, firefox};
use crate::{Model, Provider, Site, process::search_path, project};

/// Names that lead to loopback in a test browser, for tests that need several sites.
pub const TEST_HOSTS: [&str; 2] = ["a.test", "b.test"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Chromium,
    Firefox,
}

impl Kind {
    /// As `--browser` takes it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Chromium => "chromium",
            Self::Firefox => "firefox",
        }
    }
}

pub struct Launch {
    pub(super) kind: Kind,
    pub(super) language: &'static str,
    pub(super) dark: bool,
    host: bool,
    local_model: Option<(Provider, u16)>,
}

/// What lasts through a restart.
pub struct Surroundings {
    home: TempDir,
    /// Stands in for everything that a test did not start.
    pub nowhere: Site,
}

impl Launch {
    pub fn new(kind: Kind) -> Self {
        Self { kind, language: "en-US", dark: false, host: false, local_model: None }
    }

    /// Registers `dist/gannet` as the native host.
    pub fn with_host(self) -> Self {
        Self { host: true, ..self }
    }

    /// The browser's own language, such as `ru`.
    pub fn language(self, language: &'static str) -> Self {
        Self { language, ..self }
    }

    pub fn dark(self, dark: bool) -> Self {
        Self { dark, ..self }
    }

    /// Lets the extension find `model` at a local preset's default address.
    pub fn local_model(self, provider: Provider, model: &Model) -> Self {
        Self { local_model: Some((provider, model.site().port())), ..self }
    }

    pub async fn start(self) -> Result<Browser> {
        let surroundings =
            Surroundings { home: TempDir::new()?, nowhere: Site::answering(|_| StatusCode::BAD_GATEWAY)? };
        fs::create_dir(surroundings.profile())?;
        fs::create_dir(surroundings.downloads())?;
        if self.host {
            self.register_host(&surroundings)?;
        }
        self.start_in(surroundings).await
    }

    pub(super) async fn start_in(self, surroundings: Surroundings) -> Result<Browser> {
        ensure!(project("dist/chrome").is_dir(), "dist/ is missing. Run ./build.sh first");
        let (driver, session): (_, Session) = match self.kind {
            Kind::Chromium => chromium::start(&self, &surroundings).await?,
            Kind::Firefox => firefox::start(&self, &surroundings).await?,
        };
        Ok(Browser { session, driver, launch: self, surroundings })
    }

    /// The first run looks for model servers on their usual ports, where the developer may have
    /// real ones. These are those ports, each with the test's own port that takes its place.
    pub(super) fn detours(&self, surroundings: &Surroundings) -> Vec<(u16, u16)> {
        let detour = |Endpoint { provider, base_url, .. }| {
            let address = if base_url.is_empty() { provider.default_base_url() } else { &base_url };
            let usual = url::Url::parse(address).ok()?.port()?;
            let stand_in = self.local_model.filter(|&(own, _)| own == provider && base_url.is_empty());
            Some((usual, stand_in.map_or(surroundings.nowhere.port(), |(_, port)| port)))
        };
        Endpoint::local_defaults().into_iter().filter_map(detour).collect()
    }

    fn register_host(&self, surroundings: &Surroundings) -> Result<()> {
        let (folder, foreign_key) = match self.kind {
            Kind::Chromium => (surroundings.profile().join("NativeMessagingHosts"), "allowed_extensions"),
            Kind::Firefox => (surroundings.home().join(".mozilla/native-messaging-hosts"), "allowed_origins"),
        };
        let mut manifest: Map<String, Value> =
            serde_json::from_slice(&fs::read(project("manifest/native-host.json"))?)?;
        manifest.remove(foreign_key);
        manifest.insert("path".into(), serde_json::to_value(project("dist/gannet"))?);
        fs::create_dir_all(&folder)?;
        Ok(fs::write(folder.join(format!("{HOST_NAME}.json")), Value::from(manifest).to_string())?)
    }
}

impl Surroundings {
    pub fn home(&self) -> &Path {
        self.home.path()
    }

    pub fn profile(&self) -> PathBuf {
        self.home().join("profile")
    }

    pub fn downloads(&self) -> PathBuf {
        self.home().join("Downloads")
    }
}

/// The first of these programs that is installed.
pub fn installed(names: &[&str]) -> Result<PathBuf> {
    let path = search_path();
    let mut places = names.iter().flat_map(|name| env::split_paths(&path).map(move |folder| folder.join(name)));
    places.find(|place| place.is_file()).with_context(|| format!("{} is not installed. Run ./build.sh test", names[0]))
}
