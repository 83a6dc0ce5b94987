//! A routine's file, and the file of its rows.

use std::{fs, io::Read, path::Path};

use anyhow::{Result, anyhow, ensure};
use gannet_page::html::encoding::decode;
use gannet_protocol::routine::{Inputs, MOST_BYTES, Routine, rows};

pub fn read(path: &Path) -> Result<Routine> {
    Routine::parse(&text(path)?).map_err(|why| anyhow!("{}: {why}", path.display()))
}

pub fn read_rows(path: &Path, routine: &Routine, given: &Inputs) -> Result<Vec<Inputs>> {
    rows::parse(&text(path)?, routine, given).map_err(|why| anyhow!("{}: {why}", path.display()))
}

/// Before a task is paid for.
pub fn check_place(path: &Path) -> Result<()> {
    ensure!(!path.is_dir(), "{} is a folder. Give a file's name", path.display());
    ensure!(folder_of(path).is_dir(), "there is no folder {}", folder_of(path).display());
    Ok(())
}

/// A write that fails leaves the old file whole.
pub fn write(path: &Path, routine: &Routine) -> Result<()> {
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let written = tempfile::NamedTempFile::new_in(folder_of(&target)).and_then(|draft| {
        fs::write(&draft, routine.to_file())?;
        Ok(draft.persist(&target).map(drop)?)
    });
    written.map_err(|why| anyhow!("cannot write {}: {why}", path.display()))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn text(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    let read = fs::File::open(path).and_then(|file| file.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes));
    read.map_err(|why| anyhow!("cannot read {}: {why}", path.display()))?;
    ensure!(bytes.len() <= MOST_BYTES, "{} is larger than {} MB. Split it", path.display(), MOST_BYTES >> 20);
    Ok(decode(&bytes, None, None).into_owned())
}
