//! Lines up the fields of records as columns, and names them.

use std::collections::{HashMap, HashSet};

use super::{
    Record, Table,
    fields::{self, Field, Kind},
    labels, sections,
};

pub const MOST_COLUMNS: usize = 200;
const UNNAMED: &str = "Text";
/// Nameless fields that fewer than one in so many records have share a column.
const RARE: usize = 4;
const OTHER_SUMS: [(&str, &str); 3] = [
    ("Saving", "save off discount spare sparen ahorra"),
    ("Old price", "was rrp msrp uvp statt antes"),
    ("Delivery", "delivery shipping postage versand livraison"),
];

struct Column {
    name: String,
    kind: Kind,
    texts: Vec<String>,
    links: Vec<String>,
}

/// Columns, each under its name.
type Named = Vec<(String, Vec<String>)>;

/// What every record has comes first, and addresses last, where they push nothing out of view.
pub fn table(records: &[Record]) -> Table {
    let mut records = labels::place_by_units(labels::place_by_labels(records));
    sections::drop_needless(&mut records);
    let mut lined_up = line_up(&records);
    name_columns(&mut lined_up);
    name_other_sums(&mut lined_up);
    let mut lined_up = merged(lined_up);
    lined_up.sort_by_key(|column| match column.kind {
        Kind::Cell | Kind::Heading => 0,
        Kind::Text => 1 + usize::from(2 * column.filled() <= records.len()),
        Kind::Picture => 3,
    });
    let (mut texts, mut addresses, mut rare) = (Named::new(), Named::new(), Column::blank(records.len()));
    for column in lined_up {
        if column.kind == Kind::Text && column.name == UNNAMED && RARE * column.filled() < records.len() {
            rare.take_in(column);
            continue;
        }
        let is_wanted = !column.is_label() && (column.kind == Kind::Cell || is_new(&column.texts, &texts));
        if is_new(&column.links, &addresses) {
            let name = if addresses.is_empty() { "Link".to_owned() } else { format!("{} link", column.name) };
            addresses.push((name, column.links));
        }
        if is_wanted {
            (if column.kind == Kind::Picture { &mut addresses } else { &mut texts }).push((column.name, column.texts));
        }
    }
    texts.extend(is_new(&rare.texts, &texts).then(|| ("Other".to_owned(), rare.texts)));
    addresses.extend(is_new(&rare.links, &addresses).then(|| ("Other links".to_owned(), rare.links)));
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
                columns.insert(
                    after,
                    (key, Column { name: field.name.clone(), kind: field.kind, ..Column::blank(records.len()) }),
                );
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

/// By a label before it, by its markup, or by what it holds.
fn name_columns(columns: &mut [Column]) {
    let merit = |column: &Column| {
        let is_linked = column.links.iter().any(|link| !link.is_empty()) && column.constant().is_none();
        let is_marked = column.kind == Kind::Heading || matches!(&*column.name, "title" | "name");
        let size: usize = column.texts.iter().map(|text| text.len().min(60)).sum();
        (matches!(column.kind, Kind::Heading | Kind::Text) && (is_marked || is_linked))
            .then_some(size * (1 + 2 * usize::from(is_marked)))
    };
    let title =
        (0..columns.len()).rev().filter_map(|index| Some((index, merit(&columns[index])?))).max_by_key(|it| it.1);
    let mut label = None;
    for (index, column) in columns.iter_mut().enumerate() {
        let is_title = title.is_some_and(|title| title.0 == index);
        let own = if is_title { "Title".to_owned() } else { column.own_name() };
        column.name = label.take().filter(|_| !is_title).unwrap_or(own);
        if matches!(column.kind, Kind::Heading | Kind::Text) {
            column.kind = if is_title { Kind::Heading } else { Kind::Text };
            label = column.constant().and_then(|text| text.strip_suffix(':')).map(str::to_owned);
        }
    }
}

/// "Save £5" and "RRP £90" are not the price, where another column is.
fn name_other_sums(columns: &mut [Column]) {
    let sums = Vec::from_iter(columns.iter_mut().filter(|it| it.kind == Kind::Text && it.name == "Price"));
    if sums.iter().any(|column| column.other_sum().is_none()) {
        for column in sums {
            column.name = column.other_sum().unwrap_or("Price").to_owned();
        }
    }
}

/// Joins columns of one name that no record has both of, as a sale's price stands in the usual one's place.
fn merged(columns: Vec<Column>) -> Vec<Column> {
    let mut kept: Vec<Column> = Vec::new();
    for column in columns {
        let is_alternative = |other: &&mut Column| {
            let are_apart =
                other.texts.iter().zip(&column.texts).all(|(one, other)| one.is_empty() || other.is_empty());
            (&other.name, other.kind) == (&column.name, Kind::Text) && column.name != UNNAMED && are_apart
        };
        match kept.iter_mut().find(is_alternative) {
            Some(other) => other.take_in(column),
            None => kept.push(column),
        }
    }
    kept
}

fn append(cell: &mut String, value: &str) {
    cell.extend([if cell.is_empty() || value.is_empty() { "" } else { "; " }, value]);
}

impl Column {
    fn blank(rows: usize) -> Self {
        let blank = vec![String::new(); rows];
        Self { name: String::new(), kind: Kind::Text, texts: blank.clone(), links: blank }
    }

    fn add(&mut self, row: usize, field: &Field) {
        append(&mut self.texts[row], &field.text);
        append(&mut self.links[row], field.link.as_deref().unwrap_or_default());
    }

    fn take_in(&mut self, other: Self) {
        let texts = self.texts.iter_mut().zip(&other.texts).filter(|_| !other.is_label());
        texts.chain(self.links.iter_mut().zip(&other.links)).for_each(|(cell, value)| append(cell, value));
    }

    fn filled(&self) -> usize {
        self.texts.iter().filter(|text| !text.is_empty()).count()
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
            Kind::Cell => self.name == UNNAMED && is_mute,
            _ => is_mute || self.constant().is_some_and(|text| is_filler(text) || (is_link && self.name == UNNAMED)),
        }
    }

    /// What all of its texts call their sums.
    fn other_sum(&self) -> Option<&'static str> {
        let says = |text: &str, words: &str| {
            text.split(|it: char| !it.is_alphabetic())
                .any(|own| words.split(' ').any(|it| it.eq_ignore_ascii_case(own)))
        };
        let all_say = |words| self.texts.iter().all(|text| text.is_empty() || says(text, words));
        OTHER_SUMS.into_iter().find(|(_, words)| all_say(words)).map(|(name, _)| name)
    }

    fn own_name(&self) -> String {
        let sums = self.texts.iter().filter(|text| fields::is_sum(text)).count();
        let is_numeric = self.texts.iter().any(|text| text.contains(char::is_numeric));
        let name = match (self.kind, &*self.name) {
            (Kind::Cell, "") => UNNAMED,
            (Kind::Cell, name) => return name.to_owned(),
            (Kind::Picture, _) => "picture",
            (_, fields::OLD_PRICE) => fields::OLD_PRICE,
            _ if 2 * sums > self.filled() => "price",
            (_, "price") if is_numeric => "price",
            (_, "" | "title" | "price") => UNNAMED,
            (_, name) => name,
        };
        name.chars().take(1).flat_map(char::to_uppercase).chain(name.chars().skip(1)).collect()
    }
}
