//! `gannet run --save` and `gannet replay`.

use std::fs;

use anyhow::Result;
use axum::response::{Html, IntoResponse, Redirect};
use gannet_tests::{Answer, Gannet, Kind, Model, Provider, Ran, Site, in_both_browsers};
use serde_json::{Value, json};

use super::{Ledger, REQUEST, clerk};
use crate::interface::click;

in_both_browsers!(a_routine_picks_its_row_by_its_input_and_never_guesses, rows_go_on_where_they_stopped);

const FILE: &str = "discount.json";

/// A user who has saved the routine, and has no model now.
struct User {
    gannet: Gannet,
    ledger: Ledger,
    kind: Kind,
}

impl User {
    async fn new(kind: Kind) -> Result<Self> {
        let (ledger, model) = (Ledger::serve()?, clerk()?);
        let gannet = Gannet::new()?.model(&model, Provider::Anthropic);
        gannet
            .run_in(kind, &[&ledger.site], &["run", REQUEST, "--url", &ledger.site.url("/"), "--save", FILE])
            .await?
            .success()?;
        Ok(Self { gannet: gannet.without_variables(), ledger, kind })
    }

    async fn replay(&self, options: &[&str]) -> Result<Ran> {
        self.gannet.run_in(self.kind, &[&self.ledger.site], &[&["replay", FILE], options].concat()).await
    }

    fn routine(&self) -> Result<Value> {
        Ok(serde_json::from_slice(&fs::read(self.gannet.home().join(FILE))?)?)
    }
}

async fn a_routine_picks_its_row_by_its_input_and_never_guesses(kind: Kind) -> Result<()> {
    let user = User::new(kind).await?;
    let routine = user.routine()?;
    assert_eq!(routine["inputs"], json!({"item": "Ann Lee", "percent": "15"}));
    assert_eq!(routine["steps"].as_array().map(Vec::len), Some(3), "{routine:#}");

    user.ledger.change(|look| (look.has_banner, _) = (true, look.customers.reverse()));
    let said = user.replay(&["--set", "item=Bo Öst", "--set", "Percent=5"]).await?.success()?;
    assert_eq!(said.trim(), "Done. Discount stored");

    user.ledger.change(|look| look.customers.push("Ann Lee"));
    let twins = user.replay(&[]).await?;
    assert!(
        twins.code == Some(1) && twins.stderr.contains("step 1") && twins.stderr.contains("more than one"),
        "{twins:?}"
    );
    assert_eq!(user.ledger.discounts(), ["Ann Lee=15", "Bo Öst=5"]);
    Ok(())
}

async fn rows_go_on_where_they_stopped(kind: Kind) -> Result<()> {
    let user = User::new(kind).await?;
    fs::write(user.gannet.home().join("rows.csv"), b"Item;Percent\r\nCy Dunn;1\r\nAnn;2\r\nBo \xd6st;3,5\r\n")?;
    let report: Value = serde_json::from_str(&user.replay(&["--rows", "rows.csv", "--json"]).await?.stdout)?;
    let results: Vec<_> = (0..3).map(|row| report["rows"][row]["success"].as_bool()).collect();
    assert_eq!((results, &report["model_calls"]), ([true, false, true].map(Some).to_vec(), &json!(0)), "{report:#}");

    user.ledger.change(|look| look.customers.push("Ann"));
    let rows = user.replay(&["--rows", "rows.csv"]).await?.success()?;
    assert_eq!(rows.matches("Done.").count(), 3, "{rows}");
    assert_eq!(user.ledger.discounts()[1..], ["Cy Dunn=1", "Bo Öst=3,5", "Ann=2"]);
    Ok(())
}

#[tokio::test]
async fn the_model_repairs_a_step_once_and_cannot_repeat_what_was_done() -> Result<()> {
    let mut user = User::new(Kind::Chromium).await?;
    user.ledger.change(|look| look.button = "Grant");
    let mender = Model::scripted(|request| match request.step() {
        0 => click(request, "button", "Grant"),
        _ => Answer::done("Granted."),
    })?;
    user.gannet = user.gannet.model(&mender, Provider::Anthropic);
    user.replay(&["--set", "item=Cy Dunn"]).await?.success()?;
    assert_eq!(user.routine()?["steps"][2]["on"]["name"], "Grant");
    user.replay(&["--set", "item=Bo Öst"]).await?.success()?;
    assert_eq!(
        (mender.requests().len(), &user.ledger.discounts()[1..]),
        (2, &["Cy Dunn=15", "Bo Öst=15"].map(String::from)[..])
    );

    user.ledger.change(|look| look.receipt = "Error: the mail was not sent");
    let eager = Model::scripted({
        let mut calls = [
            ("click", "button", "Edit"),
            ("type", "textbox", "Percent"),
            ("press", "button", "Grant"),
            ("click", "button", "Grant"),
        ]
        .into_iter();
        move |request| match calls.next() {
            Some(("type", role, name)) => {
                Answer::call("type", json!({"ref": request.find_ref(role, name), "text": "15"}))
            }
            Some(("press", role, name)) => {
                Answer::call("press", json!({"ref": request.find_ref(role, name), "key": "Enter"}))
            }
            Some((_, role, name)) => click(request, role, name),
            None => Answer::call("done", json!({"answer": "Check it.", "success": false})),
        }
    })?;
    user.gannet = user.gannet.model(&eager, Provider::Anthropic);
    assert_eq!((user.replay(&[]).await?.code, user.ledger.discounts().len()), (Some(1), 4));
    assert!(eager.requests().iter().any(|request| request.text().contains("is not done again")));
    Ok(())
}

