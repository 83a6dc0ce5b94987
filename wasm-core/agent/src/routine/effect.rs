//! What a step did to its page, in terms that still hold for other data, and whether it has done so again.

use std::{
    collections::HashMap,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash},
};

use gannet_page::{Ref, Snapshot, snapshot::Seen};
use gannet_protocol::{
    placeholder::HIDDEN,
    routine::{Expect, Why},
};

use super::words;
use crate::watch::clock;

/// The page around one step.
pub struct Change<'s> {
    /// `None` if that is not known, which makes all of the page new.
    pub before: Option<&'s Snapshot>,
    pub after: &'s Snapshot,
    /// What the step acted on, if that is on the page still.
    pub element: Option<Ref>,
    /// What it typed or chose, unless it also sent that off.
    pub entered: Option<&'s str>,
}

pub const COMPLAINTS: &str = "error|failed|failure|invalid|declined|denied|rejected|could not|couldn t|cannot|can t|unable|not saved|\
    not sent|not found|already exists|is required|try again|went wrong|out of stock|sold out|unavailable|expired|ошибка|не удалось|недоступен|\
    fehler|fehlgeschlagen|ungültig|erreur|échec|impossible|no se pudo|falló";
const STATES: [&str; 4] = ["checked", "pressed", "expanded", "selected"];
const FIELDS: [&str; 5] = ["textbox", "searchbox", "combobox", "spinbutton", "slider"];
/// With more new lines than this outside its lists, the page shows another view and not just a message.
const MOST_MESSAGE_LINES: usize = 8;
/// In characters.
const LONGEST_SIGN: usize = 100;

impl Change<'_> {
    /// `values` are those that the task has typed or picked so far.
    pub fn observed(&self, had_element: bool, values: &[String]) -> Expect {
        let flipped = |state: &&str| {
            let was = self.before.and_then(|before| self.has_state(before, state));
            was.zip(self.has_state(self.after, state)).is_some_and(|(was, is)| was != is)
        };
        if self.holds() {
            return Expect { holds: true, ..Expect::default() };
        }
        if let Some(state) = STATES.into_iter().find(flipped) {
            let state =
                if self.has_state(self.after, state) == Some(true) { state.to_owned() } else { format!("not {state}") };
            return Expect { state: Some(state), ..Expect::default() };
        }
        let news = self.news();
        // What else comes with a new entry depends on how many there were.
        let is_listed =
            |value: &&String| news.iter().any(|line| line.is_in_row && words::are_same(&text_of(line), value));
        if let Some(entry) = values.last().filter(is_listed).filter(|_| news.iter().all(|line| !line.is_announced)) {
            return Expect { view: vec![entry.clone()], ..Expect::default() };
        }
        let says = signs(messages(&news).into_iter(), 3, values);
        let view = if says.is_empty() { view_of(&news, values) } else { Vec::new() };
        let is_told = !says.is_empty() || !view.is_empty();
        let gone = !is_told && had_element && self.element.is_none();
        Expect { says, view, gone, changes: !is_told && !gone && self.has_changed(), ..Expect::default() }
    }

    /// With other inputs than were recorded, `is_loose` lets a message differ in its details.
    pub fn check(&self, expect: &Expect, is_loose: bool) -> Result<(), Why> {
        let news = self.news();
        let is_expected = |line: &Seen| expect.says.iter().chain(&expect.view).any(|sign| shows(line, sign, false));
        let is_complaint = |line: &&Seen| words::has_any(&text_of(line), COMPLAINTS) && !is_expected(line);
        let is_quiet = expect.holds || expect.state.is_some() || *expect == Expect::default();
        if let Some(line) = messages(&news).into_iter().filter(|_| !is_quiet).find(is_complaint) {
            return Err(Why::Complaint(format!("{:.200}", text_of(line))));
        }
        let is_new = |sign: &&String| news.iter().any(|line| shows(line, sign, is_loose));
        // The last step's message may be up still, and so not be new.
        let is_shown = |sign: &&String| {
            is_new(sign) || (self.has_changed() && self.after.outline().any(|line| shows(&line, sign, false)))
        };
        let has_held = [
            expect.state.as_ref().is_none_or(|state| is_in_state(self.after, self.element, state)),
            !expect.holds || self.holds(),
            expect.says.iter().filter(is_shown).count() * 2 >= expect.says.len(),
            expect.view.iter().filter(is_new).count() * 3 >= expect.view.len(),
            !expect.gone || self.element.is_none(),
            !expect.changes || self.has_changed(),
        ];
        if has_held.contains(&false) { Err(Why::NoEffect) } else { Ok(()) }
    }

    /// Otherwise than by its clocks, or by being scrolled.
    pub fn has_changed(&self) -> bool {
        self.before
            .is_none_or(|before| digest(before) != digest(self.after) || !before.shares_document_with(self.after))
    }

    /// What the page has said in answer, for the user.
    pub fn message(&self) -> String {
        messages(&self.news())
            .into_iter()
            .take(3)
            .map(|line| format!("{:.200}", text_of(line)))
            .collect::<Vec<_>>()
            .join(" · ")
    }

    /// Fields put spaces and dashes into what is typed.
    fn holds(&self) -> bool {
        let bare = |text: &str| words::list(text).concat();
        let field = self.element.and_then(|element| self.after.outline().find(|line| line.target == Some(element)));
        field.zip(self.entered).is_some_and(|(field, entered)| {
            bare(&format!("{} {}", field.name, field.text)).contains(&bare(entered))
                || (field.has_state("secret") && field.has_state("filled"))
        })
    }

    fn has_state(&self, page: &Snapshot, state: &str) -> Option<bool> {
        Some(page.outline().find(|line| line.target.is_some() && line.target == self.element)?.has_state(state))
    }

    fn news(&self) -> Vec<Seen<'_>> {
        let mut known: HashMap<String, usize> = HashMap::new();
        self.before
            .into_iter()
            .flat_map(Snapshot::outline)
            .for_each(|line| *known.entry(text_of(&line)).or_default() += 1);
        let is_new = |line: &Seen| {
            let text = text_of(line);
            let was_there = known.get_mut(&text).filter(|count| **count > 0).map(|count| *count -= 1).is_some();
            !was_there && text.contains(char::is_alphabetic) && !clock::is_about_now(&text)
        };
        self.after.outline().filter(is_new).collect()
    }
}

