//! The box, with the controls for sending and for the run under way.

use gannet_protocol::{journal::Mode, remembering::Wish, settings::Settings, timeline::Status};
use leptos::{ev::KeyboardEvent, prelude::*};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{ClipboardEvent, HtmlTextAreaElement};

use super::{
    attachments::{add_file, chips},
    mention::Mention,
};
use crate::{
    files, page,
    state::{App, BOX, wish_in},
    views::{
        controls::{file_button, hint, icon, icon_button, radios, select, submitted, when},
        settings::connection_name,
    },
};

pub fn composer(app: App) -> impl IntoView {
    let mention = Mention::new(app);
    let running = move || app.chat.status.get().is_running();
    let modes = move || {
        let options = vec![(Mode::Chat, t!("mode_chat")), (Mode::Task, t!("mode_task"))];
        radios("segments", t!("mode"), options, app.composing.mode.into(), move |mode| app.composing.choose_mode(mode))
    };
    let is_weak_for_task = move || {
        let is_weak = |settings: &Settings| settings.connection().is_some_and(|it| it.endpoint.is_weak());
        app.composing.mode.get() == Mode::Task && !running() && app.settings.read().as_ref().is_some_and(is_weak)
    };
    let about_memory = move || match wish_in(&app.composing.text()).filter(|_| app.may_remember())? {
        Wish::Keep(_) => Some(hint(t!("memory_will_keep"))),
        Wish::Unclear => Some(hint(t!("memory_will_send"))),
    };
    view! {
        <form class="composer" on:submit=submitted(move || app.submit())>
            {mention.list()}
            {chips(app)}
            {when(is_weak_for_task, || hint(t!("model_weak")))}
            {about_memory}
            {text_box(app, mention)}
            <div class="tools">
                {when(move || !running(), modes)}
                {when(running, move || run_controls(app))}
                {icon_button("at", t!("add_tab"), move || mention.open())}
                {file_button("clip", t!("attach_file"), move |file| add_file(app, file))}
                <span class="model">{move || model_choice(app)}</span>
                <button class="send" title=t!("send") aria-label=t!("send") disabled=move || app.composing.is_empty()>
                    {icon("send")}
                </button>
            </div>
        </form>
    }
}

/// Enter, unless it is for a new line or belongs to an input method.
pub fn is_send_key(event: &KeyboardEvent) -> bool {
    event.key() == "Enter" && !event.shift_key() && !event.is_composing()
}

fn text_box(app: App, mention: Mention) -> impl IntoView {
    let composing = app.composing;
    let placeholder = move || match (app.chat.status.get(), composing.mode.get()) {
        (Status::Asking, _) => t!("placeholder_answer"),
        (Status::Running, _) => t!("placeholder_running"),
        (_, Mode::Task) => t!("placeholder_task"),
        _ => t!("placeholder_chat"),
    };
    let typed = move |event| {
        let text_box: HtmlTextAreaElement = event_target(&event);
        composing.write(text_box.value());
        mention.follow(&text_box);
    };
    let key = move |event: KeyboardEvent| {
        if mention.take_key(&event) {
            event.prevent_default();
        } else if is_send_key(&event) {
            event.prevent_default();
            app.submit();
        } else if event.key() == "Escape" && !event.is_composing() && app.chat.status.get().is_running() {
            app.chat.stop();
        }
    };
    // Office programs put a picture of the copied text beside the text itself.
    let pasted = move |event: ClipboardEvent| {
        let data = event.clipboard_data().filter(|data| !data.types().includes(&"text/rtf".into(), 0));
        for file in files::listed(data.and_then(|data| data.files())) {
            event.prevent_default();
            add_file(app, file);
        }
    };
    page::focus(BOX);
    view! {
        // The style sheet draws an invisible copy of the text, which gives the box its height.
        <div class="grower" data-text=move || composing.text()>
            <textarea
                id=BOX
                rows="1"
                dir="auto"
                aria-label=t!("message")
                aria-autocomplete="list"
                aria-controls=move || mention.list_id()
                aria-activedescendant=move || mention.highlighted_id()
                placeholder=placeholder
                prop:value=move || composing.text()
                on:input=typed
                on:keydown=key
                on:paste=move |event| pasted(event.unchecked_into())
                on:focus=move |_| spawn_local(composing.refresh_tabs())
                on:blur=move |_| mention.close()
            ></textarea>
        </div>
    }
}

fn run_controls(app: App) -> AnyView {
    let control = |symbol, label: String, disabled: Signal<bool>, act: fn(App)| {
        let press = move |_| {
            act(app);
            page::focus(BOX);
        };
        view! { <button type="button" class="secondary" disabled=disabled on:click=press>{icon(symbol)}{label}</button> }
    };
    let is_task = app.chat.message_under_way().is_some_and(|message| message.mode == Mode::Task);
    view! {
        {control("stop", t!("stop"), false.into(), |app| app.chat.stop())}
        {is_task.then(|| control("pause", t!("pause"), app.chat.pausing.into(), |app| app.chat.pause()))}
    }
    .into_any()
}

fn model_choice(app: App) -> Option<impl IntoView> {
    let settings = app.settings.get().filter(|settings| !settings.connections.is_empty())?;
    let names = settings.connections.iter().map(connection_name).enumerate().collect();
    let choose = move |index| app.change_settings(move |settings| settings.active = index);
    Some(
        view! { <label><span class="unseen">{t!("model")}</span>{select("active", names, &settings.active, choose)}</label> },
    )
}
