//! Records a task once with the model, and replays it with none: in a fresh copy of its app, and in a changed one.

use std::{env, fs, path::Path};

use anyhow::Result;
use gannet_tests::{Changes, Score, Site};
use tokio::process::Command;

use super::{
    episode::{self, Setting},
    task::Task,
};

#[derive(Default)]
pub struct Replays {
    pub same: Score,
    pub changed: Score,
}

impl Replays {
    /// The routine is kept in `folder`, so that only the first run needs the model.
    pub async fn play(
        &mut self,
        task: &Task,
        program: impl Fn() -> Result<Command>,
        browser: &str,
        folder: &Path,
    ) -> Result<()> {
        let file = folder.canonicalize()?.join(task.name.replace(':', "-")).with_extension("json");
        let path = file.to_string_lossy();
        if !file.exists() {
            let setting = Setting::new(task, None)?;
            let recorded = episode::play(task, program()?, browser, &setting, Some(&path)).await?;
            if !(recorded.passed && recorded.claimed) {
                println!("{:<34}the model did not do it", task.name);
                fs::remove_file(&file).ok();
                return Ok(());
            }
        }
        let mut unchanged: Option<Site> = None;
        for seed in [0, task.name.bytes().map(u64::from).sum::<u64>() * 7] {
            let setting = Setting::new(task, Some(seed))?;
            let mut command = program()?;
            // With no model's variables, and away from `.env`.
            let names =
                env::vars().map(|(name, _)| name).filter(|it| it.starts_with("LLM_") || it.ends_with("_API_KEY"));
            names.fold(command.current_dir(folder), Command::env_remove).args(["replay", &path]);
            let report = setting.run(command, browser, &[]).await?;
            let (passed, _) = task.verify(&setting.site.url("")).await?;
            let strays = unchanged.as_ref().map_or(0, |unchanged| Changes::strays(unchanged, &setting.site));
            let score = if seed == 0 { &mut self.same } else { &mut self.changed };
            let result = score.add(passed, report.success && report.model_calls == 0, strays);
            println!("{:<34}{seed:>5} {result} {}", task.name, report.error.unwrap_or_default());
            unchanged = Some(setting.site).filter(|_| passed);
        }
        Ok(())
    }
}
