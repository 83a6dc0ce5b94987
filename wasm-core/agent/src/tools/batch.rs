//! The calls of one reply. They run in order for as long as the model knew the page that each is aimed at.

use futures::future::try_join_all;
use gannet_llm::ToolCall;
use gannet_page::Recollection;
use gannet_protocol::{
    call::{Call, Excerpt, Reach, TabCall},
    journal::{Ending, Outcome, Record},
    problem::StoreError,
};

use super::{ToolError, Tools, observing::Observation};
use crate::world::World;

/// Why a call did not run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Halt {
    #[error("not run, because an earlier call of this reply failed. Make it again if it is still needed")]
    Failure,
    #[error("not run, because an earlier call of this reply led to another page. Make it again if it fits that page")]
    NewPage,
    #[error("not run, because an earlier call of this reply opened a dialog. Deal with that first")]
    NewDialog,
    #[error("not run, because the user has answered since. Make it again if it fits their answer")]
    Answer,
    #[error("not run, because the tab has gone to another page since you saw it. Make it again if it fits that page")]
    MovedOn,
    #[error("not run, because you had not seen the page as it ended. If that shows the goal reached, call it again")]
    EndUnseen,
}

#[derive(Default)]
pub struct Batch {
    halted: Option<Halt>,
    /// The call after this one ends by showing the page, so this one need not.
    is_followed: bool,
    /// This call only types, which many pages echo in their address.
    only_types: bool,
    /// A call of this reply has just captured the page.
    pub is_fresh: bool,
    /// The reply has more calls than one, so those that are alike are meant.
    pub has_several: bool,
}

type Understood<'c> = (&'c ToolCall, Result<Call, ToolError>);

impl Batch {
    /// For a routine's call, whose page no model is shown.
    pub fn begin_unshown(&mut self, is_fresh: bool) {
        *self = Self { is_followed: true, only_types: true, is_fresh, ..Self::default() };
    }

    pub fn halt(&mut self, why: Halt) {
        // Only a new page lets any call through, so any other reason takes its place.
        self.halted = self.halted.filter(|first| *first != Halt::NewPage).or(Some(why));
    }

    /// Whether another call follows the action that took the page from `last` to `now`.
    pub fn goes_on_after(&mut self, last: Option<&Observation>, now: &Observation, known: &Recollection) -> bool {
        self.is_fresh = true;
        let has_stayed =
            |last: &Observation| now.is_page_of(last) && (self.only_types || last.state.url == now.state.url);
        let has_returned = |last: &Observation| last.tab == now.tab && known.knows(&now.snapshot);
        if !last.is_some_and(|last| has_stayed(last) || has_returned(last)) {
            self.halt(Halt::NewPage);
        } else if known.has_new_dialog(&now.snapshot) {
            self.halt(Halt::NewDialog);
        }
        self.is_followed && self.halted.is_none()
    }
}

impl Observation {
    /// Whether it is the same document at the same address, leaving the query aside.
    pub fn is_page_of(&self, other: &Self) -> bool {
        let place = |seen: &Self| {
            seen.state.url.split('#').map(|half| half.split('?').next().map(str::to_owned)).collect::<Vec<_>>()
        };
        self.tab == other.tab && self.snapshot.shares_document_with(&other.snapshot) && place(self) == place(other)
    }
}

impl<W: World> Tools<W> {
    /// For a caller that has a model of its own, and sees each result before its next call.
    /// The caller flushes the chat afterwards.
    pub async fn perform_alone(&self, made: &ToolCall) -> Result<Outcome, StoreError> {
        self.batch.take();
        let call = self.understand(made);
        self.is_hurried.set(call.as_ref().is_ok_and(|call| call.reach() == Reach::Looks));
        self.perform(made, call).await
    }

