//! Gives each record the heading that it stands under, where headings part a list into groups.

use super::{
    Candidate, Record,
    fields::{self, Field, Kind},
};
use crate::{
    document::{Node, name},
    reader::blocks::{Survey, shown, table},
};

/// No field of the page's own has this place.
pub const PLACE: u64 = u64::MAX;
/// The family of a heading that stands above the whole of its page's list.
const LONE: u64 = PLACE - 1;
const NAME: &str = "Group";
/// In bytes.
const LONGEST_TITLE: usize = 100;

pub fn name_groups(list: &mut Candidate, survey: &Survey) {
    let Some((first, last)) = list.extents.first().zip(list.extents.last()) else { return };
    let is_in_record = |node: &Node| {
        let before = list.extents.partition_point(|extent| extent.start <= node.index());
        list.extents[..before].last().is_some_and(|extent| extent.contains(&node.index()))
    };
    let earlier = shown(survey.document.root()).take_while(|node| node.index() < last.start);
    let titles = earlier.filter(|it| is_title(*it) && (1..=LONGEST_TITLE).contains(&survey.size(*it)));
    let titles = Vec::from_iter(titles.filter(|it| !is_in_record(it)));
    let (above, between) = titles.split_at(titles.partition_point(|title| title.index() < first.start));
    // An advert's heading is made otherwise than the first group's.
    let Some(&opening) = above.last() else { return };
    let titles =
        Vec::from_iter(std::iter::once(&opening).chain(between).filter(|it| make_of(**it) == make_of(opening)));
    if titles.len() >= list.records.len().max(2) {
        return;
    }
    let family = if titles.len() == 1 { LONE } else { PLACE };
    for (record, extent) in list.records.iter_mut().zip(&list.extents) {
        let title = titles[titles.partition_point(|title| title.index() < extent.start) - 1];
        let text = fields::text_of(*title);
        record.push(Field { place: PLACE, family, name: NAME.into(), text, link: None, kind: Kind::Cell });
    }
}

/// A page's one heading names a group only where other pages of the list have several.
pub fn drop_needless(records: &mut [Record]) {
    if records.iter().flatten().all(|field| field.family != PLACE) {
        records.iter_mut().for_each(|record| record.retain(|field| field.family != LONE));
    }
}

/// A heading, or a cell across a table.
fn is_title(node: Node) -> bool {
    let is_alone = || node.parent().is_some_and(|row| row.children().filter(|it| it.tag().is_some()).nth(1).is_none());
    match node.tag() {
        Some(&name!("h2") | &name!("h3") | &name!("h4") | &name!("h5")) => true,
        Some(&name!("th") | &name!("td")) => table::span(node, "colspan") > 1 && is_alone(),
        _ => false,
    }
}

fn make_of(title: Node<'_>) -> (&str, Option<&str>, usize) {
    (title.tag_name(), fields::lasting_classes(title).next(), title.ancestors().count())
}
