//! An open port to the scripts of one document. A message of its own opens and closes one, and takes three times as long.

use std::{
    cell::{Cell, RefCell},
    collections::HashMap,
    rc::Rc,
};

use futures::{StreamExt, channel::mpsc};
use gannet_protocol::tab::TabId;
use gannet_webext::{self as api, Port};
use serde_json::{Value, json};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;

use crate::tabs::chrome::FrameId;

pub struct Line {
    port: Port,
    last_id: Cell<u32>,
    awaited: RefCell<HashMap<u32, mpsc::UnboundedSender<JsValue>>>,
}

/// Takes what a page sends before its reply, so that both sides work at once.
pub type HearAhead<'a> = &'a dyn Fn(&str);

thread_local! {
    /// Each lasts as long as its document does.
    static LINES: RefCell<HashMap<(TabId, FrameId, u32), Rc<Line>>> = RefCell::default();
}

impl Line {
    /// A new one leads to whatever the frame shows now, which refuses the calls if it is not `document`.
    pub fn to(tab: TabId, frame: FrameId, document: u32) -> Option<Rc<Self>> {
        let key = (tab, frame, document);
        if let Some(line) = LINES.with_borrow(|lines| lines.get(&key).cloned()) {
            return Some(line);
        }
        let (port, mut replies) = Port::new(api::start("tabs.connect", (tab, json!({ "frameId": frame }))).ok()?);
        let line = Rc::new(Self { port, last_id: Cell::new(0), awaited: RefCell::default() });
        LINES.with_borrow_mut(|lines| lines.insert(key, line.clone()));
        let listener = line.clone();
        spawn_local(async move {
            while let Some(reply) = replies.next().await {
                listener.deliver(reply);
            }
            LINES.with_borrow_mut(|lines| lines.remove(&key));
            listener.awaited.take();
        });
        Some(line)
    }

    /// The document that the frame shows, if that alone has a line.
    pub fn document_in(tab: TabId, frame: FrameId) -> Option<u32> {
        LINES.with_borrow(|lines| {
            let mut keys = lines.keys().filter(|key| (key.0, key.1) == (tab, frame));
            keys.next().filter(|_| keys.next().is_none()).map(|&(.., document)| document)
        })
    }

    /// `None` if the document has gone before it answered.
    pub async fn ask(&self, call: &Value, hear_ahead: Option<HearAhead<'_>>) -> Option<JsValue> {
        self.last_id.update(|id| id.wrapping_add(1));
        let (id, (sender, mut messages)) = (self.last_id.get(), mpsc::unbounded());
        self.port.post(&api::to_js(&json!({ "id": id, "call": call })).ok()?).then_some(())?;
        self.awaited.borrow_mut().insert(id, sender);
        loop {
            let message = messages.next().await?;
            match api::field(&message, "ahead").as_string() {
                Some(text) => hear_ahead?(&text),
                None => return Some(message),
            }
        }
    }

    fn deliver(&self, message: JsValue) {
        let id = api::field(&message, "id").as_f64().unwrap_or_default() as u32;
        let mut awaited = self.awaited.borrow_mut();
        let is_reply = api::field(&message, "ahead").is_undefined();
        let sender = if is_reply { awaited.remove(&id) } else { awaited.get(&id).cloned() };
        sender.map(|sender| sender.unbounded_send(message));
    }
}