    /// Independent calls run side by side, and the others in order. Returns the ending if one ends the task.
    pub async fn perform_all(
        &self,
        made: &[ToolCall],
        is_called_off: impl Fn() -> bool,
    ) -> Result<Option<Ending>, StoreError> {
        self.batch.replace(Batch { has_several: made.len() > 1, ..Batch::default() });
        let calls: Vec<Understood> = made.iter().map(|made| (made, self.understand(made))).collect();
        let is_independent = |(_, call): &Understood| call.as_ref().is_ok_and(|call| call.reach() == Reach::Web);
        let mut performed = 0;
        for together in calls.chunk_by(|one, next| is_independent(one) && is_independent(next)) {
            if is_called_off() {
                break;
            }
            let (earlier, later) = (&calls[..performed], &calls[performed + together.len()..]);
            let calls = together.iter().map(async |(made, call)| {
                let call = self.admit(call.clone(), earlier).await;
                self.prepare_for(&call, later);
                let outcome = self.perform(made, call.clone()).await?;
                self.chat.flush().await.map(|()| (outcome, call))
            });
            for (outcome, call) in try_join_all(calls).await? {
                if let Ok(Call::Done { answer, success }) = call {
                    return Ok(Some(Ending::Done { answer, success }));
                }
                self.halt_after(&call, &outcome);
            }
            performed += together.len();
        }
        if let Some(page) = self.show_unshown() {
            self.chat.append(Record::Briefing(page)).await?;
        }
        Ok(None)
    }

    /// The call, or why it must not run.
    async fn admit(&self, call: Result<Call, ToolError>, earlier: &[Understood<'_>]) -> Result<Call, ToolError> {
        // A look at the new page does nothing to it.
        let only_looks = call.as_ref().is_ok_and(|call| call.reach() == Reach::Looks);
        let applies = |halt: &Halt| self.is_task() && !(only_looks && *halt == Halt::NewPage);
        if let Some(halt) = self.batch.borrow().halted.filter(applies) {
            return Err(halt.into());
        }
        if let Ok(Call::Done { success: true, .. }) = call {
            let has_just_acted = earlier.iter().any(|(_, call)| call.as_ref().is_ok_and(Call::acts));
            if has_just_acted || self.has_page_said_more().await {
                return Err(Halt::EndUnseen.into());
            }
        }
        call
    }

    fn prepare_for(&self, call: &Result<Call, ToolError>, later: &[Understood<'_>]) {
        let shows_page = |call: &Call| {
            call.acts() || matches!(call, Call::Wait { .. } | Call::Observe { excerpt: Excerpt::Part(1) })
        };
        let next = later.iter().map(|(_, call)| call).find(|call| !matches!(call, Ok(Call::Note { .. })));
        let mut batch = self.batch.borrow_mut();
        batch.is_followed = next.is_some_and(|next| next.as_ref().is_ok_and(shows_page));
        batch.only_types = matches!(call, Ok(Call::Type { submit: false, .. }));
        self.shown.borrow_mut().may_say_more |= call.as_ref().is_ok_and(Call::acts);
    }

    fn halt_after(&self, call: &Result<Call, ToolError>, outcome: &Outcome) {
        let why = match call {
            Err(ToolError::Halted(_)) if self.batch.borrow().halted.is_some() => return,
            _ if outcome.error.is_some() => Halt::Failure,
            Ok(Call::AskUser { .. }) => Halt::Answer,
            Ok(Call::Tab { call }) if *call != TabCall::List => Halt::NewPage,
            Ok(call) if call.acts() && self.task.borrow().has_dialog => Halt::NewDialog,
            // It showed a page of its own accord, such as a frame that the model was let into.
            Ok(call) if call.acts() && outcome.change.is_none() => Halt::NewPage,
            _ => return,
        };
        self.batch.borrow_mut().halt(why);
    }

    /// An error may come long after the click that caused it. This looks once, as some pages never stop talking.
    async fn has_page_said_more(&self) -> bool {
        let may_say_more = std::mem::take(&mut self.shown.borrow_mut().may_say_more);
        if !may_say_more {
            return false;
        }
        let has_moved_on = matches!(self.refresh().await, Err(ToolError::Halted(_)));
        let (task, shown) = (self.task.borrow(), self.shown.borrow());
        let says_more = |seen: &Observation| shown.is_behind && shown.recollection.has_new_words(&seen.snapshot);
        has_moved_on || task.seen.as_ref().is_some_and(says_more)
    }
}
