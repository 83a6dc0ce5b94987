//! Keys, and the focus that they go to.

use gannet_input::key::Chord;
use gannet_page::Handle;
use gannet_protocol::tab::TabError;

use super::Driver;
use crate::tabs::page::{frame::Frame, messages::NativePart};

impl Driver<'_> {
    /// The `press` tool.
    pub async fn press_on(&self, element: Option<Handle>, key: &str) -> Result<(), TabError> {
        let chord = chord(key)?;
        let frame = match element {
            Some(element) => self.focus(element).await?,
            None => self.frame_in_focus().await?,
        };
        if chord.key.may_scroll() {
            self.await_drawing(frame).await;
        }
        self.press(frame, &chord).await
    }

    pub async fn focus(&self, element: Handle) -> Result<Frame, TabError> {
        let frame = self.frame_of(element)?;
        if !frame.focus(element.element).await? {
            return Err(TabError::refused(
                "the element does not take the focus: it is hidden, or covered by a dialog. Observe",
            ));
        }
        Ok(frame)
    }

    /// A frame that no snapshot has shown could be any site's.
    async fn frame_in_focus(&self) -> Result<Frame, TabError> {
        let focused = self.frames.focused(self.session.tab).await?;
        match self.frame_of(focused)?.native_part(focused.element).await? {
            Some(NativePart::Frame) => {
                Err(TabError::refused("the focus is in a frame that cannot be seen. Give a `ref`"))
            }
            _ => self.frame_of(focused),
        }
    }

    pub async fn press(&self, frame: Frame, chord: &Chord) -> Result<(), TabError> {
        match self.session.trusted() {
            Some(debugger) => debugger.press(chord).await,
            None => frame.press(&chord.key, &chord.held).await,
        }
    }
}

pub fn chord(key: &str) -> Result<Chord, TabError> {
    key.parse().map_err(TabError::refused)
}
