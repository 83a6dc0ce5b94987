//! When a page has finished reacting to an action. All times are in milliseconds.
//!
//! Each sign of life is waited for only so long, so a page that never goes quiet settles too.

use serde::Deserialize;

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
}

/// What the action has set going among the page's scripts.
#[derive(Debug, Default, Clone, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Work {
    pub requests: u32,
    pub timers: Vec<Timer>,
    /// The time since the input, or since something that it started came to an end.
    pub since_cause: Option<f64>,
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
pub enum Verdict {
    Settled,
    /// It keeps changing, for reasons of its own.
    Restless,
    /// It is still loading, and has been waited for long enough.
    Overdue,
    Wait,
}

/// Two frames.
const QUIET: f64 = 32.0;
/// For a frame that is slow in coming.
const FRAME_PATIENCE: f64 = 250.0;
/// For changes that go on after their cause, as in an animation by script.
const CHANGE_PATIENCE: f64 = 600.0;
/// The longest debounce, and the longest transition.
const SHORT_DELAY: f64 = 1000.0;
/// For a spinner with nothing known behind it, a page that has shown no reaction yet, or its pictures.
const HINT_PATIENCE: f64 = 3000.0;
const WORK_PATIENCE: f64 = 10_000.0;

impl Activity {
    /// `elapsed` counts from the end of the input, or from the start of a new document.
    pub fn verdict(&self, elapsed: f64) -> Verdict {
        let since_cause = self.work.since_cause.unwrap_or(elapsed).min(elapsed);
        let is_loading = self.work.requests + self.loads > 0 || self.readiness == Readiness::Loading;
        let is_changing = self.since_change.is_some_and(|since| since < QUIET);
        let reasons = [
            (is_loading || since_cause < QUIET, WORK_PATIENCE),
            (self.work.timers.iter().any(|timer| self.awaits(timer, elapsed)), WORK_PATIENCE),
            (is_changing && since_cause < CHANGE_PATIENCE, WORK_PATIENCE),
            (self.is_busy || self.readiness == Readiness::Interactive, HINT_PATIENCE),
            (self.animating > 0.0 && self.animating < SHORT_DELAY && since_cause < SHORT_DELAY, WORK_PATIENCE),
            (self.awaits_frame, FRAME_PATIENCE),
        ];
        if reasons.iter().any(|&(holds, patience)| holds && elapsed < patience) {
            Verdict::Wait
        } else if is_loading || self.is_busy {
            Verdict::Overdue
        } else if is_changing {
            Verdict::Restless
        } else {
            Verdict::Settled
        }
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

#[cfg(test)]
mod tests {
    use super::{Verdict::*, *};

    fn with_timer(delay: f64) -> Activity {
        let work = Work { timers: vec![Timer { delay, left: delay - 50.0 }], ..Work::default() };
        Activity { work, ..Activity::default() }
    }

    #[test]
    fn a_page_with_nothing_pending_settles_in_two_frames() {
        assert_eq!([10.0, 35.0].map(|elapsed| Activity::default().verdict(elapsed)), [Wait, Settled]);
    }

    #[test]
    fn a_request_is_awaited_but_not_for_ever() {
        let activity = Activity { work: Work { requests: 1, ..Work::default() }, ..Activity::default() };
        assert_eq!([5000.0, 11_000.0].map(|elapsed| activity.verdict(elapsed)), [Wait, Overdue]);
    }

    #[test]
    fn a_debounce_is_awaited_and_the_end_of_a_toast_is_not() {
        let verdict = |delay| Activity { since_change: Some(45.0), ..with_timer(delay) }.verdict(50.0);
        assert_eq!([700.0, 2500.0].map(verdict), [Wait, Settled]);
    }

    #[test]
    fn a_long_timer_is_awaited_when_the_page_has_shown_nothing_or_a_spinner() {
        assert_eq!([2500.0, 30_000.0].map(|delay| with_timer(delay).verdict(50.0)), [Wait, Settled]);
        let spinning = Activity { is_busy: true, since_change: Some(3400.0), ..with_timer(5000.0) };
        assert_eq!(spinning.verdict(3500.0), Wait);
    }

    #[test]
    fn a_page_that_never_stops_changing_is_let_go() {
        let activity = Activity { since_change: Some(5.0), ..Activity::default() };
        assert_eq!([300.0, 700.0].map(|elapsed| activity.verdict(elapsed)), [Wait, Restless]);
    }
}
