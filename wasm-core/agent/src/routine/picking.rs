//! Finds out whether the user's own words single an element out. Those words then become an input, and pick its row.

use std::ops::Range;

use gannet_page::{Locator, Ref};
use gannet_protocol::routine::{Kind, Target};

use super::{
    aim::{self, ANY_WORDS, Present},
    banner, words,
};

/// They begin and end no value.
pub const SMALL_WORDS: &str = "a|an|the|to|of|in|on|at|for|from|with|and|or|as|by|my|its|it|is|s|this|that|about|named|called|titled|\
    и|в|на|от|для|der|die|das|und|von|für|le|la|les|de|du|et|el|los|y|en";
pub const QUOTES: [char; 9] = ['"', '\'', '«', '»', '“', '”', '„', '‘', '’'];
const CHOICES: [&str; 5] = ["option", "radio", "checkbox", "menuitemradio", "menuitemcheckbox"];
const FIELDS: [&str; 6] = ["textbox", "searchbox", "combobox", "spinbutton", "slider", "listbox"];
const MOST_CANDIDATES: usize = 6;

/// Words that the request shares with the element's name or a cell of its row.
struct Pick<'l> {
    /// As the page has them.
    value: &'l str,
    text: &'l str,
    is_name: bool,
    is_whole: bool,
    /// The request has them as a name, a number or a quotation.
    stands_out: bool,
}

/// The target for an element of the page, and the values in it. `typed` is what the task has entered so far.
pub fn target(element: Ref, page: &Present, request: &str, typed: &[String]) -> Option<(Target, Vec<String>)> {
    let locator = page.iter().find(|(reference, _)| *reference == element)?.1;
    let texts = [(&locator.name, true)]
        .into_iter()
        .chain(locator.row.iter().filter(|cell| **cell != locator.name).map(|cell| (cell, false)));
    let mut picks: Vec<Pick> = texts.flat_map(|(text, is_name)| shared(text, is_name, request)).collect();
    picks.retain(|pick| {
        let was_typed = || typed.iter().any(|it| words::are_same(it, pick.value));
        is_value(pick, locator, request) || (!pick.is_name && !is_in_menu(locator) && was_typed())
    });
    picks.retain(|pick| !is_coincidence(pick));
    // It closes its dialog whatever that is about.
    if aim::is_in_dialog(locator) && banner::is_closing(&locator.name) && locator.hinted {
        picks.clear();
    }
    picks.sort_by_key(|pick| (!pick.stands_out, !pick.is_whole, !pick.is_name, std::cmp::Reverse(pick.value.len())));
    picks.truncate(MOST_CANDIDATES);

    let singles = picks.iter().map(|pick| vec![pick]);
    let pairs =
        picks.iter().enumerate().flat_map(|(at, one)| picks[at + 1..].iter().map(move |other| vec![one, other]));
    let picked = singles.chain(pairs).find_map(|picks| {
        let target = targets_by(&picks, locator, page)
            .into_iter()
            .find(|it| aim::find(it, Kind::Commits, page) == Ok(element))?;
        Some((target, picks.iter().map(|pick| pick.value.to_owned()).collect()))
    });
    // The only checkbox of a list is still its row's.
    let sole =
        locator.role == "textbox" && page.iter().filter(|(_, it)| aim::are_unlabelled_alike(locator, it)).count() == 1;
    Some(picked.unwrap_or_else(|| (Target { locator: lasting(locator, page), picked: false, sole }, Vec::new())))
}

/// Without the attributes that it does not need, which may hold anything, or that another icon has too.
fn lasting(locator: &Locator, page: &Present) -> Locator {
    let alike = || page.iter().filter(|(_, it)| it.hinted && it.role == locator.role);
    let is_own = |key: &String| alike().filter(|(_, it)| it.keys.contains(key)).count() <= 1;
    let is_lasting = |key: &&String| locator.twins > 0 || (locator.hinted && !key.starts_with("href=") && is_own(key));
    let kept = |keys: &[String]| keys.iter().filter(is_lasting).cloned().collect();
    Locator { keys: kept(&locator.keys), ordinals: kept(&locator.ordinals), ..locator.clone() }
}

