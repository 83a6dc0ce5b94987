//! Lines up the fields of records as columns, and names them.

use std::collections::{HashMap, HashSet};

use super::{
    Record, Table,
    fields::{Field, Kind},
};

const MOST_COLUMNS: usize = 200;

struct Column {
    name: String,
    kind: Kind,
    texts: Vec<String>,
    links: Vec<String>,
}

/// Columns, each under its name.
type Named = Vec<(String, Vec<String>)>;

/// Addresses come last, where they push nothing out of view.
pub fn table(records: &[Record]) -> Table {
    let mut lined_up = line_up(records);
    name_title(&mut lined_up);
    let (mut texts, mut addresses, mut label) = (Named::new(), Named::new(), None);
    // A picture's link is the title's too, and is named after that.
    lined_up.sort_by_key(|column| column.kind == Kind::Picture);
    for column in lined_up {
        let (name, is_label) = (label.take().unwrap_or_else(|| column.title()), column.is_label());
        label = column.constant().filter(|_| is_label).and_then(|text| text.strip_suffix(':')).map(str::to_owned);
        if is_new(&column.links, &addresses) {
            addresses
                .push((if addresses.is_empty() { "Link".to_owned() } else { format!("{name} link") }, column.links));
        }
        if column.kind == Kind::Picture {
            addresses.push((name, column.texts));
        } else if !is_label && (column.kind == Kind::Cell || is_new(&column.texts, &texts)) {
            texts.push((name, column.texts));
        }
    }
    let columns = [texts, addresses].concat();
    let mut counts = HashMap::<&str, usize>::new();
    let numbered =
        columns.iter().map(|(name, _)| match *counts.entry(name).and_modify(|count| *count += 1).or_insert(1) {
            1 => name.clone(),
            count => format!("{name} {count}"),
        });
    let row = |index: usize| columns.iter().map(|(_, values)| values[index].clone()).collect();
    Table { columns: numbered.collect(), rows: (0..records.len()).map(row).collect() }
}

fn is_new(values: &[String], others: &Named) -> bool {
    let repeats = |known: &[String]| values.iter().zip(known).all(|(one, other)| one.is_empty() || one == other);
    values.iter().any(|value| !value.is_empty()) && !others.iter().any(|(_, known)| repeats(known))
}

/// A field that only some records have goes after the one that it follows there.
fn line_up(records: &[Record]) -> Vec<Column> {
    let lists = lists(records);
    let mut columns: Vec<(u64, Column)> = Vec::new();
    for (row, record) in records.iter().enumerate() {
        let mut after = 0;
        for field in record {
            let key = if lists.contains(&field.family) { field.family } else { field.place };
            let known = columns.iter().position(|(known, _)| *known == key);
            if known.is_none() && columns.len() == MOST_COLUMNS {
                continue;
            }
            let index = known.unwrap_or_else(|| {
                columns.insert(after, (key, Column::new(field, records.len())));
                after
            });
            columns[index].1.add(row, field);
            after = index + 1;
        }
    }
    columns.into_iter().map(|(_, column)| column).collect()
}

/// The families of which one record has more than another, as of tags or authors. They share a cell.
fn lists(records: &[Record]) -> HashSet<u64> {
    let mut lengths = HashMap::<u64, HashSet<usize>>::new();
    for record in records {
        for field in record {
            lengths
                .entry(field.family)
                .or_default()
                .insert(record.iter().filter(|it| it.family == field.family).count());
        }
    }
    let are_links = |family: u64| records.iter().flatten().filter(|it| it.family == family).all(|it| it.link.is_some());
    lengths
        .into_iter()
        .filter(|(family, it)| it.len() > 2 || (it.len() == 2 && are_links(*family)))
        .map(|it| it.0)
        .collect()
}

/// Where no heading says which field is the title, it is the link with the most words.
fn name_title(columns: &mut [Column]) {
    if columns.iter().all(|column| column.kind != Kind::Heading && column.name != "title") {
        let linked =
            columns.iter_mut().filter(|it| it.kind == Kind::Text && it.links.iter().any(|link| !link.is_empty()));
        let longest = linked.max_by_key(|column| column.texts.iter().map(String::len).sum::<usize>());
        longest.into_iter().filter(|column| column.name.is_empty()).for_each(|column| column.kind = Kind::Heading);
    }
}

impl Column {
    fn new(field: &Field, rows: usize) -> Self {
        let blank = vec![String::new(); rows];
        Self { name: field.name.clone(), kind: field.kind, texts: blank.clone(), links: blank }
    }

    fn add(&mut self, row: usize, field: &Field) {
        for (cell, value) in [(&mut self.texts[row], Some(&field.text)), (&mut self.links[row], field.link.as_ref())] {
            cell.extend(
                value
                    .into_iter()
                    .flat_map(|value| [if cell.is_empty() { "" } else { "; " }, value])
                    .collect::<Vec<_>>(),
            );
        }
    }

    fn constant(&self) -> Option<&str> {
        let mut texts = self.texts.iter().filter(|text| !text.is_empty());
        let first = texts.next()?;
        texts.all(|text| text == first).then_some(first)
    }

    /// The same words in every record, and no fact about it: "Price:", "by", "|", "Read more".
    fn is_label(&self) -> bool {
        let is_link = self.links.len() > 1 && self.links.iter().all(|link| !link.is_empty());
        let is_filler = |text: &str| {
            text.ends_with(':') || (text.len() <= 3 && !text.contains(|it: char| it.is_uppercase() || it.is_numeric()))
        };
        let is_mute = self.texts.iter().all(|text| !text.contains(char::is_alphanumeric) && !text.contains(['★', '✓']));
        match self.kind {
            Kind::Cell => self.name.is_empty() && self.constant().is_none() && is_mute,
            _ => is_mute || self.constant().is_some_and(|text| is_filler(text) || (is_link && self.name.is_empty())),
        }
    }

    fn title(&self) -> String {
        let is_sum = |text: &String| text.len() < 24 && text.contains(['$', '€', '£', '¥', '₽', '₹']);
        let name = match self.kind {
            Kind::Cell if !self.name.is_empty() => return self.name.clone(),
            Kind::Picture => "picture",
            Kind::Heading => "title",
            _ if !self.name.is_empty() => &self.name,
            _ if self.texts.iter().filter(|text| !text.is_empty()).all(is_sum) => "price",
            _ => "text",
        };
        name.chars().take(1).flat_map(char::to_uppercase).chain(name.chars().skip(1)).collect()
    }
}
