//! Finds a page's repeated records, such as products, results or rows, and gives them as a table.

mod columns;
mod fields;
mod gathering;
mod grid;
mod groups;
mod onward;

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use url::Url;

use self::fields::{Field, Kind};
pub use self::gathering::{Gathering, MOST_PAGES, MOST_ROWS, Next};
use super::blocks::{Survey, role};
use crate::document::{Document, Node};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Table {
    pub columns: Vec<String>,
    /// Each as long as `columns`.
    pub rows: Vec<Vec<String>>,
}

/// One page of a list.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Listing {
    pub url: Option<Url>,
    records: Vec<Record>,
    next: Option<Url>,
    /// The label of a button that brings more.
    more: Option<String>,
}

/// The fields that most records of a list have, by which its other pages are known. Any list has the default.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Shape(Vec<u64>);

type Record = Vec<Field>;

/// Elements that may be a list.
struct Candidate<'d> {
    first: Node<'d>,
    /// The index just past the last.
    end: usize,
    records: Vec<Record>,
}

const FEWEST_RECORDS: usize = 2;
/// More text than this in a record speaks no more for its list.
const TELLING_SIZE: usize = 300;

impl Listing {
    /// The page's main list of this shape.
    pub fn of(document: &Document, shape: &Shape) -> Option<Self> {
        let survey = Survey::of(document);
        let fewest = if shape.0.is_empty() { FEWEST_RECORDS } else { 1 };
        let grids = grid::candidates(&survey);
        let groups = groups::candidates(&survey, &grids, fewest);
        let fitting =
            grids.into_iter().chain(groups).filter(|it| it.records.len() >= fewest && shape.fits(&it.records));
        let (_, best) =
            fitting.map(|it| (it.merit(), it)).filter(|(merit, _)| *merit > 0.0).max_by(|a, b| a.0.total_cmp(&b.0))?;
        let (next, more) = onward::from(&survey, best.first.index()..best.end);
        Some(Self { url: document.url.clone(), records: best.records, next, more })
    }
}

impl Table {
    /// The header, and then the rows.
    pub fn lines(&self) -> impl Iterator<Item = &Vec<String>> {
        std::iter::once(&self.columns).chain(&self.rows)
    }
}

impl Shape {
    fn of(records: &[Record]) -> Self {
        let mut counts = HashMap::<u64, usize>::new();
        records.iter().flatten().for_each(|field| *counts.entry(field.place).or_default() += 1);
        Self(counts.into_iter().filter(|(_, count)| 2 * count > records.len()).map(|(place, _)| place).collect())
    }

    fn fits(&self, records: &[Record]) -> bool {
        let other = Self::of(records);
        3 * self.0.iter().filter(|place| other.0.contains(place)).count() >= 2 * self.0.len()
    }
}

impl Candidate<'_> {
    /// A list is many records, of several fields that differ from record to record, outside the page's frame.
    fn merit(&self) -> f64 {
        let mut places = Shape::of(&self.records).0;
        places.retain(|place| {
            let mut texts =
                self.records.iter().flatten().filter(|field| field.place == *place).map(|field| &field.text);
            let first = texts.next();
            self.records.len() == 1 || texts.any(|text| Some(text) != first)
        });
        let size_of = |record: &Record| {
            let common = record.iter().filter(|field| places.contains(&field.place));
            common.map(Field::size).sum::<usize>().min(TELLING_SIZE)
        };
        let size = self.records.iter().map(size_of).sum::<usize>() as f64;
        let has_links = 2 * self.records.iter().filter(|it| it.iter().any(|field| field.link.is_some())).count()
            > self.records.len();
        let is_doubled = |record: &&Record| {
            let texts = || record.iter().filter(|field| field.kind != Kind::Picture);
            let has_twin = |one: &Field| texts().filter(|other| other.family == one.family).count() > 1;
            texts().all(has_twin) && texts().any(|field| field.family != record[record.len() - 1].family)
        };
        let breadth = match places.len() {
            // The rows of a grid of cards.
            _ if 2 * self.records.iter().filter(is_doubled).count() >= self.records.len() => 0.2,
            // A menu, or the paragraphs of an article.
            1 => 0.1,
            fields => (fields.min(4) as f64).sqrt(),
        };
        let place = if self.first.ancestors().any(is_frame) { 0.01 } else { 1.0 };
        size * (self.records.len().min(100) as f64).sqrt() * breadth * place * if has_links { 1.5 } else { 1.0 }
    }
}

fn is_frame(node: Node) -> bool {
    let is_named =
        |class: &str| ["menu", "footer", "sidebar", "navigation", "navbar", "facets", "filters"].contains(&class);
    matches!(node.tag_name(), "nav" | "aside" | "footer" | "header")
        || matches!(role(node), "navigation" | "menu" | "complementary" | "contentinfo" | "banner" | "dialog")
        || (!matches!(node.tag_name(), "body" | "html") && node.classes().any(is_named))
}
