//! Performs the model's calls: records the intent, asks the policy, acts, and records the outcome.

mod acting;
mod batch;
mod call;
mod catalogue;
mod error;
mod gate;
mod observing;
mod pictures;
mod reading;
mod redraws;
mod reporting;
mod searching;
mod secrets;
mod step;
mod task;
mod typed;

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use batch::Batch;
pub use call::{BadCall, Call, Excerpt, Page};
pub use catalogue::Offer;
pub use error::ToolError;
use gannet_llm::{Abilities, ToolCall, ToolSpec};
use gannet_protocol::{
    journal::{Answer, Card, Mode, Outcome, Record, Told},
    link::Event,
    problem::StoreError,
    settings::{Settings, WebAccess},
    tab::TabError,
    web::{WebReply, WebRequest},
};
use gate::Gate;

use crate::{
    chat::Chat,
    context::fold::Room,
    fence::Fence,
    policy::Refusal,
    world::{Web, World},
};

const REPEATS: usize = 3;
const REPEATED: &str =
    "[note] That is the same call three times in a row. Unless it is making progress, try another approach.";

/// The tools of one answer, with all that they remember during it.
pub struct Tools<W: World> {
    world: Rc<W>,
    chat: Rc<Chat<W>>,
    pub gate: Gate<W>,
    pub specs: Vec<ToolSpec>,
    pub room: Cell<Room>,
    offer: Offer,
    task: RefCell<task::Task>,
    shown: RefCell<observing::Shown>,
    batch: RefCell<Batch>,
    shelf: reading::Shelf,
    saved_images: Cell<usize>,
    /// The last call, and how many times in a row it was made.
    repeated: RefCell<(String, usize)>,
}

type Performed = Result<Outcome, ToolError>;

impl<W: World> Tools<W> {
    pub fn new(
        world: Rc<W>,
        chat: Rc<Chat<W>>,
        settings: Settings,
        allows_cards: bool,
        model: Option<Abilities>,
    ) -> Self {
        let offer = chat.read(|records| Offer {
            task: records.request().is_none_or(|(_, message)| message.mode == Mode::Task),
            web: settings.connection().is_none_or(|connection| connection.web_access != WebAccess::Off),
            vision: model.is_none_or(|model| model.vision),
            attachments: records.messages().any(|message| !message.tabs.is_empty() || !message.files.is_empty()),
        });
        Self {
            shelf: chat.read(reading::Shelf::new),
            gate: Gate::new(world.clone(), chat.clone(), settings, allows_cards),
            specs: offer.tools(),
            room: Cell::new(Room { context: model.map_or(usize::MAX, |model| model.context) }),
            world,
            chat,
            offer,
            task: RefCell::default(),
            shown: RefCell::default(),
            batch: RefCell::default(),
            saved_images: Cell::new(0),
            repeated: RefCell::default(),
        }
    }

    pub fn is_task(&self) -> bool {
        self.offer.task
    }

    fn understand(&self, call: &ToolCall) -> Result<Call, ToolError> {
        let offered: Vec<&str> = self.specs.iter().map(|spec| spec.name.as_str()).collect();
        Ok(Call::parse(&call.name, &call.arguments, &offered)?)
    }

