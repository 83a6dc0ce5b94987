//! Finds the built extension: beside the program, or else inside it.

use std::{
    fs,
    io::{self, Cursor},
    path::{Path, PathBuf},
};

use crate::browser::Family;

const ARCHIVE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/extension.zip"));
const FIREFOX_MANIFEST: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/firefox.json"));

#[derive(Debug, thiserror::Error)]
pub enum ExtensionError {
    #[error("this gannet was built without the extension, and {0} is missing. Run ./build.sh, and use dist/gannet")]
    Missing(PathBuf),
    #[error("the extension cannot be unpacked into {0} ({1}). Check that the folder is yours and the disk has room")]
    Unpacking(PathBuf, io::Error),
}

/// The unpacked extension for this family. The path stays the same through updates, so a browser
/// that loaded it by hand gets them too.
pub fn folder(gannet: &Path, family: Family) -> Result<PathBuf, ExtensionError> {
    let name = match family {
        Family::Chromium => "chrome",
        Family::Firefox => "firefox",
    };
    let beside = gannet.with_file_name(name);
    if beside.join("manifest.json").is_file() {
        return Ok(beside);
    }
    if ARCHIVE.is_empty() {
        return Err(ExtensionError::Missing(beside));
    }
    let folder = crate::data_folder().join("extension").join(name);
    unpack(&folder, family).map_err(|error| ExtensionError::Unpacking(folder.clone(), error))?;
    Ok(folder)
}

fn unpack(folder: &Path, family: Family) -> io::Result<()> {
    let mut checksum = flate2::Crc::new();
    checksum.update(ARCHIVE);
    checksum.update(FIREFOX_MANIFEST);
    let checksum = format!("{:08x}", checksum.sum());

    fs::create_dir_all(folder)?;
    let turn = fs::File::create(folder.with_extension("lock"))?;
    turn.lock()?;
    let stamp = folder.join("checksum");
    if fs::read_to_string(&stamp).is_ok_and(|unpacked| unpacked == checksum) {
        return Ok(());
    }
    fs::remove_dir_all(folder)?;
    zip::ZipArchive::new(Cursor::new(ARCHIVE))?.extract(folder)?;
    if family == Family::Firefox {
        fs::write(folder.join("manifest.json"), FIREFOX_MANIFEST)?;
    }
    fs::write(stamp, checksum)
}
