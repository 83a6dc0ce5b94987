//! The web without logins: guard, fetch, render and search.

mod browser;
pub mod chromium;
mod dial;
mod fetch;
mod guard;
mod http;
pub mod linked;
mod list;
pub mod parser;
mod picture;
mod plan;
mod read;
mod requests;
mod socks;
mod transport;

use std::fs;

use browser::{Browser, Screen, Visit};
use gannet_llm::Hit;
use gannet_page::{Document, capture::Purpose};
use gannet_protocol::web::{KEYLESS_SERVICES, WebError, WebProgress, WebSettings};
use guard::Guard;
pub use picture::Picture;
pub use read::Render;
use transport::Unguarded;
use url::Url;

/// Hears what a slow request is waiting for.
pub type Progress<'p> = &'p (dyn Fn(WebProgress) + Sync);

/// Serves any number of requests at once. Dropping a request's future cancels it.
#[derive(Default)]
pub struct Web {
    browser: Browser,
}

impl Web {
    pub fn new() -> Self {
        Self::default()
    }

    /// The page as the background browser lays it out.
    pub async fn snapshot(
        &self,
        url: &Url,
        settings: &WebSettings,
        progress: Progress<'_>,
    ) -> Result<Document, WebError> {
        self.visit(url, settings, Screen::Laptop, progress).await?.document(Purpose::Act).await
    }

    /// The page's first screen, as PNG.
    pub async fn shot(&self, url: &Url, settings: &WebSettings, progress: Progress<'_>) -> Result<Picture, WebError> {
        self.visit(url, settings, Screen::Laptop, progress).await?.screenshot().await
    }

    /// The image as it was served, and a copy for models if they would refuse the image itself.
    pub async fn image(&self, url: &Url, settings: &WebSettings) -> Result<(Picture, Option<Picture>), WebError> {
        let fetched = fetch::fetch(url, &Guard::of(settings), fetch::IMAGE).await?;
        off_thread(|| Picture::recognise(fetched.body)).await
    }

    pub async fn search(&self, query: &str, settings: &WebSettings) -> Result<Vec<Hit>, WebError> {
        if settings.search.is_none() && settings.keyless_search {
            tell_of_keyless();
        }
        gannet_services::search::search(&Unguarded, query, settings).await
    }

    /// Whether the guard would open this. It resolves the name, and connects to nothing.
    pub async fn check(&self, url: &Url, settings: &WebSettings) -> Result<(), WebError> {
        Guard::of(settings).clear(url).await.map(drop)
    }

    /// Starts the background browser, and returns its name and version.
    pub async fn check_browser(&self) -> Result<String, WebError> {
        self.browser.version().await
    }

    /// Waits for the background browser to be gone. Without this, it goes just after the process does.
    pub async fn close(&self) {
        self.browser.close().await;
    }

    async fn visit(
        &self,
        url: &Url,
        settings: &WebSettings,
        screen: Screen,
        progress: Progress<'_>,
    ) -> Result<Visit<'_>, WebError> {
        if !settings.background_browser {
            return Err(WebError::BrowserOff);
        }
        self.browser.visit(url, &Guard::of(settings), screen, progress).await
    }
}

/// Once for each user of this computer.
pub fn tell_of_keyless() {
    let folder = crate::data_folder();
    if fs::create_dir_all(&folder).and_then(|()| fs::File::create_new(folder.join("told-of-keyless-search"))).is_ok() {
        crate::terminal::note(&format!(
            "With no search service set, queries go to the first of these that answers: {KEYLESS_SERVICES}. \
            Set SEARCH_PROVIDER to use another, or to `none`."
        ));
    }
}

/// Keeps parsing and decoding from holding up other requests.
async fn off_thread<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, WebError> + Send + 'static,
) -> Result<T, WebError> {
    let outcome = tokio::task::spawn_blocking(work).await;
    outcome.unwrap_or_else(|_| Err(WebError::Unreadable { reason: "it is damaged".to_owned() }))
}