    /// Only a journal that cannot be written is an error here. Any other failure is an outcome.
    async fn perform(&self, made: &ToolCall, call: Result<Call, ToolError>) -> Result<Outcome, StoreError> {
        let started = self.world.now();
        let is_repeated = self.count_repeat(made) >= REPEATS && !self.batch.borrow().has_several;
        let aim = match &call {
            Ok(Call::Input { element, input, .. }) => Some(self.aim_afresh(*element, input).await),
            _ => None,
        };
        let step = self.step(&made.name, call.as_ref().ok(), aim.as_ref().and_then(|aim| aim.as_ref().ok()));
        self.chat.push(Record::Intent { call: made.id.clone(), step });

        // A look at a page that is open already changes nothing, so it need not wait for the disk.
        let only_looks = matches!(call, Ok(Call::Observe(_) | Call::Extract(_) | Call::ReadPage(Page::Tab(_), _)));
        let is_input = aim.is_some();
        let is_bound = Self::is_bound_to_tab(&call);
        let work = async {
            match (call, aim.transpose()) {
                (Ok(call), Ok(aim)) => self.dispatch(call, aim).await,
                (Err(error), _) | (_, Err(error)) => Err(error),
            }
        };
        let performing = async { Ok(self.minding_closed_tabs(is_bound, Box::pin(work)).await) };
        let performed = if only_looks {
            futures::try_join!(performing, self.chat.flush())?.0
        } else {
            self.chat.flush().await?;
            performing.await?
        };
        if let Err(ToolError::Tab(TabError::DialogOpen { message })) = &performed {
            self.task.borrow_mut().dialog = Some(message.clone());
        }
        // An input that failed half-way may have changed the page all the same.
        if is_input && matches!(performed, Err(ToolError::Tab(TabError::Refused { .. } | TabError::Covered { .. }))) {
            self.refresh().await.ok();
        }
        let mut outcome = performed.unwrap_or_else(|error| Outcome {
            told: Told { text: error.told(self.fence()), ..Told::default() },
            problem: error.problem(),
            error: Some(error.to_string()),
            ..Outcome::default()
        });
        if outcome.error.is_some() {
            self.add_unshown(&mut outcome.told);
        }
        self.task.borrow().secrets.hide_in_outcome(&mut outcome);
        if is_repeated {
            outcome.told.text += &format!("\n{REPEATED}");
        }
        (outcome.call, outcome.millis) = (made.id.clone(), self.world.now().saturating_sub(started));
        self.chat.append(Record::Outcome(outcome.clone())).await?;
        Ok(outcome)
    }

    async fn dispatch(&self, call: Call, aim: Option<acting::Aim>) -> Performed {
        match call {
            Call::WebSearch(query) => self.search(query).await,
            Call::ReadPage(page, excerpt) => self.read(page, &excerpt).await.map(outcome),
            Call::Look(page) => self.look(page).await,
            Call::SaveImage(url) => self.save_image(url).await,
            Call::Observe(excerpt) => self.observe(&excerpt).await.map(outcome),
            Call::Navigate(destination) => self.navigate(destination).await,
            Call::Input { element, input, flagged } => {
                self.input_through_redraws(element, aim.ok_or(ToolError::NoTab)?, input, flagged).await
            }
            Call::Dialog { accept, text } => self.answer_dialog(accept, text).await,
            Call::Tab(call) => self.manage_tabs(call).await,
            Call::Wait { text, limit } => self.wait(text, limit).await,
            Call::Extract(query) => self.extract(query).await.map(outcome),
            // The intent in the journal is the scratchpad's entry.
            Call::Note(_) => Ok(saying("Noted.")),
            Call::AskUser { question, handover } => self.ask_user(question, handover).await,
            Call::Done { .. } => Ok(saying("The task has ended.")),
        }
    }

    async fn ask_user(&self, question: String, handover: bool) -> Performed {
        let tab = self.current_tab().await.ok().filter(|_| handover);
        let card = match tab {
            Some(tab) => Card::Handover { request: question, url: tab.url },
            None => Card::Question { question },
        };
        let is_handover = matches!(card, Card::Handover { .. });
        if is_handover {
            self.release_tabs().await;
        }
        let heard = match self.gate.ask(card).await? {
            Answer::Deny => return Err(Refusal::Unanswered.into()),
            Answer::Text(words) => format!("The user says: {words}"),
            _ => "The user has done that.".to_owned(),
        };
        if is_handover { self.show_afresh(&heard).await.map(outcome) } else { Ok(saying(&heard)) }
    }

    async fn host(&self, request: WebRequest) -> Result<WebReply, ToolError> {
        if !self.offer.web {
            return Err(ToolError::WebOff);
        }
        let waiting = |progress| self.world.emit(Event::Waiting { chat: self.chat.id.clone(), progress });
        Ok(self.world.web().request(request, &self.gate.settings.web, waiting).await?)
    }

    fn count_repeat(&self, call: &ToolCall) -> usize {
        let call = format!("{}{}", call.name, call.arguments);
        let (last, count) = self.repeated.take();
        let count = if last == call { count + 1 } else { 1 };
        self.repeated.replace((call, count));
        count
    }

    pub fn fence(&self) -> Fence {
        Fence::new(self.world.random())
    }
}

fn outcome(told: Told) -> Outcome {
    Outcome { told, ..Outcome::default() }
}

fn saying(text: &str) -> Outcome {
    outcome(Told { text: text.to_owned(), ..Told::default() })
}
