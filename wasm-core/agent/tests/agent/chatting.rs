use gannet_llm::Blob;
use gannet_protocol::{
    journal::{Answer, Card, Ending, Mode, Record},
    link::{Command, Draft, File},
    problem::Problem,
    settings::WebAccess,
    tab::TabError,
};
use serde_json::json;

use crate::fake::{CHAT, Say, Sidebar, call, text};

const BIRDS: &str = "https://birds.org/";

fn with_vision(script: impl IntoIterator<Item = Say>) -> Sidebar {
    let sidebar = Sidebar::with_model(script);
    sidebar.change(|settings| settings.connections[0].endpoint.overrides.vision = Some(true));
    sidebar
}

fn sent(sidebar: &Sidebar, request: usize) -> String {
    sidebar.outside.model.requests.borrow()[request].to_string()
}

#[test]
fn a_chat_cannot_act_or_read_a_tab_that_is_not_attached() {
    let sidebar =
        Sidebar::with_model([call("click", json!({"ref": "e1"})), call("read_page", json!({"tab": 7})), text("No.")]);
    sidebar.send(Mode::Chat, "Hello");
    assert_eq!(sidebar.outside.model.tools(0), ["web_search", "read_page", "table", "save_image"]);
    assert!(sidebar.news(1).starts_with("Error: there is no such tool"));
    assert!(sidebar.news(2).starts_with("Error: the user has not attached"));
    assert!(!sent(&sidebar, 2).contains("shop.com"));
}

#[test]
fn with_web_access_off_nothing_reaches_the_host() {
    let sidebar = Sidebar::with_model([text("Hi."), call("read_page", json!({"url": BIRDS})), text("No.")]);
    sidebar.change(|settings| settings.connections[0].web_access = WebAccess::Off);
    sidebar.send(Mode::Chat, "Hello");
    assert!(sidebar.outside.model.tools(0).is_empty());
    sidebar.send(Mode::Read, BIRDS);
    assert!(sidebar.news(2).starts_with("Error: web access is off"));
    assert!(sidebar.outside.host.requests.borrow().is_empty());
}

#[test]
fn search_is_not_offered_where_nothing_would_answer_it() {
    let sidebar = Sidebar::with_model([text("Hi")]);
    sidebar.change(|settings| settings.web.keyless_search = false);
    sidebar.send(Mode::Chat, "Hello");
    assert_eq!(sidebar.outside.model.tools(0), ["read_page", "table", "save_image"]);
}

#[test]
fn a_page_loads_once_for_an_answer_and_keeps_its_number() {
    let part = |part: usize| json!({"url": BIRDS, "part": part});
    let find = call("read_page", json!({"url": BIRDS, "find": "section 9"}));
    let search = call("web_search", json!({"query": "gannet"}));
    let sidebar =
        Sidebar::with_model([search, call("read_page", part(1)).and("read_page", part(2)), find, text("[1]")]);
    sidebar.send(Mode::Chat, "How do gannets fish?");
    assert_eq!(sidebar.outside.host.requests.borrow().len(), 1);
    assert!(sidebar.news(1).contains("[1] Birds"));
    assert_eq!(sidebar.news(2).matches("Source [1]\n<data-").count(), 2);
}

#[test]
fn without_a_model_the_page_itself_is_the_answer() {
    let sidebar = Sidebar::without_model();
    sidebar.send(Mode::Read, "");
    assert_eq!(sidebar.ending(), Ending::PageShown);
    assert!(
        sidebar.journal().iter().any(|record| matches!(record, Record::Page(page) if page.content.contains("kettle")))
    );
    sidebar.send(Mode::Chat, "Which is best?");
    assert_eq!(sidebar.ending(), Ending::Failed(Problem::NoModel));
}

#[test]
fn a_browser_page_cannot_be_read() {
    let sidebar = Sidebar::without_model();
    sidebar.outside.tabs.tabs.borrow_mut()[0].url = "about:config".into();
    sidebar.send(Mode::Read, "");
    assert_eq!(sidebar.ending(), Ending::Failed(TabError::Restricted.into()));
}

#[test]
fn a_follow_up_is_about_the_page_that_was_read_even_after_the_user_has_left_it() {
    let sidebar = Sidebar::with_model([text("A shop."), call("read_page", json!({"tab": 7})), text("Kettles.")]);
    sidebar.send(Mode::Read, "");
    assert!(sidebar.news(0).starts_with("Summarise") && sidebar.news(0).contains("sturdy kettle"));
    let tabs = sidebar.outside.tabs.tabs.take();
    sidebar.send_draft(Draft { text: "What does it sell?".into(), tabs, ..Draft::default() }).unwrap();
    assert!(sidebar.news(2).contains("sturdy kettle"));
}