/// The one that fits more rows comes first.
fn targets_by(picks: &[&Pick], locator: &Locator, page: &Present) -> Vec<Target> {
    let pattern = |pick: &Pick| {
        if pick.is_whole { pick.text.to_owned() } else { format!("{ANY_WORDS} {} {ANY_WORDS}", pick.value) }
    };
    let is_alone = page.iter().filter(|(_, it)| it.name == locator.name && it.role == locator.role).count() == 1;
    let is_of_its_row = is_alone && locator.lead > 0 && locator.role != "button" && !FIELDS.contains(&&*locator.role);
    let loose_name = match picks.iter().find(|pick| pick.is_name) {
        // "Delete Ann Lee" keeps its verb.
        Some(pick)
            if words::spans(pick.text).len() <= words::spans(pick.value).len() + 3 && locator.role == "button" =>
        {
            None
        }
        Some(pick) => Some(pattern(pick)),
        None => is_of_its_row.then(|| ANY_WORDS.to_owned()),
    };
    let row: Vec<String> = picks.iter().filter(|pick| !pick.is_name).map(|pick| pattern(pick)).collect();
    let target = |name| {
        let Locator { role, section, hinted, multiline, mut keys, .. } = lasting(locator, page);
        // Those of a row would not fit the row that another input picks.
        keys.retain(|_| locator.lead == 0);
        Target {
            locator: Locator {
                role,
                section,
                hinted,
                multiline,
                keys,
                name,
                row: row.clone().into(),
                ..Locator::default()
            },
            picked: true,
            sole: false,
        }
    };
    loose_name.into_iter().chain([locator.name.clone()]).map(target).collect()
}

fn is_value(pick: &Pick, locator: &Locator, request: &str) -> bool {
    let role = locator.role.as_str();
    let is_menu = is_in_menu(locator);
    let is_listed = locator.lead > 0 && !is_menu;
    match (pick.is_name, pick.is_whole) {
        // The words around a field that is in no list are its label, or the page's instructions.
        (false, _) if FIELDS.contains(&role) && locator.lead == 0 => false,
        (true, true) if FIELDS.contains(&role) || locator.hinted => false,
        (true, true) if matches!(role, "button" | "tab" | "menuitem") || is_menu => is_quoted(request, pick.value),
        (true, true) => pick.stands_out || is_listed || CHOICES.contains(&role),
        (true, false) if FIELDS.contains(&role) => pick.stands_out && is_listed,
        (_, true) => pick.stands_out || is_listed,
        (false, false) if locator.lead == 0 => false,
        (_, false) => pick.stands_out || (is_listed && words::spans(pick.value).len() > 1),
    }
}

/// "20 hours" does not mean the row of "Feb 20".
fn is_coincidence(Pick { value, text, is_whole, .. }: &Pick) -> bool {
    !is_whole && value.len() <= 2 && value.parse::<u8>().is_ok() && !aim::identifiers(text).contains(value)
}

fn is_in_menu(locator: &Locator) -> bool {
    locator.section.iter().any(|it| it.starts_with("navigation") || it.starts_with("banner"))
}

/// Each longest run of words that the text and the request have in common.
fn shared<'l>(text: &'l str, is_name: bool, request: &str) -> Vec<Pick<'l>> {
    let (spans, ours, asked_spans, asked) =
        (words::spans(text), words::list(text), words::spans(request), words::list(request));
    // A sentence starts with what is to be done.
    let is_command = |at: usize| {
        let before = request[..asked_spans[at].start].trim_end_matches(' ');
        before.is_empty()
            || (before.len() < asked_spans[at].start && before.ends_with(['.', '!', '?']))
            || before.ends_with('\n')
    };
    let (mut picks, mut start) = (Vec::new(), 0);
    while start < ours.len() {
        let run = |at: usize| ours[start..].iter().zip(&asked[at..]).take_while(|(one, other)| one == other).count();
        let best =
            (0..asked.len()).filter(|&at| !is_command(at)).map(|at| (run(at), at)).max_by_key(|(length, _)| *length);
        let (length, at) = best.unwrap_or_default();
        let Range { start: first, end } =
            if length == ours.len() { 0..length } else { without_small_words(&ours, start..start + length) };
        let asked_at =
            (first < end).then(|| asked_spans[at + first - start].start..asked_spans[at + end - start - 1].end);
        if let Some(asked_at) = asked_at.filter(|at| !is_within_quotation(request, at)) {
            let as_asked = &request[asked_at];
            let value = &text[spans[first].start..spans[end - 1].end];
            let stands_out = as_asked
                .contains(|it: char| it.is_uppercase() || it.is_numeric() || it == '@' || it > '\u{3040}')
                || is_quoted(request, value);
            picks.push(Pick { value, text, is_name, is_whole: end - first == ours.len(), stands_out });
        }
        start += length.max(1);
    }
    picks
}

fn without_small_words(words: &[String], mut run: Range<usize>) -> Range<usize> {
    let is_small = |at: usize| words::is_any(&words[at], SMALL_WORDS);
    while !run.is_empty() && is_small(run.start) {
        run.start += 1;
    }
    while !run.is_empty() && is_small(run.end - 1) {
        run.end -= 1;
    }
    run
}

