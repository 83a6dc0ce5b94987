//! Watches a tab until it has finished reacting. `gannet_input::settling` has the rule for one document.

use std::time::Duration;

use futures::future::join_all;
use gannet_input::settling::{Activity, Goal, Progress, pause_after};
use gannet_page::Handle;
use gannet_protocol::{address::is_web, tab::TabError};
use url::Url;

use super::Driver;
use crate::{
    clock::{Stopwatch, sleep, within},
    tabs::{
        chrome::{tab_api, traffic},
        page::{
            frame::{Frame, Scripts},
            frame_index::{FRAME_LIMIT_MS, identify, meet},
            messages::{Beginning, NativePart, Order, PageEvent, Report},
        },
        session::{popup, sign_in},
    },
};

const EVENT_PATIENCE_MS: u32 = 700;
const FRAME_LOAD_PATIENCE_MS: u32 = 3000;
/// For pages that send one another on without end.
const TOTAL_PATIENCE_MS: u32 = 60_000;
/// A change just before the watch began, or in a shadow tree, is not seen, so the caller gets to look again.
const CHANGE_SLICE_MS: u32 = 1000;
const DRAWING_PATIENCE_MS: u32 = 2000;
const RETURN_PATIENCE_MS: u32 = 1100;
const MOST_WATCHED_FRAMES: usize = 12;

