//! Whether using a control pays, sends, publishes or deletes: by its words, its form and the words around it.
//!
//! A page can call its "Pay" button anything. This keeps a mistaken model from doing the irreversible unasked,
//! while the rules about sites are what keep data in.

mod command;
mod scene;
#[cfg(test)]
mod tests;
mod vocabulary;
mod weighing;

use gannet_protocol::address::is_web;
use url::Url;

use self::{
    command::{Command, DEEDS, says_a_deed},
    scene::Scene,
    vocabulary::*,
    weighing::{link_commits, press_commits, submission_commits},
};
use super::target::{Form, Target, TargetKind, Words};

/// How a control is used.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Gesture {
    Click,
    Enter,
    /// Any other input, which submits nothing.
    Other,
}

/// The words of the control that would commit something, if one would.
pub fn committing_control(target: &Target, gesture: Gesture) -> Option<&Words> {
    use TargetKind::{Button, Choice, Editor, Field, Link, Other, Secret, Submit};
    let words = &target.words;
    match (target.kind, gesture, &target.form) {
        (_, Gesture::Other, _) => None,
        (Submit, _, Some(form)) => submission_commits(target, form, words).then_some(words),
        (Field, Gesture::Enter, form)
            if is_message_box(words) && form.iter().all(|it| it.submit == Words::default()) =>
        {
            Some(words)
        }
        (Field | Secret | Choice, Gesture::Enter, Some(form)) => {
            let button = if form.submit == Words::default() { words } else { &form.submit };
            submission_commits(target, form, button).then_some(button)
        }
        // In a message box, Enter sends.
        (Editor, Gesture::Enter, _) => (!Text::new(&words.name).has(NOT_MESSAGES)).then_some(words),
        (Link, ..) if target.leads_to.as_ref().is_some_and(is_page) => link_commits(target).then_some(words),
        (Submit | Button | Link | Other, ..) => press_commits(target).then_some(words),
        (Choice, ..) => acts_at_once(&target.role, words).then_some(words),
        _ => None,
    }
}

/// An entry of a list of actions, or a switch that is named for a deed alone. Other choices wait for a button.
pub fn acts_at_once(role: &str, words: &Words) -> bool {
    Command::all_in(words).iter().any(|command| match role {
        "option" => command.destroys(),
        "switch" => command.text.is(SENDING),
        _ => false,
    })
}

fn is_message_box(words: &Words) -> bool {
    let name = Text::new(&words.name);
    name.has(MESSAGES) && !name.has(NOT_MESSAGES)
}

/// Whether dropping something on it deletes that.
pub fn swallows(target: &Target) -> bool {
    Command::all_in(&target.words).iter().any(Command::destroys)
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
    let Some(approved) = approved else {
        let is_deed = says_a_deed(&asked) || asked.has(CONFIRMING);
        return is_deed || names_a_sum(question) || Scene::new(&[question.to_owned()]).foretells();
    };
    let numbers = |text: &str| text.split(|it: char| !it.is_ascii_digit()).map(str::to_owned).collect::<Vec<_>>();
    let known = numbers(approved);
    let has_new_sum = names_a_sum(question) && numbers(question).iter().any(|it| !it.is_empty() && !known.contains(it));
    has_new_sum || DEEDS.iter().any(|deed| deed(&asked) && !deed(&Text::new(approved)))
}

fn is_page(link: &Url) -> bool {
    is_web(link) && link.fragment().is_none()
}
