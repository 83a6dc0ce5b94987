//! Routines: what they hold, when they run, and what they never do twice.

use gannet_agent::world::Action;
use gannet_protocol::{
    journal::{Answer, Card, Ending, Mode, Record},
    link::{Command, Response, RunState},
    routine::{Caller, Chore, Inputs, LibraryCommand, Mark, Replay, Routine, Saved, Schedule, Stuck, Why},
};
use serde_json::json;

use crate::{
    fake::{CHAT, Sidebar, call, done},
    tasks::click,
};

const NEXT: u32 = 1;
const PAY: u32 = 3;

impl Sidebar {
    /// With a routine that presses "Next" and pays, and no model.
    fn with_routine() -> (Self, Saved) {
        let sidebar = Self::with_model([click("e2"), click("e1"), click("e3"), done()]);
        sidebar.outside.tabs.price.set(" €49");
        sidebar.send(Mode::Task, "Pay for the kettle");
        sidebar.answer(Answer::Once);
        let saved = sidebar.library(LibraryCommand::Keep { chat: CHAT.into(), name: None }).remove(0);
        sidebar.change(|settings| settings.connections.clear());
        sidebar.outside.tabs.actions.take();
        (sidebar, saved)
    }

    fn library(&self, command: LibraryCommand) -> Vec<Saved> {
        let Ok(Response::Routines(all)) = self.command(Command::Library(command)) else { panic!("no routines") };
        all
    }

    fn replay(&self, routine: &Routine, rows: usize, caller: Caller) {
        self.replay_at(None, routine, rows, caller);
    }

    fn replay_at(&self, start: Option<&str>, routine: &Routine, rows: usize, caller: Caller) {
        let start = start.map(|start| start.parse().unwrap());
        let replay = Replay { routine: routine.clone(), start, rows: vec![Inputs::new(); rows], resumes: true, caller };
        self.command(Command::Replay { chat: CHAT.into(), replay: replay.into() }).unwrap();
    }

    fn clicks_on(&self, element: u32) -> usize {
        let actions = self.outside.tabs.actions.borrow();
        actions.iter().filter(|it| matches!(it, Action::Click(spot, _) if spot.element.element == element)).count()
    }

    fn stuck(&self) -> Stuck {
        let stuck = |record| if let Record::Mark(Mark::Row(end)) = record { end.result.err() } else { None };
        self.journal().into_iter().rev().find_map(stuck).unwrap()
    }
}

#[test]
fn a_routine_drops_the_idle_click_and_pays_again_with_no_model_and_no_card() {
    let (sidebar, saved) = Sidebar::with_routine();
    let Chore::Routine(routine, grants) = &saved.chore else { panic!("{saved:?}") };
    assert_eq!(
        routine.steps.iter().map(|it| it.subject()).collect::<Vec<_>>(),
        ["button \"Next\"", "button \"Pay now €49\""]
    );
    assert_eq!((&grants.sites[..], grants.approvals.len()), (&["shop.com".to_owned()][..], 1));

    sidebar.replay(routine, 2, Caller::User);
    assert_eq!((sidebar.ending(), sidebar.clicks_on(PAY)), (Ending::Replayed { done: 2, rows: 2 }, 2));
}

#[test]
fn another_price_is_not_paid() {
    let (sidebar, saved) = Sidebar::with_routine();
    sidebar.outside.tabs.price.set(" €490");
    sidebar.replay(saved.routine().unwrap(), 1, Caller::User);
    assert_eq!((sidebar.stuck().step, sidebar.stuck().why, sidebar.clicks_on(PAY)), (Some(1), Why::Missing, 0));
}

