//! Runs a routine for each row of its job, and goes on from wherever the journal says that it was cut short.

use std::time::Duration;

use gannet_llm::Transport;
use gannet_protocol::{
    journal::{Ending, Record},
    placeholder,
    problem::Problem,
    routine::{
        Caller, Grants, Inputs, Job, Kind, LastResult, LastRun, Mark, Routine, RowEnd, Step, Stuck, Why, template,
    },
    tab::TabError,
};
use serde_json::json;

use super::Run;
use crate::{
    library::Library,
    routine::{
        aim, grants,
        progress::{Open, Progress},
    },
    tools::{Stop, Turn},
    world::{Tabs, World},
};

/// Past this many in a row, it is not the rows that are at fault.
const MOST_FAILURES: usize = 3;
const WAKING_TRIES: usize = 3;
const WAKING_PAUSE: Duration = Duration::from_secs(10);

/// A job's routine as it now stands.
pub struct Script<'j> {
    pub job: &'j Job,
    pub routine: Routine,
    pub grants: Grants,
    /// Its id, if it is in the library.
    pub stored: Option<String>,
}

/// How a row's turn ends, unless the whole run does.
pub type RowResult = Result<Result<String, Stuck>, Ending>;

impl<W: World> Run<W> {
    pub(super) async fn replay(&self, progress: Progress) -> Result<Ending, Problem> {
        let (job, library) = (&*progress.job, Library(&*self.world));
        let (stored, grants) = library.twin_of(&progress.routine).await?.unzip();
        let grants = grants.filter(|_| job.caller != Caller::Program).unwrap_or_default();
        self.tools.gate.hold_sites(&grants.sites);
        let mut script = Script { job, routine: progress.routine.clone(), grants, stored };
        let has_tab = progress.open.is_some() && self.tools.take_up_tabs_of_job().await;

        let (mut done, mut failures) = (progress.done(), 0);
        // The tab is as the open row has left it, so no other may come first.
        let open_row = progress.open.as_ref().map(|open| open.row);
        for row in open_row.into_iter().chain((0..job.rows.len()).filter(|row| Some(*row) != open_row)) {
            let has_ended = progress.ends.contains_key(&row) && job.rows.len() > 1;
            let open = progress.open.clone().filter(|open| open.row == row && !has_ended);
            let result = match (open, progress.ends.get(&row)) {
                (Some(open), _) if has_tab => self.replay_row(&mut script, row, Some(open)).await?,
                (Some(open), _) if open.has_effects => {
                    Ok(progress.cut_short().map_or(Ok(String::new()), |end| end.result))
                }
                (None, Some(end)) if end.is_settled() => {
                    failures = 0;
                    continue;
                }
                _ => self.replay_row(&mut script, row, None).await?,
            };
            let result = match result {
                Ok(result) => result,
                Err(ending) => return Ok(ending),
            };
            match &result {
                Ok(_) => (done, failures) = (done + 1, 0),
                Err(stuck) => failures += usize::from(!script.is_rows_own(stuck)),
            }
            self.chat.append(Record::Mark(Mark::Row(RowEnd { row, result }))).await?;
            if failures == MOST_FAILURES {
                break;
            }
        }
        let success = done == job.rows.len();
        if let Some(id) = &script.stored {
            let last =
                LastRun { at: self.world.now(), result: LastResult::Replay { chat: self.chat.id.clone(), success } };
            library.update(id, |saved| saved.last = Some(last)).await.ok();
        }
        if success && job.caller == Caller::Schedule {
            self.tools.close_tabs().await;
        }
        Ok(Ending::Replayed { done, rows: job.rows.len() })
    }

    async fn replay_row(&self, script: &mut Script<'_>, row: usize, open: Option<Open>) -> Result<RowResult, Problem> {
        let steps = script.steps_for(row);
        let (mut first, mut has_effects, mut said) = (0, false, String::new());
        match open {
            Some(Open { repair: Some((from, stuck)), .. }) => {
                return self.finish_repair(script, row, (from, stuck), None).await;
            }
            Some(open) => {
                (first, has_effects) = (open.step, open.has_effects);
                if let Some(step) = steps.get(first).filter(|step| open.has_acted && step.kind != Kind::Edits) {
                    match self.tools.confirm_step(step).await {
                        Ok(_) => first += 1,
                        Err(_) if step.kind == Kind::Moves => {}
                        Err(stop) => return self.give_up(script, row, first, stop, has_effects).await,
                    }
                }
            }
            None => {
                if let Err(why) = Box::pin(self.go_to_start(script.job, steps.first())).await? {
                    return Ok(Ok(Err(Stuck {
                        step: None,
                        action: script.job.start.to_string(),
                        why,
                        has_acted: false,
                        has_effects,
                    })));
                }
            }
        }
        let (inputs, is_loose) = (&script.job.rows[row], script.is_loose(row));
        for (index, step) in steps.iter().enumerate().skip(first) {
            if let Some(ending) = self.wish.take() {
                self.chat.push(Record::Mark(Mark::Before { row, step: index }));
                return Ok(Err(ending));
            }
            let (next, mark) = (steps[index + 1..].iter().find(|it| !it.optional), Mark::Step { row, step: index });
            match self
                .tools
                .replay_step(Turn {
                    step,
                    next,
                    mark,
                    approvals: grants::standing(&script.grants, index, inputs),
                    is_loose,
                })
                .await?
            {
                Ok(words) if words.is_empty() => {}
                Ok(words) => said = words,
                Err(stop) => return self.give_up(script, row, index, stop, has_effects).await,
            }
            has_effects |= step.kind >= Kind::Acts && !step.optional;
        }
        Ok(Ok(Ok(said)))
    }

