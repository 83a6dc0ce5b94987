//! `gannet ask` and `gannet run`: one message to the agent, followed to its end.

use std::{pin::pin, time::Duration};

use anyhow::{Result, bail, ensure};
use clap::Args;
use futures::{
    FutureExt,
    future::{Fuse, FusedFuture},
};
use gannet_llm::{Delta, Usage};
use gannet_protocol::{
    journal::{ChatId, Ending, Intent, Limit, Mode, Record, Source, Step},
    link::{Command, Draft, Event, Response},
};
use serde::Serialize;
use url::Url;

use super::{
    Common, Reported,
    session::{self, BrowserOptions, Overlay},
    unless_interrupted, web_address,
};
use crate::{
    browser::Browser,
    relay::{Engine, Events},
    terminal::{self, Progress},
};

#[derive(Args)]
pub struct Options {
    /// The page to start on, opened in the browser with the profile's logins
    #[arg(long, value_parser = web_address)]
    url: Option<Url>,
    #[command(flatten)]
    browser: BrowserOptions,
}

/// How a run went. This is also the output of `--json`.
#[derive(Debug, Default, Serialize)]
struct Report {
    answer: String,
    success: bool,
    /// Why it did not succeed.
    error: Option<String>,
    steps: Vec<TakenStep>,
    sources: Vec<Source>,
    /// Requests that the model answered. One answer may hold several steps.
    model_calls: u32,
    usage: Usage,
    /// Null where the model's price is unknown.
    cost_usd: Option<f64>,
}

#[derive(Debug, Serialize)]
struct TakenStep {
    #[serde(skip)]
    call: String,
    #[serde(flatten)]
    step: Step,
    error: Option<String>,
}

struct Run {
    engine: Engine,
    events: Events,
    chat: ChatId,
    report: Report,
}

pub(super) async fn run(mode: Mode, text: String, options: Options, common: &Common) -> Result<()> {
    let overlay = Overlay::load(common, options.browser.yes)?;
    let launch = options.browser.launch()?;
    let progress = Progress::start(&format!("Starting {}", launch.family));
    let browser = unless_interrupted(async { Ok(Browser::open(&launch).await?) }).await?;

    let draft = Draft { mode, text, ..Draft::default() };
    let report = converse(&browser, &overlay, draft, options.url, &progress).await;
    drop(progress);
    let result = report.and_then(|report| report.print(common));
    session::release(browser).await;
    result
}

async fn converse(
    browser: &Browser,
    overlay: &Overlay,
    draft: Draft,
    url: Option<Url>,
    progress: &Progress,
) -> Result<Report> {
    let mut run = unless_interrupted(Run::start(browser, overlay, draft, url, progress)).await?;
    if let Err(error) = unless_interrupted(run.follow(progress)).await {
        // The journal should say that the run was stopped, not that it was cut off.
        let stop = async {
            run.engine.call(Command::Stop(run.chat.clone())).await?;
            run.follow(progress).await
        };
        tokio::time::timeout(Duration::from_secs(2), stop).await.ok();
        if !run.report.success {
            run.report.answer.clear();
            run.report.error = Some(error.to_string());
        }
    }
    Ok(run.report)
}

impl Run {
    async fn start(
        browser: &Browser,
        overlay: &Overlay,
        mut draft: Draft,
        url: Option<Url>,
        progress: &Progress,
    ) -> Result<Self> {
        let (engine, events) = browser.socket().connect().await?;
        ensure!(
            overlay.apply(&engine).await?.connection().is_some(),
            "no model is set up. Set LLM_PROVIDER and LLM_API_KEY in the environment or in .env, \
             or run `gannet open` and add one under Models"
        );
        if let Some(url) = url {
            progress.status(&format!("Opening {url}"));
            let Response::Tabs(tabs) = engine.call(Command::OpenTab(url.into())).await? else {
                bail!("the extension opened no tab");
            };
            draft.tabs = tabs;
            if draft.mode == Mode::Chat {
                draft.mode = Mode::Read;
            }
        }
        let chat = session::new_chat();
        engine.call(Command::Send { chat: chat.clone(), draft, replacing: None }).await?;
        progress.status("Thinking");
        Ok(Self { engine, events, chat, report: Report::default() })
    }

