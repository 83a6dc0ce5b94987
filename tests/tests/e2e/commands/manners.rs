//! Exit statuses, output and settings, where no browser is needed.

use std::fs;

use anyhow::Result;
use gannet_tests::{Gannet, Site};
use serde_json::{Value, json};

#[tokio::test]
async fn wrong_usage_exits_with_2_and_prints_no_result() -> Result<()> {
    let gannet = Gannet::new()?;
    for arguments in [
        &[][..],
        &["fly"],
        &["run", " "],
        &["run", "task", "--browser", "lynx"],
        &["ask", "why", "--url", "file:///notes.txt"],
        &["read", "-", "--part", "0"],
        &["read", "-", "--all", "--find", "words"],
        &["read", "-", "--local", "not a server"],
        &["shot", "https://a.example"],
    ] {
        let ran = gannet.run(arguments).await?;
        assert_eq!((ran.code, ran.stdout.as_str()), (Some(2), ""), "{arguments:?}");
    }
    Ok(())
}

#[tokio::test]
async fn a_failure_exits_with_1_and_is_json_on_request() -> Result<()> {
    let ran = Gannet::new()?.run(&["read", "missing.html", "--json"]).await?;
    let error = serde_json::from_str::<Value>(&ran.stdout)?["error"].as_str().unwrap_or_default().to_owned();
    assert!(error.starts_with("missing.html cannot be read"), "{error}");
    assert_eq!((ran.code, ran.stderr), (Some(1), format!("error: {error}\n")));
    Ok(())
}

#[tokio::test]
async fn a_file_is_read_without_loading_anything() -> Result<()> {
    let (gannet, site) = (Gannet::new()?, Site::pages([("/", "")])?);
    let page = format!("<title>Tides</title><script src={0}></script><img src={0}><p>High at noon.", site.url("/"));
    fs::write(gannet.home().join("tides.html"), page)?;

    let arguments = ["read", "tides.html", "--json", "--render", "always", "--local", &site.address()];
    let read: Value = serde_json::from_str(&gannet.run(&arguments).await?.success()?)?;
    assert_eq!((&read["title"], &read["parts"]), (&json!("Tides"), &json!(1)));
    assert!(read["markdown"].as_str().is_some_and(|markdown| markdown.contains("High at noon.")));
    assert_eq!(site.connections(), 0);
    Ok(())
}

#[tokio::test]
async fn search_results_cannot_send_escape_codes_and_settings_come_from_a_windows_dotenv() -> Result<()> {
    let hit = json!({"title": "Red\u{1b}[31m\u{9b}2J", "url": "https://a.example/", "content": "Bell\u{7}"});
    let service = Site::answering(move |_| axum::Json(json!({"results": [hit]})))?;
    let gannet = Gannet::new()?;
    let dotenv = format!(
        "\u{feff}# Search\r\nexport SEARCH_PROVIDER='searxng'\r\nSEARCH_BASE_URL=\"{}\" # ours\r\n",
        service.url("/")
    );
    fs::write(gannet.home().join(".env"), dotenv)?;

    let searched = gannet.command(&["search", "red", "bells"]).env_remove("SEARCH_PROVIDER").output().await?;
    let printed = String::from_utf8(searched.stdout)?;
    assert!(
        printed.starts_with("1. Red") && !printed.contains(|sign: char| sign.is_control() && sign != '\n'),
        "{printed:?}"
    );
    assert_eq!(service.visits()[0].parameter("q").as_deref(), Some("red bells"));
    Ok(())
}

#[tokio::test]
async fn a_wrong_variable_is_named_before_a_browser_starts() -> Result<()> {
    let gannet = Gannet::new()?.env("GANNET_CHROMIUM", "absent").env("LLM_PROVIDER", "anthropc");
    let ran = gannet.run(&["run", "task", "--browser", "chromium"]).await?;
    assert!(ran.stderr.starts_with("error: LLM_PROVIDER is \"anthropc\". Set it to one of anthropic,"), "{ran:?}");
    Ok(())
}

#[tokio::test]
async fn without_a_display_open_says_what_to_run() -> Result<()> {
    let ran = Gannet::new()?.run(&["open"]).await?;
    assert!(ran.code == Some(1) && ran.stderr.contains("gannet serve"), "{ran:?}");
    Ok(())
}

#[tokio::test]
async fn completions_know_the_options() -> Result<()> {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(Gannet::new()?.run(&["completions", shell]).await?.success()?.contains("headless"));
    }
    Ok(())
}
