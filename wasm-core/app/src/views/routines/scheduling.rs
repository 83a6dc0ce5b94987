//! The form for when a routine runs, or a watch is checked.

use gannet_protocol::routine::{LibraryCommand, Saved, Schedule};
use leptos::prelude::*;

use crate::{
    state::App,
    views::controls::{Attempt, button, checkbox, field, hint, input, radios, submitted, when},
    wording,
};

#[derive(Clone, Copy, PartialEq)]
enum Rhythm {
    Never,
    Every,
    At,
}

#[derive(Clone, Copy)]
struct Typed {
    rhythm: RwSignal<Rhythm>,
    minutes: RwSignal<String>,
    time: RwSignal<String>,
    days: RwSignal<[bool; 7]>,
}

pub fn form(app: App, saved: Saved, close: impl Fn() + Copy + 'static) -> AnyView {
    let (typed, saving) = (Typed::of(saved.schedule.as_ref()), Attempt::default());
    let needs_secret = saved.routine().is_some_and(|routine| !routine.secrets.is_empty());
    let save = move || {
        let (id, schedule) = (saved.id.clone(), typed.schedule());
        saving.run(async move {
            app.library(LibraryCommand::Schedule { id, schedule: schedule? })
                .await
                .map_err(|it| wording::problem(&it))?;
            close();
            Ok(String::new())
        });
    };
    let rhythms = vec![
        (Rhythm::Never, t!("schedule_never")),
        (Rhythm::Every, t!("schedule_interval")),
        (Rhythm::At, t!("schedule_days")),
    ];
    let interval = move || field(t!("schedule_minutes"), input("minutes", "text", typed.minutes, Signal::default()));
    view! {
        <form class="drawer stack" on:submit=submitted(save)>
            {radios("stack", t!("schedule"), rhythms, typed.rhythm.into(), move |rhythm| typed.rhythm.set(rhythm))}
            {when(move || typed.rhythm.get() == Rhythm::Every, interval)}
            {when(move || typed.rhythm.get() == Rhythm::At, move || typed.time_and_days())}
            {hint(t!("schedule_hint"))}
            {needs_secret.then(|| hint(t!("schedule_secret")))}
            <div class="actions">{saving.submit_button(t!("save"))}{button("secondary", t!("cancel"), close)}</div>
            {saving.feedback()}
        </form>
    }
    .into_any()
}

impl Typed {
    fn of(schedule: Option<&Schedule>) -> Self {
        let (rhythm, minutes, minute, days) = match schedule {
            None => (Rhythm::Never, 60, 9 * 60, [true; 7]),
            Some(&Schedule::Every { minutes }) => (Rhythm::Every, minutes, 9 * 60, [true; 7]),
            Some(&Schedule::At { minute, days }) => (Rhythm::At, 60, minute, days),
        };
        Self {
            rhythm: RwSignal::new(rhythm),
            minutes: RwSignal::new(minutes.to_string()),
            time: RwSignal::new(format!("{:02}:{:02}", minute / 60, minute % 60)),
            days: RwSignal::new(days),
        }
    }

    fn schedule(self) -> Result<Option<Schedule>, String> {
        let days = self.days.get();
        match self.rhythm.get() {
            Rhythm::Never => Ok(None),
            Rhythm::Every => Schedule::every(&self.minutes.get()).map(Some).ok_or_else(|| t!("schedule_bad_minutes")),
            Rhythm::At => {
                let minute = Schedule::minute_of(&self.time.get()).filter(|_| days.contains(&true));
                minute.map(|minute| Some(Schedule::At { minute, days })).ok_or_else(|| t!("schedule_bad_time"))
            }
        }
    }

    fn time_and_days(self) -> AnyView {
        let day =
            |day: usize| checkbox(wording::weekday(day), self.days.get()[day], move |is| self.days.write()[day] = is);
        view! {
            {field(t!("schedule_time"), input("time", "time", self.time, Signal::default()))}
            <div class="actions">{(0..7).map(day).collect_view()}</div>
        }
        .into_any()
    }
}
