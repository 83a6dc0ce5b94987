//! Serves the task pages, each of which starts a seeded episode and reports how it ends.

use std::{fs, path::Path};

use anyhow::{Result, ensure};
use axum::http::{StatusCode, header::CONTENT_TYPE};
use gannet_tests::{Site, eventually};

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

pub struct Tasks(Site);

impl Tasks {
    pub fn serve(html: &Path) -> Result<Self> {
        ensure!(
            html.join("core/core.js").is_file(),
            "{} is not the html folder of MiniWoB++. ./build.sh bench installs it",
            html.display()
        );
        let html = html.to_owned();
        let site = Site::answering(move |visit| {
            let file = (!visit.path.contains("..")).then(|| fs::read(html.join(&visit.path[1..])).ok()).flatten();
            let mut content = file.ok_or(StatusCode::NO_CONTENT)?;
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
        site.map(Self)
    }

    pub fn url(&self, task: &str, seed: usize) -> String {
        self.0.url(&format!("/miniwob/{task}.html?{seed}"))
    }

    pub async fn instruction(&self, task: &str, seed: usize) -> Result<String> {
        eventually(&format!("{task} to start"), async || Ok(self.reported(task, seed, "instruction"))).await
    }

    /// That of the first attempt.
    pub fn reward(&self, task: &str, seed: usize) -> Option<f64> {
        self.reported(task, seed, "reward")?.parse().ok()
    }

    fn reported(&self, task: &str, seed: usize, what: &str) -> Option<String> {
        let path = format!("/miniwob/{task}.html/{seed}/{what}");
        self.0.visits().iter().find(|visit| visit.path == path).map(|visit| visit.text())
    }
}
