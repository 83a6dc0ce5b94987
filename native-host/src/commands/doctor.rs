//! `gannet doctor`: finds the usual faults, and says how to fix each.

use std::{fmt::Display, path::Path};

use anyhow::{Result, bail};
use gannet_protocol::{
    host::HostState,
    link::{Command, Response},
    settings::Settings,
    web::{WebError, WebSettings},
};
use serde::Serialize;

use super::{Common, Reported, own_path, session::BrowserOptions, unless_interrupted};
use crate::{
    browser::{Browser, Family, Launch},
    environment::Environment,
    registration::{BRANDS, Brand},
    relay::Engine,
    terminal::{self, Progress},
    web::Web,
};

#[derive(Serialize)]
struct Check {
    name: String,
    status: Status,
    /// For a fault, its cause and its fix.
    detail: String,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Ok,
    /// Gannet works without it.
    Note,
    Fault,
}

pub(super) async fn run(common: &Common) -> Result<()> {
    let checks = unless_interrupted(examine(&Progress::start("Checking"))).await?;
    common.print(&checks.iter().map(Check::line).collect::<Vec<_>>().join("\n"), &checks)?;
    if checks.iter().any(|check| check.status == Status::Fault) { Err(Reported.into()) } else { Ok(()) }
}

async fn examine(progress: &Progress) -> Result<Vec<Check>> {
    let gannet = own_path()?;
    let mut settings = Settings::default();
    let applied = Environment::load().and_then(|environment| environment.apply(&mut settings));
    let mut checks = vec![Check::of("Settings", applied.map(|()| "the environment and .env are in order"))];
    checks.extend(BRANDS.iter().map(|brand| registration(brand, &gannet)));

    let web = Web::new();
    progress.status("Starting the background browser");
    checks.push(match web.check_browser().await {
        Err(_) if Family::Chromium.find().is_none() => {
            Check::note("Background browser", "none was found. Install Chromium to read pages that scripts build")
        }
        started => Check::of("Background browser", started),
    });
    let chosen = WebSettings { keyless_search: false, ..settings.web.clone() };
    checks.push(match web.search("gannet", &chosen).await {
        Err(WebError::NoSearchService) if settings.web.keyless_search => {
            Check::note("Search", "no service is set here, so those that need no key are asked")
        }
        Err(WebError::NoSearchService) => {
            Check::note("Search", "none is set here. Set SEARCH_PROVIDER and SEARCH_API_KEY")
        }
        Err(WebError::NoResults) | Ok(_) => Check::new("Search", Status::Ok, "the service answers"),
        Err(error) => Check::new("Search", Status::Fault, error),
    });
    web.close().await;

    progress.status("Starting the extension");
    let profile = tempfile::tempdir()?;
    let options = BrowserOptions { headless: true, profile: Some(profile.path().to_owned()), ..Default::default() };
    checks.extend(trial(&options.launch()?, &settings).await);
    Ok(checks)
}

fn registration(brand: &Brand, gannet: &Path) -> Check {
    let registration = brand.registration();
    let (status, state) = match registration.host() {
        Some(host) if host == gannet => {
            return Check::new(&format!("Host for {}", brand.name), Status::Ok, "registered");
        }
        Some(host) if host.is_file() => (Status::Note, format!("another gannet is registered, {}", host.display())),
        Some(host) => (Status::Fault, format!("the registered program, {}, is gone", host.display())),
        None if registration.manifest.exists() => {
            (Status::Fault, format!("{} is damaged", registration.manifest.display()))
        }
        None => (Status::Fault, "not registered".to_owned()),
    };
    Check::new(&format!("Host for {}", brand.name), status, format!("{state}. Run `gannet install`"))
}

/// Goes the whole way that `gannet run` goes, on a profile that is then thrown away.
async fn trial(launch: &Launch, settings: &Settings) -> Vec<Check> {
    let name = format!("Extension in {}", launch.family);
    if launch.family.find().is_some_and(|program| is_confined(&program)) {
        let detail =
            "this browser is a Snap or a Flatpak, which may not start the host. Install it from a .deb or .rpm";
        return vec![Check::note(&name, detail)];
    }
    let browser = match Browser::open(launch).await {
        Ok(browser) => browser,
        Err(error) => return vec![Check::new(&name, Status::Fault, error)],
    };
    let checks = match browser.socket().connect().await {
        Ok((engine, _)) => vec![Check::of(&name, host(&engine).await), model(&engine, settings).await],
        Err(error) => vec![Check::new(&name, Status::Fault, error)],
    };
    browser.close().await;
    checks
}

async fn host(engine: &Engine) -> Result<&'static str> {
    match engine.call(Command::CheckHost).await? {
        Response::Host(HostState::Ready) => Ok("it starts, and reaches the host"),
        _ => bail!("it starts, but does not reach the host. Build or install both again"),
    }
}

async fn model(engine: &Engine, settings: &Settings) -> Check {
    let Some(connection) = settings.connection() else {
        return Check::note("Model", "none is set here. Set LLM_PROVIDER and LLM_API_KEY, or add one in the sidebar");
    };
    let tested = engine.call(Command::TestModel(connection.endpoint.clone())).await;
    Check::of("Model", tested.map(|_| format!("{} answers", connection.endpoint.provider.label())))
}

fn is_confined(program: &Path) -> bool {
    program.starts_with("/snap") || program.components().any(|part| part.as_os_str() == "flatpak")
}

impl Check {
    fn new(name: &str, status: Status, detail: impl Display) -> Self {
        Self { name: name.to_owned(), status, detail: detail.to_string() }
    }

    fn note(name: &str, detail: &str) -> Self {
        Self::new(name, Status::Note, detail)
    }

    fn of(name: &str, result: Result<impl Display, impl Display>) -> Self {
        match result {
            Ok(detail) => Self::new(name, Status::Ok, detail),
            Err(fault) => Self::new(name, Status::Fault, fault),
        }
    }

    fn line(&self) -> String {
        let mark = match self.status {
            Status::Ok => "ok",
            Status::Note => "note",
            Status::Fault => "FAULT",
        };
        format!("{mark:5}  {}: {}", self.name, terminal::one_line(&self.detail))
    }
}
