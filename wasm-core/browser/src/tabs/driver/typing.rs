//! Gets a text into a field or an editor. No message here repeats it, since it may be a secret.

use gannet_input::key::Key;
use gannet_protocol::tab::TabError;
use serde_json::json;

use super::{Driver, keyboard::chord};
use crate::tabs::page::{
    frame::Frame,
    messages::{Caret, Leaving, Outcome, Shape, Typing},
};

/// Of a longer text, all but this many characters go in at once.
const MOST_KEYSTROKES: usize = 120;
/// Time for a page to move the focus to the next box of a code.
const BOX_PAUSE_MS: u32 = 60;

impl Driver<'_> {
    /// Types over what a field holds. Without `field`, that is the one in focus.
    pub async fn replace_text(&self, frame: Frame, field: Option<u32>, text: &str) -> Result<(), TabError> {
        let typing: Typing = frame.begin_typing(field).await?;
        let text = text.replace("\r\n", "\n");
        // Enter would submit, and only `submit` may do that.
        let text = if typing.shape == Shape::Line { text.trim_end_matches('\n').replace('\n', " ") } else { text };
        if typing.shape == Shape::Code {
            return self.replace_code(frame, &text).await;
        }
        self.empty(frame, &typing, &text).await?;
        let overflows = usize::try_from(typing.max_length).is_ok_and(|most| most < text.chars().count());
        if self.session.is_hurried.get() && typing.shape == Shape::Line && !overflows && !text.is_empty() {
            if self.type_text(frame, &text, 1, false).await? && frame.typing_outcome(&text).await == Ok(Outcome::Same) {
                return Ok(());
            }
            // The field has a mask, or wants its keys one by one.
            frame.begin_typing(field).await?;
        }
        let is_code = overflows && typing.max_length <= 6;
        // Editors indent after a line break, and close brackets.
        if text.contains('\n') {
            self.enter_whole(frame, &text).await?;
        } else if !self.type_text(frame, &text, MOST_KEYSTROKES, is_code).await? {
            self.session.remark("The focus left the field before all of the text was typed.");
            return Ok(());
        }
        let outcome = async || frame.typing_outcome(&text).await.unwrap_or(Outcome::Same);
        let was_keyed = typing.shape != Shape::Line && !overflows && !text.is_empty() && !text.contains('\n');
        if was_keyed && outcome().await == Outcome::Different {
            self.empty(frame, &frame.begin_typing(field).await?, &text).await?;
            self.enter_whole(frame, &text).await?;
        }
        match outcome().await {
            Outcome::Same => {}
            Outcome::Spread => self.session.remark("The page moved the focus on, and the typing followed it."),
            Outcome::Different if overflows => {
                self.session.remark(format!("The field takes only {} characters.", typing.max_length));
            }
            Outcome::Different => {
                self.session.remark("The page reformatted the text or refused some; check the field.")
            }
            Outcome::Unchanged => {
                return Err(TabError::refused("the field did not take the text. Check what format it wants"));
            }
        }
        Ok(())
    }

    async fn empty(&self, frame: Frame, typing: &Typing, text: &str) -> Result<(), TabError> {
        // A plain field is typed over, since some put a default back as soon as they are empty.
        if !typing.is_empty && (text.is_empty() || typing.shape == Shape::Editor) {
            self.press(frame, &chord("Backspace")?).await?;
            self.pause(20).await;
        }
        Ok(())
    }

    /// Only the editor can select all of its text, and only what is pasted is left as it is.
    async fn replace_code(&self, frame: Frame, text: &str) -> Result<(), TabError> {
        let select_all: String = frame.select_all_key().await?;
        for key in [select_all.as_str()].into_iter().chain(text.is_empty().then_some("Backspace")) {
            self.expect_caret(frame).await?;
            self.press(frame, &chord(key)?).await?;
            self.pause(20).await;
        }
        if text.is_empty() { Ok(()) } else { self.enter_whole(frame, text).await }
    }

    async fn enter_whole(&self, frame: Frame, text: &str) -> Result<(), TabError> {
        self.expect_caret(frame).await?;
        frame.paste(text).await?;
        self.pause(20).await;
        // Some pages look at a field only when a key goes up.
        if frame.field_has_focus(self.session.trusted().is_some()).await == Ok(true) {
            self.press(frame, &chord("Shift")?).await?;
        }
        Ok(())
    }

    /// Leaves the field for a moment, since many apps take a value only then.
    pub async fn commit(&self, frame: Frame, field: u32, text: &str) -> Result<(), TabError> {
        // Suggestions may be on their way.
        self.settle().await?;
        match frame.leave_field(text).await.unwrap_or(Leaving::Stayed) {
            Leaving::Stayed => {}
            Leaving::Inline => self.session.remark("The field is still being edited; Enter may be needed to apply it."),
            Leaving::Left => {
                self.settle().await?;
                if frame.edit_was_undone(text).await == Ok(true) {
                    self.replace_text(frame, Some(field), text).await?;
                    self.session.remark("The field drops this text when it is left; Enter may apply it.");
                }
            }
        }
        Ok(())
    }

    /// Only the last characters are `keystrokes`. Returns whether all of it was typed.
    async fn type_text(&self, frame: Frame, text: &str, keystrokes: usize, slowly: bool) -> Result<bool, TabError> {
        let keyed_from = text.char_indices().rev().nth(keystrokes - 1).map_or(0, |(index, _)| index);
        let (bulk, keyed) = text.split_at(keyed_from);
        let strokes = keyed.split_inclusive(|_| true);
        for piece in [bulk].into_iter().filter(|bulk| !bulk.is_empty()).chain(strokes) {
            match self.caret(frame).await {
                Caret::InField => {}
                // It would be redrawn at every key, and tidied each time.
                Caret::Redrawn => return self.insert(frame, text).await.and(Ok(true)),
                Caret::Lost => return Ok(false),
            }
            match piece.parse::<char>() {
                Ok(character) if !character.is_control() => self.press(frame, &Key::typing(character).into()).await?,
                _ => self.insert(frame, piece).await?,
            }
            if slowly {
                self.pause(BOX_PAUSE_MS).await;
            }
        }
        Ok(true)
    }

    async fn caret(&self, frame: Frame) -> Caret {
        frame.follow_caret(self.session.trusted().is_some()).await.unwrap_or(Caret::Lost)
    }

    async fn expect_caret(&self, frame: Frame) -> Result<(), TabError> {
        match self.caret(frame).await {
            Caret::Lost => {
                Err(TabError::refused("the focus left the field before the text was typed. Observe the page"))
            }
            Caret::InField | Caret::Redrawn => Ok(()),
        }
    }

    async fn insert(&self, frame: Frame, text: &str) -> Result<(), TabError> {
        // The debugger's text loses its line breaks in an editor.
        match self.session.trusted().filter(|_| !text.contains('\n')) {
            Some(debugger) => debugger.run("Input.insertText", json!({ "text": text })).await,
            None => frame.insert(text).await,
        }
    }
}
