//! One step of the timeline: plain words, its result and time, and the details on demand.

use gannet_protocol::{
    call::Call,
    journal::{Intent, Outcome, PageState},
    problem::Problem,
    timeline::Progress,
    web::WebError,
};
use leptos::prelude::*;

use super::table::table;
use crate::{
    state::App,
    views::{controls::icon, settings::host_help},
    wording,
};

const MAX_RESULT_CHARS: usize = 4000;

pub fn step(app: App, intent: &Intent, progress: &Progress) -> AnyView {
    let outcome = if let Progress::Finished(outcome) = progress { Some(&**outcome) } else { None };
    // A card or the answer stands for these.
    if matches!(intent.parsed, Some(Call::Done { .. } | Call::AskUser { .. }))
        && outcome.is_none_or(|outcome| outcome.error.is_none())
    {
        return ().into_any();
    }
    let (state, spoken, result) = match progress {
        Progress::Running => ("running", t!("step_running"), None),
        Progress::Denied => ("denied", String::new(), Some(t!("step_denied"))),
        Progress::Unknown => ("unknown", String::new(), Some(t!("step_unknown"))),
        Progress::Finished(outcome) => match wording::failure(outcome) {
            Some(cause) => ("failed", t!("step_failed"), Some(cause)),
            None => ("succeeded", t!("step_succeeded"), effect(outcome)),
        },
    };
    let lacks_host = outcome.is_some_and(|outcome| outcome.problem == Some(Problem::Web(WebError::HostMissing)));
    view! {
        <details class=format!("step {state}")>
            <summary>
                {icon(state)}
                <span class="what" dir="auto">{wording::step(intent)}</span>
                <span class="unseen">{spoken}</span>
                <span class="time">{outcome.map(|outcome| wording::duration(outcome.millis))}</span>
                {result.map(|result| view! { <span class="result" dir="auto">{result}</span> })}
            </summary>
            {outcome.map(details)}
        </details>
        {outcome.and_then(|outcome| Some(table(app, outcome.table.as_ref()?, outcome.may_echo)))}
        {lacks_host.then(|| host_help(app))}
    }
    .into_any()
}

fn effect(outcome: &Outcome) -> Option<String> {
    let (before, after) = outcome.change.as_ref()?;
    if outcome.for_model.text.lines().any(|line| line.starts_with("[reflection]")) {
        Some(t!("step_no_change"))
    } else if before.url != after.url {
        Some(format!("→ {}", if after.title.is_empty() { &after.url } else { &after.title }))
    } else {
        None
    }
}

fn details(outcome: &Outcome) -> AnyView {
    let mut for_model: String = outcome.for_model.text.chars().take(MAX_RESULT_CHARS).collect();
    if for_model.len() < outcome.for_model.text.len() {
        for_model.push('…');
    }
    let change = outcome.change.as_ref().map(|(before, after)| {
        view! { <dl>{page_state(t!("before"), before)}{page_state(t!("after"), after)}</dl> }
    });
    view! {
        <div class="detail">
            {change}
            <small class="label">{t!("step_for_model")}</small>
            <pre tabindex="0">{for_model}</pre>
        </div>
    }
    .into_any()
}

fn page_state(label: String, state: &PageState) -> AnyView {
    view! {
        <dt>{label}</dt>
        <dd>
            <span dir="auto">{state.title.clone()}</span>
            <small>{state.url.clone()}</small>
            <small>{t!("characters", wording::number(state.size as u64))}</small>
        </dd>
    }
    .into_any()
}
