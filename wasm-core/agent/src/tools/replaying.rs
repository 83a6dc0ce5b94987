//! One step of a routine: waits for its element, makes its call under the policy, and waits for its effect.

use std::time::Duration;

use gannet_llm::ToolCall;
use gannet_page::Ref;
use gannet_protocol::{
    journal::{Card, Outcome, Record},
    placeholder,
    problem::{Problem, StoreError},
    routine::{Expect, HANDOVER, Kind, Mark, Step, Why},
    tab::TabError,
};
use serde_json::{Map, Value, json};

use super::{ToolError, Tools, observing::Observation};
use crate::{
    policy::Refusal,
    routine::{
        aim,
        banner::{self, Obstacle},
        effect, words,
    },
    world::{Action, Reaction, Tabs, World},
};

/// For an element or an effect that comes late, beyond all that the page is known to be loading.
const PATIENCE_MS: u64 = 10_000;
/// For a twin to go, a dialog to close by itself, or a view that is another record's.
const SHORT_PATIENCE_MS: u64 = 2000;
const MOST_LOOKS: usize = 200;
const MOST_BANNERS: usize = 3;

/// A step with its inputs filled in, and its place in the job.
pub struct Turn<'r> {
    pub step: &'r Step,
    /// The next one that is not optional.
    pub next: Option<&'r Step>,
    pub mark: Mark,
    pub approvals: Vec<Card>,
    /// The inputs are not those that were recorded.
    pub is_loose: bool,
}

pub struct Stop {
    pub why: Why,
    pub has_acted: bool,
    /// The effect that the step has had instead.
    pub observed: Option<Expect>,
}

/// What the page has said in answer.
pub type Stepped = Result<String, Stop>;

impl<W: World> Tools<W> {
    pub async fn replay_step(&self, turn: Turn<'_>) -> Result<Stepped, StoreError> {
        self.replaying.set(true);
        let stepped = Box::pin(self.take_turn(&turn)).await;
        self.replaying.set(false);
        stepped
    }

    /// For a step that a run was cut short at: whether the page shows its effect.
    pub async fn confirm_step(&self, step: &Step) -> Stepped {
        self.look_again().await.map_err(|why| Stop::after(why, None))?;
        let Expect { says, view, state, gone, .. } = &step.expect;
        let is_telling = !says.is_empty() || !view.is_empty() || state.is_some() || *gone;
        // With no earlier page to compare, a form that was never sent would pass for the view that follows it.
        let has_stayed = !view.is_empty() && step.kind >= Kind::Acts && self.elements_of(step).is_ok();
        let checked = self.check(step, None, None, false).ok().filter(|_| is_telling && !has_stayed);
        checked.ok_or(Stop::after(Why::Interrupted, None))
    }

    /// A page may quote a secret in its complaint.
    pub fn without_secrets(&self, mut stop: Stop) -> Stop {
        let hidden = |text: &str| self.chat.secrets().hidden_in(text);
        if let Why::Complaint(text) | Why::Failed(text) = &mut stop.why {
            *text = hidden(text);
        }
        let is_clean =
            |seen: &Expect| seen.says.iter().chain(&seen.view).chain(&seen.dialog).all(|it| hidden(it) == *it);
        Stop { observed: stop.observed.filter(is_clean), ..stop }
    }

    /// Makes a call of the routine's own.
    pub async fn replay_call(&self, tool: &str, arguments: Value) -> Result<Outcome, StoreError> {
        let made = ToolCall { id: format!("step_{:x}", self.world.random()), name: tool.to_owned(), arguments };
        let was_replaying = self.replaying.replace(true);
        self.batch.borrow_mut().begin_unshown(self.is_seen_fresh());
        let outcome = Box::pin(self.perform(&made, self.understand(&made))).await;
        self.replaying.set(was_replaying);
        if !self.is_hurried.get() {
            self.chat.flush().await?;
        }
        outcome
    }

    pub async fn replay_at_pace(&self, is_hurried: bool, tool: &str, arguments: Value) -> Result<Outcome, StoreError> {
        let tab = self.task.borrow().tab_ids().pop();
        let hurry = |is_hurried| {
            self.is_hurried.set(is_hurried);
            tab.inspect(|&tab| self.world.tabs().hurry(tab, is_hurried));
        };
        hurry(is_hurried);
        let outcome = self.replay_call(tool, arguments).await;
        hurry(false);
        outcome
    }

