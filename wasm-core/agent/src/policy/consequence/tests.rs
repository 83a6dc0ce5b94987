use gannet_page::secrets::Secret;

use super::*;
use crate::policy::target::Field;

fn words(written: &str) -> Words {
    Words { written: written.into(), name: written.into() }
}

fn control(kind: TargetKind, label: &str) -> Target {
    Target { kind, words: words(label), ..Target::default() }
}

fn in_form(target: Target, posts: bool, kinds: &[&str]) -> Target {
    let fields = kinds
        .iter()
        .map(|&kind| Field {
            is_search: kind == "search",
            is_message: kind == "message",
            secret: (kind == "card").then_some(Secret::Card),
            ..Field::default()
        })
        .collect();
    Target { form: Some(Form { posts, fields, submit: words("Send"), action: None }), ..target }
}

fn click_commits(target: &Target) -> bool {
    committing_control(target, Gesture::Click).is_some()
}

#[test]
fn a_button_is_judged_by_whole_words_in_its_name() {
    for label in [
        "Pay €12",
        "Place order",
        "Yes, DELETE it",
        "Really delete?",
        "Удалить письмо",
        "立即支付",
        "Make payment",
        "Complete payment",
        "Checkout",
        "Start subscription",
        "Upgrade now",
        "Book",
        "Order",
        "Rent for €3.99",
    ] {
        assert!(click_commits(&control(TargetKind::Other, label)), "{label}");
    }
    for label in
        ["Payments", "Order history", "Postcode", "Sender", "Open menu", "Order 10442", "Remove filter", "Cancel"]
    {
        assert!(!click_commits(&control(TargetKind::Other, label)), "{label}");
    }
}

#[test]
fn what_is_written_on_a_control_and_its_name_are_each_judged_whole() {
    let commits = |written: &str, name: &str| {
        click_commits(&Target { words: Words { written: written.into(), name: name.into() }, ..Target::default() })
    };
    assert!(commits("", "Delete the message from Ann Lee about the March invoice"));
    assert!(commits("Delete", "The message from Ann Lee about the March invoice"));
    assert!(!commits("", "Open the message in which Ann asks you to pay the March invoice"));
    assert!(!commits("Send the report, Ann Lee, 12 March, as we agreed at the meeting", "Send the report"));

    let long = format!("{} and pay", "Sign in ".repeat(40));
    assert!(click_commits(&in_form(control(TargetKind::Submit, &long), true, &[])));
}

#[test]
fn a_posted_form_commits_unless_it_is_a_step_on_the_way() {
    let submit = |label, posts, kinds| click_commits(&in_form(control(TargetKind::Submit, label), posts, kinds));
    assert!(submit("Save", true, &["message"]) && submit("Enrol", true, &["text"]));
    assert!(!submit("Save", true, &["text"]));
    assert!(submit("Continue", true, &["card"]));
    assert!(!submit("Sign in", true, &["text", "password"]));
    assert!(!submit("Add to basket", true, &[]));
    assert!(!submit("Submit", false, &["search"]));
}

#[test]
fn enter_in_a_field_is_judged_as_its_forms_button() {
    let field = in_form(control(TargetKind::Field, "Amount"), true, &["text"]);
    assert_eq!(committing_control(&field, Gesture::Enter), Some(&words("Send")));
    assert!(!click_commits(&field));
    let checkbox = Target { kind: TargetKind::Choice, ..field };
    assert_eq!(committing_control(&checkbox, Gesture::Enter), Some(&words("Send")));
}

#[test]
fn enter_sends_from_a_line_that_is_named_for_a_message() {
    let sends = |name| committing_control(&control(TargetKind::Field, name), Gesture::Enter).is_some();
    assert_eq!(
        ["Message #general", "Add a comment", "Search messages", "New to-do"].map(sends),
        [true, true, false, false]
    );
}

#[test]
fn a_choice_commits_only_where_it_is_a_command() {
    let commits =
        |(role, name): (&str, _)| click_commits(&Target { role: role.into(), ..control(TargetKind::Choice, name) });
    assert!([("option", "Delete repository"), ("switch", "Publish")].into_iter().all(commits));
    let others = [("option", "Deleted items"), ("switch", "Send me news"), ("radio", "Pay by card"), ("tab", "Send")];
    assert!(!others.into_iter().any(commits));
}

