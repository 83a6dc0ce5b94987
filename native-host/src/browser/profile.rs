//! A profile folder, and the locks by which several commands share its browser.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use crate::relay::CommandSocket;

const LOG: &str = "gannet-browser.log";

pub struct Profile {
    path: PathBuf,
    /// Held by the command that starts the browser.
    owner: File,
    /// Shared by the commands that join it.
    guests: File,
}

impl Profile {
    pub fn open(path: &Path) -> io::Result<Self> {
        let mut folder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        folder.recursive(true).create(path)?;
        // Browsers do not understand the `\\?\` paths that `canonicalize` gives on Windows.
        let path = if cfg!(windows) { std::path::absolute(path)? } else { path.canonicalize()? };
        let lock = |name| File::options().write(true).create(true).truncate(false).open(path.join(name));
        Ok(Self { owner: lock("gannet-owner.lock")?, guests: lock("gannet-guests.lock")?, path })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn socket(&self) -> CommandSocket {
        CommandSocket::of_profile(&self.path)
    }

    pub fn try_own(&self) -> bool {
        // Where the file system has no locks, the browser's own lock still protects the profile.
        !matches!(self.owner.try_lock(), Err(fs::TryLockError::WouldBlock))
    }

    pub fn try_visit(&self) -> bool {
        self.guests.try_lock_shared().is_ok()
    }

    /// Lets no more guests in, unless some are here.
    pub fn bar_guests(&self) -> bool {
        !matches!(self.guests.try_lock(), Err(fs::TryLockError::WouldBlock))
    }

    pub fn new_log(&self) -> io::Result<File> {
        File::create(self.path.join(LOG))
    }

    pub fn log_tail(&self) -> String {
        let log = fs::read(self.path.join(LOG)).unwrap_or_default();
        let log = String::from_utf8_lossy(&log);
        let lines: Vec<_> = log.lines().collect();
        lines[lines.len().saturating_sub(5)..].join("\n")
    }
}