    async fn take_turn(&self, turn: &Turn<'_>) -> Result<Stepped, StoreError> {
        let step = turn.step;
        for _ in 0..MOST_BANNERS {
            let elements = match self.await_elements(turn).await? {
                Ok(Some(elements)) => elements,
                Ok(None) => return Ok(Ok(String::new())),
                Err(why) => return Ok(Err(Stop::before(why))),
            };
            if step.argument("text").is_some_and(|text| self.is_missing_secret(text)) {
                return Box::pin(self.hand_over_for(turn)).await;
            }
            let (before, downloads) = (self.task.borrow().seen.clone(), self.task.borrow().downloads.len());
            self.chat.push(Record::Mark(turn.mark.clone()));
            self.gate.hold(turn.approvals.clone());
            let outcome = self.replay_at_pace(turn.may_hurry(), &step.tool, self.arguments(step, elements)).await?;
            self.gate.hold(Vec::new());
            match (&outcome.problem, &outcome.error) {
                (Some(Problem::Tab(TabError::Covered { cover })), _)
                    if self.put_banner_away(Obstacle::Cover(cover)).await? => {}
                (Some(Problem::Tab(TabError::Stale)), _) if step.tool == "click" || step.kind <= Kind::Edits => {
                    self.task.borrow_mut().seen = None
                }
                (_, Some(error)) => return Ok(Err(self.stop_at(&outcome, error))),
                (_, None) => return self.await_effect(turn, before.as_ref(), elements[0], downloads).await,
            }
        }
        Ok(Err(Stop::before(Why::Failed("something keeps getting in its way".to_owned()))))
    }

    /// `None` if the step need not be done.
    async fn await_elements(
        &self,
        Turn { step, next, .. }: &Turn<'_>,
    ) -> Result<Result<Option<[Option<Ref>; 2]>, Why>, StoreError> {
        if self.task.borrow().has_dialog {
            let is_unexpected = step.tool != "dialog";
            return Ok(if is_unexpected {
                Err(Why::Failed("the page has opened a dialog".to_owned()))
            } else {
                Ok(Some([None; 2]))
            });
        }
        let (started, mut why, mut banners) = (self.world.now(), Why::Missing, 0);
        for look in 0..MOST_LOOKS {
            let looked = match look {
                0 if self.is_seen_fresh() || (step.on.is_none() && step.needs.is_empty() && !step.optional) => Ok(()),
                0 => self.look_again().await,
                _ => self.await_change(look).await,
            };
            if let Err(why) = looked {
                return Ok(Err(why));
            }
            let (found, waited) = (self.elements_of(step), self.world.now().saturating_sub(started));
            let is_next_there = || next.is_some_and(|next| next.on.is_some() && self.elements_of(next).is_ok());
            let is_needless = step.optional
                && (found.is_err() || step.tool == HANDOVER)
                && (is_next_there() || (next.is_none() && step.kind == Kind::Moves));
            let is_in_dialog = step.on.as_ref().is_some_and(|on| aim::is_in_dialog(&on.locator));
            let is_covered = self.task.borrow().seen.as_ref().is_some_and(|seen| seen.snapshot.has_modal())
                && step.on.is_some()
                && (!is_in_dialog || (found.is_err() && waited > SHORT_PATIENCE_MS));
            let obstacle =
                if waited > SHORT_PATIENCE_MS && !is_in_dialog { Obstacle::Dialog } else { Obstacle::Unknown };
            if is_needless {
                return Ok(Ok(None));
            } else if is_covered && banners < MOST_BANNERS && self.put_banner_away(obstacle).await? {
                banners += 1;
                continue;
            }
            why = match found {
                Ok(elements) => return Ok(Ok(Some(elements).filter(|_| !self.is_so_already(step, elements[0])))),
                Err(why) => why,
            };
            if waited > if why == Why::Ambiguous { SHORT_PATIENCE_MS } else { PATIENCE_MS } {
                break;
            }
        }
        Ok(Err(why))
    }

