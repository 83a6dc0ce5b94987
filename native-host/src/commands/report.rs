//! What a run has done and spent, gathered from its records.

use std::sync::Arc;

use anyhow::Result;
use gannet_llm::Usage;
use gannet_markup::csv;
use gannet_page::records::Table;
use gannet_protocol::{
    journal::{Ending, Intent, Limit, Message, Record, Source, Step},
    placeholder,
    routine::{Inputs, Job, Mark, Routine, RowEnd},
};
use serde::Serialize;

use super::{Common, Reported};
use crate::terminal::{self, Progress};

/// How a run went. This is also the output of `--json`.
#[derive(Debug, Default, Serialize)]
pub struct Report {
    pub answer: String,
    pub success: bool,
    /// Why it did not succeed.
    pub error: Option<String>,
    steps: Vec<TakenStep>,
    sources: Vec<Source>,
    /// Requests that the model answered. One answer may hold several steps.
    model_calls: u32,
    usage: Usage,
    /// Null where the model's price is unknown.
    cost_usd: Option<f64>,
    /// Of a routine's run, those that have ended.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    rows: Vec<Row>,
    /// The lists that were gathered for the user.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tables: Vec<Table>,
    #[serde(skip)]
    job: Option<Arc<Job>>,
    /// The routine as the model has mended it.
    #[serde(skip)]
    pub repaired: Option<Routine>,
}

#[derive(Debug, Serialize)]
struct Row {
    /// Counts from 1.
    row: usize,
    inputs: Inputs,
    success: bool,
    /// What the page said last, or where and why the row stopped.
    result: String,
}

#[derive(Debug, Serialize)]
struct TakenStep {
    #[serde(skip)]
    call: String,
    #[serde(flatten)]
    step: Step,
    error: Option<String>,
}

impl Report {
    pub fn add(&mut self, record: Record, progress: &Progress) {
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
                self.tables.extend(outcome.table);
                self.cite(outcome.for_model.sources);
                progress.status("Thinking");
            }
            Record::Briefing(for_model) => self.cite(for_model.sources),
            Record::Message(Message { job: Some(job), .. }) => {
                self.job = Some(job.clone());
                if !job.settled.is_empty() {
                    progress.line(&format!(
                        "Passing over {} rows of the last run. --restart does them again",
                        job.settled.len()
                    ));
                }
                job.settled.iter().for_each(|end| self.add_row(end));
            }
            Record::Mark(Mark::Row(end)) => {
                self.add_row(&end);
                let rows = self.job.as_ref().map_or(0, |job| job.rows.len());
                if rows > 1 {
                    progress.line(&format!(
                        "Row {} of {rows}: {}",
                        end.row + 1,
                        if end.result.is_ok() { "done" } else { "failed" }
                    ));
                }
            }
            Record::Mark(Mark::Repairing(_, stuck)) => progress.line(&format!("The model takes over at {stuck}")),
            Record::Mark(Mark::Repaired(routine)) => self.repaired = Some(*routine),
            _ => {}
        }
    }

    fn add_row(&mut self, RowEnd { row, result }: &RowEnd) {
        let inputs = self.job.iter().flat_map(|job| job.rows.get(*row)).flatten();
        let inputs = inputs.map(|(name, value)| (name.clone(), placeholder::dotted(value))).collect();
        let words = match result {
            Ok(said) => format!("Done. {said}"),
            Err(stuck) if stuck.has_effects => format!("Stopped at {stuck}. Some of it was done, so check the page"),
            Err(stuck) => format!("Stopped at {stuck}"),
        };
        self.rows.push(Row { row: row + 1, inputs, success: result.is_ok(), result: terminal::one_line(&words) });
        self.rows.sort_by_key(|it| it.row);
    }

    /// What a routine has to show, however its run has ended.
    pub fn sum_up_rows(&mut self) {
        self.answer = match (self.job.as_ref().map(|job| job.rows.len()), &self.rows[..]) {
            (None, _) => return,
            (Some(1), [only]) if only.success => only.result.clone(),
            (Some(1), _) => String::new(),
            (_, rows) => rows.iter().map(|it| format!("Row {}: {}\n", it.row, it.result)).collect(),
        };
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

    pub fn end(&mut self, ending: Ending) {
        self.error = match ending {
            Ending::Answered | Ending::PageShown | Ending::Watched { .. } => None,
            Ending::Replayed { done, rows } if done == rows => None,
            Ending::Replayed { rows: 1, .. } => {
                Some(self.rows.last().map(|only| only.result.replacen('S', "s", 1)).unwrap_or_default())
            }
            Ending::Replayed { done, rows } => Some(format!("{done} of {rows} rows are done")),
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

    pub(super) fn print(&self, common: &Common) -> Result<()> {
        if common.json || !self.answer.is_empty() || !self.tables.is_empty() {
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
        let csv = |table: &Table| format!("\n\n{}", csv::plain(table.lines()));
        let text = format!("{}\n{list}", self.answer.trim_end());
        self.tables.iter().fold(text, |text, table| text.trim_end().to_owned() + &csv(table))
    }
}
