//! A password in a message.

use gannet_agent::world::Action;
use gannet_protocol::{
    journal::{Answer, Card, Mode},
    link::{Command, Draft, Response},
};
use serde_json::json;

use crate::fake::{SHOP, Say, Sidebar, call, done};

fn fill(field: &str) -> Say {
    call("type", json!({"ref": field, "text": "{{secret_1}}"}))
}

fn typed(sidebar: &Sidebar) -> Vec<String> {
    let actions = sidebar.outside.tabs.actions.borrow();
    actions.iter().filter_map(|it| if let Action::Type { text, .. } = it { Some(text.clone()) } else { None }).collect()
}

fn is_anywhere(sidebar: &Sidebar, secret: &str) -> bool {
    let (stored, sent) = (sidebar.outside.store.chats.borrow(), sidebar.outside.model.requests.borrow());
    format!("{stored:?} {sent:?}").contains(secret)
}

#[test]
fn it_reaches_its_field_and_neither_the_model_nor_the_journal() {
    let sidebar = Sidebar::with_model([fill("e2"), fill("e4"), done()]);
    sidebar.send(Mode::Task, "Sign in as ann, password walnut");
    assert!(sidebar.news(0).starts_with("Sign in as ann, password {{secret_1}}"), "{}", sidebar.news(0));
    assert!(sidebar.news(1).contains("only in a password field") && sidebar.news(2).contains("You typed ••••"));
    assert_eq!(typed(&sidebar), ["walnut"]);
    assert!(!is_anywhere(&sidebar, "walnut"));
}

#[test]
fn so_does_one_that_answers_a_question() {
    let sidebar = Sidebar::with_model([call("ask_user", json!({"question": "Your password?"})), fill("e4"), done()]);
    sidebar.send(Mode::Task, "Sign in");
    sidebar.send(Mode::Task, "walnut");
    assert_eq!(typed(&sidebar), ["walnut"]);
    assert!(!is_anywhere(&sidebar, "walnut"));
}

#[test]
fn it_outlasts_the_engine_and_not_the_browser() {
    for (restart, expected) in [(Sidebar::restart_engine as fn(_) -> _, 1), (Sidebar::reopen, 0)] {
        let sidebar = Sidebar::with_model([done(), fill("e8"), done()]);
        sidebar.send(Mode::Task, "My password is walnut");
        let sidebar: Sidebar = restart(sidebar);
        sidebar.outside.model.script.borrow_mut()[0] = fill(&format!("e{}", next_ref(&sidebar) + 3));
        sidebar.send(Mode::Task, "Now sign in");
        assert_eq!(typed(&sidebar).len(), expected, "{}", sidebar.news(2));
        assert_eq!(sidebar.news(2).contains("no secret is kept"), expected == 0);
    }
}

fn next_ref(sidebar: &Sidebar) -> u32 {
    sidebar.journal().iter().rev().find_map(|record| Some(record.for_model()?.place.as_ref()?.next_ref)).unwrap()
}

#[test]
fn one_that_names_no_site_is_filled_in_once_the_user_has_seen_where() {
    let sidebar = Sidebar::with_model([call("navigate", json!({"url": SHOP})), fill("e4"), done()]);
    sidebar
        .send_draft(Draft { mode: Mode::Task, text: "My shop's password is walnut".into(), ..Draft::default() })
        .unwrap();
    sidebar.answer(Answer::Once);
    assert_eq!(sidebar.card(), Card::Secret { site: "shop.com".into(), field: "PIN".into(), is_given: true });
    sidebar.answer(Answer::Once);
    assert_eq!(typed(&sidebar), ["walnut"]);
}

#[test]
fn one_that_is_the_users_name_too_is_not_blotted_out_of_pages() {
    let sidebar = Sidebar::with_model([fill("e4"), done()]);
    sidebar.send(Mode::Task, "Log in with admin/admin");
    assert!(sidebar.news(1).contains("You typed admin"), "{}", sidebar.news(1));
}

#[test]
fn one_in_a_draft_lasts_only_as_long_as_the_browser() {
    let text_in = |sidebar: &Sidebar| match sidebar.command(Command::Draft) {
        Ok(Response::Draft(draft)) => draft.text,
        other => panic!("{other:?}"),
    };
    let sidebar = Sidebar::without_model();
    let draft = Draft { text: "My password is walnut".into(), ..Draft::default() };
    sidebar.command(Command::SaveDraft { draft, removed: Vec::new() }).unwrap();
    assert_eq!(text_in(&sidebar), "My password is walnut");
    assert_eq!(text_in(&sidebar.reopen()), "My password is ••••");
}
