//! How runs show while no view does: on the toolbar's button, and in a notification when one needs the user.

use gannet_protocol::{
    journal::Ending,
    link::{RunState, RunSummary},
    routine::Finding,
};
use gannet_webext::{self as api, ApiError};
use serde_json::json;
use wasm_bindgen::JsValue;

#[derive(Debug, PartialEq)]
struct Badge {
    text: &'static str,
    colour: &'static str,
    /// The key of its tooltip.
    words: Option<&'static str>,
}

pub fn show(before: &[RunSummary], runs: &[RunSummary]) {
    let Badge { text, colour, words } = badge(runs);
    let title = words.map_or("Gannet".to_owned(), |key| format!("Gannet: {}", word(key)));
    let mut calls = vec![
        api::start("action.setBadgeText", [json!({ "text": text })]),
        api::start("action.setBadgeBackgroundColor", [json!({ "color": colour })]),
        api::start("action.setBadgeTextColor", [json!({ "color": "#ffffff" })]),
        api::start("action.setTitle", [json!({ "title": title })]),
    ];
    calls.extend(only_in(before, runs).map(|run| api::start("notifications.clear", [&run.chat])));
    calls.extend(only_in(runs, before).map(|run| {
        // It holds the user's own words. A card's come from a page, and would show on a locked screen.
        let heading = word("notification_waiting");
        notify(&run.chat, &heading, &run.title)
    }));
    if calls.iter().any(Result::is_err) {
        tracing::warn!("the browser refused a badge or a notification");
    }
}

pub fn alert(chat: &str, title: &str, ending: &Ending) {
    let (heading, message) = match ending {
        Ending::Watched { finding: Finding::Met(line), .. } => (word("notification_watch"), format!("{title}\n{line}")),
        Ending::Watched { finding: Finding::Unreadable(_), .. } => (word("notification_unwatched"), title.to_owned()),
        Ending::Watched { .. } => (word("notification_watch"), title.to_owned()),
        _ => (word("notification_failed"), title.to_owned()),
    };
    if notify(&format!("{chat}#news"), &heading, &message).is_err() {
        tracing::warn!("the browser refused a notification");
    }
}

/// `id` starts with that of the chat which a click opens.
fn notify(id: &str, title: &str, message: &str) -> Result<JsValue, ApiError> {
    let icon = api::own_address("icons/128.png");
    api::start(
        "notifications.create",
        (id, json!({ "type": "basic", "iconUrl": icon, "title": title, "message": message })),
    )
}

fn badge(runs: &[RunSummary]) -> Badge {
    let (text, colour, words) = match runs.iter().map(|run| run.state).max() {
        None => ("", "#1f6f8b", None),
        Some(RunState::Done) => ("✓", "#1d7a46", Some("run_done")),
        Some(RunState::Unfinished) => ("✕", "#a32b2b", Some("run_unfinished")),
        Some(RunState::Running) => ("…", "#1f6f8b", Some("run_running")),
        Some(RunState::Waiting(_)) => ("!", "#b3470f", Some("run_waiting")),
    };
    Badge { text, colour, words }
}

/// The cards that wait unseen among `some`, and do not among `others`.
fn only_in<'r>(some: &'r [RunSummary], others: &'r [RunSummary]) -> impl Iterator<Item = &'r RunSummary> {
    let calls_user = |run: &&RunSummary| matches!(run.state, RunState::Waiting(_)) && !run.is_watched;
    let is_among_others = move |run: &RunSummary| {
        others.iter().filter(calls_user).any(|it| (&it.chat, it.state) == (&run.chat, run.state))
    };
    some.iter().filter(calls_user).filter(move |run| !is_among_others(run))
}

fn word(key: &str) -> String {
    api::start("i18n.getMessage", [key]).ok().and_then(|word| word.as_string()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::{RunState::*, *};

    fn run(chat: &str, state: RunState, is_watched: bool) -> RunSummary {
        RunSummary { chat: chat.into(), title: String::new(), state, is_watched }
    }

    #[test]
    fn the_badge_is_for_the_run_that_needs_the_user_most() {
        let runs = [run("a", Done, false), run("b", Running, true), run("c", Waiting(4), true)];
        assert_eq!([0, 1, 2, 3].map(|count| badge(&runs[..count]).text), ["", "✓", "…", "!"]);
    }

    #[test]
    fn each_card_that_no_view_shows_is_notified_once() {
        let notified = |before, now| only_in(&[now], &[before]).count();
        assert_eq!(notified(run("a", Running, false), run("a", Waiting(4), false)), 1);
        assert_eq!(notified(run("a", Waiting(4), true), run("a", Waiting(4), false)), 1);
        assert_eq!(notified(run("a", Waiting(4), false), run("a", Waiting(9), false)), 1);
        assert_eq!(notified(run("a", Waiting(4), false), run("a", Waiting(4), false)), 0);
        assert_eq!(notified(run("a", Running, true), run("a", Waiting(4), true)), 0);
    }
}
