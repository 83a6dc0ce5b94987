use super::*;
use crate::journal::ModelInput;

fn play(records: impl IntoIterator<Item = Record>) -> Timeline {
    let mut timeline = Timeline::default();
    go_on(&mut timeline, records);
    timeline
}

fn go_on(timeline: &mut Timeline, records: impl IntoIterator<Item = Record>) {
    for record in records {
        timeline.apply(Entry { at: 0, record });
    }
}

fn message(text: &str) -> Record {
    Record::Message(Message { text: text.into(), ..Message::default() })
}

fn reply(text: &str, cost: Option<f64>) -> Record {
    let usage = Usage { input: 7, cache_read: 2, cache_write: 0, output: 1 };
    Record::Reply { reply: Reply { text: text.into(), usage, cost, ..Reply::default() }, asked: Default::default() }
}

fn intent(call: &str) -> Record {
    Record::Intent(Intent { call: call.into(), ..Intent::default() })
}

fn outcome(call: &str, source: usize) -> Record {
    let sources = vec![Source { number: source, title: String::new(), url: String::new() }];
    Record::Outcome(Outcome {
        call: call.into(),
        for_model: ModelInput { sources, ..ModelInput::default() },
        ..Outcome::default()
    })
}

fn question() -> Record {
    Record::Card(Card::Question { question: "Which?".into() })
}

fn outline(timeline: &Timeline) -> Vec<String> {
    let line = |item: &Item| match item {
        Item::Message { index, message } => format!("{index}> {}", message.text),
        Item::Reply { text, .. } => text.clone(),
        Item::Step { intent, progress: Progress::Finished(_) } => format!("{} finished", intent.call),
        Item::Step { intent, progress } => format!("{} {progress:?}", intent.call),
        Item::Card { state, .. } => format!("card {state:?}"),
        Item::Ending(_) => "end".into(),
        other => format!("{other:?}"),
    };
    timeline.items().iter().map(line).collect()
}

#[test]
fn outcomes_find_their_steps_in_any_order() {
    let timeline = play([message("go"), reply("", None), intent("a"), intent("b"), outcome("a", 1)]);
    assert_eq!(outline(&timeline), ["0> go", "a finished", "b Running"]);
    assert_eq!(timeline.status(), Status::Running);
}

#[test]
fn an_interruption_leaves_open_steps_unknown_and_withdraws_the_card() {
    let mut timeline = play([message("go"), intent("a"), question()]);
    assert_eq!(timeline.status(), Status::Asking);
    timeline.interrupt();
    assert_eq!(timeline.status(), Status::Interrupted);
    go_on(&mut timeline, [Record::Resumed, outcome("a", 1)]);
    assert_eq!(outline(&timeline), ["0> go", "a Unknown", "card Withdrawn"]);
    assert_eq!(timeline.status(), Status::Running);
}

#[test]
fn a_finished_chat_cannot_be_interrupted() {
    let mut timeline = play([message("hi"), Record::Ended(Ending::Answered)]);
    timeline.interrupt();
    assert_eq!(timeline.status(), Status::Finished);
}

#[test]
fn an_answer_settles_its_card() {
    let timeline = play([message("go"), question(), message("also"), Record::Answer(Answer::Deny)]);
    assert_eq!(outline(&timeline), ["0> go", "card Given(Deny)", "2> also"]);
}

#[test]
fn a_step_whose_card_was_denied_is_told_from_one_that_failed() {
    let failure =
        |call: &str| Record::Outcome(Outcome { call: call.into(), error: Some("no".into()), ..Outcome::default() });
    let timeline =
        play([intent("a"), question(), Record::Answer(Answer::Deny), failure("a"), intent("b"), failure("b")]);
    assert_eq!(outline(&timeline), ["a Denied", "card Given(Deny)", "b finished"]);
}

#[test]
fn an_answer_cannot_cite_what_was_read_after_it() {
    let timeline = play([reply("Made up [1]", None), intent("a"), outcome("a", 1), reply("Read [1]", None)]);
    let cites = |item: &Item| {
        if let Item::Reply { index, .. } = item { Some(timeline.source(1, *index).is_some()) } else { None }
    };
    assert_eq!(Vec::from_iter(timeline.items.iter().filter_map(cites)), [false, true]);
}

#[test]
fn a_rewind_takes_back_items_and_sources_but_not_what_was_spent() {
    let mut timeline = play([message("one"), intent("a"), outcome("a", 1), reply("1", Some(0.5))]);
    go_on(&mut timeline, [Record::Ended(Ending::Answered), Record::Rewind(0), message("two")]);
    assert_eq!(outline(&timeline), ["6> two"]);
    assert_eq!(timeline.source(1, usize::MAX), None);
    assert_eq!(timeline.total(), Tally { tokens: 10, dollars: 0.5, unpriced: false });
}

#[test]
fn one_unknown_price_makes_the_total_unknown() {
    let timeline = play([message("hi"), reply("a", Some(0.25)), reply("b", None)]);
    assert_eq!(timeline.total(), Tally { tokens: 20, dollars: 0.25, unpriced: true });
}

#[test]
fn a_retry_voids_what_has_streamed_and_a_stop_keeps_it() {
    let mut timeline = play([message("hi")]);
    timeline.stream(Delta::Text("void".into()));
    timeline.stream(Delta::Retrying { attempt: 2, wait_ms: 1, cause: Failure::Broken });
    timeline.stream(Delta::Text("kept".into()));
    go_on(&mut timeline, [Record::Ended(Ending::Stopped)]);
    assert_eq!(outline(&timeline), ["0> hi", "kept", "end"]);
    assert_eq!(timeline.status(), Status::Unfinished);
}

#[test]
fn the_answer_of_a_task_is_shown_once() {
    let done = || Record::Ended(Ending::Done { answer: "42".into(), success: true });
    assert_eq!(outline(&play([message("go"), done()])), ["0> go", "42", "end"]);
    assert_eq!(outline(&play([message("go"), reply("42", None), done()])), ["0> go", "42", "end"]);
}

#[test]
fn a_damaged_record_costs_only_its_own_place() {
    let timeline = play([Record::Damaged, reply("hello", None), Record::Ended(Ending::Answered), message("next")]);
    assert_eq!(outline(&timeline), ["Damaged", "hello", "end", "3> next"]);
}

#[test]
fn nothing_before_the_run_under_way_is_reported_as_changed() {
    let turn = || [message("hi"), intent("a"), outcome("a", 1), Record::Ended(Ending::Answered)];
    let mut timeline = play((0..1000).flat_map(|_| turn()));
    assert_eq!(timeline.take_changed(), 0);
    go_on(&mut timeline, [message("more"), intent("a")]);
    assert_eq!(timeline.take_changed(), 3000);
    go_on(&mut timeline, [outcome("a", 1)]);
    assert_eq!(timeline.take_changed(), 3001);
}
