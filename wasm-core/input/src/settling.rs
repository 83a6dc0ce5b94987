//! When a page has settled: after an action in the user's browser, or after loading in the host's. All times are in milliseconds.
//!
//! Each sign of life is waited for only so long, so a page that never goes quiet settles too.

use std::collections::HashSet;

use serde::Deserialize;

/// What is being waited for.
#[derive(Debug, Clone, Copy)]
pub enum Goal {
    /// The page's answer to an input, which a person is waiting for too.
    Reaction,
    /// Only the work that an input has set going, for a caller that knows what to look for.
    Work,
    /// All that a new page will show, which may come late.
    Content {
        /// The characters that it shows so far.
        length: usize,
    },
}

/// Finds when a loading page last showed something new. A clock, a carousel or a poll only returns to states that
/// were seen before, so it holds nothing up.
#[derive(Default)]
pub struct Loading {
    seen: HashSet<(usize, usize)>,
    last_news: f64,
    seemed_settled: bool,
}

/// One document, at one moment.
#[derive(Debug, Default, Clone, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Activity {
    #[serde(skip)]
    pub work: Work,
    /// Scripts and styles on their way.
    pub loads: u32,
    /// `None` if the document has not changed since the action began.
    pub since_change: Option<f64>,
    /// How long its animations have left.
    pub animating: f64,
    /// It has put up a spinner or the like.
    pub is_busy: bool,
    /// It has not been drawn since the input, so scroll handlers and observers are yet to run.
    pub awaits_frame: bool,
    pub readiness: Readiness,
    /// It uses something through which work can be under way that is neither a timer nor a request.
    pub has_uncounted_work: bool,
}

/// What the action has set going among the page's scripts.
#[derive(Debug, Default, Clone, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Work {
    pub requests: u32,
    /// It has made a request at all.
    pub has_asked: bool,
    pub timers: Vec<Timer>,
    /// The time since the input, or since something that it started came to an end.
    pub since_cause: Option<f64>,
    /// The same for a page that has only run its handlers and what is counted here, and otherwise 0.
    pub lull: f64,
}

#[derive(Debug, Clone, Copy, Deserialize)]
pub struct Timer {
    pub delay: f64,
    pub left: f64,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Readiness {
    Loading,
    Interactive,
    #[default]
    Complete,
}

/// In rising order, so that a tab is as unsettled as the most unsettled of its frames.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Progress {
    Settled,
    /// It keeps changing, for reasons of its own.
    Restless,
    /// It is still loading, and has been waited for long enough.
    Overdue,
    Wait,
}

const FRAME: f64 = 16.0;
const QUIET: f64 = 2.0 * FRAME;
/// For a frame that is slow in coming.
const FRAME_PATIENCE: f64 = 250.0;
/// For changes that go on after their cause, as in an animation by script.
const CHANGE_PATIENCE: f64 = 600.0;
/// The longest debounce, and the longest transition.
const SHORT_DELAY: f64 = 1000.0;
/// For a spinner with nothing known behind it, a page that has shown no reaction yet, or its pictures.
const HINT_PATIENCE: f64 = 3000.0;
const WORK_PATIENCE: f64 = 10_000.0;
/// A timer further off than this is housekeeping, and will not bring content.
const CONTENT_HORIZON: f64 = 5000.0;
/// With fewer characters than this, a page has probably not shown its content yet.
const THIN: usize = 200;

impl Activity {
    /// `elapsed` counts from the end of the input, or from the last new content.
    pub fn progress(&self, goal: Goal, elapsed: f64) -> Progress {
        let goal = if matches!(goal, Goal::Reaction) && self.has_answered(elapsed) { Goal::Work } else { goal };
        let reasons = match goal {
            Goal::Reaction => self.reasons_to_await_reaction(elapsed),
            Goal::Work => self.reasons_to_await_work(elapsed).into(),
            Goal::Content { length } => self.reasons_to_await_content(length < THIN),
        };
        if reasons.iter().any(|&(holds, patience)| holds && elapsed < patience) {
            Progress::Wait
        } else if self.is_loading() || self.is_busy {
            Progress::Overdue
        } else if self.is_changing() && !matches!(goal, Goal::Work) {
            Progress::Restless
        } else {
            Progress::Settled
        }
    }

    /// How long it is no use to look again. No reaction is over until a frame after its latest change.
    pub fn least_wait(&self, goal: Goal, elapsed: f64) -> u32 {
        if matches!(goal, Goal::Reaction) { (FRAME - self.since_change.unwrap_or(elapsed)) as u32 } else { 0 }
    }

