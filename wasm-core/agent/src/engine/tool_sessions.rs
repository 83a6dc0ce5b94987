//! Chats in which a caller with a model of its own makes the calls, one at a time.

use std::rc::Rc;

use futures::{
    future::{join_all, try_join_all},
    lock::Mutex,
};
use gannet_llm::ToolCall;
use gannet_protocol::{
    journal::{Answer, ChatId},
    link::{Responded, Response},
    problem::Problem,
};

use super::{ClientId, Engine, Rules};
use crate::{
    chat::Chat,
    tools::Tools,
    world::{Store, World},
};

pub struct ToolSession<W: World> {
    pub tools: Tools<W>,
    caller: ClientId,
    turn: Mutex<()>,
}

impl<W: World> ToolSession<W> {
    pub fn is_busy(&self) -> bool {
        self.turn.try_lock().is_none()
    }
}

impl<W: World> Engine<W> {
    pub(super) async fn call_tool(&self, client: ClientId, id: ChatId, call: ToolCall) -> Responded {
        let session = self.tool_session(client, &id).await?;
        let _turn = session.turn.lock().await;
        let outcome = session.tools.perform_alone(&call).await?;
        if call.name == "done" || !self.clients.borrow().contains_key(&client) {
            session.tools.release_tabs().await;
            session.tools.lease.give_up();
        }
        let pictures = outcome.for_model.pictures.iter().map(|picture| self.world.store().blob(&id, &picture.id));
        let images = try_join_all(pictures).await?;
        Ok(Response::ToolResult { images, text: outcome.for_model.text, failed: outcome.error.is_some() })
    }

    pub(super) async fn end_tool_sessions(&self, client: ClientId) {
        let ended: Vec<_> = self.tool_sessions.borrow_mut().extract_if(|_, it| it.caller == client).collect();
        let end = async |(_, session): (ChatId, Rc<ToolSession<W>>)| {
            session.tools.gate.open_card().inspect(|(card, _)| session.tools.gate.answer(*card, Answer::Deny));
            session.tools.release_tabs().await;
        };
        join_all(ended.into_iter().map(end)).await;
    }

    async fn tool_session(&self, caller: ClientId, id: &ChatId) -> Result<Rc<ToolSession<W>>, Problem> {
        let _opening = self.opening.lock().await;
        if let Some(session) = self.tool_sessions.borrow().get(id).filter(|session| session.caller == caller) {
            return Ok(session.clone());
        }
        self.check_free(id)?;
        let Rules { settings, allows_cards } = self.rules(Some(caller)).await?;
        let chat = Rc::new(Chat::open(self.world.clone(), id.clone()).await?);
        chat.rename("MCP").await?;
        let tools = Tools::new(self.world.clone(), chat, settings, allows_cards, None, self.leases.new_lease());
        tools.take_up_tabs().await;
        let session = Rc::new(ToolSession { tools, caller, turn: Mutex::default() });
        self.tool_sessions.borrow_mut().insert(id.clone(), session.clone());
        Ok(session)
    }
}
