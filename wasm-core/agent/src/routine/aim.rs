//! Finds a step's element in another load of its page. If two could be meant, none is.

use std::ops::Range;

use gannet_page::{Locator, Ref};
use gannet_protocol::routine::{Kind, Target, Why};

use super::words;
use crate::watch::clock;

/// In a picked target's name or row.
pub const ANY_WORDS: &str = "…";

const DRAWN: [&str; 4] = ["generic", "button", "link", "tab"];
const FIELDS: [&str; 6] = ["textbox", "spinbutton", "combobox", "checkbox", "radio", "switch"];
/// A number after one of these says which record is meant.
const RECORDS: &str = "order|invoice|ticket|issue|case|account|booking|no|nr|id|заказ|счёт|bestellung|rechnung|commande|facture|pedido|factura";

/// The elements of a page.
pub type Present<'p> = [(Ref, &'p Locator)];

pub fn find(target: &Target, kind: Kind, page: &Present) -> Result<Ref, Why> {
    let wanted = &target.locator;
    // Pages draw the same control as a button one day and as a plain box the next.
    let has_role =
        |it: &Locator| it.role == wanted.role || (DRAWN.contains(&&*it.role) && DRAWN.contains(&&*wanted.role));
    let alike: Vec<_> =
        page.iter().copied().filter(|(_, it)| has_role(it) && is_in_dialog(it) == is_in_dialog(wanted)).collect();
    let peers: Vec<_> = alike.iter().copied().filter(|(_, it)| it.role == wanted.role).collect();
    let is_named = |it: &Locator| it.name == wanted.name;
    // An input may stand in a dialog's title, in another case.
    let is_placed = |it: &Locator| {
        it.section.len() == wanted.section.len()
            && it.section.iter().zip(&*wanted.section).all(|(one, other)| words::are_same(one, other))
    };
    let namesakes = peers.iter().filter(|(_, it)| is_named(it) && is_placed(it)).count();
    let is_in_row = |it: &Locator| is_in_row(wanted, it, kind, namesakes);
    // Another section may list the same names for another purpose. A dialog's title may count its record.
    let may_have_moved = |it: &Locator| has_same_dialog(wanted, it) && (kind < Kind::Acts || is_in_dialog(it));
    // A field with no label is known by the words beside it.
    let is_same_field = |it: &Locator| kind <= Kind::Edits && are_unlabelled_alike(wanted, it);
    // Each is tried only if nothing fits the one before.
    let tests: &[&dyn Fn(&Locator) -> bool] = if target.picked {
        &[
            &|it| is_picked(wanted, it) && is_placed(it) && is_named(it),
            &|it| is_picked(wanted, it) && is_placed(it),
            &|it| is_picked(wanted, it) && may_have_moved(it),
            &|it| is_same_field(it) && !wanted.row.is_empty() && is_in_picked_row(wanted, it),
        ]
    } else {
        &[
            &|it| is_named(it) && is_placed(it) && it.row == wanted.row,
            &|it| is_named(it) && is_placed(it) && is_in_row(it),
            &|it| is_named(it) && may_have_moved(it) && it.row == wanted.row,
            &|it| is_placed(it) && is_renamed(wanted, it) && (is_in_row(it) || wanted.row.contains(&wanted.name)),
            &|it| is_same_field(it) && (target.sole || it.row == wanted.row),
        ]
    };
    let fitting = tests.iter().map(|fits| peers.iter().copied().filter(|(_, it)| fits(it)).collect::<Vec<_>>());
    let is_redrawn = |it: &Locator| is_named(it) && it.row == wanted.row && !target.picked;
    let redrawn =
        || alike.iter().copied().filter(|(_, it)| kind < Kind::Commits && is_placed(it) && is_redrawn(it)).collect();
    match fitting.chain(std::iter::once_with(redrawn)).find(|found| !found.is_empty()).as_deref() {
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
    let is_it = |it: &Locator| wanted.shares_key_with(it) || (counts && wanted.shares_ordinal_with(it));
    match twins.iter().filter(|(_, it)| is_it(it)).collect::<Vec<_>>()[..] {
        [(only, _)] => Ok(*only),
        _ => Err(Why::Ambiguous),
    }
}

fn is_picked(wanted: &Locator, found: &Locator) -> bool {
    (fits(&wanted.name, &found.name) || is_rehinted(wanted, found)) && is_in_picked_row(wanted, found)
}

fn is_in_picked_row(wanted: &Locator, found: &Locator) -> bool {
    wanted.row.iter().all(|pattern| found.row.iter().any(|cell| fits(pattern, cell)))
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
        let names_same_record = wanted
            .row
            .iter()
            .filter(|cell| has_identifier(cell))
            .all(|cell| found.row.iter().any(|it| identifiers(it) == identifiers(cell)));
        return if namesakes > 1 {
            wanted.row.first().is_some_and(is_held)
        } else {
            (kind < Kind::Commits || wanted.row.is_empty() || is_beside_same)
                && (kind < Kind::Acts || names_same_record)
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

/// The numbers in "Order 1041", "#12" and "INV-7".
pub fn identifiers(text: &str) -> Vec<&str> {
    let is_one = |at: &Range<usize>| {
        let before = &text[..at.start];
        let is_coded = before.strip_suffix('-').is_some_and(|code| code.ends_with(char::is_uppercase));
        let is_named = words::list(before).last().is_some_and(|word| words::is_any(word, RECORDS));
        text[at.clone()].bytes().all(|it| it.is_ascii_digit()) && (is_coded || is_named || before.ends_with(['#', '№']))
    };
    words::spans(text).into_iter().filter(is_one).map(|at| &text[at]).collect()
}

fn has_identifier(text: &str) -> bool {
    !identifiers(text).is_empty()
}

pub fn without_identifier(text: &str) -> String {
    if has_identifier(text) && !text.contains("{{") { words::numberless(text) } else { text.to_owned() }
}

fn without_counts(text: &str) -> String {
    if has_identifier(text) { text.to_owned() } else { words::numberless(text) }
}

/// A folder's count has changed, or the class that a bare icon was known by.
fn is_renamed(wanted: &Locator, found: &Locator) -> bool {
    let is_menu = wanted.section.iter().any(|it| it.starts_with("navigation") || it.starts_with("complementary"));
    let stem = |name: &str| name.trim_end_matches(|it: char| it.is_ascii_digit() || "() ".contains(it)).to_owned();
    let is_recounted = (is_menu || wanted.name.ends_with(')'))
        && !stem(&wanted.name).is_empty()
        && stem(&wanted.name) == stem(&found.name);
    is_recounted || is_rehinted(wanted, found)
}

/// A twin's keys tell it only from its twins, and may be those of the icon beside it too.
fn is_rehinted(wanted: &Locator, found: &Locator) -> bool {
    wanted.hinted && found.hinted && wanted.twins == 0 && wanted.shares_key_with(found)
}

pub fn are_unlabelled_alike(one: &Locator, other: &Locator) -> bool {
    let is_unlabelled = |it: &Locator| FIELDS.contains(&&*it.role) && (it.hinted || it.name.is_empty());
    is_unlabelled(one)
        && is_unlabelled(other)
        && (&one.role, one.multiline, &one.section) == (&other.role, other.multiline, &other.section)
}

pub fn is_in_dialog(locator: &Locator) -> bool {
    dialog_of(locator).is_some()
}

fn has_same_dialog(one: &Locator, other: &Locator) -> bool {
    let title = |locator| dialog_of(locator).map(|it| without_counts(it).to_lowercase());
    title(one) == title(other)
}

fn dialog_of(locator: &Locator) -> Option<&String> {
    locator.section.iter().find(|section| section.starts_with("dialog") || section.starts_with("alertdialog"))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// From `section / name / cell, cell`. A row that starts with `*` is a list's.
    fn button(words: &str) -> Locator {
        let [section, name, row] = words.split(" / ").collect::<Vec<_>>()[..] else { panic!("{words}") };
        let (lead, row) =
            (usize::from(row.starts_with('*')), row.trim_start_matches('*').split(", ").map(String::from).collect());
        Locator {
            role: "button".into(),
            name: name.into(),
            section: [section.to_owned()].into(),
            row,
            lead,
            ..Locator::default()
        }
    }

    fn found(wanted: &str, kind: Kind, page: &[&str]) -> Result<String, Why> {
        let locators: Vec<Locator> = page.iter().copied().map(button).collect();
        let page: Vec<_> =
            (1..).zip(&locators).map(|(number, it)| (format!("e{number}").parse().unwrap(), it)).collect();
        find(&Target { locator: button(wanted), ..Target::default() }, kind, &page).map(|it| it.to_string())
    }

    #[test]
    fn a_row_is_found_in_any_place_and_with_a_new_badge() {
        let page = ["main / Delete / *Bo, Retail", "main / Delete / *Ann, New, Retail"];
        assert_eq!(found("main / Delete / *Ann, Retail", Kind::Commits, &page), Ok("e2".into()));
    }

    #[test]
    fn what_only_resembles_the_element_is_not_taken() {
        for (wanted, page) in [
            ("main / Delete / *Ann, Retail", "main / Delete / *Anna, Retail"),
            ("form Invitations / Remove / *Ann", "form Members / Remove / *Ann"),
            ("main / Archive / Order 1041, Archive", "main / Archive / Order 1042, Archive"),
            ("dialog Invoice 7 / Pay / Pay", "dialog Invoice 8 / Pay / Pay"),
            ("main / Pay €49 / Total", "main / Pay €490 / Total"),
        ] {
            assert_eq!(found(wanted, Kind::Acts, &[page]), Err(Why::Missing), "{page}");
        }
        assert_eq!(found("main / Delete / *Ann", Kind::Acts, &["main / Delete / *Ann"; 2]), Err(Why::Ambiguous));
    }
}
