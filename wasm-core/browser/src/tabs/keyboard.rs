//! Typing and pressing keys. No message here repeats what was typed, which may be a secret.

use gannet_input::{
    key::{Chord, Key},
    picked::Picked,
};
use gannet_page::Handle;
use gannet_protocol::tab::TabError;
use serde::Deserialize;
use serde_json::json;

use super::{aim::Intent, hands::Hands, pointer::NativePart, refused, script::Frame};

/// How an element takes a value.
#[derive(Deserialize)]
#[serde(tag = "is", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Field {
    Typed {
        element: u32,
        has_focus: bool,
    },
    Picked {
        element: u32,
        kind: Picked,
    },
    /// A slider or spin button that the page draws.
    Stepped,
    /// It puts up a text field when it is clicked.
    Opener,
    List,
    ReadOnly,
    None,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Typing {
    shape: Shape,
    /// Negative where there is no limit.
    max_length: i32,
    is_empty: bool,
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Shape {
    Line,
    Area,
    Editor,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Outcome {
    Same,
    Spread,
    Different,
    Unchanged,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Pick {
    is_exact: bool,
    is_valid: bool,
}

/// Of a longer text, all but this many characters go in at once.
const MOST_KEYSTROKES: usize = 120;
/// Time for a page to move the focus to the next box of a code.
const BOX_PAUSE_MS: u32 = 60;
const MOST_SLIDER_STEPS: usize = 1000;

impl Hands<'_> {
    /// The `type` tool.
    pub async fn fill(&self, target: Handle, text: &str, submit: bool) -> Result<(), TabError> {
        let frame = self.frame_of(target)?;
        match frame.call("Fields.classify", [target.element]).await? {
            Field::Typed { element, has_focus } => {
                let field = Handle { element, ..target };
                if has_focus {
                    self.reach(field).await?
                } else {
                    self.click(field).await?
                }
                self.replace_text(frame, Some(element), text).await?;
            }
            Field::Opener => {
                self.click(target).await?;
                self.settle().await?;
                self.replace_text(frame, None, text).await?;
            }
            Field::Picked { element, kind } => self.pick(Handle { element, ..target }, kind, text).await?,
            Field::Stepped => self.step_to(target, text).await?,
            Field::List => self.select(target, text).await?,
            Field::ReadOnly => return Err(refused("the field is read-only. Click it, in case it opens a picker")),
            Field::None => return Err(refused("the element takes no text. Choose a text field, or click this")),
        }
        if submit {
            self.submit(frame).await?;
        }
        Ok(())
    }

    /// The `press` tool.
    pub async fn press_on(&self, element: Option<Handle>, key: &str) -> Result<(), TabError> {
        let chord = chord(key)?;
        let frame = match element {
            Some(element) => self.focus(element).await?,
            None => self.frame_in_focus().await?,
        };
        self.press(frame, &chord).await
    }

    /// Types over what a field holds. Without `field`, that is the one in focus.
    pub async fn replace_text(&self, frame: Frame, field: Option<u32>, text: &str) -> Result<(), TabError> {
        let typing: Typing = frame.call("Fields.begin", [field]).await?;
        let text = text.replace("\r\n", "\n");
        // Enter would submit, and only `submit` may do that.
        let text = if typing.shape == Shape::Line { text.trim_end_matches('\n').replace('\n', " ") } else { text };
        // A plain field is typed over, since some put a default back as soon as they are empty.
        if !typing.is_empty && (text.is_empty() || typing.shape == Shape::Editor) {
            self.press(frame, &chord("Backspace")?).await?;
            self.pause(20).await;
        }
        let overflows = usize::try_from(typing.max_length).is_ok_and(|most| most < text.chars().count());
        if !self.type_text(frame, &text, overflows && typing.max_length <= 6).await? {
            self.session.remark("The focus left the field before all of the text was typed.");
            return Ok(());
        }
        match frame.call("Fields.outcome", [&text]).await.unwrap_or(Outcome::Same) {
            Outcome::Same => {}
            Outcome::Spread => self.session.remark("The page moved the focus on, and the typing followed it."),
            Outcome::Different if overflows => {
                self.session.remark(format!("The field takes only {} characters.", typing.max_length));
            }
            Outcome::Different => {
                self.session.remark("The page reformatted the text or refused some; check the field.")
            }
            Outcome::Unchanged => return Err(refused("the field did not take the text. Check what format it wants")),
        }
        Ok(())
    }

    /// Returns whether all of it was typed.
    async fn type_text(&self, frame: Frame, text: &str, slowly: bool) -> Result<bool, TabError> {
        let keyed_from = text.char_indices().rev().nth(MOST_KEYSTROKES - 1).map_or(0, |(index, _)| index);
        let (bulk, keyed) = text.split_at(keyed_from);
        let strokes = keyed.split_inclusive(|_| true);
        for piece in [bulk].into_iter().filter(|bulk| !bulk.is_empty()).chain(strokes) {
            if !self.focus_takes_text(frame).await {
                return Ok(false);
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

    /// Enter would press a button that the page has moved the focus to, which nobody has agreed to.
    async fn submit(&self, frame: Frame) -> Result<(), TabError> {
        if frame.call("Fields.hasFocus", [self.session.trusted().is_some()]).await == Ok(true) {
            return self.press(frame, &chord("Enter")?).await;
        }
        self.session.remark("Enter was not pressed, because the focus has left the field.");
        Ok(())
    }

    async fn focus_takes_text(&self, frame: Frame) -> bool {
        frame.call("Fields.follow", [self.session.trusted().is_some()]).await == Ok(true)
    }

    async fn pick(&self, field: Handle, kind: Picked, text: &str) -> Result<(), TabError> {
        let misfit = || refused(format!("the field does not take that. Write it like {}", kind.example()));
        let value = kind.value(text).ok_or_else(misfit)?;
        self.reach(field).await?;
        let pick: Option<Pick> = self.frame_of(field)?.call("Fields.pick", (field.element, value)).await?;
        match pick.ok_or_else(misfit)? {
            Pick { is_exact: false, .. } => self.session.remark("The field took another value; check it."),
            Pick { is_valid: false, .. } => self.session.remark("The value is outside what the field allows."),
            Pick { .. } => {}
        }
        Ok(())
    }

    /// Presses arrow keys until the value is reached.
    async fn step_to(&self, slider: Handle, text: &str) -> Result<(), TabError> {
        let unsteerable = || refused("the slider takes a number, and must follow the arrow keys. Try `drag`");
        let wanted: f64 = text.trim().parse().map_err(|_| unsteerable())?;
        self.reach(slider).await?;
        let frame = self.focus(slider).await?;
        let read = async || frame.call::<Option<f64>>("Fields.level", [slider.element]).await?.ok_or_else(unsteerable);
        let start = read().await?;
        let mut level = start;
        for key in if wanted > start { ["ArrowRight", "ArrowUp"] } else { ["ArrowLeft", "ArrowDown"] } {
            for _ in 0..MOST_SLIDER_STEPS {
                if (wanted - level) * (wanted - start) <= 0.0 {
                    break;
                }
                self.press(frame, &chord(key)?).await?;
                if read().await? == level {
                    self.pause(50).await;
                }
                if std::mem::replace(&mut level, read().await?) == level {
                    break;
                }
            }
        }
        if level != wanted && level == start {
            return Err(unsteerable());
        } else if level != wanted {
            self.session.remark(format!("The slider stopped at {level}."));
        }
        Ok(())
    }

    /// Makes sure that a person could use the element, without clicking it.
    pub async fn reach(&self, element: Handle) -> Result<(), TabError> {
        self.aim(element, Intent::Press).await?;
        self.frame_of(element)?.run("Target.highlight", [element.element]).await
    }

    pub async fn focus(&self, element: Handle) -> Result<Frame, TabError> {
        let frame = self.frame_of(element)?;
        if !frame.call::<bool>("Focus.take", [element.element]).await? {
            return Err(refused("the element does not take the focus: it is hidden, or covered by a dialog. Observe"));
        }
        frame.run("Target.highlight", [element.element]).await.and(Ok(frame))
    }

    /// A frame that no snapshot has shown could be any site's.
    async fn frame_in_focus(&self) -> Result<Frame, TabError> {
        let focused = self.atlas.focused(self.session.tab).await?;
        match self.native_part(focused).await? {
            Some(NativePart::Frame) => Err(refused("the focus is in a frame that cannot be seen. Give a `ref`")),
            _ => self.frame_of(focused),
        }
    }

    async fn press(&self, frame: Frame, chord: &Chord) -> Result<(), TabError> {
        match self.session.trusted() {
            Some(debugger) => debugger.press(chord).await,
            None => frame.run("Keys.press", (&chord.key, &chord.held)).await,
        }
    }

    async fn insert(&self, frame: Frame, text: &str) -> Result<(), TabError> {
        // The debugger's text loses its line breaks in an editor.
        match self.session.trusted().filter(|_| !text.contains('\n')) {
            Some(debugger) => debugger.run("Input.insertText", json!({ "text": text })).await,
            None => frame.run("Keys.insert", [text]).await,
        }
    }
}

fn chord(key: &str) -> Result<Chord, TabError> {
    key.parse().map_err(refused)
}
