//! The popup's answer or task. Its box is plain HTML, so that it works before this module has loaded.

use gannet_protocol::{journal::Mode, link::Draft};
use gloo::events::EventListener;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::HtmlTextAreaElement;

use super::{
    chat::{status_line, thread},
    controls::{button, when},
    panel::{announcements, damage_banner, error_banner, keyless_banner, other_runs},
};
use crate::{
    page,
    state::{App, BOX},
};

pub fn popup(app: App) -> impl IntoView {
    if let Some(text_box) = page::element(BOX).map(JsCast::unchecked_into::<HtmlTextAreaElement>) {
        let is_sending = StoredValue::new(false);
        for (event, wish) in [("ask", Some(Mode::Chat)), ("task", Some(Mode::Task)), ("follow-up", None)] {
            let target = text_box.clone();
            let send_once = move |text_box| async move {
                if !std::mem::replace(&mut *is_sending.write_value(), true) {
                    submit(app, text_box, wish).await;
                    is_sending.set_value(false);
                }
            };
            EventListener::new(&text_box, event, move |_| spawn_local(send_once(target.clone()))).forget();
        }
    }
    let answer = move || {
        let stop = move || button("secondary", t!("stop"), move || app.chat.stop());
        let go_on = move || {
            if let Some(root) = page::element("app") {
                root.set_attribute("data-chat", &app.chat.id.get_untracked()).ok();
                tell(&root, "continue");
            }
        };
        view! {
            {thread(app, ().into_any())}
            {status_line(app)}
            <div class="actions">
                {button("secondary", t!("continue_in_sidebar"), go_on)}
                {when(move || app.chat.status.get().is_running(), stop)}
            </div>
        }
        .into_any()
    };
    view! {
        {damage_banner(app)}
        {keyless_banner(app)}
        {error_banner(app.notices)}
        {other_runs(app)}
        {when(move || !app.chat.rows.read().is_empty(), answer)}
        {announcements(app.notices)}
    }
}

/// With no `wish`, it goes on in the manner of the last message.
async fn submit(app: App, text_box: HtmlTextAreaElement, wish: Option<Mode>) {
    let typed = text_box.value();
    app.composing.refresh_tabs().await;
    let last = app.chat.last_message().map(|(_, last)| last.mode);
    let mode = match (wish.or(last), last) {
        (Some(Mode::Task), _) => Mode::Task,
        (_, Some(_)) => Mode::Chat,
        (_, None) => Mode::Read,
    };
    let tabs = match untrack(|| app.chat.message_under_way()) {
        Some(under_way) => under_way.tabs,
        None if mode == Mode::Task => Vec::from_iter(untrack(|| app.composing.active_tab())),
        None => app.composing.open_tabs.get_untracked().into_iter().take(1).collect(),
    };
    let sent = app.send_or_keep(Draft { mode, text: typed.trim().into(), tabs, files: Vec::new() }).await;
    if sent && text_box.value() == typed {
        text_box.set_value("");
        tell(&text_box, "input");
    }
}

/// `pages/popup.js` listens.
fn tell(target: &web_sys::EventTarget, event: &str) {
    web_sys::Event::new(event).and_then(|event| target.dispatch_event(&event)).ok();
}
