//! The chat on screen: a [`Timeline`] that is kept in step with its journal, and published as signals.

use std::sync::Arc;

use gannet_llm::Delta;
use gannet_markup::web_address;
use gannet_protocol::{
    journal::{Answer, ChatId, Message, Record, Source, Stored},
    link::{Command, Draft, Event, File, Response},
    problem::{Problem, StoreError},
    timeline::{CardState, Item, Live, Status, Tally, Timeline},
    web::WebProgress,
};
use leptos::prelude::*;
use url::Url;

use super::{Notices, update};
use crate::{link::Link, page};

#[derive(Clone, Copy)]
pub struct Chat {
    link: Link,
    notices: Notices,
    inner: StoredValue<Inner>,
    pub id: RwSignal<ChatId>,
    pub title: RwSignal<String>,
    pub rows: RwSignal<Vec<Row>>,
    pub status: RwSignal<Status>,
    pub live: RwSignal<Live>,
    pub total: RwSignal<Tally>,
    pub waiting: RwSignal<Option<WebProgress>>,
    pub pausing: RwSignal<bool>,
    /// Whether the view follows the end of the chat as it grows.
    pub following: RwSignal<bool>,
}

/// An item as it stands. If it changes, it gets a new key and is drawn anew.
#[derive(Clone)]
pub struct Row {
    pub key: u64,
    pub item: Arc<Item>,
}

#[derive(Default)]
struct Inner {
    timeline: Timeline,
    last_key: u64,
    /// Counts loads, so that one which was overtaken can tell.
    loads: u64,
    /// The events that have come while the journal is loading.
    backlog: Option<Vec<Event>>,
    frame_requested: bool,
}

impl Chat {
    pub fn new(link: Link, notices: Notices) -> Self {
        Self {
            link,
            notices,
            inner: StoredValue::default(),
            id: RwSignal::new(page::unique_name()),
            title: RwSignal::default(),
            rows: RwSignal::default(),
            status: RwSignal::default(),
            live: RwSignal::default(),
            total: RwSignal::default(),
            waiting: RwSignal::default(),
            pausing: RwSignal::default(),
            following: RwSignal::new(true),
        }
    }

    /// Starts afresh. A run in the chat that is left goes on.
    pub fn begin(self) {
        self.switch_to(page::unique_name());
    }

    pub async fn open(self, id: ChatId) -> Result<(), Problem> {
        if id != self.id.get_untracked() {
            self.switch_to(id);
        }
        self.load().await
    }

    pub async fn send(self, draft: Draft, replacing: Option<usize>) -> Result<(), Problem> {
        let chat = self.id.get_untracked();
        self.following.set(true);
        self.link.call(Command::Send { chat, draft, replacing }).await.map(drop)
    }

    /// Sends `message` in place of the one at `index`, taking back all that followed.
    pub async fn resend(self, index: usize, message: Message) -> Result<(), Problem> {
        let mut files = Vec::new();
        for stored in &message.files {
            files.push(self.file(stored).await?);
        }
        self.send(Draft { mode: message.mode, text: message.text, tabs: message.tabs, files }, Some(index)).await
    }

    pub async fn file(self, stored: &Stored) -> Result<File, Problem> {
        match self.link.call(Command::Blob { chat: self.id.get_untracked(), id: stored.id.clone() }).await? {
            Response::Blob(content) => Ok(File { name: stored.name.clone(), content }),
            _ => Err(StoreError::Missing.into()),
        }
    }

    pub fn stop(self) {
        self.command(Command::Stop);
    }

    pub fn pause(self) {
        self.pausing.set(true);
        self.command(Command::Pause);
    }

    pub fn resume(self) {
        self.following.set(true);
        self.command(Command::Continue);
    }

    pub fn answer(self, card: usize, answer: Answer) {
        self.following.set(true);
        self.command(|chat| Command::Answer { chat, card, answer });
    }

    pub fn last_message(self) -> Option<(usize, Message)> {
        self.inner.read_value().timeline.last_message().map(|(index, message)| (index, message.clone()))
    }

    /// Whether the user has allowed anything since their last message.
    pub fn has_approvals(self) -> bool {
        let inner = self.inner.read_value();
        let mut latest = inner.timeline.items().iter().rev().take_while(|item| !matches!(item, Item::Message { .. }));
        latest.any(|item| matches!(item, Item::Card { state: CardState::Given(answer), .. } if *answer != Answer::Deny))
    }

    pub fn message_under_way(self) -> Option<Message> {
        self.status.get().is_running().then(|| self.last_message())?.map(|(_, message)| message)
    }

