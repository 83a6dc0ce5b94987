//! Finds the built extension.

use std::path::{Path, PathBuf};

use crate::browser::Family;

#[derive(Debug, thiserror::Error)]
pub enum ExtensionError {
    #[error("the extension is not in {0}. Build it with ./build.sh, and run dist/gannet")]
    Missing(PathBuf),
}

/// The unpacked extension for this family.
pub fn folder(gannet: &Path, family: Family) -> Result<PathBuf, ExtensionError> {
    let beside = gannet.with_file_name(match family {
        Family::Chromium => "chrome",
        Family::Firefox => "firefox",
    });
    if beside.join("manifest.json").is_file() { Ok(beside) } else { Err(ExtensionError::Missing(beside)) }
}
