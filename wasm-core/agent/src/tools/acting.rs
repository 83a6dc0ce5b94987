//! Actions in the task's tab, each put to the policy as the effects that it would have.

mod aiming;
mod choosing;

use gannet_input::key::{Chord, Key};
use gannet_protocol::{
    link::File,
    tab::{TabError, TabId},
};
use url::Url;

pub use self::aiming::Aim;
use super::{
    Performed, ToolError, Tools,
    call::{Destination, Input},
    outcome,
};
use crate::{
    policy::{
        Effect, Refusal,
        consequence::{self, Gesture},
        site_of,
    },
    world::{Action, Form, Spot, Tabs, Target, TargetKind, World},
};

impl<W: World> Tools<W> {
    pub(super) async fn input(&self, aim: Aim, input: Input, flagged: bool) -> Performed {
        let target = &aim.target;
        self.enter_current_tab().await?;
        for target in [target].into_iter().chain(aim.end.as_ref().map(|(_, end)| end)) {
            self.gate.enter(target.frame_url.as_ref().ok_or(Refusal::NotWeb)?).await?;
            if let Some(frame) = target.leads_to.as_ref().filter(|_| target.kind == TargetKind::Frame)
                && !self.gate.may_use(frame)
            {
                self.gate.enter(frame).await?;
                return self.show_afresh("The frame is now shown.").await.map(outcome);
            }
        }
        if matches!(input, Input::Select(_)) {
            choosing::check_opener(target)?;
        }
        let bin = aim.end.as_ref().map(|(_, end)| end).filter(|end| consequence::swallows(end));
        let suspect = bin.or(flagged.then_some(target)).map(|target| target.label.as_str());
        self.clear(target, &input, suspect).await?;

        match self.action(input, &aim).await? {
            Action::Select { element, option } => self.select(aim.tab, element, option).await,
            action => self.act(aim.tab, &action).await,
        }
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

    pub(super) async fn answer_dialog(&self, accept: bool, text: Option<String>) -> Performed {
        let (tab, page) = self.enter_current_tab().await?;
        if let Some(text) = &text {
            self.gate.pass(Effect::Write { to: &page, text }).await?;
        }
        let is_cleared = std::mem::take(&mut self.task.borrow_mut().just_committed) || !accept;
        let question = self.task.borrow().dialog.clone();
        if let Some(question) = question.filter(|question| !is_cleared && consequence::sounds_final(question)) {
            self.gate.pass(Effect::Commit { page: &page, control: &question, fields: &[] }).await?;
        }
        self.act(tab.id, &Action::Dialog { accept, text }).await
    }

    async fn act(&self, tab: TabId, action: &Action) -> Performed {
        self.shelf.forget_tabs();
        let reaction = self.world.tabs().act(tab, action).await?;
        self.report(reaction).await
    }

    /// Puts all that the input would do to the policy. `suspect` names a control that commits whatever it looks like.
    async fn clear(&self, target: &Target, input: &Input, suspect: Option<&str>) -> Result<(), ToolError> {
        let page = target.frame_url.as_ref().ok_or(Refusal::NotWeb)?;
        if let Some(text) = written_by(input) {
            self.clear_writing(page, target, text).await?;
        }
        let gesture = gesture_of(input, target);
        self.clear_departure(page, target, gesture, input).await?;
        let control = consequence::committing_control(target, gesture).or(suspect);
        if let Some(control) = control {
            let fields = target.form.as_ref().map(|form| fields_of(form, target, input)).unwrap_or_default();
            self.gate.pass(Effect::Commit { page, control, fields: &fields }).await?;
        }
        self.task.borrow_mut().just_committed = control.is_some();
        Ok(())
    }

    async fn clear_writing(&self, page: &Url, target: &Target, text: &str) -> Result<(), ToolError> {
        self.gate.pass(Effect::Write { to: page, text }).await?;
        if target.kind == TargetKind::Secret {
            self.gate.pass(Effect::FillSecret { page, field: &target.label, text }).await?;
            self.task.borrow_mut().secrets.keep(text);
        }
        Ok(())
    }

    /// A link or a form may lead to another site, which must be cleared before it hears anything.
    async fn clear_departure(
        &self,
        page: &Url,
        target: &Target,
        gesture: Gesture,
        input: &Input,
    ) -> Result<(), ToolError> {
        let stays = |url: &Url| url.scheme() == "javascript" || site_of(url) == site_of(page);
        if let Some(form) = consequence::submitted_form(target, gesture)
            && let Some(action) = form.action.as_ref().filter(|action| !stays(action))
        {
            let lines: Vec<String> =
                fields_of(form, target, input).iter().map(|(label, value)| format!("{label}: {value}")).collect();
            self.gate.enter(action).await?;
            self.gate.pass(Effect::Write { to: action, text: &lines.join("\n") }).await?;
        }
        // `blob:` and `data:` links download what the page itself made.
        let is_local_data = |url: &Url| matches!(url.scheme(), "blob" | "data");
        match &target.leads_to {
            Some(link) if gesture != Gesture::Other && !stays(link) && !is_local_data(link) => {
                self.gate.enter(link).await
            }
            _ => Ok(()),
        }
    }

    async fn action(&self, input: Input, aim: &Aim) -> Result<Action, ToolError> {
        let is_file_input = aim.target.kind == TargetKind::FileInput;
        let element = aim.spot.map(|spot| spot.element);
        Ok(match (input, aim.spot) {
            (Input::Press(key), _) => Action::Press { element, key },
            (Input::Scroll(direction), _) => Action::Scroll { element, direction },
            (_, None) => return Err(TabError::Stale.into()),
            (Input::Click { .. } | Input::Select(_), _) if is_file_input => return Err(ToolError::FileInput),
            (Input::Click { click, .. }, Some(spot)) => Action::Click(spot, click),
            (Input::Hover { .. }, Some(spot)) => Action::Hover(spot),
            (Input::Type { text, .. }, Some(Spot { element, .. })) if is_file_input => {
                let files: Vec<File> = futures::future::try_join_all(text.lines().map(|name| self.file(name))).await?;
                Action::Upload { element, files }
            }
            (Input::Type { text, submit }, Some(Spot { element, .. })) => Action::Type { element, text, submit },
            (Input::Select(option), Some(Spot { element, .. })) => Action::Select { element, option },
            (Input::Drag { .. }, Some(from)) => Action::Drag { from, to: aim.end.as_ref().ok_or(TabError::Stale)?.0 },
        })
    }
}

/// The model's own text that the page would get. A key at a time spells words too.
fn written_by(input: &Input) -> Option<&str> {
    // Select all, undo and redo say nothing.
    let says_nothing = |key: &Key| (key.ctrl_key || key.meta_key) && matches!(key.key.as_str(), "a" | "z" | "y");
    let spells = |key: Key| key.key.trim().chars().count() == 1 && !says_nothing(&key);
    match input {
        Input::Type { text, .. } | Input::Select(text) if !text.is_empty() => Some(text),
        Input::Press(chord) if key_of(chord).is_some_and(spells) => Some(chord),
        _ => None,
    }
}

fn gesture_of(input: &Input, target: &Target) -> Gesture {
    let is_text = matches!(target.kind, TargetKind::Field | TargetKind::Editor | TargetKind::Secret);
    match input {
        // A drag that ends where it began is a click, and so is the opening of a list. A page hears every button.
        Input::Click { .. } | Input::Drag { .. } | Input::Select(_) => Gesture::Click,
        Input::Type { submit: true, .. } => Gesture::Enter,
        Input::Press(chord) => match key_of(chord).unwrap_or_default().key.as_str() {
            "Enter" => Gesture::Enter,
            " " if !is_text => Gesture::Click,
            _ => Gesture::Other,
        },
        _ => Gesture::Other,
    }
}

fn key_of(chord: &str) -> Option<Key> {
    chord.parse::<Chord>().ok().map(|chord| chord.key)
}

/// What the form will hold when it is sent, which includes text that is only about to be typed.
fn fields_of(form: &Form, target: &Target, input: &Input) -> Vec<(String, String)> {
    let mut fields: Vec<_> = form.fields.iter().map(|field| (field.label.clone(), field.value.clone())).collect();
    if let Input::Type { text, .. } = input
        && target.kind != TargetKind::Secret
    {
        fields.retain(|(label, _)| *label != target.label);
        fields.push((target.label.clone(), text.clone()));
    }
    fields.retain(|(_, value)| !value.is_empty());
    fields
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_judged_as_what_the_page_will_get_however_it_is_spelled() {
        let press = |chord: &str| Input::Press(chord.into());
        for chord in ["Enter", "en-ter", "ctrl + return", "\n"] {
            assert_eq!(gesture_of(&press(chord), &Target::default()), Gesture::Enter, "{chord}");
        }
        assert!(["x", "Shift+7", "Alt+q", "+"].iter().all(|chord| written_by(&press(chord)).is_some()));
        assert!(["Tab", "Control+A", "Space"].iter().all(|chord| written_by(&press(chord)).is_none()));
    }
}
