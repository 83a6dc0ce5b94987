//! A request that fails takes nothing with it.

use gannet_llm::Blob;
use gannet_protocol::{
    journal::{Ending, Entry, Mode, Record},
    link::{Command, Draft, File},
    timeline::{Item, Timeline},
};

use crate::fake::{CHAT, Say, Sidebar, call, text};

fn answers(sidebar: &Sidebar) -> Vec<String> {
    let mut timeline = Timeline::default();
    sidebar.journal().into_iter().for_each(|record| timeline.apply(Entry { at: 0, record }));
    let text = |item: &Item| if let Item::Reply { text, .. } = item { Some(text.clone()) } else { None };
    timeline.items().iter().filter_map(text).collect()
}

fn retry(sidebar: &Sidebar) {
    let draft = Draft { text: "Name a bird".into(), ..Draft::default() };
    sidebar.command(Command::Send { chat: CHAT.into(), draft, replacing: Some(0) }).unwrap();
}

#[test]
fn retry_keeps_the_answer_until_there_is_another() {
    let search = call("web_search", serde_json::json!({"query": "bird"}));
    let sidebar = Sidebar::with_model([text("Tern"), search, Say::rejection(), text("Gull"), text("Skua")]);
    sidebar.send(Mode::Chat, "Name a bird");
    retry(&sidebar);
    assert!(matches!(sidebar.ending(), Ending::Failed(_)));
    assert_eq!(answers(&sidebar), ["Tern"]);

    sidebar.send(Mode::Chat, "And another");
    assert!(sidebar.outside.model.messages(3).iter().any(|message| message["content"] == "Tern"));
    retry(&sidebar);
    assert_eq!(answers(&sidebar), ["Skua"]);
}

#[test]
fn a_picture_that_the_provider_refuses_does_not_block_the_chat() {
    [Say::rejection(), Say::overflow(100_000)].into_iter().for_each(goes_on_without_the_picture);
}

fn goes_on_without_the_picture(refusal: Say) {
    let sidebar = Sidebar::with_model([refusal, text("I cannot see it"), text("Hello")]);
    sidebar.change(|settings| settings.connections[0].endpoint.overrides.vision = Some(true));
    let files =
        vec![File { name: "a.png".into(), content: Blob { media_type: "image/png".into(), base64: "UE5H".into() } }];
    sidebar.send_draft(Draft { text: "What is this?".into(), files, ..Draft::default() }).unwrap();
    sidebar.send(Mode::Chat, "Hello");

    let has_picture = |request: &serde_json::Value| request.to_string().contains("UE5H");
    assert_eq!(
        sidebar.outside.model.requests.borrow().iter().map(has_picture).collect::<Vec<_>>(),
        [true, false, false]
    );
    assert!(sidebar.journal().contains(&Record::PicturesRefused) && sidebar.ending() == Ending::Answered);
}

#[test]
fn a_message_that_was_sent_in_mid_run_can_be_taken_back() {
    let (first, release) = text("Tern").held();
    let sidebar = Sidebar::with_model([first, text("Gull"), text("Skua")]);
    sidebar.send(Mode::Chat, "Name a bird");
    sidebar.send(Mode::Chat, "And another");
    drop(release);
    sidebar.runs();
    let replacing = sidebar.journal().iter().rposition(|it| matches!(it, Record::Message(_)));
    let draft = Draft { text: "A darker one".into(), ..Draft::default() };
    sidebar.command(Command::Send { chat: CHAT.into(), draft, replacing }).unwrap();
    assert_eq!(answers(&sidebar), ["Skua"]);
    assert!(!format!("{:?}", sidebar.outside.model.messages(2)).contains("Gull"));
}
