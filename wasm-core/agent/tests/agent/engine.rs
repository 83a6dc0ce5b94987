//! One engine among several clients, and one engine after another.

use gannet_page::Locator;
use gannet_protocol::{
    call::Call,
    journal::{Answer, Card, Ending, Mode, Record},
    link::{Command, Draft, Responded, Response, RunState},
    problem::Problem,
    tab::TabError,
};
use serde_json::json;

use crate::{
    chatting::with_files,
    fake::{CHAT, SHOP, SIDEBAR, Sidebar, call, done},
    tasks::{actions, click, run},
};

const OTHER: u32 = 2;

fn second_task(sidebar: &Sidebar, tabs: bool) -> Responded {
    let tabs = Vec::from_iter(tabs.then(|| sidebar.outside.tabs.first()));
    let draft = Draft { mode: Mode::Task, text: "Find a pot".into(), tabs, files: Vec::new() };
    sidebar.command_of(OTHER, Command::Send { chat: "second".into(), draft, replacing: None })
}

fn states(sidebar: &Sidebar) -> Vec<RunState> {
    sidebar.runs().iter().map(|run| run.state).collect()
}

fn finished() -> Ending {
    Ending::Done { answer: "Finished.".into(), success: true }
}

#[test]
fn a_run_outlives_its_view_and_is_news_until_a_view_shows_it() {
    let (first, release) = click("e1").held();
    let sidebar = run([first, done()]);
    sidebar.disconnect(SIDEBAR);
    assert_eq!(states(&sidebar), [RunState::Running]);
    drop(release);
    assert_eq!((states(&sidebar), sidebar.ending()), (vec![RunState::Done], finished()));

    let sidebar = sidebar.restart_engine();
    assert_eq!(states(&sidebar), [RunState::Done]);
    sidebar.command_of(OTHER, Command::Watch(Some(CHAT.into()))).unwrap();
    assert_eq!(states(&sidebar), []);
}

#[test]
fn a_command_lines_run_ends_with_it() {
    let (endless, _never) = done().held();
    let sidebar = Sidebar::with_model([endless]);
    let settings = Box::new(sidebar.outside.store.settings.borrow().clone());
    sidebar.command(Command::Override { settings, allow_cards: true }).unwrap();
    sidebar.send(Mode::Task, "Find a kettle");
    sidebar.disconnect(SIDEBAR);
    assert_eq!((sidebar.ending(), states(&sidebar)), (Ending::Stopped, vec![]));
}

#[test]
fn an_answer_from_another_window_counts_once_and_meets_no_later_card() {
    let sidebar = run([click("e3"), click("e3"), done()]);
    let [RunState::Waiting(card)] = states(&sidebar)[..] else { panic!("no card") };
    let allow = || sidebar.command_of(OTHER, Command::Answer { chat: CHAT.into(), card, answer: Answer::Once });
    allow().unwrap();
    allow().unwrap();
    assert_eq!(actions(&sidebar), 1);
    assert!(matches!(sidebar.card(), Card::Consequence { .. }));
}

#[test]
fn a_second_task_cannot_start_in_a_tab_until_the_first_has_ended() {
    let (endless, _never) = done().held();
    let sidebar = run([endless, done()]);
    assert_eq!(second_task(&sidebar, true), Err(Problem::Tab(TabError::Busy)));
    assert_eq!(sidebar.outside.store.chats.borrow().len(), 1, "nothing is stored of a refused message");

    sidebar.command_of(OTHER, Command::Stop(CHAT.into())).unwrap();
    second_task(&sidebar, true).unwrap();
    assert_eq!(sidebar.ending(), finished());
}

#[test]
fn a_second_task_cannot_switch_to_the_tab_of_the_first() {
    let (endless, _never) = done().held();
    let sidebar = run([endless, call("tab", json!({"action": "switch", "id": 7})), click("e1"), done(), done()]);
    second_task(&sidebar, false).unwrap();
    assert_eq!(actions(&sidebar), 0);
}

#[test]
fn the_next_engine_takes_up_a_run_and_does_not_repeat_the_action_under_way() {
    let sidebar = Sidebar::with_model([click("e1"), done(), done()]);
    sidebar.outside.tabs.hangs.set(true);
    sidebar.send(Mode::Task, "Find a kettle");
    let sidebar = sidebar.restart_engine();
    assert_eq!((sidebar.ending(), actions(&sidebar)), (finished(), 1));
    assert!(sidebar.news(1).contains("screen 1"), "{}", sidebar.news(1));
}

#[test]
fn a_browser_that_is_started_again_does_not_act_unasked() {
    let (first, _never) = click("e1").held();
    let sidebar = run([first, click("e1"), done()]).reopen();
    assert_eq!((states(&sidebar), actions(&sidebar)), (vec![], 0));
}

#[test]
fn a_run_that_every_engine_dies_of_is_given_up() {
    let (script, _never): (Vec<_>, Vec<_>) = (0..9).map(|_| done().held()).unzip();
    let sidebar = (0..4).fold(run(script), |sidebar, _| sidebar.restart_engine());
    assert_eq!(sidebar.ending(), Ending::Failed(Problem::EngineStopped));
}

#[test]
fn the_journal_keeps_the_typed_call_and_the_locator_of_its_element() {
    let journal = run([click("e1"), done()]).journal();
    let Some(Record::Intent(intent)) = journal.iter().find(|it| matches!(it, Record::Intent(_))) else { panic!() };
    assert!(matches!(intent.parsed, Some(Call::Click { .. })));
    let [locator]: &[Locator; 1] = intent.locators[..].try_into().unwrap();
    assert!(serde_json::to_string(locator).unwrap().contains("Next"));
}

#[test]
fn a_run_that_failed_unseen_does_not_pass_for_done() {
    let sidebar = run([call("done", json!({"answer": "No kettles.", "success": false}))]);
    assert_eq!(states(&sidebar), [RunState::Unfinished]);
}

#[test]
fn another_agent_shows_while_it_holds_a_tab_and_stop_takes_the_tab_from_it() {
    let sidebar = Sidebar::with_model([]);
    let settings = Box::new(sidebar.outside.store.settings.borrow().clone());
    sidebar.command_of(OTHER, Command::Override { settings, allow_cards: true }).unwrap();
    let (name, arguments) = ("navigate".into(), json!({"url": SHOP}));
    sidebar.command_of(OTHER, Command::CallTool { chat: CHAT.into(), name, arguments }).unwrap();
    assert_eq!(states(&sidebar), [RunState::Running]);

    sidebar.command(Command::Stop(CHAT.into())).unwrap();
    assert_eq!((states(&sidebar), sidebar.ending()), (vec![], Ending::Stopped));
    assert_eq!(sidebar.outside.tabs.released.get(), 1);
}

#[test]
fn a_window_that_saves_its_draft_keeps_the_files_of_another() {
    let (sidebar, files) = (Sidebar::without_model(), with_files().files);
    let save = |files, removed| {
        sidebar.command(Command::SaveDraft { draft: Draft { files, ..Draft::default() }, removed }).unwrap();
        let Ok(Response::Draft(draft)) = sidebar.command(Command::Draft) else { panic!("no draft") };
        draft.files
    };
    save(files.clone(), vec![]);
    assert_eq!(save(vec![], vec![]), files);
    assert_eq!(save(vec![], files[..1].to_vec()), files[1..]);
}
