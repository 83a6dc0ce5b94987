//! Routines, schedules and watches, in plain words.

use gannet_protocol::{
    journal::Card,
    routine::{Condition, Finding, LastResult, RoutineError, Saved, Schedule, Step, Stuck, Unreadable, Watch, Why},
};
use js_sys::{Date, JSON};

use super::{language, moment, site};

/// Its schedule, and how it went last.
pub fn standing(saved: &Saved) -> String {
    let last = saved.last.as_ref().map(|last| match last.result {
        LastResult::Replay { success: true, .. } => t!("routine_ran", moment(last.at)),
        LastResult::Replay { .. } | LastResult::Check(Finding::Unreadable(_)) => t!("routine_failed", moment(last.at)),
        LastResult::Check(_) => t!("watch_checked", moment(last.at)),
    });
    let when = saved.schedule.as_ref().map_or_else(|| t!("schedule_never"), schedule);
    [when].into_iter().chain(last).collect::<Vec<_>>().join(" · ")
}

fn schedule(schedule: &Schedule) -> String {
    match schedule {
        Schedule::Every { minutes } => t!("schedule_every", minutes),
        Schedule::At { minute, days } => {
            let time = local(
                &Date::new_with_year_month_day_hr_min(2024, 0, 1, 0, (*minute).into()),
                r#"{"timeStyle": "short"}"#,
            );
            let names: Vec<String> = (0..7).filter(|&day| days[day]).map(weekday).collect();
            if names.len() == 7 { t!("schedule_daily", time) } else { t!("schedule_at", names.join(", "), time) }
        }
    }
}

/// From Monday on, as the first of January 2024 was.
pub fn weekday(day: usize) -> String {
    local(&Date::new_with_year_month_day(2024, 0, 1 + day as i32), r#"{"weekday": "short"}"#)
}

fn local(date: &Date, style: &str) -> String {
    date.to_locale_string(&language(), &JSON::parse(style).unwrap_or_default()).into()
}

pub fn routine_step(step: &Step) -> String {
    format!("{} {}", step.tool, step.subject())
}

pub fn approval(card: &Card) -> String {
    match card {
        Card::Consequence { site, control, amounts, fields } => {
            let details = amounts.iter().cloned().chain(fields.iter().map(|(name, value)| format!("{name}: {value}")));
            [t!("grant_press", control, site)].into_iter().chain(details).collect::<Vec<_>>().join(" · ")
        }
        Card::Publish { site, field, text } => format!("{} · {text}", t!("grant_publish", field, site)),
        Card::Transfer { from, to, .. } => t!("grant_transfer", from.join(", "), to),
        _ => String::new(),
    }
}

pub fn stuck(Stuck { step, action, why, has_effects, .. }: &Stuck) -> String {
    let place = step.map_or_else(|| t!("stuck_start", action), |step| t!("stuck_step", step + 1, action));
    let why = match why {
        Why::Missing => t!("why_missing"),
        Why::Ambiguous => t!("why_ambiguous"),
        Why::NoEffect => t!("why_no_effect"),
        Why::Complaint(words) => t!("why_complaint", words),
        Why::Outdated(words) => t!("why_outdated", words),
        Why::NoSecret(field) => t!("why_no_secret", field),
        Why::Denied => t!("why_denied"),
        Why::Interrupted => t!("why_interrupted"),
        Why::Failed(words) => words.clone(),
    };
    format!("{place} {why} {}", if *has_effects { t!("stuck_has_effects") } else { String::new() }).trim_end().into()
}

pub fn watch(watch: &Watch) -> String {
    let site = site(watch.url.as_str());
    match watch.condition {
        Condition::Changes => t!("watch_for_change", site),
        Condition::Below(limit) => t!("watch_for_below", site, limit),
        Condition::Above(limit) => t!("watch_for_above", site, limit),
    }
}

pub fn finding(finding: &Finding) -> String {
    match finding {
        Finding::Quiet(line) => format!("{} {line}", t!("finding_quiet")),
        Finding::Met(line) => format!("{} {line}", t!("finding_met")),
        Finding::Changed { added, removed } => {
            let lines =
                added.iter().map(|line| format!("+ {line}")).chain(removed.iter().map(|line| format!("− {line}")));
            [t!("finding_changed")].into_iter().chain(lines).collect::<Vec<_>>().join("\n")
        }
        Finding::Unreadable(why) => unreadable(why),
    }
}

pub(super) fn error(error: &RoutineError) -> String {
    match error {
        RoutineError::Malformed(why) => t!("routine_malformed", why),
        RoutineError::Newer(_) => t!("routine_newer"),
        RoutineError::NoSuchInput { name, known } => t!("routine_no_such_input", name, known),
        RoutineError::Rows(why) => t!("routine_bad_rows", why),
        RoutineError::NothingToRepeat => t!("routine_nothing"),
        RoutineError::Unfinished => t!("routine_unfinished"),
        RoutineError::NeedsModel(step) => t!("routine_needs_model", step),
        RoutineError::Unknown => t!("routine_unknown"),
        RoutineError::Unwatchable(why) => unreadable(why),
    }
}

fn unreadable(why: &Unreadable) -> String {
    match why {
        Unreadable::Failed => t!("unreadable_failed"),
        Unreadable::SignIn => t!("unreadable_sign_in"),
        Unreadable::Missing => t!("unreadable_missing"),
        Unreadable::Ambiguous => t!("unreadable_ambiguous"),
        Unreadable::NoNumber => t!("unreadable_no_number"),
    }
}
