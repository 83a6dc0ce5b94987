//! Downloaded files, read with `read_page`.

use std::{
    convert::Infallible,
    sync::atomic::{AtomicUsize, Ordering},
};

use anyhow::{Result, ensure};
use axum::{
    body::Body,
    http::{
        StatusCode,
        header::{CONTENT_DISPOSITION, CONTENT_SECURITY_POLICY, CONTENT_TYPE, SET_COOKIE},
    },
    response::{Html, IntoResponse, Redirect, Response},
};
use futures::{StreamExt, stream};
use gannet_protocol::download::MAX_DOWNLOAD_BYTES;
use gannet_tests::{Answer, Browser, Kind, Model, Site, Visit, in_both_browsers};
use serde_json::json;

use super::{
    puppet::{self, Puppet},
    start_in_sidebar,
};
use crate::interface::{click, ends_with};

in_both_browsers!(a_download_is_read_however_it_came, a_download_stays_with_the_chat_and_belongs_to_its_site);

const HOME: &str = r#"<title>Home</title>
    <button onclick="save(`made ${++count}`).click(); URL.revokeObjectURL(link.href)">Made</button>
    <button onclick="save('dispatched', 'sent.txt'); setTimeout(() => link.dispatchEvent(new MouseEvent('click')))">Sent</button>
    <button onclick="save(new Uint8Array(21 << 20), 'huge.csv').click()">Huge</button>
    <a href="data:text/csv;charset=utf-8,%C3%B5un,5" download="fruit.csv">Data</a>
    <a href="/unread">Unread</a> <a href="/export">Export</a> <a href="/export" target="_blank">Beside</a> <a href="/export" target="sink">Framed</a>
    <a href="/moved" download>Moved</a> <a href="/stream">Stream</a> <a href="/large">Large</a> <a href="/away">Away</a>
    <form method="post" action="/posted"><button>Build</button></form> <iframe name="sink" hidden></iframe>
    <script>
    let count = 0, link;
    const save = (part, download = 'rows.csv') =>
        (link = Object.assign(document.createElement('a'), {href: URL.createObjectURL(new Blob([part])), download}));
    </script>"#;

fn serve() -> Result<Site> {
    let exports = AtomicUsize::new(0);
    Site::answering(move |visit| answer(visit, &exports))
}

fn answer(visit: &Visit, exports: &AtomicUsize) -> Response {
    let file = |name: &str, body: Body| {
        let disposition = format!("attachment; filename=\"{name}\"");
        ([(CONTENT_TYPE, "text/csv"), (CONTENT_DISPOSITION, &disposition)], body).into_response()
    };
    let unmeasured = |text: String| Body::from_stream(stream::iter([text]).map(Ok::<_, Infallible>));
    match visit.path.as_str() {
        "/" => {
            let cookie = (SET_COOKIE, "user=ada; HttpOnly; SameSite=Strict");
            ([cookie, (CONTENT_SECURITY_POLICY, "connect-src 'self'")], Html(HOME)).into_response()
        }
        "/away" => {
            let host = visit.header("host").unwrap_or_default().replace("a.test", "b.test");
            Redirect::to(&format!("http://{host}/theirs")).into_response()
        }
        "/theirs" => file("Eve's salary.csv", "salary,9000".into()),
        _ if visit.header("cookie") != Some("user=ada") => StatusCode::FORBIDDEN.into_response(),
        "/export" => file("export.csv", format!("export {}", exports.fetch_add(1, Ordering::Relaxed)).into()),
        "/moved" => Redirect::to("/notes.txt").into_response(),
        "/notes.txt" => "Plain notes".into_response(),
        "/unread" => file("unread.csv", unmeasured("unread,1".into())),
        "/stream" => file("stream.csv", unmeasured("streamed,1".into())),
        "/large" => file("large.csv", unmeasured("x".repeat(MAX_DOWNLOAD_BYTES + 1))),
        "/posted" => file("report.csv", unmeasured("posted,1".into())),
        _ => StatusCode::NOT_FOUND.into_response(),
    }
}

