//! Runs the capture script in each of a page's frames, where the page's own scripts cannot touch it.

use std::collections::{BTreeMap, HashMap, VecDeque};

use chromiumoxide::cdp::{
    browser_protocol::{
        dom::{DescribeNodeParams, ResolveNodeParams},
        dom_snapshot::{CaptureSnapshotParams, StringIndex},
        page::{CreateIsolatedWorldParams, FrameId, SearchInResourceParams},
    },
    js_protocol::runtime::{CallFunctionOnParams, EvaluateParams, ExecutionContextId, RemoteObject},
};
use gannet_page::{
    Document, Handle,
    capture::{Child, Frame, Purpose, SOURCE, Taking, stitch},
    reader::captions::MOST_VIDEOS,
};
use gannet_protocol::web::WebError;
use serde_json::{Value, json};

use super::failed;
use crate::web::chromium::Cdp;

/// Beyond this many, frames are advertisements.
const MAX_FRAMES: usize = 30;
const MAX_SHADOWS: usize = 500;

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
    Ok(stitch(top, &children))
}

/// Those of the players in the top frame.
pub async fn captions(page: &Cdp, top_frame: FrameId) -> Result<Vec<String>, WebError> {
    let call = format!("gannet.captions({MOST_VIDEOS}).then(JSON.stringify)");
    let json = World::new(page, top_frame).await?.evaluate(call).await?.value;
    serde_json::from_str(json.as_ref().and_then(Value::as_str).unwrap_or_default()).map_err(failed)
}

/// Returns whether the page had that button, or room to scroll.
pub async fn ask_for_more(page: &Cdp, top_frame: FrameId, label: Option<&str>) -> Result<bool, WebError> {
    let call = format!("({})(...{})", include_str!("more.js").trim_end().trim_end_matches(';'), json!([label]));
    Ok(World::new(page, top_frame).await?.evaluate(call).await?.value == Some(true.into()))
}

/// An isolated world in one frame.
#[derive(Clone, Copy)]
struct World<'p> {
    page: &'p Cdp,
    id: ExecutionContextId,
}

impl<'p> World<'p> {
    async fn new(page: &'p Cdp, frame: FrameId) -> Result<Self, WebError> {
        let world = Self { page, id: page.call(CreateIsolatedWorldParams::new(frame)).await?.execution_context_id };
        world.evaluate(SOURCE.to_owned()).await.map(|_| world)
    }

    async fn capture(page: &'p Cdp, frame: FrameId, purpose: Purpose) -> Result<(Frame, Self), WebError> {
        let world = Self::new(page, frame.clone()).await?;
        world.open_declared_shadows(frame).await;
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

    /// `watch.js` opens the closed shadow roots that scripts make. Only the debugger reaches those in the HTML.
    async fn open_declared_shadows(self, frame: FrameId) -> Option<()> {
        const OPEN: &str = "function () { const root = this.getRootNode(); root.host.openOrClosedShadowRoot = root; }";
        let url = self.evaluate("document.URL".to_owned()).await.ok()?.value?;
        let search = SearchInResourceParams::new(frame.clone(), url.as_str()?, "shadowrootmode");
        self.page.call(search).await.ok()?.result.first()?;

        // An empty list would be left out, and the browser requires one.
        let snapshot = self.page.call(CaptureSnapshotParams::new(vec!["display".to_owned()])).await.ok()?;
        let text =
            |index: &StringIndex| snapshot.strings.get(usize::try_from(*index.inner()).ok()?).map(String::as_str);
        let nodes = &snapshot.documents.iter().find(|it| text(&it.frame_id) == Some(frame.as_ref()))?.nodes;
        let (kinds, parents) = (nodes.shadow_root_type.as_ref()?, nodes.parent_index.as_ref()?);
        let closed = kinds.index.iter().zip(&kinds.value).filter(|(_, kind)| text(kind) == Some("closed"));
        // One child of each parent is enough.
        let children: BTreeMap<_, _> = closed.map(|(&at, _)| (parents.get(at as usize), at as usize)).collect();
        for at in children.into_values().take(MAX_SHADOWS) {
            let backend_node_id = nodes.backend_node_id.as_ref()?.get(at).copied();
            let node = ResolveNodeParams { backend_node_id, execution_context_id: Some(self.id), ..Default::default() };
            let object_id = self.page.call(node).await.ok()?.object.object_id;
            self.page.call(CallFunctionOnParams { object_id, ..CallFunctionOnParams::new(OPEN) }).await.ok()?;
        }
        Some(())
    }

    async fn enter(self, owner: Handle, purpose: Purpose) -> Option<(Frame, Self)> {
        let object_id = self.evaluate(format!("gannet.element({})", owner.element)).await.ok()?.object_id;
        let element = self.page.call(DescribeNodeParams { object_id, ..DescribeNodeParams::default() }).await.ok()?;
        let entered = Self::capture(self.page, element.node.frame_id?, purpose).await.ok();
        entered.filter(|(frame, _)| frame.url().is_none_or(|url| url.scheme() != "chrome-error"))
    }

    async fn evaluate(self, script: String) -> Result<RemoteObject, WebError> {
        let script =
            EvaluateParams { context_id: Some(self.id), await_promise: Some(true), ..EvaluateParams::new(script) };
        let answer = self.page.call(script).await?;
        match answer.exception_details {
            Some(thrown) => Err(failed(answer.result.description.unwrap_or(thrown.text))),
            None => Ok(answer.result),
        }
    }
}
