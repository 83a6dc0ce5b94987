//! Starts Chromium, Chrome, Edge or Brave with the extension.

use std::{fs, io, path::Path};

use serde_json::json;

use super::{Control, Family, LaunchError, Process, Start};
use crate::{
    registration,
    tether::{Quit, Tethered},
    web::chromium::{self, Cdp, CdpError},
};

const FLAGS: &[&str] = &[
    // A task works in tabs that nobody looks at.
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    // The bar that announces `chrome.debugger` would move the page under the pointer.
    "--silent-debugger-extension-api",
    "--hide-crash-restore-bubble",
    "--disable-breakpad",
    "--disable-client-side-phishing-detection",
    "--disable-features=AutofillServerCommunication,DnsOverHttpsUpgrade,MediaRouter,NetworkTimeServiceQuerying,\
        OptimizationHints,PreconnectToSearch,SearchEnginePreconnect2,Translate,AimEnabled,AimServerEligibilityEnabled,\
        AimServerRequestOnStartupEnabled",
    // These services have no switch. Chromium never connects to port 1, so their requests end here.
    "--component-updater=url-source=http://localhost:1",
    "--gaia-url=http://localhost:1",
    "--gcm-checkin-url=http://localhost:1",
];

/// The cookies of a browser that keeps its logins.
#[derive(Clone)]
pub struct Logins(pub(super) Option<Cdp>);

impl Logins {
    /// Chromium writes new cookies only every half minute, but all of them after any deletion.
    pub async fn save(&self) -> Result<(), CdpError> {
        let nothing = json!({"origin": "https://nothing.invalid", "storageTypes": "cookies"});
        let pipe = self.0.as_ref().ok_or(CdpError::Closed)?;
        // Only a page can delete.
        let target = pipe.call_raw("Target.createTarget", json!({"url": "about:blank", "background": true})).await?;
        let (page, _) = pipe.attach(serde_json::from_value(target["targetId"].clone())?).await?;
        let cleared = page.call_raw("Storage.clearDataForOrigin", nothing).await;
        pipe.call_raw("Target.closeTarget", target).await.and(cleared).map(drop)
    }
}

pub async fn start(start: &Start<'_>) -> Result<Process, LaunchError> {
    let profile = start.profile.path();
    // A lock that names another machine, as after a container is rebuilt, would be obeyed for ever.
    fs::remove_file(profile.join("SingletonLock")).ok();
    registration::register_for_launch(&start.launch.gannet, Family::Chromium, start.program, profile)?;

    let mut browser = chromium::command(start.program, profile);
    browser.args(FLAGS).args(start.launch.headless.then_some("--window-size=1280,900")).arg("about:blank");
    // On SIGTERM, Chromium leaves without writing the last half minute's cookies.
    let tether = |browser| start.tether(browser, Quit::Interrupt);

    if start.launch.keeps_logins {
        // Restoring a session brings back its cookies. Its tabs would only pile up.
        browser.arg("--restore-last-session");
        let user = profile.join("Default");
        fs::remove_dir_all(user.join("Sessions")).ok();
        // Without this file, which Chromium first writes after ten seconds, it sees no session to restore.
        if !user.join("Preferences").exists() {
            fs::create_dir_all(&user).and_then(|()| fs::write(user.join("Preferences"), "{}"))?;
        }
    } else if !is_branded(start.program) {
        browser.arg(format!("--load-extension={}", start.extension.display()));
        let mut tethered = Tethered::new(tether(browser)?.spawn()?);
        start.ready(&mut tethered, async { Ok(()) }).await?;
        return Ok(Process { tethered, control: Control::None });
    }

    // The pipe alone would tell sites that a person who signs in here is a test script.
    browser.args([
        "--enable-unsafe-extension-debugging",
        "--disable-blink-features=AutomationControlled",
        "--test-type",
    ]);
    let (child, pipe) = Cdp::spawn(tether(browser)?)?;
    let mut tethered = Tethered::new(child);
    let loading = async {
        let loaded = pipe.call_raw("Extensions.loadUnpacked", json!({"path": start.extension})).await;
        loaded.map(drop).map_err(io::Error::other)
    };
    start.ready(&mut tethered, loading).await?;
    Ok(Process { tethered, control: Control::Pipe(pipe) })
}

#[cfg(unix)]
pub fn has_open(profile: &Path) -> bool {
    let socket = fs::read_link(profile.join("SingletonSocket"));
    socket.and_then(std::os::unix::net::UnixStream::connect).is_ok()
}

#[cfg(windows)]
pub fn has_open(profile: &Path) -> bool {
    fs::remove_file(profile.join("lockfile")).is_err_and(|error| error.kind() != io::ErrorKind::NotFound)
}

/// Google's own builds ignore `--load-extension`.
fn is_branded(program: &Path) -> bool {
    let path = program.to_string_lossy().to_lowercase();
    path.contains("google") && !path.contains("for testing")
}
