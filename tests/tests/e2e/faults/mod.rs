//! Gannet while its parts are killed, and under load.

mod killing;
mod load;

use std::ops::Deref;

use anyhow::Result;
use axum::{Router, extract::Path, response::Html, routing::get};
use gannet_tests::{Site, View};
use tokio::sync::watch;

use crate::interface;

/// Pages with a button, whose presses the server counts, since a page that is killed loses its own count.
struct Tally {
    site: Site,
    answers: watch::Sender<bool>,
}

impl Tally {
    fn start() -> Result<Self> {
        let answers = watch::Sender::new(true);
        let gate = answers.clone();
        let press = async move || drop(gate.subscribe().wait_for(|&answers| answers).await);
        let page = async |Path(name): Path<String>| {
            Html(format!(
                "<title>Tally of {name}</title><link rel=icon href=data:,><p id=count>0</p>
                <button onclick=\"fetch('/{name}/press').then(() => count.textContent++)\">Add one</button>"
            ))
        };
        let routes = Router::new().route("/{name}", get(page)).route("/{name}/press", get(press));
        Ok(Self { site: Site::routing(routes)?, answers })
    }

    /// While a press has no answer, the click that made it is still under way.
    fn answer_presses(&self, answers: bool) {
        self.answers.send_replace(answers);
    }

    fn presses(&self, name: &str) -> usize {
        self.visits().iter().filter(|visit| visit.path == format!("/{name}/press")).count()
    }
}

impl Deref for Tally {
    type Target = Site;

    fn deref(&self) -> &Site {
        &self.site
    }
}

async fn start_task(sidebar: &View<'_>, task: &str) -> Result<()> {
    interface::start_task(sidebar, "Tally of", task).await
}
