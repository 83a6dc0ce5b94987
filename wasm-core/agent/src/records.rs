//! A journal as the context, the policy and the tools read it: without what was rewound.

use gannet_protocol::{
    journal::{Answer, Entry, Message, Record, Source, standing},
    routine::Mark,
};

/// The records that stand, with their indexes in the journal.
pub struct Records<'j>(Vec<(usize, &'j Record)>);

impl<'j> Records<'j> {
    pub fn of(entries: &'j [Entry]) -> Self {
        Self(standing(entries).into_iter().map(|(index, entry)| (index, &entry.record)).collect())
    }

    pub fn indexed(&self) -> impl DoubleEndedIterator<Item = (usize, &'j Record)> {
        self.0.iter().copied()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &'j Record> {
        self.indexed().map(|(_, record)| record)
    }

    pub fn indexed_since(&self, start: usize) -> impl DoubleEndedIterator<Item = (usize, &'j Record)> {
        self.0[self.0.partition_point(|&(index, _)| index < start)..].iter().copied()
    }

    pub fn since(&self, start: usize) -> impl DoubleEndedIterator<Item = &'j Record> {
        self.indexed_since(start).map(|(_, record)| record)
    }

    pub fn messages(&self) -> impl DoubleEndedIterator<Item = &'j Message> {
        self.iter().filter_map(|record| match record {
            Record::Message(message) => Some(message),
            _ => None,
        })
    }

    pub fn sources(&self) -> impl Iterator<Item = &'j Source> {
        self.iter().filter_map(Record::for_model).flat_map(|input| &input.sources)
    }

    /// The message that the latest answer is to. Later ones only steer, and "Continue" goes on.
    pub fn request(&self) -> Option<(usize, &'j Message)> {
        let mut request = None;
        let mut idle = true;
        for (index, record) in self.indexed() {
            match record {
                Record::Message(message) if idle => (request, idle) = (Some((index, message)), false),
                Record::Resumed => idle = false,
                Record::Ended(_) => idle = true,
                _ => {}
            }
        }
        request
    }

    /// Where the latest answer starts.
    pub fn answer_start(&self) -> usize {
        self.request().map_or(0, |(index, _)| index)
    }

    /// Where the latest task starts, or another program's recording.
    pub fn task_start(&self) -> usize {
        let recording = self.indexed().rev().find(|(_, record)| matches!(record, Record::Mark(Mark::Recording(_))));
        self.answer_start().max(recording.map_or(0, |(index, _)| index))
    }

    /// What has been asked for since this index, a line for each message and answer. For a routine, its row's values.
    pub fn asked_since(&self, start: usize) -> String {
        let (mut asked, mut job) = (Vec::new(), None);
        for record in self.since(start) {
            match record {
                Record::Message(Message { job: Some(own), .. }) => job = Some(own),
                Record::Message(Message { text, .. })
                | Record::Answer(Answer::Text(text))
                | Record::Mark(Mark::Recording(text)) => asked.push(text.clone()),
                Record::Mark(Mark::Repairing(row, _)) => {
                    let values = job.and_then(|job| job.rows.get(*row)).into_iter().flat_map(|row| row.values());
                    asked = values.map(|value| format!("Use \"{value}\"")).collect();
                }
                _ => {}
            }
        }
        asked.join("\n")
    }

    /// Where the user last set the agent going. A budget counts from there.
    pub fn run_start(&self) -> usize {
        let resumed = self.indexed().rev().find(|(_, record)| matches!(record, Record::Resumed));
        self.answer_start().max(resumed.map_or(0, |(index, _)| index))
    }

    /// Whether the last run never ended, because its engine or the browser was stopped.
    pub fn is_interrupted(&self) -> bool {
        self.iter().next_back().is_some_and(|record| !matches!(record, Record::Ended(_)))
    }
}
