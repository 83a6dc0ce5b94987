//! Which element is meant, in words that outlast the element itself.

mod surroundings;

use std::sync::Arc;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use self::surroundings::Surroundings;
use crate::{Document, document::Node};

/// An element as a person would point it out: the "Delete" button in Ann's row, in the dialog "Members".
///
/// It holds nothing of one page load, so it can be stored, and found in a later one.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Locator {
    pub role: String,
    /// Or else its hint.
    pub name: String,
    /// Its name is only a hint, drawn from markup that may change unseen.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub hinted: bool,
    /// It is a text area.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub multiline: bool,
    /// The dialogs, forms and landmarks around it, outermost first.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub section: Arc<[String]>,
    /// The words of the row or box that it is in.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub row: Arc<[String]>,
    /// How many of those, from the start, say which row that is. None if it is in no list.
    #[serde(skip_serializing_if = "is_zero")]
    pub lead: usize,
    /// Attributes of its own or its row's, as `name=value`, that none of its namesakes has.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub keys: Vec<String>,
    /// Those that may only count the rows, and so pass to another row when one is removed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ordinals: Vec<String>,
    /// How many other elements had all the same words.
    #[serde(skip_serializing_if = "is_zero")]
    pub twins: usize,
}

/// What a snapshot says of an element.
pub(super) struct Subject<'a> {
    pub element: Node<'a>,
    pub role: &'static str,
    pub name: &'a str,
    pub is_hinted: bool,
    pub section: &'a Arc<[String]>,
}

/// All that a person can read of a locator.
pub(super) type Words<'l> = (&'l str, &'l str, &'l [String], &'l [String]);

/// In bytes.
const LONGEST_NAME: usize = 120;

impl Locator {
    pub(super) fn words(&self) -> Words<'_> {
        (&self.role, &self.name, &self.section, &self.row)
    }

    /// Whether `other`, which has the same words, is this element and not its twin.
    pub(super) fn is_rather_than_twin(&self, other: &Self) -> bool {
        let counts_alike = self.twins == other.twins && shares(&self.ordinals, &other.ordinals);
        self.twins + other.twins == 0 || shares(&self.keys, &other.keys) || counts_alike
    }

    /// Whether `other` is this element though its words differ a little: a badge added to its row, or a count gone up.
    pub(super) fn could_have_become(&self, other: &Self) -> bool {
        let has_key = shares(&self.keys, &other.keys);
        let is_recounted = || without_digits(&self.name).eq(without_digits(&other.name)) && self.has_plain_key(other);
        (&self.role, &self.section) == (&other.role, &other.section)
            && (self.name == other.name || is_recounted())
            && (self.twins + other.twins == 0 || has_key)
            && if self.lead == 0 {
                other.lead == 0 || has_key
            } else {
                self.is_in_row_of(other) || self.is_left_as(other)
            }
    }

    pub fn shares_ordinal_with(&self, other: &Self) -> bool {
        shares(&self.ordinals, &other.ordinals)
    }

    pub fn shares_key_with(&self, other: &Self) -> bool {
        shares(&self.keys, &other.keys)
    }

    /// The last row of a list no longer looks like a row, but has kept its number.
    fn is_left_as(&self, other: &Self) -> bool {
        let is_numbered = self.keys.iter().any(|key| key.contains(|c: char| c.is_ascii_digit()));
        other.lead == 0 && is_numbered && self.keys.iter().all(|key| other.keys.contains(key))
    }

    /// Whether `other` is in the same row beyond doubt, if this was in any.
    pub(super) fn is_in_row_of(&self, other: &Self) -> bool {
        let is_part = within(&self.row, &other.row) || within(&other.row, &self.row);
        self.lead == 0 || (self.leads_like(other) && (is_part || shares(&self.keys, &other.keys)))
    }

    /// Whether `other` differs only in its row's figures or status. That is an edit, if the row has kept its place.
    pub(super) fn differs_by_an_edit(&self, other: &Self) -> bool {
        let reworded = self.row.iter().zip(&*other.row).filter(|(was, is)| without_digits(was).ne(without_digits(is)));
        (&self.name, self.row.len(), self.twins + other.twins) == (&other.name, other.row.len(), 0)
            && self.leads_like(other)
            && reworded.count() * 3 <= self.row.len()
    }

    /// Whether nothing in the markup says that these are two elements. Ids are often made anew for each drawing.
    pub(super) fn agrees_with(&self, other: &Self) -> bool {
        let differs = |key: &String| {
            let name = key.split_inclusive('=').next().unwrap_or_default();
            name != "id=" && !other.keys.contains(key) && other.keys.iter().any(|theirs| theirs.starts_with(name))
        };
        self.lead == 0 || !self.keys.iter().any(differs)
    }

    pub(super) fn is_button_of_dialog(&self) -> bool {
        self.lead == 0 && self.role == "button" && self.section.iter().any(|section| section.contains("dialog "))
    }

    fn leads_like(&self, other: &Self) -> bool {
        let lead = &self.row[..self.lead.max(other.lead).min(self.row.len())];
        // A badge may have come in between.
        within(lead, &other.row) && (!lead.is_empty() || other.row.is_empty())
    }

    fn has_plain_key(&self, other: &Self) -> bool {
        self.keys.iter().any(|key| !key.contains(|c: char| c.is_ascii_digit()) && other.keys.contains(key))
    }
}

/// A locator for each subject, which tells it from the others wherever a person could.
pub(super) fn describe_all(document: &Document, subjects: &[Subject<'_>]) -> Vec<Locator> {
    let mut namesakes: HashMap<_, Vec<usize>> = HashMap::default();
    for (index, subject) in subjects.iter().enumerate() {
        namesakes.entry((subject.role, subject.name, subject.section)).or_default().push(index);
    }
    let mut surroundings = Surroundings::new(document);
    let mut locators = vec![Locator::default(); subjects.len()];
    for ((role, name, section), mut members) in namesakes {
        members.sort_by_key(|&index| subjects[index].element.index());
        let elements: Vec<Node> = members.iter().map(|&index| subjects[index].element).collect();
        let name = &name[..name.floor_char_boundary(LONGEST_NAME)];
        let common = Locator { role: role.into(), name: name.into(), section: section.clone(), ..Locator::default() };
        for (index, locator) in members.into_iter().zip(surroundings.tell_apart(&elements, &common)) {
            let Subject { element, is_hinted, .. } = subjects[index];
            locators[index] = Locator { hinted: is_hinted, multiline: element.tag_name() == "textarea", ..locator };
        }
    }
    locators
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

fn shares(ours: &[String], theirs: &[String]) -> bool {
    ours.iter().any(|key| theirs.contains(key))
}

/// Whether all of `some` are among `all`, in order.
fn within(some: &[String], all: &[String]) -> bool {
    let mut rest = all.iter();
    some.iter().all(|cell| rest.any(|other| other == cell))
}

fn without_digits(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|character| character.is_alphabetic())
}