/// A quotation is one value, so a part of it picks nothing.
fn is_within_quotation(request: &str, part: &Range<usize>) -> bool {
    let marks = || request.match_indices(QUOTES).map(|(at, mark)| at..at + mark.len());
    let opens = |mark: &Range<usize>| !request[..mark.start].ends_with(|it: char| !it.is_whitespace() && it != '(');
    let closes = |mark: &Range<usize>| !opens(mark) && !request[mark.end..].starts_with(char::is_alphanumeric);
    let start = marks().rfind(|mark| mark.end <= part.start && (opens(mark) || closes(mark))).filter(opens);
    let quotation = start.zip(marks().find(|mark| mark.start >= part.end && closes(mark)));
    quotation.is_some_and(|(start, end)| {
        words::spans(&request[start.end..end.start]).len() > words::spans(&request[part.clone()]).len()
    })
}

pub fn is_quoted(request: &str, value: &str) -> bool {
    words::places(request, value)
        .into_iter()
        .any(|at| request[..at.start].ends_with(QUOTES) && request[at.end..].starts_with(QUOTES))
}

#[cfg(test)]
mod tests {
    use gannet_protocol::routine::Why;

    use super::*;

    /// A control with no name, in a row if it has one.
    fn bare(role: &str, hint: &str, row: &str, keys: &[&str]) -> Locator {
        Locator {
            role: role.into(),
            name: hint.into(),
            hinted: true,
            row: row.split_terminator(", ").map(String::from).collect(),
            lead: usize::from(!row.is_empty()),
            keys: keys.iter().map(|key| (*key).into()).collect(),
            ..Locator::default()
        }
    }

    fn numbered(page: &[Locator]) -> Vec<(Ref, &Locator)> {
        (1..).zip(page).map(|(number, it)| (format!("e{number}").parse().unwrap(), it)).collect()
    }

    /// Records the first of one page, and looks for it in another.
    fn found_again(request: &str, kind: Kind, recorded: &[Locator], later: &[Locator]) -> Result<String, Why> {
        let [recorded, later] = [recorded, later].map(numbered);
        let (target, _) = target(recorded[0].0, &recorded, request, &[]).unwrap();
        aim::find(&target, kind, &later).map(|it| it.to_string())
    }

    #[test]
    fn a_rows_checkbox_is_found_whatever_its_markup_now_hints() {
        let page = |hint, rows: [&str; 2]| rows.map(|row| bare("checkbox", hint, row, &[]));
        let (recorded, later) = (page("pick", ["Ann Lee", "Bo Tamm"]), page("", ["Bo Tamm", "Ann Lee"]));
        for request in ["Select Ann Lee", "Select the newest"] {
            assert_eq!(found_again(request, Kind::Edits, &recorded, &later), Ok("e2".into()), "{request}");
            assert_eq!(found_again(request, Kind::Edits, &recorded[..1], &later[..1]), Err(Why::Missing), "{request}");
        }
    }

    #[test]
    fn a_small_number_picks_a_row_only_as_its_number() {
        let values = |rows: [&str; 2]| {
            let page = rows.map(|row| bare("button", "trash", row, &[]));
            target(numbered(&page)[0].0, &numbered(&page), "Delete 20", &[]).unwrap().1
        };
        assert_eq!(values(["Leak #20", "Crash #24"]), ["20"]);
        assert_eq!(values(["Feb 20", "Feb 24"]), [""; 0]);
    }

    #[test]
    fn a_dialogs_cross_is_found_once_the_toast_with_another_has_gone() {
        let cross = |row| Locator { section: ["dialog Refund".to_owned()].into(), ..bare("button", "close", row, &[]) };
        let (recorded, later) = ([cross("Refund, Invoice, Amount"), cross("Saved")], [cross("Refund")]);
        assert_eq!(found_again("Pay back the last invoice", Kind::Moves, &recorded, &later), Ok("e1".into()));
    }

    #[test]
    fn an_icon_is_known_by_its_own_attributes_and_not_by_its_toolbars() {
        let icon = |hint, action| bare("button", hint, "", &[action, "id=toolbar"]);
        let recorded = [icon("star", "data-do=1"), icon("trash", "data-do=2")];
        let later = [icon("b", "data-do=2"), icon("a", "data-do=1")];
        assert_eq!(found_again("Mark it", Kind::Acts, &recorded, &later), Ok("e2".into()));
        assert_eq!(found_again("Mark it", Kind::Acts, &recorded, &later[..1]), Err(Why::Missing));
    }
}