    async fn await_effect(
        &self,
        turn: &Turn<'_>,
        before: Option<&Observation>,
        element: Option<Ref>,
        downloads: usize,
    ) -> Result<Stepped, StoreError> {
        let (step, started, mut why) = (turn.step, self.world.now(), Why::NoEffect);
        for look in 1..MOST_LOOKS {
            let (asked, waited) = (self.effect_if_dialog(step).await, self.world.now().saturating_sub(started));
            let has_file = !step.expect.download || self.task.borrow().downloads.len() > downloads;
            why = match (asked, &step.expect.dialog) {
                (Some(asked), Some(expected)) if effect::asks_alike(&asked, expected, turn.is_loose) => {
                    return Ok(Ok(String::new()));
                }
                (Some(asked), _) => {
                    return Ok(Err(Stop::after(
                        Why::Complaint(asked.clone()),
                        Some(Expect { dialog: Some(asked), ..Expect::default() }),
                    )));
                }
                (None, None) if has_file => match self.check(step, before, element, turn.is_loose) {
                    Ok(said) => return Ok(Ok(said)),
                    // Another record's page may share no words with the recorded one. The next step has its own check.
                    Err(Why::NoEffect)
                        if turn.is_loose
                            && turn.next.is_some()
                            && step.kind == Kind::Moves
                            && waited > SHORT_PATIENCE_MS
                            && self.has_changed_since(before) =>
                    {
                        return Ok(Ok(String::new()));
                    }
                    Err(why) => why,
                },
                (None, _) => Why::NoEffect,
            };
            if waited > PATIENCE_MS || (why != Why::NoEffect && waited > SHORT_PATIENCE_MS) {
                break;
            }
            let is_behind_banner = self.task.borrow().seen.as_ref().is_some_and(|seen| seen.snapshot.has_modal())
                && self.put_banner_away(Obstacle::Unknown).await?;
            if let Some(Err(why)) = if is_behind_banner { None } else { Some(self.await_change(look).await) } {
                return Ok(Err(Stop::after(why, None)));
            }
        }
        let observed = self.effect_of(step, before, element, &[]).await;
        Ok(Err(Stop::after(why.clone(), Some(observed).filter(|_| why == Why::NoEffect))))
    }

    fn check(
        &self,
        step: &Step,
        before: Option<&Observation>,
        element: Option<Ref>,
        is_loose: bool,
    ) -> Result<String, Why> {
        let Some(after) = self.task.borrow().seen.clone() else {
            // The step has closed the last tab, or led to what cannot be captured.
            return if step.expect == Expect::default() { Ok(String::new()) } else { Err(Why::NoEffect) };
        };
        let change = self.change(step, before.map(|it| &*it.snapshot), &after.snapshot, element);
        change.check(&step.expect, is_loose).map(|()| self.chat.secrets().hidden_in(&change.message()))
    }

    fn has_changed_since(&self, before: Option<&Observation>) -> bool {
        let digest = |seen: &Observation| effect::digest(&seen.snapshot);
        self.task.borrow().seen.as_ref().map(digest) != before.map(digest)
    }

    async fn effect_if_dialog(&self, step: &Step) -> Option<String> {
        let has_dialog = self.task.borrow().has_dialog;
        if has_dialog { self.effect_of(step, None, None, &[]).await.dialog } else { None }
    }

    fn elements_of(&self, step: &Step) -> Result<[Option<Ref>; 2], Why> {
        let task = self.task.borrow();
        let is_shown = |text: &&String| {
            task.seen.as_ref().is_some_and(|seen| {
                seen.snapshot.outline().any(|line| words::has(line.name, text) || words::has(line.text, text))
            })
        };
        let present = task.refs.present();
        let [on, to] =
            [&step.on, &step.to].map(|target| target.as_ref().map(|it| aim::find(it, step.kind, &present)).transpose());
        let elements = [on?, to?];
        step.needs.iter().find(|text| !is_shown(text)).map_or(Ok(elements), |text| Err(Why::Outdated(text.clone())))
    }

    /// A click on a box that is ticked already would untick it.
    fn is_so_already(&self, step: &Step, element: Option<Ref>) -> bool {
        let state = step.expect.state.as_deref().filter(|state| !state.ends_with("selected"));
        state
            .zip(self.task.borrow().seen.as_ref())
            .is_some_and(|(state, seen)| effect::is_in_state(&seen.snapshot, element, state))
    }

    fn arguments(&self, step: &Step, [on, to]: [Option<Ref>; 2]) -> Value {
        let mut arguments: Map<String, Value> = step.arguments.clone();
        arguments.extend(
            [("ref", on), ("to", to)].into_iter().filter_map(|(name, element)| Some((name.into(), json!(element?)))),
        );
        if let Some(id) = arguments.get_mut("id") {
            *id = self.task.borrow().tab_numbered(id.as_u64().unwrap_or_default() as usize).unwrap_or(0).into();
        }
        // A page that has renamed its "Pay" button is asked about all the same.
        arguments.insert("consequential".into(), (step.kind == Kind::Commits).into());
        arguments.into()
    }

