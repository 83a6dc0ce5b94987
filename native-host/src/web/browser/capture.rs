//! Runs the capture script in each of a page's frames, where the page's own scripts cannot touch it.

use std::collections::{HashMap, VecDeque};

use chromiumoxide::cdp::{
    browser_protocol::{
        dom::DescribeNodeParams,
        page::{CreateIsolatedWorldParams, FrameId},
    },
    js_protocol::runtime::{EvaluateParams, ExecutionContextId, RemoteObject},
};
use gannet_page::{
    Document, Handle,
    capture::{Child, Frame, Purpose, SOURCE, Taking, stitch},
};
use gannet_protocol::web::WebError;
use serde_json::{Value, json};

use super::failed;
use crate::web::chromium::Cdp;

/// Beyond this many, frames are advertisements.
const MAX_FRAMES: usize = 30;

pub async fn document(page: &Cdp, top_frame: FrameId, purpose: Purpose) -> Result<Document, WebError> {
    let (top, world) = World::capture(page, top_frame, purpose).await?;
    let mut waiting: VecDeque<_> = top.frames().iter().map(|&owner| (owner, world)).collect();
    let mut children = HashMap::new();
    for _ in 0..MAX_FRAMES {
        let Some((owner, world)) = waiting.pop_front() else { break };
        // A frame that has gone or was refused is left closed.
        if let Some((frame, world)) = world.enter(owner, purpose).await {
            waiting.extend(frame.frames().iter().map(|&owner| (owner, world)));
            children.insert(owner, Child::Entered(frame));
        }
    }
    Ok(stitch(&top, &children))
}

/// An isolated world in one frame.
#[derive(Clone, Copy)]
struct World<'p> {
    page: &'p Cdp,
    id: ExecutionContextId,
}

impl<'p> World<'p> {
    async fn capture(page: &'p Cdp, frame: FrameId, purpose: Purpose) -> Result<(Frame, Self), WebError> {
        let world = Self { page, id: page.call(CreateIsolatedWorldParams::new(frame)).await?.execution_context_id };
        world.evaluate(SOURCE.to_owned()).await?;
        let mut flat = String::new();
        let mut taking = Taking::default();
        while let Some((rulings, may_ask)) = taking.next_call(&flat) {
            // Half of a surrogate pair would make the browser's whole answer invalid JSON.
            let call = format!("gannet.capture(...{}).toWellFormed()", json!([purpose.as_str(), rulings, may_ask]));
            flat = world.evaluate(call).await?.value.as_ref().and_then(Value::as_str).unwrap_or_default().to_owned();
        }
        let frame = Frame::decode(&flat);
        Ok((frame.map_err(|error| WebError::Unreadable { reason: error.to_string() })?, world))
    }

    async fn enter(self, owner: Handle, purpose: Purpose) -> Option<(Frame, Self)> {
        let object_id = self.evaluate(format!("gannet.element({})", owner.element)).await.ok()?.object_id;
        let element = self.page.call(DescribeNodeParams { object_id, ..DescribeNodeParams::default() }).await.ok()?;
        let entered = Self::capture(self.page, element.node.frame_id?, purpose).await.ok();
        entered.filter(|(frame, _)| frame.url().is_none_or(|url| url.scheme() != "chrome-error"))
    }

    async fn evaluate(self, script: String) -> Result<RemoteObject, WebError> {
        let answer =
            self.page.call(EvaluateParams { context_id: Some(self.id), ..EvaluateParams::new(script) }).await?;
        match answer.exception_details {
            Some(thrown) => Err(failed(answer.result.description.unwrap_or(thrown.text))),
            None => Ok(answer.result),
        }
    }
}
