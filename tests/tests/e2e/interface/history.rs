//! Everyday chat, and the chats that are kept.

use anyhow::Result;
use gannet_tests::{Answer, Browser, Gate, Key, Kind, Launch, Model, Provider, Site, View};

use super::{choose_file, downloaded, ends_with, new_chat, send};

#[tokio::test]
async fn chats_are_written_edited_and_kept() -> Result<()> {
    let site = Site::pages([("/", "<title>Ferry times</title><p>The ferry leaves at noon.</p>")])?;
    let gate = Gate::default();
    let long = (1..=80).map(|line| format!("Line {line}.\n\n")).collect::<String>();
    let model = Model::answering([
        Answer::text("Puffins dig burrows."),
        Answer::text("Terns fly far."),
        Answer::text("|Bird|Sum|\n|-|-|\n|Tern|=1+1|"),
        Answer::text("I have both."),
        Answer::text(long).held(&gate),
        Answer::text("A diving bird."),
    ])?;
    let browser = Launch::new(Kind::Chromium).local_model(Provider::LmStudio, &model).start().await?;
    browser.open(&site.url("/")).await?;
    let sidebar = browser.open_sidebar().await?;
    sidebar.click(&format!("name=Use {}", Model::NAME)).await?;
    sidebar.shows("Ask about this page").await?;

    edits_and_retries(&browser, &sidebar, &model).await?;
    new_chat(&sidebar).await?;
    adds_a_tab_and_a_file(&sidebar, &model).await?;
    keeps_the_place_while_an_answer_grows(&sidebar, &gate).await?;
    manages_the_history(&browser, &sidebar).await?;
    survives_a_damaged_record(&sidebar).await?;
    explains_a_selection(&sidebar, &model).await?;
    keeps_the_message_when_the_disk_is_full(&browser, &sidebar).await
}

#[tokio::test]
async fn damaged_settings_can_be_replaced() -> Result<()> {
    let model = Model::answering([Answer::text("Terns fly far.")])?;
    let browser = Launch::new(Kind::Chromium).local_model(Provider::LmStudio, &model).start().await?;
    let (sidebar, offer) = (browser.open_sidebar().await?, format!("name=Use {}", Model::NAME));
    sidebar.text(&offer).await?;
    let damage = "const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
        const settings = (await done(indexedDB.open('gannet'))).transaction('settings', 'readwrite').objectStore('settings');
        await done(settings.put('{\"conn', 'settings'));";
    sidebar.run(damage).await?;

    sidebar.click(&offer).await?;
    sidebar.until(&format!("!document.body.innerText.includes('Use {}')", Model::NAME)).await?;
    send(&sidebar, "Terns").await?;
    ends_with(&sidebar, "Terns fly far.").await
}

async fn edits_and_retries(browser: &Browser, sidebar: &View<'_>, model: &Model) -> Result<()> {
    send(sidebar, "Puffins").await?;
    ends_with(sidebar, "Puffins dig burrows.").await?;
    sidebar.click("name=Edit").await?;
    sidebar.fill("#editor", &format!("Terns{}", Key::Enter)).await?;
    ends_with(sidebar, "Terns fly far.").await?;
    sidebar.click("name=Retry").await?;
    ends_with(sidebar, "=1+1").await?;

    let (shown, asked) = (sidebar.text(".rows").await?, model.request(2).await?.text());
    for text in [shown, asked] {
        assert!(text.contains("Terns") && !text.contains("Puffins") && !text.contains("fly far"), "{text}");
    }
    sidebar.click("name=Save as CSV").await?;
    assert!(downloaded(browser, "Puffins.csv").await?.ends_with("\"Tern\",\"'=1+1\"\r\n"));
    Ok(())
}

async fn adds_a_tab_and_a_file(sidebar: &View<'_>, model: &Model) -> Result<()> {
    assert!(!model.request(0).await?.text().contains("Ferry"));
    sidebar.type_in("#box", "Compare @fer").await?;
    sidebar.text("[role=option]").await?;
    sidebar.press(Key::Enter).await?;
    choose_file(sidebar, "notes.txt", "Bring a raincoat.").await?;
    sidebar.shows("notes.txt").await?;
    sidebar.click("name=Send").await?;
    ends_with(sidebar, "I have both.").await?;
    let asked = model.request(3).await?.text();
    assert!(asked.contains("Ferry times") && asked.contains("raincoat") && !asked.contains("@fer"), "{asked}");
    Ok(())
}

