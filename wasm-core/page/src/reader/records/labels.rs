//! Puts a value under its label, wherever in its record the two stand.

use std::collections::HashSet;

use super::{
    Record,
    fields::{Field, digest},
};

/// A record that lacks one of several labelled values would otherwise have the rest in the wrong columns.
pub fn place_by_labels(records: &[Record]) -> Vec<Record> {
    let families = families_of_labels(records);
    let is_label = |field: &Field| field.is_label() && families.contains(&field.family);
    let place = |record: &Record| {
        let mut record = record.clone();
        for run in record.chunk_by_mut(|_, next| !is_label(next)) {
            let [label, values @ ..] = run else { continue };
            if !is_label(label) {
                continue;
            }
            label.text = format!("{}:", label.text.trim_end_matches([':', ' ']));
            move_to(label, digest(&label.text));
            let family = values.first().map(|first| first.family);
            for value in values.iter_mut().take_while(|value| Some(value.family) == family) {
                move_to(value, digest(label.place));
            }
        }
        record
    };
    records.iter().map(place).collect()
}

/// Those of which some record has several. A name before each message is no label.
fn families_of_labels(records: &[Record]) -> HashSet<u64> {
    let repeated = |record: &Record| {
        let mut seen = HashSet::new();
        Vec::from_iter(record.iter().filter(|it| it.is_label() && !seen.insert(it.family)).map(|it| it.family))
    };
    records.iter().flat_map(repeated).collect()
}

fn move_to(field: &mut Field, place: u64) {
    (field.place, field.family) = (place, place);
}
