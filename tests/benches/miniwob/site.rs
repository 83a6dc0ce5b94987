//! Serves the task pages, each of which starts a seeded episode and reports how it ends.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};
use axum::http::{StatusCode, header::CONTENT_TYPE};
use gannet_tests::{Changes, Site, eventually};

/// Requests are synchronous, so that a reward has arrived by the time the click that earned it returns.
const REFEREE: &str = r#"<style>#reward-display, #click-canvas { display: none }</style><script>
const report = (what, body) => {
  const request = new XMLHttpRequest();
  request.open('POST', `${location.pathname}/${location.search.slice(1)}/${what}`, false);
  request.send(body);
};
const endEpisode = core.endEpisode;
core.endEpisode = (...outcome) => { endEpisode(...outcome); report('reward', WOB_RAW_REWARD_GLOBAL); };
addEventListener('load', () => setTimeout(() => {
  Math.seedrandom(location.search.slice(1));
  core.EPISODE_MAX_TIME = 600000;
  core.startEpisodeReal();
  const instruction = core.getUtterance();
  report('instruction', instruction.utterance ?? instruction);
}));
</script>"#;

/// One task's page, with what it loads.
pub struct Tasks {
    pub site: Site,
    html: PathBuf,
    task: String,
}

impl Tasks {
    /// With the seed of its `changes`, if it is to tell which elements are used.
    pub fn serve(html: &Path, task: &str, changes: Option<u64>) -> Result<Self> {
        ensure!(
            html.join("core/core.js").is_file(),
            "{} is not the html folder of MiniWoB++. ./build.sh bench installs it",
            html.display()
        );
        let (page, core) = (
            fs::read_to_string(html.join(format!("miniwob/{task}.html")))?,
            fs::read_to_string(html.join("core/core.js"))?,
        );
        let (changes, folder) = (changes.map(|seed| Changes::new(seed, &page, &page, &core)), html.to_owned());
        let site = Site::answering(move |visit| {
            let file = (!visit.path.contains("..")).then(|| fs::read(folder.join(&visit.path[1..])).ok()).flatten();
            let mut content = file.ok_or(StatusCode::NO_CONTENT)?;
            content = changes.iter().fold(content, |content, changes| changes.apply(&visit.path, content));
            let media_type = match visit.path.rsplit('.').next() {
                Some("html") => "text/html; charset=utf-8",
                Some("css") => "text/css",
                Some("js") => "text/javascript",
                _ => "image/png",
            };
            if media_type.contains("html") {
                content.extend(REFEREE.bytes());
            }
            Ok::<_, StatusCode>(([(CONTENT_TYPE, media_type)], content))
        });
        Ok(Self { site: site?, html: html.to_owned(), task: task.to_owned() })
    }

    pub fn changed(&self, seed: u64) -> Result<Self> {
        Self::serve(&self.html, &self.task, Some(seed))
    }

    pub fn url(&self, seed: usize) -> String {
        self.site.url(&format!("/miniwob/{}.html?{seed}", self.task))
    }

    pub async fn instruction(&self, seed: usize) -> Result<String> {
        eventually(&format!("{} to start", self.task), async || Ok(self.reported(seed, "instruction"))).await
    }

    /// That of the first attempt.
    pub fn reward(&self, seed: usize) -> Option<f64> {
        self.reported(seed, "reward")?.parse().ok()
    }

    fn reported(&self, seed: usize, what: &str) -> Option<String> {
        let path = format!("/miniwob/{}.html/{seed}/{what}", self.task);
        self.site.visits().iter().find(|visit| visit.path == path).map(|visit| visit.text())
    }
}
