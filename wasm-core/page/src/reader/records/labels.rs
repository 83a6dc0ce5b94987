//! Puts a value under its label or its unit, wherever in its record the two stand.

use std::collections::{HashMap, HashSet};

use super::{
    Record,
    fields::{Field, Kind, TERM, digest},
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
    records.iter().flat_map(repeated).chain(families_of_one_term(records)).collect()
}

/// A glossary's terms differ, and a label is the same in each record.
fn families_of_one_term(records: &[Record]) -> impl Iterator<Item = u64> {
    let mut terms = HashMap::<u64, Vec<&str>>::new();
    for term in records.iter().flatten().filter(|field| field.name == TERM) {
        terms.entry(term.family).or_default().push(&term.text);
    }
    let is_one = |texts: &[&str]| texts.len() > 1 && texts.iter().all(|text| *text == texts[0]);
    terms.into_iter().filter(move |(_, texts)| is_one(texts)).map(|(family, _)| family)
}

/// The same for amounts that are made alike, such as "2 beds", "1 bath" and "50 m²".
pub fn place_by_units(mut records: Vec<Record>) -> Vec<Record> {
    // For each family, the units that each record has of it.
    let mut units = HashMap::<u64, HashMap<usize, Vec<Option<String>>>>::new();
    for (index, record) in records.iter().enumerate() {
        record.iter().for_each(|it| units.entry(it.family).or_default().entry(index).or_default().push(unit_of(it)));
    }
    units.retain(|_, by_record| {
        let has_each_once = |own: &Vec<Option<String>>| {
            HashSet::<_>::from_iter(own.iter().flatten()).len() == own.iter().flatten().count()
        };
        let longest = by_record.values().map(Vec::len).max().unwrap_or(0);
        let different = HashSet::<_>::from_iter(by_record.values().flatten().flatten()).len();
        by_record.values().all(has_each_once) && longest > 1 && (2..=longest + 1).contains(&different)
    });
    for record in &mut records {
        // Those with no unit, such as "Studio", keep their order among themselves.
        let mut counts = HashMap::<(u64, Option<String>), usize>::new();
        for field in record.iter_mut().filter(|field| units.contains_key(&field.family)) {
            let kind = (field.family, unit_of(field));
            let ordinal = *counts.entry(kind.clone()).and_modify(|count| *count += 1).or_default();
            move_to(field, digest((kind, ordinal)));
        }
    }
    records
}

fn unit_of(field: &Field) -> Option<String> {
    let unit = field.text.trim_start_matches(|it: char| it.is_ascii_digit() || ".,+ ".contains(it));
    let is_amount = field.kind == Kind::Text && field.text.starts_with(|it: char| it.is_ascii_digit());
    (is_amount && !unit.is_empty()).then(|| unit.trim_end_matches('s').to_lowercase())
}

fn move_to(field: &mut Field, place: u64) {
    (field.place, field.family) = (place, place);
}