/// Whether a dialog asks what it did when it was recorded.
pub fn asks_alike(asked: &str, recorded: &str, is_loose: bool) -> bool {
    let complains = words::has_any(asked, COMPLAINTS) && !words::has_any(recorded, COMPLAINTS);
    !complains && has_sign(asked, recorded, is_loose)
}

/// `state` is as in [`Expect::state`].
pub fn is_in_state(page: &Snapshot, element: Option<Ref>, state: &str) -> bool {
    let line = page.outline().find(|line| line.target.is_some() && line.target == element);
    line.is_some_and(|line| state.strip_prefix("not ").map_or(line.has_state(state), |state| !line.has_state(state)))
}

/// The same for two loads of a page that read alike.
pub fn digest(page: &Snapshot) -> u32 {
    let lines = page.outline().filter(|line| !clock::is_about_now(line.text));
    digest_of(lines.map(|line| (line.role, line.name, line.text, line.states)).collect::<Vec<_>>())
}

pub fn digest_of(value: impl Hash) -> u32 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value) as u32
}

/// The new lines that answer the step, if it did not bring a whole view.
fn messages<'n, 's>(news: &'n [Seen<'s>]) -> Vec<&'n Seen<'s>> {
    let announced: Vec<_> = news.iter().filter(|line| line.is_announced && line.target.is_none()).collect();
    let outside_lists: Vec<_> = news.iter().filter(|line| !line.is_in_row).collect();
    if !announced.is_empty() || outside_lists.len() > MOST_MESSAGE_LINES {
        return announced;
    }
    outside_lists.into_iter().filter(|line| line.target.is_none()).collect()
}

/// What is likely to be there for any record: the values that led to it, its headings and its controls.
fn view_of(news: &[Seen], values: &[String]) -> Vec<String> {
    let is_shown =
        |value: &&String| value.chars().count() > 2 && news.iter().any(|line| words::has(&text_of(line), value));
    let outside_lists = || news.iter().filter(|line| !line.is_in_row);
    let controls = outside_lists()
        .filter(|line| line.target.is_some() && (matches!(line.role, "button" | "tab") || FIELDS.contains(&line.role)));
    let mut view: Vec<String> = values.iter().rev().filter(is_shown).take(1).cloned().collect();
    view.extend(signs(outside_lists().filter(|line| line.role == "heading"), 2, values));
    view.extend(signs(controls, 3, values));
    view.dedup();
    view
}

fn signs<'n, 's: 'n>(lines: impl Iterator<Item = &'n Seen<'s>>, most: usize, values: &[String]) -> Vec<String> {
    // A value with a number in it must stay as it is, to become an input.
    let sign = |text: String| {
        if values.iter().any(|value| words::has(&text, value)) { text } else { words::numberless(&text) }
    };
    let texts = lines.map(text_of).filter(|text| text.chars().count() <= LONGEST_SIGN && !text.contains(HIDDEN));
    texts.map(sign).take(most).collect()
}

fn shows(line: &Seen, sign: &str, is_loose: bool) -> bool {
    has_sign(&text_of(line), sign, is_loose)
}

pub fn has_sign(text: &str, sign: &str, is_loose: bool) -> bool {
    let timeless = |word: String| if clock::is_calendar_word(&word) { "0".to_owned() } else { word };
    let [text, sign] = [text, sign].map(|text| words::list(&words::numberless(text).replace('#', "0")));
    let [text, sign] = [text, sign].map(|words| Vec::from_iter(words.into_iter().map(timeless)));
    let shared = sign.iter().filter(|word| text.contains(word)).count();
    let is_alike = is_loose && sign.len() > 2 && shared * 2 > sign.len();
    is_alike || sign.is_empty() || text.windows(sign.len()).any(|run| run == sign)
}

/// Without what a field holds.
fn text_of(line: &Seen) -> String {
    let text = if FIELDS.contains(&line.role) { "" } else { line.text };
    format!("{} {text}", line.name).trim().to_owned()
}

#[cfg(test)]
mod tests {
    use super::has_sign;

    #[test]
    fn a_receipt_is_the_same_on_another_day() {
        let is_same = |text| has_sign(text, "31 Dec 2026, 10:19 AM: Invoice sent", false);
        assert_eq!(
            ["4 Jan 2027, 6:02 PM: Invoice sent", "4 Jan 2027, 6:02 PM: Invoice voided"].map(is_same),
            [true, false]
        );
    }
}
