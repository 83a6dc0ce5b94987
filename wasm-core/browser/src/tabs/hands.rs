//! One action, from start to finish. Each kind of action adds its methods in a file of its own.

use std::cell::RefCell;

use gannet_agent::world::{Action, Direction, Spot};
use gannet_page::Handle;
use gannet_protocol::{link::File, tab::TabError};
use serde::Deserialize;
use serde_json::json;

use super::{
    atlas::{Atlas, identify},
    dialog::Answer,
    navigation::Move,
    refused,
    script::Frame,
    session::{News, Session},
    settle::Expected,
    strip::{self, Attention},
};

pub struct Hands<'a> {
    pub atlas: &'a Atlas,
    pub session: &'a Session,
    pub attention: Attention,
    pub expected: RefCell<Expected>,
}

#[derive(Deserialize)]
#[serde(tag = "is", rename_all = "camelCase")]
enum Scrolled {
    Moved,
    AtEnd,
    /// What scrolls is inside this frame.
    Frame {
        element: u32,
    },
}

impl<'a> Hands<'a> {
    pub async fn take(atlas: &'a Atlas, session: &'a Session) -> Result<Self, TabError> {
        let tab = strip::get(session.tab).await?;
        let (attention, ()) = futures::join!(Attention::note(&tab), session.debugger.attach());
        Ok(Self { atlas, session, attention, expected: RefCell::default() })
    }

    /// Boxed, since the future is large and each wrapper around it would hold it twice.
    pub fn perform(&self, action: &Action, answers: &[Answer]) -> impl Future<Output = Result<(), TabError>> {
        Box::pin(self.carry_out(action, answers))
    }

    async fn carry_out(&self, action: &Action, answers: &[Answer]) -> Result<(), TabError> {
        if !matches!(action, Action::AwaitChange(_)) {
            self.session
                .news
                .replace_with(|news| News { remarks: std::mem::take(&mut news.remarks), ..News::default() });
            self.session.dialogs.begin(action, answers);
            self.watch(subject_of(action), Some(answers)).await?;
        }
        // A list that `Select` has opened is remembered already, and may have been redrawn since.
        if let Some(subject) =
            subject_of(action).filter(|_| !matches!(action, Action::Choose { .. } | Action::CloseList(_)))
        {
            self.remember(subject).await?;
        }
        match action {
            Action::Go(url) => self.go(Move::To(url)).await?,
            Action::Back => self.go(Move::Back).await?,
            Action::Forward => self.go(Move::Forward).await?,
            Action::Reload => self.go(Move::Reload).await?,
            Action::Click(spot, click) => self.activate(*spot, click).await?,
            Action::Hover(spot) => self.hover(*spot).await?,
            Action::Type { element, text, submit } => self.fill(*element, text, *submit).await?,
            Action::Upload { element, files } => self.upload(*element, files).await?,
            Action::Select { element, option } => self.select(*element, option).await?,
            Action::Choose { list, entry } => self.choose_entry(*list, entry).await?,
            Action::CloseList(list) => self.close_list(*list).await,
            Action::Press { element, key } => self.press_on(*element, key).await?,
            Action::Scroll { element, direction } => self.scroll(*element, *direction).await?,
            Action::Drag { from, to } => self.drag(*from, *to).await?,
            Action::AwaitChange(patience) => return self.await_change(*patience).await,
            Action::Dialog { .. } => {}
        }
        self.settle().await
    }

    pub fn frame_of(&self, element: Handle) -> Result<Frame, TabError> {
        Ok(self.atlas.place(self.session.tab, element.document)?.frame)
    }

    /// Lets the action go on with the element's heir, if the page redraws it meanwhile.
    pub async fn remember(&self, element: Handle) -> Result<(), TabError> {
        self.frame_of(element)?.run("Heirs.remember", [element.element]).await
    }

    async fn upload(&self, element: Handle, files: &[File]) -> Result<(), TabError> {
        let file = |File { name, content }: &File| json!({ "name": name, "type": content.media_type, "base64": content.base64 });
        self.frame_of(element)?.run("Files.give", (element.element, files.iter().map(file).collect::<Vec<_>>())).await
    }

    async fn scroll(&self, element: Option<Handle>, direction: Direction) -> Result<(), TabError> {
        let tab = self.session.tab;
        let direction = format!("{direction:?}").to_lowercase();
        let mut frame = match element {
            Some(element) => self.frame_of(element)?,
            None => identify(Frame::top(tab), None).await?.frame,
        };
        let mut element = element.map(|handle| handle.element);
        loop {
            match frame.call("Scrolling.scroll", (element.take(), &direction)).await? {
                Scrolled::Moved => return Ok(()),
                Scrolled::AtEnd => {
                    self.session.remark("Nothing moved: there is no more to scroll in that direction.");
                    return Ok(());
                }
                Scrolled::Frame { element } => {
                    let owner = Handle { document: frame.document.unwrap_or_default(), element };
                    let inner = self.atlas.shown_by(tab, owner).await.filter(|place| place.is_entered);
                    frame = inner
                        .ok_or_else(|| refused("only a frame scrolls here. Observe the page, and use its ref"))?
                        .frame;
                }
            }
        }
    }
}

fn subject_of(action: &Action) -> Option<Handle> {
    match action {
        Action::Click(Spot { element, .. }, _)
        | Action::Hover(Spot { element, .. })
        | Action::Type { element, .. }
        | Action::Upload { element, .. }
        | Action::Select { element, .. }
        | Action::Choose { list: element, .. }
        | Action::CloseList(element)
        | Action::Drag { from: Spot { element, .. }, .. } => Some(*element),
        Action::Press { element, .. } | Action::Scroll { element, .. } => *element,
        Action::Go(_)
        | Action::Back
        | Action::Forward
        | Action::Reload
        | Action::Dialog { .. }
        | Action::AwaitChange(_) => None,
    }
}
