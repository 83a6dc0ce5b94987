//! The frame around every screen of the sidebar and the Web UI.

use leptos::prelude::*;

use super::{
    chat,
    controls::{button, icon_button, logo, when},
    history::history,
    reader::reader,
    settings::settings,
};
use crate::{
    extension,
    state::{App, Notices, Screen},
};

pub fn panel(app: App) -> impl IntoView {
    let in_chat = move || *app.screen.read() == Screen::Chat;
    let screen = move || {
        let screen = app.screen.get();
        untrack(|| match screen {
            Screen::Chat => None,
            Screen::Reader(reading) => Some(reader(app, reading)),
            Screen::History => Some(history(app)),
            Screen::Models | Screen::Assistant => Some(settings(app, screen)),
        })
    };
    let leave = move |event: leptos::ev::KeyboardEvent| {
        let in_field = event_target::<web_sys::Element>(&event).matches("input, textarea, select").unwrap_or(false);
        if event.key() == "Escape" && !in_field && !in_chat() {
            app.show(Screen::Chat);
        }
    };
    view! {
        <div class="panel" inert=move || app.signing_in.read().is_some() on:keydown=leave>
            {header(app)}
            <main>
                {banners(app)}
                // The chat stays alive behind other screens, and so keeps its place and its open details.
                <div class="screen" hidden=move || !in_chat()>{chat::screen(app)}</div>
                <div class="screen" id="screen" tabindex="-1" hidden=in_chat>{screen}</div>
                {announcements(app.notices)}
            </main>
        </div>
    }
}

pub fn error_banner(notices: Notices) -> impl IntoView {
    let banner = move |error| {
        view! {
            <div class="banner bad">
                <p>{error}</p>
                {icon_button("close", t!("dismiss"), move || notices.error.set(None))}
            </div>
        }
    };
    view! { <div role="alert">{move || notices.error.get().map(banner)}</div> }
}

pub fn announcements(notices: Notices) -> impl IntoView {
    view! {
        <div role="status">{move || Some(notices.toast.get()).filter(|text| !text.is_empty()).map(toast)}</div>
        <div class="unseen" role="status">{notices.spoken}</div>
    }
}

fn toast(text: String) -> impl IntoView {
    view! { <p class="toast">{text}</p> }
}

fn header(app: App) -> impl IntoView {
    let title = move || match *app.screen.read() {
        Screen::Chat => Some(app.chat.title.get()).filter(|title| !title.is_empty()).unwrap_or_else(|| "Gannet".into()),
        Screen::Reader(_) => t!("reader"),
        Screen::History => t!("history"),
        Screen::Models | Screen::Assistant => t!("settings"),
    };
    let start = move || match *app.screen.read() {
        Screen::Chat => logo(),
        _ => icon_button("back", t!("back_to_chat"), move || app.show(Screen::Chat)),
    };
    view! {
        <header class="bar">
            {start}
            <h1 dir="auto">{title}</h1>
            <nav aria-label=t!("screens")>
                {icon_button("new", t!("new_chat"), move || app.new_chat())}
                {icon_button("history", t!("history"), move || app.show(Screen::History))}
                {icon_button("settings", t!("settings"), move || app.show(Screen::Models))}
            </nav>
        </header>
    }
}

fn banners(app: App) -> impl IntoView {
    let banner = |text: String, action: Option<AnyView>| {
        view! { <div class="banner" role="status"><p>{text}</p>{action}</div> }.into_any()
    };
    let out_of_sight = move || app.chat.running_here.get().into_iter().find(|id| *id != *app.chat.id.read());
    let reveal = move || {
        if let Some(id) = out_of_sight() {
            app.show(Screen::Chat);
            app.notices.attempt(app.open_chat(id));
        }
    };
    let allow = || button("secondary", t!("site_access_allow"), extension::request_site_access);
    view! {
        {when(move || !app.connected.get(), move || banner(t!("reconnecting"), None))}
        {when(move || !app.site_access.get(), move || banner(t!("site_access_missing"), Some(allow())))}
        {when(
            move || out_of_sight().is_some(),
            move || banner(t!("another_chat_running"), Some(button("secondary", t!("show"), reveal))),
        )}
        {error_banner(app.notices)}
    }
}
