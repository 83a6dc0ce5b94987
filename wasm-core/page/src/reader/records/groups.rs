//! Groups the elements that are made alike and stand in like places.

use std::collections::{BTreeMap, HashMap};

use super::{Candidate, fields};
use crate::{
    document::Node,
    reader::blocks::{Survey, shown},
};

/// The largest groups are tried, since trying one takes a walk over all of it.
const MOST_GROUPS: usize = 60;
/// The siblings that may belong to a record, as a story's row of votes follows that of its title.
const MOST_FOLLOWERS: usize = 8;
/// In bytes: a date or a label that stands above a record's heading.
const LONGEST_KICKER: usize = 24;

pub fn candidates<'d>(survey: &Survey<'d>, grids: &[Candidate], fewest: usize) -> Vec<Candidate<'d>> {
    let document = survey.document;
    let mut paths = vec![0; document.node_count()];
    let mut groups = BTreeMap::<u64, Vec<Node>>::new();
    for parent in std::iter::once(document.root()).chain(shown(document.root())) {
        let children: Vec<Node> = parent.children().filter(|it| it.tag().is_some() && survey.size(*it) > 0).collect();
        let mut counts = HashMap::<_, usize>::new();
        children.iter().flat_map(|&child| kinds(child)).for_each(|kind| *counts.entry(kind).or_default() += 1);
        for child in children {
            let commonest = kinds(child).min_by_key(|kind| std::cmp::Reverse(counts[kind]));
            paths[child.index()] = fields::digest((paths[parent.index()], child.tag_name(), commonest));
            groups.entry(paths[child.index()]).or_default().push(child);
        }
    }
    let is_in_grid = |node: Node| grids.iter().any(|grid| grid.first.contains(node));
    let mut groups: Vec<_> = groups.into_values().filter(|group| group.len() >= fewest).collect();
    groups.retain(|group| !begins_no_record(group[0]) && !is_in_grid(group[0]));
    let weight = |group: &[Node]| group.iter().map(|node| survey.size(*node).min(super::TELLING_SIZE)).sum::<usize>();
    groups.sort_by_cached_key(|group| std::cmp::Reverse(weight(group)));
    groups.iter().take(MOST_GROUPS).map(|group| candidate(group, survey, grids)).collect()
}

/// A definition goes with the term before it.
fn begins_no_record(node: Node) -> bool {
    let has_terms = |list: Node| list.children().filter(|child| child.tag_name() == "dt").nth(1).is_some();
    matches!(node.tag_name(), "td" | "th" | "option")
        || (node.tag_name() == "dd" && node.parent().is_some_and(has_terms))
}

fn kinds(node: Node<'_>) -> impl Iterator<Item = u64> {
    fields::lasting_classes(node).take(12).map(move |class| fields::digest((node.tag_name(), class)))
}

fn candidate<'d>(members: &[Node<'d>], survey: &Survey<'d>, grids: &[Candidate]) -> Candidate<'d> {
    // A heading begins the next record, and a table is a list of its own.
    let is_heading = |node: &Node| matches!(node.tag_name(), "h1" | "h2" | "h3" | "h4" | "h5" | "h6");
    let is_grid = |node: &Node| grids.binary_search_by_key(&node.index(), |grid| grid.first.index()).is_ok();
    let followers = |index: usize| -> Vec<Node<'d>> {
        let member = members[index];
        let end =
            member.parent().map_or(0, Node::end).min(members.get(index + 1).map_or(usize::MAX, |next| next.index()));
        let at = |index: usize| (index < end).then(|| survey.document.node(index));
        let siblings = std::iter::successors(at(member.end()), |last| at(last.end()));
        let shown = siblings.filter(|it| it.tag().is_some() && survey.size(*it) > 0);
        let may_lead = is_heading(&member) || survey.size(member) <= LONGEST_KICKER;
        shown.take_while(|it| !is_grid(it) && (may_lead || !is_heading(it))).take(MOST_FOLLOWERS + 1).collect()
    };
    let between =
        (1..members.len()).filter(|&index| members[index].parent().is_some_and(|it| it.contains(members[index - 1])));
    let gaps: Vec<usize> =
        between.map(|index| followers(index - 1).len()).filter(|gap| (1..=MOST_FOLLOWERS).contains(gap)).collect();
    // An advert between two cards is neither's, and nor is what follows the last.
    let is_regular = 3 * gaps.len() >= 2 * (members.len() - 1);
    let most = gaps.into_iter().max().filter(|_| is_regular).unwrap_or(0);
    let parts = |index| [members[index]].into_iter().chain(followers(index).into_iter().take(most)).collect::<Vec<_>>();
    let record = |parts: Vec<Node>| (fields::of(&parts, survey), parts[0].index()..parts[parts.len() - 1].end());
    let (records, extents) = (0..members.len()).map(parts).map(record).filter(|(record, _)| !record.is_empty()).unzip();
    Candidate { first: members[0], end: members[members.len() - 1].end(), records, extents }
}