#[test]
fn a_picture_is_sent_for_its_answer_only_and_a_look_for_this_chat_ends_with_the_browser() {
    let look = || call("look", json!({"url": BIRDS}));
    let sidebar = with_vision([look(), text("White."), look(), text("Still."), look()]);
    sidebar.send(Mode::Chat, "Look");
    assert_eq!(sidebar.card(), Card::Look { url: BIRDS.into(), signed_in: false });
    assert!(sidebar.outside.host.requests.borrow().is_empty());
    sidebar.answer(Answer::ThisChat);
    assert!(sent(&sidebar, 1).contains("UElDVFVSRQ=="));

    sidebar.send(Mode::Chat, "Again");
    assert!(!sent(&sidebar, 2).contains("UElDVFVSRQ=="));
    assert_eq!(sidebar.ending(), Ending::Answered);

    sidebar.outside.store.session.take();
    sidebar.send(Mode::Chat, "Once more");
    assert!(matches!(sidebar.card(), Card::Look { .. }));
}

#[test]
fn an_answer_saves_ten_images_at_most() {
    let save = |say: Say, number| say.and("save_image", json!({"url": format!("{BIRDS}{number}.png")}));
    let sidebar = Sidebar::with_model([(0..11).fold(Say::default(), save), text("Here.")]);
    sidebar.send(Mode::Chat, "Pictures, please");
    assert_eq!(sidebar.outside.store.blobs.borrow().len(), 10);
    assert_eq!(sidebar.news(1).matches("Error: one answer can save 10").count(), 1);
}

pub fn with_files() -> Draft {
    let file = |name: &str, media_type: &str| File {
        name: name.into(),
        content: Blob { media_type: media_type.into(), base64: "TUlORQ==".into() },
    };
    Draft {
        text: "See these".into(),
        files: vec![file("me.png", "image/png"), file("bill.pdf", "application/pdf")],
        ..Draft::default()
    }
}

#[test]
fn the_users_own_files_stay_in_the_conversation() {
    let sidebar = with_vision([text("Seen."), text("Yes.")]);
    sidebar.send_draft(with_files()).unwrap();
    sidebar.send(Mode::Chat, "Sure?");
    assert_eq!(sent(&sidebar, 1).matches("TUlORQ==").count(), 1);
    assert!(sent(&sidebar, 1).contains("The words of bill.pdf"));
}

#[test]
fn an_edited_message_replaces_itself_and_all_after_it() {
    let sidebar = Sidebar::with_model([text("Riga."), text("Tallinn.")]);
    sidebar.send(Mode::Chat, "Latvia?");
    let draft = Draft { text: "Estonia?".into(), ..Draft::default() };
    sidebar.command(Command::Send { chat: CHAT.into(), draft, replacing: Some(0) }).unwrap();
    assert!(sidebar.news(1).starts_with("Estonia?"));
    assert!(!sent(&sidebar, 1).contains("Latvia") && !sent(&sidebar, 1).contains("Riga"));
}

#[test]
fn retry_reads_the_page_that_was_kept_when_its_tab_has_closed() {
    let sidebar = Sidebar::with_model([text("Kettles."), text("Sturdy kettles.")]);
    let draft = Draft { mode: Mode::Read, tabs: vec![sidebar.outside.tabs.first()], ..Draft::default() };
    sidebar.send_draft(draft.clone()).unwrap();
    sidebar.outside.tabs.tabs.take();
    sidebar.command(Command::Send { chat: CHAT.into(), draft, replacing: Some(0) }).unwrap();
    assert!(sidebar.ending() == Ending::Answered && sidebar.news(1).contains("a sturdy kettle"));
}

#[test]
fn two_files_of_one_name_are_both_read() {
    let sidebar = Sidebar::with_model([text("Seen."), text("Seen too.")]);
    let bill = with_files().files.into_iter().find(|file| file.name == "bill.pdf").unwrap();
    sidebar.send_draft(Draft { text: "Compare".into(), files: vec![bill.clone(); 2], ..Draft::default() }).unwrap();
    assert!(["of bill.pdf", "of bill (2).pdf"].iter().all(|words| sent(&sidebar, 0).contains(words)));
    sidebar.send_draft(Draft { text: "And this".into(), files: vec![bill], ..Draft::default() }).unwrap();
    assert!(sent(&sidebar, 1).contains("of bill (3).pdf"));
}

#[test]
fn a_long_chat_keeps_fitting_a_small_context() {
    let sidebar = Sidebar::with_model((0..30).map(|_| text(&"A long answer. ".repeat(120))));
    sidebar.change(|settings| settings.connections[0].endpoint.overrides.context = Some(4096));
    for number in 0..30 {
        sidebar.send(Mode::Chat, &format!("Question {number}"));
        assert!(sidebar.news(number).contains(&format!("Question {number}")));
        assert!(gannet_page::tokens::estimate(&sent(&sidebar, number)) < 4096);
    }
}
