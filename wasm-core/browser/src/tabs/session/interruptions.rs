//! Keeps a page's dialogs from holding up the work in its tab, and speaks to the documents that are watched.

use std::pin::pin;

use futures::future::{Either, join_all, select};
use gannet_protocol::tab::TabError;
use serde_json::json;

use super::Session;
use crate::{
    clock::{sleep, within},
    tabs::page::{frame::Frame, frame_index::FRAME_LIMIT_MS, messages::Order},
};

const POLL_MS: u32 = 15;

impl Session {
    /// Does the work unless a dialog stops the page first. Alerts ask nothing, and are closed on the way.
    pub async fn minding_dialogs<T>(&self, work: impl Future<Output = Result<T, TabError>>) -> Result<T, TabError> {
        let interruption = async {
            loop {
                let waiting = self.dialogs.waiting.borrow().clone();
                match waiting {
                    Some(alert) if alert.kind == "alert" => {
                        self.dialogs.note_closed(alert);
                        self.close_dialog(Some("")).await.ok();
                    }
                    Some(_) => return TabError::DialogOpen,
                    None => sleep(POLL_MS).await,
                }
            }
        };
        match select(pin!(interruption), pin!(work)).await {
            Either::Left((error, _)) => Err(error),
            Either::Right((outcome, _)) => outcome,
        }
    }

    /// No text declines.
    pub async fn close_dialog(&self, text: Option<&str>) -> Result<(), TabError> {
        self.dialogs.waiting.take();
        if self.dialogs.answer_stand_in(text) {
            return Ok(());
        }
        let answer = json!({ "accept": text.is_some(), "promptText": text.unwrap_or_default() });
        self.debugger.run("Page.handleJavaScriptDialog", answer).await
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