#[test]
fn an_imported_routine_and_another_programs_run_hold_nothing() {
    for caller in [Caller::User, Caller::Program] {
        let (sidebar, saved) = Sidebar::with_routine();
        let routine = saved.routine().unwrap();
        if caller == Caller::User {
            sidebar.library(LibraryCommand::Remove(saved.id.clone()));
            sidebar.library(LibraryCommand::Import { text: routine.to_file(), replacing: None });
        }
        sidebar.command(Command::Delete(CHAT.into())).unwrap();
        sidebar.replay(routine, 1, caller);
        assert!(matches!(sidebar.card(), Card::Site { .. }), "{caller:?}");
        sidebar.answer(Answer::ThisChat);
        assert!(matches!(sidebar.card(), Card::Consequence { .. }), "{caller:?}");
        sidebar.answer(Answer::Deny);
        assert_eq!((sidebar.stuck().why, sidebar.clicks_on(PAY)), (Why::Denied, 0));
    }
}

#[test]
fn a_step_that_is_edited_loses_its_approval() {
    let (sidebar, saved) = Sidebar::with_routine();
    let approvals = |edit: fn(&mut Routine)| {
        let mut routine = saved.routine().unwrap().clone();
        edit(&mut routine);
        let edited =
            sidebar.library(LibraryCommand::Import { text: routine.to_file(), replacing: Some(saved.id.clone()) });
        let Chore::Routine(_, grants) = &edited[0].chore else { panic!("{edited:?}") };
        grants.approvals.iter().map(|it| it.step).collect::<Vec<_>>()
    };
    assert_eq!(approvals(|routine| drop(routine.steps.remove(0))), [0]);
    assert_eq!(approvals(|routine| routine.steps[1].on.as_mut().unwrap().locator.name = "Pay all".into()), [0; 0]);
}

#[test]
fn a_payment_that_may_have_happened_is_not_made_again() {
    for is_browser_closed in [false, true] {
        let (sidebar, saved) = Sidebar::with_routine();
        let mut routine = saved.routine().unwrap().clone();
        routine.steps.remove(0);
        sidebar.library(LibraryCommand::Import { text: routine.to_file(), replacing: Some(saved.id) });
        sidebar.outside.tabs.hangs.set(true);
        sidebar.replay(&routine, 3, Caller::User);
        let sidebar = if is_browser_closed { sidebar.reopen() } else { sidebar.restart_engine() };
        sidebar.replay(&routine, 3, Caller::User);
        assert_eq!((sidebar.ending(), sidebar.clicks_on(PAY)), (Ending::Replayed { done: 2, rows: 3 }, 3));
    }
}

#[test]
fn runs_that_were_slept_through_happen_once_and_only_a_failure_notifies() {
    let (sidebar, saved) = Sidebar::with_routine();
    sidebar.library(LibraryCommand::Schedule { id: saved.id, schedule: Some(Schedule::Every { minutes: 10 }) });
    let paid_after = |minutes| (sidebar.sleep(minutes), sidebar.clicks_on(PAY)).1;
    assert_eq!([9, 600, 1, 10].map(paid_after), [0, 1, 1, 2]);
    let Ok(Response::Chats(chats)) = sidebar.command(Command::History(String::new())) else { panic!("no history") };
    assert_eq!((chats.len(), sidebar.alerts()), (3, vec![]));

    sidebar.outside.tabs.price.set(" €490");
    assert_eq!((paid_after(10), sidebar.alerts()), (2, vec![Ending::Replayed { done: 0, rows: 1 }]));
}

#[test]
fn an_unattended_run_waits_at_a_card_that_it_does_not_hold_and_no_second_one_starts() {
    let (sidebar, saved) = Sidebar::with_routine();
    sidebar.library(LibraryCommand::Schedule { id: saved.id, schedule: Some(Schedule::Every { minutes: 10 }) });
    sidebar.outside.tabs.redirect.set(Some("https://bank.com/"));
    sidebar.sleep(10);
    sidebar.sleep(10);
    let waiting = sidebar.runs().into_iter().filter(|run| matches!(run.state, RunState::Waiting(_))).count();
    assert_eq!((waiting, sidebar.clicks_on(NEXT), sidebar.clicks_on(PAY)), (1, 1, 0));
}

