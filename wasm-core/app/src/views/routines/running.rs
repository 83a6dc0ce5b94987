//! Starts a routine: with the values in its form, or for each row of a file.

use gannet_protocol::{
    problem::Problem,
    routine::{Inputs, MOST_BYTES, Routine, rows},
};
use leptos::prelude::*;

use crate::{
    files,
    state::App,
    views::controls::{Attempt, field, file_button, input, submitted},
    wording,
};

pub fn form(app: App, routine: Routine) -> AnyView {
    let values: Vec<_> =
        routine.inputs.iter().map(|(name, value)| (name.clone(), RwSignal::new(value.clone()))).collect();
    let (routine, values) = (StoredValue::new(routine), StoredValue::new(values));
    let (table, reading) = (RwSignal::new(Vec::<Inputs>::new()), Attempt::default());

    let control = move |(name, value): (String, RwSignal<String>)| {
        let is_in_table = table.read().first().is_some_and(|row| row.contains_key(&name));
        let kind = if routine.read_value().secrets.contains(&name) { "password" } else { "text" };
        // A one-line field would drop the line breaks.
        let control = match value.read_untracked().contains('\n') {
            true => view! { <textarea rows="3" dir="auto" bind:value=value></textarea> }.into_any(),
            false => input("input", kind, value, Signal::default()),
        };
        (!is_in_table).then(|| field(name.replace('_', " "), control))
    };
    let choose = move |file: web_sys::File| {
        table.set(Vec::new());
        reading.run(async move {
            let (name, text) = (file.name(), files::read_text_up_to(file, MOST_BYTES).await?);
            let Some(routine) = routine.try_get_value() else { return Ok(String::new()) };
            table.try_set(rows::parse(&text, &routine).map_err(|error| wording::problem(&Problem::Routine(error)))?);
            Ok(name)
        });
    };
    let run = move || {
        let typed: Inputs = values.get_value().into_iter().map(|(name, value)| (name, value.get())).collect();
        let rows = Some(table.get()).filter(|rows| !rows.is_empty()).unwrap_or_else(|| vec![Inputs::new()]);
        let rows = rows.into_iter().map(|row| typed.clone().into_iter().chain(row).collect()).collect();
        app.notices.attempt(app.replay(routine.get_value(), rows));
    };
    let label = move || match table.read().len() {
        0 => t!("routine_run"),
        count => t!("routine_run_rows", count),
    };
    let has_inputs = !values.read_value().is_empty();
    view! {
        <form class="stack" on:submit=submitted(run)>
            {move || values.get_value().into_iter().map(control).collect_view()}
            <div class="actions">
                <button class="primary">{label}</button>
                {has_inputs.then(|| file_button("", t!("routine_rows"), choose))}
            </div>
            {reading.feedback()}
        </form>
    }
    .into_any()
}
