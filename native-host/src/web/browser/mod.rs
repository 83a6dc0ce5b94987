//! The background browser: it starts on demand, leaves when idle, and gives each page a fresh context.

mod capture;
mod load;
mod process;
mod tab;

use std::{
    ops::Deref,
    sync::{Arc, Weak},
    time::Duration,
};

use gannet_protocol::web::{WebError, WebProgress};
use process::Process;
pub use tab::Tab;
use tokio::sync::{Mutex, Semaphore, SemaphorePermit};
use url::Url;

use super::{Progress, chromium::CdpError, guard::Guard, http::within};

const PAGES_AT_ONCE: usize = 3;
const IDLE_TIME: Duration = Duration::from_secs(60);
const START_LIMIT: Duration = Duration::from_secs(30);

pub struct Browser {
    turns: Semaphore,
    /// Visits keep the browser alive, each until a while after it has ended.
    running: Mutex<Weak<Running>>,
    idle_time: Duration,
}

/// A page that has settled. Dropping this closes the page, and gives the next one its turn.
pub struct Visit<'b> {
    tab: Tab,
    _lease: Lease,
    _turn: Option<SemaphorePermit<'b>>,
}

/// The height of the window.
#[derive(Clone, Copy)]
pub enum Screen {
    Laptop = 800,
    /// Brings in what pages load only as it scrolls into view.
    Tall = 4000,
}

impl Browser {
    pub async fn visit(
        &self,
        url: &Url,
        guard: &Guard,
        screen: Screen,
        progress: Progress<'_>,
    ) -> Result<Visit<'_>, WebError> {
        guard.clear(url).await?;
        if self.turns.available_permits() == 0 {
            progress(WebProgress::Queued);
        }
        let turn = self.turns.acquire().await.ok();
        let attempt = || async {
            progress(WebProgress::OpeningBrowser);
            let lease = Lease { running: self.running().await?, idle_time: self.idle_time };
            let mut tab = lease.running.fresh_tab().await?;
            tab.open(url, guard, screen, progress).await?;
            Ok((tab, lease))
        };
        let (tab, lease) = match attempt().await {
            // Another page may have crashed the browser, so this one gets a second chance.
            Err(WebError::BrowserFailed { .. }) => attempt().await?,
            other => other?,
        };
        Ok(Visit { tab, _lease: lease, _turn: turn })
    }

    /// Starts the browser if need be, and returns its name and version.
    pub async fn version(&self) -> Result<String, WebError> {
        let lease = Lease { running: self.running().await?, idle_time: self.idle_time };
        Ok(lease.running.process.version.product.clone())
    }

    /// Returns once the browser's processes and its profile are gone.
    pub async fn close(&self) {
        if let Some(running) = self.running.lock().await.upgrade() {
            running.process.stop().await;
        }
    }

    async fn running(&self) -> Result<Arc<Running>, WebError> {
        let mut current = self.running.lock().await;
        if let Some(running) = current.upgrade().filter(|running| !running.process.cdp.is_closed()) {
            return Ok(running);
        }
        let started = tokio::time::timeout(START_LIMIT, Process::start()).await;
        let running =
            Arc::new(Running { process: started.map_err(|_| failed("it did not start"))??, spare: Mutex::default() });
        *current = Arc::downgrade(&running);
        Ok(running)
    }
}

impl Default for Browser {
    fn default() -> Self {
        Self { turns: Semaphore::new(PAGES_AT_ONCE), running: Mutex::default(), idle_time: IDLE_TIME }
    }
}

impl Deref for Visit<'_> {
    type Target = Tab;

    fn deref(&self) -> &Tab {
        &self.tab
    }
}

struct Running {
    process: Process,
    /// Making a context and a page takes longer than loading most pages into them.
    spare: Mutex<Option<Tab>>,
}

impl Running {
    async fn fresh_tab(&self) -> Result<Tab, WebError> {
        let spare = self.spare.lock().await.take();
        match spare {
            Some(tab) => Ok(tab),
            None => self.new_tab().await,
        }
    }

    async fn prepare_spare(&self) {
        let mut spare = self.spare.lock().await;
        if spare.is_none() {
            *spare = self.new_tab().await.ok();
        }
    }

    async fn new_tab(&self) -> Result<Tab, WebError> {
        match within(START_LIMIT, Tab::new(&self.process)).await {
            Err(WebError::TimedOut { .. }) => {
                self.process.stop().await;
                Err(failed("it stopped answering"))
            }
            other => other,
        }
    }
}

/// Keeps the browser running until it has been dropped for `idle_time`.
struct Lease {
    running: Arc<Running>,
    idle_time: Duration,
}

impl Drop for Lease {
    fn drop(&mut self) {
        let (running, idle_time) = (Arc::clone(&self.running), self.idle_time);
        tokio::spawn(async move {
            running.prepare_spare().await;
            tokio::time::timeout(idle_time, running.process.cdp.closed()).await.ok();
        });
    }
}

fn failed(reason: impl ToString) -> WebError {
    WebError::BrowserFailed { reason: reason.to_string() }
}

impl From<CdpError> for WebError {
    fn from(error: CdpError) -> Self {
        failed(error)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn an_idle_browser_leaves() {
        let browser = Browser { idle_time: Duration::from_millis(200), ..Browser::default() };
        let lease = Lease { running: browser.running().await.unwrap(), idle_time: browser.idle_time };
        // This clone holds the pipe open, so only being stopped can end the browser.
        let cdp = lease.running.process.cdp.clone();
        drop(lease);
        tokio::time::timeout(2 * START_LIMIT, cdp.closed()).await.expect("the browser stayed");
    }
}
