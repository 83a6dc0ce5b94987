//! Holds a request that would take a task's tab to another site, until the policy has been asked about it.
//!
//! Firefox lets an extension hold any request. Chromium does so through the debugger, and `barrier` covers
//! the tabs that have none yet. A redirect is held at its answer, where no service worker can take it over.

use std::{cell::RefCell, collections::HashMap};

use futures::channel::oneshot;
use gannet_agent::site_of;
use gannet_protocol::{address::is_web, tab::TabId};
use gannet_webext::{self as api, Listener};
use serde::de::IgnoredAny;
use serde_json::json;
use url::Url;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::future_to_promise;

use super::requests::{Paused, Request, RequestListener, can_hold_responses};

#[derive(Default)]
struct Departures {
    tabs: HashMap<TabId, Bound>,
    listeners: Option<(Vec<RequestListener>, Listener)>,
}

struct Bound {
    /// The one site that the tab may load now.
    site: String,
    held: Option<(Url, Hold)>,
    /// Until the task takes hold of the tab, the one whose page opened it.
    opener: Option<TabId>,
    is_acting: bool,
}

/// While it lasts, a request that no page has made is the task's, as when it goes back.
pub struct Acting(TabId);

enum Hold {
    /// Takes whether the request may go on.
    Promised(oneshot::Sender<bool>),
    /// By the debugger, under this id.
    Paused(String),
    /// By the barrier, so the tab shows an error page under the address.
    Blocked,
}

thread_local! {
    static DEPARTURES: RefCell<Departures> = RefCell::default();
}

/// From now on, the tab loads pages of this one's site only.
pub fn bind(tab: TabId, page: &Url) {
    if is_web(page) {
        bind_to_site(tab, site_of(page), None);
    }
}

impl Acting {
    pub fn begin(tab: TabId) -> Self {
        with_bound(tab, |bound| bound.is_acting = true);
        Self(tab)
    }
}

impl Drop for Acting {
    fn drop(&mut self) {
        with_bound(self.0, |bound| bound.is_acting = false);
    }
}

pub fn bind_as_opener(tab: TabId, opener: TabId) {
    if let Some(site) = site(opener).filter(|_| site(tab).is_none()) {
        bind_to_site(tab, site, Some(opener));
    }
}

/// Leaves the tab to the user, with those that it has opened. What nobody has allowed is cancelled.
pub async fn unbind(tab: TabId) {
    let freed: Vec<_> = DEPARTURES.with_borrow_mut(|all| {
        let freed = all.tabs.extract_if(|id, bound| *id == tab || bound.opener == Some(tab)).collect();
        all.listeners.take_if(|_| all.tabs.is_empty());
        freed
    });
    for (tab, bound) in freed {
        if let Some((_, hold)) = bound.held {
            hold.end(tab, false).await;
        }
    }
}

pub fn adopt(tab: TabId) {
    with_bound(tab, |bound| bound.opener = None);
}

pub fn site(tab: TabId) -> Option<String> {
    with_bound(tab, |bound| bound.site.clone())
}

pub fn held(tab: TabId) -> Option<Url> {
    with_bound(tab, |bound| Some(bound.held.as_ref()?.0.clone()))?
}

/// Lets the request go on, or cancels it. Does nothing if another has taken its place since.
pub async fn release(tab: TabId, url: &Url, is_allowed: bool) {
    if let Some((_, hold)) = with_bound(tab, |bound| bound.held.take_if(|(held, _)| held == url)).flatten() {
        hold.end(tab, is_allowed).await;
    }
}

/// Returns whether the request is held. `paused` is of the tab's top frame.
pub fn hear_paused(tab: TabId, paused: &Paused) -> bool {
    paused.destination().is_some_and(|url| hold(tab, url, Hold::Paused(paused.request_id.clone())))
}

