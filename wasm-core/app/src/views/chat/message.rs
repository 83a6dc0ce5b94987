//! A message of the user's, which can be edited and sent again.

use gannet_protocol::{
    journal::{Message, Mode},
    placeholder,
};
use leptos::{ev::KeyboardEvent, prelude::*};

use super::{
    attachments::{stored_file, tab_label},
    composer::is_send_key,
};
use crate::{
    page,
    state::{App, BOX},
    views::controls::{button, icon, icon_button, submitted},
};

const EDITOR: &str = "editor";

pub fn message(app: App, index: usize, message: Message) -> AnyView {
    let editing = RwSignal::new(false);
    let message = StoredValue::new(message);
    let face = move || match editing.get() {
        true => editor(app, index, message, editing),
        false => bubble(app, message.get_value(), editing),
    };
    view! { <div class="message">{face}</div> }.into_any()
}

fn bubble(app: App, Message { mode, text, tabs, files, .. }: Message, editing: RwSignal<bool>) -> AnyView {
    let text = if text.is_empty() && mode == Mode::Read { t!("read_this_page") } else { text };
    let has_secret = placeholder::numbers_in(&text).next().is_some();
    let tab = |tab| view! { <span class="chip">{icon("tab")}<span>{tab_label(&tab)}</span></span> };
    let edit = move || {
        editing.set(true);
        page::focus(EDITOR);
    };
    view! {
        <span class="when-idle">{icon_button("edit", t!("edit"), edit)}</span>
        <div class="bubble">
            <span class="unseen">{t!("you_said")}</span>
            {(mode == Mode::Task).then(|| view! { <small class="label">{t!("mode_task")}</small> })}
            <p dir="auto">{placeholder::dotted(&text)}</p>
            {has_secret.then(|| view! { <small class="label">{t!("secret_kept_back")}</small> })}
            {files.into_iter().map(|file| stored_file(app, file)).collect_view()}
            {tabs.into_iter().filter(|_| mode != Mode::Read).map(tab).collect_view()}
        </div>
    }
    .into_any()
}

fn editor(app: App, index: usize, message: StoredValue<Message>, editing: RwSignal<bool>) -> AnyView {
    let text = RwSignal::new(message.read_value().text.clone());
    let close = move || {
        editing.set(false);
        page::focus(BOX);
    };
    // On failure it stays open, with the text in it.
    let resend = move || {
        let edited = Message { text: text.get().trim().into(), ..message.get_value() };
        if !edited.text.is_empty() || edited.mode == Mode::Read {
            app.notices.attempt(async move { app.chat.resend(index, edited).await.map(|()| editing.try_set(false)) });
            page::focus(BOX);
        }
    };
    let key = move |event: KeyboardEvent| {
        if is_send_key(&event) {
            event.prevent_default();
            resend();
        } else if event.key() == "Escape" {
            close();
        }
    };
    view! {
        <form class="stack" on:submit=submitted(resend)>
            <textarea id=EDITOR rows="3" dir="auto" aria-label=t!("edit") bind:value=text on:keydown=key></textarea>
            <div class="actions">
                <button class="primary">{t!("resend")}</button>
                {button("secondary", t!("cancel"), close)}
            </div>
        </form>
    }
    .into_any()
}
