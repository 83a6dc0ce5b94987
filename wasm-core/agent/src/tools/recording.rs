//! Notes each call of a task as a routine would repeat it, while its page is at hand.

use gannet_page::{Locator, Ref, Snapshot};
use gannet_protocol::{
    call::{Call, DropPlace, Place, TabCall},
    journal::Outcome,
    routine::{Expect, Kind, Step, Trace},
};
use serde_json::{Map, Value, json};

use super::{Tools, acting::ResolvedInput, observing::Observation};
use crate::{
    routine::{
        aim, banner,
        effect::{self, Change},
        picking, words,
    },
    world::{Tabs, World},
};

/// A link with one of these does something, besides leading somewhere.
const DOING: &str = "add|mark|archive|star|like|follow|vote|close|reopen|approve|toggle|move|create|duplicate|start|stop|restore|\
    enable|disable|join|save|claim|log out|sign out";
/// A control that is called just this only shows something.
const SHOWING: &str = "back|help|info|about|details|more|more options|menu|settings|preferences|preview|view|view details|show|\
    show more|see more|edit|search|filter|filters";
/// A shorter pause is one that a replay makes by itself, when it needs it.
const SHORTEST_WAIT_SECONDS: f64 = 8.0;

/// A call that is about to be made.
pub struct Begun {
    step: Option<Step>,
    picks: Vec<String>,
    before: Option<Observation>,
    element: Option<Ref>,
}

impl<W: World> Tools<W> {
    /// `call` has dots for a secret. `None` for one that no routine repeats.
    pub(super) fn begin_trace(&self, call: &Call, input: Option<&ResolvedInput>) -> Option<Begun> {
        let task = self.task.borrow();
        let mut arguments = arguments_of(call);
        match call {
            _ if !self.is_task() || self.replaying.get() => return None,
            // A routine without them would leave part of the task undone.
            Call::PageTool { .. } | Call::ServerTool { .. } => {
                return Some(Begun { step: None, picks: Vec::new(), before: None, element: None });
            }
            Call::Wait { text: None, seconds } if seconds.unwrap_or_default() < SHORTEST_WAIT_SECONDS => return None,
            Call::Tab { call: TabCall::List } | Call::AskUser { handover: false, .. } => return None,
            Call::Tab { call: TabCall::Switch(id) | TabCall::Close(Some(id)) } => {
                drop(arguments.insert("id".into(), task.number_of(*id).into()))
            }
            Call::Wait { .. } | Call::Tab { .. } | Call::AskUser { .. } => {}
            _ if !call.acts() => return None,
            _ => {}
        }
        let (request, present) =
            (self.chat.read(|records| records.asked_since(records.task_start())), task.refs.present());
        let mut picks = Vec::new();
        let mut target = |element: Option<Ref>| {
            let Some(element) = element else { return Some(None) };
            let (target, values) = picking::target(element, &present, &request, &task.values)?;
            picks.extend(values);
            Some(Some(target))
        };
        let end = if let Call::Drag { to: DropPlace(Place { element, .. }), .. } = call { *element } else { None };
        let needs_model =
            (call.point().is_some() && call.element().is_none()) || input.is_some_and(ResolvedInput::chooses_files);
        let targets = target(call.element()).zip(target(end)).filter(|_| !needs_model);
        let is_banners =
            task.seen.as_ref().zip(call.element()).is_some_and(|(seen, it)| banner::is_its_control(&seen.snapshot, it));
        let step = targets.map(|(on, to)| Step {
            tool: call.tool().into(),
            arguments,
            on,
            to,
            optional: is_banners,
            ..Step::default()
        });
        Some(Begun { step, picks, before: task.seen.clone(), element: call.element() })
    }

    /// A `select` on what is no list has clicked it. If that has led somewhere, the next steps start from there.
    pub(super) fn left_by_failure(&self, mut begun: Begun) -> Option<Begun> {
        let step = begun.step.as_mut().filter(|step| step.tool == "select")?;
        (step.tool, step.arguments) = ("click".into(), Map::new());
        let place = |seen: &Observation| (seen.state.url.clone(), seen.snapshot.has_modal());
        (place(begun.before.as_ref()?) != place(self.task.borrow().seen.as_ref()?)).then_some(begun)
    }

    pub(super) async fn end_trace(&self, Begun { step, picks, before, element }: Begun, outcome: &Outcome) -> Trace {
        let Some(mut step) = step else { return Trace::default() };
        let mut values = std::mem::take(&mut self.task.borrow_mut().values);
        values.extend(
            step.argument("text").or(step.argument("option")).map(str::to_owned).into_iter().chain(picks.clone()),
        );
        let after = self.task.borrow().seen.clone();
        step.expect = self.effect_of(&step, before.as_ref(), element, &values).await;
        step.expect.download = !outcome.for_model.downloads.is_empty();
        self.task.borrow_mut().values = values;

        let view = |seen: &Observation| {
            effect::digest(&seen.snapshot) ^ effect::digest_of(seen.state.url.trim_end_matches(['#', '/']))
        };
        let views = [&before, &after].map(|seen| seen.as_ref().map_or(0, view));
        let pages = before.as_ref().zip(after.as_ref());
        let has_moved = pages.is_some_and(|(before, after)| before.state.url != after.state.url);
        // A dialog with no field may be a receipt.
        let has_field = |page: &Snapshot| {
            page.outline().any(|line| line.is_in_dialog && matches!(line.role, "textbox" | "combobox" | "checkbox"))
        };
        let has_opened = pages.is_some_and(|(before, after)| {
            after.snapshot.has_modal() && !before.snapshot.has_modal() && has_field(&after.snapshot)
        });
        step.kind = if self.gate.committed().is_some() { Kind::Commits } else { kind_of(&step, has_moved, has_opened) };
        // Scrolling counts where it has brought more of the page.
        let is_unnoticed = !self.has_stirred.get() || matches!(&*step.tool, "scroll" | "hover");
        let is_on_canvas = after.is_some_and(|seen| seen.snapshot.has_canvas()) && step.arguments.contains_key("x");
        // A page may want its terms scrolled through, and note that where no snapshot shows it.
        let is_in_pane = step.tool == "scroll" && step.on.is_some();
        let may_be_idle = matches!(&*step.tool, "click" | "scroll" | "hover" | "drag") && !is_on_canvas && !is_in_pane;
        let is_idle = may_be_idle && is_unnoticed && views[0] == views[1] && step.expect == Expect::default();
        Trace { step: Some(step), picks, views, is_idle }
    }

