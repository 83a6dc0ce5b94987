//! Runs MiniWoB++ tasks through the real extension, in one browser.
//!
//! The scripted model knows how each task is worded, and otherwise has only the tools and snapshots that a
//! real one has. Its score therefore tests the tools, and says nothing about any model.

mod agent;
mod replays;
mod site;
mod solvers;

use std::{
    path::PathBuf,
    sync::{Arc, Mutex},
    time::Instant,
};

use agent::Player;
use anyhow::{Context, Result, bail, ensure};
use clap::Parser;
use gannet::{
    browser::{Browser, Family, Launch},
    environment::Environment,
    relay::{Engine, Events},
};
use gannet_protocol::{
    journal::{Mode, Record},
    link::{Command, Draft, Event, Response},
    settings::Settings,
    tab::TabId,
};
use gannet_tests::{Answer, Model, Provider, project};
use replays::Replays;
use serde_json::json;
use site::Tasks;
use solvers::{SOLVERS, Solver};

#[derive(Parser)]
struct Options {
    /// The `html` folder of the Python package `miniwob`
    #[arg(long, default_value = "target/tools/miniwob/miniwob/html")]
    html: PathBuf,
    #[arg(long, default_values = ["chromium", "firefox"])]
    browser: Vec<Family>,
    #[arg(long, default_value_t = 5)]
    seeds: usize,
    /// Use the model that the environment or `.env` names
    #[arg(long)]
    real: bool,
    /// Save each episode that is won as a routine, and replay it with no model
    #[arg(long)]
    replay: bool,
    /// Print what the scripted model did and saw in each episode that failed
    #[arg(long)]
    verbose: bool,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
    /// By default, all that the scripted model knows
    tasks: Vec<String>,
}

struct Bench {
    engine: Engine,
    events: Events,
    tab: Option<TabId>,
    /// The scripted model's part in the episode under way.
    player: Arc<Mutex<Option<Player>>>,
}

#[tokio::main]
async fn main() -> Result<()> {
    let options = Options::parse();
    std::env::set_current_dir(project(""))?;
    for &family in &options.browser {
        let profile = tempfile::tempdir()?;
        let launch = Launch {
            gannet: project("dist/gannet"),
            family,
            headless: true,
            profile: profile.path().into(),
            keeps_logins: false,
            arguments: Vec::new(),
            variables: Vec::new(),
        };
        let browser = Browser::open(&launch).await?;
        let outcome = run_all(&browser, family, &options).await;
        browser.close().await;
        outcome?;
    }
    Ok(())
}

async fn run_all(browser: &Browser, family: Family, options: &Options) -> Result<()> {
    let (engine, events) = browser.socket().connect().await?;
    let mut bench = Bench { engine, events, tab: None, player: Arc::default() };
    let _model = bench.choose_model(options.real).await?;
    let mut replays = Replays::new(browser.socket().connect().await?).await?;
    let known = || SOLVERS.iter().map(|(task, _)| task.to_string()).collect();
    let tasks = if options.tasks.is_empty() { known() } else { options.tasks.clone() };
    let (mut solved, mut episodes) = (0, 0);
    for task in &tasks {
        let solver = SOLVERS.iter().find(|(known, _)| known == task).map(|(_, solver)| *solver);
        ensure!(options.real || solver.is_some(), "the scripted model does not know {task}. Add --real");
        let (start, mut won) = (Instant::now(), 0);
        for seed in 1..=options.seeds {
            let (page, chat) =
                (Tasks::serve(&options.html, task, options.replay.then_some(0))?, format!("{task}-{seed}"));
            let is_won = bench.episode(&chat, &page, seed, solver.filter(|_| !options.real), options.verbose).await?;
            won += usize::from(is_won);
            if is_won && options.replay {
                replays.play(&chat, &page, seed, options.verbose).await?;
            }
            bench.close(chat).await?;
        }
        println!("{family} {task:<28}{won}/{}  {:.1} s", options.seeds, start.elapsed().as_secs_f32());
        solved += usize::from(won == options.seeds);
        episodes += won;
    }
    let (count, all) = (tasks.len(), tasks.len() * options.seeds);
    println!("{family}: {solved} of {count} tasks solved on every seed, {episodes} of {all} episodes");
    if options.replay {
        println!("Replayed: {}\nUnder changes: {}", replays.same, replays.changed);
    }
    Ok(())
}

impl Bench {
    async fn choose_model(&self, is_real: bool) -> Result<Model> {
        let player = self.player.clone();
        let model = Model::scripted(move |request| match player.lock().unwrap().as_mut() {
            Some(player) => player.answer(request),
            None => Answer::error(400, "no episode is under way"),
        })?;
        let mut settings = if is_real { Settings::default() } else { model.settings(Provider::Custom) };
        if is_real {
            Environment::load()?.apply(&mut settings)?;
            settings.connection().context("no model is set up. Set LLM_PROVIDER and LLM_API_KEY in .env")?;
        }
        self.engine.call(Command::Override { settings: Box::new(settings), allow_cards: true }).await?;
        Ok(model)
    }

    /// Whether the page gave its full reward.
    async fn episode(
        &mut self,
        chat: &str,
        page: &Tasks,
        seed: usize,
        solver: Option<Solver>,
        is_verbose: bool,
    ) -> Result<bool> {
        let Response::Tabs(tabs) = self.engine.call(Command::OpenTab(page.url(seed))).await? else {
            bail!("the extension opened no tab");
        };
        self.tab = tabs.first().map(|tab| tab.id);
        let text = page.instruction(seed).await?;
        *self.player.lock().unwrap() = solver.map(|solver| Player::start(solver, &text));
        let draft = Draft { mode: Mode::Task, text, tabs, ..Draft::default() };
        self.engine.call(Command::Send { chat: chat.into(), draft, replacing: None }).await?;
        self.await_end(chat).await?;

        let is_won = page.reward(seed) == Some(1.0);
        if let Some(player) = self.player.lock().unwrap().take().filter(|_| is_verbose && !is_won) {
            eprintln!("{chat}:\n{}", player.transcript);
        }
        Ok(is_won)
    }

    async fn close(&self, chat: String) -> Result<()> {
        let arguments = json!({"action": "close", "id": self.tab});
        Ok(self.engine.call(Command::CallTool { chat, name: "tab".into(), arguments }).await.map(drop)?)
    }

    async fn await_end(&mut self, own: &str) -> Result<()> {
        loop {
            let Event::Appended { chat, entry, .. } = self.events.recv().await.context("the browser has gone")? else {
                continue;
            };
            match entry.record {
                _ if chat != own => {}
                Record::Ended(_) => return Ok(()),
                // Nobody is there to answer a question.
                Record::Card(_) => drop(self.engine.call(Command::Stop(chat)).await?),
                _ => {}
            }
        }
    }
}