#[test]
fn rows_that_were_done_at_one_address_are_done_again_at_another() {
    let (sidebar, saved) = Sidebar::with_routine();
    let mut routine = saved.routine().unwrap().clone();
    routine.steps.pop();
    let clicks_after = |start| (sidebar.replay_at(Some(start), &routine, 2, Caller::User), sidebar.clicks_on(NEXT)).1;
    sidebar.outside.tabs.hangs.set(true);
    clicks_after("https://shop.com/trial");
    sidebar.command(Command::Stop(CHAT.into())).unwrap();
    assert_eq!(clicks_after("https://shop.com/real"), 3);
    assert_eq!(sidebar.ending(), Ending::Replayed { done: 2, rows: 2 });
}

#[test]
fn the_model_sets_a_watch_only_past_its_card() {
    for (answer, watches) in [(Answer::Deny, 0), (Answer::Once, 1)] {
        let sidebar = Sidebar::with_model([call("watch", json!({"words": "Pay now", "below": 40})), done()]);
        sidebar.outside.tabs.price.set(" €49");
        sidebar.send(Mode::Task, "Tell me when it is below 40");
        assert!(matches!(sidebar.card(), Card::Watch { words, .. } if words == "Pay now"));
        sidebar.answer(answer);
        assert_eq!(sidebar.library(LibraryCommand::List).len(), watches, "{}", sidebar.news(1));
    }
}

#[test]
fn a_dialog_that_asks_something_else_is_not_accepted() {
    let sidebar = Sidebar::with_model([click("e1"), call("dialog", json!({"accept": true})), done()]);
    sidebar.outside.tabs.question.set(Some("Go on to the next offer?"));
    sidebar.send(Mode::Task, "Show the next offer");
    let saved = sidebar.library(LibraryCommand::Keep { chat: CHAT.into(), name: None }).remove(0);
    sidebar.change(|settings| settings.connections.clear());
    let accepted_after = |question| {
        sidebar.outside.tabs.question.set(Some(question));
        sidebar.outside.tabs.actions.take();
        sidebar.replay(saved.routine().unwrap(), 1, Caller::User);
        sidebar.outside.tabs.actions.borrow().iter().any(|it| matches!(it, Action::Dialog { accept: true, .. }))
    };
    assert!(accepted_after("Go on to the next offer?"));
    assert!(!accepted_after("Leave your unsaved basket?"));
}

#[test]
fn enter_follows_a_secret_that_the_user_has_filled_in() {
    let typing = json!({"ref": "e4", "text": gannet_protocol::placeholder::numbered(1), "submit": true});
    let sidebar = Sidebar::with_model([call("type", typing), done()]);
    sidebar.send(Mode::Task, "Sign in, my PIN is 7741");
    let saved = sidebar.library(LibraryCommand::Keep { chat: CHAT.into(), name: None }).remove(0);
    sidebar.change(|settings| settings.connections.clear());
    sidebar.outside.tabs.actions.take();
    sidebar.replay(saved.routine().unwrap(), 1, Caller::User);
    assert!(matches!(sidebar.card(), Card::Handover { .. }));
    sidebar.answer(Answer::Once);
    let actions = sidebar.outside.tabs.actions.borrow();
    assert!(actions.iter().any(|it| matches!(it, Action::Press { key, .. } if key == "Enter")), "{actions:?}");
    assert!(!actions.iter().any(|it| matches!(it, Action::Type { .. })));
}

#[test]
fn a_scheduled_run_waits_for_the_network_to_wake() {
    let (sidebar, saved) = Sidebar::with_routine();
    sidebar.library(LibraryCommand::Schedule { id: saved.id, schedule: Some(Schedule::Every { minutes: 10 }) });
    sidebar.outside.tabs.outages.set(2);
    sidebar.sleep(600);
    assert_eq!((sidebar.clicks_on(PAY), sidebar.alerts()), (1, Vec::new()));
}
