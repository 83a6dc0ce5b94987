//! Keeps a view in step with the engine, and tells the engine what the user is looking at.

use std::sync::Arc;

use futures::{Stream, StreamExt};
use gannet_protocol::{
    journal::{Ending, Record},
    link::{Command, Event, Response},
    timeline::Item,
};
use gloo::events::EventListener;
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::{App, Screen, Surface, update};
use crate::{link::News, wording};

impl App {
    pub(super) async fn follow(self, mut news: impl Stream<Item = News> + Unpin) {
        let watched = self.watched_chat();
        let report = move || {
            let watch = Command::Watch(watched.get_untracked());
            spawn_local(async move { drop(self.link.call(watch).await) });
        };
        Effect::watch(move || watched.track(), move |_, _, _| report(), false);

        let mut is_first = true;
        while let Some(news) = news.next().await {
            match news {
                News::Event(event) => self.hear(event),
                News::Connected(true) => {
                    self.connected.set(true);
                    report();
                    spawn_local(self.load_runs());
                    if std::mem::take(&mut is_first) {
                        spawn_local(self.restore());
                    } else {
                        self.chat.catch_up();
                        spawn_local(self.load_settings());
                    }
                }
                News::Connected(false) if self.surface == Surface::Web => self.connected.set(false),
                // The engine was stopped at work. A command starts the next one, which takes the work up.
                News::Connected(false) if self.is_engine_working() => report(),
                News::Connected(false) => {}
            }
        }
    }

    fn is_engine_working(self) -> bool {
        self.runs.read_untracked().iter().any(|run| run.state.is_under_way())
    }

    fn watched_chat(self) -> Memo<Option<String>> {
        let is_hidden = RwSignal::new(document().hidden());
        EventListener::new(&document(), "visibilitychange", move |_| is_hidden.set(document().hidden())).forget();
        let is_in_chat = move || matches!(*self.screen.read(), Screen::Chat | Screen::Reader(_));
        Memo::new(move |_| (is_in_chat() && !is_hidden.get()).then(|| self.chat.id.get()))
    }

    async fn load_runs(self) {
        if let Ok(Response::Runs(runs)) = self.link.call(Command::Runs).await {
            update(self.runs, runs);
        }
        if self.surface == Surface::Web
            && let Ok(Response::Text(site)) = self.link.call(Command::SigningIn).await
        {
            update(self.signing_in, Some(site).filter(|site| !site.is_empty()));
        }
    }

    fn hear(self, event: Event) {
        let is_on_screen = event.chat() == Some(&self.chat.id.read_untracked());
        match event {
            Event::Host(state) => self.host.set(state),
            Event::SigningIn(site) => update(self.signing_in, site),
            Event::Runs(runs) => update(self.runs, runs),
            Event::LibraryChanged => self.library_changed.notify(),
            Event::SettingsChanged => spawn_local(self.load_settings()),
            Event::Deleted(_) if is_on_screen => self.clear_chat(),
            event => {
                let has_ended =
                    matches!(&event, Event::Appended { entry, .. } if matches!(entry.record, Record::Ended(_)));
                self.chat.hear(event);
                if has_ended && is_on_screen {
                    self.present_ending();
                }
            }
        }
    }

    fn present_ending(self) {
        let rows = self.chat.rows.read_untracked();
        let mut items = rows.iter().rev().map(|row| &*row.item);
        let Some(Item::Ending(summary)) = items.next() else { return };
        self.notices.spoken.set(wording::ending(&summary.ending).unwrap_or_else(|| summary.answer.clone()));
        if let (Ending::PageShown, Some(Item::Page(reading))) = (&summary.ending, items.next()) {
            self.show(Screen::Reader(Arc::clone(reading)));
        }
    }
}
