//! `click` and `type`, each done in the way that the element's kind wants. No message here repeats what was typed.

use gannet_agent::world::Spot;
use gannet_input::{mouse::Click, picked::Picked};
use gannet_page::Handle;
use gannet_protocol::tab::TabError;

use super::{Driver, keyboard::chord};
use crate::tabs::page::{
    frame::Frame,
    messages::{Field, NativePart, Pick},
};

impl Driver<'_> {
    /// The `click` tool.
    pub async fn activate(&self, spot: Spot, click: &Click, part: Option<NativePart>) -> Result<(), TabError> {
        let element = spot.element;
        match part {
            None => self.click_at(spot, click).await,
            Some(NativePart::Option) => self.select_option(element).await,
            Some(NativePart::List) => self.show_options(element).await,
            Some(NativePart::Frame) => {
                Err(TabError::refused("that is a frame. Observe the page, and click something in it"))
            }
            Some(NativePart::Picker) => {
                Err(TabError::refused("that opens the system's picker. `type` a value such as #ff8800"))
            }
        }
    }

    /// The `type` tool.
    pub async fn fill(&self, target: Handle, text: &str, submit: bool) -> Result<(), TabError> {
        let frame = self.frame_of(target)?;
        match frame.classify(target.element).await? {
            Field::Typed { element, has_focus, is_plain } => {
                let field = Handle { element, ..target };
                frame.begin_edit(element).await?;
                if has_focus || (is_plain && self.session.is_hurried.get()) {
                    self.reach(field).await?
                } else {
                    self.click(field).await?
                }
                self.replace_text(frame, Some(element), text).await?;
                if !submit {
                    self.commit(frame, element, text).await?;
                }
            }
            Field::Opener => {
                self.click(target).await?;
                self.settle().await?;
                self.replace_text(frame, None, text).await?;
            }
            Field::Picked { element, kind } => self.pick(Handle { element, ..target }, kind, text).await?,
            Field::Stepped => self.slide_to(target, text).await?,
            Field::List => self.select(target, text).await?,
            Field::ReadOnly => {
                return Err(TabError::refused("the field is read-only. Click it, in case it opens a picker"));
            }
            Field::None => {
                return Err(TabError::refused("the element takes no text. Choose a text field, or click this"));
            }
        }
        if submit {
            self.submit(frame).await?;
        }
        Ok(())
    }

    /// Enter would press a button that the page has moved the focus to, which nobody has agreed to.
    async fn submit(&self, frame: Frame) -> Result<(), TabError> {
        if frame.field_has_focus(self.session.trusted().is_some()).await == Ok(true) {
            return self.press(frame, &chord("Enter")?).await;
        }
        self.session.remark("Enter was not pressed, because the focus has left the field.");
        Ok(())
    }

    async fn pick(&self, field: Handle, kind: Picked, text: &str) -> Result<(), TabError> {
        let misfit = || TabError::refused(format!("the field does not take that. Write it like {}", kind.example()));
        let value = kind.value(text).ok_or_else(misfit)?;
        self.reach(field).await?;
        let pick: Option<Pick> = self.frame_of(field)?.pick(field.element, &value).await?;
        match pick.ok_or_else(misfit)? {
            Pick { is_exact: false, .. } => self.session.remark("The field took another value; check it."),
            Pick { is_valid: false, .. } => self.session.remark("The value is outside what the field allows."),
            Pick { .. } => {}
        }
        Ok(())
    }
}
