//! The `type` and `press` tools. No message here repeats what was typed, which may be a secret.

use gannet_input::{key::Chord, picked::Picked};
use gannet_page::Handle;
use gannet_protocol::tab::TabError;
use serde::Deserialize;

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
struct Pick {
    is_exact: bool,
    is_valid: bool,
}

impl Hands<'_> {
    /// The `type` tool.
    pub async fn fill(&self, target: Handle, text: &str, submit: bool) -> Result<(), TabError> {
        let frame = self.frame_of(target)?;
        match frame.call("Fields.classify", [target.element]).await? {
            Field::Typed { element, has_focus } => {
                let field = Handle { element, ..target };
                frame.run("Edits.begin", [element]).await?;
                if has_focus {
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

    /// Enter would press a button that the page has moved the focus to, which nobody has agreed to.
    async fn submit(&self, frame: Frame) -> Result<(), TabError> {
        if frame.call("Fields.hasFocus", [self.session.trusted().is_some()]).await == Ok(true) {
            return self.press(frame, &chord("Enter")?).await;
        }
        self.session.remark("Enter was not pressed, because the focus has left the field.");
        Ok(())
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

    /// Makes sure that a person could use the element, without clicking it.
    pub async fn reach(&self, element: Handle) -> Result<(), TabError> {
        self.aim(element.into(), Intent::Press).await?;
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

    pub async fn press(&self, frame: Frame, chord: &Chord) -> Result<(), TabError> {
        match self.session.trusted() {
            Some(debugger) => debugger.press(chord).await,
            None => frame.run("Keys.press", (&chord.key, &chord.held)).await,
        }
    }
}

pub fn chord(key: &str) -> Result<Chord, TabError> {
    key.parse().map_err(refused)
}
