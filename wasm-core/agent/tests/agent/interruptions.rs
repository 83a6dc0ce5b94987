use gannet_protocol::{
    journal::{Ending, Mode, Record},
    link::{Command, Draft, Response},
    problem::StoreError,
    tab::Tab,
};

use crate::{
    fake::{CHAT, Sidebar, done, text},
    tasks::click,
};

#[test]
fn stop_ends_a_stream_at_once_and_keeps_what_was_said() {
    let (endless, _never) = text("Gannets are").held();
    let sidebar = Sidebar::with_model([endless]);
    sidebar.send(Mode::Chat, "Tell me");
    sidebar.command(Command::Stop(CHAT.into())).unwrap();
    assert_eq!(sidebar.ending(), Ending::Stopped);
    assert!(sidebar.journal().iter().any(|record| record.words() == Some("Gannets are")));
}

#[test]
fn a_pause_runs_no_further_call_and_continue_goes_on() {
    let (first, gate) = click("e1").held();
    let sidebar = Sidebar::with_model([first, done()]);
    sidebar.send(Mode::Task, "Go");
    drop(gate);
    sidebar.command(Command::Pause(CHAT.into())).unwrap();
    assert_eq!(sidebar.ending(), Ending::Paused);
    assert!(sidebar.outside.tabs.actions.borrow().is_empty());
    sidebar.resume();
    assert!(sidebar.news(1).starts_with("Error: the run was interrupted before this call"));
}

#[test]
fn a_message_in_mid_reply_is_heard_before_anything_more_is_done() {
    let (first, gate) = click("e1").held();
    let sidebar = Sidebar::with_model([first, done()]);
    sidebar.send(Mode::Task, "Go");
    sidebar.send(Mode::Task, "Not that one");
    drop(gate);
    sidebar.journal();
    assert!(sidebar.outside.tabs.actions.borrow().is_empty());
    assert!(sidebar.news(1).contains("Not that one"));
    assert!(sidebar.outside.model.messages(1).starts_with(&sidebar.outside.model.messages(0)));
}

#[test]
fn an_action_cut_short_by_a_closed_browser_is_reported_as_unknown_and_not_repeated() {
    let sidebar = Sidebar::with_model([click("e1"), click("e1"), done()]);
    sidebar.outside.tabs.hangs.set(true);
    sidebar.send(Mode::Task, "Go");
    let sidebar = sidebar.reopen();
    assert!(matches!(sidebar.command(Command::Open(CHAT.into())), Ok(Response::Chat { running: false, .. })));
    sidebar.resume();
    assert!(sidebar.news(1).contains("outcome is unknown") && sidebar.news(1).contains("screen 1"));
    assert!(sidebar.news(2).starts_with("Error: e1"), "refs are never reused");
    assert_eq!(sidebar.outside.tabs.actions.borrow().len(), 1);
}

#[test]
fn after_a_browser_restart_a_task_finds_its_page_and_not_its_old_tab_id() {
    let sidebar = Sidebar::with_model([click("e1"), done(), done()]);
    sidebar.outside.tabs.hangs.set(true);
    sidebar.send(Mode::Task, "Go");
    let shop = sidebar.outside.tabs.first();
    let bank = Tab { url: "https://bank.com/".into(), ..shop.clone() };
    sidebar.outside.tabs.tabs.replace(vec![bank, Tab { id: 8, ..shop }]);
    let sidebar = sidebar.reopen();
    for request in [1, 2] {
        sidebar.resume();
        assert!(sidebar.news(request).contains("shop.com") && !sidebar.news(request).contains("bank.com"));
    }
}

#[test]
fn a_full_disk_refuses_a_message_and_ends_a_run_before_it_acts() {
    let (first, gate) = click("e1").held();
    let sidebar = Sidebar::with_model([first]);
    sidebar.send(Mode::Task, "Go");
    sidebar.outside.store.is_full.set(true);
    drop(gate);
    let stored = sidebar.journal();
    assert_eq!(sidebar.ending(), Ending::Failed(StoreError::Full.into()));
    assert!(sidebar.outside.tabs.actions.borrow().is_empty());
    assert!(matches!(stored[0], Record::Message(_)));
    assert_eq!(sidebar.send_draft(Draft::default()), Err(StoreError::Full.into()));
}
