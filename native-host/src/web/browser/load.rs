//! Follows a page's events: where it goes, what it is waiting for, and whether it has failed.

use std::collections::{HashMap, HashSet};

use chromiumoxide::cdp::browser_protocol::{
    fetch::{AuthChallengeResponse, AuthChallengeResponseResponse, ContinueRequestParams, ContinueWithAuthParams},
    page::HandleJavaScriptDialogParams,
};
use gannet_protocol::{address::server_of, web::WebError};
use serde_json::Value;
use tokio::sync::watch;
use url::Url;

use super::failed;
use crate::web::socks::Proxy;
use crate::web::{
    chromium::{Cdp, Event, Events},
    fetch::{MAX_REDIRECTS, PAGE},
    guard::Guard,
    http::MEGABYTE,
};

/// For all that a page loads, unpacked.
const MAX_MEGABYTES: usize = 200;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Load {
    pub failure: Option<WebError>,
    /// The HTTP status of the top-level page.
    pub status: u16,
    pub busy: bool,
    /// How many different addresses have answered. Polling one address does not raise it.
    pub answered: usize,
}

pub struct Follower {
    page: Cdp,
    proxy: Proxy,
    top_frame: String,
    /// Where the top frame last set out for, and the guard that had to clear that.
    destination: Url,
    guard: Guard,
    top_request: String,
    top_bytes: usize,
    all_bytes: usize,
    redirects: usize,
    /// Addresses without their queries, by request.
    in_flight: HashMap<String, String>,
    answered: HashSet<String>,
    status: u16,
}

impl Follower {
    pub fn new(page: Cdp, proxy: Proxy, top_frame: String, destination: Url, guard: Guard) -> Self {
        proxy.obey(guard.after(&destination));
        let (top_request, in_flight, answered) = Default::default();
        let (top_bytes, all_bytes, redirects, status) = Default::default();
        Self {
            page,
            proxy,
            top_frame,
            destination,
            guard,
            top_request,
            top_bytes,
            all_bytes,
            redirects,
            in_flight,
            answered,
            status,
        }
    }

    pub async fn follow(mut self, mut events: Events, load: watch::Sender<Load>) {
        let failure = loop {
            let Some(event) = events.recv().await else { break failed("it crashed") };
            if let Err(failure) = self.handle(event).await {
                break failure;
            }
            let (busy, answered) = (!self.in_flight.is_empty(), self.answered.len());
            load.send_replace(Load { failure: None, status: self.status, busy, answered });
        };
        load.send_modify(|load| load.failure = Some(failure));
    }

    async fn handle(&mut self, Event { method, params }: Event) -> Result<(), WebError> {
        let request = text(&params["requestId"]);
        let is_top = request == self.top_request;
        match method.as_str() {
            "Inspector.targetCrashed" => return Err(failed("the page crashed")),
            "Page.javascriptDialogOpening" => {
                self.page.send(HandleJavaScriptDialogParams::new(params["type"] == "beforeunload"))
            }
            "Fetch.authRequired" => {
                let cancel = AuthChallengeResponse::new(AuthChallengeResponseResponse::CancelAuth);
                self.page.send(ContinueWithAuthParams::new(request, cancel));
            }
            "Fetch.requestPaused" => {
                if params["frameId"] == self.top_frame {
                    self.set_out(&params)?;
                }
                self.page.send(ContinueRequestParams::new(request));
            }
            "Network.requestWillBeSent" if holds_up(&params) => {
                let address = text(&params["request"]["url"]).split('?').take(1).collect();
                self.in_flight.insert(request, address);
            }
            "Network.responseReceived" if is_top => {
                self.status = params["response"]["status"].as_u64().unwrap_or_default() as u16
            }
            "Network.dataReceived" => self.count(params["dataLength"].as_u64().unwrap_or_default() as usize, is_top)?,
            "Network.loadingFailed" if is_top && params["canceled"] != true => {
                return Err(self.explain(&text(&params["errorText"])).await);
            }
            "Network.loadingFinished" | "Network.loadingFailed" => {
                self.answered.extend(self.in_flight.remove(&request))
            }
            _ => {}
        }
        Ok(())
    }

    /// The request is held meanwhile, so a page that is not listed never runs with the list in force.
    fn set_out(&mut self, paused: &Value) -> Result<(), WebError> {
        let next = Url::parse(&text(&paused["request"]["url"])).map_err(failed)?;
        if !self.top_request.is_empty() {
            self.guard = self.guard.after(&self.destination);
        }
        self.guard.check_site(&next)?;
        if self.guard.opens_locally(&self.destination) && !self.guard.opens_locally(&next) {
            self.proxy.obey(self.guard.after(&next));
        }
        self.destination = next;
        self.top_request = text(&paused["networkId"]);
        self.in_flight.retain(|request, _| *request == self.top_request);
        self.redirects = if paused["redirectedRequestId"].is_null() { 0 } else { self.redirects + 1 };
        if self.redirects > MAX_REDIRECTS { Err(WebError::RedirectLoop { limit: MAX_REDIRECTS }) } else { Ok(()) }
    }

    fn count(&mut self, bytes: usize, is_top: bool) -> Result<(), WebError> {
        self.all_bytes += bytes;
        self.top_bytes += if is_top { bytes } else { 0 };
        let limits = [(self.top_bytes, PAGE.megabytes), (self.all_bytes, MAX_MEGABYTES)];
        let passed = limits.into_iter().find(|&(bytes, megabytes)| bytes > megabytes * MEGABYTE);
        passed.map_or(Ok(()), |(_, megabytes)| Err(WebError::TooLarge { megabytes }))
    }

    async fn explain(&self, error: &str) -> WebError {
        let unreachable =
            |reason: &str| WebError::Unreachable { address: server_of(&self.destination), reason: reason.to_owned() };
        match error.trim_start_matches("net::ERR_") {
            // The browser knows only that the proxy said no. The guard knows why.
            "SOCKS_CONNECTION_FAILED" => {
                self.guard.clear(&self.destination).await.err().unwrap_or(unreachable("it was not accepted"))
            }
            "HTTP_RESPONSE_CODE_FAILURE" | "INVALID_AUTH_CREDENTIALS" => {
                WebError::Status { status: self.status.max(401) }
            }
            code if code.starts_with("CERT") => {
                WebError::Certificate { host: self.destination.host_str().unwrap_or_default().to_owned() }
            }
            _ => unreachable(error),
        }
    }
}

/// Streams, beacons and media go on for ever without changing what the page says.
fn holds_up(request: &Value) -> bool {
    let kinds = ["Document", "Script", "XHR", "Fetch", "Stylesheet", "Image", "Font"];
    // A worker's script has no loader, and its end is reported to the worker alone.
    kinds.iter().any(|kind| request["type"] == *kind) && request["loaderId"] != ""
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}
