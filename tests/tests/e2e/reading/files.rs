//! Files that need more than their bytes: a password, or a model that sees.

use std::fs;

use anyhow::{Context, Result};
use base64::{Engine, prelude::BASE64_STANDARD};
use gannet_tests::{Answer, Browser, Gannet, Key, Kind, Model, Provider, Site, View, in_both_browsers, project};
use serde_json::json;

use super::picture;
use crate::{
    interface::{ends_with, send},
    web::{fails_with, on_page},
};

in_both_browsers!(attachments_are_unlocked_unpacked_or_shown);

const PASSWORD: &str = "sea salt 9";

async fn attach(sidebar: &View<'_>, name: &str) -> Result<()> {
    let bytes = BASE64_STANDARD.encode(fs::read(project("tests/sites/files").join(name))?);
    sidebar.text("#box").await?;
    let attach = format!(
        "const chosen = new DataTransfer();
        chosen.items.add(new File([Uint8Array.from(atob('{bytes}'), (it) => it.charCodeAt(0))], '{name}'));
        Object.assign(document.querySelector('.screen:not([hidden]) [type=file]'), {{files: chosen.files}})
            .dispatchEvent(new Event('change', {{bubbles: true}}));"
    );
    sidebar.run(&attach).await?;
    sidebar.shows(name).await
}

async fn attachments_are_unlocked_unpacked_or_shown(kind: Kind) -> Result<()> {
    let (model, browser) = (Model::scripted(|_| Answer::text("Read all three."))?, Browser::start(kind).await?);
    browser.configure(&model.settings(Provider::Anthropic)).await?;
    let sidebar = browser.open_sidebar().await?;
    for name in ["minutes.docx", "locked.pdf", "scan.pdf"] {
        attach(&sidebar, name).await?;
    }
    send(&sidebar, "What do these say?").await?;
    sidebar.type_in("[name=file-password]", &format!("guess{}", Key::Enter)).await?;
    sidebar.shows("does not open it").await?;
    picture(&sidebar, &format!("password-{}", kind.name())).await?;
    sidebar.type_in("[name=file-password]", &format!("{PASSWORD}{}", Key::Enter)).await?;
    ends_with(&sidebar, "Read all three.").await?;

    let request = model.request(0).await?;
    assert!(["painted in June", "410 crowns"].iter().all(|words| request.text().contains(words)), "{}", request.text());
    let scan = image::load_from_memory(&BASE64_STANDARD.decode(request.images().first().context("no scan")?)?)?;
    // A letter-size page, drawn and then fitted to the model.
    assert_eq!((scan.width(), scan.height(), scan.to_luma8()[(5, 5)].0), (1212, 1568, [255]));
    let stored = "const opening = indexedDB.open('gannet');
        await new Promise((resolve) => (opening.onsuccess = resolve));
        const rows = opening.result.transaction('entries').objectStore('entries').getAll();
        return new Promise((resolve) => (rows.onsuccess = () => resolve(rows.result.join())));";
    let stored = sidebar.run(stored).await?.to_string();
    assert!(stored.contains("410 crowns") && !stored.contains(PASSWORD) && !request.visit.text().contains(PASSWORD));
    Ok(())
}

#[tokio::test]
async fn a_command_names_what_a_locked_or_scanned_file_needs() -> Result<()> {
    let site = Site::folder(project("tests/sites/files"))?;
    let gannet = Gannet::new()?;
    fails_with(on_page(&gannet, &["read"], &site, "/scan.pdf").await?, "it is a scan")?;
    fails_with(on_page(&gannet, &["read"], &site, "/locked.pdf").await?, "GANNET_PDF_PASSWORD")?;
    let gannet = gannet.env("GANNET_PDF_PASSWORD", PASSWORD);
    assert!(on_page(&gannet, &["read"], &site, "/locked.pdf").await?.success()?.contains("410 crowns"));
    Ok(())
}

#[tokio::test]
async fn a_task_reads_a_document_that_it_downloads_and_a_blind_model_is_told_of_a_scan() -> Result<()> {
    let (files, page) = (Site::folder(project("tests/sites/files"))?, "<a href=/minutes.docx download>Minutes</a>");
    let minutes = fs::read(project("tests/sites/files/minutes.docx"))?;
    let site = Site::answering(move |visit| match visit.path.as_str() {
        "/" => ([("content-type", "text/html")], page.as_bytes().to_vec()),
        _ => (
            [("content-type", "application/vnd.openxmlformats-officedocument.wordprocessingml.document")],
            minutes.clone(),
        ),
    })?;
    let scan = files.url("/scan.pdf");
    let model = Model::scripted(move |request| match request.step() {
        0 => crate::interface::click(request, "link", "Minutes"),
        1 => Answer::call("read_page", json!({"file": "minutes.docx"})),
        2 => Answer::call("read_page", json!({"url": scan})),
        _ => Answer::done("Read."),
    })?;
    let task = ["run", "Read the minutes", "--url", &site.url("/"), "--yes"];
    Gannet::new()?.model(&model, Provider::Custom).run_in(Kind::Chromium, &[&files], &task).await?.success()?;
    assert!(model.request(2).await?.news().contains("painted in June"));
    assert!(model.request(3).await?.news().contains("it is a scan"));
    Ok(())
}

#[tokio::test]
async fn a_page_that_is_too_large_is_refused_by_its_own_limit() -> Result<()> {
    let site = Site::pages([("/", "x".repeat(21 << 20))])?;
    fails_with(on_page(&Gannet::new()?, &["read"], &site, "/").await?, "limit of 20 MB")
}

#[tokio::test]
async fn a_saved_page_is_read_with_the_sheets_that_were_saved_with_it() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let page = folder.path().join("page.html");
    std::fs::create_dir(folder.path().join("page_files"))?;
    std::fs::write(folder.path().join("page_files/a.css"), ".old { display: none }")?;
    std::fs::write(&page, "<link rel=stylesheet href=page_files/a.css><p>Shown.<p class=old>Gone.")?;
    let text = Gannet::new()?.run(&["read", "--all", &page.to_string_lossy()]).await?.success()?;
    assert!(text.ends_with("Shown.\n"), "{text}");
    Ok(())
}
