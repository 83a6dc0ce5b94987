//! One page in a private context of its own, behind its own proxy.

use std::time::{Duration, Instant};

use base64::{Engine, prelude::BASE64_STANDARD};
use chromiumoxide::cdp::{
    browser_protocol::{
        browser::{BrowserContextId, SetDownloadBehaviorBehavior, SetDownloadBehaviorParams},
        emulation::{SetDeviceMetricsOverrideParams, SetScriptExecutionDisabledParams, SetUserAgentOverrideParams},
        fetch::{self, RequestPattern},
        network::{self, ResourceType},
        page::{
            self, AddScriptToEvaluateOnNewDocumentParams, CaptureScreenshotParams, NavigateParams, StopLoadingParams,
        },
        target::{CreateBrowserContextParams, CreateTargetParams, DisposeBrowserContextParams},
    },
    js_protocol::runtime::{EvaluateParams, TerminateExecutionParams},
};
use futures::{FutureExt, TryFutureExt};
use gannet_input::settling::{Activity, Loading, Work, pause_after};
use gannet_page::{Document, capture::Purpose};
use gannet_protocol::address::anonymous;
use gannet_protocol::web::{WebError, WebProgress};
use tokio::{
    sync::watch,
    task::JoinSet,
    time::{sleep, timeout},
};
use url::Url;

use super::{
    Screen, capture, failed,
    load::{Follower, Load},
    process::Process,
};
use crate::web::socks::Proxy;
use crate::web::{
    Picture, Progress,
    chromium::{Cdp, Events},
    fetch::PAGE,
    guard::Guard,
    http::within,
};

const SCREEN_WIDTH: i64 = 1280;
/// After this, a page is read as it stands.
const SETTLE_LIMIT: Duration = Duration::from_secs(15);
/// Most of a frame, so that two looks which agree mean something.
const SHORTEST_WATCH_MS: u32 = 12;
/// Runs in each page before its own scripts.
const WATCH_SCRIPT: &str =
    concat!(include_str!("../../../../extension/content/hooks/work.js"), include_str!("watch.js"));
const READ_SIGNS: &str = "globalThis[Symbol.for('gannet.signs')]()";

#[derive(serde::Deserialize)]
struct Signs {
    #[serde(flatten)]
    activity: Activity,
    work: Work,
    length: usize,
}

pub struct Tab {
    page: Cdp,
    /// A page's top frame has the id of its target.
    top_frame: String,
    proxy: Proxy,
    /// Until the follower takes them.
    events: Option<Events>,
    load: watch::Sender<Load>,
    follower: JoinSet<()>,
    _context: Context,
}

impl Tab {
    pub async fn document(&self, purpose: Purpose) -> Result<Document, WebError> {
        self.take(|| capture::document(&self.page, self.top_frame.clone().into(), purpose)).await
    }

    /// A page is worth reading without them.
    pub async fn captions(&self) -> Vec<String> {
        self.unless_failed(capture::captions(&self.page, self.top_frame.clone().into())).await.unwrap_or_default()
    }

    /// Presses the button with this label, or scrolls by a screen. Returns whether it could.
    pub async fn ask_for_more(&self, label: Option<&str>) -> Result<bool, WebError> {
        // A button that loads another page takes the answer with it.
        let asked = self.unless_failed(capture::ask_for_more(&self.page, self.top_frame.clone().into(), label)).await;
        self.unless_failed(self.settle()).await?;
        Ok(asked.unwrap_or(true))
    }

    pub async fn screenshot(&self) -> Result<Picture, WebError> {
        let shot = self.take(|| async { Ok(self.page.call(CaptureScreenshotParams::default()).await?) }).await?;
        Ok(Picture { bytes: BASE64_STANDARD.decode(String::from(shot.data)).map_err(failed)?, media_type: "image/png" })
    }

    pub(super) async fn new(process: &Process) -> Result<Self, WebError> {
        let proxy = Proxy::start().await.map_err(failed)?;
        let context = Context::new(&process.cdp, &proxy).await?;
        let blank = CreateTargetParams {
            browser_context_id: Some(context.id.clone()),
            ..CreateTargetParams::new("about:blank")
        };
        let top_frame = String::from(process.cdp.call(blank).await?.target_id);
        let (page, events) = process.cdp.attach(top_frame.clone()).await?;

        let documents = RequestPattern { resource_type: Some(ResourceType::Document), ..RequestPattern::default() };
        tokio::try_join!(
            page.call(page::EnableParams::default()),
            page.call(network::EnableParams::default()),
            page.call(fetch::EnableParams { patterns: Some(vec![documents]), handle_auth_requests: Some(true) }),
            page.call(AddScriptToEvaluateOnNewDocumentParams::new(WATCH_SCRIPT)),
            // Many sites serve an empty page to a browser that calls itself headless.
            page.call(SetUserAgentOverrideParams::new(process.version.user_agent.replace("Headless", ""))),
        )?;
        let (load, follower) = Default::default();
        Ok(Self { page, top_frame, proxy, events: Some(events), load, follower, _context: context })
    }

