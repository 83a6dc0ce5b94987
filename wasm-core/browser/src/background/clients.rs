//! Those who are connected to the engine.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
};

use gannet_agent::ClientId;
use gannet_protocol::relay::Notice;

#[derive(Default)]
pub struct Clients {
    last_id: Cell<ClientId>,
    senders: RefCell<BTreeMap<ClientId, Sender>>,
}

/// Takes JSON, and says whether the client is still there.
type Sender = Box<dyn Fn(&str) -> bool>;

impl Clients {
    pub fn add(&self, send: impl Fn(&str) -> bool + 'static) -> ClientId {
        self.last_id.update(|id| id.wrapping_add(1));
        self.senders.borrow_mut().insert(self.last_id.get(), Box::new(send));
        self.last_id.get()
    }

    pub fn remove(&self, client: ClientId) {
        self.senders.borrow_mut().remove(&client);
    }

    pub fn is_empty(&self) -> bool {
        self.senders.borrow().is_empty()
    }

    pub fn tell(&self, client: ClientId, notice: &Notice) -> bool {
        self.senders.borrow().get(&client).is_some_and(|send| send(&json(notice)))
    }

    pub fn tell_all(&self, notice: &Notice) {
        if !self.is_empty() {
            let text = json(notice);
            self.senders.borrow().values().for_each(|send| _ = send(&text));
        }
    }
}

fn json(notice: &Notice) -> String {
    serde_json::to_string(notice).expect("notices are plain data, with text for keys")
}
