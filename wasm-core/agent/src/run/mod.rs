//! The loop: ask the model, perform its calls, and again, until there is an answer.

mod briefing;
mod budget;
mod repair;
mod replay;

use std::{
    cell::{Cell, RefCell},
    collections::HashMap,
    rc::Rc,
};

use futures::future::{AbortHandle, AbortRegistration, Abortable};
use gannet_llm::{Blob, Client, Delta, Endpoint, Failure, Message, Prompt, Reply, Stop, ToolCall};
use gannet_protocol::{
    journal::{Ending, Mode, Record, Stored},
    link::Event,
    problem::Problem,
    settings::Settings,
};

use crate::{
    chat::Chat,
    context::{
        Context, Preamble,
        fold::{self, Room},
        instructions,
    },
    policy::Sightings,
    routine::progress::Progress,
    sign_in,
    tools::{Lease, Tools},
    world::{Tabs, World},
};

/// How often an overflow is met with a smaller context before it is reported.
const SHRINKS: usize = 3;

/// The work on one message, from its start or a "Continue" to its `Ended`.
pub struct Run<W: World> {
    world: Rc<W>,
    pub chat: Rc<Chat<W>>,
    pub tools: Tools<W>,
    preamble: Preamble,
    /// The budget counts from here in the journal.
    start: usize,
    /// The model knows of the journal up to here.
    heard: Cell<usize>,
    briefed: Cell<usize>,
    streamed: RefCell<String>,
    /// The attached pictures as they are sent, by id.
    fitted: RefCell<HashMap<String, Blob>>,
    /// How the user has asked it to end.
    wish: RefCell<Option<Ending>>,
    abort: AbortHandle,
    is_over: Cell<bool>,
}

impl<W: World> Run<W> {
    pub fn new(
        world: Rc<W>,
        chat: Rc<Chat<W>>,
        settings: Settings,
        allows_cards: bool,
        lease: Lease,
    ) -> (Self, AbortRegistration) {
        let abilities = settings.connection().map(|connection| connection.endpoint.abilities());
        let tools = Tools::new(world.clone(), chat.clone(), settings, allows_cards, abilities, lease);
        let mode = if tools.is_task() { Mode::Task } else { Mode::Chat };
        let system = instructions::system(mode, &tools.gate.settings);
        let (abort, registration) = AbortHandle::new_pair();
        let start = chat.entries().len();
        let run = Self {
            preamble: Preamble { system, tools: tools.specs.clone() },
            start: chat.read(|records| records.run_start()),
            heard: Cell::new(start),
            briefed: Cell::new(chat.read(briefing::briefed_up_to)),
            streamed: RefCell::default(),
            fitted: RefCell::default(),
            wish: RefCell::default(),
            is_over: Cell::new(false),
            world,
            chat,
            tools,
            abort,
        };
        (run, registration)
    }

    pub async fn drive(&self, abort: AbortRegistration) -> Ending {
        let ending = match Abortable::new(self.steps(), abort).await {
            Ok(ending) => ending.unwrap_or_else(Ending::Failed),
            Err(_aborted) => {
                self.tools.withdraw_card();
                // What the user has read so far stays on screen, and in the conversation.
                let text = self.streamed.take();
                if !text.trim().is_empty() {
                    let asked = self.heard.get();
                    self.chat.push(Record::Reply { reply: Reply { text, ..Reply::default() }, asked });
                }
                self.wish.take().unwrap_or(Ending::Stopped)
            }
        };
        if let Ending::Done { answer, .. } | Ending::OutOfBudget { found: answer, .. } = &ending {
            self.vouch_for(answer);
        }
        self.is_over.set(true);
        ending
    }

    /// Whether a message would come too late to steer it.
    pub fn is_over(&self) -> bool {
        self.is_over.get()
    }

    pub fn stop(&self) {
        self.wish.replace(Some(Ending::Stopped));
        self.abort.abort();
    }

    pub fn pause(&self) {
        self.wish.replace(Some(Ending::Paused));
        if self.tools.gate.open_card().is_some() {
            self.abort.abort();
        }
    }

    async fn steps(&self) -> Result<Ending, Problem> {
        let progress = self.chat.read(|records| records.request()?.1.job.as_ref().and_then(|_| Progress::of(records)));
        if let Some(progress) = progress {
            return Box::pin(self.replay(progress)).await;
        }
        self.prepare().await?;
        self.converse().await
    }

    async fn converse(&self) -> Result<Ending, Problem> {
        let settings = &self.tools.gate.settings;
        let Some(connection) = settings.connection() else { return self.end_without_model() };
        loop {
            self.brief().await?;
            self.tell_of_memory();
            if let Some(ending) = self.wish.take() {
                return Ok(ending);
            }
            if let Some(ending) = self.chat.read(|records| budget::spent(records, self.start, settings.budget)) {
                return Ok(ending);
            }
            let reply = self.ask(&connection.endpoint).await?;
            let ending = match reply.stop {
                Stop::CutOff => Some(Ending::CutOff),
                Stop::Refused => Some(Ending::Refused),
                Stop::Finished if !reply.calls.is_empty() => self.perform(&reply.calls).await?,
                Stop::Finished if reply.text.trim().is_empty() => Some(Ending::Failed(Problem::EmptyReply)),
                Stop::Finished => Some(Ending::Answered),
            };
            if let Some(ending) = ending.filter(|_| !self.has_unheard_message()) {
                return Ok(ending);
            }
        }
    }

