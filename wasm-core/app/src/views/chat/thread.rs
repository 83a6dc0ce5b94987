//! The rows of a chat, and the scrolling that follows them until the user takes over.

use std::sync::Arc;

use gannet_page::Reading;
use gannet_protocol::{
    journal::Message,
    timeline::{Item, Status},
};
use leptos::{ev::MouseEvent, html, prelude::*};
use wasm_bindgen::prelude::*;
use web_sys::{Element, ResizeObserver};

use super::{card::card, ending::ending, job, message::message, step::step};
use crate::{
    page,
    state::{App, BOX, Chat, Row, Screen, Surface},
    views::{
        controls::{button, icon, icon_button, when},
        prose::{Origin, prose},
    },
    wording,
};

/// How many rows are drawn at first, and added by "Show earlier". It keeps long chats as quick as short ones.
const ROWS_AT_A_TIME: usize = 60;
const NEAR_END_PX: i32 = 24;

pub fn thread(app: App, welcome: AnyView) -> impl IntoView {
    let chat = app.chat;
    let (scroller, content) = (NodeRef::<html::Div>::new(), NodeRef::<html::Div>::new());
    follow_growth(chat, scroller, content);
    let last_top = StoredValue::new(0);
    let scrolled = move |_| {
        let Some(scroller) = scroller.get() else { return };
        let (top, at_end) = (scroller.scroll_top(), is_at_end(&scroller));
        if at_end != chat.following.get() && (at_end || top < last_top.get_value()) {
            chat.following.set(at_end);
        }
        last_top.set_value(top);
    };
    // What the user unfolds stays under their pointer.
    let unfolding = move |event: MouseEvent| {
        if event_target::<Element>(&event).closest("summary").is_ok_and(|summary| summary.is_some()) {
            chat.following.set(false);
            after_drawing(scroller, move |scroller| chat.following.set(is_at_end(scroller)));
        }
    };
    let follow = move || {
        chat.following.set(true);
        page::focus(BOX);
    };
    let to_end = move || icon_button("down", t!("jump_to_latest"), follow);
    view! {
        <div class="thread" class:running=move || chat.status.get().is_running()>
            <div class="scroller" role="region" aria-label=t!("conversation") tabindex="0" node_ref=scroller on:scroll=scrolled>
                <div class="column" node_ref=content on:click=unfolding>
                    {welcome}
                    {rows(app, scroller)}
                    {when(move || chat.status.get().is_running(), move || live_reply(app))}
                    {when(move || chat.status.get() == Status::Interrupted, move || interruption(chat))}
                </div>
            </div>
            {when(move || !chat.following.get() && !chat.rows.read().is_empty(), to_end)}
        </div>
    }
}

fn is_at_end(scroller: &Element) -> bool {
    scroller.scroll_height() - scroller.scroll_top() - scroller.client_height() < NEAR_END_PX
}

fn after_drawing(scroller: NodeRef<html::Div>, act: impl FnOnce(&Element) + 'static) {
    request_animation_frame(move || {
        if let Some(scroller) = scroller.try_get_untracked().flatten() {
            act(&scroller);
        }
    });
}

fn follow_growth(chat: Chat, scroller: NodeRef<html::Div>, content: NodeRef<html::Div>) {
    let follow = move || {
        if let Some(scroller) = scroller.try_get_untracked().flatten()
            && chat.following.get_untracked()
        {
            let is_blank = chat.rows.read_untracked().is_empty();
            scroller.set_scroll_top(if is_blank { 0 } else { scroller.scroll_height() });
        }
    };
    Effect::watch(move || chat.following.track(), move |_, _, _| follow(), false);
    Effect::new(move |_| {
        let (scroller, content) = scroller.get().zip(content.get())?;
        let observer = ResizeObserver::new(Closure::<dyn Fn()>::new(follow).into_js_value().unchecked_ref()).ok()?;
        observer.observe(&scroller);
        observer.observe(&content);
        Some(observer)
    });
}

