//! `gannet serve`, from a real browser and from bare requests.

use std::{fs, path::PathBuf};

use anyhow::{Context, Result};
use axum::{
    http::header::SET_COOKIE,
    response::{Html, IntoResponse},
};
use gannet_tests::{Answer, Browser, Gannet, Gate, Key, Kind, Model, Provider, Site, eventually};
use serde_json::{Value, json};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    net::TcpStream,
    process::Child,
};
use url::Url;

use super::{chromium_of, gone, lines_of, next_line, signal};

/// A click anywhere lands in the field.
const LOGIN: &str = "<title>Sign in</title><form method=post action=/login>
    <input name=password type=password style='position: fixed; inset: 0' onclick='fetch(\"/clicked\")'></form>";

struct Server {
    process: Child,
    link: Url,
    vnc: Url,
    profile: PathBuf,
}

impl Server {
    async fn start(gannet: &Gannet, options: &[&str]) -> Result<Self> {
        let arguments = ["serve", "--port", "0", "--vnc-port", "0", "--profile", "profile"];
        let mut process =
            gannet.command(&[&arguments, options].concat()).stderr(std::process::Stdio::inherit()).spawn()?;
        let mut log = lines_of(&mut process.stdout)?;
        let mut address =
            async || anyhow::Ok(next_line(&mut log).await?.rsplit(' ').next().unwrap_or_default().parse()?);
        Ok(Self { link: address().await?, vnc: address().await?, process, profile: gannet.home().join("profile") })
    }

    async fn healthy_without(&self, old_browser: Option<u32>) -> Result<()> {
        gone(old_browser).await?;
        eventually("a new browser", async || {
            let is_new = chromium_of(&self.profile) != old_browser;
            Ok((is_new && status(&self.link, "GET /health", &[]).await? == 200).then_some(()))
        })
        .await
    }

    async fn stop(mut self) -> Result<()> {
        let browser = chromium_of(&self.profile);
        signal("TERM", self.process.id())?;
        assert!(self.process.wait().await?.success());
        gone(browser).await
    }
}

/// Makes a request as a WebSocket's would be, with `Host: localhost` unless another is given.
async fn status(server: &Url, request: &str, headers: &[&str]) -> Result<u16> {
    let port = server.port().context("no port")?;
    let mut lines = vec![format!("{request} HTTP/1.1")];
    lines.extend(headers.iter().map(ToString::to_string));
    lines.extend((!lines.concat().contains("Host:")).then(|| format!("Host: localhost:{port}")));
    let upgrade = "Connection: upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==";
    let mut stream = BufReader::new(TcpStream::connect(("127.0.0.1", port)).await?);
    stream.write_all(format!("{}\r\n{upgrade}\r\n\r\n", lines.join("\r\n")).as_bytes()).await?;
    let mut line = String::new();
    stream.read_line(&mut line).await?;
    Ok(line.split(' ').nth(1).context("no status")?.parse()?)
}

#[tokio::test]
async fn the_server_runs_what_is_due() -> Result<()> {
    let (site, gannet) = (Site::pages([("/", "<meta charset=utf-8><h1>Kettle</h1><p>€45")])?, Gannet::new()?);
    let profile = ["--profile", "profile", "--browser", "chromium", "--json"];
    gannet.run(&[&["watch", &site.url("/"), "Kettle", "--below", "50"], &profile[..]].concat()).await?.success()?;
    let last = async || {
        anyhow::Ok(
            gannet.run(&[&["routines"], &profile[..]].concat()).await?.success()?.contains("the condition holds"),
        )
    };
    assert!(!last().await?, "a browser that a command started has run a schedule");

    let server = Server::start(&gannet, &[]).await?;
    server.healthy_without(Some(u32::MAX)).await?;
    eventually("the check", async || Ok(last().await?.then_some(()))).await?;
    server.stop().await
}

fn members_only() -> Result<Site> {
    Site::answering(|visit| match (visit.text().as_str(), visit.header("cookie")) {
        (_, Some(cookie)) if cookie.contains("member=ada") => {
            Html("<title>Account</title><p>Balance: 42 shells").into_response()
        }
        ("password=hunter2", _) => ([(SET_COOKIE, "member=ada")], Html("<img src=/welcome>")).into_response(),
        _ => Html(LOGIN).into_response(),
    })
}

