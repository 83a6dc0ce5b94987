//! What an answer to a card allows, and for how long.

use gannet_agent::world::Action;
use gannet_protocol::{
    journal::{Answer, Card, Ending, Mode, Record},
    link::{Command, Draft},
    problem::Problem,
};
use serde_json::json;

use crate::{
    fake::{CHAT, SHOP, Say, Sidebar, call, done},
    tasks::{actions, click},
};

fn task(script: impl IntoIterator<Item = Say>) -> Sidebar {
    let sidebar = Sidebar::with_model(script);
    sidebar.outside.tabs.price.set(" €49");
    sidebar.send(Mode::Task, "Buy a kettle");
    sidebar
}

fn asked_about(sidebar: &Sidebar) -> String {
    let Card::Consequence { control, .. } = sidebar.card() else { panic!("another card") };
    control
}

fn accept() -> Say {
    call("dialog", json!({"accept": true}))
}

#[test]
fn a_price_that_changes_under_its_card_is_asked_about_again() {
    let sidebar = task([click("e3"), done(), done()]);
    assert_eq!(asked_about(&sidebar), "Pay now €49");
    sidebar.outside.tabs.price.set(" €490");
    sidebar.answer(Answer::Once);
    assert_eq!((asked_about(&sidebar).as_str(), actions(&sidebar)), ("Pay now €490", 0));
    sidebar.answer(Answer::Once);
    assert_eq!(actions(&sidebar), 1);
}

#[test]
fn an_approval_covers_a_dialog_that_asks_the_same_and_no_other() {
    let is_asked = |question| {
        let sidebar = task([click("e3"), accept(), done(), done()]);
        sidebar.outside.tabs.question.set(Some(question));
        sidebar.answer(Answer::Once);
        actions(&sidebar) == 1
    };
    let questions = ["Really pay €49?", "Are you sure?", "Really pay €490?", "Delete all?"];
    assert_eq!(questions.map(is_asked), [false, false, true, true]);
}

#[test]
fn an_approval_does_not_follow_the_task_to_another_page() {
    let (leave, release) = call("navigate", json!({"url": format!("{SHOP}next")})).held();
    let sidebar = task([click("e3"), leave, accept()]);
    sidebar.answer(Answer::Once);
    sidebar.outside.tabs.question.set(Some("Really pay €49?"));
    drop(release);
    sidebar.runs();
    assert_eq!(asked_about(&sidebar), "Really pay €49?");
}

#[test]
fn a_site_that_is_revoked_in_mid_task_is_asked_about_again() {
    let (observe, release) = call("observe", json!({})).held();
    let sidebar = Sidebar::with_model([call("navigate", json!({"url": "https://mail.org/"})), observe]);
    sidebar.send_draft(Draft { mode: Mode::Task, text: "Read my mail".into(), ..Draft::default() }).unwrap();
    sidebar.answer(Answer::Always);

    let mut settings = sidebar.outside.store.settings.borrow().clone();
    assert_eq!(std::mem::take(&mut settings.granted_sites), ["mail.org"]);
    sidebar.command(Command::SaveSettings(settings.into())).unwrap();
    drop(release);
    sidebar.runs();
    assert!(matches!(sidebar.card(), Card::Site { site, .. } if site == "mail.org"));
}

#[test]
fn a_step_whose_card_was_never_answered_is_known_not_to_have_happened() {
    for end in [Command::Pause, Command::Stop] {
        let sidebar = task([click("e3")]);
        sidebar.command(end(CHAT.into())).unwrap();
        let [.., Record::Outcome(outcome), Record::Ended(_)] = &sidebar.journal()[..] else { panic!("no outcome") };
        assert_eq!(outcome.problem, Some(Problem::EndedAtCard));
    }
}

#[test]
fn retry_keeps_what_a_task_has_done() {
    let sidebar = task([click("e1"), done(), done()]);
    let draft = Draft { mode: Mode::Task, text: "Buy a kettle".into(), ..Draft::default() };
    sidebar.command(Command::Send { chat: CHAT.into(), draft, replacing: Some(0) }).unwrap();
    assert!(matches!(sidebar.ending(), Ending::Done { .. }));
    assert!(!sidebar.journal().iter().any(|record| matches!(record, Record::Rewind(_))));
    assert!(sidebar.news(2).contains("was made before"), "{}", sidebar.news(2));
}

#[test]
fn a_redirect_to_another_site_waits_for_its_card() {
    for (answer, is_allowed) in [(Answer::Once, true), (Answer::Deny, false)] {
        let sidebar = Sidebar::with_model([click("e1"), done(), done()]);
        sidebar.outside.tabs.redirect.set(Some("https://mail.org/"));
        sidebar.send(Mode::Task, "Buy a kettle");
        assert_eq!(
            (sidebar.card(), actions(&sidebar)),
            (Card::Site { site: "mail.org".into(), url: "https://mail.org/".into() }, 1)
        );
        sidebar.answer(answer);
        assert_eq!(
            sidebar.outside.tabs.actions.borrow()[1],
            Action::Depart { to: "https://mail.org/".parse().unwrap(), is_allowed }
        );
        assert_eq!(sidebar.news(1).contains("mail.org, which was not loaded"), !is_allowed);
    }
}

#[test]
fn a_strangers_dialog_is_read_only_once_its_site_is_allowed() {
    let sidebar = Sidebar::with_model([click("e1"), accept(), done(), done()]);
    sidebar.outside.tabs.asker.set(Some("https://bank.com/"));
    sidebar.outside.tabs.question.set(Some("Your balance is 4417"));
    sidebar.send(Mode::Task, "Buy a kettle");
    assert!(sidebar.news(1).contains("frame of bank.com") && !sidebar.news(1).contains("4417"));
    sidebar.answer(Answer::Once);
    assert!(sidebar.news(2).contains("4417") && actions(&sidebar) == 1);
}

#[test]
fn a_dialog_that_opens_after_it_was_accepted_is_judged_all_the_same() {
    let sidebar = Sidebar::with_model([accept()]);
    sidebar.outside.tabs.question.set(Some("Delete all?"));
    sidebar.send(Mode::Task, "Buy a kettle");
    assert_eq!(asked_about(&sidebar), "Delete all?");
}

#[test]
fn the_delete_key_gets_a_card_outside_a_field_only() {
    let delete = |element| task([call("press", json!({"key": "Delete", "ref": element})), done(), done()]);
    assert_eq!(asked_about(&delete("e2")), "Delete (Idle)");
    assert_eq!(actions(&delete("e4")), 1);
}

#[test]
fn a_site_that_is_revoked_between_stop_and_continue_is_asked_about_again() {
    let (observe, _held) = call("observe", json!({})).held();
    let sidebar = Sidebar::with_model([call("navigate", json!({"url": "https://mail.org/"})), observe]);
    sidebar.send_draft(Draft { mode: Mode::Task, text: "Read my mail".into(), ..Draft::default() }).unwrap();
    sidebar.answer(Answer::Always);
    sidebar.command(Command::Stop(CHAT.into())).unwrap();
    sidebar.change(|settings| settings.granted_sites.clear());
    sidebar.resume();
    assert!(matches!(sidebar.card(), Card::Site { site, .. } if site == "mail.org"));
}