    /// Loads the page, and waits for it to settle.
    pub(super) async fn open(
        &mut self,
        url: &Url,
        guard: &Guard,
        screen: Screen,
        progress: Progress<'_>,
    ) -> Result<(), WebError> {
        let url = anonymous(url.clone());
        let follower =
            Follower::new(self.page.clone(), self.proxy.clone(), self.top_frame.clone(), url.clone(), guard.clone());
        let events = self.events.take().ok_or_else(|| failed("a tab was used twice"))?;
        self.follower.spawn(follower.follow(events, self.load.clone()));

        self.unless_failed(self.navigate(url, screen)).await?;
        progress(WebProgress::WaitingForPage);
        self.unless_failed(self.settle()).await?;
        match self.load.borrow().status {
            status @ 400.. => Err(WebError::Status { status }),
            _ => Ok(()),
        }
    }

    async fn navigate(&self, url: Url, screen: Screen) -> Result<(), WebError> {
        self.page.call(SetDeviceMetricsOverrideParams::new(SCREEN_WIDTH, screen as i64, 1.0, false)).await?;
        match self.page.call(NavigateParams::new(url)).await?.error_text.as_deref() {
            None => Ok(()),
            Some("net::ERR_ABORTED") => {
                Err(WebError::Unreadable { reason: "it is empty, or a file to download".to_owned() })
            }
            // The follower is about to tell why.
            Some(_) => std::future::pending().await,
        }
    }

    async fn settle(&self) -> Result<(), WebError> {
        let (started, mut loading) = (Instant::now(), Loading::default());
        let waited = || started.elapsed().as_millis() as u32;
        let mut is_settled = |Signs { activity, work, length }| {
            let load = self.load.borrow();
            let activity = Activity { work, loads: load.busy.into(), ..activity };
            loading.is_settled(waited().into(), &activity, length, load.answered)
        };
        let settled = async {
            while !self.signs().await.is_some_and(&mut is_settled) {
                let pause = pause_after(waited()).max(SHORTEST_WATCH_MS.saturating_sub(waited()));
                sleep(Duration::from_millis(pause.into())).await;
            }
        };
        if timeout(SETTLE_LIMIT, settled).await.is_err() {
            self.halt().await;
        }
        Ok(())
    }

    /// There are none while the page is between two documents.
    async fn signs(&self) -> Option<Signs> {
        let read = EvaluateParams {
            return_by_value: Some(true),
            await_promise: Some(true),
            ..EvaluateParams::new(READ_SIGNS)
        };
        serde_json::from_value(self.page.call(read).await.ok()?.result.value?).ok()
    }

    /// Stops a page that would go on for ever, even one whose script is caught in a loop.
    async fn halt(&self) {
        self.page.send(StopLoadingParams::default());
        self.page.send(SetScriptExecutionDisabledParams::new(true));
        self.page.send(TerminateExecutionParams::default());
        // If no script was running, the next one is ended instead: let it be this one.
        self.page.call(EvaluateParams::new("0")).await.ok();
    }

    /// A page that reloads itself can leave in mid-capture. It is then stopped, and taken again.
    async fn take<T, F: Future<Output = Result<T, WebError>>>(&self, capture: impl Fn() -> F) -> Result<T, WebError> {
        let attempts = capture().or_else(|_| self.halt().then(|()| capture()));
        self.unless_failed(attempts).await
    }

    async fn unless_failed<T>(&self, work: impl Future<Output = Result<T, WebError>>) -> Result<T, WebError> {
        let mut load = self.load.subscribe();
        let failure = async { load.wait_for(|load| load.failure.is_some()).await.ok()?.failure.clone() };
        tokio::select! {
            biased;
            Some(failure) = failure => Err(failure),
            outcome = within(PAGE.time, work) => outcome,
        }
    }
}

/// Cookies, storage and caches of its own, all in memory, and gone with its pages when it is dropped.
struct Context {
    browser: Cdp,
    id: BrowserContextId,
}

impl Context {
    async fn new(browser: &Cdp, proxy: &Proxy) -> Result<Self, WebError> {
        let proxied = CreateBrowserContextParams {
            proxy_server: Some(proxy.address()),
            // Chromium would otherwise go straight to loopback and link-local addresses.
            proxy_bypass_list: Some("<-loopback>".to_owned()),
            ..CreateBrowserContextParams::default()
        };
        let context = Self { browser: browser.clone(), id: browser.call(proxied).await?.browser_context_id };
        let deny = SetDownloadBehaviorParams::new(SetDownloadBehaviorBehavior::Deny);
        browser.call(SetDownloadBehaviorParams { browser_context_id: Some(context.id.clone()), ..deny }).await?;
        Ok(context)
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        self.browser.send(DisposeBrowserContextParams::new(self.id.clone()));
    }
}
