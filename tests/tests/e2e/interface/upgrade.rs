//! What the first release stored opens whole.

use std::fs;

use anyhow::Result;
use gannet_tests::{Answer, Browser, Kind, Model, Provider, in_both_browsers, project};

use super::{ends_with, send};

in_both_browsers!(a_chat_of_the_first_release_opens_and_goes_on);

/// Makes the tables as that release did, and fills them from one of its exports.
const STORE: &str = "
    const done = (request, event) => new Promise((resolve) => request.addEventListener(event, resolve));
    await done(indexedDB.deleteDatabase('gannet'), 'success');
    const [opening, tables] = [indexedDB.open('gannet', 1), ['chats', 'entries', 'words', 'blobs', 'settings']];
    opening.onupgradeneeded = () => tables.forEach((table) => opening.result.createObjectStore(table));
    await done(opening, 'success');
    const transaction = opening.result.transaction(tables, 'readwrite');
    const put = (table, key, value) => transaction.objectStore(table).put(JSON.stringify(value), key);
    const [{summary, entries, blobs}] = stored.chats;
    put('chats', summary.id, summary);
    entries.forEach((entry, index) => put('entries', [summary.id, index], entry));
    Object.entries(blobs).forEach(([id, blob]) => put('blobs', [summary.id, id], blob));
    await done(transaction, 'complete');
    opening.result.close();";

async fn a_chat_of_the_first_release_opens_and_goes_on(kind: Kind) -> Result<()> {
    let model = Model::answering([Answer::done("It was the blue one.")])?;
    let browser = Browser::start(kind).await?;
    browser.configure(&model.settings(Provider::Anthropic)).await?;
    let stored = fs::read_to_string(project("wasm-core/agent/tests/exports/format-1-task.json"))?;
    let page = browser.open(&browser.extension_url("pages/offscreen.html")).await?;
    page.run(&format!("const stored = {stored};{STORE}")).await?;

    let sidebar = browser.open_sidebar().await?;
    sidebar.click("name=History").await?;
    sidebar.click(".chats .open").await?;
    ends_with(&sidebar, "Finished.").await?;
    let shown = sidebar.text(".rows").await?;
    let steps =
        ["Click “Next”", "Type “•", "Search for “kettles”", "Read part 2 of", "Scroll down", "Go back", "Allow once"];
    assert!(steps.iter().all(|step| shown.contains(step)) && !shown.contains("damaged"), "{shown}");

    send(&sidebar, "Which was it?").await?;
    assert!(model.request(0).await?.text().contains("Find a kettle"));
    Ok(())
}