    async fn give_up(
        &self,
        script: &mut Script<'_>,
        row: usize,
        index: usize,
        stop: Stop,
        has_effects: bool,
    ) -> Result<RowResult, Problem> {
        let step = &script.steps_for(row)[index];
        let has_effects = has_effects || (stop.has_acted && step.kind >= Kind::Acts);
        let stop = self.tools.without_secrets(stop);
        let action = placeholder::dotted(format!("{} {}", step.tool, step.subject()).trim());
        let stuck = Stuck { step: Some(index), action, why: stop.why, has_acted: stop.has_acted, has_effects };
        let has_model = self.tools.gate.settings.connection().is_some() && script.job.caller != Caller::Program;
        if has_model && !matches!(stuck.why, Why::Denied | Why::NoSecret(_)) {
            return self.repair(script, row, stuck, stop.observed).await;
        }
        Ok(Ok(Err(stuck)))
    }

    async fn go_to_start(&self, job: &Job, first: Option<&Step>) -> Result<Result<(), Why>, Problem> {
        let is_first = self.tools.begin_row().await;
        if is_first && job.is_start_allowed && job.caller == Caller::User {
            let shown = async { self.tools.start_in(self.world.tabs().show(&job.start).await?).await };
            return Ok(shown
                .await
                .map(|page| self.chat.push(Record::Briefing(page)))
                .map_err(|error| Why::Failed(error.to_string())));
        }
        // An address with a fragment does not load the page that the tab has already.
        let moves =
            [job.start.as_str()].into_iter().chain((!is_first && job.start.fragment().is_some()).then_some("reload"));
        let awaits_element = first.is_some_and(|step| step.on.is_some() && !step.optional);
        for url in moves {
            let navigate = || self.tools.replay_at_pace(awaits_element, "navigate", json!({"url": url}));
            let mut outcome = navigate().await?;
            // A computer that has just woken may have no network yet.
            for _ in 0..if job.caller == Caller::Schedule { WAKING_TRIES } else { 0 } {
                if matches!(outcome.problem, Some(Problem::Tab(TabError::NotLoaded { .. }))) {
                    self.world.transport().pause(WAKING_PAUSE).await;
                    outcome = navigate().await?;
                }
            }
            if let Some(error) = outcome.error {
                return Ok(Err(if self.tools.gate.was_denied() { Why::Denied } else { Why::Failed(error) }));
            }
            if self.tools.has_dialog() {
                self.tools.replay_call("dialog", json!({"accept": true})).await?;
            }
        }
        Ok(Ok(()))
    }
}

impl Script<'_> {
    pub fn steps_for(&self, row: usize) -> Vec<Step> {
        let inputs = self.inputs_for(row);
        let fill = |mut step: Step| {
            // Other inputs lead to another record, which has another number.
            for on in step.on.iter_mut().filter(|on| self.is_loose(row) && on.locator.lead == 0 && !on.picked) {
                on.locator.row = on.locator.row.iter().map(|cell| aim::without_identifier(cell)).collect();
            }
            step.edit_texts(&mut |text| *text = template::fill(text, &inputs));
            let url = step.argument("url").map(|url| template::address(url, &self.job.start, &inputs));
            step.arguments.extend(url.map(|url| ("url".to_owned(), url.into())));
            step
        };
        self.routine.steps.iter().cloned().map(fill).collect()
    }

    /// Whether its inputs are others than were recorded.
    fn is_loose(&self, row: usize) -> bool {
        let Routine { inputs, secrets, .. } = &self.routine;
        self.job.rows[row].iter().any(|(name, value)| !secrets.contains(name) && inputs.get(name) != Some(value))
    }

    /// The page has no record for the row's values, or several, which says nothing about the next row.
    fn is_rows_own(&self, stuck: &Stuck) -> bool {
        let on = stuck.step.and_then(|step| self.routine.steps.get(step)?.on.as_ref());
        matches!(stuck.why, Why::Missing | Why::Ambiguous) && on.is_some_and(|on| on.picked)
    }

    /// A secret that was not given has a placeholder too, which stands for nothing.
    pub fn inputs_for(&self, row: usize) -> Inputs {
        let mut inputs = self.job.rows[row].clone();
        let missing = inputs.iter_mut().filter(|(name, value)| self.routine.secrets.contains(name) && value.is_empty());
        missing.for_each(|(_, value)| *value = placeholder::numbered(0));
        inputs
    }
}
