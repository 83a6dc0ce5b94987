//! Starts Chromium or Firefox with the extension loaded, or joins the one that has the profile open.

mod chromium;
mod firefox;
mod profile;

use std::{
    fmt, io,
    path::{Path, PathBuf},
    time::Duration,
};

pub use chromium::Logins;
use profile::Profile;
use tokio::time::{sleep, timeout};

use crate::{
    extension,
    registration::HOST_VARIABLE,
    relay::{
        CommandSocket,
        host::{HEADLESS_VARIABLE, SOCKET_VARIABLE},
    },
    tether::{self, Quit, Tethered},
    web::chromium::Cdp,
};

const START_PATIENCE: Duration = Duration::from_secs(75);
const POLL: Duration = Duration::from_millis(20);

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Family {
    #[value(alias = "chrome")]
    Chromium,
    Firefox,
}

#[derive(Debug, Clone)]
pub struct Launch {
    /// The `gannet` program, which serves as this browser's native host.
    pub gannet: PathBuf,
    pub family: Family,
    pub headless: bool,
    pub profile: PathBuf,
    /// Whether Chromium keeps also the cookies that end with the session, and offers [`Logins::save`].
    pub keeps_logins: bool,
    /// More arguments for the browser.
    pub arguments: Vec<String>,
    /// More variables for the browser and its hosts.
    pub variables: Vec<(String, String)>,
}

/// A browser with Gannet in it. If we started it, it ends when this is dropped.
pub struct Browser {
    profile: Profile,
    process: Option<Process>,
}

#[derive(Debug, thiserror::Error)]
pub enum LaunchError {
    #[error("{0} is not installed. Install it, or set {variable} to its program", variable = .0.variable())]
    NotInstalled(Family),
    #[error("the profile {0} cannot be used ({1}). Choose another folder with --profile")]
    Profile(PathBuf, io::Error),
    #[error(
        "the profile {0} is open in a browser that gannet did not start. Close it, or choose another with --profile"
    )]
    ProfileInUse(PathBuf),
    #[error(transparent)]
    Extension(#[from] extension::ExtensionError),
    #[error("{family} closed as it started. Run `gannet doctor`. Its last words:\n{log}")]
    Exited { family: Family, log: String },
    #[error("{0} started, but the extension did not. Run `gannet doctor`")]
    Silent(Family),
    #[error("the browser could not be started: {0}")]
    Io(#[from] io::Error),
}

struct Process {
    tethered: Tethered,
    control: Control,
}

/// The line over which the extension was loaded, if it took one.
enum Control {
    None,
    /// Chromium lives only as long as this.
    Pipe(Cdp),
    #[cfg(unix)]
    Tools(firefox::Tools),
}

impl Family {
    pub fn find(self) -> Option<PathBuf> {
        match self {
            Self::Chromium => crate::web::chromium::find(),
            Self::Firefox => firefox::find(),
        }
    }

    /// The profile that lasts from one command to the next.
    pub fn default_profile(self) -> PathBuf {
        crate::data_folder().join("profiles").join(self.to_string().to_lowercase())
    }

    fn variable(self) -> String {
        format!("GANNET_{}", self.to_string().to_uppercase())
    }
}

impl fmt::Display for Family {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, formatter)
    }
}

impl Browser {
    /// Returns once the browser takes commands.
    pub async fn open(launch: &Launch) -> Result<Self, LaunchError> {
        let profile =
            Profile::open(&launch.profile).map_err(|error| LaunchError::Profile(launch.profile.clone(), error))?;
        let process = timeout(START_PATIENCE, start_or_join(launch, &profile)).await;
        Ok(Self { process: process.map_err(|_| LaunchError::Silent(launch.family))??, profile })
    }

    pub fn socket(&self) -> CommandSocket {
        self.profile.socket()
    }

    pub fn logins(&self) -> Logins {
        Logins(match &self.process {
            Some(Process { control: Control::Pipe(pipe), .. }) => Some(pipe.clone()),
            _ => None,
        })
    }

