//! `gannet run`, `ask` and `open`, and the browsers that they start.

use anyhow::{Context, Result};
use axum::{http::header::SET_COOKIE, response::Html};
use gannet_tests::{Answer, Gannet, Kind, Model, Provider, Site, in_both_browsers, project};
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use super::{as_user, chromium_of, gone, lines_of, next_line, signal};

in_both_browsers!(a_profile_keeps_logins_between_runs, a_launched_browser_asks_only_for_what_it_is_told_to);

const CHECKOUT: &str =
    "<title>Checkout</title><form method=post action=/paid><input name=item value=kettle aria-label=Item>
    <button>Place order</button></form>";

/// Presses "Place order", and then tells what came of it.
fn shopper() -> Result<Model> {
    Model::scripted(|request| match request.step() {
        0 => Answer::call("observe", json!({})),
        1 => Answer::call("click", json!({"ref": request.find_ref("button", "Place order")})),
        _ if request.news().starts_with("Error") => Answer::call("done", json!({"answer": "No.", "success": false})),
        _ => Answer::done("Ordered\u{1b}[2J."),
    })
}

async fn a_profile_keeps_logins_between_runs(kind: Kind) -> Result<()> {
    let site = Site::answering(|visit| {
        let cookie = visit.header("cookie").unwrap_or("nobody");
        let page = format!(
            "<p>Hello {cookie}, <script>document.write('visit ', localStorage.n = +(localStorage.n ?? 0) + 1)</script>."
        );
        ([(SET_COOKIE, "user=ada; Max-Age=3600")], Html(page))
    })?;
    let model = Model::scripted(|_| Answer::text("A greeting."))?;
    let gannet = Gannet::new()?.model(&model, Provider::Custom);

    for greeting in ["Hello nobody, visit 1", "Hello user=ada, visit 2"] {
        let answer = gannet.run_in(kind, &[], &["ask", "What is this?", "--url", &site.url("/")]).await?.success()?;
        assert_eq!(answer, "A greeting.\n");
        let heard = model.requests().pop().context("no request")?.text();
        assert!(heard.contains(greeting) && heard.contains("What is this?"), "{heard}");
    }
    Ok(())
}

async fn a_launched_browser_asks_only_for_what_it_is_told_to(kind: Kind) -> Result<()> {
    let proxy = Site::answering(|_| Html("<link rel=icon href=data:,><p>Through the proxy."))?;
    let model = Model::answering([
        Answer::call("wait", json!({"text": "never", "seconds": 4})),
        Answer::text("Waited.").and_call("done", json!({"answer": "", "success": true})),
    ])?;
    let gannet = Gannet::new()?.model(&model, Provider::Custom);
    let gannet = gannet
        .env("http_proxy", proxy.url(""))
        .env("https_proxy", proxy.url(""))
        .env("no_proxy", "127.0.0.1,localhost");

    let answer = gannet.run_in(kind, &[], &["run", "Wait.", "--url", "http://told.example/"]).await?.success()?;
    assert_eq!(answer, "Waited.\n");
    let hosts: Vec<_> = proxy.visits().iter().filter_map(|visit| visit.header("host").map(str::to_owned)).collect();
    assert!(!hosts.is_empty() && hosts.iter().all(|host| host.starts_with("told.example")), "{hosts:?}");
    Ok(())
}

#[tokio::test]
async fn commands_share_an_open_browser_and_a_card_needs_a_person_or_yes() -> Result<()> {
    let (shop, model) = (Site::pages([("/", CHECKOUT), ("/paid", "Thank you")])?, shopper()?);
    let gannet = Gannet::new()?.model(&model, Provider::Custom);
    let orders = || shop.visits().iter().filter(|visit| visit.path == "/paid").count();
    let mut open = gannet.command(&["open", "--headless", "--profile", "shared"]).spawn()?;
    assert!(next_line(&mut lines_of(&mut open.stdout)?).await?.starts_with("Chromium is open"));
    let browser = chromium_of(&gannet.home().join("shared"));
    let url = shop.url("/");
    let order = ["run", "Order.", "--url", &url, "--profile", "shared"];

    let unattended = gannet.run(&order).await?;
    assert_eq!((unattended.code, unattended.stdout.as_str(), orders()), (Some(1), "No.\n", 0));
    assert!(unattended.stderr.contains("Denied, since there is no terminal"), "{unattended:?}");

    let allowed: Value =
        serde_json::from_str(&gannet.run(&[&order[..], &["--yes", "--json"]].concat()).await?.success()?)?;
    assert_eq!(
        (&allowed["success"], &allowed["steps"][1]["subject"], orders()),
        (&json!(true), &json!("Place order"), 1)
    );

    let command = format!("'{}' {}", project("dist/gannet").display(), order.join(" "));
    let mut terminal =
        as_user(&gannet, "script").args(["--quiet", "--return", "--command", &command, "/dev/null"]).spawn()?;
    let mut keyboard = terminal.stdin.take().context("no keyboard")?;
    keyboard.write_all(b"y\n").await?;
    let mut screen = String::new();
    terminal.stdout.take().context("no screen")?.read_to_string(&mut screen).await?;
    assert!(screen.contains("Press \"Place order\"") && screen.contains("Ordered[2J."), "{screen:?}");
    assert_eq!((terminal.wait().await?.code(), orders()), (Some(0), 2));

    assert_eq!(chromium_of(&gannet.home().join("shared")), browser);
    signal("KILL", open.id())?;
    gone(browser).await
}

#[tokio::test]
async fn ctrl_c_stops_the_run_and_its_browser() -> Result<()> {
    let model = Model::answering([Answer::text("Let me think").stalled()])?;
    let gannet = Gannet::new()?.model(&model, Provider::Custom);
    let run = gannet.command(&["run", "Think.", "--profile", "profile"]).spawn()?;
    model.request(0).await?;
    let browser = chromium_of(&gannet.home().join("profile"));

    signal("INT", run.id())?;
    let output = run.wait_with_output().await?;
    assert_eq!(
        (output.status.code(), &output.stdout[..], &output.stderr[..]),
        (Some(1), &b""[..], &b"error: stopped\n"[..])
    );
    gone(browser).await
}

#[tokio::test]
async fn a_task_out_of_steps_fails_and_names_the_variable() -> Result<()> {
    let model = Model::scripted(|request| Answer::call("note", json!({"text": format!("Note {}", request.step())})))?;
    let ran = Gannet::new()?.model(&model, Provider::Custom).env("MAX_STEPS", "2").run(&["run", "Go on."]).await?;
    assert!(ran.code == Some(1) && ran.stderr.contains("limit of 2 steps. Raise MAX_STEPS"), "{ran:?}");
    Ok(())
}

#[tokio::test]
async fn a_profile_that_another_browser_has_open_is_left_alone() -> Result<()> {
    let gannet = Gannet::new()?;
    let profile = gannet.home().join("profile");
    let _browser = std::os::unix::net::UnixListener::bind(gannet.home().join("socket"))?;
    std::fs::create_dir(&profile)?;
    std::os::unix::fs::symlink(gannet.home().join("socket"), profile.join("SingletonSocket"))?;

    let ran = gannet.run(&["open", "--headless", "--profile", "profile"]).await?;
    assert!(ran.code == Some(1) && ran.stderr.contains("is open in a browser that gannet did not start"), "{ran:?}");
    Ok(())
}
