//! The form for a new watch.

use gannet_protocol::{
    address::{is_web, typed},
    number,
    routine::{Condition, LibraryCommand, Schedule},
};
use leptos::prelude::*;

use crate::{
    page,
    state::App,
    views::controls::{Attempt, button, field, hint, input, select, submitted, when},
    wording,
};

#[derive(Clone, Copy, PartialEq)]
enum Test {
    Changes,
    Below,
    Above,
}

pub fn form(app: App, close: impl Fn() + Copy + 'static) -> AnyView {
    let url = RwSignal::new(app.composing.active_tab().map(|tab| tab.url).unwrap_or_default());
    let [words, limit, minutes] = ["", "", "30"].map(|text| RwSignal::new(text.to_owned()));
    let (test, saving) = (RwSignal::new(Test::Changes), Attempt::default());
    page::focus_first("input[name=words]");

    let command = move || {
        let limit = || number::amount(&limit.get()).ok_or_else(|| t!("watch_bad_limit"));
        Ok::<_, String>(LibraryCommand::Watch {
            url: typed(url.get().trim()).filter(is_web).ok_or_else(|| t!("watch_bad_address"))?,
            words: words.get().trim().to_owned(),
            condition: match test.get() {
                Test::Changes => Condition::Changes,
                Test::Below => Condition::Below(limit()?),
                Test::Above => Condition::Above(limit()?),
            },
            schedule: Schedule::every(&minutes.get()).ok_or_else(|| t!("schedule_bad_minutes"))?,
        })
    };
    let save = move || {
        let command = command();
        saving.run(async move {
            app.library(command?).await.map_err(|it| wording::problem(&it))?;
            close();
            Ok(String::new())
        });
    };
    let tests =
        vec![(Test::Changes, t!("watch_changes")), (Test::Below, t!("watch_below")), (Test::Above, t!("watch_above"))];
    let text = |label, name, value| field(label, input(name, "text", value, Signal::default()));
    view! {
        <form class="sheet stack" on:submit=submitted(save)>
            {text(t!("watch_address"), "url", url)}
            {text(t!("watch_words"), "words", words)}
            {hint(t!("watch_words_hint"))}
            {field(t!("watch_when"), select("test", tests, &Test::Changes, move |chosen| test.set(chosen)))}
            {when(move || test.get() != Test::Changes, move || text(t!("watch_limit"), "limit", limit))}
            {text(t!("schedule_minutes"), "minutes", minutes)}
            <div class="actions">{saving.submit_button(t!("watch_start"))}{button("secondary", t!("cancel"), close)}</div>
            {saving.feedback()}
        </form>
    }
    .into_any()
}
