//! How far a job has come, as its journal tells it.

use std::{collections::BTreeMap, sync::Arc};

use gannet_protocol::{
    journal::{Answer, Card, Record},
    routine::{Approval, Inputs, Job, Kind, Mark, Routine, RowEnd, Stuck, Why},
};

use crate::records::Records;

pub struct Progress {
    pub job: Arc<Job>,
    /// With any repairs.
    pub routine: Routine,
    pub ends: BTreeMap<usize, RowEnd>,
    /// The row that was worked on last, unless it was done.
    pub open: Option<Open>,
    /// What the user has allowed at the routine's own steps, as the cards had it, with the row's number.
    pub allowed: Vec<(usize, Approval)>,
}

#[derive(Debug, Clone, Default)]
pub struct Open {
    pub row: usize,
    pub step: usize,
    /// That step was carried out, or may have been.
    pub has_acted: bool,
    pub has_effects: bool,
    /// Where in the journal the model took over, and why.
    pub repair: Option<(usize, Stuck)>,
}

impl Progress {
    /// Of the chat's latest job.
    pub fn of(records: &Records) -> Option<Self> {
        let (start, job) = records.indexed().rev().find_map(|(index, record)| match record {
            Record::Message(message) => Some((index, message.job.clone()?)),
            _ => None,
        })?;
        let ends = job.settled.iter().map(|end| (end.row, end.clone())).collect();
        let mut progress = Self { routine: job.routine.clone(), job, ends, open: None, allowed: Vec::new() };
        let mut card = None;
        for (index, record) in records.indexed_since(start) {
            match record {
                Record::Mark(mark) => progress.note(index, mark),
                Record::Card(asked) => card = Some(asked),
                Record::Answer(answer) => progress.note_answer(card.take(), answer),
                _ => {}
            }
        }
        // A step whose card was never answered did not happen.
        if let Some(open) = progress.open.as_mut().filter(|open| open.repair.is_none()) {
            open.has_acted &= !card.is_some_and(comes_before_acting);
            open.has_effects |=
                open.has_acted && progress.routine.steps.get(open.step).is_some_and(|it| it.kind >= Kind::Acts);
        }
        Some(progress)
    }

    pub fn done(&self) -> usize {
        self.ends.values().filter(|end| end.result.is_ok()).count()
    }

    /// How the open row ends if its tab is gone.
    pub fn cut_short(&self) -> Option<RowEnd> {
        let Open { row, step, has_acted, has_effects, .. } = self.open.clone()?;
        let action = self.routine.steps.get(step).map(|it| format!("{} {}", it.tool, it.subject())).unwrap_or_default();
        let stuck = Stuck { step: Some(step), action, why: Why::Interrupted, has_acted, has_effects };
        Some(self.ends.get(&row).cloned().unwrap_or(RowEnd { row, result: Err(stuck) }))
    }

    /// Those of `rows` that this job has dealt with, if it has left any undone. They are known by their values.
    pub fn settled_among(&self, rows: &[Inputs]) -> Vec<RowEnd> {
        if self.done() == self.job.rows.len() {
            return Vec::new();
        }
        let open = self.cut_short().filter(|end| !self.ends.contains_key(&end.row));
        let mut ends: Vec<RowEnd> = self.ends.values().cloned().chain(open).filter(RowEnd::is_settled).collect();
        let is_same = |one: &Inputs, other: &Inputs| {
            one.iter().all(|(name, value)| self.routine.secrets.contains(name) || other.get(name) == Some(value))
        };
        let claim = |(row, inputs): (usize, &Inputs)| {
            let at = ends.iter().position(|end| self.job.rows.get(end.row).is_some_and(|old| is_same(old, inputs)))?;
            Some(RowEnd { row, ..ends.remove(at) })
        };
        rows.iter().enumerate().filter_map(claim).collect()
    }

    fn note(&mut self, index: usize, mark: &Mark) {
        match mark {
            Mark::Step { row, step } | Mark::Before { row, step } => {
                let last = self.open.take().filter(|open| open.row == *row);
                let is_lasting = |last: &Open| {
                    last.has_acted && self.routine.steps.get(last.step).is_some_and(|it| it.kind >= Kind::Acts)
                };
                let has_effects =
                    last.is_some_and(|last| last.has_effects || (last.step != *step && is_lasting(&last)));
                self.ends.remove(row);
                let has_acted = matches!(mark, Mark::Step { .. });
                self.open = Some(Open { row: *row, step: *step, has_acted, has_effects, repair: None });
            }
            Mark::Repairing(row, stuck) => {
                let (step, repair) = (stuck.step.unwrap_or(0), Some((index, stuck.clone())));
                self.ends.remove(row);
                self.open = Some(Open { row: *row, step, has_acted: stuck.has_acted, has_effects: true, repair });
            }
            Mark::Repaired(routine) => self.routine = (**routine).clone(),
            Mark::Row(end) => {
                let repair = self.open.take().filter(|open| open.row == end.row).and_then(|open| open.repair);
                let Stuck { step, has_acted, has_effects, .. } = match &end.result {
                    Ok(_) => return drop(self.ends.insert(end.row, end.clone())),
                    Err(stuck) => stuck.clone(),
                };
                self.open = step.map(|step| Open { row: end.row, step, has_acted, has_effects, repair });
                self.ends.insert(end.row, end.clone());
            }
            Mark::Recording(_) => {}
        }
    }

    fn note_answer(&mut self, card: Option<&Card>, answer: &Answer) {
        let Some((open, card)) = self.open.as_mut().filter(|open| open.repair.is_none()).zip(card) else { return };
        match answer {
            Answer::Deny | Answer::Text(_) => open.has_acted &= !comes_before_acting(card),
            _ => self.allowed.push((open.row, Approval { step: open.step, card: card.clone() })),
        }
    }
}

/// A card for a site, or for an address, may be about where the action has led.
fn comes_before_acting(card: &Card) -> bool {
    matches!(card, Card::Consequence { .. } | Card::Publish { .. } | Card::Secret { .. })
}
