//! Several calls in one reply.

use gannet_protocol::{
    journal::{Answer, Ending, Mode},
    link::Command,
};
use serde_json::json;

use crate::{
    fake::{Say, Sidebar, call, done},
    tasks::click,
};

fn run(script: impl IntoIterator<Item = Say>) -> Sidebar {
    let sidebar = Sidebar::with_model(script);
    sidebar.send(Mode::Task, "Find a kettle");
    sidebar
}

fn actions(sidebar: &Sidebar) -> usize {
    sidebar.outside.tabs.actions.borrow().len()
}

#[test]
fn one_snapshot_ends_a_batch() {
    let next = || json!({"ref": "e1"});
    let sidebar =
        run([click("e1").and("click", next()).and("note", json!({"text": "Two"})).and("click", next()), done()]);
    let news = sidebar.news(1);
    assert_eq!((actions(&sidebar), news.matches("</data-").count()), (3, 1), "{news}");
    assert!(news.contains("screen 3") && !news.contains("screen 2"), "{news}");
}

#[test]
fn a_failure_shows_what_the_calls_before_it_changed() {
    let sidebar = run([click("e1").and("click", json!({"ref": "e99"})).and("click", json!({"ref": "e1"})), done()]);
    let news = sidebar.news(1);
    assert_eq!(actions(&sidebar), 1);
    assert!(
        news.contains("screen 1") && news.contains("not run, because an earlier call of this reply failed"),
        "{news}"
    );
}

#[test]
fn nothing_runs_on_a_page_that_the_model_has_not_seen() {
    let sidebar =
        run([call("navigate", json!({"url": "https://shop.com/basket"})).and("click", json!({"ref": "e1"})), done()]);
    let news = sidebar.news(1);
    assert_eq!(actions(&sidebar), 1);
    assert!(news.contains("<https://shop.com/basket>") && news.contains("led to another page"), "{news}");
}

#[test]
fn nothing_runs_past_the_users_answer() {
    let sidebar = run([call("ask_user", json!({"question": "Go on?"})).and("click", json!({"ref": "e1"})), done()]);
    sidebar.answer(Answer::Text("No".into()));
    assert_eq!(actions(&sidebar), 0);
    assert!(sidebar.news(1).contains("the user has answered since"), "{}", sidebar.news(1));
}

#[test]
fn success_is_claimed_only_after_the_page_was_seen_as_it_ended() {
    let sidebar = run([click("e1").and("done", json!({"answer": "Too soon.", "success": true})), done()]);
    assert!(sidebar.news(1).contains("screen 1") && sidebar.news(1).contains("as it ended"), "{}", sidebar.news(1));
    assert_eq!(sidebar.ending(), Ending::Done { answer: "Finished.".into(), success: true });
}

#[test]
fn what_the_page_says_while_the_model_thinks_is_shown_before_success_is_claimed() {
    let (claim, release) = done().held();
    let sidebar = run([click("e1"), claim, done()]);
    sidebar.outside.tabs.tabs.borrow_mut()[0].url = "https://shop.com/declined".into();
    release.send(()).unwrap();
    sidebar.command(Command::Runs).unwrap();
    assert!(sidebar.news(2).contains("as it ended") && sidebar.news(2).contains("/declined"), "{}", sidebar.news(2));
}

#[test]
fn a_call_is_not_run_on_a_page_that_came_while_the_model_thought() {
    let (late_click, release) = click("e1").held();
    let sidebar = run([late_click, done()]);
    sidebar.outside.tabs.tabs.borrow_mut()[0].url = "https://shop.com/#/order/2".into();
    release.send(()).unwrap();
    sidebar.command(Command::Runs).unwrap();
    assert_eq!(actions(&sidebar), 0);
    assert!(
        sidebar.news(1).contains("gone to another page") && sidebar.news(1).contains("#/order/2"),
        "{}",
        sidebar.news(1)
    );
}

#[test]
fn a_batch_goes_on_where_it_comes_back_to_a_page_that_the_model_has_seen() {
    let go = |url: &str| call("navigate", json!({"url": url}));
    let sidebar =
        run([go("https://shop.com/basket"), go("https://shop.com/").and("click", json!({"ref": "e1"})), done()]);
    assert_eq!(actions(&sidebar), 3, "{}", sidebar.news(2));
}

#[test]
fn what_a_batch_did_to_a_page_is_shown_before_it_leaves_that_page() {
    let sidebar = run([click("e1").and("navigate", json!({"url": "https://shop.com/basket"})), done()]);
    let news = sidebar.news(1);
    assert!(news.find("screen 1").is_some_and(|at| at < news.find("/basket").unwrap()), "{news}");
}
