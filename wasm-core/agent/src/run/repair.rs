//! The model takes over a routine at the step that has failed. What it then does becomes the rest of the routine.

use gannet_protocol::{
    journal::{Ending, ModelInput, Outcome, Record},
    problem::Problem,
    routine::{Chore, Expect, Mark, Saved, Step, Stuck, Why, template},
};

use super::{
    Run,
    replay::{RowResult, Script},
};
use crate::{
    context::instructions::PLACEHOLDERS,
    library::Library,
    routine::{compile, grants, receipt},
    world::World,
};

impl<W: World> Run<W> {
    /// `observed` is the effect that the step has had in place of its own.
    pub(super) async fn repair(
        &self,
        script: &mut Script<'_>,
        row: usize,
        stuck: Stuck,
        observed: Option<Expect>,
    ) -> Result<RowResult, Problem> {
        let from = self.chat.entries().len();
        self.chat.push(Record::Mark(Mark::Repairing(row, stuck.clone())));
        self.chat
            .push(Record::Briefing(ModelInput { text: self.briefing(script, row, &stuck), ..ModelInput::default() }));
        self.finish_repair(script, row, (from, stuck), observed).await
    }

    pub(super) async fn finish_repair(
        &self,
        script: &mut Script<'_>,
        row: usize,
        (from, stuck): (usize, Stuck),
        observed: Option<Expect>,
    ) -> Result<RowResult, Problem> {
        let (steps, at) = (script.steps_for(row), stuck.step.unwrap_or_default());
        let (done, rest) = steps.split_at(at.min(steps.len()));
        self.tools.forget_shown();
        Box::pin(self.show_current_tab()).await;
        let undone = rest.get(usize::from(stuck.has_acted)..).unwrap_or_default();
        self.tools.forbid_repeats(done.to_vec(), rest.first().filter(|_| stuck.has_acted).cloned(), undone);
        let ending = Box::pin(self.converse()).await.unwrap_or_else(Ending::Failed);
        self.tools.allow_repeats();
        let has_acted = self.chat.read(|records| {
            records.since(from).any(|it| matches!(it, Record::Outcome(outcome) if outcome.trace.is_some()))
        });
        let failed = |words: String| {
            let why = Why::Failed(format!("{}. The model did not get past that: {words}", stuck.why));
            Ok(Ok(Err(Stuck { why, has_effects: stuck.has_effects || has_acted, ..stuck.clone() })))
        };
        let answer = match ending {
            Ending::Done { answer, success: true } => answer,
            Ending::Done { answer, .. } => return failed(answer),
            Ending::Failed(problem) => return failed(problem.to_string()),
            Ending::Paused | Ending::Stopped | Ending::OutOfBudget { .. } => return Ok(Err(ending)),
            _ => return failed("it ended without saying that it was done".to_owned()),
        };
        if let Some(last) = receipt::awaited(undone)
            && !self.has_receipt(last, from).await
        {
            return failed(format!("it took the task for done, but the page has not said \"{}\"", last.expect.says[0]));
        }
        self.mend(script, row, (from, &stuck), observed).await?;
        Ok(Ok(Ok(answer)))
    }

    /// It may have come with one of the model's steps, or only since.
    async fn has_receipt(&self, recorded: &Step, from: usize) -> bool {
        let has_brought_it = |record: &Record| match record {
            Record::Outcome(Outcome { trace: Some(trace), .. }) => {
                trace.step.as_ref().is_some_and(|taken| receipt::was_given(taken, recorded))
            }
            _ => false,
        };
        self.chat.read(|records| records.since(from).any(has_brought_it))
            || Box::pin(self.tools.confirm_step(recorded)).await.is_ok()
    }

    async fn mend(
        &self,
        script: &mut Script<'_>,
        row: usize,
        (from, stuck): (usize, &Stuck),
        observed: Option<Expect>,
    ) -> Result<(), Problem> {
        let (at, inputs) = (stuck.step.unwrap_or_default(), script.inputs_for(row));
        let as_it_went = |step: &Step| compile::expecting(step, observed.clone(), &inputs);
        let unconfirmed = script.routine.steps.get(at).filter(|_| stuck.has_acted).map(as_it_went);
        let repaired = self.chat.read(|records| {
            compile::repaired(&script.routine, (at, unconfirmed), (&inputs, &script.job.start), (records, from))
        });
        let Some(routine) = repaired else { return Ok(()) };
        // What the user has allowed the model was for this once.
        let grants = grants::carried_over(&script.grants, &script.routine, &routine);
        if let Some(id) = &script.stored {
            // The user may have edited or removed it meanwhile.
            let mend = |saved: &mut Saved| {
                if saved.routine() == Some(&script.routine) {
                    saved.chore = Chore::Routine(routine.clone(), grants.clone());
                }
            };
            Library(&*self.world).update(id, mend).await.ok();
        }
        self.chat.append(Record::Mark(Mark::Repaired(Box::new(routine.clone())))).await?;
        (script.routine, script.grants) = (routine, grants);
        Ok(())
    }

    fn briefing(&self, script: &Script, row: usize, stuck: &Stuck) -> String {
        let (steps, at, inputs) = (script.steps_for(row), stuck.step.unwrap_or_default(), script.inputs_for(row));
        let state = |index: usize| match index.cmp(&at) {
            std::cmp::Ordering::Less => "done".to_owned(),
            std::cmp::Ordering::Equal => format!("FAILED, since {}", stuck.why),
            std::cmp::Ordering::Greater => "not done".to_owned(),
        };
        let line = |(index, step): (usize, &Step)| {
            let answer = step.expect.says.first().map(|text| format!(", which the page answers with \"{text}\""));
            format!("{}. {} {}{} ({})", index + 1, step.tool, step.subject(), answer.unwrap_or_default(), state(index))
        };
        let listed = self.tools.fence().block(&steps.iter().enumerate().map(line).collect::<Vec<_>>().join("\n"));
        let values = inputs.iter().map(|(name, value)| format!("{name} = {value}\n")).collect::<String>();
        let caution = if stuck.has_acted {
            " The failed step was carried out and may have taken effect, so check that, and never repeat it."
        } else {
            ""
        };
        format!(
            "{}\n{values}\n[A saved routine was doing that task with these values, and has stopped. Its steps:]\n{listed}\n\
            [Finish the task from here, for these values only. Do not redo what is done.{caution}]{}",
            template::fill(&script.routine.request, &inputs),
            if script.routine.secrets.is_empty() { "" } else { PLACEHOLDERS },
        )
    }
}
