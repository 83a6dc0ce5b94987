//! The hidden browser's process and its throwaway profile, neither of which outlives the host.

use std::{io, path::Path, process::Stdio};

use chromiumoxide::cdp::browser_protocol::browser::{GetVersionParams, GetVersionReturns};
use gannet_protocol::web::WebError;
use tempfile::TempDir;
use tokio::{
    io::AsyncWriteExt,
    process::{Child, Command},
    sync::Mutex,
};

use super::failed;
use crate::web::chromium::{self, Cdp};
use crate::web::socks;

const FLAGS: &[&str] = &[
    "--headless",
    "--deny-permission-prompts",
    "--disable-breakpad",
    "--disable-extensions",
    "--disable-quic",
    "--js-flags=--max-old-space-size=1024",
    "--mute-audio",
    "--hide-scrollbars",
    "--no-proxy-server",
    "--no-startup-window",
    // The system's keychain would ask the user for a password.
    "--password-store=basic",
    "--use-mock-keychain",
    // WebRTC's UDP would go round the proxy.
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    // Puts all of a page's frames in one session. There are no logins here for isolation to protect.
    "--disable-site-isolation-trials",
    // Casting and mDNS would talk to the home network.
    "--disable-features=MediaRouter,DialMediaRouteProvider,WebRtcHideLocalIpsWithMdns,IsolateSandboxedIframes,\
        HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,OptimizationHints,Translate,AutofillServerCommunication",
];

pub struct Process {
    pub cdp: Cdp,
    pub version: GetVersionReturns,
    janitor: Mutex<Child>,
    _browser: Child,
}

impl Process {
    pub async fn start() -> Result<Self, WebError> {
        let program = chromium::find().ok_or(WebError::BrowserMissing)?;
        let cannot_start =
            |reason: &dyn ToString| failed(format!("{} did not start: {}", program.display(), reason.to_string()));
        let (cdp, browser, janitor) = launch(&program).await.map_err(|error| cannot_start(&error))?;
        let version = cdp.call(GetVersionParams::default()).await.map_err(|error| cannot_start(&error))?;
        Ok(Self { cdp, version, janitor: Mutex::new(janitor), _browser: browser })
    }

    /// Dropping a process does the same, without waiting.
    pub async fn stop(&self) {
        // Waiting for a child closes its input first.
        self.janitor.lock().await.wait().await.ok();
    }
}

async fn launch(program: &Path) -> io::Result<(Cdp, Child, Child)> {
    let profile = TempDir::with_prefix("gannet-")?;
    let mut janitor = detached(janitor(profile.path())).stdin(Stdio::piped()).spawn()?;
    let profile = profile.keep();

    let mut command = detached(chromium::command(program, &profile));
    // The browser can look up no name and dial no address, but for the proxy.
    command.args(FLAGS).arg(format!("--host-resolver-rules=MAP {} 127.0.0.1, MAP * ~NOTFOUND", socks::NAME));
    command.env("BREAKPAD_DUMP_LOCATION", &profile);
    // Chromium's other files go there too, unless that would make its socket's path too long.
    if profile.as_os_str().len() < 56 {
        command.env("TMPDIR", &profile);
    }
    let (browser, cdp) = Cdp::spawn(command)?;
    if let (Some(input), Some(id)) = (&mut janitor.stdin, browser.id()) {
        input.write_all(format!("{id}\n").as_bytes()).await?;
    }
    Ok((cdp, browser, janitor))
}

/// Keeps a child off the native-messaging pipes, and out of reach of the signal that ends the host.
fn detached(mut command: Command) -> Command {
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    #[cfg(unix)]
    command.process_group(0);
    #[cfg(windows)]
    {
        const NEW_PROCESS_GROUP: u32 = 0x200;
        const NO_WINDOW: u32 = 0x800_0000;
        command.creation_flags(NEW_PROCESS_GROUP | NO_WINDOW);
    }
    command
}

/// A killed host cannot tidy up, so a shell does. It reads the browser's process id and waits for
/// its input to end, which it does however the host goes.
fn janitor(profile: &Path) -> Command {
    const POSIX: &str = r#"read -r browser && { read -r _; kill -s KILL -- "-$browser"; }
        for _ in 1 2 3 4 5; do rm -rf -- "$GANNET_PROFILE" && break; sleep 1; done"#;
    const WINDOWS: &str = "$browser = [Console]::In.ReadToEnd().Trim(); \
        if ($browser) { taskkill /T /F /PID $browser }; \
        foreach ($try in 1..5) { \
            try { Remove-Item -LiteralPath $env:GANNET_PROFILE -Recurse -Force -ErrorAction Stop; break } \
            catch { sleep 1 } }";

    let (shell, arguments): (_, &[_]) =
        if cfg!(windows) { ("powershell", &["-NoProfile", "-Command", WINDOWS]) } else { ("/bin/sh", &["-c", POSIX]) };
    let mut command = Command::new(shell);
    command.args(arguments).env("GANNET_PROFILE", profile);
    command
}
