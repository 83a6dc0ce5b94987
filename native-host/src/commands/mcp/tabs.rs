//! The tools that go through the extension and its policy. The first call finds or starts a browser.

use std::hash::{BuildHasher, RandomState};

use anyhow::{Result, bail};
use gannet_agent::Fence;
use gannet_protocol::{
    address::LocalServers,
    journal::{Answer, Card, ChatId, Record},
    link::{Command, Event, Response},
};
use rmcp::model::{CallToolResult, ContentBlock};
use serde_json::Value;
use tokio::sync::{Mutex, mpsc};
use url::Url;

use super::{Context, cards, routines::Request};
use crate::{
    browser::Browser,
    commands::session::{self, BrowserOptions, Overlay},
    relay::{CommandSocket, Engine, Events, RelayError},
};

pub const NOBODY_TO_ASK: &str = "This MCP client cannot ask the user, so that was denied for them. \
    They can start `gannet mcp` with --yes, or always allow the site in Gannet's settings.";

pub struct TabTools {
    options: BrowserOptions,
    overlay: Overlay,
    /// Locked for a whole call, since each acts on what the last one left.
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    session: Option<Session>,
    /// `None` also in the user's own browser.
    browser: Option<Browser>,
}

pub struct Session {
    pub socket: CommandSocket,
    pub engine: Engine,
    /// Each with its index in the journal.
    cards: mpsc::UnboundedReceiver<(usize, Card)>,
    pub chat: ChatId,
    local_servers: LocalServers,
}

impl TabTools {
    pub fn new(options: BrowserOptions, overlay: Overlay) -> Self {
        Self { options, overlay, state: Mutex::default() }
    }

    pub async fn perform(&self, name: &str, arguments: Value, context: &Context) -> Result<CallToolResult> {
        self.session(&mut *self.state.lock().await, context).await?.call(name, arguments, context).await
    }

    pub async fn manage(&self, request: Request, context: &Context) -> Result<CallToolResult> {
        let mut state = self.state.lock().await;
        let (text, is_done) = self.session(&mut state, context).await?.manage(request, &self.overlay, context).await?;
        // Names and results have words from pages in them.
        let text = Fence::new(RandomState::new().hash_one(0)).block(&text);
        Ok(match is_done {
            true => CallToolResult::success(vec![ContentBlock::text(text)]),
            false => {
                CallToolResult::error(vec![ContentBlock::text(format!("Error: the routine did not finish.\n{text}"))])
            }
        })
    }

    async fn session<'s>(&self, state: &'s mut State, context: &Context) -> Result<&'s mut Session> {
        if context.ct.is_cancelled() {
            bail!("the call was cancelled");
        }
        let session = match state.session.take().filter(|session| !session.cards.is_closed()) {
            Some(session) => session,
            None => self.connect(&mut state.browser).await?,
        };
        Ok(state.session.insert(session))
    }

    /// During a call, this leaves the browser to its tether.
    pub async fn close(&self) {
        if let Some(browser) = self.state.try_lock().ok().and_then(|mut state| std::mem::take(&mut *state).browser) {
            session::release(browser).await;
        }
    }

    async fn connect(&self, browser: &mut Option<Browser>) -> Result<Session> {
        if let Some(old) = browser.take() {
            old.close().await;
        }
        let BrowserOptions { browser: family, headless, profile, .. } = &self.options;
        let wants_a_launch = family.is_some() || *headless || profile.is_some();
        let mut socket = CommandSocket::of_own_browser();
        let own = if wants_a_launch { Err(RelayError::NoBrowser) } else { socket.connect().await };
        let (engine, events) = match own {
            Err(RelayError::NoBrowser) => {
                socket = browser.insert(Browser::open(&self.options.launch()?).await?).socket().clone();
                socket.connect().await?
            }
            own => own?,
        };
        let local_servers = self.overlay.apply(&engine).await?.web.local_servers;
        let chat = session::new_chat();
        Ok(Session { socket, engine, cards: cards_in(chat.clone(), events), chat, local_servers })
    }
}

impl Session {
    async fn call(&mut self, name: &str, arguments: Value, context: &Context) -> Result<CallToolResult> {
        let engine = self.engine.clone();
        let call = engine.call(Command::CallTool { chat: self.chat.clone(), name: name.to_owned(), arguments });
        let mut unasked = false;
        let response = tokio::select! {
            response = call => response?,
            error = self.answer_cards(context, &mut unasked) => return Err(error.into()),
        };
        let Response::ToolResult { text, images, table, failed } = response else {
            bail!("the extension sent no result")
        };
        let mut content = vec![ContentBlock::text(if unasked { format!("{text}\n{NOBODY_TO_ASK}") } else { text })];
        content.extend(images.into_iter().map(|image| ContentBlock::image(image.base64, image.media_type)));
        content.extend(table.as_ref().map(super::web::csv_file));
        Ok(if failed { CallToolResult::error(content) } else { CallToolResult::success(content) })
    }

    /// Returns only if the engine has gone.
    async fn answer_cards(&mut self, context: &Context, unasked: &mut bool) -> RelayError {
        while let Some((index, card)) = self.cards.recv().await {
            let answer = self.answer(&card, context).await;
            *unasked |= answer.is_none() && !card.takes_text();
            self.engine
                .call(Command::Answer { chat: self.chat.clone(), card: index, answer: answer.unwrap_or(Answer::Deny) })
                .await
                .ok();
        }
        self.engine.why_closed()
    }

    /// `None` if nobody can be asked.
    pub async fn answer(&self, card: &Card, context: &Context) -> Option<Answer> {
        if self.is_named_by_user(card) { Some(Answer::ThisChat) } else { cards::ask(card, context).await }
    }

    /// There is no task here in which the user could name a site, except by listing a local server.
    fn is_named_by_user(&self, card: &Card) -> bool {
        matches!(card, Card::Site { url, .. } if Url::parse(url).is_ok_and(|url| self.local_servers.contains(&url)))
    }
}

/// The events of the user's own chats keep coming between calls, and must not pile up.
fn cards_in(own: ChatId, mut events: Events) -> mpsc::UnboundedReceiver<(usize, Card)> {
    let (sender, cards) = mpsc::unbounded_channel();
    tokio::spawn(async move {
        while let Some(event) = events.recv().await {
            if let Event::Appended { chat, index, entry } = event
                && let Record::Card(card) = entry.record
                && chat == own
            {
                sender.send((index, card)).ok();
            }
        }
    });
    cards
}
