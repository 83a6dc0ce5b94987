//! Keeps what has been traced of late, for a user to attach to a bug report.
//!
//! It must hold no secret and no page text. So it keeps only numbers, flags, messages that are fixed in the source,
//! and names of the code's own, such as a tool's or an error's.

use std::{
    cell::{Cell, RefCell},
    collections::VecDeque,
    fmt::{self, Write},
};

use gannet_webext as api;
use serde_json::{Value, json};
use tracing::{
    Event, Metadata, Subscriber,
    field::{Field, Visit},
    span::{Attributes, Id, Record},
};

use crate::clock;

const MOST_LINES: usize = 3000;
const STORED: &str = "log";
/// The fields that are given such names. Any other text is left out.
const NAMES: [&str; 10] =
    ["answer", "command", "ending", "error", "file", "kind", "method", "problem", "script", "tool"];

thread_local! {
    static LINES: RefCell<VecDeque<String>> = RefCell::default();
    static HAS_GROWN: Cell<bool> = const { Cell::new(false) };
}

/// Goes on from the log that earlier engines left.
pub async fn start() {
    let stored: Value = api::call("storage.local.get", [STORED]).await.unwrap_or_default();
    LINES.set(stored[STORED].as_str().unwrap_or_default().lines().map(str::to_owned).collect());
    tracing::subscriber::set_global_default(Log).ok();
}

pub fn save() {
    if HAS_GROWN.take() {
        api::start("storage.local.set", [json!({ STORED: lines() })]).ok();
    }
}

pub fn text() -> String {
    let browser = api::field(&api::field(&js_sys::global(), "navigator"), "userAgent").as_string();
    format!("Gannet {} in {}\n{}", env!("CARGO_PKG_VERSION"), browser.unwrap_or_default(), lines())
}

fn lines() -> String {
    LINES.with_borrow(|lines| lines.iter().flat_map(|line| [line, "\n"]).collect())
}

struct Log;

impl Subscriber for Log {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.is_event() && metadata.target().starts_with("gannet")
    }

    fn event(&self, event: &Event<'_>) {
        let mut line = Line(format!("{:.3} {}", clock::now() / 1000.0, event.metadata().level()));
        event.record(&mut line);
        HAS_GROWN.set(true);
        LINES.with_borrow_mut(|lines| {
            lines.push_back(line.0);
            lines.drain(..lines.len().saturating_sub(MOST_LINES));
        });
    }

    fn new_span(&self, _: &Attributes<'_>) -> Id {
        Id::from_u64(1)
    }

    fn record(&self, _: &Id, _: &Record<'_>) {}
    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn enter(&self, _: &Id) {}
    fn exit(&self, _: &Id) {}
}

struct Line(String);

impl Line {
    fn add(&mut self, field: &Field, value: impl fmt::Display) {
        let _ = write!(self.0, " {field}={value}");
    }
}

impl Visit for Line {
    fn record_u64(&mut self, field: &Field, value: u64) {
        self.add(field, value);
    }

    fn record_bool(&mut self, field: &Field, value: bool) {
        self.add(field, value);
    }

    fn record_str(&mut self, field: &Field, value: &str) {
        self.add(field, if NAMES.contains(&field.name()) { value } else { "…" });
    }

    fn record_debug(&mut self, field: &Field, value: &dyn fmt::Debug) {
        match field.name() {
            "message" => drop(write!(self.0, " {value:?}")),
            _ => self.add(field, "…"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_numbers_flags_and_the_codes_own_names_are_kept() {
        let (typed, page) = ("walnut", vec!["Dear Ann"]);
        tracing::subscriber::with_default(Log, || tracing::info!(tool = "type", millis = 7_u64, typed, ?page, "call"));
        assert_eq!(lines(), "0.000 INFO call tool=type millis=7 typed=… page=…\n");
    }

    #[test]
    fn the_oldest_lines_make_room() {
        tracing::subscriber::with_default(Log, || (0..=MOST_LINES).for_each(|step| tracing::info!(step)));
        assert_eq!((lines().lines().count(), lines().lines().next()), (MOST_LINES, Some("0.000 INFO step=1")));
    }
}
