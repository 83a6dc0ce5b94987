//! When a routine or a watch is due, by the user's own clock.

use std::fmt;

use serde::{Deserialize, Serialize};

const MINUTE: i64 = 60_000;
const DAY: i64 = 24 * 60 * MINUTE;
pub const WEEKDAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Schedule {
    Every {
        minutes: u32,
    },
    At {
        /// Since midnight.
        minute: u16,
        /// From Monday on.
        days: [bool; 7],
    },
}

impl Schedule {
    /// For a watch that was given none.
    pub const USUAL: Self = Self::Every { minutes: 30 };

    /// In milliseconds since 1970, as `now` is. `offset` gives the minutes by which the user's clock is ahead then.
    pub fn next_after(&self, now: u64, offset: impl Fn(u64) -> i32) -> Option<u64> {
        let (minute, days) = match *self {
            Self::Every { minutes } => return Some(now + u64::from(minutes.max(1)) * MINUTE as u64),
            Self::At { minute, days } => (i64::from(minute), days),
        };
        let offset = |at: i64| i64::from(offset(at.max(0) as u64)) * MINUTE;
        let today = (now as i64 + offset(now as i64)).div_euclid(DAY);
        // The first of January 1970 was a Thursday.
        let chosen = (today..=today + 8).filter(|day| days[(day + 3).rem_euclid(7) as usize]);
        let moment = |day: i64| {
            let local = day * DAY + minute * MINUTE;
            // When the clocks change, a time that comes twice is the first, and one that is skipped comes an hour later.
            let [by_old, by_new] = [local - offset(local - DAY), local - offset(local + DAY)];
            if by_old + offset(by_old) != local && by_new + offset(by_new) == local { by_new } else { by_old }
        };
        chosen.map(moment).find(|&at| at > now as i64).map(|at| at as u64)
    }

    /// From `30`, `30m` or `2h`.
    pub fn every(typed: &str) -> Option<Self> {
        let typed = typed.trim().to_lowercase();
        let (number, unit) = typed.split_at(typed.find(char::is_alphabetic).unwrap_or(typed.len()));
        let length = match unit {
            "" | "m" | "min" | "minute" | "minutes" => 1,
            "h" | "hour" | "hours" => 60,
            _ => return None,
        };
        Some(Self::Every { minutes: crate::number::count(number)?.checked_mul(length)? })
    }

    /// From `9:30` or `6 pm`.
    pub fn minute_of(typed: &str) -> Option<u16> {
        let typed = typed.trim().to_lowercase();
        let time = typed.trim_end_matches("am").trim_end_matches("pm");
        let (hours, minutes) = time.trim().split_once([':', '.']).unwrap_or((time.trim(), "00"));
        let (hours, minutes) =
            (hours.parse::<u16>().ok()?, minutes.parse::<u16>().ok().filter(|_| minutes.len() == 2)?);
        let hours = match &typed[time.len()..] {
            "" => Some(hours).filter(|hours| *hours < 24)?,
            half => Some(hours).filter(|hours| (1..=12).contains(hours))? % 12 + if half == "pm" { 12 } else { 0 },
        };
        (minutes < 60).then_some(hours * 60 + minutes)
    }

    /// From `mon,thu` or `mon-fri`.
    pub fn days_of(typed: &str) -> Option<[bool; 7]> {
        let day = |name: &str| {
            let name = name.trim().to_lowercase();
            WEEKDAYS.iter().position(|day| name.len() >= 2 && day.starts_with(&name))
        };
        let mut days = [false; 7];
        for part in typed.split(',') {
            let (first, last) = part.split_once('-').unwrap_or((part, part));
            let (first, last) = (day(first)?, day(last)?);
            (0..=(last + 7 - first) % 7).for_each(|later| days[(first + later) % 7] = true);
        }
        Some(days)
    }
}

impl fmt::Display for Schedule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Every { minutes } => write!(formatter, "every {minutes} min"),
            Self::At { minute, days } => {
                let names: Vec<&str> =
                    WEEKDAYS.iter().zip(days).filter(|(_, is)| **is).map(|(day, _)| &day[..3]).collect();
                let days = if names.len() == 7 { "daily".to_owned() } else { names.join(",") };
                write!(formatter, "{days} at {}:{:02}", minute / 60, minute % 60)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOUR: u64 = 3_600_000;
    /// Sunday, the 29th of March 2026, at midnight UTC.
    const SUNDAY: u64 = 20_541 * 24 * HOUR;

    fn at(time: &str, days: &str) -> Schedule {
        Schedule::At { minute: Schedule::minute_of(time).unwrap(), days: Schedule::days_of(days).unwrap() }
    }

    #[test]
    fn the_next_time_is_on_a_chosen_day_of_the_users_week() {
        let next = |schedule: Schedule, offset| (schedule.next_after(SUNDAY, |_| offset).unwrap() - SUNDAY) / HOUR;
        assert_eq!(next(at("9:00", "mon-fri"), 0), 33);
        // It is still Saturday there.
        assert_eq!(next(at("8 pm", "Saturday"), -300), 1);
        assert_eq!(next(at("0:00", "sun"), 0), 7 * 24);
    }

    #[test]
    fn a_change_of_the_clocks_neither_skips_nor_doubles_a_run() {
        let daily = at("2:30", "mon-sun");
        let change = |before, after| move |at: u64| if at < SUNDAY + HOUR { before } else { after };
        let minutes = |now, offset| (daily.next_after(now, offset).unwrap() - SUNDAY) / 60_000;
        assert_eq!([SUNDAY, SUNDAY + 2 * HOUR].map(|now| minutes(now, change(60, 120))), [90, 24 * 60 + 30]);
        assert_eq!([SUNDAY, SUNDAY + HOUR / 2].map(|now| minutes(now, change(120, 60))), [30, 25 * 60 + 30]);
    }

    #[test]
    fn what_is_no_time_is_not_guessed_at() {
        assert_eq!(["24:00", "9:5", "13 pm", "noon", ""].map(Schedule::minute_of), [None; 5]);
        assert_eq!(["0", "1.5h", "2d"].map(Schedule::every), [None, None, None]);
        assert_eq!(["t", "mon-", "weekly"].map(Schedule::days_of), [None; 3]);
        assert_eq!(
            (Schedule::every("2 hours").unwrap().to_string(), at("12:05 AM", "fri-mon").to_string()),
            ("every 120 min".into(), "mon,fri,sat,sun at 0:05".into())
        );
    }
}
