//! Actions in the task's tab, each put to the policy as the effects that it would have.

mod choosing;
mod resolving;
mod secrets;

use gannet_input::key::{Chord, Key};
use gannet_protocol::{
    call::{Call, Destination},
    link::File,
    tab::{TabError, TabId},
};
use url::Url;

pub use self::{resolving::ResolvedInput, secrets::has_placeholder};
use super::{Performed, ToolError, Tools, outcome};
use crate::{
    policy::{
        Effect, Refusal, audience,
        consequence::{self, Gesture},
        site_of,
        target::{Target, TargetKind, Words},
    },
    world::{Action, Reaction, Spot, Tabs, World},
};

/// For a page whose price never stands still.
const MOST_TRIES: usize = 6;

impl<W: World> Tools<W> {
    /// The page goes on while a card is open or its control is awaited, so the input is then judged again.
    pub(super) async fn input(&self, mut resolved: ResolvedInput, call: &Call) -> Performed {
        self.enter_current_tab().await?;
        for _ in 0..MOST_TRIES {
            let approvals = self.gate.approvals();
            let Some(target) = self.clear_input(&resolved, call).await? else {
                return self.show_afresh("The frame is now shown.").await.map(outcome);
            };
            if !self.must_judge_again(approvals)? {
                let reaction = match self.action(call.clone(), &resolved, &target).await? {
                    Action::Select { element, option } => return self.select(resolved.tab, element, option).await,
                    action => self.carry_out(resolved.tab, &action).await?,
                };
                if !reaction.was_put_off {
                    return self.report(reaction).await;
                }
                self.has_acted.set(false);
            }
            resolved = self.resolve_afresh(call).await?;
        }
        Err(TabError::refused("the element changed each time that it was about to be used, so nothing was done").into())
    }

    fn must_judge_again(&self, earlier_approvals: usize) -> Result<bool, TabError> {
        match self.gate.approvals() {
            approvals if approvals == earlier_approvals => Ok(false),
            ..MOST_TRIES => Ok(true),
            _ => Err(TabError::refused("the page changed each time that the user was asked, so nothing was done")),
        }
    }

    /// `None` if all that the input did was to ask into a frame.
    async fn clear_input(&self, resolved: &ResolvedInput, call: &Call) -> Result<Option<Target>, ToolError> {
        let ends = resolved.end.iter().map(|(spot, inspection)| (Some(*spot), inspection));
        let mut targets = Vec::new();
        for (spot, inspection) in [(resolved.spot, &resolved.inspection)].into_iter().chain(ends) {
            self.gate.enter(inspection.frame_url.as_ref().ok_or(Refusal::NotWeb)?).await?;
            let target = self.target(inspection, spot.map(|spot| spot.element)).await?;
            if let Some(frame) = target.leads_to.as_ref().filter(|_| target.kind == TargetKind::Frame)
                && !self.gate.may_use(frame)
            {
                return self.gate.enter(frame).await.map(|()| None);
            }
            targets.push(target);
        }
        let (target, end) = (&targets[0], targets.get(1));
        if matches!(call, Call::Select { .. }) {
            choosing::check_opener(target)?;
        }
        let suspect = end.filter(|end| consequence::swallows(end)).or(call.is_flagged().then_some(target));
        let suspect = deed_in(call, target).or(suspect.map(|target| target.words.clone()));
        self.clear(target, call, suspect.as_ref()).await?;
        Ok(targets.into_iter().next())
    }

    pub(super) async fn navigate(&self, destination: Destination) -> Performed {
        let tab = match (self.current_tab().await, &destination) {
            (Err(ToolError::NoTab | ToolError::Tab(TabError::Closed)), Destination::Url(url)) => {
                return self.open_tab(url).await;
            }
            (tab, _) => tab?,
        };
        let action = match destination {
            Destination::Url(url) => self.gate.navigate(&url).await.map(|()| Action::Go(url))?,
            Destination::Back => Action::Back,
            Destination::Forward => Action::Forward,
            Destination::Reload => self.enter_current_tab().await.map(|_| Action::Reload)?,
        };
        self.act(tab.id, &action).await
    }

    pub(super) async fn act(&self, tab: TabId, action: &Action) -> Performed {
        self.report(self.carry_out(tab, action).await?).await
    }

