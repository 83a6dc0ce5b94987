//! Chats in which a caller with a model of its own makes the calls, one at a time.

use std::{cell::RefCell, rc::Rc, time::Duration};

use futures::{
    future::{AbortHandle, abortable, join_all, try_join_all},
    lock::Mutex,
};
use gannet_llm::{ToolCall, Transport};
use gannet_protocol::{
    journal::{ChatId, Ending, Record},
    link::{Responded, Response},
    problem::Problem,
    routine::Mark,
};

use super::{ClientId, Engine, Rules};
use crate::{
    chat::Chat,
    tools::Tools,
    world::{Store, World},
};

/// The result is on its way for this long before the journal competes with it.
const HEAD_START: Duration = Duration::from_millis(4);
const STOPPED: &str = "Error: the user stopped this call, which may have taken effect. Ask them before you go on.";

pub struct ToolSession<W: World> {
    pub tools: Tools<W>,
    caller: ClientId,
    turn: Mutex<()>,
    /// Of the latest call.
    abort: RefCell<Option<AbortHandle>>,
}

impl<W: World> ToolSession<W> {
    /// Between its calls too, while it keeps other tasks out of a tab.
    pub fn is_busy(&self) -> bool {
        self.turn.try_lock().is_none() || self.tools.lease.holds_any()
    }

    async fn end(&self) {
        self.abort.take().inspect(AbortHandle::abort);
        let _turn = self.turn.lock().await;
        self.tools.release_tabs().await;
        self.tools.lease.give_up();
    }
}

impl<W: World> Engine<W> {
    pub(super) async fn call_tool(&self, client: ClientId, id: ChatId, call: ToolCall) -> Responded {
        let session = self.tool_session(client, &id).await?;
        let _turn = session.turn.lock().await;
        self.check_not_signing_in()?;
        let stopped = || Response::ToolResult { text: STOPPED.into(), images: Vec::new(), table: None, failed: true };
        if !self.tool_sessions.borrow().get(&id).is_some_and(|current| Rc::ptr_eq(current, &session)) {
            return Ok(stopped());
        }
        let (performing, abort) = abortable(session.tools.perform_alone(&call));
        session.abort.replace(Some(abort));
        let Ok(outcome) = performing.await else { return Ok(stopped()) };
        let (outcome, chat) = (outcome?, session.tools.chat().clone());
        let world = self.world.clone();
        self.world.spawn(async move {
            world.transport().pause(HEAD_START).await;
            // What fails to be stored now fails the next action, before that is done.
            chat.flush().await.ok();
        });
        if call.name == "done" || !self.clients.borrow().contains_key(&client) {
            session.tools.release_tabs().await;
            session.tools.lease.give_up();
        }
        let pictures = outcome.for_model.pictures.iter().map(|picture| self.world.store().blob(&id, &picture.id));
        let images = try_join_all(pictures).await?;
        Ok(Response::ToolResult {
            images,
            text: outcome.for_model.text,
            table: outcome.table,
            failed: outcome.error.is_some(),
        })
    }

    pub(super) async fn begin_recording(&self, client: ClientId, id: &ChatId, request: &str) -> Result<(), Problem> {
        let session = self.tool_session(client, id).await?;
        let chat = session.tools.chat();
        Ok(chat.append(Record::Mark(Mark::Recording(chat.conceal(request, None, None)))).await?)
    }

    pub(super) async fn end_tool_sessions(&self, client: ClientId) {
        let ended: Vec<_> = self.tool_sessions.borrow_mut().extract_if(|_, it| it.caller == client).collect();
        join_all(ended.iter().map(|(_, session)| session.end())).await;
    }

    /// Its caller's next call begins another.
    pub(super) async fn stop_tool_session(&self, id: &str) {
        let Some(session) = self.tool_sessions.borrow_mut().remove(id) else { return };
        session.end().await;
        session.tools.chat().close(Ending::Stopped, || ()).await;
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
        let session = Rc::new(ToolSession { tools, caller, turn: Mutex::default(), abort: RefCell::default() });
        self.tool_sessions.borrow_mut().insert(id.clone(), session.clone());
        Ok(session)
    }
}
