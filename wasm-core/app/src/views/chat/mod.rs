//! The chat screen: the thread, the status line and the box.

mod attachments;
mod card;
mod composer;
mod ending;
mod job;
mod mention;
mod message;
mod step;
mod table;
mod thread;
mod welcome;

use gannet_protocol::timeline::{Item, Status};
use leptos::{ev::DragEvent, prelude::*};
pub use thread::thread;

use super::controls::when;
use crate::{
    files,
    state::{App, Row},
    wording,
};

pub fn screen(app: App) -> impl IntoView {
    let is_blank = move || app.chat.rows.read().is_empty() && app.chat.status.get() == Status::Finished;
    let welcome = when(move || is_blank() && app.settings.read().is_some(), move || welcome::welcome(app));
    let allow_drop = |event: DragEvent| {
        if event.data_transfer().is_some_and(|data| data.types().includes(&"Files".into(), 0)) {
            event.prevent_default();
        }
    };
    let take_drop = move |event: DragEvent| {
        for file in files::listed(event.data_transfer().and_then(|data| data.files())) {
            event.prevent_default();
            attachments::add_file(app, file);
        }
    };
    view! {
        <div class="chat" on:dragover=allow_drop on:drop=take_drop>
            {thread(app, welcome)}
            {status_line(app)}
            {composer::composer(app)}
        </div>
    }
}

pub fn status_line(app: App) -> impl IntoView {
    let chat = app.chat;
    let words = Memo::new(move |_| match chat.status.get() {
        Status::Asking => t!("status_asking"),
        Status::Running if chat.pausing.get() => t!("status_pausing"),
        Status::Running => wording::waiting(chat.waiting.get(), chat.live.read().retry.as_ref())
            .unwrap_or_else(|| t!("status_working")),
        Status::Finished | Status::Unfinished | Status::Interrupted => String::new(),
    });
    // After a chat's only answer, the total would just repeat the line above it.
    let repeats = move |row: &Row| matches!(&*row.item, Item::Ending(last) if last.spent == chat.total.get());
    let total = move || {
        let total = wording::tally(chat.total.get());
        (!total.is_empty() && !chat.rows.read().last().is_some_and(repeats)).then(|| t!("chat_total", total))
    };
    view! {
        <div class="status-line" class:busy=move || chat.status.get() == Status::Running>
            <span role="status">{words}</span>
            <span class="tally">{total}</span>
        </div>
    }
}