impl Hold {
    async fn end(self, tab: TabId, is_allowed: bool) {
        let command = async |method: &str, parameters| {
            api::call::<IgnoredAny>("debugger.sendCommand", (json!({ "tabId": tab }), method, parameters)).await
        };
        let ended = match (self, is_allowed) {
            (Self::Promised(verdict), _) => return verdict.send(is_allowed).unwrap_or_default(),
            (Self::Paused(id), true) => command("Fetch.continueRequest", json!({ "requestId": id })).await,
            (Self::Paused(id), false) => {
                command("Fetch.failRequest", json!({ "requestId": id, "errorReason": "Aborted" })).await
            }
            // The browser's own reload would ask the user before it sends a form.
            (Self::Blocked, true) => match command("Page.reload", json!({})).await {
                Err(_) => api::call("tabs.reload", [tab]).await,
                reloaded => reloaded,
            },
            (Self::Blocked, false) => return,
        };
        tracing::debug!(is_allowed, is_gone = ended.is_err(), "departure");
    }
}

fn bind_to_site(tab: TabId, site: String, opener: Option<TabId>) {
    DEPARTURES.with_borrow_mut(|all| {
        all.listeners.get_or_insert_with(listeners);
        let (held, is_acting) = all.tabs.remove(&tab).map(|bound| (bound.held, bound.is_acting)).unwrap_or_default();
        all.tabs.insert(tab, Bound { site, held, opener, is_acting });
    });
}

fn with_bound<T>(tab: TabId, work: impl FnOnce(&mut Bound) -> T) -> Option<T> {
    DEPARTURES.with_borrow_mut(|all| all.tabs.get_mut(&tab).map(work))
}

/// Any request of the top frame takes the place of the one before.
fn hold(tab: TabId, url: Url, hold: Hold) -> bool {
    let is_held = with_bound(tab, |bound| {
        bound.held = (is_web(&url) && site_of(&url) != bound.site).then_some((url, hold));
        bound.held.is_some()
    });
    is_held.unwrap_or_default()
}

/// An address that the user types, or a bookmark, frees the tab until the task's next action.
fn give_way_to_user(request: &Request) {
    let is_users = |bound: &mut Bound| {
        request.initiator.is_none() && !bound.is_acting && bound.opener.is_none() && site_of(&request.url) != bound.site
    };
    if with_bound(request.tab_id, is_users) == Some(true) {
        DEPARTURES.with_borrow_mut(|all| all.tabs.remove(&request.tab_id));
    }
}

fn listeners() -> (Vec<RequestListener>, Listener) {
    let pages = || json!({ "types": ["main_frame"] });
    let requests = if can_hold_responses() {
        vec![
            RequestListener::new("onBeforeRequest", pages(), &["blocking"], |it| {
                promise(it.tab_id, it.initiator.map(|_| it.url))
            }),
            // A sandboxed frame is no initiator either. Only a header tells it from the user.
            RequestListener::new("onBeforeSendHeaders", pages(), &["requestHeaders", "blocking"], |it| {
                if it.header("sec-fetch-site") == Some("none") {
                    give_way_to_user(&it);
                }
                promise(it.tab_id, it.initiator.is_none().then_some(it.url))
            }),
            RequestListener::new("onHeadersReceived", pages(), &["responseHeaders", "blocking"], |it: Request| {
                promise(it.tab_id, it.redirect())
            }),
        ]
    } else {
        // Chromium tells of a request here before the debugger pauses it.
        vec![RequestListener::new("onBeforeRequest", pages(), &[], |it| {
            give_way_to_user(&it);
            JsValue::UNDEFINED
        })]
    };
    let on_error = Listener::new(api::lookup("webNavigation.onErrorOccurred"), |details, _, _| {
        let field = |name| api::field(&details, name);
        if field("frameId") == 0
            && field("error") == "net::ERR_BLOCKED_BY_CLIENT"
            && let (Ok(tab), Ok(url)) = (api::from_js(field("tabId")), api::from_js(field("url")))
        {
            hold(tab, url, Hold::Blocked);
        }
    });
    (requests, on_error)
}

fn promise(tab: TabId, destination: Option<Url>) -> JsValue {
    let (sender, verdict) = oneshot::channel();
    if !destination.is_some_and(|url| hold(tab, url, Hold::Promised(sender))) {
        return JsValue::UNDEFINED;
    }
    let response = async { Ok(api::to_js(&json!({ "cancel": verdict.await != Ok(true) })).unwrap_or_default()) };
    future_to_promise(response).into()
}
