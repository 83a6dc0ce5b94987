//! A site that keeps requests waiting, so that a test can act while they are under way.

use std::ops::Deref;

use anyhow::Result;
use axum::{Router, routing::get};
use gannet_tests::{Site, eventually};
use tokio::sync::watch;

use super::shell;

/// `/held` waits to be released, `/shell` is a page that is built from it, and `/quick` does not wait.
pub struct Held {
    site: Site,
    released: watch::Sender<bool>,
}

impl Held {
    pub fn start() -> Result<Self> {
        let released = watch::Sender::new(false);
        let gate = released.clone();
        let held = async move || {
            gate.subscribe().wait_for(|&released| released).await.ok();
            "Released"
        };
        let page = axum::response::Html(shell("return (await fetch('/held')).text()"));
        let routes = Router::new().route("/held", get(held)).route("/shell", get(page)).route("/quick", get("Quick"));
        Ok(Self { site: Site::routing(routes)?, released })
    }

    /// Waits until exactly this many requests are waiting. One whose client hangs up no longer counts.
    pub async fn holds(&self, requests: usize) -> Result<()> {
        let is_so = async || Ok((self.released.receiver_count() == requests).then_some(()));
        eventually(&format!("{requests} requests to be held"), is_so).await
    }

    pub fn asked(&self) -> usize {
        self.visits().iter().filter(|visit| visit.path == "/held").count()
    }

    pub fn release(&self) {
        self.released.send_replace(true);
    }
}

impl Deref for Held {
    type Target = Site;

    fn deref(&self) -> &Site {
        &self.site
    }
}