    async fn put_banner_away(&self, obstacle: Obstacle<'_>) -> Result<bool, StoreError> {
        // It may have come since the last look.
        if matches!(obstacle, Obstacle::Cover(_)) && self.look_again().await.is_err() {
            return Ok(false);
        }
        let way = self.task.borrow().seen.as_ref().and_then(|seen| banner::way_past(&seen.snapshot, obstacle));
        let Some(control) = way else { return Ok(false) };
        Ok(self.replay_call("click", json!({"ref": control})).await?.error.is_none())
    }

    fn is_missing_secret(&self, text: &str) -> bool {
        placeholder::numbers_in(text).next().is_some() && self.chat.secrets().given(text).is_none()
    }

    async fn hand_over_for(&self, turn: &Turn<'_>) -> Result<Stepped, StoreError> {
        let step = turn.step;
        let field = step.on.as_ref().map_or("", |on| &on.locator.name);
        let request = format!("Fill in \"{field}\". A routine does not store it.");
        if self.replay_call(HANDOVER, json!({"question": request, "handover": true})).await?.error.is_some() {
            return Ok(Err(Stop::before(Why::NoSecret(field.to_owned()))));
        }
        if !step.arguments.contains_key("submit") || self.elements_of(step).is_err() {
            return Ok(Ok(String::new()));
        }
        let enter =
            Step { tool: "press".into(), arguments: Map::from_iter([("key".into(), "Enter".into())]), ..step.clone() };
        let (mark, approvals) = (turn.mark.clone(), turn.approvals.clone());
        self.take_turn(&Turn { step: &enter, mark, approvals, ..*turn }).await
    }

    fn stop_at(&self, outcome: &Outcome, error: &str) -> Stop {
        let is_untouched = matches!(outcome.problem, Some(Problem::Tab(TabError::Covered { .. } | TabError::Stale)));
        let why = if self.gate.was_denied() { Why::Denied } else { Why::Failed(error.to_owned()) };
        Stop { why, has_acted: self.has_acted.get() && !is_untouched, observed: None }
    }

    /// Whether the last capture is so recent that the page need not be captured again.
    pub(super) fn is_seen_fresh(&self) -> bool {
        const FRESH_MS: u64 = 150;
        self.task.borrow().seen.as_ref().is_some_and(|seen| self.world.now().saturating_sub(seen.at) < FRESH_MS)
    }

    async fn look_again(&self) -> Result<(), Why> {
        let seen = Box::pin(self.capture()).await.map_err(why_of)?;
        self.task.borrow_mut().seen = Some(seen);
        Ok(())
    }

    /// The first looks come quickly, since an animation changes the page without a sign.
    async fn await_change(&self, look: usize) -> Result<(), Why> {
        let patience = Duration::from_millis(15 << look.min(6));
        let tab = self.current_tab().await.map_err(why_of)?;
        let waited = Box::pin(self.world.tabs().act(tab.id, &Action::AwaitChange(patience))).await;
        match waited.map_err(|error| why_of(error.into()))? {
            reaction if reaction != Reaction::default() || self.is_leaving() => {
                Box::pin(self.report(reaction)).await.map(drop).map_err(why_of)
            }
            _ => self.look_again().await,
        }
    }
}

impl Turn<'_> {
    /// Its own effect will tell when it is done, and the next step waits for its own element.
    fn may_hurry(&self) -> bool {
        let Expect { state, holds, says, view, .. } = &self.step.expect;
        let is_telling = state.is_some() || *holds || !says.is_empty() || !view.is_empty();
        is_telling
            && self.step.kind < Kind::Commits
            && self.next.is_some_and(|next| next.on.is_some() || next.tool == "wait")
    }
}

impl Stop {
    fn before(why: Why) -> Self {
        Self { why, has_acted: false, observed: None }
    }

    fn after(why: Why, observed: Option<Expect>) -> Self {
        Self { why, has_acted: true, observed }
    }
}

fn why_of(error: ToolError) -> Why {
    match error {
        ToolError::Strayed { why: Refusal::Denied, .. } => Why::Denied,
        other => Why::Failed(other.to_string()),
    }
}
