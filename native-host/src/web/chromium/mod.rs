//! Finds a Chromium-family browser, starts it, and talks to it over a pipe.

mod cdp;
mod pipe;

use std::{
    env,
    ffi::OsString,
    path::{Path, PathBuf},
};

pub use cdp::{Cdp, CdpError, Event, Events};
use tokio::process::Command;

/// The browser that `GANNET_CHROMIUM` names, or else the first one that is installed.
pub fn find() -> Option<PathBuf> {
    match env::var_os("GANNET_CHROMIUM").filter(|chosen| !chosen.is_empty()) {
        Some(chosen) => which::which(chosen).ok(),
        None => candidates().into_iter().find_map(|candidate| which::which(candidate).ok()),
    }
}

/// Starts the browser on this profile, with no requests of its own.
pub fn command(program: &Path, profile: &Path) -> Command {
    let mut user_data_dir = OsString::from("--user-data-dir=");
    user_data_dir.push(profile);
    let mut command = Command::new(program);
    command.arg(user_data_dir).args([
        "--no-first-run",
        "--no-default-browser-check",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-default-apps",
        "--disable-domain-reliability",
        "--disable-sync",
        "--no-pings",
    ]);
    // Chromium refuses to start its sandbox as root.
    #[cfg(unix)]
    if rustix::process::geteuid().is_root() {
        command.arg("--no-sandbox");
    }
    command
}

/// Chromium comes first, since branded Chrome will not load an unpacked extension by a flag.
fn candidates() -> Vec<PathBuf> {
    if cfg!(target_os = "macos") {
        let folders = [Some(PathBuf::from("/")), env::home_dir()].into_iter().flatten();
        let apps = ["Chromium", "Google Chrome", "Microsoft Edge", "Brave Browser"];
        under(folders, &apps.map(|app| format!("Applications/{app}.app/Contents/MacOS/{app}")))
    } else if cfg!(windows) {
        let folders = ["LOCALAPPDATA", "ProgramFiles", "ProgramFiles(x86)"].into_iter().filter_map(env::var_os);
        let programs = [
            r"Chromium\Application\chrome.exe",
            r"Google\Chrome\Application\chrome.exe",
            r"Microsoft\Edge\Application\msedge.exe",
            r"BraveSoftware\Brave-Browser\Application\brave.exe",
        ];
        under(folders.map(PathBuf::from), &programs)
    } else {
        let names = "chromium chromium-browser google-chrome google-chrome-stable microsoft-edge brave-browser brave";
        names.split(' ').map(PathBuf::from).collect()
    }
}

fn under(folders: impl Iterator<Item = PathBuf> + Clone, programs: &[impl AsRef<Path>]) -> Vec<PathBuf> {
    programs.iter().flat_map(|program| folders.clone().map(move |folder| folder.join(program))).collect()
}
