//! Watches a tab until it has finished reacting. `gannet_input::activity` has the rule for one document.

use std::time::Duration;

use futures::future::join_all;
use gannet_input::activity::{Activity, Verdict};
use gannet_page::Handle;
use gannet_protocol::{address::is_web, tab::TabError};
use serde::Deserialize;
use serde_json::json;
use url::Url;

use super::{
    atlas::{FRAME_LIMIT_MS, identify},
    clock::{Stopwatch, sleep, within},
    dialog::{Answer, Question},
    hands::Hands,
    reaction::{download::Named, popup, sign_in, traffic},
    script::{Frame, NO_ARGUMENTS},
    session::Session,
    strip,
};

/// What the page has announced, and the browser is yet to report.
#[derive(Debug, Default)]
pub struct Expected {
    navigation: Option<Stopwatch>,
    window: Option<Stopwatch>,
    /// How many of the opened tabs have been sent to the back.
    tabs_seen: usize,
}

#[derive(Deserialize)]
struct Report {
    #[serde(flatten)]
    activity: Activity,
    /// JSON from the hooks, which the page could have written.
    work: Option<String>,
    happenings: Vec<Happening>,
}

#[derive(Deserialize)]
#[serde(tag = "is", rename_all = "camelCase")]
enum Happening {
    Dialog(Question),
    Leaving,
    Window,
    /// With a `link`, the page has been given a stand-in for the window.
    BlockedWindow {
        url: String,
        link: Option<String>,
    },
    Download(Named),
    FileChooser,
}

const EVENT_PATIENCE_MS: u32 = 700;
const FRAME_LOAD_PATIENCE_MS: u32 = 3000;
/// For pages that send one another on without end.
const TOTAL_PATIENCE_MS: u32 = 60_000;
/// A change just before the watch began, or in a shadow tree, is not seen, so the caller gets to look again.
const CHANGE_SLICE_MS: u32 = 1000;
const RETURN_PATIENCE_MS: u32 = 1100;
const MOST_WATCHED_FRAMES: usize = 12;
const MOST_NEW_TABS: usize = 3;

