//! What the words on a control say that it does, whatever is around it.

use super::vocabulary::*;
use crate::policy::target::Words;

/// A button is named in a few, and a card holds a whole teaser.
const MOST_WORDS: usize = 8;

/// An approval of one of these is none of the others.
pub const DEEDS: [fn(&Text) -> bool; 3] = [pays, sends, destroys];

/// The less a command says by itself, the more the page has to say before it counts as committing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    /// "Pay", "Close account".
    Deed,
    /// "Confirm", "Submit".
    Confirms,
    /// "Leave", "Decline", "Get tickets", and a verb that is in no list.
    Ventures,
    /// "Yes", "OK".
    Assents,
    Unknown,
    /// "Next", "Continue".
    GoesOn,
    /// "Save", "Create", "Remove label".
    Keeps,
    /// "Select", "Choose this plan".
    Chooses,
    /// "Show", "Archive", "Not now".
    Harmless,
}

pub struct Command {
    pub text: Text,
    pub meaning: Meaning,
    pub has_sum: bool,
}

impl Command {
    pub fn new(words: &str) -> Self {
        let (text, has_sum) = (Text::new(words), names_a_sum(words));
        // By custom, "Delete…" opens a dialog, whose own button is judged in its turn.
        let opens_dialog = words.ends_with('…') || words.ends_with("...");
        let meaning = match meaning_of(&text) {
            Meaning::Deed if opens_dialog && !has_sum && !text.has(PAYING) => Meaning::Keeps,
            meaning => meaning,
        };
        Self { text, meaning, has_sum }
    }

    /// Those of a control's words that say what it does.
    pub fn all_in(Words { written, name }: &Words) -> Vec<Self> {
        let is_short = |text: &str| text.split_whitespace().count() <= MOST_WORDS;
        // A name for screen readers starts with the command, and goes on to say which row is meant.
        let name =
            if is_short(name) { name.clone() } else { name.split_whitespace().take(3).collect::<Vec<_>>().join(" ") };
        if is_short(written) { Self::each_of([written, &name]) } else { Vec::new() }
    }

    /// A symbol says nothing, and neither does a repetition.
    pub fn each_of([written, name]: [&str; 2]) -> Vec<Self> {
        let distinct = [written].into_iter().chain((name != written).then_some(name));
        distinct.map(Self::new).filter(|command| command.text.word_count() > 0).collect()
    }

    pub fn destroys(&self) -> bool {
        self.meaning == Meaning::Deed && destroys(&self.text)
    }

    /// "Watch for €4" offers, where "Under €50" and "Economy €120" only quote.
    pub fn is_offer(&self) -> bool {
        self.has_sum && self.text.has(FOR)
    }
}

pub fn says_a_deed(text: &Text) -> bool {
    DEEDS.iter().any(|deed| deed(text))
}

pub fn destroys(text: &Text) -> bool {
    // A longer text may only mention it, as in "You can cancel at any time".
    let is_command = || text.starts_with(CANCELLING) || text.word_count() <= 4 || text.has(HOLDINGS);
    let cancels_something = text.has(CANCELLING) && text.word_count() > 1 && is_command();
    text.has(DESTROYING) || cancels_something || (text.has(ENDING) && text.has(HOLDINGS))
}

pub fn ventures(text: &Text) -> bool {
    text.has(VENTURING) || text.has(ENDING)
}

fn pays(text: &Text) -> bool {
    let starts_with_verb = text.starts_with(LEADING) && !text.has_long_number();
    text.has(PAYING) || starts_with_verb || (text.has(MAKING) && text.has(DEALS))
}

fn sends(text: &Text) -> bool {
    text.has(SENDING)
}

fn meaning_of(text: &Text) -> Meaning {
    // In "Review and pay" the second verb is the one that counts.
    if text.after_and().is_some_and(|second| meaning_of(&second) == Meaning::Deed) {
        Meaning::Deed
    } else if (only_prepares(text) && !only_seems_to(text)) || is_noun(text) {
        Meaning::Harmless
    } else if text.starts_with(CHOOSING) || text.ends_with(CHOOSING) {
        Meaning::Chooses
    } else if says_a_deed(text) {
        if is_slight(text) { Meaning::Keeps } else { Meaning::Deed }
    } else {
        meaning_short_of_a_deed(text)
    }
}

fn meaning_short_of_a_deed(text: &Text) -> Meaning {
    let is_small = text.has(PASSING) || text.has(TO_ONESELF);
    if text.has(CONFIRMING) {
        if is_small { Meaning::Keeps } else { Meaning::Confirms }
    } else if is_small || text.has(DRAFTING) {
        Meaning::Harmless
    } else if text.has(PASSWORDS) || text.starts_with(MOVING) || text.has(ASKING_OPINION) {
        Meaning::Keeps
    } else if text.has(ASSENTING) || text.has(INSISTING) {
        Meaning::Assents
    } else if ventures(text) {
        Meaning::Ventures
    } else if text.has(ONWARD) {
        Meaning::GoesOn
    } else if text.has(KEEPING) {
        Meaning::Keeps
    } else if looks_like_a_verb(text) {
        Meaning::Ventures
    } else {
        Meaning::Unknown
    }
}

fn only_prepares(text: &Text) -> bool {
    let leads_with_deed = || [PAYING, SENDING, DESTROYING].into_iter().any(|deed| text.starts_with(deed));
    text.is(CLOSING)
        || text.starts_with(NAMED_STEPS)
        || text.starts_with(DECLINING)
        || text.starts_with(LOOKING)
        || (text.starts_with(HEADINGS) && !says_a_deed(text))
        || (text.ends_with(LOOKING_LAST) && !leads_with_deed())
}

/// As "Keep going", "Open an account" and "No, cancel anyway" only seem to prepare or decline.
fn only_seems_to(text: &Text) -> bool {
    text.is(ASSENTING) || text.has(OPENING_AN_ACCOUNT) || text.has(INSISTING)
}

fn looks_like_a_verb(text: &Text) -> bool {
    text.words().next().is_some_and(|first| Text::new(first).has(INFINITIVES)) || text.ends_with(GERMAN_INFINITIVES)
}

/// As "Settings", "Order history" and "Purchase details" are.
fn is_noun(text: &Text) -> bool {
    text.is(PLACES) || ((text.starts_with(LEADING) || text.starts_with(ALSO_NOUNS)) && text.ends_with(RECORDS))
}

/// Whether the deed's object makes it a small one, as in "Clear filters" and "Resend code".
fn is_slight(text: &Text) -> bool {
    if destroys(text) { text.has(PASSING) } else { text.has(DELIVERING) && text.has(TO_ONESELF) && !pays(text) }
}
