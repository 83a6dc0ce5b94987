//! Keeps a page's dialogs from holding up the work in its tab, and speaks to the documents that are watched.

use std::pin::pin;

use futures::future::{Either, join_all, select};
use gannet_protocol::tab::TabError;
use serde_json::json;

use super::Session;
use crate::{
    clock::{sleep, within},
    tabs::page::{
        frame::Frame,
        frame_index::FRAME_LIMIT_MS,
        messages::{Order, PageDialog, PageEvent},
    },
};

const POLL_MS: u32 = 15;
/// A later dialog is unlikely to be the action's, which must then not be repeated for it.
const CAUSED_WITHIN_MS: f64 = 15_000.0;

impl Session {
    /// Does the work unless a dialog stops the page first. Alerts ask nothing, and are closed on the way.
    pub async fn minding_dialogs<T>(&self, work: impl Future<Output = Result<T, TabError>>) -> Result<T, TabError> {
        let interruption = async {
            loop {
                let waiting = self.dialogs.waiting.borrow().clone();
                match waiting {
                    Some(alert) if alert.kind == "alert" => {
                        self.note_alert(&alert);
                        self.close_dialog(true, "").await.ok();
                    }
                    Some(question) => return TabError::DialogOpen { message: question.text() },
                    None => sleep(POLL_MS).await,
                }
            }
        };
        match select(pin!(interruption), pin!(work)).await {
            Either::Left((error, _)) => Err(error),
            Either::Right((outcome, _)) => outcome,
        }
    }

    /// Takes note of a dialog that the page's stand-in has had to decline.
    pub fn hear_declined(&self, question: PageDialog) {
        if question.kind == "alert" {
            self.note_alert(&question);
        } else if question.after.is_none_or(|after| after > CAUSED_WITHIN_MS) || self.dialogs.cause.borrow().is_none() {
            self.remark(format!("The page asked \"{}\" by itself, and was declined.", question.text()));
        } else if self.dialogs.waiting.borrow().is_none() {
            self.remark("This browser cannot hold a dialog open: it was declined, and accepting repeats the action.");
            *self.dialogs.waiting.borrow_mut() = Some(question);
        }
    }

    fn note_alert(&self, alert: &PageDialog) {
        self.dialogs.closed_an_alert.set(true);
        self.remark(format!("The page showed an alert, which is now closed: \"{}\"", alert.text()));
    }

    pub async fn close_dialog(&self, accept: bool, text: &str) -> Result<(), TabError> {
        self.dialogs.waiting.take();
        self.debugger.run("Page.handleJavaScriptDialog", json!({ "accept": accept, "promptText": text })).await
    }

    /// Learns of the dialogs that the stand-ins have declined since the last action settled.
    pub async fn hear_late_dialogs(&self) {
        if self.trusted().is_some() {
            return;
        }
        let frames = self.watched.borrow().clone();
        let ask = |frame: Frame| within(FRAME_LIMIT_MS, frame.declined_dialogs());
        for event in join_all(frames.into_iter().map(ask)).await.into_iter().flatten().flatten().flatten() {
            if let PageEvent::Dialog(question) = event {
                self.hear_declined(question);
            }
        }
    }

    /// Whatever the page starts until it is next watched may be its answer to the pop-up.
    pub async fn await_popup(&self) {
        self.has_popup.set(true);
        self.tell_hooks(Order::Cause).await;
    }

    pub async fn tell_hooks(&self, order: Order) {
        self.ask_watched(async |frame| frame.tell_hooks(order).await).await;
    }

    pub async fn ask_watched<T>(&self, ask: impl AsyncFn(Frame) -> T) {
        let frames = self.watched.borrow().clone();
        within(FRAME_LIMIT_MS, join_all(frames.into_iter().map(|frame| ask(frame)))).await;
    }
}