    /// It has changed with the input itself, been drawn, and done nothing since from which more could come.
    fn has_answered(&self, elapsed: f64) -> bool {
        let has_changed_at_once = self.since_change.is_some_and(|since| since >= elapsed.max(FRAME));
        has_changed_at_once && self.work.lull >= FRAME && !self.awaits_frame && self.animating <= 0.0
    }

    /// Each with how long it is waited for.
    fn reasons_to_await_reaction(&self, elapsed: f64) -> Vec<(bool, f64)> {
        let since_cause = self.work.since_cause.unwrap_or(elapsed).min(elapsed);
        let drawing = [
            (since_cause < QUIET, WORK_PATIENCE),
            (self.is_changing() && since_cause < CHANGE_PATIENCE, WORK_PATIENCE),
            (self.animating > 0.0 && self.animating < SHORT_DELAY && since_cause < SHORT_DELAY, WORK_PATIENCE),
            (self.awaits_frame, FRAME_PATIENCE),
        ];
        self.reasons_to_await_work(elapsed).into_iter().chain(drawing).collect()
    }

    fn reasons_to_await_work(&self, elapsed: f64) -> [(bool, f64); 3] {
        [
            (self.is_loading(), WORK_PATIENCE),
            (self.work.timers.iter().any(|timer| self.awaits(timer, elapsed)), WORK_PATIENCE),
            (self.is_busy || self.readiness == Readiness::Interactive, HINT_PATIENCE),
        ]
    }

    /// A page with no content yet is waited for twice as long.
    fn reasons_to_await_content(&self, is_thin: bool) -> Vec<(bool, f64)> {
        let reasons = [
            (self.loads > 0 || self.readiness != Readiness::Complete, CONTENT_HORIZON),
            (self.work.timers.iter().any(|timer| timer.delay <= CONTENT_HORIZON), 2000.0),
            (self.has_uncounted_work || is_thin, 300.0),
        ];
        reasons.map(|(holds, patience)| (holds, if is_thin { 2.0 * patience } else { patience })).into()
    }

    fn is_loading(&self) -> bool {
        self.work.requests + self.loads > 0 || self.readiness == Readiness::Loading
    }

    fn is_changing(&self) -> bool {
        self.since_change.is_some_and(|since| since < QUIET)
    }

    /// A long timer on a page that has already shown its reaction is most often there to take that
    /// away again, and the model should see the message first.
    fn awaits(&self, timer: &Timer, elapsed: f64) -> bool {
        let horizon = match (self.is_busy, self.since_change) {
            (true, _) => WORK_PATIENCE,
            (false, None) => HINT_PATIENCE,
            (false, Some(_)) => SHORT_DELAY,
        };
        timer.delay <= horizon && elapsed + timer.left < WORK_PATIENCE
    }
}

impl Loading {
    /// The page shows `length` characters, and has had `answers` to its requests.
    pub fn is_settled(&mut self, now: f64, activity: &Activity, length: usize, answers: usize) -> bool {
        if self.seen.insert((length, answers)) {
            (self.last_news, self.seemed_settled) = (now, false);
        }
        // Twice in a row, since one look can fall between an answer and what the page does with it.
        let seems_settled = activity.progress(Goal::Content { length }, now - self.last_news) != Progress::Wait;
        std::mem::replace(&mut self.seemed_settled, seems_settled) && seems_settled
    }
}

/// How long to leave between two looks. A slow page should not be slowed further.
pub fn pause_after(waited: u32) -> u32 {
    (waited / 8).clamp(4, 60)
}

#[cfg(test)]
mod tests {
    use super::{Progress::*, *};

    fn with_timer(delay: f64) -> Activity {
        let work = Work { timers: vec![Timer { delay, left: delay - 50.0 }], ..Work::default() };
        Activity { work, ..Activity::default() }
    }

    #[test]
    fn a_caller_that_knows_what_to_look_for_waits_for_a_debounce_and_not_for_quiet() {
        let changing = Activity { since_change: Some(1.0), awaits_frame: true, ..Activity::default() };
        assert_eq!([changing, with_timer(300.0)].map(|it| it.progress(Goal::Work, 2.0)), [Settled, Wait]);
    }

    #[test]
    fn a_page_with_nothing_pending_settles_in_two_frames() {
        assert_eq!([10.0, 35.0].map(|elapsed| Activity::default().progress(Goal::Reaction, elapsed)), [Wait, Settled]);
    }

