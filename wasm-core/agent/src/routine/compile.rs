//! From a finished task's journal to a routine, with what the user allowed it.

use gannet_protocol::{
    journal::{Answer, Card, Ending, Outcome, Record},
    placeholder::{self, HIDDEN},
    routine::{
        Approval, Expect, FORMAT, Grants, HANDOVER, Inputs, Kind, MOST_STEPS, Mark, Routine, RoutineError, Step,
    },
};
use url::Url;

use super::{
    dead_ends, grants,
    inputs::{Naming, entered},
    words,
};
use crate::records::Records;

/// A call that a routine could repeat.
pub struct Taken {
    pub step: Step,
    pub picks: Vec<String>,
    pub views: [u32; 2],
    pub is_idle: bool,
    /// Those that the user allowed for it.
    cards: Vec<Card>,
    /// What the model had been shown since the step before.
    shown: String,
}

const SIGNING_IN: &str = "log in|login|sign in|signin|войти|anmelden|connexion|se connecter|iniciar sesión";
const LONGEST_NAME: usize = 60;

/// The routine of the chat's last task, or of what another program has recorded.
pub fn routine(records: &Records) -> Result<(Routine, Grants), RoutineError> {
    let from = records.task_start();
    let is_recording = matches!(records.since(from).next(), Some(Record::Mark(Mark::Recording(_))));
    let has_succeeded = matches!(
        records.iter().next_back(),
        Some(Record::Ended(Ending::Done { success: true, .. } | Ending::Answered))
    );
    if !has_succeeded && !is_recording {
        return Err(RoutineError::Unfinished);
    }
    let mut taken = taken_since(records, from)?;
    let first_call =
        records.indexed_since(from).find(|(_, it)| matches!(it, Record::Intent(_))).map_or(0, |(index, _)| index);
    let before = records.indexed().rev().filter(|(index, _)| *index < first_call && (is_recording || *index > from));
    let page = before
        .into_iter()
        .find_map(|(_, record)| Url::parse(&record.for_model()?.place.as_ref()?.tabs.last()?.url).ok());
    let opened = || {
        taken
            .extract_if(..taken.len().min(1), |it| it.step.argument("url").is_some())
            .next()?
            .step
            .argument("url")?
            .parse()
            .ok()
    };
    let start = page.or_else(opened).filter(|_| !taken.is_empty()).ok_or(RoutineError::NothingToRepeat)?;

    let request = records.asked_since(from);
    // A secret that was typed as the user wrote it is in the request too.
    let has_open_secret = taken.iter().any(|it| entered(&it.step) == Some(HIDDEN));
    let mut naming = Naming::new(&request);
    let (steps, approvals) = steps_of(taken, &mut naming, &start);
    let kept = if has_open_secret { String::new() } else { request.clone() };
    let name = placeholder::dotted(kept.lines().next().unwrap_or(start.host_str().unwrap_or_default()));
    let request = naming.templated(&kept, &[]);
    let Naming { mut inputs, secrets, .. } = naming;
    secrets.iter().for_each(|secret| drop(inputs.insert(secret.clone(), String::new())));
    let routine = Routine {
        version: FORMAT,
        name: format!("{name:.LONGEST_NAME$}").trim().to_owned(),
        request,
        start,
        inputs,
        secrets,
        steps,
    };
    Ok((routine, Grants { sites: grants::sites_given(records, from), approvals }))
}

/// The routine with its steps from `stuck` on replaced by what the model has done since the record at `from`.
///
/// `unconfirmed` is the stuck step as it should stay, if it was carried out. `None` if the model did not do the rest.
pub fn repaired(
    old: &Routine,
    (stuck, unconfirmed): (usize, Option<Step>),
    (inputs, start): (&Inputs, &Url),
    (records, from): (&Records, usize),
) -> Option<Routine> {
    let taken = taken_since(records, from).ok()?;
    let rest = &old.steps[(stuck + usize::from(unconfirmed.is_some())).min(old.steps.len())..];
    let weight = |steps: &mut dyn Iterator<Item = &Step>| steps.map(|step| step.kind.min(Kind::Acts)).max();
    if weight(&mut taken.iter().map(|it| &it.step)) < weight(&mut rest.iter()) {
        return None;
    }
    let is_redone = |step: &Step| {
        taken.iter().any(|it| {
            it.step.tool == step.tool
                && it.step.on.as_ref().map(|on| &on.locator.name) == step.on.as_ref().map(|on| &on.locator.name)
        })
    };
    let mut steps = old.steps.get(..stuck)?.to_vec();
    steps.extend(unconfirmed.filter(|step| !is_redone(step)));
    let mut naming = Naming::closed("", inputs.clone(), old.secrets.clone());
    steps.extend(steps_of(taken, &mut naming, start).0);
    let is_whole = !steps.is_empty() && naming.secrets == old.secrets;
    is_whole.then(|| Routine { steps, ..old.clone() })
}

