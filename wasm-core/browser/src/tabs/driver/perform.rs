//! One action, from start to finish.

use gannet_agent::world::{Action, Spot};
use gannet_page::Handle;
use gannet_protocol::{call::Direction, link::File, tab::TabError};

use super::Driver;
use crate::tabs::{
    page::{
        frame::Frame,
        frame_index::identify,
        messages::{Beginning, Scrolled, Upload},
    },
    session::events::TabEvents,
};

impl Driver<'_> {
    /// Boxed, since the future is large and each wrapper around it would hold it twice.
    pub fn perform(&self, action: &Action) -> impl Future<Output = Result<(), TabError>> {
        Box::pin(self.carry_out(action))
    }

    async fn carry_out(&self, action: &Action) -> Result<(), TabError> {
        let mut native_part = None;
        if !matches!(action, Action::AwaitChange(_)) {
            self.session.events.replace_with(|events| TabEvents {
                remarks: std::mem::take(&mut events.remarks),
                ..TabEvents::default()
            });
            // A list that `Select` has opened is remembered already, and may have been redrawn since.
            let remembers = !matches!(action, Action::Choose { .. } | Action::CloseList(_));
            let beginning = Beginning { is_action: true, remembers, ..Beginning::default() };
            native_part = self.watch(subject_of(action), beginning).await?;
        }
        self.rests_on_verdict.set(matches!(action, Action::Click(..) | Action::Type { submit: true, .. }));
        match action {
            Action::Go(_) | Action::Back | Action::Forward | Action::Reload => self.go(action).await?,
            Action::Click(spot, click) => self.activate(*spot, click, native_part).await?,
            Action::Hover(spot) => self.hover(*spot).await?,
            Action::Type { element, text, submit } => self.fill(*element, text, *submit).await?,
            Action::Upload { element, files } => self.upload(*element, files).await?,
            Action::Select { element, option } => self.select(*element, option).await?,
            Action::Choose { list, entry } => self.choose_entry(*list, entry).await?,
            Action::CloseList(list) => self.close_list(*list).await,
            Action::Press { element, key } => self.press_on(*element, key).await?,
            Action::Scroll { element, direction } => self.scroll(*element, *direction).await?,
            Action::Drag { from, to } => self.drag(*from, *to).await?,
            Action::PageTool { page, name, arguments } => {
                let frame = identify(Frame::top(self.session.tab), None).await?.frame;
                let result = frame.call_page_tool(page, name, &arguments.to_string()).await;
                // Its page may have gone on before it could answer, and it must not be called twice for that.
                let unknown =
                    |error| if error == TabError::Stale { Ok("It gave no result.".to_owned()) } else { Err(error) };
                self.session.remark(result.or_else(unknown)?);
            }
            Action::AwaitChange(patience) => return self.await_change(*patience).await,
            Action::Dialog { .. } | Action::Depart { .. } => {}
        }
        self.settle().await
    }

    pub async fn answer_dialog(&self, accept: bool, text: Option<&str>) -> Result<(), TabError> {
        let session = self.session;
        let question = session.dialogs.waiting.borrow().clone();
        let question =
            question.ok_or_else(|| TabError::refused("the dialog has closed by itself. Observe the page"))?;
        let postponed = session.dialogs.postponed.take();
        session.close_dialog(accept.then(|| text.unwrap_or(&question.suggestion))).await?;
        if !accept && question.kind == "beforeunload" {
            session.events.borrow_mut().under_way = None;
        }
        let aftermath = async {
            if let Some(movement) = postponed.filter(|_| accept) {
                self.go(&movement).await?;
            }
            self.settle().await
        };
        session.minding_dialogs(aftermath).await
    }

    async fn upload<'a>(&self, element: Handle, files: &'a [File]) -> Result<(), TabError> {
        let file =
            |File { name, content }: &'a File| Upload { name, r#type: &content.media_type, base64: &content.base64 };
        self.frame_of(element)?.give_files(element.element, &files.iter().map(file).collect::<Vec<_>>()).await
    }

    async fn scroll(&self, element: Option<Handle>, direction: Direction) -> Result<(), TabError> {
        let tab = self.session.tab;
        let mut frame = match element {
            Some(element) => self.frame_of(element)?,
            None => identify(Frame::top(tab), None).await?.frame,
        };
        let mut element = element.map(|handle| handle.element);
        loop {
            self.await_drawing(frame).await;
            match frame.scroll(element.take(), direction).await? {
                Scrolled::Moved => return Ok(()),
                Scrolled::AtEnd => {
                    self.session.remark("Nothing moved: there is no more to scroll in that direction.");
                    return Ok(());
                }
                Scrolled::Frame { element } => {
                    let owner = Handle { document: frame.document.unwrap_or_default(), element };
                    let inner = self.frames.shown_by(tab, owner).await.filter(|place| place.is_entered);
                    frame = inner
                        .ok_or_else(|| {
                            TabError::refused("only a frame scrolls here. Observe the page, and use its ref")
                        })?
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
        | Action::Depart { .. }
        | Action::PageTool { .. }
        | Action::AwaitChange(_) => None,
    }
}