    /// What the step has done to the page that was `before`.
    pub(super) async fn effect_of(
        &self,
        step: &Step,
        before: Option<&Observation>,
        element: Option<Ref>,
        values: &[String],
    ) -> Expect {
        let tab = self.task.borrow().tab_ids().pop();
        if let Some(tab) = tab.filter(|_| self.task.borrow().has_dialog) {
            let asked = self
                .world
                .tabs()
                .dialog(tab)
                .await
                .filter(|dialog| dialog.from.iter().all(|frame| self.gate.may_use(frame)));
            return Expect {
                dialog: Some(asked.map(|dialog| dialog.message).unwrap_or_default()),
                ..Expect::default()
            };
        }
        let Some(after) = self
            .task
            .borrow()
            .seen
            .clone()
            .filter(|_| !matches!(&*step.tool, "wait" | "scroll" | "hover" | "ask_user"))
        else {
            return Expect::default();
        };
        self.change(step, before.map(|it| &*it.snapshot), &after.snapshot, element).observed(element.is_some(), values)
    }

    /// `element` is the ref that the step's element had before.
    pub(super) fn change<'s>(
        &self,
        step: &'s Step,
        before: Option<&'s Snapshot>,
        after: &'s Snapshot,
        element: Option<Ref>,
    ) -> Change<'s> {
        let task = self.task.borrow();
        let present = task.refs.present();
        let again = || aim::find(step.on.as_ref()?, step.kind, &present).ok();
        // Selecting an entry may redraw it, and show its name a second time elsewhere.
        let selected = |page: &Snapshot| {
            let Locator { role, name, .. } = &step.on.as_ref()?.locator;
            page.outline().find(|line| line.role == role && line.name == name && line.has_state("selected"))?.target
        };
        let newly_selected = || selected(after).filter(|_| before.is_some_and(|before| selected(before).is_none()));
        let element = element
            .filter(|element| present.iter().any(|(it, _)| it == element))
            .or_else(again)
            .or_else(newly_selected);
        let entered = step
            .argument("text")
            .or(step.argument("option"))
            .filter(|_| !step.arguments.contains_key("submit") && step.on.is_some());
        Change { before, after, element, entered }
    }
}

/// Without its refs, and without what is left at its default.
fn arguments_of(call: &Call) -> Map<String, Value> {
    let Value::Object(mut arguments) = json!(call) else { return Map::new() };
    let is_default = |name: &str, value: &Value| match name {
        "tool" | "ref" | "to" | "consequential" => true,
        "text" | "accept" => value.is_null(),
        _ => {
            [json!(null), json!(false), json!(""), json!("left")].contains(value) && name != "direction"
                || (name == "count" && *value == 1)
        }
    };
    arguments.retain(|name, value| !is_default(name, value));
    arguments
}

fn kind_of(step: &Step, has_moved: bool, has_opened: bool) -> Kind {
    let (role, name) = step.on.as_ref().map_or(("", ""), |on| (&on.locator.role, &on.locator.name));
    let state = step.expect.state.as_deref().map(|state| state.trim_start_matches("not "));
    let leads_somewhere = has_moved && !matches!(role, "button" | "menuitem") && !words::has_any(name, DOING);
    match step.tool.as_str() {
        "type" if !step.arguments.contains_key("submit") || role == "searchbox" => Kind::Edits,
        "select" if step.expect.holds => Kind::Edits,
        "click" if state == Some("checked") => Kind::Edits,
        "click" if state == Some("expanded") || matches!(role, "tab" | "textbox" | "searchbox" | "combobox") => {
            Kind::Moves
        }
        "click" if leads_somewhere || has_opened || step.optional => Kind::Moves,
        "click" if banner::is_closing(name) && step.on.as_ref().is_some_and(|on| aim::is_in_dialog(&on.locator)) => {
            Kind::Moves
        }
        "click" if words::is_any(name, SHOWING) => Kind::Moves,
        "press" if matches!(step.argument("key"), Some("Escape" | "Tab")) => Kind::Moves,
        "dialog" if step.arguments.get("accept") == Some(&json!(false)) => Kind::Moves,
        "navigate" | "scroll" | "hover" | "wait" | "tab" => Kind::Moves,
        _ => Kind::Acts,
    }
}