    pub fn source(self, number: usize, before: usize) -> Option<Source> {
        self.inner.read_value().timeline.source(number, before).cloned()
    }

    pub fn source_address(self, number: usize, before: usize) -> Option<Url> {
        web_address(&self.source(number, before)?.url)
    }

    pub fn vouches_for(self, address: &Url) -> bool {
        self.inner.read_value().timeline.vouches_for(address.as_str())
    }

    pub fn hear(self, event: Event) {
        if event.chat() == Some(&self.id.read_untracked()) {
            self.apply(event);
        }
    }

    /// Loads what was missed. A chat that has not begun has nothing to load.
    pub fn catch_up(self) {
        if self.inner.read_value().timeline.applied() > 0 {
            self.reload();
        }
    }

    fn command(self, command: impl FnOnce(ChatId) -> Command) {
        self.notices.attempt(self.link.call(command(self.id.get_untracked())));
    }

    fn switch_to(self, id: ChatId) {
        self.inner.update_value(|inner| {
            *inner = Inner { last_key: inner.last_key, loads: inner.loads + 1, ..Inner::default() }
        });
        self.id.set(id);
        self.title.set(String::new());
        self.following.set(true);
        self.publish();
    }

    async fn load(self) -> Result<(), Problem> {
        let id = self.id.get_untracked();
        let load = self.inner.read_value().loads + 1;
        self.inner.update_value(|inner| {
            inner.loads = load;
            inner.backlog.get_or_insert_default();
        });
        let response = self.link.call(Command::Open(id)).await;
        if self.inner.read_value().loads != load {
            return Ok(());
        }
        let mut backlog = self.inner.write_value().backlog.take().unwrap_or_default();
        let Response::Chat { summary, entries, running, streamed } = response? else { return Ok(()) };

        let loaded = |event: &Event| matches!(event, Event::Appended { index, .. } if *index < entries.len());
        backlog.drain(..backlog.iter().rposition(loaded).map_or(0, |last| last + 1));
        backlog.retain(|event| !matches!(event, Event::Streamed { .. }));
        let mut timeline = Timeline::default();
        entries.into_iter().for_each(|entry| timeline.apply(entry));
        timeline.stream(Delta::Text(streamed));
        if !running && backlog.is_empty() {
            timeline.interrupt();
        }
        self.inner.write_value().timeline = timeline;
        update(self.title, summary.title);
        self.publish();
        backlog.into_iter().for_each(|event| self.apply(event));
        Ok(())
    }

    fn reload(self) {
        self.notices.attempt(self.load());
    }

    fn apply(self, event: Event) {
        if let Some(backlog) = &mut self.inner.write_value().backlog {
            return backlog.push(event);
        }
        let next = self.inner.read_value().timeline.applied();
        match event {
            // An ending that could not be stored is in no journal, and has to be shown all the same.
            Event::Appended { index, entry, .. } if index == next || matches!(entry.record, Record::Ended(_)) => {
                self.inner.write_value().timeline.apply(*entry);
                self.publish();
            }
            Event::Appended { .. } => self.reload(),
            Event::Streamed { delta, .. } => {
                self.inner.write_value().timeline.stream(delta);
                self.publish_live_next_frame();
            }
            Event::Waiting { progress, .. } => self.waiting.set(Some(progress)),
            Event::Titled { title, .. } => self.title.set(title),
            _ => {}
        }
    }

    fn publish(self) {
        let inner = &mut *self.inner.write_value();
        let changed = inner.timeline.take_changed();
        let mut rows = self.rows.write();
        let mut old = rows.split_off(changed).into_iter();
        for item in &inner.timeline.items()[changed..] {
            inner.last_key += 1;
            let unchanged = old.next().filter(|row| *row.item == *item);
            rows.push(unchanged.unwrap_or_else(|| Row { key: inner.last_key, item: Arc::new(item.clone()) }));
        }
        update(self.status, inner.timeline.status());
        update(self.live, inner.timeline.live().clone());
        update(self.total, inner.timeline.total());
        update(self.waiting, None);
        update(self.pausing, self.pausing.get_untracked() && inner.timeline.status().is_running());
    }

    /// Words can come faster than frames.
    fn publish_live_next_frame(self) {
        if !std::mem::replace(&mut self.inner.write_value().frame_requested, true) {
            request_animation_frame(move || {
                self.inner.write_value().frame_requested = false;
                update(self.live, self.inner.read_value().timeline.live().clone());
            });
        }
    }
}