    async fn carry_out(&self, tab: TabId, action: &Action) -> Result<Reaction, TabError> {
        self.forget_tab_readings();
        self.has_acted.set(true);
        self.world.tabs().act(tab, action).await
    }

    /// Puts all that the input would do to the policy. `suspect` is of a control that commits whatever it looks like.
    async fn clear(&self, target: &Target, call: &Call, suspect: Option<&Words>) -> Result<(), ToolError> {
        let page = target.frame_url.as_ref().ok_or(Refusal::NotWeb)?;
        if let Some(text) = written_by(call) {
            self.clear_writing(page, target, &text, matches!(call, Call::Press { .. })).await?;
        } else {
            self.gate.pass(Effect::Choose { page, control: &target.words.label() }).await?;
        }
        let gesture = gesture_of(call, target);
        self.clear_departure(page, target, gesture, call).await?;
        let control = consequence::committing_control(target, gesture).or(suspect);
        let control = control.map(Words::label);
        self.check_repeat(call, control.as_deref(), gesture, consequence::submitted_form(target, gesture))?;
        self.task.borrow_mut().just_committed = None;
        if let Some(control) = control {
            let fields = fields_of(target, call);
            let amounts = consequence::amounts_beside(target);
            self.gate.pass(Effect::Commit { page, control: &control, fields: &fields, amounts: &amounts }).await?;
            self.task.borrow_mut().just_committed = Some(format!("{control} {}", amounts.join(" ")));
        }
        Ok(())
    }

    async fn clear_writing(&self, page: &Url, target: &Target, text: &str, is_key: bool) -> Result<(), ToolError> {
        if has_placeholder(text) {
            return self.clear_placeholder(page, target, text).await;
        }
        self.gate.pass(Effect::Write { to: page, text }).await?;
        let title = self.task.borrow().seen.as_ref().map(|seen| seen.state.title.clone()).unwrap_or_default();
        if target.kind == TargetKind::Secret {
            self.clear_secret(page, target, text).await
        } else if audience::is_public(target, &format!("{title} {}", page.path())) {
            self.gate.pass(Effect::Publish { page, field: &target.words.label(), text, is_key }).await
        } else {
            Ok(())
        }
    }

    /// A link or a form may lead to another site, which must be cleared before it hears anything.
    async fn clear_departure(
        &self,
        page: &Url,
        target: &Target,
        gesture: Gesture,
        call: &Call,
    ) -> Result<(), ToolError> {
        let stays = |url: &Url| url.scheme() == "javascript" || site_of(url) == site_of(page);
        if let Some(form) = consequence::submitted_form(target, gesture)
            && let Some(action) = form.action.as_ref().filter(|action| !stays(action))
        {
            let lines: Vec<String> =
                fields_of(target, call).iter().map(|(label, value)| format!("{label}: {value}")).collect();
            self.gate.enter(action).await?;
            self.gate.pass(Effect::Write { to: action, text: &lines.join("\n") }).await?;
        }
        // `blob:` and `data:` links download what the page itself made.
        let is_local_data = |url: &Url| matches!(url.scheme(), "blob" | "data");
        match &target.leads_to {
            Some(link) if gesture != Gesture::Other && !stays(link) && !is_local_data(link) => {
                self.gate.follow(link).await
            }
            _ => Ok(()),
        }
    }

    async fn action(&self, call: Call, resolved: &ResolvedInput, target: &Target) -> Result<Action, ToolError> {
        let is_file_input = target.kind == TargetKind::FileInput;
        let element = resolved.spot.map(|spot| spot.element);
        Ok(match (call, resolved.spot, &resolved.end) {
            (Call::Press { key, .. }, ..) => Action::Press { element, key },
            (Call::Scroll { direction, .. }, ..) => Action::Scroll { element, direction },
            (Call::Click { .. } | Call::Select { .. }, ..) if is_file_input => return Err(ToolError::FileInput),
            (Call::Click { click, .. }, Some(spot), _) => Action::Click(spot, click),
            (Call::Hover { .. }, Some(spot), _) => Action::Hover(spot),
            (Call::Type { text, .. }, Some(Spot { element, .. }), _) if is_file_input => {
                let files: Vec<File> = futures::future::try_join_all(text.lines().map(|name| self.file(name))).await?;
                Action::Upload { element, files }
            }
            (Call::Type { text, submit, .. }, Some(Spot { element, .. }), _) => {
                Action::Type { element, text: self.filled_in(text), submit }
            }
            (Call::Select { option, .. }, Some(Spot { element, .. }), _) => Action::Select { element, option },
            (Call::Drag { .. }, Some(from), Some((to, _))) => Action::Drag { from, to: *to },
            _ => return Err(TabError::Stale.into()),
        })
    }
}