/// The step with the effect that it has had with these inputs, if it had another than its own.
pub fn expecting(step: &Step, observed: Option<Expect>, inputs: &Inputs) -> Step {
    let Some(expect) = observed else { return step.clone() };
    let (naming, mut seen) = (Naming::closed("", inputs.clone(), Vec::new()), Step { expect, ..Step::default() });
    seen.edit_texts(&mut |text| *text = naming.templated(text, &[]));
    Step { expect: seen.expect, ..step.clone() }
}

/// What the user allowed for these inputs, as it holds for any.
pub fn approval(Approval { step, card }: &Approval, inputs: &Inputs) -> Option<Approval> {
    let naming = Naming::closed("", inputs.clone(), Vec::new());
    Some(Approval { step: *step, card: grants::reworded(card, &|text| naming.templated_whole(text, &[]))? })
}

fn taken_since(records: &Records, from: usize) -> Result<Vec<Taken>, RoutineError> {
    let (mut taken, mut cards, mut shown, mut subject) = (Vec::<Taken>::new(), Vec::new(), String::new(), "");
    for record in records.since(from) {
        match record {
            Record::Intent(intent) => subject = &intent.step.subject,
            Record::Card(card) => cards.push(card.clone()),
            Record::Answer(Answer::Deny | Answer::Text(_)) => drop(cards.pop()),
            Record::Outcome(Outcome { trace: Some(trace), .. }) => {
                let step = trace.step.clone().ok_or_else(|| RoutineError::NeedsModel(subject.to_owned()))?;
                let (picks, cards, shown) =
                    (trace.picks.clone(), std::mem::take(&mut cards), std::mem::take(&mut shown));
                taken.push(Taken { step, picks, views: trace.views, is_idle: trace.is_idle, cards, shown });
            }
            Record::Outcome(_) => cards.retain(|card| matches!(card, Card::Transfer { .. })),
            _ => {}
        }
        shown.extend(record.for_model().filter(|it| !it.private_to.is_empty()).map(|it| it.text.as_str()));
    }
    let mut taken = dead_ends::drop_from(taken);
    if taken.len() > MOST_STEPS {
        return Err(RoutineError::Malformed(format!("it would have more than {MOST_STEPS} steps")));
    }
    mark_sign_in(&mut taken);
    Ok(taken)
}

fn steps_of(mut taken: Vec<Taken>, naming: &mut Naming, start: &Url) -> (Vec<Step>, Vec<Approval>) {
    let all: Vec<&Step> = taken.iter().map(|it| &it.step).collect();
    taken.iter().for_each(|it| naming.note_picks(&it.picks, &all));
    let copies: Vec<Option<String>> =
        taken.iter().map(|it| entered(&it.step).filter(|_| it.step.tool == "type").map(str::to_owned)).collect();
    taken.iter_mut().for_each(|it| naming.apply(&mut it.step, &it.picks, start));
    for (at, text) in copies.iter().enumerate().filter_map(|(at, text)| Some((at, text.as_ref()?))) {
        // A code or a sum that the model read off a page may be another tomorrow.
        let is_copied = entered(&taken[at].step) == Some(text)
            && text.len() > 2
            && text.contains(|it: char| it.is_ascii_digit() || it == '@');
        let source = taken[..=at]
            .iter()
            .position(|it| words::has(&it.shown, text))
            .filter(|_| is_copied && !copies[..at].contains(&Some(text.clone())));
        source.inspect(|&source| taken[source].step.needs.push(text.clone()));
    }
    let approvals =
        taken.iter().enumerate().flat_map(|(step, it)| it.cards.iter().map(move |card| (step, card, &it.picks)));
    let approvals = approvals
        .filter_map(|(step, card, picks)| {
            Some(Approval { step, card: grants::reworded(card, &|text| naming.templated_whole(text, picks))? })
        })
        .collect();
    (taken.into_iter().map(|it| it.step).collect(), approvals)
}

/// The user is often signed in still, and then those steps have nothing to act on.
fn mark_sign_in(taken: &mut [Taken]) {
    let is_secret = |it: &Taken| {
        entered(&it.step).is_some_and(|text| text == HIDDEN || placeholder::numbers_in(text).next().is_some())
    };
    let says_so = |it: &Taken| {
        it.step.on.as_ref().is_some_and(|on| {
            [&on.locator.name].into_iter().chain(&*on.locator.section).any(|text| words::has_any(text, SIGNING_IN))
        })
    };
    let forms = taken.split_inclusive_mut(|it| it.step.kind != Kind::Edits);
    for form in forms
        .filter(|form| form.iter().any(is_secret) && form.last().is_some_and(|last| says_so(last) || is_secret(last)))
    {
        form.iter_mut().for_each(|it| it.step.optional = true);
    }
    taken.iter_mut().filter(|it| it.step.tool == HANDOVER).for_each(|it| it.step.optional = true);
}