fn rows(app: App, scroller: NodeRef<html::Div>) -> impl IntoView {
    let chat = app.chat;
    let wanted = RwSignal::new(ROWS_AT_A_TIME);
    Effect::watch(move || chat.id.track(), move |_, _, _| wanted.set(ROWS_AT_A_TIME), false);
    // Rows leave the top only while the user is at the bottom.
    let first = Memo::new(move |before: Option<&usize>| {
        let first = chat.rows.read().len().saturating_sub(wanted.get());
        before.filter(|_| !chat.following.get_untracked()).map_or(first, |before| first.min(*before))
    });
    let more = move || {
        let from_end = scroller.get().map_or(0, |scroller| scroller.scroll_height() - scroller.scroll_top());
        wanted.set(chat.rows.read().len() - first.get() + ROWS_AT_A_TIME);
        after_drawing(scroller, move |scroller| scroller.set_scroll_top(scroller.scroll_height() - from_end));
    };
    let shown = move || {
        let first = first.get();
        chat.rows.read().get(first..).unwrap_or_default().to_vec()
    };
    view! {
        {when(move || first.get() != 0, move || button("quiet earlier", t!("show_earlier"), more))}
        <div class="rows">
            <For each=shown key=|row| row.key children=move |Row { item, .. }| untrack(|| row(app, &item)) />
        </div>
    }
}

fn row(app: App, item: &Item) -> AnyView {
    match item {
        Item::Message { message: Message { job: Some(started), .. }, .. } => job::job(started),
        Item::Message { index, message: sent } => message(app, *index, sent.clone()),
        Item::Page(reading) => page_row(app, Arc::clone(reading)),
        Item::Reply { index, text, reasoning } => reply(app, *index, text.clone().into(), reasoning.clone().into()),
        Item::Step { intent, progress } => step(app, intent, progress),
        Item::Card { index, card: asked, state } => card(app, *index, asked, state),
        Item::Ending(summary) => ending(app, summary),
        Item::PicturesRefused => view! { <p class="note caution">{t!("pictures_refused")}</p> }.into_any(),
        Item::Row(end, inputs, rows) => job::row(end, inputs, *rows),
        Item::Repairing(stuck) => {
            view! { <p class="note caution">{t!("job_repairing", wording::stuck(stuck))}</p> }.into_any()
        }
        Item::Repaired => view! { <p class="note">{t!("job_repaired")}</p> }.into_any(),
        Item::Damaged => view! { <p class="note bad">{t!("record_damaged")}</p> }.into_any(),
    }
}

fn page_row(app: App, reading: Arc<Reading>) -> AnyView {
    let site = reading.url.as_ref().map(|url| wording::site(url.as_str())).unwrap_or_default();
    let title = if reading.title.is_empty() { site.clone() } else { reading.title.clone() };
    let has_reader = app.surface != Surface::Popup;
    let open = move |_| app.show(Screen::Reader(Arc::clone(&reading)));
    view! {
        <button type="button" class="tile page" disabled=!has_reader on:click=open>
            {icon("page")}
            <strong dir="auto">{title}</strong>
            <small>{if has_reader { format!("{site} · {}", t!("open_reader")) } else { site }}</small>
        </button>
    }
    .into_any()
}

fn live_reply(app: App) -> AnyView {
    let text = Memo::new(move |_| app.chat.live.read().text.clone());
    let reasoning = Memo::new(move |_| app.chat.live.read().reasoning.clone());
    reply(app, usize::MAX, text.into(), reasoning.into())
}

fn reply(app: App, index: usize, text: Signal<String>, reasoning: Signal<String>) -> AnyView {
    let folded = move || {
        view! { <details class="reasoning"><summary>{t!("reasoning")}</summary><p dir="auto">{reasoning}</p></details> }
            .into_any()
    };
    view! {
        <div class="reply">
            {when(move || !reasoning.read().trim().is_empty(), folded)}
            {prose(app, Origin::Model(index), text)}
        </div>
    }
    .into_any()
}

fn interruption(chat: Chat) -> AnyView {
    view! { <div class="note"><p>{t!("ending_interrupted")}</p>{continue_button(chat, t!("continue"))}</div> }
        .into_any()
}

pub(super) fn continue_button(chat: Chat, label: String) -> AnyView {
    button("primary", label, move || {
        chat.resume();
        page::focus(BOX);
    })
}
