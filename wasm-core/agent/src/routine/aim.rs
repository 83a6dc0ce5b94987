//! Finds a step's element in another load of its page. If two could be meant, none is.

use gannet_page::{Locator, Ref};
use gannet_protocol::routine::{Kind, Target, Why};

use super::words;
use crate::watch::clock;

/// In a picked target's name or row.
pub const ANY_WORDS: &str = "…";

/// The elements of a page.
pub type Present<'p> = [(Ref, &'p Locator)];

pub fn find(target: &Target, kind: Kind, page: &Present) -> Result<Ref, Why> {
    let wanted = &target.locator;
    let peers: Vec<_> = page
        .iter()
        .copied()
        .filter(|(_, it)| it.role == wanted.role && is_in_dialog(it) == is_in_dialog(wanted))
        .collect();
    let is_named = |it: &Locator| it.name == wanted.name;
    let is_placed = |it: &Locator| it.section == wanted.section;
    let namesakes = peers.iter().filter(|(_, it)| is_named(it) && is_placed(it)).count();
    let is_in_row = |it: &Locator| is_in_row(wanted, it, kind, namesakes);
    // Each is tried only if nothing fits the one before.
    let tests: &[&dyn Fn(&Locator) -> bool] = if target.picked {
        &[
            &|it| is_picked(wanted, it) && is_placed(it) && is_named(it),
            &|it| is_picked(wanted, it) && is_placed(it),
            &|it| is_picked(wanted, it) && has_same_dialog(wanted, it),
        ]
    } else {
        &[
            &|it| is_named(it) && is_placed(it) && it.row == wanted.row,
            &|it| is_named(it) && is_placed(it) && is_in_row(it),
            &|it| is_named(it) && has_same_dialog(wanted, it) && it.row == wanted.row,
            &|it| is_placed(it) && is_renamed(wanted, it) && (is_in_row(it) || wanted.row.contains(&wanted.name)),
        ]
    };
    let fitting = tests.iter().map(|fits| peers.iter().copied().filter(|(_, it)| fits(it)).collect::<Vec<_>>());
    match fitting.into_iter().find(|found| !found.is_empty()).as_deref() {
        None if namesakes > 1 && wanted.lead == 0 && !target.picked => Err(Why::Ambiguous),
        None => Err(Why::Missing),
        Some([(only, _)]) if wanted.twins == 0 => Ok(*only),
        Some(_) if wanted.twins == 0 => Err(Why::Ambiguous),
        Some(twins) => among_twins(wanted, kind, twins),
    }
}

/// Only their markup tells them apart, and what merely counts them is not trusted with a deletion.
fn among_twins(wanted: &Locator, kind: Kind, twins: &Present) -> Result<Ref, Why> {
    let counts = twins.len() == wanted.twins + 1 && kind < Kind::Commits;
    let is_it = |it: &Locator| shares(&wanted.keys, &it.keys) || (counts && shares(&wanted.ordinals, &it.ordinals));
    match twins.iter().filter(|(_, it)| is_it(it)).collect::<Vec<_>>()[..] {
        [(only, _)] => Ok(*only),
        _ => Err(Why::Ambiguous),
    }
}

fn is_picked(wanted: &Locator, found: &Locator) -> bool {
    let is_named =
        fits(&wanted.name, &found.name) || (wanted.hinted && found.hinted && shares(&wanted.keys, &found.keys));
    is_named && wanted.row.iter().all(|pattern| found.row.iter().any(|cell| fits(pattern, cell)))
}

fn fits(pattern: &str, text: &str) -> bool {
    match pattern.strip_prefix(ANY_WORDS) {
        Some("") => true,
        Some(within) => words::has(text, within),
        None => words::are_same(pattern, text),
    }
}

/// Whether it is the same row, though a badge has come or gone, or a clock has moved on.
fn is_in_row(wanted: &Locator, found: &Locator, kind: Kind, namesakes: usize) -> bool {
    let is_held = |cell: &String| found.row.contains(cell);
    if wanted.lead == 0 {
        // The only "Delete" of a page may be another record's.
        let is_beside_same =
            wanted.row.iter().any(|cell| found.row.iter().any(|it| words::numberless(it) == words::numberless(cell)));
        return if namesakes > 1 {
            wanted.row.first().is_some_and(is_held)
        } else {
            kind < Kind::Commits || wanted.row.is_empty() || is_beside_same
        };
    }
    let is_position = |cell: &String| cell.trim_end_matches('.').parse::<usize>().is_ok_and(|it| it <= namesakes);
    let [ours, theirs] = [&wanted.row, &found.row].map(|row| {
        let cells = row.iter().skip(usize::from(row.len() > 1 && is_position(&row[0])));
        cells.filter(|cell| !clock::is_relative(cell)).collect::<Vec<_>>()
    });
    let lead = wanted.lead.saturating_sub(usize::from(wanted.row.first().is_some_and(is_position))).max(1);
    let is_within = |some: &[&String], all: &[&String]| some.iter().all(|cell| all.contains(cell));
    let is_its_own_lead = namesakes == 1 && ours.first() == Some(&&wanted.name);
    !ours.is_empty()
        && is_within(&ours[..lead.min(ours.len())], &theirs)
        && (is_within(&ours, &theirs) || is_within(&theirs, &ours) || is_its_own_lead)
}

/// A folder's count has changed, or the class that a bare icon was known by.
fn is_renamed(wanted: &Locator, found: &Locator) -> bool {
    let is_menu = wanted.section.iter().any(|it| it.starts_with("navigation") || it.starts_with("complementary"));
    let stem = |name: &str| name.trim_end_matches(|it: char| it.is_ascii_digit() || "() ".contains(it)).to_owned();
    let is_recounted = (is_menu || wanted.name.ends_with(')'))
        && !stem(&wanted.name).is_empty()
        && stem(&wanted.name) == stem(&found.name);
    is_recounted || (wanted.hinted && found.hinted && shares(&wanted.keys, &found.keys))
}

pub fn is_in_dialog(locator: &Locator) -> bool {
    dialog_of(locator).is_some()
}

fn has_same_dialog(one: &Locator, other: &Locator) -> bool {
    dialog_of(one) == dialog_of(other)
}

fn dialog_of(locator: &Locator) -> Option<&String> {
    locator.section.iter().find(|section| section.starts_with("dialog") || section.starts_with("alertdialog"))
}

fn shares(ours: &[String], theirs: &[String]) -> bool {
    ours.iter().any(|key| theirs.contains(key))
}
