//! What the commands that drive the extension share: a browser, and a connection to its engine.

use std::{env, path::PathBuf, time::Duration};

use anyhow::{Result, bail};
use clap::Args;
use gannet_protocol::{
    journal::ChatId,
    link::{Command, Response},
    settings::Settings,
    web::WebSettings,
};

use super::{Common, own_path, unless_interrupted};
use crate::{
    browser::{Browser, Family, Launch},
    environment::Environment,
    relay::{Engine, Events, socket::Name},
    terminal::{self, Progress},
};

#[derive(Args, Clone, Default)]
pub struct BrowserOptions {
    /// The browser to start [default: chromium, or firefox if only that is installed]
    #[arg(long, global = true, ignore_case = true)]
    pub browser: Option<Family>,
    /// Show no window
    #[arg(long, global = true)]
    pub headless: bool,
    /// The browser profile, which holds logins and chats [default: Gannet's own]
    #[arg(long, global = true, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    pub profile: Option<PathBuf>,
    /// Allow every card. What Gannet refuses stays refused
    #[arg(long, short, global = true)]
    pub yes: bool,
}

/// What this call lays over the settings that are stored in the browser.
pub struct Overlay {
    environment: Environment,
    common: Common,
    allow_cards: bool,
}

pub struct Connection {
    pub engine: Engine,
    pub events: Events,
    /// Those that are in force for it.
    pub settings: Settings,
    pub progress: Progress,
}

impl BrowserOptions {
    /// Starts or joins the profile's browser for the length of `work`.
    pub(super) async fn with_engine(
        &self,
        common: &Common,
        work: impl AsyncFnOnce(Connection) -> Result<()>,
    ) -> Result<()> {
        let (overlay, launch) = (Overlay::load(common, self.yes)?, self.launch()?);
        let progress = Progress::start(&format!("Starting {}", launch.family));
        let browser = unless_interrupted(async { Ok(Browser::open(&launch).await?) }).await?;
        let connect = async {
            let (engine, events) = browser.socket().connect().await?;
            Ok(Connection { settings: overlay.apply(&engine).await?, engine, events, progress })
        };
        let result = async { work(unless_interrupted(connect).await?).await }.await;
        release(browser).await;
        result
    }

    pub fn launch(&self) -> Result<Launch> {
        let installed = || [Family::Chromium, Family::Firefox].into_iter().find(|family| family.find().is_some());
        let family = self.browser.or_else(installed).unwrap_or(Family::Chromium);
        Ok(Launch {
            gannet: own_path()?,
            family,
            headless: self.headless || !has_display(),
            profile: self.profile.clone().unwrap_or_else(|| family.default_profile()),
            keeps_logins: false,
            arguments: Vec::new(),
            variables: Vec::new(),
        })
    }
}

impl Overlay {
    /// Finds a wrong variable before any browser is started.
    pub fn load(common: &Common, allow_cards: bool) -> Result<Self> {
        let environment = Environment::load()?;
        environment.check()?;
        Ok(Self { environment, common: common.clone(), allow_cards })
    }

    pub fn allows_cards(&self) -> bool {
        self.allow_cards
    }

    /// For this connection alone. Returns the settings that are now in force.
    pub async fn apply(&self, engine: &Engine) -> Result<Settings> {
        let settings = self.over_stored(engine).await?;
        engine.call(Command::Override { settings: settings.clone(), allow_cards: self.allow_cards }).await?;
        Ok(*settings)
    }

    /// For the whole browser, until it closes. Nothing is stored.
    pub async fn lend(&self, engine: &Engine) -> Result<()> {
        let settings = self.over_stored(engine).await?;
        engine.call(Command::LendSettings { settings, allow_cards: self.allow_cards }).await?;
        Ok(())
    }

    /// For requests that need no browser.
    pub fn web_settings(&self) -> Result<WebSettings> {
        let mut web = WebSettings::default();
        self.environment.apply_reading(&mut web)?;
        self.environment.apply_search(&mut web)?;
        self.common.list_local_servers(&mut web.local_servers)?;
        Ok(web)
    }

    async fn over_stored(&self, engine: &Engine) -> Result<Box<Settings>> {
        let Response::Settings(mut settings) = engine.call(Command::Settings).await? else {
            bail!("the extension sent no settings");
        };
        if settings.damage.is_some() {
            terminal::note(
                "Some of the settings in this profile were damaged, and have their defaults. `gannet open` says which.",
            );
        }
        self.environment.apply(&mut settings)?;
        self.common.list_local_servers(&mut settings.web.local_servers)?;
        Ok(settings)
    }
}

pub fn new_chat() -> ChatId {
    format!("command-{}", Name::random().as_str())
}

pub fn has_display() -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos")) || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

/// Closes a browser that we started, once the commands that joined it are done.
pub async fn release(browser: Browser) {
    if browser.has_guests() {
        terminal::note("Waiting for another command that uses this browser. Press Ctrl-C to stop both.");
        let alone = async {
            while browser.has_guests() {
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
            Ok(())
        };
        unless_interrupted(alone).await.ok();
    }
    browser.close().await;
}
