//! The virtual display, and VNC to it. Neither listens on a port: each viewer gets an x11vnc of its own.

use std::{
    io::{self, Write},
    os::{fd::OwnedFd, unix::net::UnixStream},
    path::{Path, PathBuf},
    process::Stdio,
};

use anyhow::{Context, Result, ensure};
use axum::extract::ws::{Message, WebSocket};
use futures::{SinkExt, StreamExt};
use tempfile::NamedTempFile;
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    process::Command,
};
use tokio_util::io::ReaderStream;

use super::access::random;
use crate::{
    browser::Family,
    tether::{self, Quit, Tethered},
};

pub const SIZE: [u32; 2] = [1280, 900];
pub const NOVNC: &str = "/usr/share/novnc";

pub struct Screen {
    pub server: Tethered,
    pub display: Display,
    _authority: NamedTempFile,
}

/// The variables with which a program reaches the screen.
#[derive(Clone)]
pub struct Display(pub [(String, String); 2]);

pub fn check_installed() -> Result<()> {
    let has = |program| which::which(program).is_ok();
    let packages = [
        ("chromium", Family::Chromium.find().is_some()),
        ("xvfb", has("Xvfb")),
        ("x11vnc", has("x11vnc")),
        ("novnc", PathBuf::from(NOVNC).is_dir()),
    ];
    let missing: Vec<_> = packages.iter().filter(|(_, found)| !found).map(|(package, _)| *package).collect();
    ensure!(missing.is_empty(), "the server lacks some programs. Run: sudo apt-get install {}", missing.join(" "));
    Ok(())
}

impl Screen {
    pub async fn start(gannet: &Path) -> Result<Self> {
        let authority = authority()?;
        let mut xvfb = Command::new("Xvfb");
        xvfb.args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-auth"]).arg(authority.path());
        xvfb.args(["-screen", "0", &format!("{}x{}x24", SIZE[0], SIZE[1])]);
        let mut child =
            tether::wrap(gannet, &xvfb, Quit::Terminate).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;

        let mut announced = BufReader::new(child.stdout.take().context("Xvfb has no output")?).lines();
        let number = announced.next_line().await?.context("Xvfb closed as it started. Check that /tmp is writable")?;
        let variables = [("DISPLAY", format!(":{number}")), ("XAUTHORITY", authority.path().display().to_string())];
        let display = Display(variables.map(|(name, value)| (name.to_owned(), value)));
        Ok(Self { server: Tethered::new(child), display, _authority: authority })
    }
}

impl Display {
    /// Carries VNC between noVNC and the screen, until either hangs up.
    pub async fn show(self, viewer: WebSocket) -> io::Result<()> {
        let (ours, theirs) = UnixStream::pair()?;
        let theirs = OwnedFd::from(theirs);
        let mut x11vnc = Command::new("x11vnc");
        x11vnc.args(["-inetd", "-nopw", "-quiet", "-norc", "-safer", "-nocmds", "-xkb", "-repeat", "-noshm"]);
        x11vnc.envs(self.0).env_remove("WAYLAND_DISPLAY").env_remove("XDG_SESSION_TYPE").kill_on_drop(true);
        let _server = x11vnc.stdin(theirs.try_clone()?).stdout(theirs).stderr(Stdio::null()).spawn()?;
        // It holds copies of their end, which would keep ours from ever closing.
        drop(x11vnc);

        ours.set_nonblocking(true)?;
        let (reader, mut writer) = tokio::net::UnixStream::from_std(ours)?.into_split();
        let (mut to_viewer, mut from_viewer) = viewer.split();
        let down = async {
            let mut pictures = ReaderStream::with_capacity(reader, 1 << 16);
            while let Some(bytes) = pictures.next().await {
                to_viewer.send(Message::Binary(bytes?)).await.map_err(io::Error::other)?;
            }
            Ok(())
        };
        let up = async {
            while let Some(Ok(message)) = from_viewer.next().await {
                if let Message::Binary(bytes) = message {
                    writer.write_all(&bytes).await?;
                }
            }
            Ok(())
        };
        tokio::select! {
            ended = down => ended,
            ended = up => ended,
        }
    }
}

/// Without a cookie, every user of this computer could watch and type. The one entry is for any display.
fn authority() -> Result<NamedTempFile> {
    const ANY_ADDRESS: [u8; 2] = [0xff, 0xff];
    let mut file = NamedTempFile::new()?;
    file.write_all(&ANY_ADDRESS)?;
    for field in [b"".as_slice(), b"", b"MIT-MAGIC-COOKIE-1", &random::<16>()?] {
        file.write_all(&[0, field.len() as u8])?;
        file.write_all(field)?;
    }
    Ok(file)
}
