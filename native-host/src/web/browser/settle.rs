//! Decides when a page has finished building itself.

use std::{collections::HashSet, time::Duration};

use serde::Deserialize;

use super::load::Load;

/// Runs in each page before its own scripts.
pub const WATCH_SCRIPT: &str = include_str!("watch.js");
pub const READ_SIGNS: &str = "globalThis[Symbol.for('gannet.signs')]()";

/// With fewer characters than this, a page has probably not shown its content yet.
const THIN_TEXT: usize = 200;

#[derive(Debug, Clone, Copy, Default, Deserialize)]
pub struct Signs {
    pub text: usize,
    pub timers: usize,
    pub complete: bool,
    /// Nothing but its timers and requests can change it.
    pub plain: bool,
}

/// A page has settled when it has shown nothing new for long enough. A clock, a carousel or a poll
/// only returns to states that were seen before, so it holds nothing up.
#[derive(Default)]
pub struct Settling {
    seen: HashSet<(usize, usize)>,
    last_news: Duration,
    seemed_settled: bool,
}

impl Settling {
    pub fn is_settled(&mut self, now: Duration, signs: Signs, load: &Load) -> bool {
        if self.seen.insert((signs.text, load.answered)) {
            (self.last_news, self.seemed_settled) = (now, false);
        }
        // Twice in a row, since one look can fall between an answer and what the page does with it.
        let seems_settled = now - self.last_news >= patience(signs, load);
        std::mem::replace(&mut self.seemed_settled, seems_settled) && seems_settled
    }
}

/// Most pages are ready at once, and a slow one should not be slowed further.
pub fn pause(waited: Duration) -> Duration {
    (waited / 4).clamp(Duration::from_millis(10), Duration::from_millis(100))
}

/// Longer while something is under way that could bring content, and doubly so if there is none yet.
fn patience(signs: Signs, load: &Load) -> Duration {
    let milliseconds = match signs {
        _ if load.busy || !signs.complete => 5000,
        Signs { timers: 1.., .. } => 2000,
        Signs { plain: true, text: THIN_TEXT.., .. } => 0,
        _ => 300,
    };
    Duration::from_millis(if signs.text < THIN_TEXT { 2 * milliseconds } else { milliseconds })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Looks ten times a second. `page` gives the text's length, the timers, and whether a request is out.
    fn settles_at(plain: bool, page: impl Fn(u64) -> (usize, usize, bool)) -> Option<u64> {
        let mut settling = Settling::default();
        (0..15_000).step_by(100).find(|&now| {
            let (text, timers, busy) = page(now);
            let (signs, load) = (Signs { text, timers, complete: true, plain }, Load { busy, ..Load::default() });
            settling.is_settled(Duration::from_millis(now), signs, &load)
        })
    }

    #[test]
    fn a_still_page_is_read_at_once() {
        assert_eq!(settles_at(true, |_| (900, 0, false)), Some(100));
    }

    #[test]
    fn a_page_that_is_thin_or_has_uncounted_work_gets_a_moment() {
        assert_eq!(settles_at(true, |_| (8, 0, false)), Some(700));
        assert_eq!(settles_at(false, |_| (900, 0, false)), Some(400));
    }

    #[test]
    fn late_content_is_waited_for() {
        assert_eq!(settles_at(false, |now| if now < 3000 { (8, 1, false) } else { (900, 0, false) }), Some(3400));
        assert_eq!(settles_at(true, |now| if now < 4000 { (500, 0, true) } else { (900, 0, false) }), Some(4100));
    }

    #[test]
    fn tickers_and_requests_that_never_end_do_not_hold_a_page() {
        assert_eq!(settles_at(true, |now| (900 + now as usize / 100 % 3, 1, false)), Some(2300));
        assert_eq!(settles_at(true, |_| (900, 0, true)), Some(5100));
    }
}