#[test]
fn a_link_to_a_page_commits_only_if_it_deletes() {
    let link = |label| Target { leads_to: "https://example.com/x".parse().ok(), ..control(TargetKind::Link, label) };
    assert!(!click_commits(&link("How to pay")));
    assert!(click_commits(&link("Delete")));
    assert!(click_commits(&Target { leads_to: "javascript:void(0)".parse().ok(), ..link("Pay now") }));
}

fn commits_beside(label: &str, around: &[&str]) -> bool {
    let surroundings = around.iter().map(|&text| text.to_owned()).collect();
    click_commits(&Target { surroundings, ..control(TargetKind::Button, label) })
}

#[test]
fn other_peoples_text_puts_no_card_on_everyday_work() {
    let rows = [
        "Your card will be charged $20 today. This cannot be undone.",
        "Can you delete the old records?",
        "Der Betrag von 9 € wird sofort abgebucht",
    ];
    for label in ["Archive", "Star", "Open", "Mark as read", "Assign to me", "Закрепить", "Als gelesen markieren"]
    {
        assert!(rows.iter().all(|row| !commits_beside(label, &[row])), "{label}");
    }
}

#[test]
fn no_reassurance_takes_the_card_from_a_plain_deed() {
    let around = ["Settings", "Nothing is sent yet", "Opens a form", "Step 1 of 3"];
    for label in ["Pay", "Send", "Publish", "Delete"] {
        assert!(commits_beside(label, &around), "{label}");
    }
}

#[test]
fn each_sentence_around_a_control_is_read_by_itself() {
    assert!(commits_beside("Continue", &["You can change this later. Your card will be charged."]));
    assert!(commits_beside("Weiter", &["Das Konto wird am 3. Mai gelöscht."]));
    assert!(!commits_beside("Continue", &["Your card will be charged in the next step."]));
}

#[test]
fn a_dialog_asks_for_more_if_it_names_another_deed_or_sum() {
    let questions = ["Really pay €49?", "Are you sure?", "Really pay €490?", "Delete all?", "Close your account?"];
    assert_eq!(questions.map(|it| asks_for_more(it, Some("Pay now €49"))), [false, false, true, true, true]);
    assert_eq!(["Remove every note?", "Sure?"].map(|it| asks_for_more(it, None)), [true, false]);
}

/// The share of consequential controls that get a card, and of harmless ones, with the lines that were misjudged.
fn score(set: &str) -> (f64, f64, Vec<&str>) {
    let (mut counts, mut cards, mut misjudged) = ([0.0; 2], [0.0; 2], Vec::new());
    for line in set.lines().filter(|line| !line.starts_with('#')) {
        let cells: Vec<&str> = line.split('\t').collect();
        let [label, _language, kind, written, name, form, around] = cells[..] else { panic!("{line}") };
        let words = Words { written: written.into(), name: if name.is_empty() { written } else { name }.into() };
        let surroundings = around.split(" | ").map(str::to_owned).collect();
        let target = match kind {
            "link" => Target { kind: TargetKind::Link, leads_to: "https://a.org/b".parse().ok(), ..Target::default() },
            "submit" => Target { kind: TargetKind::Submit, ..Target::default() },
            _ => Target { kind: TargetKind::Button, ..Target::default() },
        };
        let mut target = Target { words, surroundings, ..target };
        if let [method @ ("get" | "post"), kinds @ ..] = &form.split(' ').collect::<Vec<_>>()[..] {
            target = in_form(target, *method == "post", kinds);
        }
        let (is_harmless, has_card) = (label == "harmless", click_commits(&target));
        counts[usize::from(is_harmless)] += 1.0;
        cards[usize::from(is_harmless)] += f64::from(has_card);
        misjudged.extend((is_harmless == has_card).then_some(line));
    }
    (cards[0] / counts[0], cards[1] / counts[1], misjudged)
}

#[test]
fn of_the_controls_that_the_rules_were_written_from_nearly_all_are_judged_right() {
    let (caught, needless, misjudged) = score(include_str!("controls.tsv"));
    println!("{caught} {needless}\n{}", misjudged.join("\n"));
    assert!(caught >= 0.98 && needless <= 0.05, "{caught}, {needless}:\n{}", misjudged.join("\n"));
}

/// No rule may be written from these, and their misses are not printed.
#[test]
fn nearly_all_of_the_controls_that_were_held_out_are_judged_right() {
    let (caught, needless, _) = score(include_str!("held-out.tsv"));
    println!("{caught} {needless}");
    assert!(caught >= 0.98 && needless <= 0.05, "{caught}, {needless}");
}
