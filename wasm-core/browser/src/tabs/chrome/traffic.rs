//! What servers answer in a task's tabs, where no page can tell: that they want a sign-in, or send a file.
//!
//! The listeners are the whole engine's, because a new tab's first answer can come before its session begins.
//! They are there only while a tab is followed or waits for a sign-in, and keep nothing about any other.

use std::{cell::RefCell, collections::HashMap};

use gannet_protocol::{download::Head, tab::TabId};
use gannet_webext::{self as api, Listener};
use serde_json::json;
use url::{Position, Url};
use wasm_bindgen::JsValue;

use super::{
    FrameId, departures,
    requests::{Request, RequestListener, can_hold_responses},
};
use crate::clock::Stopwatch;

/// An answer to a navigation that has brought no document so far.
#[derive(Debug)]
pub struct Answer {
    pub url: Url,
    pub is_get: bool,
    pub status: u16,
    pub head: Head,
    pub came: Stopwatch,
    frame: FrameId,
}

/// A page that wants HTTP authentication.
#[derive(Debug, Clone)]
pub struct Challenge {
    pub url: Url,
    pub is_get: bool,
    /// The browser's prompt was kept from opening.
    was_dismissed: bool,
}

#[derive(Default)]
struct Traffic {
    followed: HashMap<TabId, Followed>,
    challenges: HashMap<TabId, Challenge>,
    listeners: Option<([RequestListener; 3], [Listener; 2])>,
}

#[derive(Default)]
struct Followed {
    /// Until the tab has a session of its own, the one whose page opened it.
    opener: Option<TabId>,
    answers: Vec<Answer>,
    was_challenged: bool,
}

const MOST_ANSWERS: usize = 8;

thread_local! {
    static TRAFFIC: RefCell<Traffic> = RefCell::default();
}

pub fn follow(tab: TabId, opener: Option<TabId>) {
    opener.inspect(|&opener| departures::bind_as_opener(tab, opener));
    TRAFFIC.with_borrow_mut(|traffic| {
        traffic.listeners.get_or_insert_with(listeners);
        traffic.followed.entry(tab).or_default().opener = opener;
    });
}

/// Leaves a tab to the user. Returns the challenge whose prompt they are owed.
pub fn unfollow(tab: TabId) -> Option<Challenge> {
    TRAFFIC.with_borrow_mut(|traffic| {
        traffic.followed.retain(|id, followed| *id != tab && followed.opener != Some(tab));
        traffic.rest();
        let challenge = traffic.challenges.get_mut(&tab)?;
        std::mem::take(&mut challenge.was_dismissed).then(|| challenge.clone())
    })
}

/// The challenge that stands in the way of the page at `url`.
pub fn challenge(tab: TabId, url: &str) -> Option<Challenge> {
    let challenge = TRAFFIC.with_borrow(|traffic| traffic.challenges.get(&tab).cloned())?;
    let place = |url: &Url| url[Position::BeforeHost..Position::AfterQuery].to_owned();
    // In Firefox, a new tab whose first page was refused stays blank.
    (url == "about:blank" || place(&challenge.url) == place(&Url::parse(url).ok()?)).then_some(challenge)
}

pub fn has_challenge(tab: TabId) -> bool {
    TRAFFIC.with_borrow(|traffic| traffic.challenges.contains_key(&tab))
}

pub fn forget_challenge(tab: TabId) {
    TRAFFIC.with_borrow_mut(|traffic| traffic.challenges.remove(&tab));
}

/// Whether anything in the tab has wanted a sign-in since the last call.
pub fn take_challenged(tab: TabId) -> bool {
    with_followed(tab, |followed| std::mem::take(&mut followed.was_challenged)).unwrap_or_default()
}

pub fn has_answer(tab: TabId, is_wanted: impl Fn(&Answer) -> bool) -> bool {
    with_followed(tab, |followed| followed.answers.iter().any(is_wanted)).unwrap_or_default()
}

pub fn take_answers(tab: TabId) -> Vec<Answer> {
    with_followed(tab, |followed| std::mem::take(&mut followed.answers)).unwrap_or_default()
}

impl Answer {
    pub fn has_body(&self) -> bool {
        matches!(self.status, 200..=203 | 206)
    }

    pub fn is_file(&self) -> bool {
        self.has_body() && !self.head.is_page()
    }
}

impl Traffic {
    fn rest(&mut self) {
        if self.followed.is_empty() && self.challenges.is_empty() {
            self.listeners = None;
        }
    }
}

fn with_followed<T>(tab: TabId, work: impl FnOnce(&mut Followed) -> T) -> Option<T> {
    TRAFFIC.with_borrow_mut(|traffic| traffic.followed.get_mut(&tab).map(work))
}

fn listeners() -> ([RequestListener; 3], [Listener; 2]) {
    // Unless it is held, Firefox may report an answer after the document that it brought.
    let options: &[&str] = if can_hold_responses() { &["responseHeaders", "blocking"] } else { &["responseHeaders"] };
    let documents = json!({ "types": ["main_frame", "sub_frame"] });
    let requests = [
        RequestListener::new("onHeadersReceived", documents, options, |request| {
            hear_answer(&request);
            JsValue::UNDEFINED
        }),
        // Chromium reports no headers for a request that it has repeated with a password.
        RequestListener::new("onResponseStarted", json!({ "types": ["main_frame"] }), &[], |request| {
            if request.status_code != 401 {
                forget_challenge(request.tab_id);
            }
            JsValue::UNDEFINED
        }),
        RequestListener::new("onAuthRequired", json!({}), &["blocking"], |request| {
            api::to_js(&json!({ "cancel": dismisses_prompt(&request) })).unwrap_or_default()
        }),
    ];
    let on_commit = Listener::new(api::lookup("webNavigation.onCommitted"), |details, _, _| {
        let number = |name| api::field(&details, name).as_f64().unwrap_or(-1.0);
        let (tab, frame) = (number("tabId") as TabId, number("frameId") as FrameId);
        // A new tab's blank page may be reported after the answer to its first address.
        if api::field(&details, "url") != "about:blank" {
            with_followed(tab, |it| it.answers.retain(|answer| answer.frame != frame || answer.head.is_attachment()));
        }
    });
    let on_close = Listener::new(api::lookup("tabs.onRemoved"), |tab, _, _| {
        forget_challenge(tab.as_f64().unwrap_or(-1.0) as TabId);
    });
    (requests, [on_commit, on_close])
}

fn hear_answer(request: &Request) {
    if (300..400).contains(&request.status_code) {
        return;
    }
    with_followed(request.tab_id, |followed| {
        followed.answers.truncate(MOST_ANSWERS - 1);
        followed.answers.push(Answer {
            url: request.url.clone(),
            is_get: request.method == "GET",
            status: request.status_code,
            head: request.head(),
            came: Stopwatch::start(),
            frame: request.frame_id,
        });
    });
}

/// The prompt would hold the tab, and nobody but the user may answer it. A proxy's is left to the browser.
fn dismisses_prompt(request: &Request) -> bool {
    TRAFFIC.with_borrow_mut(|traffic| {
        let Some(followed) = traffic.followed.get_mut(&request.tab_id).filter(|_| !request.is_proxy) else {
            return false;
        };
        followed.was_challenged |= matches!(request.kind.as_str(), "main_frame" | "sub_frame" | "xmlhttprequest");
        if request.is_for_top() {
            let challenge =
                Challenge { url: request.url.clone(), is_get: request.method == "GET", was_dismissed: true };
            traffic.challenges.insert(request.tab_id, challenge);
        }
        true
    })
}