    fn end_without_model(&self) -> Result<Ending, Problem> {
        let only_reads = self.chat.read(|records| {
            records.request().is_some_and(|(_, message)| message.mode == Mode::Read && message.text.trim().is_empty())
        });
        if only_reads { Ok(Ending::PageShown) } else { Err(Problem::NoModel) }
    }

    async fn ask(&self, endpoint: &Endpoint) -> Result<Reply, Problem> {
        let (mut shrinks, mut sent_pictures, mut has_pictures) = (0, false, true);
        loop {
            let folded = self.fold().await?;
            // With nothing left to fold, only the pictures can be what is too large.
            if shrinks > 0 && !folded && std::mem::take(&mut has_pictures) && !sent_pictures {
                return Err(Failure::Overflow { limit: None }.into());
            }
            let mut context = self.chat.read(|records| Context::new(&self.preamble, records, &fold::current(records)));
            sent_pictures |= context.has_pictures();
            if !has_pictures {
                context.leave_out_pictures();
            }
            let asked = self.chat.entries().len();
            let sent = context.tokens;
            self.heard.set(asked);

            let prompt = self.prompt(context).await;
            let started = self.world.now();
            let endpoint = Box::pin(sign_in::with_token(&*self.world, endpoint)).await?;
            let replied =
                Client::new(self.world.transport(), &endpoint).reply(&prompt, |delta| self.stream(delta)).await;
            self.streamed.take();
            let millis = self.world.now().saturating_sub(started);
            tracing::info!(tokens = sent, millis, failed = replied.is_err(), "model request");
            match replied {
                Ok(reply) => {
                    if !has_pictures && sent_pictures {
                        self.chat.push(Record::PicturesRefused);
                    }
                    self.vouch_for(&reply.text);
                    self.chat.append(Record::Reply { reply: reply.clone(), asked }).await?;
                    return Ok(reply);
                }
                Err(Failure::Overflow { limit }) if shrinks < SHRINKS => {
                    // What was sent is too much, whatever the catalogue or our estimate says.
                    self.tools.room.set(Room { context: limit.unwrap_or(usize::MAX).min(sent) });
                    shrinks += 1;
                }
                // One picture that the provider will not take must not end the chat for good.
                Err(Failure::Rejected { .. }) if sent_pictures && has_pictures => has_pictures = false,
                Err(failure) => return Err(failure.into()),
            }
        }
    }

    fn vouch_for(&self, answer: &str) {
        if answer.contains("http") {
            self.chat.push(Record::Vouched(self.chat.read(|records| Sightings::of(records).among(answer))));
        }
    }

    async fn fold(&self) -> Result<bool, Problem> {
        let room = self.tools.room.get();
        let spare = if self.tools.is_task() { room.for_snapshot() } else { 0 };
        let Some(fold) = self.chat.read(|records| fold::due(&self.preamble, records, room, spare)) else {
            return Ok(false);
        };
        self.chat.push(Record::Fold(fold.clone()));
        self.tell_of_memory();
        if let Some(page) = self.tools.show_after(&fold) {
            self.chat.push(Record::Briefing(page));
        }
        self.chat.flush().await?;
        Ok(true)
    }

    async fn prompt(&self, context: Context) -> Prompt {
        let mut messages = Vec::with_capacity(context.turns.len());
        for mut turn in context.turns {
            // A picture that is lost should not cost the rest of the chat.
            for picture in &turn.pictures {
                match &mut turn.message {
                    Message::User(content) => content.images.extend(self.attached_picture(picture).await),
                    Message::Result { content, .. } => content.images.extend(self.chat.blob(picture).await),
                    Message::Assistant(_) => {}
                }
            }
            messages.push(turn.message);
        }
        let Preamble { system, tools } = self.preamble.clone();
        Prompt { system, tools, messages, checkpoints: context.checkpoints }
    }

    /// The chat keeps the original, which a task may have to upload.
    async fn attached_picture(&self, stored: &Stored) -> Option<Blob> {
        if let Some(fitted) = self.fitted.borrow().get(&stored.id) {
            return Some(fitted.clone());
        }
        let fitted = self.world.tabs().fit_picture(self.chat.blob(stored).await.ok()?).await.ok()?;
        self.fitted.borrow_mut().insert(stored.id.clone(), fitted.clone());
        Some(fitted)
    }

    pub fn streamed(&self) -> String {
        self.streamed.borrow().clone()
    }

    fn stream(&self, delta: Delta) {
        match &delta {
            Delta::Text(text) => self.streamed.borrow_mut().push_str(text),
            Delta::Retrying { .. } => self.streamed.borrow_mut().clear(),
            Delta::Reasoning(_) => {}
        }
        self.world.emit(Event::Streamed { chat: self.chat.id.clone(), delta });
    }

    async fn perform(&self, made: &[ToolCall]) -> Result<Option<Ending>, Problem> {
        let is_called_off = || self.wish.borrow().is_some() || self.has_unheard_message();
        Ok(self.tools.perform_all(made, is_called_off).await?)
    }

    fn has_unheard_message(&self) -> bool {
        self.chat.entries()[self.heard.get()..].iter().any(|entry| matches!(entry.record, Record::Message(_)))
    }
}
