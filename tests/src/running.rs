//! A test's own processes, known by a temporary folder that only they were given.

use std::{fs, path::Path, process::Command};

use anyhow::{Context, Result, ensure};

use crate::eventually;

#[derive(Debug, PartialEq)]
pub struct Running {
    pub id: u32,
    pub command: String,
}

impl Running {
    /// Those that name the folder in their arguments or their environment.
    pub fn using(folder: &Path) -> Result<Vec<Self>> {
        let folder = folder.to_string_lossy();
        let processes = fs::read_dir("/proc")?.flatten().filter_map(|entry| {
            let read =
                |file| Some(String::from_utf8_lossy(&fs::read(entry.path().join(file)).ok()?).replace('\0', " "));
            let (id, command) = (entry.file_name().to_str()?.parse().ok()?, read("cmdline")?);
            (command.contains(&*folder) || read("environ")?.contains(&*folder)).then_some(Self { id, command })
        });
        Ok(processes.collect())
    }

    /// Fails if there is none to kill.
    pub fn kill_those(folder: &Path, is_wanted: impl Fn(&Self) -> bool) -> Result<()> {
        let wanted: Vec<_> = Self::using(folder)?.into_iter().filter(is_wanted).collect();
        ensure!(!wanted.is_empty(), "no such process is running");
        wanted.iter().try_for_each(Self::kill)
    }

    pub async fn none_left(folder: &Path) -> Result<()> {
        eventually("every process to end", async || {
            let left = Self::using(folder)?;
            ensure!(left.is_empty(), "{left:?}");
            Ok(Some(()))
        })
        .await
    }

    /// A `gannet` that a browser has started.
    pub fn is_host(&self) -> bool {
        let mut words = self.command.split(' ');
        words.next().is_some_and(|program| program.ends_with("/gannet"))
            && words.next().is_some_and(|caller| caller.starts_with("chrome-extension:") || caller.ends_with(".json"))
    }

    pub fn is_background_browser(&self) -> bool {
        self.command.contains("--no-startup-window") && !self.command.contains("--type=")
    }

    pub fn kill(&self) -> Result<()> {
        Ok(Command::new("sh").args(["-c", "kill -KILL $0", &self.id.to_string()]).output().map(drop)?)
    }

    /// Its resident memory in kilobytes, and how many files and sockets it has open.
    pub fn footprint(id: u32) -> Result<(usize, usize)> {
        let status = fs::read_to_string(format!("/proc/{id}/status"))?;
        let resident = status.split_once("VmRSS:").and_then(|(_, rest)| rest.split_whitespace().next());
        Ok((resident.context("no memory")?.parse()?, fs::read_dir(format!("/proc/{id}/fd"))?.count()))
    }
}
