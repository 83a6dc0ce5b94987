//! Which evidence counts for which kind of control.

use gannet_page::secrets::Secret;

use super::{
    command::{Command, Meaning, destroys},
    scene::Scene,
    vocabulary::*,
};
use crate::policy::target::{Form, Target, TargetKind, Words};

/// A link to a page shows that page, unless it is an old-fashioned "Delete" or is said to act at once.
pub fn link_commits(target: &Target) -> bool {
    let scene = Scene::new(&target.surroundings);
    let explains = target.words.written.ends_with('?') || scene.is_titled(HELP) || scene.leads_on();
    Command::all_in(&target.words).iter().any(|command| {
        let ends_something = command.meaning == Meaning::Ventures && command.text.has(ENDING);
        let acts_at_once =
            (command.meaning == Meaning::Deed || ends_something) && (scene.has(AT_ONCE) || command.text.has(AT_ONCE));
        acts_at_once || (command.destroys() && !explains && !takes_out_of_a_list(command, &scene))
    })
}

/// For a control that submits no form, though it may stand in one.
pub fn press_commits(target: &Target) -> bool {
    let scene = Scene::new(&target.surroundings);
    let has_message = target.form.as_ref().is_some_and(has_message);
    Command::all_in(&target.words).iter().any(|command| {
        // What is no button may be a row or a tile, whose words are only its contents.
        let is_command = target.kind != TargetKind::Other
            || matches!(command.meaning, Meaning::Deed | Meaning::Confirms | Meaning::Assents | Meaning::GoesOn);
        let forwards = command.text.starts_with(FORWARDING) && scene.addresses();
        (has_message && sends_message(command)) || forwards || (is_command && commits_in(command, &scene))
    })
}

pub fn submission_commits(target: &Target, form: &Form, button: &Words) -> bool {
    let has_card = form.fields.iter().any(|field| field.secret == Some(Secret::Card));
    if form.fields.iter().any(|field| field.is_search) && !form.posts && !has_card {
        return false;
    }
    let scene = Scene::new(&target.surroundings);
    let mut commands = Command::each_of(button.both());
    // A form is submitted even by a button without words.
    if commands.is_empty() {
        commands.push(Command::new(""));
    }
    commands.iter().any(|command| {
        (has_card && charges_card(command, &scene))
            || (has_message(form) && sends_message(command))
            || (form.posts && post_commits(command, form, &scene))
            || commits_in(command, &scene)
    })
}

/// Weighs a command against the words around it.
fn commits_in(command: &Command, scene: &Scene) -> bool {
    let is_priced = || command.has_sum || (scene.has_sum() && scene.may_be_final());
    match command.meaning {
        Meaning::Deed => !(opens_a_form(command, scene) || takes_out_of_a_list(command, scene)) || scene.warns(),
        Meaning::Confirms => scene.may_be_final() || scene.has_sum() || scene.has(DEALS) || scene.warns(),
        Meaning::Ventures => is_priced() || is_hinted_at(command, scene),
        Meaning::Assents => (is_priced() || scene.hints() || scene.asks() || scene.proposes()) && !scene.reports(),
        Meaning::Unknown => {
            command.is_offer() || scene.describes() || scene.asks_for_a_deed() || scene.asks_again(&command.text)
        }
        Meaning::GoesOn => {
            ((is_priced() && scene.has(TOTALS)) || scene.foretells() || scene.proposes()) && !scene.reports()
        }
        Meaning::Keeps => {
            command.is_offer() || scene.warns() || (destroys(&command.text) && scene.asks_again(&command.text))
        }
        Meaning::Chooses => scene.charges(),
        Meaning::Harmless => command.is_offer(),
    }
}

fn is_hinted_at(command: &Command, scene: &Scene) -> bool {
    // The title may hold the object that the command lacks: "Spam" above "Empty", "Report post" above "Report".
    let completes = |title: &Text| command.text.echoes(title) || (command.text.has(ENDING) && title.has(HOLDINGS));
    scene.hints() || scene.asks_again(&command.text) || (scene.title().is_some_and(completes) && !scene.is_calm())
}

/// A form that is posted changes something, so it commits unless there is a sign that it does not.
fn post_commits(command: &Command, form: &Form, scene: &Scene) -> bool {
    match command.meaning {
        Meaning::Harmless | Meaning::Chooses => false,
        Meaning::Deed => has_message(form),
        Meaning::Keeps if command.text.has(DEALS) && scene.has_sum() => scene.may_be_final(),
        Meaning::Keeps | Meaning::GoesOn => has_message(form) && scene.may_be_final(),
        _ => has_message(form) || scene.may_be_final(),
    }
}

/// A form with a card's number pays, unless it plainly goes back or on to a review.
fn charges_card(command: &Command, scene: &Scene) -> bool {
    match command.meaning {
        Meaning::Harmless => command.has_sum || !command.text.has(BEFORE_PAYING),
        Meaning::GoesOn => !scene.leads_on(),
        _ => true,
    }
}

/// Whether it sends the message in its form, which a toolbar's buttons do not.
fn sends_message(command: &Command) -> bool {
    match command.meaning {
        Meaning::Harmless => false,
        Meaning::Ventures => true,
        _ => command.text.has(REPLYING) || command.text.has(SENDING),
    }
}

/// As "Check out" does above "Next: delivery".
fn opens_a_form(command: &Command, scene: &Scene) -> bool {
    command.text.has(OPENING) && !command.has_sum && !command.destroys() && scene.names_the_next_step()
}

/// As "Remove" does under "Your basket".
fn takes_out_of_a_list(command: &Command, scene: &Scene) -> bool {
    command.destroys() && scene.title().is_some_and(|title| title.is(LISTS))
}

fn has_message(form: &Form) -> bool {
    form.fields.iter().any(|field| field.is_message)
}
