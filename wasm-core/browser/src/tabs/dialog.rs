//! `alert`, `confirm`, `prompt`, and the question before leaving a page.
//!
//! With the debugger a dialog really waits. Without it a script cannot be kept waiting, so the dialog
//! is declined at once, and accepting it repeats the action with the answer ready.

use std::{
    cell::{Cell, RefCell},
    pin::pin,
};

use futures::future::{Either, select};
use gannet_agent::world::{Action, Dialog};
use gannet_protocol::tab::TabError;
use serde::{Deserialize, Serialize};
use serde_json::json;
use url::Url;
use wasm_bindgen::JsValue;

use super::{
    clock::{Stopwatch, sleep},
    hands::Hands,
    refused,
    session::Session,
    strip,
};
use crate::api;

#[derive(Default)]
pub struct Dialogs {
    waiting: RefCell<Option<Question>>,
    /// The last action, with the answers that it was given.
    cause: RefCell<Option<(Action, Vec<Answer>)>>,
    closed_an_alert: Cell<bool>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Question {
    #[serde(alias = "type")]
    kind: String,
    message: String,
    /// The address or origin of the frame that asks.
    url: String,
    #[serde(default, alias = "defaultPrompt")]
    suggestion: String,
    /// For one that has been declined, how many milliseconds after the start of the action it came.
    after: Option<f64>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Answer {
    kind: String,
    message: String,
    url: String,
    text: String,
}

const POLL_MS: u32 = 15;
/// How long `dialog` waits for one that has not opened yet.
const ARRIVAL_PATIENCE_MS: u32 = 3000;
/// A later dialog is unlikely to be the action's, which must then not be repeated for it.
const CAUSED_WITHIN_MS: f64 = 15_000.0;

impl Dialogs {
    pub fn hear_debugger(&self, method: &str, details: JsValue) {
        match method {
            "Page.javascriptDialogOpening" => *self.waiting.borrow_mut() = api::from_js(details).ok(),
            "Page.javascriptDialogClosed" => *self.waiting.borrow_mut() = None,
            _ => {}
        }
    }

    pub fn begin(&self, action: &Action, answers: &[Answer]) {
        self.closed_an_alert.set(false);
        *self.cause.borrow_mut() = Some((action.clone(), answers.to_vec()));
    }

    pub fn waiting(&self) -> Option<Dialog> {
        let waiting = self.waiting.borrow();
        waiting.as_ref().map(|question| Dialog { kind: question.kind.clone(), message: question.text() })
    }
}

impl Question {
    fn text(&self) -> String {
        match self.kind.as_str() {
            "beforeunload" => "Leave this page? Changes that were made may not be saved.".to_owned(),
            _ => format!("{:.500}", self.message),
        }
    }
}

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
    pub fn hear_declined(&self, question: Question) {
        if question.kind == "alert" {
            self.note_alert(&question);
        } else if question.after.is_none_or(|after| after > CAUSED_WITHIN_MS) || self.dialogs.cause.borrow().is_none() {
            self.remark(format!("The page asked \"{}\" by itself, and was declined.", question.text()));
        } else if self.dialogs.waiting.borrow().is_none() {
            self.remark("This browser cannot hold a dialog open: it was declined, and accepting repeats the action.");
            *self.dialogs.waiting.borrow_mut() = Some(question);
        }
    }

    fn note_alert(&self, alert: &Question) {
        self.dialogs.closed_an_alert.set(true);
        self.remark(format!("The page showed an alert, which is now closed: \"{}\"", alert.text()));
    }

    async fn close_dialog(&self, accept: bool, text: &str) -> Result<(), TabError> {
        self.dialogs.waiting.take();
        self.debugger.run("Page.handleJavaScriptDialog", json!({ "accept": accept, "promptText": text })).await
    }
}

impl Hands<'_> {
    pub async fn answer_dialog(&self, accept: bool, text: Option<&str>) -> Result<(), TabError> {
        let session = self.session;
        let Some(question) = self.await_question().await? else {
            session.remark("The alert is closed already.");
            return Ok(());
        };
        // The text was cleared for the tab's own site.
        if accept && text.is_some() && question.kind == "prompt" && !self.is_the_pages_own(&question).await? {
            return Err(refused("a frame of another site is asking. Dismiss it, or hand over with `ask_user`"));
        }
        let text = text.unwrap_or(&question.suggestion).to_owned();
        if question.after.is_none() {
            session.close_dialog(accept, &text).await?;
            if !accept && question.kind == "beforeunload" {
                session.news.borrow_mut().under_way = None;
            }
            return session.minding_dialogs(self.settle()).await;
        }
        session.dialogs.waiting.take();
        let Some((action, mut answers)) = session.dialogs.cause.take().filter(|_| accept) else { return Ok(()) };
        answers.push(Answer { kind: question.kind, message: question.message, url: question.url, text });
        session.remark("The action was repeated, with the dialog accepted this time.");
        session.minding_dialogs(self.perform(&action, &answers)).await
    }

    async fn is_the_pages_own(&self, question: &Question) -> Result<bool, TabError> {
        let origin = |url: &str| Url::parse(url).ok().map(|url| url.origin());
        let page = origin(&strip::get(self.session.tab).await?.url);
        Ok(page.is_some() && page == origin(&question.url))
    }

    /// `None` if the last action's dialog was an alert.
    async fn await_question(&self) -> Result<Option<Question>, TabError> {
        let (dialogs, waited) = (&self.session.dialogs, Stopwatch::start());
        while waited.elapsed() < ARRIVAL_PATIENCE_MS {
            self.session.hear_late_dialogs().await;
            let waiting = dialogs.waiting.borrow().clone();
            if waiting.is_some() || dialogs.closed_an_alert.get() {
                return Ok(waiting);
            }
            sleep(POLL_MS * 3).await;
        }
        Err(refused("no dialog of the browser's is open. For one that is part of the page, click its buttons"))
    }
}
