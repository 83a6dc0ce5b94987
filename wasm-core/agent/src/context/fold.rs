//! Decides when to shrink old results, and how far.
//!
//! Any edit forfeits the provider's cache from that point on, so folds are rare and in bulk.

use gannet_page::tokens;
use gannet_protocol::{
    call::Call,
    journal::{Fold, Intent, ModelInput, Outcome, Record},
};

use super::{Context, Preamble};
use crate::records::Records;

/// Past this, carrying stale results at cache prices costs more than rewriting the cache.
const STALE_TOKENS: usize = 18_000;
/// So it does past this, just as a new page arrives: that is not in the cache yet, so a fold rewrites next to nothing.
const STALE_TOKENS_AT_NEW_PAGE: usize = 6_000;
/// Before such a fold. A short task thus keeps all of its pages in view.
const FEWEST_STEPS: usize = 8;
const RECALLED_STEPS: usize = 8;
const SHORTEST_NOTE: usize = 12;

/// How the model's context is shared out.
#[derive(Debug, Clone, Copy)]
pub struct Room {
    pub context: usize,
}

impl Room {
    pub fn for_snapshot(self) -> usize {
        gannet_page::snapshot::SNAPSHOT_TOKENS.min(self.context / 6)
    }

    pub fn for_part(self) -> usize {
        gannet_page::reader::PART_TOKENS.min(self.context / 4)
    }

    /// The rest is for the reply, and for error in our estimates.
    fn for_prompt(self) -> usize {
        self.context - self.context / 5
    }

    fn for_recap(self) -> usize {
        self.context / 8
    }
}

pub fn current(records: &Records) -> Fold {
    let latest = records.iter().rev().find_map(|record| match record {
        Record::Fold(fold) => Some(fold.clone()),
        _ => None,
    });
    latest.unwrap_or_default()
}

pub fn covers(fold: &Fold, index: usize, for_model: &ModelInput) -> bool {
    index < if for_model.place.is_some() { fold.snapshots_before } else { fold.readings_before }
}

/// The mildest fold that makes room, if one is due. `spare` tokens are kept free for what follows.
pub fn due(preamble: &Preamble, records: &Records, room: Room, spare: usize) -> Option<Fold> {
    let current = current(records);
    let size = |fold: &Fold| Context::new(preamble, records, fold).tokens + tokens::estimate(&fold.recap);
    let replies: Vec<usize> = records
        .indexed()
        .filter(|(_, record)| matches!(record, Record::Reply { .. }))
        .map(|(index, _)| index)
        .collect();
    let latest = replies.last().copied().unwrap_or_default().max(records.answer_start());

    // Pages read for this answer are not stale: a summary needs all of their parts at once.
    let mut fold = Fold {
        snapshots_before: current.snapshots_before.max(latest),
        readings_before: current.readings_before.max(records.answer_start()),
        dropped_before: current.dropped_before,
        recap: recap(records, current.dropped_before, room),
    };
    let before = size(&current);
    if before <= room.for_prompt() {
        let steps = replies.iter().filter(|&&reply| reply > current.snapshots_before.max(records.answer_start()));
        let is_cheap = steps.count() >= FEWEST_STEPS && has_new_page(records, latest);
        let enough = if is_cheap { STALE_TOKENS_AT_NEW_PAGE } else { STALE_TOKENS };
        return (before.saturating_sub(size(&fold)) >= enough).then_some(fold);
    }

    // Leave room for a few more steps, or the next one would fold again.
    let target = (room.for_prompt() - room.context / 5).saturating_sub(spare);
    if size(&fold) > target {
        fold.readings_before = fold.readings_before.max(latest);
    }
    if size(&fold) > target {
        let dropping = |cut: usize| Fold { dropped_before: cut, recap: recap(records, cut, room), ..fold.clone() };
        let cuts: Vec<usize> = turn_starts(records).filter(|&cut| cut > fold.dropped_before && cut <= latest).collect();
        let enough = cuts.partition_point(|&cut| size(&dropping(cut)) > target);
        fold = cuts.get(enough).or(cuts.last()).map_or_else(|| fold.clone(), |&cut| dropping(cut));
    }
    if size(&fold) > room.for_prompt() {
        // Even the latest results are too much. Their lines tell the model to ask again.
        let end = records.indexed().next_back().map_or(0, |(index, _)| index + 1);
        (fold.snapshots_before, fold.readings_before) = (end, end);
    }
    (size(&fold) < before).then_some(fold)
}

/// Where the last two folds ended. What comes before that, the next fold will hardly change.
pub fn ends(records: &Records) -> Vec<usize> {
    let end = |record: &Record| if let Record::Fold(fold) = record { Some(fold.snapshots_before) } else { None };
    records.iter().rev().filter_map(end).take(2).collect()
}

fn has_new_page(records: &Records, since: usize) -> bool {
    records
        .since(since)
        .any(|record| matches!(record, Record::Outcome(Outcome { change: Some((old, new)), .. }) if old.url != new.url))
}

/// What the model has noted, oldest first.
pub fn scratchpad<'j>(records: &Records<'j>) -> impl DoubleEndedIterator<Item = &'j str> {
    records.iter().filter_map(|record| match record {
        Record::Intent(Intent { parsed: Some(Call::Note { text }), .. }) => Some(text.as_str()),
        _ => None,
    })
}

/// Where history can be cut without parting a call from its result, or an answer from its question.
fn turn_starts(records: &Records) -> impl Iterator<Item = usize> {
    let answer_start = records.answer_start();
    records.indexed().filter_map(move |(index, record)| match record {
        Record::Message(_) if index <= answer_start => Some(index),
        Record::Reply { .. } if index > answer_start => Some(index),
        _ => None,
    })
}

fn recap(records: &Records, dropped_before: usize, room: Room) -> String {
    let mut recap = String::from("[Older results were shortened to save room.");
    if dropped_before > 0 {
        let steps: Vec<String> = records
            .indexed()
            .filter_map(|(index, record)| match record {
                Record::Reply { reply, .. } if index < dropped_before => Some(&reply.calls),
                _ => None,
            })
            .flatten()
            .map(|call| tokens::clip(&format!("{} {}", call.name, call.arguments), 20).to_owned())
            .collect();
        let last = &steps[steps.len().saturating_sub(RECALLED_STEPS)..];
        recap += &format!(" The start of the conversation, with {} calls, was removed.", steps.len());
        if !last.is_empty() {
            recap += &format!(" The last of them: {}.", last.join("; "));
        }
    }
    recap.push(']');

    let notes: Vec<&str> = scratchpad(records).collect();
    // If they do not all fit, the longest are cut first, and none is lost whole.
    let size = |most: usize| notes.iter().map(|note| tokens::estimate(note).min(most)).sum::<usize>();
    let mut limits =
        std::iter::successors(Some(room.for_recap()), |&most| (most > SHORTEST_NOTE).then(|| most - most / 4));
    let most = limits.find(|&most| size(most) <= room.for_recap()).unwrap_or(SHORTEST_NOTE);
    if !notes.is_empty() {
        recap += "\nYour scratchpad:";
    }
    for note in notes {
        let kept = tokens::clip(note, most);
        recap += &format!("\n- {kept}{}", if kept.len() < note.len() { "… (cut to fit)" } else { "" });
    }
    recap
}