    #[test]
    fn a_page_that_answers_at_once_settles_in_one_frame_unless_more_may_come() {
        let work = Work { lull: 18.0, since_cause: Some(0.0), ..Work::default() };
        let answered = Activity { since_change: Some(19.0), work: work.clone(), ..Activity::default() };
        assert_eq!(answered.progress(Goal::Reaction, 17.0), Settled);
        for unfinished in [
            Activity { since_change: None, ..answered.clone() },
            Activity { since_change: Some(16.5), ..answered.clone() },
            Activity { awaits_frame: true, ..answered.clone() },
            Activity { animating: 200.0, ..answered.clone() },
            Activity { work: Work { lull: 0.0, ..work.clone() }, ..answered.clone() },
            Activity { work: Work { requests: 1, ..work }, ..answered },
        ] {
            assert_eq!(unfinished.progress(Goal::Reaction, 17.0), Wait, "{unfinished:?}");
        }
    }

    #[test]
    fn the_next_look_comes_a_frame_after_the_latest_change() {
        let wait = |since_change, goal| Activity { since_change, ..Activity::default() }.least_wait(goal, 1.0);
        assert_eq!([Some(3.0), None, Some(40.0)].map(|since| wait(since, Goal::Reaction)), [13, 15, 0]);
        assert_eq!(wait(Some(3.0), Goal::Work), 0);
    }

    #[test]
    fn a_request_is_awaited_but_not_for_ever() {
        let activity = Activity { work: Work { requests: 1, ..Work::default() }, ..Activity::default() };
        assert_eq!([5000.0, 11_000.0].map(|elapsed| activity.progress(Goal::Reaction, elapsed)), [Wait, Overdue]);
    }

    #[test]
    fn a_debounce_is_awaited_and_the_end_of_a_toast_is_not() {
        let progress =
            |delay| Activity { since_change: Some(45.0), ..with_timer(delay) }.progress(Goal::Reaction, 50.0);
        assert_eq!([700.0, 2500.0].map(progress), [Wait, Settled]);
    }

    #[test]
    fn a_long_timer_is_awaited_when_the_page_has_shown_nothing_or_a_spinner() {
        assert_eq!([2500.0, 30_000.0].map(|delay| with_timer(delay).progress(Goal::Reaction, 50.0)), [Wait, Settled]);
        let spinning = Activity { is_busy: true, since_change: Some(3400.0), ..with_timer(5000.0) };
        assert_eq!(spinning.progress(Goal::Reaction, 3500.0), Wait);
    }

    #[test]
    fn a_page_that_never_stops_changing_is_let_go() {
        let activity = Activity { since_change: Some(5.0), ..Activity::default() };
        assert_eq!([300.0, 700.0].map(|elapsed| activity.progress(Goal::Reaction, elapsed)), [Wait, Restless]);
    }

    /// Looks ten times a second. `page` gives the text's length, whether a timer runs, and whether a request is out.
    fn loaded_at(has_uncounted_work: bool, page: impl Fn(u32) -> (usize, bool, bool)) -> Option<u32> {
        let mut loading = Loading::default();
        (0..15_000).step_by(100).find(|&now| {
            let (length, has_timer, is_loading) = page(now);
            let activity = if has_timer { with_timer(1000.0) } else { Activity::default() };
            loading.is_settled(
                now.into(),
                &Activity { loads: is_loading.into(), has_uncounted_work, ..activity },
                length,
                0,
            )
        })
    }

    #[test]
    fn a_still_page_is_read_at_once_unless_it_is_thin_or_has_uncounted_work() {
        assert_eq!(loaded_at(false, |_| (900, false, false)), Some(100));
        assert_eq!(loaded_at(false, |_| (8, false, false)), Some(700));
        assert_eq!(loaded_at(true, |_| (900, false, false)), Some(400));
    }

    #[test]
    fn late_content_is_waited_for() {
        assert_eq!(loaded_at(true, |now| if now < 3000 { (8, true, false) } else { (900, false, false) }), Some(3400));
        assert_eq!(
            loaded_at(false, |now| if now < 4000 { (500, false, true) } else { (900, false, false) }),
            Some(4100)
        );
    }

    #[test]
    fn tickers_and_requests_that_never_end_do_not_hold_a_page() {
        assert_eq!(loaded_at(false, |now| (900 + now as usize / 100 % 3, true, false)), Some(2300));
        assert_eq!(loaded_at(false, |_| (900, false, true)), Some(5100));
    }
}
