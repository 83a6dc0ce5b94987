//! The frame around every screen of the sidebar, the options page and the Web UI.

use gannet_protocol::{
    link::{RunState, RunSummary},
    settings::Damage,
    web::KEYLESS_SERVICES,
};
use leptos::prelude::*;

use super::{
    chat,
    controls::{button, icon_button, logo, when},
    history::history,
    reader::reader,
    routines::routines,
    settings::settings,
};
use crate::{
    extension, files,
    state::{App, Notices, Screen, Surface},
};

const MOST_RUNS: usize = 3;

pub fn panel(app: App) -> impl IntoView {
    let in_chat = move || *app.screen.read() == Screen::Chat;
    let screen = move || {
        let screen = app.screen.get();
        untrack(|| match screen {
            Screen::Chat => None,
            Screen::Reader(reading) => Some(reader(app, reading)),
            Screen::History => Some(history(app)),
            Screen::Routines => Some(routines(app)),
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
        <div class="panel" inert=move || app.surface == Surface::Web && app.signing_in.read().is_some() on:keydown=leave>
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

/// The browser's own page for an extension's settings.
pub fn options(app: App) -> impl IntoView {
    let is_loaded = Memo::new(move |_| app.settings.read().is_some());
    let screen = move || {
        let screen = if *app.screen.read() == Screen::Assistant { Screen::Assistant } else { Screen::Models };
        is_loaded.get().then(|| untrack(|| settings(app, screen)))
    };
    view! {
        <div class="panel">
            <header class="bar">{logo()}<h1>{t!("settings")}</h1></header>
            <main>
                {damage_banner(app)}
                {error_banner(app.notices)}
                <div class="screen" id="screen" tabindex="-1">{screen}</div>
                {announcements(app.notices)}
            </main>
        </div>
    }
}

/// The runs that this view does not show, each with the way to it.
pub fn other_runs(app: App) -> impl IntoView {
    // A card is out of sight behind another screen, too.
    let is_hidden = move |run: &RunSummary| {
        let waits_behind = matches!(run.state, RunState::Waiting(_)) && *app.screen.read() != Screen::Chat;
        run.chat != *app.chat.id.read() || waits_behind
    };
    let others = Memo::new(move |_| app.runs.get().into_iter().filter(is_hidden).take(MOST_RUNS).collect::<Vec<_>>());
    let banner = move |RunSummary { chat, title, state, .. }| {
        let words = match state {
            RunState::Done => t!("run_done"),
            RunState::Unfinished => t!("run_unfinished"),
            RunState::Running => t!("run_running"),
            RunState::Waiting(_) => t!("run_waiting"),
        };
        view! {
            <div class="banner run" role="status">
                <p><strong>{words}</strong>" "<span dir="auto">{title}</span></p>
                {button("secondary", t!("show"), move || app.reveal(chat.clone()))}
            </div>
        }
    };
    move || others.get().into_iter().map(banner).collect_view()
}

/// Stays, in every view, until the user has dismissed it.
pub fn damage_banner(app: App) -> impl IntoView {
    let damage = Memo::new(move |_| app.settings.read().as_ref().and_then(|settings| settings.damage.clone()));
    let banner = move |Damage { lost, original }| {
        let words = if lost.is_empty() { t!("settings_lost") } else { t!("settings_damaged", lost.join(", ")) };
        view! {
            <div class="banner bad" role="alert">
                <p>{words}</p>
                {button("secondary", t!("settings_save_damaged"), move || files::save("gannet-settings", "txt", original.reveal()))}
                {icon_button("close", t!("dismiss"), move || app.change_settings(|settings| settings.damage = None))}
            </div>
        }
    };
    move || damage.get().map(banner)
}

/// Stays until the user has dismissed it, and so comes before the first search.
pub fn keyless_banner(app: App) -> impl IntoView {
    let is_due = move || app.settings.read().as_ref().is_some_and(|it| it.searches_keyless() && !it.knows_of_keyless);
    let dismiss = move || app.change_settings(|settings| settings.knows_of_keyless = true);
    when(is_due, move || {
        view! {
            <div class="banner keyless" role="status">
                <p>{t!("keyless_notice", KEYLESS_SERVICES)}" "{t!("keyless_change")}</p>
                {icon_button("close", t!("dismiss"), dismiss)}
            </div>
        }
        .into_any()
    })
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
        Screen::Routines => t!("routines"),
        Screen::Models | Screen::Assistant => t!("settings"),
    };
    let start = move || match *app.screen.read() {
        Screen::Chat => logo(),
        _ => icon_button("back", t!("back_to_chat"), move || app.show(Screen::Chat)),
    };
    let has_chat = move || {
        app.surface == Surface::Sidebar
            && *app.screen.read() == Screen::Chat
            && !app.chat.rows.read().is_empty()
            && app.composing.window.get_value().is_some()
    };
    view! {
        <header class="bar">
            {start}
            <h1 dir="auto">{title}</h1>
            <nav aria-label=t!("screens")>
                {icon_button("new", t!("new_chat"), move || app.new_chat())}
                {icon_button("history", t!("history"), move || app.show(Screen::History))}
                {icon_button("repeat", t!("routines"), move || app.show(Screen::Routines))}
                {icon_button("settings", t!("settings"), move || app.show(Screen::Models))}
                {when(has_chat, move || icon_button("expand", t!("open_in_tab"), move || extension::open_in_tab(&app.chat.id.get())))}
            </nav>
        </header>
    }
}

fn banners(app: App) -> impl IntoView {
    let banner = |text: String, action: Option<AnyView>| {
        view! { <div class="banner" role="status"><p>{text}</p>{action}</div> }.into_any()
    };
    let allow = || button("secondary", t!("site_access_allow"), extension::request_site_access);
    view! {
        {when(move || !app.connected.get(), move || banner(t!("reconnecting"), None))}
        {when(move || !app.site_access.get(), move || banner(t!("site_access_missing"), Some(allow())))}
        {damage_banner(app)}
        {keyless_banner(app)}
        {other_runs(app)}
        {error_banner(app.notices)}
    }
}
