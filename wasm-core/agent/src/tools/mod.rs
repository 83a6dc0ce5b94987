//! Performs the model's calls: records the intent, asks the policy, acts, and records the outcome.

mod acting;
mod batch;
mod catalogue;
mod departures;
mod dialogs;
mod error;
mod fetching;
mod gate;
mod lease;
mod listing;
mod observing;
mod outside;
mod pictures;
mod reading;
mod recording;
mod redraws;
mod repeats;
mod replaying;
mod reporting;
mod searching;
mod step;
mod task;
mod typed;
mod watching;

use std::{
    cell::{Cell, RefCell},
    collections::HashMap,
    rc::Rc,
};

use batch::Batch;
pub use catalogue::Offer;
pub use error::ToolError;
use gannet_llm::{Abilities, ToolCall, ToolSpec};
use gannet_protocol::{
    call::{Call, Reach},
    journal::{Answer, Card, Mode, ModelInput, Outcome, Record},
    problem::{Problem, StoreError},
    routine::Condition,
    settings::{Settings, WebAccess},
    tab::TabError,
};
use gannet_services::mcp::Session;
use gate::Gate;
pub use lease::{Lease, Leases};
pub use replaying::{Stop, Turn};

use crate::{
    chat::Chat,
    context::{fold::Room, instructions::PLACEHOLDERS},
    fence::Fence,
    memory,
    policy::Refusal,
    web_tools::WebTools,
    world::World,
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
    shown: RefCell<observing::ShownPages>,
    batch: RefCell<Batch>,
    web_tools: WebTools,
    /// By the name of their server.
    sessions: RefCell<HashMap<String, Session>>,
    pub lease: Lease,
    saved_images: Cell<usize>,
    /// The call under way has got past the cards that come before its action.
    has_acted: Cell<bool>,
    /// The page has changed its markup or asked its server for something during the call under way.
    has_stirred: Cell<bool>,
    /// The call under way is a routine's, and no model's.
    replaying: Cell<bool>,
    /// It waits for no more than it must: it only looks, or is a routine's step whose effect the page shows.
    is_hurried: Cell<bool>,
    /// The call under way puts something new into a form that a routine has sent in vain.
    is_corrected: Cell<bool>,
    /// How often the call under way has been led on to another site.
    departures: Cell<usize>,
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
        lease: Lease,
    ) -> Self {
        let offer = chat.read(|records| Offer {
            task: records.request().is_none_or(|(_, message)| message.mode == Mode::Task),
            web: settings.connection().is_none_or(|connection| connection.web_access != WebAccess::Off),
            search: settings.own_search().is_some() || settings.web.search_service().is_some(),
            vision: model.is_none_or(|model| model.vision),
            attachments: records.messages().any(|message| !message.tabs.is_empty() || !message.files.is_empty()),
            facts: model.is_some() && settings.facts().next().is_some(),
        });
        // Another program's model has servers of its own.
        let servers = outside::specs(&settings, offer.task).filter(|_| model.is_some());
        let specs = offer.tools().into_iter().chain(servers).collect();
        Self {
            web_tools: WebTools::citing(chat.read(|records| records.sources().cloned().collect())),
            lease,
            gate: Gate::new(world.clone(), chat.clone(), settings, allows_cards),
            specs,
            sessions: RefCell::default(),
            room: Cell::new(Room { context: model.map_or(usize::MAX, |model| model.context) }),
            world,
            chat,
            offer,
            task: RefCell::default(),
            shown: RefCell::default(),
            batch: RefCell::default(),
            saved_images: Cell::new(0),
            has_acted: Cell::new(false),
            has_stirred: Cell::new(false),
            replaying: Cell::new(false),
            is_hurried: Cell::new(false),
            is_corrected: Cell::new(false),
            departures: Cell::new(0),
            repeated: RefCell::default(),
        }
    }

    pub fn chat(&self) -> &Rc<Chat<W>> {
        &self.chat
    }

    pub fn is_task(&self) -> bool {
        self.offer.task
    }

    fn understand(&self, call: &ToolCall) -> Result<Call, ToolError> {
        let offered: Vec<&str> = self.specs.iter().map(|spec| spec.name.as_str()).collect();
        if let Some(call) = self.server_call(call).filter(|_| offered.contains(&&*call.name)) {
            return call;
        }
        Ok(Call::parse(&call.name, &call.arguments, &offered)?)
    }

    /// Only a journal that cannot be written is an error here. Any other failure is an outcome.
    /// Its intent is stored before it acts. The caller stores its outcome.
    async fn perform(&self, made: &ToolCall, call: Result<Call, ToolError>) -> Result<Outcome, StoreError> {
        let started = self.world.now();
        let is_repeated =
            self.count_repeat(made) >= REPEATS && !self.batch.borrow().has_several && !self.replaying.get();
        let (tool, reach) = call.as_ref().map_or(("unknown", Reach::Chat), |call| (call.tool(), call.reach()));
        self.gate.begin_call();
        self.has_acted.set(false);
        self.has_stirred.set(false);
        self.departures.set(0);
        if matches!(call, Ok(Call::Navigate { .. } | Call::Tab { .. })) {
            self.task.borrow_mut().just_committed = None;
        }
        let resolved = match &call {
            Ok(call) if reach == Reach::Input => {
                self.confirm_seen().await;
                self.resolve_afresh(call).await.map(Some)
            }
            _ => Ok(None),
        };
        let intent = self.intent(made, call.as_ref().ok(), resolved.as_ref().ok().and_then(Option::as_ref));
        let begun = intent
            .parsed
            .as_ref()
            .and_then(|call| self.begin_trace(call, resolved.as_ref().ok().and_then(Option::as_ref)));
        self.chat.push(Record::Intent(intent));

        let is_bound = Self::is_bound_to_tab(&call);
        let meets_page = is_bound || reach == Reach::Looks;
        let work = async { self.dispatch(call?, resolved?).await };
        let performing = async { Ok(self.minding_closed_tabs(is_bound, meets_page, Box::pin(work)).await) };
        // A look changes nothing, so it need not wait for the disk.
        let performed = if reach == Reach::Looks && self.is_hurried.get() {
            performing.await?
        } else if reach == Reach::Looks {
            futures::try_join!(performing, self.chat.flush())?.0
        } else {
            self.chat.flush().await?;
            performing.await?
        };
        let millis = self.world.now().saturating_sub(started);
        tracing::info!(tool, millis, error = performed.as_ref().err().map(ToolError::kind), "call");

        self.note_correction(tool == "navigate", performed.is_ok());
        let (mut outcome, begun) = match performed {
            Ok(outcome) => (outcome, begun.filter(|_| self.has_acted.get() || reach != Reach::Input)),
            Err(error) => (self.failure(error, reach).await, begun.and_then(|it| self.left_by_failure(it))),
        };
        if let Some(begun) = begun {
            outcome.trace = Some(Box::new(Box::pin(self.end_trace(begun, &outcome)).await));
        }
        self.chat.secrets().hide_in_outcome(&mut outcome);
        if is_repeated {
            outcome.for_model.text += &format!("\n{REPEATED}");
        }
        (outcome.call, outcome.millis) = (made.id.clone(), millis);
        self.chat.push(Record::Outcome(outcome.clone()));
        Ok(outcome)
    }

    /// For a run that has been cut short. A call that was still waiting for its card is known not to have happened.
    pub fn withdraw_card(&self) {
        let is_step = |card: &Card| !matches!(card, Card::Question { .. } | Card::Handover { .. });
        if self.has_acted.get() || !self.gate.open_card().is_some_and(|(_, card)| is_step(&card)) {
            return;
        }
        let waiting = self.chat.read(|records| {
            records.iter().rev().find_map(|record| match record {
                Record::Intent(intent) => Some(Some(intent.call.clone())),
                Record::Outcome(_) => Some(None),
                _ => None,
            })
        });
        let Some(call) = waiting.flatten() else { return };
        let problem = Problem::EndedAtCard;
        let told = saying(&format!("Error: {problem}. Make the call again if it is still needed."));
        self.chat.push(Record::Outcome(Outcome {
            call,
            error: Some(problem.to_string()),
            problem: Some(problem),
            ..told
        }));
    }

    async fn failure(&self, error: ToolError, reach: Reach) -> Outcome {
        // An input that failed half-way may have changed the page all the same.
        if reach == Reach::Input && matches!(error, ToolError::Tab(TabError::Refused { .. } | TabError::Covered { .. }))
        {
            self.refresh().await.ok();
        }
        let mut for_model = ModelInput { text: error.for_model(self.fence()), ..ModelInput::default() };
        if matches!(error, ToolError::Tab(TabError::DialogOpen)) {
            self.add_open_dialog(&mut for_model).await;
        }
        self.add_unshown(&mut for_model);
        Outcome {
            for_model,
            problem: error.problem(),
            slip: error.slip(),
            error: Some(error.to_string()),
            ..Outcome::default()
        }
    }

    async fn dispatch(&self, call: Call, resolved: Option<acting::ResolvedInput>) -> Performed {
        match call {
            Call::WebSearch { query } => self.search(query).await,
            Call::ReadPage { page, excerpt } => self.read(page, &excerpt).await.map(outcome),
            Call::Table { page, pages } => Box::pin(self.table(page, pages.unwrap_or(1))).await,
            Call::Look { page } => self.look(page).await,
            Call::SaveImage { url } => self.save_image(url).await,
            Call::Observe { excerpt } => self.observe(&excerpt).await.map(outcome),
            Call::Navigate { url } => self.navigate(url).await,
            Call::Click { .. }
            | Call::Hover { .. }
            | Call::Type { .. }
            | Call::Select { .. }
            | Call::Press { .. }
            | Call::Scroll { .. }
            | Call::Drag { .. } => self.input_through_redraws(resolved.ok_or(ToolError::NoTab)?, &call).await,
            Call::Dialog { accept, text } => self.answer_dialog(accept, text).await,
            Call::Tab { call } => self.manage_tabs(call).await,
            Call::Wait { text, seconds } => self.wait(text, seconds).await,
            Call::Extract { query } => self.extract(query).await.map(outcome),
            Call::Watch { words, below, above } => Box::pin(self.watch(words, Condition::between(below, above))).await,
            Call::PageTool { name, arguments } => Box::pin(self.use_page_tool(name, arguments.as_deref())).await,
            Call::ServerTool { server, name, arguments } => Box::pin(self.use_server(&server, &name, &arguments)).await,
            // The intent in the journal is the scratchpad's entry.
            Call::Note { .. } => Ok(saying("Noted.")),
            Call::Recall {} => Ok(outcome(memory::facts(&self.gate.settings).unwrap_or_default())),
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
            Answer::Text(words) if acting::has_placeholder(&words) => format!("The user says: {words}\n{PLACEHOLDERS}"),
            Answer::Text(words) => format!("The user says: {words}"),
            _ => "The user has done that.".to_owned(),
        };
        if is_handover { self.show_afresh(&heard).await.map(outcome) } else { Ok(saying(&heard)) }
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

fn outcome(for_model: ModelInput) -> Outcome {
    Outcome { for_model, ..Outcome::default() }
}

fn saying(text: &str) -> Outcome {
    outcome(ModelInput { text: text.to_owned(), ..ModelInput::default() })
}
