//! The reading modes, against a mock of Jina Reader.

use anyhow::Result;
use axum::{Json, http::StatusCode};
use gannet_tests::{Gannet, Site};
use serde_json::{Value, json};

use super::{fails_with, on_page, shell};

/// Public by its name, and sure to fail here: `.invalid` is never looked up.
const PUBLIC: &str = "https://news.invalid/story?id=7";

fn jina(status: u16, data: Value) -> Result<Site> {
    let status = StatusCode::from_u16(status)?;
    Site::answering(move |_| (status, Json(json!({ "code": status.as_u16(), "data": data }))))
}

fn story() -> Result<Site> {
    jina(200, json!({ "title": "Story", "content": "Told by **Jina**." }))
}

fn reading(mode: &str, jina: &Site) -> Result<Gannet> {
    Ok(Gannet::new()?.env("READING_MODE", mode).env("JINA_BASE_URL", jina.url("")).env("JINA_API_KEY", "jina-key"))
}

#[tokio::test]
async fn local_only_is_the_default_and_tells_jina_nothing() -> Result<()> {
    let jina = story()?;
    for gannet in [reading("local", &jina)?, Gannet::new()?.env("JINA_BASE_URL", jina.url(""))] {
        fails_with(gannet.run(&["read", PUBLIC]).await?, "no server named news.invalid")?;
    }
    assert_eq!(jina.connections(), 0);
    Ok(())
}

#[tokio::test]
async fn jina_gets_the_address_and_its_key_and_nothing_else() -> Result<()> {
    for mode in ["automatic", "jina"] {
        let jina = story()?;
        let with_secrets = format!("{}#token", PUBLIC.replace("//", "//me:secret@"));
        let page = reading(mode, &jina)?.run(&["read", &with_secrets]).await?.success()?;
        assert!(page.contains("Told by **Jina**.") && page.contains("Story"), "{page}");

        let [visit] = &jina.visits()[..] else { panic!("Jina was not asked once") };
        assert_eq!(
            format!("{} {}?{}{}", visit.method, visit.path, visit.query, visit.text()),
            format!("GET /{PUBLIC}")
        );
        assert_eq!([visit.header("authorization"), visit.header("dnt")], [Some("Bearer jina-key"), Some("1")]);
        assert_eq!(visit.headers.len(), 7, "{:?}", visit.headers);
    }
    Ok(())
}

#[tokio::test]
async fn local_servers_and_files_never_go_to_jina() -> Result<()> {
    let (jina, site) = (story()?, Site::pages([("/", "<p>Read here".into()), ("/shell", shell(""))])?);
    for mode in ["automatic", "jina"] {
        let gannet = reading(mode, &jina)?.env("GANNET_CHROMIUM", "no-such-browser");
        assert!(on_page(&gannet, &["read"], &site, "/").await?.success()?.contains("Read here"));
        assert!(gannet.run_with_input(&["read", "-"], b"<p>Piped").await?.success()?.contains("Piped"));
        fails_with(on_page(&gannet, &["read"], &site, "/gone").await?, "404")?;
        fails_with(on_page(&gannet, &["read"], &site, "/shell").await?, "no Chromium, Chrome, Edge or Brave")?;
        fails_with(gannet.run(&["read", &site.url("/")]).await?, "private network")?;
    }
    assert_eq!(jina.connections(), 0);
    Ok(())
}

#[tokio::test]
async fn jinas_failures_are_named_even_inside_a_success() -> Result<()> {
    let warned = |warning: &str| json!({ "content": "Not the page", "warning": warning });
    for (status, data, words) in [
        (200, warned("Target URL returned error 404: Not Found"), "HTTP status 404"),
        (200, warned("This page maybe requiring CAPTCHA"), "CAPTCHA"),
        (200, json!({ "content": " " }), "no text"),
        (401, Value::Null, "Jina Reader did not accept the key"),
        (402, Value::Null, "quota at Jina Reader is spent"),
        (429, Value::Null, "Jina Reader is blocking"),
        (503, Value::Null, "HTTP status 503"),
    ] {
        let jina = jina(status, data)?;
        fails_with(reading("jina", &jina)?.run(&["read", PUBLIC]).await?, words)?;
    }
    let jina = jina(402, Value::Null)?;
    let both = "connection. Jina Reader could not help: the quota";
    fails_with(reading("automatic", &jina)?.run(&["read", PUBLIC]).await?, both)
}
