//! A journal as an interface shows it.
//!
//! Entries are applied one at a time, and each touches only the run under way. So neither an entry
//! nor a streamed word costs more in a long chat than in a short one.

use std::{
    collections::{BTreeMap, HashSet},
    mem,
    sync::Arc,
};

use gannet_llm::{Delta, Failure, Reply, Usage};
use gannet_page::Reading;

use crate::{
    call::Call,
    journal::{Answer, Card, Ending, Entry, Intent, Message, Outcome, Record, Source, Stored},
    routine::{Inputs, Job, Mark, RowEnd, Stuck},
};

#[derive(Debug, Default)]
pub struct Timeline {
    items: Vec<Item>,
    /// For each item, the index of the entry that made it.
    origins: Vec<usize>,
    applied: usize,
    /// The first item that the interface has not seen as it is now.
    changed: usize,
    /// By number, each with the index of the entry that retrieved it.
    sources: BTreeMap<usize, (usize, Source)>,
    /// The addresses that an answer may show as links.
    vouched: HashSet<String>,
    job: Option<Arc<Job>>,
    run: Run,
    status: Status,
    live: Live,
    total: Tally,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Item {
    /// `index` is its place in the journal, for "Edit" and "Retry".
    Message {
        index: usize,
        message: Message,
    },
    Page(Arc<Reading>),
    Reply {
        /// In the journal.
        index: usize,
        text: String,
        reasoning: String,
    },
    Step {
        intent: Box<Intent>,
        progress: Progress,
    },
    /// `index` is its place in the journal, by which an answer names it.
    Card {
        index: usize,
        card: Card,
        state: CardState,
    },
    Ending(Box<Summary>),
    PicturesRefused,
    /// The model takes over a routine.
    Repairing(Stuck),
    Repaired,
    /// With the row's inputs, and how many rows the job has.
    Row(RowEnd, Inputs, usize),
    Damaged,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Progress {
    Running,
    Finished(Box<Outcome>),
    /// The user denied its card.
    Denied,
    /// The run ended in the middle of this step.
    Unknown,
}

#[derive(Debug, Clone, PartialEq)]
pub enum CardState {
    Awaited,
    Given(Answer),
    Withdrawn,
}

/// How a run ended, and what belongs under its answer.
#[derive(Debug, Clone, PartialEq)]
pub struct Summary {
    /// In the journal.
    pub index: usize,
    pub ending: Ending,
    /// The model's last words.
    pub answer: String,
    pub sources: Vec<Source>,
    pub pictures: Vec<Stored>,
    pub spent: Tally,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Status {
    #[default]
    Finished,
    Running,
    /// Running, but a card waits for the user.
    Asking,
    /// It stopped short, and can be continued.
    Unfinished,
    /// The browser was closed in mid-run. It can be continued.
    Interrupted,
}

impl Status {
    pub fn is_running(self) -> bool {
        matches!(self, Self::Running | Self::Asking)
    }
}

/// The reply that is still coming.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Live {
    pub text: String,
    pub reasoning: String,
    /// The attempt that is about to be made, the milliseconds until then, and why.
    pub retry: Option<(u32, u64, Failure)>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Tally {
    pub tokens: u64,
    /// What the requests with a known price cost.
    pub dollars: f64,
    /// Some request had no known price, so `dollars` is not the whole cost.
    pub unpriced: bool,
}

/// What has gathered since the last ending.
#[derive(Debug, Default)]
struct Run {
    first_item: usize,
    answer: String,
    sources: Vec<Source>,
    pictures: Vec<Stored>,
    spent: Tally,
    /// What "Edit" or "Retry" took back, until a reply replaces it.
    taken: Taken,
}

#[derive(Debug, Default)]
struct Taken {
    items: Vec<Item>,
    origins: Vec<usize>,
    sources: Vec<(usize, (usize, Source))>,
}

impl Timeline {
    pub fn items(&self) -> &[Item] {
        &self.items
    }

    /// The index that the journal's next entry has.
    pub fn applied(&self) -> usize {
        self.applied
    }

    pub fn status(&self) -> Status {
        self.status
    }

    pub fn live(&self) -> &Live {
        &self.live
    }

    /// All that the chat has spent, also on answers that were taken back.
    pub fn total(&self) -> Tally {
        self.total
    }

    /// An answer can cite only what was retrieved `before` its own index.
    pub fn source(&self, number: usize, before: usize) -> Option<&Source> {
        self.sources.get(&number).filter(|(origin, _)| *origin < before).map(|(_, source)| source)
    }

    /// Whether the model had seen this address as it is, so that it cannot carry anything else that it has read.
    pub fn vouches_for(&self, address: &str) -> bool {
        self.vouched.contains(address) || self.sources.values().any(|(_, source)| source.url == address)
    }

    pub fn last_message(&self) -> Option<(usize, &Message)> {
        self.items.iter().rev().find_map(|item| match item {
            Item::Message { index, message } => Some((*index, message)),
            _ => None,
        })
    }

    /// The items from this index on may differ from what they were at the last call.
    pub fn take_changed(&mut self) -> usize {
        mem::replace(&mut self.changed, self.items.len())
    }

    pub fn apply(&mut self, entry: Entry) {
        if !self.status.is_running() && !matches!(entry.record, Record::Damaged) {
            self.status = Status::Running;
        }
        match entry.record {
            Record::Message(message) => {
                self.job = message.job.clone().or(self.job.take());
                self.push(Item::Message { index: self.applied, message });
            }
            Record::Page(reading) => self.push(Item::Page(reading.into())),
            Record::Briefing(for_model) => self.retrieved(&for_model.sources),
            Record::Reply { reply, .. } => self.reply(reply),
            Record::Intent(intent) => {
                if intent.parsed.as_ref().is_some_and(Call::acts) {
                    self.run.taken = Taken::default();
                }
                self.push(Item::Step { intent: intent.into(), progress: Progress::Running });
            }
            Record::Outcome(outcome) => self.outcome(outcome),
            Record::Card(card) => {
                self.status = Status::Asking;
                self.push(Item::Card { index: self.applied, card, state: CardState::Awaited });
            }
            Record::Answer(answer) => self.answer(answer),
            Record::Rewind(to) => self.rewind(to),
            Record::Vouched(addresses) => self.vouched.extend(addresses),
            Record::PicturesRefused => self.push(Item::PicturesRefused),
            Record::Mark(Mark::Repairing(_, stuck)) => self.push(Item::Repairing(stuck)),
            Record::Mark(Mark::Repaired(_)) => self.push(Item::Repaired),
            Record::Mark(Mark::Row(end)) => {
                let rows = self.job.as_ref().map_or(&[][..], |job| &job.rows);
                self.push(Item::Row(end.clone(), rows.get(end.row).cloned().unwrap_or_default(), rows.len()));
            }
            Record::Fold(_) | Record::Mark(Mark::Recording(_) | Mark::Step { .. } | Mark::Before { .. }) => {}
            Record::Resumed | Record::Restarted => self.abandon_open_items(),
            Record::Ended(ending) => self.end(ending),
            Record::Damaged => self.push(Item::Damaged),
        }
        self.applied += 1;
    }

    pub fn stream(&mut self, delta: Delta) {
        self.live.retry = None;
        match delta {
            Delta::Text(text) => self.live.text.push_str(&text),
            Delta::Reasoning(text) => self.live.reasoning.push_str(&text),
            Delta::Retrying { attempt, wait_ms, cause } => {
                self.live = Live { retry: Some((attempt, wait_ms, cause)), ..Live::default() };
            }
        }
    }

    /// Nobody runs this chat, whatever its journal suggests.
    pub fn interrupt(&mut self) {
        if self.status.is_running() {
            self.abandon_open_items();
            self.status = Status::Interrupted;
        }
    }

    fn push(&mut self, item: Item) {
        self.items.push(item);
        self.origins.push(self.applied);
    }

    fn reply(&mut self, reply: Reply) {
        self.live = Live::default();
        if reply.calls.is_empty() {
            self.run.taken = Taken::default();
        }
        self.spend(reply.usage, reply.cost);
        self.say(reply.text, reply.reasoning);
    }

    fn say(&mut self, text: String, reasoning: String) {
        if !text.trim().is_empty() {
            self.run.answer.clone_from(&text);
        } else if reasoning.trim().is_empty() {
            return;
        }
        self.push(Item::Reply { index: self.applied, text, reasoning });
    }

    fn outcome(&mut self, outcome: Outcome) {
        self.retrieved(&outcome.for_model.sources);
        self.run.pictures.extend(outcome.picture.clone());
        if let Some(spent) = outcome.spent {
            self.spend(spent.usage, spent.cost);
        }
        let is_its_step = |item: &Item| matches!(item, Item::Step { intent, .. } if intent.call == outcome.call);
        let is_denial = |item: &Item| matches!(item, Item::Card { state: CardState::Given(Answer::Deny), .. });
        let mut since_step = self.items[self.run.first_item..].iter().rev().take_while(|item| !is_its_step(item));
        let denied = outcome.error.is_some() && outcome.problem.is_none() && since_step.any(is_denial);
        if let Some(Item::Step { progress: progress @ Progress::Running, .. }) = self.revise(is_its_step) {
            *progress = if denied { Progress::Denied } else { Progress::Finished(Box::new(outcome)) };
        }
    }

    fn answer(&mut self, answer: Answer) {
        self.status = Status::Running;
        if let Some(Item::Card { state, .. }) = self.revise(|item| matches!(item, Item::Card { .. })) {
            *state = CardState::Given(answer);
        }
    }

    /// The run's latest item of some kind, to be changed.
    fn revise(&mut self, wanted: impl Fn(&Item) -> bool) -> Option<&mut Item> {
        let at = self.run.first_item + self.items[self.run.first_item..].iter().rposition(wanted)?;
        self.changed = self.changed.min(at);
        self.items.get_mut(at)
    }

    fn retrieved(&mut self, sources: &[Source]) {
        for source in sources {
            self.sources.entry(source.number).or_insert_with(|| (self.applied, source.clone()));
            if self.run.sources.iter().all(|known| known.number != source.number) {
                self.run.sources.push(source.clone());
            }
        }
    }

    fn spend(&mut self, usage: Usage, cost: Option<f64>) {
        let counts = [usage.input, usage.cache_read, usage.cache_write, usage.output];
        for tally in [&mut self.run.spent, &mut self.total] {
            tally.tokens = counts.into_iter().fold(tally.tokens, u64::saturating_add);
            tally.dollars += cost.unwrap_or_default();
            tally.unpriced |= cost.is_none();
        }
    }

    fn rewind(&mut self, to: usize) {
        let kept = self.origins.partition_point(|&origin| origin < to);
        let sources = self.sources.extract_if(.., |_, (origin, _)| *origin >= to).collect();
        let taken = Taken { items: self.items.split_off(kept), origins: self.origins.split_off(kept), sources };
        self.changed = self.changed.min(kept);
        self.run = Run { first_item: kept, taken, ..Run::default() };
    }

    fn put_back(&mut self) {
        let (Taken { items, origins, sources }, at) = (mem::take(&mut self.run.taken), self.run.first_item);
        if !items.is_empty() {
            (self.changed, self.run.first_item) = (self.changed.min(at), at + items.len());
            self.items.splice(at..at, items);
            self.origins.splice(at..at, origins);
            self.sources.extend(sources);
        }
    }

    fn end(&mut self, ending: Ending) {
        // A run that the rewind has cut in two is ended before the new message comes.
        let has_begun = self.items.len() > self.run.first_item;
        if ending.is_abrupt() && has_begun {
            self.put_back();
        }
        // What had streamed when the run was cut short stays on screen, though no journal has it.
        let Live { text, reasoning, .. } = mem::take(&mut self.live);
        self.say(text, reasoning);
        if let Ending::Done { answer, .. } | Ending::OutOfBudget { found: answer, .. } = &ending
            && *answer != self.run.answer
        {
            self.say(answer.clone(), String::new());
        }
        self.abandon_open_items();
        self.status = match ending {
            Ending::Answered | Ending::PageShown | Ending::Done { .. } | Ending::Refused => Status::Finished,
            Ending::Replayed { done, rows } if done < rows => Status::Unfinished,
            Ending::Replayed { .. } | Ending::Watched { .. } => Status::Finished,
            Ending::OutOfBudget { .. } | Ending::CutOff | Ending::Paused | Ending::Stopped | Ending::Failed(_) => {
                Status::Unfinished
            }
        };
        let next = Run { first_item: self.items.len() + 1, ..Run::default() };
        let next = if has_begun { next } else { Run { taken: mem::take(&mut self.run.taken), ..next } };
        let Run { answer, sources, pictures, spent, .. } = mem::replace(&mut self.run, next);
        self.push(Item::Ending(Box::new(Summary { index: self.applied, ending, answer, sources, pictures, spent })));
    }

    fn abandon_open_items(&mut self) {
        for (at, item) in self.items.iter_mut().enumerate().skip(self.run.first_item) {
            match item {
                Item::Step { progress: progress @ Progress::Running, .. } => *progress = Progress::Unknown,
                Item::Card { state: state @ CardState::Awaited, .. } => *state = CardState::Withdrawn,
                _ => continue,
            }
            self.changed = self.changed.min(at);
        }
        self.status = Status::Running;
    }
}

#[cfg(test)]
mod tests;
