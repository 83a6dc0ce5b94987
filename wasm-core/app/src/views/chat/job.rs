//! A routine's run in a chat: what was started, and how each row went.

use gannet_protocol::{
    placeholder,
    routine::{Caller, Inputs, Job, RowEnd},
};
use leptos::prelude::*;

use crate::wording;

pub fn job(job: &Job) -> AnyView {
    let label = if job.caller == Caller::Schedule { t!("job_scheduled") } else { t!("job") };
    let details = if let [only] = &job.rows[..] { values(only) } else { t!("job_rows", job.rows.len()) };
    view! {
        <div class="message">
            <div class="bubble">
                <small class="label">{label}</small>
                <p dir="auto">{job.routine.name.clone()}</p>
                <small dir="auto">{details}</small>
            </div>
        </div>
    }
    .into_any()
}

pub fn row(RowEnd { row, result }: &RowEnd, inputs: &Inputs, rows: usize) -> AnyView {
    let heading = (rows > 1)
        .then(|| view! { <p dir="auto"><strong>{t!("job_row", row + 1, rows)}</strong>" "{values(inputs)}</p> });
    let (class, words) = match result {
        Ok(said) => ("note good", format!("{} {said}", t!("job_done"))),
        Err(stuck) => ("note bad", wording::stuck(stuck)),
    };
    view! { <div class=class>{heading}<p dir="auto">{words}</p></div> }.into_any()
}

fn values(inputs: &Inputs) -> String {
    let shown =
        inputs.values().filter(|value| !value.is_empty()).map(|value| format!("{:.60}", placeholder::dotted(value)));
    shown.collect::<Vec<_>>().join(" · ")
}
