//! Starts Firefox with the extension.
//!
//! Release builds take an unsigned extension only as a temporary add-on, which is installed over
//! the developer tools' protocol. That listens on a socket that only this user can reach.

use std::{
    env, fs, io,
    path::{Path, PathBuf},
};

use tokio::process::Command;

use super::{Control, Family, LaunchError, Process, Start};
use crate::{
    registration,
    tether::{Quit, Tethered},
};

const PREFERENCES: &str = include_str!("firefox.prefs");
const BEGIN: &str = "// Gannet rewrites everything from here on at each start.\n";

pub fn find() -> Option<PathBuf> {
    const NAMES: [&str; 5] = [
        "firefox",
        "firefox-esr",
        "firefox-developer-edition",
        "/Applications/Firefox.app/Contents/MacOS/firefox",
        r"C:\Program Files\Mozilla Firefox\firefox.exe",
    ];
    match env::var_os(Family::Firefox.variable()).filter(|chosen| !chosen.is_empty()) {
        Some(chosen) => which::which(chosen).ok(),
        None => NAMES.iter().find_map(|name| which::which(name).ok()),
    }
}

pub async fn start(start: &Start<'_>) -> Result<Process, LaunchError> {
    let profile = start.profile.path();
    registration::register_for_launch(&start.launch.gannet, Family::Firefox, start.program, profile)?;
    let own = fs::read_to_string(profile.join("user.js")).unwrap_or_default();
    fs::write(profile.join("user.js"), with_preferences(&own))?;

    let mut browser = Command::new(start.program);
    browser.args(["--no-remote", "--profile"]).arg(profile);
    // Without the first, release builds ignore the preference that silences Remote Settings.
    browser.env("MOZ_REMOTE_SETTINGS_DEVTOOLS", "1").env("MOZ_CRASHREPORTER_DISABLE", "1");
    let loading = system::load(&mut browser, profile, start.extension)?;
    let mut tethered = Tethered::new(start.tether(browser, Quit::Terminate)?.spawn()?);
    let control = start.ready(&mut tethered, loading).await?;
    Ok(Process { tethered, control })
}

#[cfg(unix)]
pub use system::Tools;
pub use system::has_open;

fn with_preferences(user_js: &str) -> String {
    let own = user_js.split(BEGIN).next().unwrap_or_default().trim_end();
    format!("{own}\n{BEGIN}{PREFERENCES}")
}

#[cfg(unix)]
mod system {
    use rustix::fs::{FlockOperation, fcntl_lock};
    use serde_json::{Value, json};
    use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};

    use super::*;
    use crate::relay::socket::{self, Name, Stream};

    pub fn has_open(profile: &Path) -> bool {
        let lock = fs::File::options().write(true).open(profile.join(".parentlock"));
        lock.is_ok_and(|lock| fcntl_lock(lock, FlockOperation::NonBlockingLockExclusive).is_err())
    }

    pub fn load<'a>(
        browser: &mut Command,
        _profile: &Path,
        extension: &'a Path,
    ) -> io::Result<impl Future<Output = io::Result<Control>> + use<'a>> {
        let name = Name::random();
        let path = socket::path(&name)?;
        browser.arg("--start-debugger-server").arg(&path);
        Ok(async move {
            let mut tools = loop {
                match socket::connect(&name).await {
                    Ok(stream) => break Tools(BufReader::new(stream)),
                    Err(_) => tokio::time::sleep(crate::browser::POLL).await,
                }
            };
            // Nobody else needs it, and now nobody can connect.
            fs::remove_file(path)?;
            let addons = tools.call(json!({"to": "root", "type": "getRoot"}), "addonsActor").await?;
            tools.call(json!({"to": addons, "type": "installTemporaryAddon", "addonPath": extension}), "addon").await?;
            Ok(Control::Tools(tools))
        })
    }

    /// A connection to the developer tools.
    pub struct Tools(BufReader<Stream>);

    impl Tools {
        /// On a signal, headless Firefox leaves without saving what sites have stored lately.
        pub async fn quit(mut self) -> io::Result<()> {
            let parent = self.call(json!({"to": "root", "type": "getProcess", "id": 0}), "processDescriptor").await?;
            let target = self.call(json!({"to": parent["actor"], "type": "getTarget"}), "process").await?;
            let text = "Services.startup.quit(Ci.nsIAppStartup.eForceQuit)";
            let quit = json!({"to": target["consoleActor"], "type": "evaluateJSAsync", "text": text});
            self.call(quit, "result").await.map(drop)
        }

        /// Skips unrelated packets until one has the `wanted` field. A packet is `length:JSON`.
        async fn call(&mut self, request: Value, wanted: &str) -> io::Result<Value> {
            let request = request.to_string();
            self.0.write_all(format!("{}:{request}", request.len()).as_bytes()).await?;
            loop {
                let mut length = Vec::new();
                self.0.read_until(b':', &mut length).await?;
                let length = String::from_utf8_lossy(&length).trim_end_matches(':').parse();
                let mut packet = vec![0; length.map_err(|_| io::Error::other("Firefox closed early"))?];
                self.0.read_exact(&mut packet).await?;
                let mut packet: Value = serde_json::from_slice(&packet)?;
                if packet.get("error").is_some() {
                    return Err(io::Error::other(format!("Firefox refused: {}", packet["message"])));
                }
                if let Some(answer) = packet.get_mut(wanted) {
                    return Ok(answer.take());
                }
            }
        }
    }
}

/// Here the developer tools could only listen on a port, so the profile points at the extension
/// instead. ESR, Developer Edition and Nightly accept that.
#[cfg(windows)]
mod system {
    use super::*;

    pub fn has_open(profile: &Path) -> bool {
        let lock = fs::File::options().write(true).open(profile.join("parent.lock"));
        lock.is_err_and(|error| error.kind() != io::ErrorKind::NotFound)
    }

    pub fn load(
        browser: &mut Command,
        profile: &Path,
        extension: &Path,
    ) -> io::Result<std::future::Ready<io::Result<Control>>> {
        browser.arg("--wait-for-browser");
        let extensions = profile.join("extensions");
        fs::create_dir_all(&extensions)?;
        fs::write(extensions.join(registration::firefox_id()), extension.as_os_str().as_encoded_bytes())?;
        let unsigned =
            "user_pref(\"xpinstall.signatures.required\", false);\nuser_pref(\"extensions.autoDisableScopes\", 14);\n";
        io::Write::write_all(
            &mut fs::File::options().append(true).open(profile.join("user.js"))?,
            unsigned.as_bytes(),
        )?;
        Ok(std::future::ready(Ok(Control::None)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_users_own_preferences_survive_every_start() {
        let once = with_preferences("user_pref(\"mine\", 1);");
        assert!(once.starts_with("user_pref(\"mine\", 1);\n//"));
        assert_eq!(with_preferences(&once), once);
    }
}
