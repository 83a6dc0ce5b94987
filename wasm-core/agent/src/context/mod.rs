//! What the model is sent: a projection of the journal.
//!
//! As the journal only grows, each request extends the one before, which keeps the provider's cache
//! warm. The exceptions are a fold, and a new answer that leaves the last one's pictures out.

pub mod fold;
pub mod instructions;

use gannet_llm::{Content, Message, Reply, ToolCall, ToolSpec, is_picture};
use gannet_page::tokens;
use gannet_protocol::journal::{self, Card, Fold, Mode, ModelInput, Record, Stored};

use crate::records::Records;

/// About what providers charge for one screen.
const PICTURE_TOKENS: usize = 1200;
/// Roles, ids and other wrapping.
const MESSAGE_TOKENS: usize = 12;

const UNKNOWN_OUTCOME: &str = "Error: the run was interrupted during this call, so its outcome is unknown. \
    Check whether it took effect, and do not repeat it blindly.";
const NOT_RUN: &str = "Error: the run was interrupted before this call. Make it again if it is still needed.";

const PICTURE_REFUSED: &str = "\n[A picture was here, which your provider refused. You cannot see it.]";

/// What comes before the conversation.
#[derive(Debug, Clone, Default)]
pub struct Preamble {
    pub system: String,
    pub tools: Vec<ToolSpec>,
}

pub struct Context {
    pub turns: Vec<Turn>,
    pub tokens: usize,
    /// As in [`gannet_llm::Prompt::checkpoints`].
    pub checkpoints: Vec<usize>,
}

/// A message whose pictures are still in the store.
pub struct Turn {
    pub message: Message,
    pub pictures: Vec<Stored>,
}

impl Context {
    pub fn new(preamble: &Preamble, records: &Records, fold: &Fold) -> Self {
        let mut context = Self { turns: Vec::new(), tokens: 0, checkpoints: Vec::new() };
        context.count(&preamble.system);
        context.count(&serde_json::to_string(&preamble.tools).unwrap_or_default());

        let projection = Projection { records, fold, answer_start: records.answer_start() };
        let recap_at = records.indexed().rev().find(|(_, record)| matches!(record, Record::Fold(made) if made == fold));
        let fold_ends = fold::ends(records);
        for (index, record) in in_order_heard(records) {
            if fold_ends.contains(&index) {
                context.checkpoints.push(context.turns.len());
            }
            match record {
                Record::Message(message) if projection.keeps_message(index) => context.user(words_of(message)),
                Record::PicturesRefused => context.leave_out_pictures(),
                Record::Fold(_) if recap_at.is_some_and(|(at, _)| at == index) => {
                    context.user((fold.recap.clone(), Vec::new()));
                }
                _ if index < fold.dropped_before => {}
                Record::Briefing(for_model) => context.user(projection.tell(index, for_model)),
                Record::Reply { reply, .. } => {
                    context.assistant(reply);
                    for call in &reply.calls {
                        let (for_model, failed) = projection.result_of(index, call);
                        context.push(for_model, |content| Message::Result { call: call.id.clone(), content, failed });
                    }
                }
                _ => {}
            }
        }
        context
    }

    pub fn has_pictures(&self) -> bool {
        self.turns.iter().any(|turn| !turn.pictures.is_empty())
    }

    pub fn leave_out_pictures(&mut self) {
        for Turn { message, pictures } in self.turns.iter_mut().filter(|turn| !turn.pictures.is_empty()) {
            self.tokens -= std::mem::take(pictures).len() * PICTURE_TOKENS;
            if let Message::User(content) | Message::Result { content, .. } = message {
                content.text += PICTURE_REFUSED;
            }
        }
    }

    fn user(&mut self, said: Said) {
        if !said.0.is_empty() || !said.1.is_empty() {
            self.push(said, Message::User);
        }
    }

    fn assistant(&mut self, reply: &Reply) {
        self.count(&reply.text);
        self.tokens += tokens::estimate(&reply.reasoning);
        for call in &reply.calls {
            self.count(&format!("{}{}", call.name, call.arguments));
        }
        self.turns.push(Turn { message: Message::Assistant(reply.clone()), pictures: Vec::new() });
    }

    fn push(&mut self, (text, pictures): Said, wrap: impl FnOnce(Content) -> Message) {
        self.count(&text);
        self.tokens += pictures.len() * PICTURE_TOKENS;
        self.turns.push(Turn { message: wrap(Content { text, images: Vec::new() }), pictures });
    }

    fn count(&mut self, text: &str) {
        self.tokens += tokens::estimate(text) + MESSAGE_TOKENS;
    }
}

type Said = (String, Vec<Stored>);

struct Projection<'j> {
    records: &'j Records<'j>,
    fold: &'j Fold,
    answer_start: usize,
}

impl Projection<'_> {
    /// However small the context, the model keeps what it is being asked.
    fn keeps_message(&self, index: usize) -> bool {
        index >= self.fold.dropped_before.min(self.answer_start)
    }

    fn tell(&self, index: usize, for_model: &ModelInput) -> Said {
        match &for_model.folded {
            Some(line) if fold::covers(self.fold, index, for_model) => (line.clone(), Vec::new()),
            _ if index < self.answer_start => (for_model.text.clone(), Vec::new()),
            _ => (for_model.text.clone(), for_model.pictures.clone()),
        }
    }

    fn result_of(&self, reply: usize, call: &ToolCall) -> (Said, bool) {
        let (mut excuse, mut has_begun) = (NOT_RUN, false);
        for (index, record) in self.records.indexed_since(reply + 1) {
            match record {
                Record::Reply { .. } => break,
                Record::Intent(intent) if intent.call == call.id => (excuse, has_begun) = (UNKNOWN_OUTCOME, true),
                // Any card but that for a site comes before its action.
                Record::Card(card) if !matches!(card, Card::Site { .. }) => excuse = NOT_RUN,
                Record::Answer(_) if has_begun => excuse = UNKNOWN_OUTCOME,
                Record::Damaged => excuse = UNKNOWN_OUTCOME,
                Record::Outcome(outcome) if outcome.call == call.id => {
                    return (self.tell(index, &outcome.for_model), outcome.error.is_some());
                }
                _ => {}
            }
        }
        ((excuse.to_owned(), Vec::new()), true)
    }
}

/// A message that came while the model was answering belongs after that reply.
fn in_order_heard<'j>(records: &Records<'j>) -> Vec<(usize, &'j Record)> {
    let mut ordered: Vec<_> = records.indexed().collect();
    ordered.sort_by_key(|&(index, record)| match record {
        Record::Reply { asked, .. } => (index.min(*asked), false),
        _ => (index, true),
    });
    ordered
}

fn words_of(message: &journal::Message) -> Said {
    let text = match message.mode {
        Mode::Read if message.text.trim().is_empty() => instructions::SUMMARISE,
        _ => &message.text,
    };
    let pictures = message.files.iter().filter(|file| is_picture(&file.media_type));
    (text.to_owned(), pictures.cloned().collect())
}