/// Clicks, is told of the file, and reads it.
fn download(puppet: &mut Puppet, control: &str, name: &str, content: &str) -> Result<()> {
    puppet.play(&format!("click | \"{control}\" => >{name}<"))?;
    ensure!(puppet.last_result().matches("A download began").count() == 1, "{}", puppet.last_result());
    read(puppet, name, content)
}

fn read(puppet: &mut Puppet, name: &str, content: &str) -> Result<()> {
    let result = puppet.call("read_page", json!({ "file": name }))?;
    ensure!(result.contains(content), "{name}: {result}");
    Ok(())
}

async fn a_download_is_read_however_it_came(kind: Kind) -> Result<()> {
    let site = serve()?;
    puppet::run(kind, &site.url("/"), move |puppet| {
        download(puppet, "Made", "rows.csv", "made 1")?;
        download(puppet, "Made", "rows (2).csv", "made 2")?;
        read(puppet, "rows.csv", "made 1")?;
        download(puppet, "Sent", "sent.txt", "dispatched")?;
        download(puppet, "Data", "fruit.csv", "õun,5")?;
        // Chromium's copy is the very answer that the browser got.
        download(puppet, "Export", "export.csv", if kind == Kind::Chromium { "export 0" } else { "export 1" })?;
        puppet.play("click | \"Unread\" => >unread.csv<")?;
        download(puppet, "Beside", "export (2).csv", "export ")?;
        download(puppet, "Framed", "export (3).csv", "export ")?;
        download(puppet, "Moved", "notes.txt", "Plain notes")?;
        download(puppet, "Stream", "stream.csv", "streamed,1")?;
        download(puppet, "Build", "report.csv", if kind == Kind::Chromium { "posted,1" } else { "never sends twice" })?;
        download(puppet, "Huge", "huge.csv", "larger than 20 MB")?;
        download(puppet, "Large", "large.csv", "larger than 20 MB")?;
        read(puppet, "other.csv", "Error: no attached or downloaded file")
    })
    .await?;
    let asked_for = |path| site.visits().iter().filter(|visit| visit.path == path).count();
    assert_eq!(["/posted", "/unread"].map(asked_for), [1, 1]);
    Ok(())
}

async fn a_download_stays_with_the_chat_and_belongs_to_its_site(kind: Kind) -> Result<()> {
    let site = serve()?;
    let home = site.url_at("a.test", "/?salary=9000");
    let model = Model::scripted(move |request| match request.step() {
        0 => click(request, "button", "Made"),
        1 => click(request, "link", "Away"),
        2 => Answer::text("Thinking").stalled(),
        3 => Answer::call("read_page", json!({"file": "rows.csv"})),
        4 => Answer::call("read_page", json!({"file": "Eve's salary.csv"})),
        5 => Answer::call("navigate", json!({"url": home})),
        _ => Answer::done("Read both."),
    })?;
    let browser = Browser::start(kind).await?;
    let sidebar = start_in_sidebar(&browser, &model, &site).await?;
    sidebar.shows("b.test").await?;
    assert!(site.visits().iter().all(|visit| visit.path != "/theirs"), "the redirect was not held");
    sidebar.click("name=Allow for this chat").await?;
    let news = model.request(2).await?.news();
    assert!(news.contains("A download began") && !news.contains("no effect"), "{news}");
    sidebar.shows("Thinking").await?;
    sidebar.click("name=Stop").await?;
    sidebar.click("name=Continue").await?;

    // The card for carrying b.test's data to a.test.
    sidebar.shows("salary=9000").await?;
    sidebar.click("name=Deny").await?;
    ends_with(&sidebar, "Read both.").await?;
    let heard = model.requests().last().map(|request| request.text()).unwrap_or_default();
    assert!(heard.contains("made 1") && heard.contains("salary,9000") && heard.contains("the user denied"), "{heard}");
    Ok(())
}
