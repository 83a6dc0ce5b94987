//! Keeps a model that takes over a routine from doing again what the routine has done, or may have done.

use gannet_protocol::{
    call::Call,
    routine::{Kind, Step},
};

use super::{ToolError, Tools};
use crate::{
    policy::{consequence::Gesture, target::Form},
    routine::aim,
    world::World,
};

#[derive(Default)]
pub struct Repeats {
    /// With their inputs filled in.
    done: Vec<Step>,
    /// The one whose effect was not seen.
    unconfirmed: Option<Step>,
    /// The control that this one committed with, by which it is known however it is pressed.
    control: Option<String>,
    /// Its form is still there. With something new in that, sending it is another action.
    may_correct: bool,
}

impl<W: World> Tools<W> {
    /// `later` are the steps that the routine did not get to.
    pub fn forbid_repeats(&self, mut done: Vec<Step>, unconfirmed: Option<Step>, later: &[Step]) {
        let recurs = |step: &Step| later.iter().any(|it| (&it.tool, &it.on) == (&step.tool, &step.on));
        done.retain(|step| step.kind < Kind::Acts || !recurs(step));
        let unconfirmed = unconfirmed.filter(|step| step.kind >= Kind::Acts);
        let may_correct = unconfirmed.as_ref().is_some_and(|step| recurs(step) || self.element_of(step).is_some());
        let control = self.gate.committed().filter(|_| unconfirmed.is_some());
        self.task.borrow_mut().repeats = Repeats { done, unconfirmed, control, may_correct };
    }

    pub fn allow_repeats(&self) {
        self.task.borrow_mut().repeats = Repeats::default();
    }

    /// `control` is what the call would commit with, and `form` what it would submit.
    pub(super) fn check_repeat(
        &self,
        call: &Call,
        control: Option<&str>,
        gesture: Gesture,
        form: Option<&Form>,
    ) -> Result<(), ToolError> {
        let presses = gesture != Gesture::Other && matches!(call, Call::Click { .. } | Call::Press { .. });
        let is_same = |step: &Step| {
            let words = step.argument("text").or(step.argument("option")).or(step.argument("key"));
            let is_same_input =
                (step.tool == call.tool() && words == call.query()) || (presses && step.tool == "click");
            is_same_input && call.element().is_some() && self.element_of(step) == call.element()
        };
        let Repeats { done, unconfirmed, control: used, may_correct } = &self.task.borrow().repeats;
        let is_used = control.is_some() && control == used.as_deref();
        let adds_nothing = presses || done.iter().any(is_same);
        let sends_again = adds_nothing && unconfirmed.as_ref().zip(form).is_some_and(|(step, form)| sends(step, form));
        if is_used || sends_again || done.iter().filter(|step| step.kind >= Kind::Acts).chain(unconfirmed).any(is_same)
        {
            return Err(ToolError::Repeat);
        }
        let is_choice = || {
            call.element()
                .and_then(|it| self.task.borrow().refs.locator(it).cloned())
                .is_some_and(|it| matches!(&*it.role, "checkbox" | "radio" | "switch"))
        };
        let edits = matches!(call, Call::Type { submit: false, .. } | Call::Select { .. }) || is_choice();
        self.is_corrected.set(self.is_corrected.get() || (*may_correct && edits && !done.iter().any(is_same)));
        Ok(())
    }

    /// Call this after each call of the model's.
    pub(super) fn note_correction(&self, has_navigated: bool, has_succeeded: bool) {
        let repeats = &mut self.task.borrow_mut().repeats;
        repeats.may_correct &= !has_navigated;
        if self.is_corrected.take() && has_succeeded {
            (repeats.unconfirmed, repeats.control) = (None, None);
        }
    }

    fn element_of(&self, step: &Step) -> Option<gannet_page::Ref> {
        aim::find(step.on.as_ref()?, Kind::Acts, &self.task.borrow().refs.present()).ok()
    }
}

/// Whether the step pressed this form's button, or Enter in one of its fields.
fn sends(step: &Step, form: &Form) -> bool {
    let Some(name) = step.on.as_ref().map(|on| &on.locator.name).filter(|name| !name.is_empty()) else { return false };
    if step.tool == "click" { form.submit.name == *name } else { form.fields.iter().any(|field| field.label == *name) }
}
