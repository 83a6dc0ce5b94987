//! Finds a page's repeated records, such as products, results or rows, and gives them as a table.

mod columns;
mod fields;
mod gathering;
mod grid;
mod groups;
mod labels;
mod onward;
mod sections;

use std::{collections::HashMap, ops::Range};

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
    /// The nodes of each record.
    extents: Vec<Range<usize>>,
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
        let fitting = grid::joined(grids)
            .into_iter()
            .chain(groups)
            .filter(|it| it.records.len() >= fewest && shape.fits(&it.records))
            .filter(|it| !it.first.ancestors().any(is_remark));
        // The menu is no stand-in for a list that is in a frame.
        let is_incomplete = super::lacks_own_frames(document);
        let fitting = fitting.filter(|it| !(is_incomplete && it.first.ancestors().any(is_frame)));
        let (_, mut best) =
            fitting.map(|it| (it.merit(), it)).filter(|(merit, _)| *merit > 0.0).max_by(|a, b| a.0.total_cmp(&b.0))?;
        sections::name_groups(&mut best, &survey);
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
        let fields = records.iter().flatten().filter(|field| field.place != sections::PLACE);
        fields.for_each(|field| *counts.entry(field.place).or_default() += 1);
        Self(counts.into_iter().filter(|(_, count)| 2 * count > records.len()).map(|(place, _)| place).collect())
    }

    fn fits(&self, records: &[Record]) -> bool {
        let other = Self::of(records);
        3 * self.0.iter().filter(|place| other.0.contains(place)).count() >= 2 * self.0.len()
    }
}

impl Candidate<'_> {
    /// A list is many records that are made alike, of several fields that differ, outside the page's frame.
    fn merit(&self) -> f64 {
        let (count, places) = (self.records.len(), self.telling_places());
        let is_telling = |field: &&Field| places.contains(&field.place);
        let size_of =
            |record: &Record| record.iter().filter(is_telling).map(Field::size).sum::<usize>().min(TELLING_SIZE);
        let size = self.records.iter().map(size_of).sum::<usize>() as f64;
        let fields = || self.records.iter().flatten();
        let likeness = fields().filter(is_telling).count() as f64 / fields().count().max(1) as f64;

        let most_have =
            |test: fn(&Field) -> bool| 2 * self.records.iter().filter(|it| it.iter().any(test)).count() > count;
        let has_links = most_have(|field| field.link.is_some());
        let is_within = |tag: &str| self.first.ancestors().any(|outer| outer.tag_name() == tag);
        let breadth = match places.len() {
            // The site's menu.
            1 if is_within("nav") && !is_within("main") => 0.0,
            _ if 2 * self.records.iter().filter(|record| is_several(record)).count() >= count => 0.2,
            1 if count > 2 && (has_links || matches!(self.first.tag_name(), "li" | "table")) => 0.1,
            // The paragraphs of an article.
            1 if count > 1 => 0.0,
            fields => (fields.min(4) as f64).sqrt(),
        };
        let signs = [
            (has_links, 1.5),
            (most_have(Field::is_sum), 2.0),
            (most_have(|field| field.kind == Kind::Picture), 1.3),
            (self.first.ancestors().any(is_frame), 0.01),
        ];
        let weight: f64 = signs.into_iter().filter(|(holds, _)| *holds).map(|(_, weight)| weight).product();
        size * (count.min(100) as f64 * likeness).sqrt() * breadth * weight
    }

    /// Those that most records have, and not all with the same words.
    fn telling_places(&self) -> Vec<u64> {
        let varies = |place: &u64| {
            let mut texts =
                self.records.iter().flatten().filter(|field| field.place == *place).map(|field| &field.text);
            let first = texts.next();
            self.records.len() == 1 || texts.any(|text| Some(text) != first)
        };
        Shape::of(&self.records).0.into_iter().filter(varies).collect()
    }
}

/// As a row of a grid of cards is.
fn is_several(record: &Record) -> bool {
    let texts = || record.iter().filter(|field| field.kind != Kind::Picture);
    let has_twin = |one: &Field| texts().filter(|other| other.family == one.family).count() > 1;
    texts().all(has_twin) && texts().zip(texts().skip(1)).any(|(one, next)| one.family != next.family)
}

/// What a file's footnotes and comments are written in.
fn is_remark(node: Node) -> bool {
    node.tag_name() == "aside" && role(node) == "note"
}

fn is_frame(node: Node) -> bool {
    let is_named =
        |class: &str| ["menu", "footer", "sidebar", "navigation", "navbar", "facets", "filters"].contains(&class);
    matches!(node.tag_name(), "nav" | "aside" | "footer" | "header")
        || matches!(role(node), "navigation" | "menu" | "complementary" | "contentinfo" | "banner" | "dialog")
        || (!matches!(node.tag_name(), "body" | "html") && node.classes().any(is_named))
}