    async fn follow(&mut self, progress: &Progress) -> Result<()> {
        // The card that the terminal is asking about. It may be answered in the browser first.
        let mut asking = pin!(Fuse::terminated());
        loop {
            let event = tokio::select! {
                event = self.events.recv() => event.ok_or_else(|| self.engine.why_closed())?,
                (card, answer) = &mut asking, if !asking.is_terminated() => {
                    self.engine.call(Command::Answer { chat: self.chat.clone(), card, answer }).await?;
                    continue;
                }
            };
            match event {
                _ if event.chat() != Some(&self.chat) => {}
                Event::Appended { index, entry, .. } => match entry.record {
                    Record::Ended(ending) => {
                        self.report.end(ending);
                        return Ok(());
                    }
                    Record::Card(card) => {
                        progress.pause();
                        asking.set(async move { (index, terminal::ask(&card).await) }.fuse());
                    }
                    Record::Answer(_) => {
                        asking.set(Fuse::terminated());
                        progress.resume();
                    }
                    record => self.report.add(record, progress),
                },
                Event::Streamed { delta: Delta::Retrying { cause, wait_ms, .. }, .. } => {
                    progress.line(&format!("Trying again in {} s: {cause}", wait_ms.div_ceil(1000)));
                }
                Event::Streamed { delta: Delta::Text(_), .. } => progress.status("Writing"),
                Event::Waiting { progress: waiting, .. } => progress.status(&waiting.to_string()),
                _ => {}
            }
        }
    }
}

impl Report {
    fn add(&mut self, record: Record, progress: &Progress) {
        match record {
            Record::Reply { reply, .. } => {
                self.spend(reply.usage, reply.cost);
                self.answer = reply.text;
            }
            Record::Intent(Intent { call, step, .. }) => {
                let Step { tool, subject, detail } = &step;
                let separator = if subject.is_empty() || detail.is_empty() { "" } else { ":" };
                progress.line(&format!("{}. {tool} {subject}{separator} {detail}", self.steps.len() + 1));
                progress.status("Working");
                self.steps.push(TakenStep { call, step, error: None });
            }
            Record::Outcome(outcome) => {
                if let Some(error) = &outcome.error {
                    progress.line(&format!("Failed: {error}"));
                }
                if let Some(step) = self.steps.iter_mut().rfind(|step| step.call == outcome.call) {
                    step.error = outcome.error;
                }
                if let Some(spent) = outcome.spent {
                    self.spend(spent.usage, spent.cost);
                }
                self.cite(outcome.for_model.sources);
                progress.status("Thinking");
            }
            Record::Briefing(for_model) => self.cite(for_model.sources),
            _ => {}
        }
    }

    fn spend(&mut self, usage: Usage, cost: Option<f64>) {
        self.model_calls += 1;
        let Usage { input, cache_read, cache_write, output } = &mut self.usage;
        let more = [usage.input, usage.cache_read, usage.cache_write, usage.output];
        for (total, more) in [input, cache_read, cache_write, output].into_iter().zip(more) {
            *total = total.saturating_add(more);
        }
        self.cost_usd = cost.map(|cost| cost + self.cost_usd.unwrap_or_default()).or(self.cost_usd);
    }

    fn cite(&mut self, sources: Vec<Source>) {
        self.sources.extend(sources);
        self.sources.sort_by_key(|source| source.number);
        self.sources.dedup_by_key(|source| source.number);
    }

    fn end(&mut self, ending: Ending) {
        self.error = match ending {
            Ending::Answered | Ending::PageShown => None,
            Ending::Done { answer, success } => {
                if !answer.trim().is_empty() {
                    self.answer = answer;
                }
                (!success).then(|| "the model could not finish the task".to_owned())
            }
            Ending::OutOfBudget { limit, found } => {
                self.answer = found;
                Some(match limit {
                    Limit::Steps(steps) => format!("stopped unfinished at the limit of {steps} steps. Raise MAX_STEPS"),
                    Limit::Cost(cost) => format!("stopped unfinished at the limit of ${cost:.2}. Raise MAX_COST_USD"),
                    Limit::AssumedCost(cost) => format!(
                        "stopped unfinished at the limit of ${cost:.2}, counted at a dear model's price since this one's is unknown. Raise MAX_COST_USD"
                    ),
                })
            }
            Ending::CutOff => Some("the answer was cut off at the model's limit. Ask for less at once".to_owned()),
            Ending::Refused => Some("the model refused. Reword the request, or choose another model".to_owned()),
            Ending::Paused | Ending::Stopped => Some("stopped".to_owned()),
            Ending::Failed(problem) => {
                self.answer.clear();
                Some(problem.to_string())
            }
        };
        self.success = self.error.is_none();
    }

    fn print(&self, common: &Common) -> Result<()> {
        if common.json || !self.answer.is_empty() {
            common.print(&self.with_sources(), self)?;
        }
        let Some(error) = &self.error else { return Ok(()) };
        terminal::note(&format!("error: {error}"));
        Err(Reported.into())
    }

    /// A terminal has no links, so the addresses that the answer cites follow it.
    fn with_sources(&self) -> String {
        let cited = self.sources.iter().filter(|source| self.answer.contains(&format!("[{}]", source.number)));
        let list: String = cited.map(|Source { number, url, .. }| format!("\n[{number}]: {url}")).collect();
        format!("{}\n{list}", self.answer.trim_end())
    }
}