impl Hands<'_> {
    /// Starts watching the tab's documents. Without `answers`, the last action is still going on.
    pub async fn watch(&self, subject: Option<Handle>, answers: Option<&[Answer]>) -> Result<(), TabError> {
        let own = subject.map(|subject| self.frame_of(subject)).transpose()?;
        let top = within(FRAME_LIMIT_MS, identify(Frame::top(self.session.tab), None)).await;
        let mut frames = self.atlas.entered_frames(self.session.tab);
        frames.truncate(MOST_WATCHED_FRAMES);
        frames.extend(top.and_then(Result::ok).map(|top| top.frame));
        frames.extend(own.filter(|own| !frames.contains(own)));
        let begin = async |frame: Frame| {
            let element = subject.filter(|_| Some(frame) == own).map(|subject| subject.element);
            let begun = self.begin(frame, json!({ "answers": answers, "element": element, "isNew": false }));
            match within(FRAME_LIMIT_MS, begun).await {
                Some(Err(TabError::Stale)) => self.atlas.forget(frame),
                Some(Err(_)) => {}
                Some(Ok(())) | None => return Some(frame),
            }
            None
        };
        let watched = join_all(frames.into_iter().map(begin)).await;
        *self.session.watched.borrow_mut() = watched.into_iter().flatten().collect();
        Ok(())
    }

    pub async fn settle(&self) -> Result<(), TabError> {
        let (total, mut waited) = (Stopwatch::start(), Stopwatch::start());
        let mut has_arrived = false;
        strip::warm_up(self.session.tab);
        let verdict = loop {
            if self.await_arrival().await? {
                self.watch_new_page().await?;
                (waited, has_arrived) = (Stopwatch::start(), true);
            }
            let elapsed = waited.elapsed();
            let verdicts = self.poll().await.into_iter().map(|activity| activity.verdict(elapsed.into()));
            let verdict = verdicts.max().unwrap_or(Verdict::Settled);
            if total.elapsed() > TOTAL_PATIENCE_MS {
                break Verdict::Overdue;
            }
            if verdict != Verdict::Wait && !self.awaits_browser(elapsed) {
                break verdict;
            }
            sleep((elapsed / 10).clamp(8, 50)).await;
        };
        match verdict {
            Verdict::Overdue => self.session.remark("The page seems to be loading still; `wait` if that matters."),
            Verdict::Restless => self.session.tell_watched("Watch.giveUp", NO_ARGUMENTS).await,
            Verdict::Settled | Verdict::Wait => {}
        }
        if has_arrived { self.check_arrival().await } else { Ok(()) }
    }

    pub async fn await_change(&self, patience: Duration) -> Result<(), TabError> {
        self.session.news.borrow_mut().moved_within_page = false;
        self.session.news.borrow_mut().has_failed = false;
        self.watch(None, None).await?;
        let waited = Stopwatch::start();
        let patience = u32::try_from(patience.as_millis()).unwrap_or(u32::MAX);
        while waited.elapsed() < patience.min(CHANGE_SLICE_MS) {
            let has_changed = self.poll().await.iter().any(|activity| activity.since_change.is_some());
            if has_changed || self.has_set_out() || !self.session.news.borrow().opened.is_empty() {
                return within(patience, self.settle()).await.unwrap_or(Ok(()));
            }
            sleep(50).await;
        }
        Ok(())
    }

    /// Waits for the page to take in that its pop-up has closed. Many look for that only once a second.
    pub async fn await_return(&self) -> Result<(), TabError> {
        let waited = Stopwatch::start();
        while waited.elapsed() < RETURN_PATIENCE_MS && self.session.news.borrow().under_way.is_none() {
            self.session.tell_watched("Hooks.tell", ["cause"]).await;
            self.poll().await;
            sleep(50).await;
        }
        self.settle().await
    }

    /// Lets time pass in the page, even a hidden one, in the middle of an action.
    pub async fn pause(&self, milliseconds: u32) {
        sleep(milliseconds).await;
        if self.session.trusted().is_none() {
            self.session.tell_watched("Hooks.tell", ["poll"]).await;
        }
    }

    async fn begin(&self, frame: Frame, mut action: serde_json::Value) -> Result<(), TabError> {
        action["synthetic"] = self.session.trusted().is_none().into();
        if !frame.call::<bool>("Watch.begin", [action]).await? {
            // A page that takes no hooks can be worked all the same.
            frame.inject_hooks().await.ok();
        }
        Ok(())
    }

    async fn watch_new_page(&self) -> Result<(), TabError> {
        self.session.watched.take();
        strip::warm_up(self.session.tab);
        self.expected.borrow_mut().navigation = None;
        futures::join!(self.session.debugger.keep_drawn(), self.session.debugger.attach());
        if sign_in::is_wanted(self.session.tab).await {
            return Ok(());
        }
        let top = match identify(Frame::top(self.session.tab), None).await {
            Ok(top) => top,
            Err(TabError::Unresponsive) => return Err(TabError::Unresponsive),
            Err(_) => return Ok(()),
        };
        if self.begin(top.frame, json!({ "answers": [], "element": null, "isNew": true })).await.is_ok() {
            top.frame.run("Hooks.tell", ["cause"]).await.ok();
            self.session.watched.borrow_mut().push(top.frame);
        }
        Ok(())
    }

    /// Asks each document how it is doing, and attends to what has happened in it.
    async fn poll(&self) -> Vec<Activity> {
        let frames = self.session.watched.borrow().clone();
        let ask = |frame: &Frame| within(FRAME_LIMIT_MS, frame.call::<Report>("Watch.activity", NO_ARGUMENTS));
        let mut activities = Vec::new();
        for (frame, report) in frames.iter().zip(join_all(frames.iter().map(ask)).await) {
            match report {
                Some(Ok(Report { activity, work, happenings })) => {
                    let work = work.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default();
                    activities.push(Activity { work, ..activity });
                    for happening in happenings {
                        self.attend(*frame, happening).await;
                    }
                }
                None if frame.is_top() => activities.push(Activity { loads: 1, ..Activity::default() }),
                None | Some(Err(_)) => {
                    self.session.watched.borrow_mut().retain(|watched| watched != frame);
                    self.attend(*frame, Happening::Leaving).await;
                }
            }
        }
        let seen = self.expected.borrow().tabs_seen;
        let opened = self.session.news.borrow().opened.get(seen..).unwrap_or_default().to_vec();
        self.expected.borrow_mut().tabs_seen += opened.len();
        for tab in opened {
            self.attention.take_back_from(tab).await;
        }
        activities
    }

    async fn attend(&self, frame: Frame, happening: Happening) {
        let session = self.session;
        match happening {
            Happening::Dialog(question) => session.hear_declined(question),
            Happening::Leaving if frame.is_top() => self.expected.borrow_mut().navigation = Some(Stopwatch::start()),
            Happening::Leaving => {}
            Happening::Window => self.expected.borrow_mut().window = Some(Stopwatch::start()),
            Happening::BlockedWindow { url, link } => {
                let has_room = session.news.borrow().opened.len() < MOST_NEW_TABS;
                let tab = match (Url::parse(&url).ok().filter(|url| has_room && is_web(url)), link) {
                    (Some(url), Some(link)) => Box::pin(popup::open(frame, link, &url)).await,
                    (Some(url), None) => strip::create(&url, false).await.ok(),
                    (None, _) => None,
                };
                session.news.borrow_mut().opened.extend(tab.inspect(|&tab| traffic::follow(tab, Some(session.tab))));
            }
            Happening::Download(named) => Box::pin(self.hear_download(frame, named)).await,
            Happening::FileChooser => session
                .remark("This asks for a file. `type` into it the name of a file that the user attached to the task."),
        }
    }

    fn awaits_browser(&self, elapsed: u32) -> bool {
        let (news, expected) = (self.session.news.borrow(), self.expected.borrow());
        let is_fresh = |since: Option<Stopwatch>| since.is_some_and(|since| since.elapsed() < EVENT_PATIENCE_MS);
        news.under_way.is_some()
            || news.has_arrived
            || is_fresh(expected.navigation)
            || self.session.downloads.awaits_answer(self.session.tab)
            || (is_fresh(expected.window) && news.opened.is_empty())
            || (!news.loading_frames.is_empty() && elapsed < FRAME_LOAD_PATIENCE_MS)
    }
}

impl Session {
    /// Learns of the dialogs that the stand-ins have declined since the last action settled.
    pub async fn hear_late_dialogs(&self) {
        if self.trusted().is_some() {
            return;
        }
        let frames = self.watched.borrow().clone();
        let ask = |frame: Frame| within(FRAME_LIMIT_MS, frame.call::<Vec<Happening>>("StandIns.dialogs", NO_ARGUMENTS));
        for happening in join_all(frames.into_iter().map(ask)).await.into_iter().flatten().flatten().flatten() {
            if let Happening::Dialog(question) = happening {
                self.hear_declined(question);
            }
        }
    }

    /// Whatever the page starts until it is next watched may be its answer to the pop-up.
    pub async fn await_popup(&self) {
        self.has_popup.set(true);
        self.tell_watched("Hooks.tell", ["cause"]).await;
    }

    async fn tell_watched(&self, function: &str, arguments: impl serde::Serialize + Copy) {
        let frames = self.watched.borrow().clone();
        within(FRAME_LIMIT_MS, join_all(frames.into_iter().map(|frame| frame.run(function, arguments)))).await;
    }
}