impl Driver<'_> {
    /// Starts watching the tab's documents, and says what a click on the subject would open outside the page.
    pub async fn watch(&self, subject: Option<Handle>, beginning: Beginning) -> Result<Option<NativePart>, TabError> {
        let own = subject.map(|subject| self.frame_of(subject)).transpose()?;
        let mut others = self.frames.entered_frames(self.session.tab);
        others.truncate(MOST_WATCHED_FRAMES);
        if !own.is_some_and(Frame::is_top) {
            let top = within(FRAME_LIMIT_MS, identify(Frame::top(self.session.tab), None)).await;
            others.extend(top.and_then(Result::ok).map(|top| top.frame));
        }
        others.retain(|frame| Some(*frame) != own);
        let begin_other = async |frame: Frame| {
            match within(FRAME_LIMIT_MS, self.begin(frame, beginning)).await {
                Some(Err(TabError::Stale)) => self.frames.forget(frame),
                Some(Err(_)) => {}
                Some(Ok(_)) | None => return Some(frame),
            }
            None
        };
        let begin_own = async {
            let Some(frame) = own else { return Ok(None) };
            self.begin(frame, Beginning { element: subject.map(|subject| subject.element), ..beginning }).await
        };
        let (others, native_part) = futures::join!(join_all(others.into_iter().map(begin_other)), begin_own);
        *self.session.watched.borrow_mut() = others.into_iter().flatten().chain(own).collect();
        native_part
    }

    pub async fn settle(&self) -> Result<(), TabError> {
        let (total, mut waited) = (Stopwatch::start(), Stopwatch::start());
        let mut has_arrived = false;
        tab_api::warm_up(self.session.tab);
        let progress = loop {
            if self.await_arrival().await? {
                self.watch_new_page().await?;
                (waited, has_arrived) = (Stopwatch::start(), true);
            }
            if self.is_held() {
                return Ok(());
            }
            let elapsed = waited.elapsed();
            let goal = if self.session.is_hurried.get() { Goal::Work } else { Goal::Reaction };
            let activities = self.poll().await;
            let each = activities.iter().map(|activity| activity.progress(goal, elapsed.into()));
            let progress = each.max().unwrap_or(Progress::Settled);
            if total.elapsed() > TOTAL_PATIENCE_MS {
                break Progress::Overdue;
            }
            if progress != Progress::Wait && !self.awaits_browser(elapsed) {
                break progress;
            }
            let hopeless = activities.iter().map(|activity| activity.least_wait(goal, elapsed.into()));
            sleep(hopeless.fold(pause_after(elapsed), u32::max)).await;
        };
        tracing::debug!(millis = total.elapsed(), has_arrived, is_overdue = progress == Progress::Overdue, "settled");
        match progress {
            Progress::Overdue => self.session.remark("The page seems to be loading still; `wait` if that matters."),
            Progress::Restless => self.session.ask_watched(Frame::give_up_waiting).await,
            Progress::Settled | Progress::Wait => {}
        }
        if has_arrived { self.check_arrival().await } else { Ok(()) }
    }

    pub async fn await_change(&self, patience: Duration) -> Result<(), TabError> {
        self.session.events.borrow_mut().moved_within_page = false;
        self.session.events.borrow_mut().has_failed = false;
        self.watch(None, Beginning::default()).await?;
        let waited = Stopwatch::start();
        let patience = u32::try_from(patience.as_millis()).unwrap_or(u32::MAX);
        while waited.elapsed() < patience.min(CHANGE_SLICE_MS) {
            let has_changed = self.poll().await.iter().any(|activity| activity.since_change.is_some());
            if has_changed || self.has_set_out() || !self.session.events.borrow().opened.is_empty() {
                return within(patience, self.settle()).await.unwrap_or(Ok(()));
            }
            sleep(patience.min(50)).await;
        }
        Ok(())
    }

    /// Waits for the page to take in that its pop-up has closed. Many look for that only once a second.
    pub async fn await_return(&self) -> Result<(), TabError> {
        let waited = Stopwatch::start();
        while waited.elapsed() < RETURN_PATIENCE_MS && self.session.events.borrow().under_way.is_none() {
            self.session.tell_hooks(Order::Cause).await;
            self.poll().await;
            sleep(50).await;
        }
        self.settle().await
    }

    /// Firefox draws a hidden tab once a second at most. A feed that is scrolled before it was drawn with its new
    /// posts never sees its end leave the view, and so loads no more. In Chromium the debugger keeps a tab drawn.
    pub async fn await_drawing(&self, frame: Frame) {
        if !gannet_webext::has_debugger() {
            tab_api::warm_up(self.session.tab);
            within(DRAWING_PATIENCE_MS, frame.next_drawing()).await;
        }
    }

    /// Lets time pass in the page, even a hidden one, in the middle of an action.
    pub async fn pause(&self, milliseconds: u32) {
        sleep(milliseconds).await;
        if self.session.trusted().is_none() {
            self.session.tell_hooks(Order::Poll).await;
        }
    }

    async fn begin(&self, frame: Frame, beginning: Beginning) -> Result<Option<NativePart>, TabError> {
        let begun = frame.begin(&Beginning { synthetic: self.session.trusted().is_none(), ..beginning }).await?;
        if !begun.has_hooks {
            // A page that takes no hooks can be worked all the same.
            frame.inject_hooks().await.ok();
        }
        Ok(begun.native_part)
    }

    async fn watch_new_page(&self) -> Result<(), TabError> {
        self.session.watched.take();
        tab_api::warm_up(self.session.tab);
        self.expected.borrow_mut().navigation = None;
        futures::join!(self.session.debugger.keep_drawn(), self.session.debugger.attach());
        if sign_in::is_wanted(self.session.tab).await {
            return Ok(());
        }
        let top = match meet(Frame::top(self.session.tab), Scripts::All).await {
            Ok(top) => top,
            Err(TabError::Unresponsive) => return Err(TabError::Unresponsive),
            Err(_) => return Ok(()),
        };
        if self.begin(top.frame, Beginning { is_action: true, is_new: true, ..Beginning::default() }).await.is_ok() {
            top.frame.tell_hooks(Order::Cause).await.ok();
            self.session.watched.borrow_mut().push(top.frame);
        }
        Ok(())
    }

    /// Asks each document how it is doing, and attends to what has happened in it.
    async fn poll(&self) -> Vec<Activity> {
        let frames = self.session.watched.borrow().clone();
        let ask = |frame: &Frame| within(FRAME_LIMIT_MS, frame.activity());
        let mut activities = Vec::new();
        for (frame, report) in frames.iter().zip(join_all(frames.iter().map(ask)).await) {
            match report {
                Some(Ok(Report { activity, work, events })) => {
                    let work = work.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default();
                    let activity = Activity { work, ..activity };
                    self.session.events.borrow_mut().has_stirred |=
                        activity.since_change.is_some() || activity.work.has_asked;
                    activities.push(activity);
                    for event in events {
                        self.attend(*frame, event).await;
                    }
                }
                None if frame.is_top() => activities.push(Activity { loads: 1, ..Activity::default() }),
                None | Some(Err(_)) => {
                    self.session.watched.borrow_mut().retain(|watched| watched != frame);
                    self.attend(*frame, PageEvent::Leaving).await;
                }
            }
        }
        let seen = self.expected.borrow().tabs_seen;
        let opened = self.session.events.borrow().opened.get(seen..).unwrap_or_default().to_vec();
        self.expected.borrow_mut().tabs_seen += opened.len();
        for tab in opened {
            self.user_focus.take_back_from(tab).await;
        }
        activities
    }

    /// Opens a tab that the page wanted. It is sent to its address once it has been taken hold of.
    pub async fn open_beside(&self, url: Url) -> Result<(), TabError> {
        let tab = tab_api::create(false, Some(self.session.tab)).await?;
        traffic::follow(tab, Some(self.session.tab));
        let mut events = self.session.events.borrow_mut();
        events.opened.push(tab);
        events.unsent.insert(tab, url);
        Ok(())
    }

    async fn attend(&self, frame: Frame, event: PageEvent) {
        let session = self.session;
        match event {
            PageEvent::Leaving if frame.is_top() => self.expected.borrow_mut().navigation = Some(Stopwatch::start()),
            PageEvent::Leaving => {}
            PageEvent::Window => self.expected.borrow_mut().window = Some(Stopwatch::start()),
            PageEvent::BlockedWindow { url, link } => {
                // One window for one input, as under Chromium's pop-up blocker.
                let has_room = session.events.borrow().opened.is_empty();
                match (Url::parse(&url).ok().filter(|url| has_room && is_web(url)), link) {
                    (Some(url), Some(link)) => {
                        let popup = Box::pin(popup::open(frame, link, &url)).await;
                        session.events.borrow_mut().opened.extend(popup);
                    }
                    (Some(url), None) => drop(self.open_beside(url).await),
                    (None, _) => {}
                }
            }
            PageEvent::Download(named) => Box::pin(self.hear_download(frame, named)).await,
            PageEvent::FileChooser => session
                .remark("This asks for a file. `type` into it the name of a file that the user attached to the task."),
        }
    }

    fn awaits_browser(&self, elapsed: u32) -> bool {
        let (events, expected) = (self.session.events.borrow(), self.expected.borrow());
        let is_fresh = |since: Option<Stopwatch>| since.is_some_and(|since| since.elapsed() < EVENT_PATIENCE_MS);
        events.under_way.is_some()
            || events.has_arrived
            || is_fresh(expected.navigation)
            || self.session.downloads.awaits_answer(self.session.tab)
            || (is_fresh(expected.window) && events.opened.is_empty())
            || (!events.loading_frames.is_empty() && elapsed < FRAME_LOAD_PATIENCE_MS)
    }
}