    /// Whether another command started this browser.
    pub fn is_borrowed(&self) -> bool {
        self.process.is_none()
    }

    /// Whether other commands have joined the browser that we started.
    pub fn has_guests(&self) -> bool {
        !self.is_borrowed() && !self.profile.bar_guests()
    }

    /// Waits until the browser that we started has ended by itself.
    pub async fn exited(&mut self) {
        match &mut self.process {
            Some(process) => drop(process.tethered.exited().await),
            None => std::future::pending().await,
        }
    }

    /// Waits until the browser has saved its profile and gone, if we started it.
    pub async fn close(self) {
        let Some(Process { mut tethered, control }) = self.process else { return };
        let quit = async {
            match control {
                Control::None => return,
                Control::Pipe(pipe) => drop(pipe.call_raw("Browser.close", serde_json::json!({})).await),
                #[cfg(unix)]
                Control::Tools(tools) => drop(tools.quit().await),
            }
            tethered.exited().await.ok();
        };
        timeout(Duration::from_secs(5), quit).await.ok();
        tethered.stop().await;
    }
}

async fn start_or_join(launch: &Launch, profile: &Profile) -> Result<Option<Process>, LaunchError> {
    while !profile.try_own() {
        if profile.socket().is_open().await && profile.try_visit() {
            return Ok(None);
        }
        sleep(POLL).await;
    }
    let program = launch.family.find().ok_or(LaunchError::NotInstalled(launch.family))?;
    wait_until_free(launch.family, profile.path()).await?;
    let extension = extension::folder(&launch.gannet, launch.family)?;
    let start = Start { launch, profile, program: &program, extension: &extension };
    match launch.family {
        Family::Chromium => chromium::start(&start).await.map(Some),
        Family::Firefox => firefox::start(&start).await.map(Some),
    }
}

/// The browser of a command that was killed needs a moment to close.
async fn wait_until_free(family: Family, profile: &Path) -> Result<(), LaunchError> {
    let is_open = match family {
        Family::Chromium => chromium::has_open,
        Family::Firefox => firefox::has_open,
    };
    let free = async {
        while is_open(profile) {
            sleep(10 * POLL).await;
        }
    };
    timeout(Duration::from_secs(8), free).await.map_err(|_| LaunchError::ProfileInUse(profile.to_owned()))
}

/// What both families need in order to start.
struct Start<'a> {
    launch: &'a Launch,
    profile: &'a Profile,
    program: &'a Path,
    extension: &'a Path,
}

impl Start<'_> {
    fn tether(&self, mut browser: tokio::process::Command, quit: Quit) -> io::Result<tokio::process::Command> {
        browser.args(self.launch.headless.then_some("--headless")).args(&self.launch.arguments);
        browser
            .envs(self.launch.variables.iter().cloned())
            .envs(self.launch.headless.then_some((HEADLESS_VARIABLE, "1")));
        browser.env(SOCKET_VARIABLE, self.profile.socket().0.as_str()).env(HOST_VARIABLE, &self.launch.gannet);
        let mut tether = tether::wrap(&self.launch.gannet, &browser, quit);
        let log = self.profile.new_log()?;
        tether.stdout(log.try_clone()?).stderr(log);
        Ok(tether)
    }

    /// Waits for `loading` and then for the command socket, unless the browser ends first.
    async fn ready<T>(
        &self,
        browser: &mut Tethered,
        loading: impl Future<Output = io::Result<T>>,
    ) -> Result<T, LaunchError> {
        let ready = async {
            let loaded = loading.await?;
            while !self.profile.socket().is_open().await {
                sleep(POLL).await;
            }
            Ok(loaded)
        };
        tokio::select! {
            ready = ready => ready,
            _ = browser.exited() => Err(LaunchError::Exited { family: self.launch.family, log: self.profile.log_tail() }),
        }
    }
}
