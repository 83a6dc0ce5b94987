//! Starts a routine: with the values in its form, or for each row of a file.

use gannet_protocol::{
    problem::Problem,
    routine::{Caller, Inputs, MOST_BYTES, Replay, Routine, rows},
};
use leptos::prelude::*;

use crate::{
    files,
    state::App,
    views::controls::{Attempt, checkbox, field, file_button, input, submitted},
    wording,
};

pub fn form(app: App, id: String, routine: Routine) -> AnyView {
    let values: Vec<_> =
        routine.inputs.iter().map(|(name, value)| (name.clone(), RwSignal::new(value.clone()))).collect();
    let (routine, values) = (StoredValue::new(routine), StoredValue::new(values));
    let (table, reading) = (RwSignal::new(Vec::<Inputs>::new()), Attempt::default());
    // The rows of one file run in one chat, whose journal tells which are done.
    let (id, chat, resumes) = (StoredValue::new(id), StoredValue::new(None), StoredValue::new(true));
    let typed = move || values.get_value().into_iter().map(|(name, value)| (name, value.get_untracked()));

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
        chat.set_value(Some(format!("rows-{}-{}", id.read_value(), file.name())));
        let given: Inputs =
            typed().filter(|(name, value)| routine.read_value().inputs.get(name) != Some(value)).collect();
        reading.run(async move {
            let (name, text) = (file.name(), files::read_text_up_to(file, MOST_BYTES).await?);
            let Some(routine) = routine.try_get_value() else { return Ok(String::new()) };
            table.try_set(
                rows::parse(&text, &routine, &given).map_err(|error| wording::problem(&Problem::Routine(error)))?,
            );
            Ok(name)
        });
    };
    let run = move || {
        let chat = chat.get_value().filter(|_| !table.read().is_empty());
        let rows = Some(table.get()).filter(|rows| !rows.is_empty()).unwrap_or_else(|| vec![Inputs::new()]);
        let rows = rows.into_iter().map(|row| typed().chain(row).collect()).collect();
        let (routine, resumes) = (routine.get_value(), resumes.get_value());
        app.notices.attempt(app.replay(chat, Replay { routine, start: None, rows, resumes, caller: Caller::User }));
    };
    let label = move || match table.read().len() {
        0 => t!("routine_run"),
        count => t!("routine_run_rows", count),
    };
    let resuming = move || checkbox(t!("routine_resume"), resumes.get_value(), move |is_on| resumes.set_value(is_on));
    let has_inputs = !values.read_value().is_empty();
    view! {
        <form class="stack" on:submit=submitted(run)>
            {move || values.get_value().into_iter().map(control).collect_view()}
            {move || (!table.read().is_empty()).then(resuming)}
            <div class="actions">
                <button class="primary">{label}</button>
                {has_inputs.then(|| file_button("", t!("routine_rows"), choose))}
            </div>
            {reading.feedback()}
        </form>
    }
    .into_any()
}
