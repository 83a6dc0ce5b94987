//! Routines and watches, as text and as JSON.

use gannet_protocol::{
    journal::Card,
    routine::{Chore, Grants, LastResult, Routine, Saved},
};
use serde_json::{Value, json};

use crate::terminal::one_line;

pub fn list(all: &[Saved]) -> String {
    if all.is_empty() {
        return "There are no routines or watches. `gannet run TASK --save FILE` and `gannet watch URL` make them."
            .into();
    }
    all.iter().map(|saved| heading(saved) + "\n").collect()
}

pub fn in_full(saved: &Saved) -> String {
    let lines = match &saved.chore {
        Chore::Routine(routine, grants) => steps(routine).chain(held(grants)).collect(),
        Chore::Watch(watch) => {
            let now = watch.baseline.iter().take(3).map(|line| format!("Now: {line:.200}"));
            [format!("Alerts when that {}, at {}", watch.condition, watch.url)].into_iter().chain(now).collect()
        }
        Chore::Damaged(_) => Vec::new(),
    };
    lines.iter().fold(heading(saved), |text, line: &String| format!("{text}\n    {}", one_line(line)))
}

pub fn json(saved: &Saved) -> Value {
    let (routine, grants, watch) = match &saved.chore {
        Chore::Routine(routine, grants) => (Some(routine), Some(grants), None),
        Chore::Watch(watch) => (None, None, Some(watch)),
        Chore::Damaged(_) => (None, None, None),
    };
    json!({
        "id": saved.id,
        "name": saved.name(),
        "kind": kind(saved),
        "url": routine.map(|it| &it.start).or(watch.map(|it| &it.url)),
        "inputs": routine.map(|it| &it.inputs),
        "may": grants.map(|grants| held(grants).collect::<Vec<_>>()),
        "schedule": saved.schedule.as_ref().map(ToString::to_string),
        "due_ms": saved.due,
        "last": last(saved),
    })
}

fn heading(saved: &Saved) -> String {
    let schedule = saved.schedule.as_ref().map_or("no schedule".to_owned(), ToString::to_string);
    let last = last(saved).map(|last| format!("; last: {last:.300}")).unwrap_or_default();
    format!("{}  {}", saved.id, one_line(&format!("{} {:?} ({schedule}{last})", kind(saved), saved.name())))
}

fn kind(saved: &Saved) -> &'static str {
    match saved.chore {
        Chore::Routine(..) => "routine",
        Chore::Watch(_) => "watch",
        Chore::Damaged(_) => "damaged",
    }
}

fn last(saved: &Saved) -> Option<String> {
    Some(match &saved.last.as_ref()?.result {
        LastResult::Replay { success, .. } => if *success { "done" } else { "failed" }.to_owned(),
        LastResult::Check(finding) => finding.to_string(),
    })
}

fn steps(routine: &Routine) -> impl Iterator<Item = String> {
    let input = |(name, value): (&String, &String)| match routine.secrets.contains(name) {
        true => format!("Input {name}: a secret, which is not stored"),
        false => format!("Input {name} = {value}"),
    };
    let steps = (1..).zip(&routine.steps).map(|(number, step)| format!("{number}. {} {}", step.tool, step.subject()));
    routine.inputs.iter().map(input).chain([format!("Starts at {}", routine.start)]).chain(steps)
}

fn held(grants: &Grants) -> impl Iterator<Item = String> {
    let approvals = grants.approvals.iter().filter_map(|approval| match &approval.card {
        Card::Consequence { site, control, amounts, fields } => {
            let details = amounts.iter().cloned().chain(fields.iter().map(|(name, value)| format!("{name}: {value}")));
            Some(details.fold(format!("May press {control:?} on {site}"), |text, detail| format!("{text}; {detail}")))
        }
        Card::Publish { site, field, text } => Some(format!("May write {text:?} in {field:?} on {site}")),
        Card::Transfer { from, to, .. } => Some(format!("May carry text from {} to {to}", from.join(", "))),
        _ => None,
    });
    let approvals = approvals
        .map(|words| if words.contains("{{") { format!("{words} (for any value of those inputs)") } else { words });
    grants.sites.iter().map(|site| format!("May use {site}")).chain(approvals)
}