#[tokio::test]
async fn a_login_made_in_the_wizard_survives_a_hard_kill_and_serves_a_task() -> Result<()> {
    let (site, thinking) = (members_only()?, Gate::default());
    let (account, gate) = (site.url("/account"), thinking.clone());
    let model = Model::scripted(move |request| match request.step() {
        0 => Answer::call("navigate", json!({"url": account})),
        _ => Answer::done(if request.news().contains("42 shells") { "You have 42 shells." } else { "Signed out." })
            .held(&gate),
    })?;
    let gannet = Gannet::new()?.model(&model, Provider::Custom);
    let browser = Browser::start(Kind::Chromium).await?;

    let mut server = Server::start(&gannet, &[]).await?;
    let page = browser.open(server.link.as_str()).await?;
    page.type_in("[name=site]", &site.address()).await?;
    page.until("document.querySelector('iframe').contentDocument.querySelector('.noVNC_connected canvas')?.width")
        .await?;
    page.press(Key::Enter).await?;
    page.text("name=Done").await?;
    let refused = gannet.run(&["ask", "What is on the screen?", "--profile", "profile"]).await?;
    assert!(refused.stderr.contains("someone is signing in"), "{refused:?}");
    page.run("window.isOld = true; location.reload()").await?;
    page.until("!window.isOld && document.querySelector('.panel')?.inert").await?;
    eventually("a click to reach the site", async || {
        page.click("iframe").await?;
        Ok(site.visits().into_iter().find(|visit| visit.path == "/clicked"))
    })
    .await?;
    page.press(format!("hunter2{}", Key::Enter)).await?;
    site.visited("/welcome").await?;
    page.click("name=Done").await?;
    page.shows("The browser will keep your login").await?;
    assert!(model.requests().is_empty());

    // As when a container is killed and made anew, the lock names a machine that is no more.
    let (secret, old_browser) = (server.link.fragment().map(str::to_owned), chromium_of(&server.profile));
    signal("KILL", old_browser)?;
    server.process.kill().await?;
    gone(old_browser).await?;
    fs::remove_file(server.profile.join("SingletonLock"))?;
    std::os::unix::fs::symlink("old-container-7", server.profile.join("SingletonLock"))?;

    let server = Server::start(&gannet, &["--local", &site.address()]).await?;
    assert_eq!(server.link.fragment(), secret.as_deref());
    let page = browser.open(server.link.as_str()).await?;
    page.click(".segments label:last-child input").await?;
    page.type_in("#box", &format!("Find my balance at {}{}", site.url("/account"), Key::Enter)).await?;
    model.request(1).await?;
    page.run("window.isOld = true; location.reload()").await?;
    page.until("!window.isOld && document.body.innerText.includes('Find my balance')").await?;
    thinking.open();
    page.shows("You have 42 shells.").await?;

    let bare = browser.open(server.vnc.as_str()).await?;
    bare.until("document.querySelector('.noVNC_connected canvas')?.width").await?;
    let neighbour = Site::pages([("/", "Another server on this computer")])?;
    browser.open(&neighbour.url_at("localhost", "/")).await?;
    assert_eq!(neighbour.visited("/").await?.header("cookie"), None);
    server.stop().await
}

#[tokio::test]
async fn the_server_admits_only_the_secrets_owner_and_outlives_its_browser() -> Result<()> {
    let model = Model::scripted(|_| Answer::text("Reached."))?;
    let gannet = Gannet::new()?.model(&model, Provider::Custom).env("GANNET_SECRET", "twelve-chars");
    let server = Server::start(&gannet, &[]).await?;

    for (port, socket) in [(&server.link, "GET /link"), (&server.link, "GET /screen"), (&server.vnc, "GET /screen")] {
        let admitted = format!("{socket}?secret=twelve-chars");
        assert_eq!(status(port, &admitted, &[]).await?, 101);
        assert_eq!(status(port, socket, &[]).await?, 401);
        assert_eq!(status(port, &format!("{socket}?secret=wrong"), &[]).await?, 401);
        assert_eq!(status(port, &admitted, &["Origin: http://localhost:3000"]).await?, 403);
        assert_eq!(status(port, &admitted, &["Host: rebound.example"]).await?, 403);
    }
    for request in ["GET /session", "POST /signed-in", "GET /novnc/screen"] {
        assert_eq!(status(&server.link, request, &[]).await?, 401, "{request}");
    }
    assert_eq!(status(&server.link, "GET /gannet-ui/..%2f..%2fLICENSE", &[]).await?, 404);

    let control = Site::pages([("/health", "ok")])?;
    for (port, opens) in [(Some(control.port()), true), (server.link.port(), false), (server.vnc.port(), false)] {
        let url = format!("http://localhost:{}/health", port.unwrap_or_default());
        let ran = gannet.run(&["ask", "Is it up?", "--url", &url, "--profile", "profile", "--json"]).await?;
        let error = serde_json::from_str::<Value>(&ran.stdout)?["error"].take();
        assert_eq!(error.as_str().is_some_and(|error| error.contains("could not be loaded")), !opens, "{ran:?}");
    }

    let browser = chromium_of(&server.profile);
    signal("KILL", browser)?;
    server.healthy_without(browser).await?;
    server.stop().await
}
