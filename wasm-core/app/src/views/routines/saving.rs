//! "Save as routine", under a finished task. It shows what the routine would hold before anything is stored.

use gannet_protocol::{
    problem::Problem,
    routine::{Chore, LibraryCommand, Saved},
};
use leptos::prelude::*;

use super::grants::grants;
use crate::{
    page,
    state::{App, Screen, Surface},
    views::controls::{button, field, input, submitted},
    wording,
};

#[derive(Clone)]
enum Stage {
    Offered,
    Previewed(Box<Saved>),
    Saved,
}

pub fn offer_to_save(app: App, label: String) -> AnyView {
    let stage = RwSignal::new(Stage::Offered);
    let preview = move || async move {
        let saved = app.library(LibraryCommand::Preview(app.chat.id.get_untracked())).await?.pop();
        stage.try_set(saved.map_or(Stage::Offered, |saved| Stage::Previewed(saved.into())));
        Ok::<_, Problem>(())
    };
    let face = move || match stage.get() {
        Stage::Offered => button("secondary", label.clone(), move || app.notices.attempt(preview())),
        Stage::Previewed(saved) => untrack(|| form(app, *saved, stage)),
        Stage::Saved => {
            let show = move || button("secondary", t!("routines"), move || app.show(Screen::Routines));
            view! { <div class="note good"><p role="status">{t!("routine_saved")}</p>{(app.surface != Surface::Popup).then(show)}</div> }
                .into_any()
        }
    };
    view! { <div class="saving when-last">{face}</div> }.into_any()
}

fn form(app: App, saved: Saved, stage: RwSignal<Stage>) -> AnyView {
    let Chore::Routine(routine, held) = saved.chore else { return ().into_any() };
    let name = RwSignal::new(routine.name.clone());
    page::focus_first(".saving input");
    let save = move || {
        let kept = app.library(LibraryCommand::Keep { chat: app.chat.id.get(), name: Some(name.get()) });
        app.notices.attempt(async move { kept.await.map(|_| stage.try_set(Stage::Saved)) });
    };
    let value = |(name, value): (&String, &String)| {
        let value = if routine.secrets.contains(name) { t!("routine_secret") } else { value.clone() };
        view! { <dt>{name.replace('_', " ")}</dt><dd dir="auto">{value}</dd> }
    };
    let step = |step| view! { <li dir="auto">{wording::routine_step(step)}</li> };
    view! {
        <form class="sheet stack" on:submit=submitted(save)>
            {field(t!("routine_name"), input("name", "text", name, Signal::default()))}
            {(!routine.inputs.is_empty()).then(|| view! { <dl>{routine.inputs.iter().map(value).collect_view()}</dl> })}
            <details class="aside grants">
                <summary>{t!("routine_steps", routine.steps.len())}</summary>
                <ol>{routine.steps.iter().map(step).collect_view()}</ol>
            </details>
            {grants(&held)}
            <div class="actions">
                <button class="primary">{t!("save")}</button>
                {button("secondary", t!("cancel"), move || stage.set(Stage::Offered))}
            </div>
        </form>
    }
    .into_any()
}