/// The model's own text that the page would get. A key at a time spells words too.
fn written_by(call: &Call) -> Option<String> {
    // Select all, undo and redo say nothing.
    let says_nothing = |key: &Key| (key.ctrl_key || key.meta_key) && matches!(key.key.as_str(), "a" | "z" | "y");
    let spells = |key: &Key| key.key.trim().chars().count() == 1 && !says_nothing(key);
    match call {
        Call::Press { key, .. } => key_of(key).filter(spells).map(|key| key.key),
        _ => call.query().filter(|text| !text.is_empty()).map(str::to_owned),
    }
}

fn gesture_of(call: &Call, target: &Target) -> Gesture {
    match call {
        // A drag that ends where it began is a click, and so is the opening of a list. A page hears every button.
        Call::Click { .. } | Call::Drag { .. } | Call::Select { .. } => Gesture::Click,
        Call::Type { submit: true, .. } => Gesture::Enter,
        Call::Press { key, .. } => match key_of(key).unwrap_or_default().key.as_str() {
            "Enter" => Gesture::Enter,
            " " if !target.takes_text() => Gesture::Click,
            _ => Gesture::Other,
        },
        _ => Gesture::Other,
    }
}

fn key_of(chord: &str) -> Option<Key> {
    chord.parse::<Chord>().ok().map(|chord| chord.key)
}

/// A command that is in the call, and not on its control: an option of a `<select>`, or the Delete key outside a text.
fn deed_in(call: &Call, target: &Target) -> Option<Words> {
    let on_target = |written: &str| Words { written: written.to_owned(), name: target.words.label() };
    let is_option =
        |option: &str| consequence::acts_at_once("option", &Words { name: String::new(), ..on_target(option) });
    match call {
        Call::Select { option, .. } if target.role == "select" && is_option(option) => Some(on_target(option)),
        Call::Press { key, .. } if !target.takes_text() && target.kind != TargetKind::Choice => {
            // Backspace also takes back a letter in a game or a calculator.
            let is_entry = matches!(&*target.role, "row" | "tr" | "li" | "listitem" | "treeitem" | "gridcell");
            key_of(key)
                .filter(|it| it.key == "Delete" || (it.key == "Backspace" && is_entry))
                .map(|_| on_target("Delete"))
        }
        _ => None,
    }
}

/// What its form, or else the field itself, will hold when it is sent. That includes text that is about to be typed.
fn fields_of(target: &Target, call: &Call) -> Vec<(String, String)> {
    let mut fields: Vec<_> = match &target.form {
        Some(form) => form.fields.iter().map(|field| (field.label.clone(), field.value.clone())).collect(),
        None => Vec::from_iter(target.takes_text().then(|| (target.words.label(), target.value.clone()))),
    };
    if let Call::Type { text, .. } = call
        && target.kind != TargetKind::Secret
    {
        fields.retain(|(label, _)| *label != target.words.label());
        fields.push((target.words.label(), text.clone()));
    }
    fields.retain(|(_, value)| !value.is_empty());
    fields
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_judged_as_what_the_page_will_get_however_it_is_spelled() {
        let press = |chord: &str| Call::Press { key: chord.into(), element: None, consequential: false };
        for chord in ["Enter", "en-ter", "ctrl + return", "\n"] {
            assert_eq!(gesture_of(&press(chord), &Target::default()), Gesture::Enter, "{chord}");
        }
        assert!(["x", "Shift+7", "Alt+q", "+"].iter().all(|chord| written_by(&press(chord)).is_some()));
        assert!(["Tab", "Control+A", "Space"].iter().all(|chord| written_by(&press(chord)).is_none()));
    }
}