#[tokio::test]
async fn a_repair_counts_only_once_the_page_confirms_it() -> Result<()> {
    let mut user = User::new(Kind::Chromium).await?;
    let recorded = user.routine()?;
    user.ledger.change(|look| (look.button, look.receipt) = ("Grant", "Your change was saved"));
    let mistaken = Model::scripted(|request| match request.step() {
        0 => Answer::call("press", json!({"key": "Escape"})),
        1 => click(request, "button", "Help"),
        _ => Answer::done("Granted."),
    })?;
    user.gannet = user.gannet.model(&mistaken, Provider::Anthropic);
    let ran = user.replay(&[]).await?;
    assert!(ran.code == Some(1) && ran.stderr.contains("has not said \"Discount stored\""), "{ran:?}");
    assert_eq!((user.routine()?, user.ledger.discounts().len()), (recorded, 1));

    let mender = Model::scripted(|request| match request.step() {
        0 => click(request, "button", "Grant"),
        _ => Answer::done("Granted."),
    })?;
    user.gannet = user.gannet.model(&mender, Provider::Anthropic);
    user.replay(&[]).await?.success()?;
    assert_eq!(user.routine()?["steps"][2]["expect"]["says"], json!(["Your change was saved"]));
    Ok(())
}

#[tokio::test]
async fn a_password_is_not_stored_and_signing_in_is_passed_over_when_needless() -> Result<()> {
    let site = Site::answering(|visit| match (visit.text().as_str(), visit.header("cookie")) {
        ("user=ada&word=Tern-7741", _) => ([("set-cookie", "in=1; Max-Age=999")], Redirect::to("/")).into_response(),
        (_, Some("in=1")) => Html("<button onclick='fetch(`/ping`); after(`Pinged`)'>Ping</button>").into_response(),
        _ => Html(
            "<form method=post><input name=user aria-label=User><input name=word type=password aria-label=Password>
            <button>Log in</button></form>",
        )
        .into_response(),
    })?;
    let model = Model::scripted(|request| {
        let typing =
            |field, text| Answer::call("type", json!({"ref": request.find_ref("textbox", field), "text": text}));
        match request.step() {
            0 => typing("User", "ada"),
            1 => typing("Password", &gannet_protocol::placeholder::numbered(1)),
            2 => click(request, "button", "Log in"),
            3 => click(request, "button", "Ping"),
            _ => Answer::done("Pinged."),
        }
    })?;
    let (gannet, url) = (Gannet::new()?.model(&model, Provider::Anthropic), site.url("/"));
    let task = ["run", "Log in as ada with password Tern-7741 and ping", "--url", &url, "--save", FILE];
    gannet.run_in(Kind::Chromium, &[&site], &task).await?.success()?;
    let (gannet, file) = (gannet.without_variables(), ["replay", FILE, "--url", &url]);
    assert!(!fs::read_to_string(gannet.home().join(FILE))?.contains("Tern"));

    gannet.run_in(Kind::Chromium, &[&site], &file).await?.success()?;
    let unknown = gannet.run_in(Kind::Firefox, &[&site], &file).await?;
    assert!(unknown.stderr.contains("needs the secret"), "{unknown:?}");
    gannet.run_in(Kind::Firefox, &[&site], &[&file[..], &["--set", "password=Tern-7741"]].concat()).await?.success()?;
    assert_eq!(site.visits().iter().filter(|visit| visit.path == "/ping").count(), 3);
    Ok(())
}

#[tokio::test]
async fn a_failed_call_that_has_led_to_another_page_is_a_step() -> Result<()> {
    let site = Site::answering(|visit| {
        Html(match visit.path.as_str() {
            "/" => "<title>Berth</title><button onclick=\"location = '/term'\">Term</button>",
            _ => "<title>Term</title><button onclick=\"fetch('/extended'); outerHTML = 'Extended'\">Extend</button>",
        })
    })?;
    let model = Model::scripted(|request| match request.step() {
        0 => Answer::call("select", json!({"ref": request.find_ref("button", "Term"), "option": "A year"})),
        1 => Answer::call("observe", json!({})),
        2 => click(request, "button", "Extend"),
        _ => Answer::done("Extended."),
    })?;
    let gannet = Gannet::new()?.model(&model, Provider::Anthropic);
    let recording = ["run", "Extend my berth", "--url", &site.url("/"), "--save", FILE];
    gannet.run_in(Kind::Chromium, &[&site], &recording).await?.success()?;
    assert!(model.requests()[1].text().contains("not a list"));

    gannet.without_variables().run_in(Kind::Chromium, &[&site], &["replay", FILE]).await?.success()?;
    assert_eq!(site.visits().iter().filter(|visit| visit.path == "/extended").count(), 2);
    Ok(())
}

#[tokio::test]
async fn a_slip_is_named_before_a_browser_starts() -> Result<()> {
    let gannet = Gannet::new()?.env("GANNET_CHROMIUM", "absent");
    fs::write(gannet.home().join(FILE), include_str!("../../../../wasm-core/protocol/src/routine/format-1.json"))?;
    for (arguments, cause) in [
        (&["replay", "none.json"][..], "cannot read none.json"),
        (&["replay", FILE, "--set", "amont=3"], "no input \"amont\""),
        (&["replay", FILE, "--rows", FILE], "no input"),
        (&["run", "Pay", "--save", "none/pay.json"], "there is no folder none"),
        (&["routines", "schedule", "x", "--at", "25:00"], "such as 9:30"),
    ] {
        let ran = gannet.run(arguments).await?;
        assert!(ran.code != Some(0) && ran.stderr.contains(cause), "{ran:?}");
    }
    Ok(())
}