async fn keeps_the_place_while_an_answer_grows(sidebar: &View<'_>, gate: &Gate) -> Result<()> {
    let scroller = "document.querySelector('.thread .scroller')";
    send(sidebar, "Count").await?;
    sidebar.shows("Line 79.").await?;
    sidebar.until(&format!("{scroller}.scrollHeight - {scroller}.scrollTop - {scroller}.clientHeight < 2")).await?;
    sidebar.run(&format!("await new Promise(requestAnimationFrame); {scroller}.scrollTop = 0")).await?;
    sidebar.text("name=Jump to the latest").await?;
    gate.open();
    ends_with(sidebar, "Line 80.").await?;
    assert_eq!(
        sidebar.run(&format!("await new Promise(requestAnimationFrame); return {scroller}.scrollTop")).await?,
        0
    );
    Ok(())
}

async fn manages_the_history(browser: &Browser, sidebar: &View<'_>) -> Result<()> {
    sidebar.click("name=History").await?;
    sidebar.type_in("name=Search chats", "terns").await?;
    sidebar.until("document.querySelector('.chats').innerText.match(/^Puffins(?![^]*Compare)/)").await?;
    sidebar.click("name=Actions for Puffins").await?;
    sidebar.click("name=Rename").await?;
    sidebar.fill("[name=title]", &format!("Seabirds{}", Key::Enter)).await?;

    sidebar.click("name=Actions for Seabirds").await?;
    sidebar.click("name=Export as Markdown").await?;
    assert!(downloaded(browser, "Seabirds.md").await?.contains("Terns"));
    sidebar.click("name=Export as JSON").await?;
    let export = downloaded(browser, "Seabirds.json").await?;
    sidebar.click("name=Delete").await?;
    sidebar.click(".primary.danger").await?;
    sidebar.shows("No chat has these words.").await?;

    choose_file(sidebar, "other.json", "[1, 2]").await?;
    sidebar.shows("This is not a Gannet export").await?;
    choose_file(sidebar, "Seabirds.json", &export).await?;
    sidebar.click("name=Seabirds").await?;
    ends_with(sidebar, "=1+1").await
}

async fn survives_a_damaged_record(sidebar: &View<'_>) -> Result<()> {
    let damage = "const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
        const entries = (await done(indexedDB.open('gannet'))).transaction('entries', 'readwrite').objectStore('entries');
        const [keys, records] = await Promise.all([done(entries.getAllKeys()), done(entries.getAll())]);
        await done(entries.put('{\"at\": 1, \"rec', keys[records.findIndex((record) => record.includes('I have both.'))]));";
    sidebar.run(damage).await?;
    sidebar.click("name=History").await?;
    sidebar.click("name=Compare @127.0.0.1").await?;
    ends_with(sidebar, "One record here is damaged").await?;
    sidebar.shows("Line 80.").await?;
    sidebar.click("name=History").await?;
    sidebar.click("name=Seabirds").await?;
    ends_with(sidebar, "=1+1").await
}

/// No driver reaches the context menu itself, so this starts from what its handler stores.
async fn explains_a_selection(sidebar: &View<'_>, model: &Model) -> Result<()> {
    let hand_over = "const handoff = {wish: {kind: 'explain', text: 'Morus bassanus'}, at: Date.now()};
        await chrome.storage.session.set({[`handoff-${(await chrome.windows.getCurrent()).id}`]: handoff})";
    sidebar.run(hand_over).await?;
    ends_with(sidebar, "A diving bird.").await?;
    sidebar.until("document.querySelector('.bubble blockquote').innerText == 'Morus bassanus'").await?;
    let asked = model.request(5).await?.text();
    assert!(asked.contains("Morus bassanus") && !asked.contains("Terns"), "{asked}");
    Ok(())
}

async fn keeps_the_message_when_the_disk_is_full(browser: &Browser, sidebar: &View<'_>) -> Result<()> {
    let fill = "for (const write of ['add', 'put'])
        IDBObjectStore.prototype[write] = () => { throw new DOMException('', 'QuotaExceededError') }";
    browser.run_in_worker(fill).await?;
    send(sidebar, "One more thing").await?;
    sidebar.shows("The disk is full").await?;
    assert_eq!(sidebar.text("#box").await?, "One more thing");
    Ok(())
}
