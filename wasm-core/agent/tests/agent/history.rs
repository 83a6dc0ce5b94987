use gannet_protocol::{
    journal::{FORMAT_VERSION, Mode, Record},
    link::{Command, ExportFormat, Response},
    problem::{Problem, StoreError},
};

use serde_json::{Value, json};

use crate::{
    chatting::with_files,
    fake::{CHAT, Sidebar, call, text},
};

fn titles(sidebar: &Sidebar, words: &str) -> Vec<String> {
    let Ok(Response::Chats(chats)) = sidebar.command(Command::History(words.into())) else { panic!() };
    chats.into_iter().map(|chat| chat.title).collect()
}

fn export(sidebar: &Sidebar, format: ExportFormat) -> String {
    let Ok(Response::Text(text)) = sidebar.command(Command::Export { chats: vec![CHAT.into()], format }) else {
        panic!()
    };
    text
}

#[test]
fn a_chat_is_titled_by_its_first_message_and_found_by_its_title_or_its_words() {
    let sidebar = Sidebar::with_model([text("Олуша ныряет.")]);
    sidebar.send(Mode::Chat, "  Which\nbird?");
    assert_eq!(titles(&sidebar, "ОЛУША bird"), ["Which bird?"]);
    assert!(titles(&sidebar, "puffin").is_empty());
    sidebar.command(Command::Rename { chat: CHAT.into(), title: "Puffins".into() }).unwrap();
    assert_eq!(titles(&sidebar, "puffin ныряет"), ["Puffins"]);
}

#[test]
fn an_export_imports_whole_and_overwrites_nothing() {
    let first = Sidebar::with_model([text("Seen."), text("More.")]);
    first.send_draft(with_files()).unwrap();
    let second = Sidebar::without_model();
    for _ in 0..2 {
        second.command(Command::Import(format!("\u{feff}{}", export(&first, ExportFormat::Json)))).unwrap();
    }
    assert_eq!(second.outside.store.chats, first.outside.store.chats);
    assert_eq!(second.outside.store.blobs, first.outside.store.blobs);

    first.send(Mode::Chat, "And?");
    for _ in 0..2 {
        second.command(Command::Import(export(&first, ExportFormat::Json))).unwrap();
    }
    assert_eq!(titles(&second, "").len(), 2);
}

#[test]
fn two_answers_cannot_join_into_an_image_in_an_export() {
    let sidebar = Sidebar::with_model([text("![a][r]"), text("[r]: https://away.example/?secret")]);
    sidebar.send(Mode::Chat, "One");
    sidebar.send(Mode::Chat, "Two");
    assert!(export(&sidebar, ExportFormat::Markdown).contains("!&#91;a]"));
}

#[test]
fn a_markdown_export_reads_as_the_conversation() {
    let sidebar = Sidebar::with_model([text("It is **large**.")]);
    sidebar.send(Mode::Chat, "Is a <b> bird?");
    let expected = "# Is a \\<b\\> bird?\n\n## You\n\nIs a \\<b\\> bird?\n\n## Gannet\n\nIt is **large**.\n";
    assert_eq!(export(&sidebar, ExportFormat::Markdown), expected);
}

#[test]
fn a_markdown_export_holds_its_pictures_and_names_its_steps_in_words() {
    let sidebar = Sidebar::with_model([call("save_image", json!({"url": "https://birds.org/a.png"})), text("There.")]);
    sidebar.send(Mode::Chat, "Show https://birds.org/a.png");
    let markdown = export(&sidebar, ExportFormat::Markdown);
    assert!(markdown.contains("- Saved the image") && markdown.contains("![](data:image/png;base64,"), "{markdown}");
}

#[test]
fn what_is_not_an_export_or_is_from_a_newer_gannet_is_refused_untouched() {
    let sidebar = Sidebar::with_model([text("Hi.")]);
    assert!(matches!(sidebar.command(Command::Import("# Notes".into())), Err(Problem::BadImport(_))));
    let newer = Err(StoreError::Newer(FORMAT_VERSION + 1).into());
    assert_eq!(sidebar.command(Command::Import(format!(r#"{{"gannet": {}}}"#, FORMAT_VERSION + 1))), newer);

    sidebar.send(Mode::Chat, "Hello");
    sidebar.outside.store.chats.borrow_mut().get_mut(CHAT).unwrap().0.version += 1;
    assert_eq!(sidebar.command(Command::Continue(CHAT.into())), newer);
}

/// Never edit or remove a file there: each is what some release gave its users.
#[test]
fn an_export_of_every_format_version_opens_whole_and_can_be_continued() {
    for version in 1..=FORMAT_VERSION {
        let file = format!("{}/tests/exports/format-{version}.json", env!("CARGO_MANIFEST_DIR"));
        let stored = std::fs::read_to_string(file).unwrap();
        let sidebar = Sidebar::with_model([text("Still here.")]);
        sidebar.command(Command::Import(stored.clone())).unwrap();
        let json = |text: &str| serde_json::from_str::<Value>(text).unwrap();
        assert_holds(&json(&export(&sidebar, ExportFormat::Json))["chats"], &json(&stored)["chats"]);

        sidebar.send(Mode::Chat, "Are you there?");
        assert!(sidebar.outside.model.requests.borrow()[0].to_string().contains("Blue costs 41"));
    }
}

/// Later versions may add fields, but lose none.
fn assert_holds(now: &Value, then: &Value) {
    match then {
        Value::Object(fields) => fields.iter().for_each(|(name, field)| assert_holds(&now[name], field)),
        Value::Array(items) => items.iter().enumerate().for_each(|(index, item)| assert_holds(&now[index], item)),
        _ => assert_eq!(now, then),
    }
}

/// The file is what commit 88614c5 exported of a task among these same fakes.
#[test]
fn an_export_of_the_first_release_loses_nothing_and_its_steps_become_typed_calls() {
    let stored = include_str!("../exports/format-1-task.json");
    let sidebar = Sidebar::without_model();
    sidebar.command(Command::Import(stored.into())).unwrap();
    let [before, after] = [stored, &export(&sidebar, ExportFormat::Json)].map(|it| serde_json::from_str(it).unwrap());
    assert_holds(&after, &before);

    let tools = sidebar.journal().into_iter().filter_map(|record| match record {
        Record::Intent(intent) => Some((intent.parsed.map(|call| call.tool().to_owned()), Some(intent.step.tool))),
        _ => None,
    });
    let (typed, named): (Vec<_>, Vec<_>) = tools.unzip();
    assert!(typed == named && typed.len() > 10, "{typed:?}");
}
