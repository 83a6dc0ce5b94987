//! Whether using a control pays, sends, publishes or deletes: by its words, its form and the words around it.
//!
//! A page can call its "Pay" button anything. This keeps a mistaken model from doing the irreversible unasked,
//! while the rules about sites are what keep data in.

#[cfg(test)]
mod tests;
mod vocabulary;

use gannet_page::secrets::Secret;
use gannet_protocol::address::is_web;
use url::Url;

use self::vocabulary::*;
use super::target::{Form, Target, TargetKind, Words};

/// How a control is used.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Gesture {
    Click,
    Enter,
    /// Any other input, which submits nothing.
    Other,
}

const DEEDS: [Phrases; 3] = [PAYING, SENDING, DESTROYING];
/// A button is named in a few, and a card holds a whole teaser.
const MOST_WORDS: usize = 8;

/// The words of the control that would commit something, if one would.
pub fn committing_control(target: &Target, gesture: Gesture) -> Option<&Words> {
    use TargetKind::{Button, Choice, Editor, Field, Link, Other, Secret, Submit};
    let words = &target.words;
    match (target.kind, gesture, &target.form) {
        (_, Gesture::Other, _) => None,
        (Submit, _, Some(form)) => submission_commits(target, form, words).then_some(words),
        (Field | Secret | Choice, Gesture::Enter, Some(form)) => {
            let button = if form.submit == Words::default() { words } else { &form.submit };
            submission_commits(target, form, button).then_some(button)
        }
        // In a message box, Enter sends.
        (Editor, Gesture::Enter, _) => (!Text::new(&words.name).has(PASSING)).then_some(words),
        // A link to a page shows that page, unless it is an old-fashioned "Delete".
        (Link, ..) if target.leads_to.as_ref().is_some_and(is_page) => {
            (swallows(target) && !words.written.ends_with('?')).then_some(words)
        }
        (Submit | Button | Link | Other, ..) => press_commits(target).then_some(words),
        _ => None,
    }
}

/// Whether dropping something on it deletes that.
pub fn swallows(target: &Target) -> bool {
    commands(&target.words).any(|command| destroys(&command) && !only_prepares(&command))
}

/// The form that the gesture submits.
pub fn submitted_form(target: &Target, gesture: Gesture) -> Option<&Form> {
    let submits = match target.kind {
        TargetKind::Submit => gesture != Gesture::Other,
        TargetKind::Link | TargetKind::Button | TargetKind::Frame | TargetKind::Other => false,
        _ => gesture == Gesture::Enter,
    };
    target.form.as_ref().filter(|_| submits)
}

/// For its card, so that an approval is of these sums and no others.
pub fn amounts_beside(target: &Target) -> Vec<String> {
    target.surroundings.iter().filter(|text| names_a_sum(text)).map(|text| format!("{text:.200}")).collect()
}

/// Whether accepting a dialog would commit anything but what a card has just shown as `approved`.
pub fn asks_for_more(question: &str, approved: Option<&str>) -> bool {
    let asked = Text::new(question);
    let Some(approved) = approved else { return says_a_deed(&asked) || asked.has(WARNINGS) || names_a_sum(question) };
    let numbers = |text: &str| text.split(|it: char| !it.is_ascii_digit()).map(str::to_owned).collect::<Vec<_>>();
    let known = numbers(approved);
    let has_new_sum = names_a_sum(question) && numbers(question).iter().any(|it| !it.is_empty() && !known.contains(it));
    has_new_sum || DEEDS.into_iter().any(|deed| asked.has(deed) && !Text::new(approved).has(deed))
}

fn press_commits(target: &Target) -> bool {
    let is_button = target.kind != TargetKind::Other;
    let has_sum = is_button && target.words.both().into_iter().any(names_a_sum);
    let sends_text = target.form.as_ref().is_some_and(|form| form.fields.iter().any(|it| it.is_message));
    commands(&target.words).filter(|command| !only_prepares(command)).any(|command| {
        let is_answer = is_button || command.has(ASSENTING);
        says_a_deed(&command)
            || (has_sum && command.has(FOR))
            || (sends_text && command.starts_with(REPLYING))
            || (is_answer && surroundings_commit(target, &command))
    })
}

fn submission_commits(target: &Target, form: &Form, button: &Words) -> bool {
    let texts = button.both().map(Text::new);
    let any = |holds: &dyn Fn(&Text) -> bool| texts.iter().any(holds);
    if form.fields.iter().any(|field| field.secret == Some(Secret::Card)) {
        true
    } else if form.fields.iter().any(|field| field.is_search) && !form.posts {
        false
    } else if any(&|text| says_a_deed(text) && !only_prepares(text)) {
        true
    } else if any(&|text| only_prepares(text) || text.has(DRAFTING)) {
        false
    } else {
        let is_step = any(&|text| text.has(STEPS)) && !form.fields.iter().any(|field| field.is_message);
        (form.posts && !is_step) || any(&|text| surroundings_commit(target, text))
    }
}

/// Those of a control's words that say what it does.
fn commands(Words { written, name }: &Words) -> impl Iterator<Item = Text> {
    let is_short = |text: &str| text.split_whitespace().count() <= MOST_WORDS;
    // A name for screen readers starts with the command, and goes on to say which row is meant.
    let name =
        if is_short(name) { name.clone() } else { name.split_whitespace().take(3).collect::<Vec<_>>().join(" ") };
    let both = is_short(written).then(|| [Text::new(written), Text::new(&name)]);
    both.into_iter().flatten().filter(|command| command.word_count() > 0)
}

fn says_a_deed(text: &Text) -> bool {
    let starts_with_verb = text.starts_with(LEADING) && !text.has(RECORDS) && !text.has_long_number();
    [PAYING, SENDING, CONFIRMING].into_iter().any(|deed| text.has(deed)) || starts_with_verb || destroys(text)
}

fn destroys(text: &Text) -> bool {
    text.has(DESTROYING) || (text.starts_with(CANCELLING) && text.word_count() > 1 && !text.has(EDITS))
}

fn only_prepares(command: &Text) -> bool {
    let is_light = command.starts_with(LOOKING)
        || (command.starts_with(CANCELLING) && command.word_count() == 1)
        || (command.has(PASSING) && !command.has(PAYING));
    is_light && !command.after_and().is_some_and(|second| says_a_deed(&second))
}

fn surroundings_commit(target: &Target, command: &Text) -> bool {
    let is_about_cookies = target.surroundings.first().is_some_and(|title| Text::new(title).has(COOKIES));
    target.surroundings.iter().filter(|_| !is_about_cookies).any(|words| {
        let text = Text::new(words);
        let is_asked = says_a_deed(&text) || text.has(AUDIENCE) || (text.has(TOTALS) && names_a_sum(words));
        // A page asks twice, as in "Expel Ann?" above "Expel", only about what is hard to take back.
        let is_confirmation = words.trim_end().ends_with('?') && command.echoes(&text) && !command.has(STEPS);
        (text.has(WARNINGS) && !command.has(DISMISSING)) || (command.has(ASSENTING) && is_asked) || is_confirmation
    })
}

fn is_page(link: &Url) -> bool {
    is_web(link) && link.fragment().is_none()
}
