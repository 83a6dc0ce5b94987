//! `alert`, `confirm`, `prompt`, and the question before leaving a page.
//!
//! With the debugger a dialog really waits. Without it a script cannot be kept waiting, so the dialog
//! is declined at once, and accepting it repeats the action with the answer ready.

use std::cell::{Cell, RefCell};

use gannet_agent::world::{Action, Dialog};
use gannet_webext as api;
use wasm_bindgen::JsValue;

use crate::tabs::page::messages::{Answer, PageDialog};

#[derive(Default)]
pub struct Dialogs {
    pub waiting: RefCell<Option<PageDialog>>,
    /// The last action, with the answers that it was given.
    pub cause: RefCell<Option<(Action, Vec<Answer>)>>,
    pub closed_an_alert: Cell<bool>,
}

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

impl PageDialog {
    pub fn text(&self) -> String {
        match self.kind.as_str() {
            "beforeunload" => "Leave this page? Changes that were made may not be saved.".to_owned(),
            _ => format!("{:.500}", self.message),
        }
    }
}
